import subprocess

import pytest

import certify
from certify import SetFunction
from certify.exporters.latex import syntax, to_latex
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
    body = "\n".join(fragments)
    assert body.isascii()
    (tmp_path / "paper.tex").write_text(
        f"\\documentclass{{article}}\n\\begin{{document}}\n{body}\\end{{document}}\n"
    )
    command = ["pdflatex", "-no-shell-escape", "-halt-on-error", "-interaction=nonstopmode", "paper.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stdout[-2000:]
    assert "Missing character" not in (tmp_path / "paper.log").read_text(errors="replace")
