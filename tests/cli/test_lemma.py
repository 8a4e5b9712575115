"""certify lemma and certify papers."""

import json

import pytest

import certify
from certify.catalogue import entries


@pytest.fixture
def table(tmp_path):
    def write(values, **extra):
        path = tmp_path / "f.json"
        path.write_text(json.dumps({"order": "bitmask", "values": values, **extra}))
        return path

    return write


def test_the_list_has_one_id_a_line(cli):
    assert [line["id"] for line in cli("lemma", "--list", "--json").lines] == list(entries())
    listed = cli("lemma", "--list").out
    assert "fv.thm-5.10 [FILE] [epsilon=1/4] [s=…]" in listed
    assert "FILE: polymatroid; up to 12 items." in listed


def test_steps_show_both_sides_and_the_slack_with_the_items_names(cli, table, tmp_path):
    path = table([0, 2, 2, 3], items=["tea", "milk"])
    run = cli("lemma", "bciw.thm-4", path, "--certificate", tmp_path / "c.json")
    assert run.code == 0
    assert "4 ≤ 6, slack 2, at {tea,milk}" in run.out
    assert cli("verify", tmp_path / "c.json", "--input", path).code == 0


def test_an_unmet_premise_is_neither_a_pass_nor_a_refutation(cli, table, tmp_path):
    path = table([0, 1, 1, 3])
    run = cli("lemma", "bciw.claim-1", path, "--json", "--certificate", tmp_path / "c.json")
    assert (run.code, run.json["status"], run.json["premise"]) == (2, "unmet-premise", "xos")
    assert "f({1,2})" in run.json["witness"]["inequality"]
    assert not (tmp_path / "c.json").exists()
    assert 'the premise "xos" is not met' in cli("lemma", "bciw.claim-1", path).err
    assert "f({1}) = 0.5" in cli("lemma", "bciw.thm-7", table([0, "1/2"])).err


def test_a_premise_that_rounding_breaks_says_what_to_do(cli, table, tmp_path):
    run = cli("lemma", "fv.lemma-3.3", table([0, 0.1, 0.2, 0.1 + 0.2]))
    assert run.code == 2
    assert "certify build xos clauses=" in run.err
    cli("build", "xos", "clauses=[[0.1,0.2]]", "-o", tmp_path / "exact.json")
    assert cli("lemma", "fv.lemma-3.3", tmp_path / "exact.json").code == 0


def test_as_printed_shows_a_counterexample(cli):
    assert cli("lemma", "bciw.thm-8", "H=6").code == 0
    run = cli("lemma", "bciw.thm-8", "H=6", "--as-printed")
    assert run.code == 1
    assert "5 > 4" in run.out


def test_a_finite_core_is_never_shown_as_the_theorem(cli):
    assert cli("lemma", "bciw.thm-6-1").out.startswith("bciw.thm-6-1 (finite core): holds")
    assert cli("papers", "--only", "bciw.thm-6-1").out.count("finite core holds") == 2
    for line in [
        cli("lemma", "bciw.thm-6-1", "--json").json,
        *cli("papers", "--only", "bciw.thm-6-1", "--json").lines,
    ]:
        assert line["about"] == "finite core"
        assert "value queries" in line["not_proved"]


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        ([], "--list"),
        (["bciw.lemma-55"], 'Did you mean "bciw.lemma-5"'),
        (["bciw.lemma-5", "k=1"], "no parameter"),
        (["bciw.lemma-5", "n=1", "n=2"], "twice"),
        (["bciw.lemma-5", "n=1.5"], "whole number"),
        (["bciw.lemma-5", "n=99"], "at most"),
        (["bciw.lemma-5", "n=2"], "premise"),
        (["bciw.lemma-5", "examples/xos.json"], "takes no function"),
        (["bciw.claim-1", "a.json", "b.json"], "one file"),
        (["bciw.thm-3", "sample=[[9]]"], "not one of the items"),
        (["bciw.thm-3", "sample=1,2"], "must be a list"),
        (["fv.thm-1.1"], "certify learn junta-submodular"),
        (["bciw.def-2"], "--class xos"),
        (["fv.lemma-6.4", "t=2"], "no function was given, and on a default one of 3 items"),
        (["fv.lemma-6.4", "t=0"], "fv.lemma-6.4: t must be at least 1"),
        (["bciw.thm-7", "eta=1e-300"], "at least 0.0001"),
        (["bciw.thm-3", "epsilon=1e-300"], "at least 1e-18"),
    ],
)
def test_bad_usage(cli, words, complaint):
    run = cli("lemma", *words)
    assert run.code == 2
    assert complaint in run.err


def test_the_table_names_the_step_behind_its_ratio(cli):
    (row,) = cli("papers", "--only", "fv.cor-4.6", "--json").lines
    assert (row["ratio"], row["ratio_step"]) == ("1/4", "#{i: τ_i ≥ ε} ≤ 8·log2(2/ε³)/ε")


def test_the_certificate_never_replaces_the_input(cli, table):
    path = table([0, 1])
    before = path.read_text()
    assert cli("lemma", "bciw.claim-1", path, "--certificate", path).code == 2
    assert path.read_text() == before


def test_running_out_of_time_is_unknown(cli):
    assert cli("lemma", "bciw.thm-5", "--timeout", "1e-9").code == 3
    run = cli("papers", "--timeout", "1e-9", "--json")
    assert run.code == 3
    assert {line["status"] for line in run.lines} == {"unknown"}


def test_papers_refuses_a_file_as_its_folder(cli, table):
    assert cli("papers", "-o", table([0, 1])).code == 2


@pytest.mark.slow
def test_a_table_on_16_items():
    f = certify.build("xos", clauses=[[(i * j) % 7 for i in range(16)] for j in range(1, 6)])
    f = certify.SetFunction.from_table(f.values())
    for name in ("bciw.claim-1", "bciw.ellipsoid", "bciw.thm-2", "bciw.thm-6-2"):
        certify.verify(certify.lemma(name, f).certificate, f, expect="holds")


@pytest.mark.slow
def test_papers_writes_certificates_that_verify(cli, tmp_path):
    run = cli("papers", "-o", tmp_path / "all", "--json")
    assert run.code == 0
    assert {line["id"] for line in run.lines} == set(entries())
    assert cli("verify", tmp_path / "all", "--expect", "holds").code == 0
