from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from certify.core.errors import InputError
from certify.core.values import Values
from certify.formats.columns import Column, factorize
from certify.formats.numerals import read_numbers

NUMERALS = st.one_of(
    st.from_regex(r"[-+]?([0-9]{1,22}\.?[0-9]{0,22}|\.[0-9]{1,20})([eE][-+]?[0-9]{1,2})?", fullmatch=True),
    st.floats(allow_nan=False, allow_infinity=False).map(repr),
    st.floats(-9, 9).map("{:.18e}".format),
    st.integers(-(2**65), 2**65).map(str),
    st.fractions().map(str),
)


def read(*texts, **options):
    return read_numbers(Column.of(list(texts), str), **options)


@given(st.lists(NUMERALS, min_size=1, max_size=6))
def test_bulk_parsing_agrees_with_one_at_a_time(texts):
    ours, plain = read(*texts), Values.read(texts)
    assert ours.tolist() == [Fraction(text) for text in texts]
    assert (ours.denominator, ours.rounding, ours.bounds) == (plain.denominator, plain.rounding, plain.bounds)
    assert read(*(text.replace(".", ",") for text in texts), decimal="comma").tolist() == ours.tolist()


def test_every_short_string_is_read_as_the_plain_parser_reads_it():
    texts = [""]
    for _ in range(4):
        texts = [text + sign for text in texts for sign in "07.e-"]
        for text in texts:
            try:
                expected = Values.read([text]).tolist()
            except InputError:
                with pytest.raises(InputError):
                    read(text)
            else:
                assert read(text).tolist() == expected


@pytest.mark.parametrize("edge", [2**63 - 1, 2**63, 2**64, 10**18, 10**19 - 1, 10**19, 2**53 + 1])
def test_integers_at_the_edges_of_machine_words(edge):
    assert read(str(edge), str(-edge), "0.5").tolist() == [edge, -edge, Fraction(1, 2)]
    assert read(str(edge), str(-edge)).tolist() == [edge, -edge]


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["1,234", "0,5"], ["1.234", "0.5"]),
        (["1,234", "0.5"], ["1234", "0.5"]),
        (["1.234", "1.000.000"], ["1234", "1000000"]),
        (["1 234,5", "−2"], ["1234.5", "-2"]),
        (["1'234.50", "$1,000.25"], ["1234.5", "1000.25"]),
    ],
)
def test_the_column_settles_the_decimal_mark(texts, expected):
    assert read(*texts).tolist() == list(map(Fraction, expected))


@pytest.mark.parametrize("text", ["1,23", "12,34,567", "1 2", "1.2.3", "0,123", "1\x002"])
def test_false_grouping_is_refused(text):
    with pytest.raises(InputError):
        read(text, decimal="point")


def test_factorize_survives_collisions():
    words = np.random.default_rng(0).integers(0, 200, (60_000, 2)).astype(np.uint64)
    first, numbers = factorize(words)
    assert np.array_equal(words[first][numbers], words)
    assert len(first) == len(np.unique(words, axis=0))
