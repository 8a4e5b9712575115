import csv
from fractions import Fraction
from itertools import islice

import numpy as np
import pytest

from certify.core.errors import InputError
from certify.formats.reading import read, read_all, read_partial


def test_matroids(data):
    functions = [f for path in sorted(data.glob("matroids/n*.txt")) for f in read_all(path)]
    assert len(functions) == len({(f.n, f.table().cells.tobytes()) for f in functions}) == 2198
    path = data / "matroids/n09r04.txt.xz"
    uniform, *_, last = islice(read_all(path), 3000)
    assert uniform.values() == [min(mask.bit_count(), 4) for mask in range(512)]
    assert last.name == f"{path}:3000"


@pytest.mark.slow
def test_all_matroids_on_nine_items(data):
    assert sum(f.at(511) == 4 for f in read_all(data / "matroids/n09r04.txt.xz")) == 190_214


def test_games(data):
    paths = list(data.glob("shapiq/*.npz"))
    assert len(paths) == 6
    for path in paths:
        with np.load(path) as game:
            assert np.array_equal(read(path).batch(game["coalitions"]).cells, game["values"])
    f = read(data / "shapiq/totalcorr_california_8.npz")
    assert (round(float(f({1, 2})), 3), round(float(f({1, 2, 6})), 3)) == (1.415, 0.038)


@pytest.mark.parametrize(
    "name", ["Chou2011", "Diaz-Colunga_colorants", "Hall2010_haploid", "Malcolm1990", "deVisser2009"]
)
def test_complete_landscapes(data, name):
    f = read(path := data / f"landscapes/{name}.csv")
    with open(path, newline="") as file:
        rows = list(csv.DictReader(file))
    assert len(rows) == 1 << f.n
    for row in rows:
        assert f({item for item in f.items if row[item] == "1"}) == Fraction(row["fitness"])
    assert read(path, set_column="sequences").values() == f.values()


def test_landscapes_that_need_more(data):
    with pytest.raises(InputError, match=r"ambiguous.*--absent"):
        read(letters := data / "landscapes/Mira2015_TEM_AMP.csv")
    assert read(letters, absent="MEGN").items == ("pos1", "pos2", "pos3", "pos4")
    with pytest.raises(InputError, match=r"no value for \{\}.*--empty"):
        read(no_empty_set := data / "landscapes/Skwara2023_Langenheder.csv")
    assert read(no_empty_set, empty=0)({"pos2"}) == Fraction("1.395")
    with pytest.raises(InputError, match=r"line 1889.*30 blank.*2,048 sets, and 1,887"):
        read(holes := data / "landscapes/Phillips2021_CR6261_h1.csv")
    assert len(read_partial(holes).masks) == 1887


def test_auctions(data):
    assert [f.values() for f in read_all(data / "cats/mechlib_wurman2004example.txt")] == [
        [0, 10, 3, 18, 2, 18, 10, 20],
        [0, 4, 9, 15, 3, 12, 18, 20],
        [0, 1, 3, 11, 9, 16, 17, 25],
        [0, 7, 7, 16, 7, 16, 16, 20],
    ]
    assert [f.at(3) for f in read_all(data / "cats/mechlib_lllg.txt")] == [80, 60, 100]
    assert len(list(read_all(data / "cats/mechlib_smallmulticonstraint.txt"))) == 11
    first = read(data / "cats/mechlib_0000.txt", bidder=1)
    assert (first.n, first(range(32)), first.tabulated) == (32, Fraction("551.188"), False)
