import subprocess

import pytest

import certify
from certify import SetFunction
from certify.exporters.latex import statements, syntax, to_latex
from tests.exporters import test_lean_samples as samples
from tests.tools import needs


def exported(values, name, items=None):
    return certify.export(certify.check(SetFunction.from_table(values, items), name), "latex")


def test_a_witness_shows_its_numbers():
    text = exported([0, "1/2", 3, 8], "submodular", "ab")
    assert "Then $f$ is not submodular." in text
    assert r"f(\{\texttt{a}\}) + f(\{\texttt{b}\}) = \frac{7}{2} < 8 = " in text


def test_an_inclusion_is_used_in_the_right_direction():
    assert "Whatever is a polymatroid is XOS, so $f$ is XOS." in exported([0, 2, 2, 3], "xos")
    assert "Whatever is XOS is a valuation, so $f$ is not XOS." in exported([1, 1], "xos")


def test_no_special_character_of_a_name_gets_through():
    assert syntax.text("\\input{%}^^5c") == (
        r"\texttt{\symbol{92}input\symbol{123}\symbol{37}\symbol{125}\symbol{94}\symbol{94}5c}"
    )


FORMULAS = {
    "f(A | B | C) <= f(A & B | C)": r"f(A \cup B \cup C) \le f((A \cap B) \cup C)",
    "f(A | B - C) == f(A - B - C)": r"f(A \cup (B \setminus C)) = f((A \setminus B) \setminus C)",
    "f(S1 ∪ ∅) ≥ f(A ^ {1, bo})": r"f(S_{1} \cup \emptyset) \ge f(A \bigtriangleup \{1, \texttt{bo}\})",
    "1 - (n - 2) < (n + 1) * -n": r"1 - (n - 2) < (n + 1) \cdot (-n)",
    "0.5 ** 2 != (n / 2) ** (n ** 2)": r"(\frac{1}{2})^{2} \ne (\frac{n}{2})^{n^{2}}",
    "sum(f(s - A) - 1 for s in subsets(N, 2)) * n > 0": (
        r"(\sum_{s \subseteq N,\ |s| = 2} (f(s \setminus A) - 1)) \cdot n > 0"
    ),
    "all(K - 1 <= len(A) for K in range(2, n) if K in A)": (
        r"\forall\, 2 \le K < n,\ K \in A\colon K - 1 \le \mathopen|A\mathclose|"
    ),
    "not A <= B or (A < B and 1 not in A)": (
        r"\neg(A \subseteq B) \mathrel{\mbox{ or }} (A \subset_{\ne} B \mathrel{\mbox{ and }} 1 \notin A)"
    ),
    "max(2 * f({j for j in N if j < i}) for i in N) >= min(comb(n, 2), 1)": (
        r"\max_{i \in N} (2 \cdot f(\{j : j \in N,\ j < i\})) \ge \min({n \choose 2}, 1)"
    ),
}


@pytest.mark.parametrize(("source", "expected"), FORMULAS.items())
def test_a_statement_is_set_as_mathematics(source, expected):
    assert statements.formula(source).split() == f"${expected}$".split()


@pytest.mark.parametrize(
    "source",
    ["n // 2 > 0", "max((f({i}) for i in A), default=0) > 0", "all(k > 0 for k in range(1, n, 2))"],
)
def test_a_statement_without_a_common_notation_is_quoted(source):
    assert statements.formula(source) == syntax.text(source)


def test_a_theorem_says_what_its_letters_are():
    text = to_latex(samples.true_theorems()["all n, a smaller class"])
    assert "for all sets $A$, where $N$ is the set of all items." in text
    assert "for all sets" not in to_latex(samples.true_theorems()["violated"])


def test_evidence_that_has_no_written_form_is_refused_by_name():
    with pytest.raises(certify.InputError, match='LaTeX does not cover the rule "near-trees"'):
        to_latex(samples.forged([0, 1], "oxs", "holds", {"rule": "near-trees", "trees": [], "evidence": {}}))


@needs("pdflatex")
def test_every_kind_compiles_without_a_package(tmp_path):
    certificates = [*samples.true_certificates().values(), *samples.true_theorems().values()]
    certificates.append(certify.check(SetFunction.from_formula("min(size, 7)", 50), "submodular").backing)
    fragments = list(map(to_latex, [*certificates, samples.quadratic_theorem()]))
    names = ["".join(map(chr, range(300))), -3, "", *samples.AWKWARD_NAMES[:2]]
    fragments.append(exported(samples.maximum_of(samples.random_clauses(5, 4)), "xos", names))
    fragments += map(statements.set_off, [*FORMULAS, "f({茶, a_b}) > 0"])
    body = "\n".join(fragments)
    assert body.isascii()
    (tmp_path / "paper.tex").write_text(
        f"\\documentclass{{article}}\n\\begin{{document}}\n{body}\\end{{document}}\n"
    )
    command = ["pdflatex", "-no-shell-escape", "-halt-on-error", "-interaction=nonstopmode", "paper.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stdout[-2000:]
    assert "Missing character" not in (tmp_path / "paper.log").read_text(errors="replace")
