import csv
import json
import os
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from certify.core.errors import InputError
from certify.core.setfunction import SetFunction
from certify.formats.certificates import read_certificates
from certify.formats.reading import read
from certify.formats.writing import atomic_output, write

TABLES = {
    "none": [7],
    "one item": [0, 1],
    "flags": [0, 1, 1, 1, 0, 1, 1, 0],
    "integers": [0, -1, 2**53 + 1, 2**62],
    "huge": [0, 10**5000, 1, "1/3"],
    "thousandths": [0, "1.234", "2.500", 3],
    "exact but long": [0, Fraction(1234567890123456, 10**16), "1/3", 2],
    "doubles": [0.0, 0.1, 1e-20, -2.5],
    "short doubles": [0.0, 0.5, 1.0, 1.5],
    "singles": np.array([0, 0.1, 0.2, 0.3], np.float32),
    "printed": [0, "0.30000000000000004", 1, "0.1"],
}


def assert_same(f, g):
    assert (f.items, f.values(), f.table().rounding) == (g.items, g.values(), g.table().rounding)


@pytest.mark.parametrize("suffix", [".json", ".csv", ".TSV", ".npy"])
@pytest.mark.parametrize("name", TABLES)
def test_round_trip(tmp_path, name, suffix):
    f, path = SetFunction.from_table(TABLES[name]), tmp_path / f"f{suffix}"
    if suffix == ".npy" and name in ("huge", "thousandths", "exact but long", "printed"):
        with pytest.raises(InputError, match="exactly"):
            write(f, path)
        assert not os.listdir(tmp_path)
    else:
        write(f, path)
        assert_same(read(path), f)


AWKWARD = [
    "=1+1",
    "@x",
    "-2",
    "value",
    "set",
    "size",
    "",
    " a ",
    "a,b",
    "a;b",
    "'",
    '"',
    "{",
    "}",
    "#",
    "1",
    "∅",
]
AWKWARD += ["a\nb", "\t", "true", "nan", "v", "y", "f", "%41", "f(S)", "sep=;", 0, 1, 7, -3]


@given(
    st.lists(st.sampled_from(AWKWARD) | st.text(max_size=4), max_size=3, unique_by=str),
    st.sampled_from(",\t"),
)
def test_names_stay_text_in_csv(tmp_path, names, delimiter):
    f = SetFunction.from_table([mask % 3 for mask in range(1 << len(names))], names)
    write(f, path := tmp_path / ("f.csv" if delimiter == "," else "f.tsv"))
    assert_same(read(path), f)
    with open(path, encoding="utf-8", newline="") as file:
        header = next(csv.reader(file, delimiter=delimiter))
    assert not any(cell.startswith(tuple("=+-@\t\r")) for cell in header if cell != "-3")


def test_a_term_is_written_compactly(tmp_path):
    write(SetFunction.from_formula("min(size, 3) / 2", 500), path := tmp_path / "f.json")
    assert read(path)({1, 500, 7, 9}) == Fraction(3, 2)


def test_an_input_is_never_overwritten(tmp_path, saved):
    source = saved("0 1")
    (tmp_path / "soft.csv").symlink_to(source)
    (tmp_path / "hard.csv").hardlink_to(source)
    for name in ("f.csv", "soft.csv", "hard.csv"):
        with pytest.raises(InputError, match="overwrite the input"):
            write(read(source), tmp_path / name, [source])
    assert source.read_text() == "0 1"


def test_a_failure_leaves_the_old_file(tmp_path, saved):
    path = saved("old")
    with pytest.raises(KeyboardInterrupt), atomic_output(path) as temporary:
        temporary.write_text("half")
        raise KeyboardInterrupt
    assert (path.read_text(), os.listdir(tmp_path)) == ("old", ["f.csv"])


@pytest.mark.parametrize(
    ("name", "message"), [("no/f.json", "does not exist"), (".", "folder"), ("f.x", ".json")]
)
def test_bad_outputs(tmp_path, name, message):
    with pytest.raises(InputError, match=message):
        write(SetFunction.from_table([0]), tmp_path / name)


def test_certificates_in_files_and_folders(tmp_path, saved):
    one = saved(json.dumps({"a": [{"b": 1}]}, indent=0), "1.json")
    many = saved('{"a": 1}\n\n{"a": 1' + "0" * 5000 + "}\n", "2.jsonl")
    saved("not JSON", "notes.txt")
    expected = [
        (str(one), {"a": [{"b": 1}]}),
        (f"{many}:1", {"a": 1}),
        (f"{many}:3", {"a": f"1{'0' * 5000}/1"}),
    ]
    assert list(read_certificates(tmp_path)) == expected


@pytest.mark.parametrize(
    "text",
    [
        "",
        "[]",
        "{",
        '{"a": 1, "a": 1}',
        '{"a": NaN}',
        '{"a": 1.0}',
        '{"a": 1e3}',
        '{"a":' * 700 + "1" + "}" * 700,
    ],
    ids=lambda text: text[:20],
)
def test_bad_certificates(saved, text):
    with pytest.raises(InputError, match=r"c\.json"):
        list(read_certificates(saved(text, "c.json")))


def test_nothing_to_verify_is_an_error(tmp_path):
    for path in (tmp_path, tmp_path / "missing.json"):
        with pytest.raises(InputError):
            list(read_certificates(path))
