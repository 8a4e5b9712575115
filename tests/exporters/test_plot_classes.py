import pytest

import certify
from certify.exporters.plots.classes import _witness_terms


@pytest.mark.parametrize(
    ("name", "marked"), [("submodular", {3: True, 5: True, 7: False, 1: False}), ("xos", {})]
)
def test_the_witness_is_marked(name, marked):
    f = certify.SetFunction.from_table([0, 1, 1, 1, 1, 1, 2, 2])
    assert _witness_terms(certify.check(f, name), f) == marked


@pytest.mark.parametrize("n", [0, 3, 7])
def test_check_draws_a_plot_with_any_names(cli, tmp_path, n):
    f = certify.SetFunction.from_callable(lambda s: -(-len(s) // 2), [f"$\\bad{i}" for i in range(n)])
    certify.write(f, tmp_path / "f.json")
    assert cli("check", tmp_path / "f.json", "--plot", tmp_path / "f.svg").code == 0
    assert "gross-substitutes" in (tmp_path / "f.svg").read_text()
