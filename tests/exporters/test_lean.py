"""The Lean export, as far as it can be tested without Lean."""

import json
import re
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import certify
from certify import SetFunction
from certify.core.errors import TooLarge
from certify.exporters.lean import files, running, syntax, to_lean
from certify.exporters.lean.tables import Packed
from tests.exporters.test_lean_samples import AWKWARD_NAMES, RESCAN, by_size, forged, quadratic_theorem

CONVEX = SetFunction.from_table([0, 3, 3, 8])


@pytest.fixture
def saved(tmp_path):
    path = tmp_path / "claim.json"
    path.write_text(json.dumps(certify.check(CONVEX, "submodular").certificate))
    return path


@given(st.integers(0, 4).flatmap(lambda n: st.lists(st.fractions(), min_size=1 << n, max_size=1 << n)))
def test_the_packed_table_reads_back_as_the_function(values):
    packed = Packed.of(SetFunction.from_table(values))
    width = packed.guard + 1
    digits = [packed.digits >> width * mask & (1 << width) - 1 for mask in range(len(values))]
    assert [Fraction(digit - packed.offset, packed.scale) for digit in digits] == values
    assert max(digits) < 1 << packed.bits < 1 << packed.guard


def test_a_long_number_reads_back():
    def read(words):
        head = next(words)
        if head == "Nat.add":
            return read(words) + read(words)
        return read(words) << read(words) if head == "Nat.shiftLeft" else int(head, 0)

    for value in (0, 3**50_000, 1 << 30_000):
        assert read(iter(re.findall(r"[\w.]+", syntax.long_natural(value)))) == value


def test_the_library_takes_no_short_cuts():
    sources = list(files.library_folder().glob("*.lean"))
    assert len(sources) > 5
    for source in sources:
        code = re.sub(r"/-.*?-/|--[^\n]*", "", source.read_text(encoding="utf-8"), flags=re.DOTALL)
        assert not re.search(r"\b(sorry|admit|axiom|native\w*|unsafe|implemented_by|set_option)\b", code), (
            source
        )


def test_the_docs_name_only_theorems_that_the_library_has():
    library = "".join(path.read_text(encoding="utf-8") for path in files.library_folder().glob("*.lean"))
    page = (Path(__file__).parents[2] / "docs/trust.md").read_text(encoding="utf-8")
    table = page.partition("### Proved in Lean")[2].partition("###")[0]
    named = {
        name
        for row in table.splitlines()
        if row[:1] == "|"
        for name in re.findall("`(.*?)`", row.split("|")[-2])
    }
    assert len(named) > 40
    assert named <= set(re.findall(r"^theorem (\S+)", library, re.MULTILINE))


def test_names_appear_only_in_line_comments():
    values = by_size(5, lambda k: k * k)
    named, plain = (
        certify.export(
            certify.check(SetFunction.from_table(values, items), "submodular"), "lean"
        ).splitlines()
        for items in (AWKWARD_NAMES, None)
    )
    assert [line for line in named if not line.startswith("-- ")] == [
        x for x in plain if not x.startswith("-- ")
    ]
    assert "-- Bit 0 is the item -/" in named


@pytest.mark.parametrize("name", ["oxs", "coverage", "additive", "unit-demand"])
@pytest.mark.parametrize("values", [[0, 1], [0, 1, 1, 3]])
def test_a_class_that_lean_lacks_is_refused_by_name(name, values):
    with pytest.raises(certify.InputError, match=f'Lean does not cover the class "{name}"'):
        certify.export(certify.check(SetFunction.from_table(values), name), "lean")


@pytest.mark.parametrize("to", ["lean", "latex", "smtlib"])
def test_nearly_is_refused_by_name(to):
    verdict = certify.check(SetFunction.from_table([0, 0.1, 0.2, 0.1 + 0.2]), "submodular")
    with pytest.raises(certify.InputError, match='the status "nearly"'):
        certify.export(verdict, to)


@pytest.mark.parametrize(
    ("values", "name"),
    [(by_size(9, lambda k: 2 + k % 2), "subadditive"), (by_size(13, lambda k: 50 + k % 2), "self-bounding")],
)
def test_a_job_past_the_kernel_is_refused_at_once(values, name):
    with pytest.raises(TooLarge, match="Lean's kernel checks"):
        to_lean(forged(values, name, "holds", RESCAN))


def test_a_false_certificate_is_not_exported(tmp_path):
    with pytest.raises(certify.Rejected):
        certify.export(forged(CONVEX, "submodular", "holds", RESCAN).document(), "lean", tmp_path / "A.lean")
    assert list(tmp_path.iterdir()) == []


def test_the_command_writes_a_file_or_prints(cli, saved, tmp_path):
    output = tmp_path / "Claim.lean"
    assert cli("export", saved, "--to", "Lean", "-o", output, "--json").json["output"] == str(output)
    assert output.read_text(encoding="utf-8") == cli("export", saved, "--to", "lean").out
    assert "theorem claim : ¬ Submodular 2 f" in output.read_text(encoding="utf-8")


def test_the_command_refuses_bad_requests(cli, saved):
    before = saved.read_text()
    for arguments, cause in [
        ([saved, "--to", "lean", "-o", saved], "overwrite the input"),
        ([saved, "--to", "leen"], 'Did you mean "lean"'),
        ([saved.parent, "--to", "lean"], "is a folder"),
        ([saved.with_name("absent.json"), "--to", "lean"], "absent.json"),
    ]:
        result = cli("export", *arguments)
        assert (result.code, cause in result.err) == (2, True), result.err
    assert saved.read_text() == before


def test_one_certificate_of_several_is_picked(cli, tmp_path):
    path = tmp_path / "both.jsonl"
    path.write_text(
        "".join(json.dumps(certify.check(CONVEX, c).certificate) + "\n" for c in ("xos", "monotone"))
    )
    assert "2 certificates. Choose one with --pick" in cli("export", path, "--to", "lean").err
    assert "claim : Monotone 2 f" in cli("export", path, "--to", "lean", "--pick", "2").out
    assert "claim : ¬ XOS 2 f" in cli("export", path, "--to", "lean", "--pick", "XOS").out
    assert "none matches" in cli("export", path, "--to", "lean", "--pick", "3").err


def test_without_lean_verify_says_how_to_install_it(cli, saved, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    result = cli("verify", saved, "--lean")
    assert result.code == 2
    assert "conda-forge lean4" in result.err


def test_a_proof_that_lean_lacks_is_refused_by_name():
    implied = certify.prove(classes=["valuation", "submodular"], implies="xos", n=2)
    with pytest.raises(certify.InputError, match="one class implies another"):
        certify.export(implied, "lean")
    with pytest.raises(certify.InputError, match='Farkas proof "quadratic"'):
        certify.export(quadratic_theorem().document(), "lean")
    built = forged(SetFunction.from_formula("min(size, 7)", 50), "submodular", "holds", {"rule": "closure"})
    with pytest.raises(certify.InputError, match='the rule "closure"'):
        certify.export(built.document(), "lean")


@pytest.mark.parametrize("to", ["lean", "latex", "smtlib"])
def test_the_claims_of_gap_and_extend_are_refused_by_name(to):
    for kind, verdict in {
        "gap": certify.gap(CONVEX, "xos"),
        "distortion": certify.gap(CONVEX, against=CONVEX),
        "extension": certify.extend({(1,): 1, (1, 2): 3}, "additive"),
    }.items():
        with pytest.raises(certify.InputError, match=f'does not cover the kind of claim "{kind}"'):
            certify.export(verdict, to)


def test_an_example_from_find_is_exported():
    text = certify.export(certify.find(["xos"], ["submodular"]), "lean")
    assert "theorem claim : XOS 3 f ∧ ¬ Submodular 3 f :=" in text


def _said(severity, data):
    return json.dumps({"severity": severity, "data": data}) + "\n"


_CLEAN = _said("information", "'claim' depends on axioms: [propext,\n Quot.sound]")


@pytest.mark.parametrize(
    ("code", "output", "error"),
    [
        (0, "", certify.Rejected),
        (0, _said("information", "'claim' depends on axioms: [propext, sorryAx]"), certify.Rejected),
        (0, _said("information", "'claim' depends on axioms: [Lean.ofReduceBool]"), certify.Rejected),
        (0, _said("information", "'other' does not depend on any axioms"), certify.Rejected),
        (0, _said("warning", "declaration uses `sorry`") + _CLEAN, certify.Rejected),
        (1, _said("error", "(kernel) deep recursion detected") + _CLEAN, certify.Undecided),
        (-9, _CLEAN, certify.Undecided),
        (1, "error: no default toolchain configured", certify.InputError),
    ],
)
def test_only_a_clean_answer_from_lean_counts(monkeypatch, tmp_path, code, output, error):
    certificate = certify.check(CONVEX, "submodular").certificate
    monkeypatch.setattr(running, "find_lean", lambda: str(tmp_path / "lean"))
    monkeypatch.setattr(running, "_run", lambda *_: (0, _CLEAN))
    assert certify.verify(certificate, lean=True).lean
    monkeypatch.setattr(running, "_run", lambda *_: (code, output))
    with pytest.raises(error):
        running.run_lean(certificate)


def test_the_library_is_checked_once_and_its_faults_are_not_the_claims(monkeypatch, tmp_path):
    certificate, texts = certify.check(CONVEX, "submodular").certificate, []
    monkeypatch.setattr(running, "find_lean", lambda: str(tmp_path / "lean"))
    monkeypatch.setattr(running, "_run", lambda *_: (1, _said("error", "unknown identifier 'Rat'")))
    with pytest.raises(certify.InputError, match="cannot read the library"):
        running.run_lean(certificate)
    monkeypatch.setattr(running, "_run", lambda lean, text, *_: texts.append(text) or (0, _CLEAN))
    for _ in range(3):
        running.run_lean(certificate)
    assert ["def Submodular" in text for text in texts] == [True, False, False, False]
    assert ["theorem claim" in text for text in texts] == [False, True, True, True]


def test_the_library_cannot_change_how_a_claim_reads():
    """A reader skips the proofs, so they must add no notation, and no instance but a decision procedure."""
    for source in files.library_folder().glob("*.lean"):
        code = re.sub(r"/-.*?-/|--[^\n]*", "", source.read_text(encoding="utf-8"), flags=re.DOTALL)
        words = (
            r"\b(?:notation|infix[lr]?|postfix|syntax|macro\w*|elab\w*|instance|unif_hint|export|run_\w+)\b"
        )
        for line in re.findall(rf"^.*(?:{words}|^prefix\b|#\w).*", code, re.MULTILINE):
            assert re.match(r'macro "\w+" : tactic |instance [^=]*: Decidable \(', line), (source, line)
