import certify
from tests.prover.statements import HAN, INGLETON


def test_a_proof_is_saved_and_verified(cli, tmp_path):
    run = cli("prove", HAN, "--class", "polymatroid", "-n", 5, "--certificate", tmp_path / "han.json")
    assert run.code == 0 and "on 5 items" in run.out and "by submodular at" in run.out
    assert cli("verify", tmp_path / "han.json", "--expect", "holds").code == 0


def test_a_counterexample_is_shown_and_saved(cli, tmp_path):
    paths = tmp_path / "f.json", tmp_path / "proof.json"
    run = cli(
        "prove", INGLETON, "-c", "polymatroid", "-n", 4, "--json", "-o", paths[0], "--certificate", paths[1]
    )
    assert (run.code, run.json["status"]) == (1, "fails")
    assert run.json["counterexample"]["values"] == certify.read(paths[0]).values()
    assert cli("verify", paths[1], "--input", paths[0], "--expect", "fails").code == 0
    assert cli("check", paths[0], "--statement", INGLETON).code == 1
    assert cli("check", paths[0], "--statement", HAN).code == 0


def test_exit_codes(cli):
    assert cli("prove", "-c", "coverage", "--implies", "submodular", "-n", 3).code == 0
    assert cli("prove", HAN, "-c", "polymatroid", "-n", 200, "--timeout", "1e-6").code == 3
    for arguments in ([HAN], [HAN, "-n", "x"], ["f(", "-n", 2], ["-n", 2]):
        run = cli("prove", *arguments, "-c", "polymatroid")
        assert run.code == 2 and run.err
