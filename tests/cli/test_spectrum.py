import json

import pytest

HOCKEY_STICK = ("--formula", "min(1, 2*size/n)", "-n")


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "a $\\frac$ <b>.json"
    path.write_text(json.dumps({"order": "bitmask", "values": [0, 1, 1, 1, 1, 1, 2, 2]}))
    return path


def test_json(cli):
    run = cli("spectrum", *HOCKEY_STICK, 4, "--epsilon", "0.1", "--json")
    assert (run.code, run.json["status"], run.json["approximate_degree"]) == (0, "holds", 2)
    assert run.json["weights"] == ["169/256", "1/16", "3/128", 0, "1/256"]
    assert run.json["tails"] == ["23/256", "7/256", "1/256", "1/256", 0]


def test_text(cli, file):
    run = cli("spectrum", file, "--epsilon", "1/4")
    assert run.code == 0
    assert "3 items, degree 3" in run.out and "approximate degree for ε = 0.25: 1" in run.out


def test_the_plot_names_its_bound_and_keeps_names_as_text(cli, file, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run = cli("spectrum", file.name, "--plot", "plot.svg", "--epsilon", "0.1", "--json")
    assert (run.code, run.json["bound"]["class"]) == (0, "XOS")
    drawn = (tmp_path / "plot.svg").read_text()
    assert "XOS bound" in drawn and "Corollary 3.4" in drawn and "not theirs" in drawn and "<b>" not in drawn


@pytest.mark.parametrize(
    ("formula", "n", "name", "magic"),
    [
        ("0", 0, "a.PNG", b"\x89PNG"),
        ("size % 2", 5, "a.pdf", b"%PDF"),
        ("x1 * 10**400", 2, "a.svg", b"<?xml"),
    ],
)
def test_odd_functions_can_be_drawn(cli, tmp_path, formula, n, name, magic):
    assert cli("spectrum", "--formula", formula, "-n", n, "--epsilon", 0, "--plot", tmp_path / name).code == 0
    assert (tmp_path / name).read_bytes().startswith(magic)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((), "give a file or a --formula"),
        (("--formula", "size"), "needs -n"),
        ((*HOCKEY_STICK, 4, "--epsilon", "-1"), "at least 0"),
        ((*HOCKEY_STICK, 4, "--timeout", "0"), "positive"),
        ((*HOCKEY_STICK, 4, "--plot", "plot.txt"), ".png, .svg or .pdf"),
        ((*HOCKEY_STICK, 10**6), "10,000 items"),
    ],
)
def test_bad_usage(cli, arguments, message):
    run = cli("spectrum", *arguments)
    assert run.code == 2 and message in run.err


def test_a_plot_never_replaces_the_input(cli, file, tmp_path):
    before = file.read_bytes()
    (link := tmp_path / "plot.png").symlink_to(file)
    assert cli("spectrum", file, "--plot", link).code == 2
    assert file.read_bytes() == before


def test_a_plot_without_matplotlib_says_what_to_install(cli, file, tmp_path, monkeypatch):
    monkeypatch.setattr("certify.exporters.plots.figures.find_spec", lambda _: None)
    run = cli("spectrum", file, "--plot", tmp_path / "plot.png")
    assert run.code == 2 and "[plot]" in run.err


def test_a_timeout_is_unknown(cli):
    run = cli("spectrum", *HOCKEY_STICK, 500, "--timeout", "1e-9", "--json")
    assert (run.code, run.json["status"]) == (3, "unknown")
