import lzma
import pickle
import random
from fractions import Fraction

import pytest

from certify.core.errors import InputError, TooLarge
from certify.formats.options import ReadOptions
from certify.formats.reading import entries, read, read_all


@pytest.mark.parametrize(("n", "rank"), [(0, 0), (3, 0), (3, 3), (5, 2), (6, 3), (13, 1)])
def test_any_string_gives_the_largest_intersection(saved, n, rank):
    rng, sets = random.Random(n), [s for s in range(1 << n) if s.bit_count() == rank]
    families = [rng.sample(sets, rng.randint(1, len(sets))) for _ in range(3)]
    text = "".join("".join("*" if s in bases else "0" for s in sets) + "\r\n" for bases in families)
    functions = read_all(saved(lzma.compress(text.encode()), f"n{n:02}r{rank:02}.txt.xz"))
    for f, bases in zip(functions, families, strict=True):
        assert f.values() == [max((s & b).bit_count() for b in bases) for s in range(1 << n)]


def test_bad_lines_spoil_only_themselves(saved):
    path = saved("**0\n\n**\n0x*\n000\n00*\n", "lines.txt")
    first, *bad, last = pickle.loads(pickle.dumps(list(entries(path, ReadOptions(n=3, rank=1)))))
    assert (first.load()({1}), last.load()({1}), last.load().name) == (1, 0, f"{path}:6")
    for entry, message in zip(bad, [":3: .*2 characters", ":4: character 2", r":5: .*no \*"], strict=True):
        with pytest.raises(InputError, match=message):
            entry.load()


def test_the_shape_must_be_known_and_possible(saved):
    with pytest.raises(InputError, match="-n and --rank"):
        read(saved("**0\n", "lines.txt"))
    with pytest.raises(TooLarge):
        read(saved("*\n", "n40r00.txt"))
    with pytest.raises(InputError, match="cannot be read"):
        read(saved(lzma.compress(b"**0\n")[:-20], "n03r01.txt.xz"))


BIDS = "% a comment\nGoods 3\nbids 4\ndummy 2\n\n0 6 0 3 #\n1 0.1 2 #\n2 4 1 3 #\n3 9 0 1 4 # % alone\n"


def test_bids_are_grouped_by_their_dummies(saved):
    path = saved(BIDS, "bids.txt")
    first, second, third = read_all(path)
    assert (first.items, first.values()) == ((0, 1, 2), [0, 6, 4, 6] * 2)
    assert (second({2}), third({0, 1}), third({0})) == (Fraction(1, 10), 9, 0)
    assert read(path, bidder=2).name == f"{path}: bidder 2"
    with pytest.raises(InputError, match="--bidder"):
        read(path)


def test_bids_that_share_no_good_can_win_together(saved):
    f = read(saved("goods 3\nbids 3\ndummy 2\n0 1 0 3 #\n1 2 1 3 4 #\n2 4 2 4 #\n", "bids.txt"))
    assert f.values() == [0, 1, 2, 2, 4, 5, 4, 5]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("bids 4", "bids 5", "announces 5 bids, but holds 4"),
        ("0 1 4 #", "0 1 5 #", "line 9: there is no good 5"),
        ("0 3 #", "0 3", "line 6: a bid is"),
        ("0 6 0", "0 six 0", "line 6.*not a number"),
        ("0 6 0", "0 -6 0", "negative"),
        ("0 6 0", "0 6 0 0", "twice"),
    ],
)
def test_bad_bids(saved, old, new, message):
    with pytest.raises(InputError, match=message):
        list(read_all(saved(BIDS.replace(old, new), "bids.txt")))
