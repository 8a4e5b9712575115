import io
import subprocess
import sys
import zipfile

import numpy as np
import pytest

from certify.core.errors import InputError
from certify.formats.reading import read


def npy(array):
    np.save(buffer := io.BytesIO(), array)
    return buffer.getvalue()


def claiming(shape, descr="<f8"):
    header = {"descr": descr, "fortran_order": False, "shape": shape}
    np.lib.format.write_array_header_1_0(buffer := io.BytesIO(), header)
    return buffer.getvalue() + bytes(16)


def npz(**members):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, content in members.items():
            archive.writestr(f"{name}.npy", content if isinstance(content, bytes) else npy(content))
    return buffer.getvalue()


ROWS = np.array([[1, 1], [0, 0], [0, 1], [1, 0]], bool)


@pytest.mark.parametrize("dtype", ["i1", ">i4", "u8", "f4", ">f8"])
def test_npy_is_in_bitmask_order(saved, dtype):
    values = [0, 5, 5, 1, 7, 6, 6, 8]
    assert read(saved(npy(np.array(values, dtype)), "f.npy")).values() == values


def test_a_function_does_not_change_with_its_file(saved):
    f = read(path := saved(npy(np.array([0, 0.5])), "f.npy"))
    path.write_bytes(npy(np.array([1, 1.5])))
    assert f.values() == [0, 0.5] and f.table().rounding


@pytest.mark.parametrize("name", ["f.npz", "f"])
def test_a_game_in_any_row_order(saved, name):
    game = npz(values=np.array([3, 0, 2, 1.0]), coalitions=np.asfortranarray(ROWS), n_players=np.array(2))
    assert read(saved(game, name)).values() == [0, 1, 2, 3]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("f.npy", npy(np.array([0, None])), "pickled"),
        ("f.npy", npy(np.array([0, 1j])), "not real numbers"),
        ("f.npy", npy(np.array([0, np.nan])), "index 1.*not a finite"),
        ("f.npy", npy(np.zeros((2, 2))), "flat list"),
        ("f.npy", npy(np.zeros(0)), "no values"),
        ("f.npy", npy(np.zeros(4))[:-3], "claims"),
        ("f.npy", b"0,1", "not a NumPy array"),
        ("f.npy", claiming((2**40,)), "40 items"),
        ("f.npz", b"0,1", "not a readable"),
        ("f.npz", npz(arr_0=np.zeros(4)), "needs the arrays"),
        ("f.npz", npz(values=np.zeros(3), coalitions=ROWS), "4 coalitions, but 3 values"),
        ("f.npz", npz(values=np.zeros(3), coalitions=ROWS[:3]), r"no value for \{1\}"),
        ("f.npz", npz(values=np.zeros(4), coalitions=ROWS * 2), "neither 0 nor 1"),
        ("f.npz", npz(values=np.zeros(4), coalitions=claiming((2**40, 40), "|b1")), "claims"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals(saved, name, content, message):
    with pytest.raises(InputError, match=message):
        read(saved(content, name))


@pytest.mark.skipif(sys.platform != "linux", reason="the cap on memory is Linux's")
def test_huge_claims_are_refused_under_a_cap_on_memory(saved):
    paths = [saved(npz(values=claiming((2**40,)), coalitions=ROWS), "f.npz"), saved("0,1e999999999")]
    script = """
import resource, sys
resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))
from certify.core.errors import TooLarge
from certify.formats.reading import read
for path in sys.argv[1:]:
    try:
        read(path)
    except TooLarge:
        print("refused")
print(*{"numba", "scipy", "z3", "pandas", "python_calamine", "sympy"} & sys.modules.keys())
"""
    run = subprocess.run([sys.executable, "-c", script, *paths], capture_output=True, text=True, timeout=60)
    assert run.stdout.split() == ["refused", "refused"], run.stderr
