import bz2
import csv
import gzip
import lzma
import random
from fractions import Fraction

import numpy as np
import pytest

from certify.core.errors import InputError, TooLarge
from certify.formats.reading import read, read_partial, read_samples

AB = [0, Fraction(3, 2), 2, 3]
CLEAN = 'set,value\n{},0\n{a},1.5\n{b},2\n"{a,b}",3\n'


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace('"', ""),
        CLEAN.rstrip(),
        CLEAN.replace("set,value\n", ""),
        CLEAN.replace("set,value", "Lots,What we would pay"),
        CLEAN.replace("\n", ",,\n"),
        CLEAN.replace("\n", "\n\n,\n"),
        "Bids, final\nYear,2024\n\n" + CLEAN + "\nSource: our own survey\n",
        "A line of notes\n" * 12 + CLEAN,
        "set\tvalue\n---\t-----\n{}\t0\n{a}\t1.5\n{b}\t2\n{a,b}\t3\n",
        "# a b value\n0 0 0\n1 0 1.5\n0 1 2\n1 1 3\n",
        "a,b,size,value\n0,0,0,0\n1,0,1,1.5\n0,1,1,2\n1,1,2,3\n",
        CLEAN.replace("value\n", "value\n-,(EUR)\n"),
        "# made by a script, in 2024\n" + CLEAN,
        "SET;VALUE\n∅;0\n{a};1,5\n{b};2\n{a,b};3\n",
        "sep=;\nset;value\n;0\na;1,5\nb;2\na,b;3\n",
        "set,value\n,0\na,1.5\nb,2\na;b,3\n",
        "set,value\nb a,3\nb,2\n,0\na,1.5\n",
        "set,value\nempty,0\na,1.5\nb,2\nab,3\n",
        "set,value\n-,0\na,1.5\nb,2\na + b,3\n",
        "set,value\n{},0\na,1.5\nb,2\na b,3\n",
        'set,value\nset(),0\nfrozenset({\'a\'}),1.5\n"(\'b\',)",2\n"[""b"", ""a""]",3\n',
        "value\tbundle\n0\t\n1.5\ta\n2\tb\n3\ta, b\n",
        " set , value \n {} , 0\n {a} , 3/2 \n {b} , 2e0\n { a , b } , +3\n",
        "set  value\n{}  0\n{a} 1.5\n{b} 2\n{a, b} 3\n",
        '"set","value"\n"{}","0"\n"{a}","1,5"\n"{b}","2"\n"{a,b}","3"\n',
        "set,price\n{},$0.00\n{a},$1.50\n{b},$2.00\n{a;b},$3.00\n",
        'id,set,size,value,note\n1,{},0,0,\n2,{a},1,1.5,"two\nlines"\n3,{b},1,2,5" wide\n4,{a b},2,3,\n',
        '{},{a},{b},"{a,b}"\n0,1.5,2,3\n',
        "a,b,value\n0,0,0\n1,0,1.5\n0,1,2\n1,1,3\n",
        ",a,b,y\n0,False,False,0\n1,True,False,1.5\n2,False,True,2\n3,True,True,3\n",
        "a;b;Nutzen\n;;0\nx;;1,5\n;X;2\nx;x;3\n",
        "worth,a,b\n0,0.0,0.0\n1.5,1.0,0.0\n2,0.0,1.0\n3,1.0,1.0\n",
        "a b value\n0.000e+00 0.000e+00 0\n1.000e+00 0.000e+00 1.5\n0 1 2\n1 1 3\n",
        "a,b,value\n0,0,0\n1,0,1.5\n0,1,2\n1,1,3\n1,0,1.50\n",
    ],
)
def test_one_table_saved_in_many_ways(saved, text):
    f = read(saved(text))
    assert (f.items, f.values(), f.table().rounding) == (("a", "b"), AB, 0)


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("set,value\n00,0\n10,1.5\n01,2\n11,3\n", {}),
        ("00,0\n10,1.5\n01,2\n11,3\n", {}),
        ("set,value\n0,0\n10,1.5\n1,2\n11,3\n", {}),
        ("set,value\n00,0\n01,1.5\n10,2\n11,3\n", {"bit_order": "right"}),
        ('set,value\n"(0, 0)",0\n"(1, 0)",1.5\n"(0, 1)",2\n"(1, 1)",3\n', {}),
        ("mask,value\n0,0\n1,1.5\n2,2\n3,3\n", {}),
        ("coalition,v\n,0\n1,1.5\n2,2\n12,3\n", {}),
        ("coalition,v\n1,1.5\n2,2\n1 2,3\n", {"empty": 0}),
        ("1,2,value\n0,0,0\n1,0,1.5\n0,1,2\n1,1,3\n", {}),
        ("0,0,0\n1,0,1.5\n0,1,2\n1,1,3\n", {}),
        ("1,2,f\n-1,-1,0\n1,-1,1.5\n-1,1,2\n1,1,3\n", {"absent": "-1"}),
        ("set,value\n{1},1.5\n{2},2\n{1 2},-0.5\n", {"moebius": True}),
        ("set,low,high\n{},0,0\n{1},1,1.5\n{2},1,2\n{1 2},2,3\n", {"value_column": "HIGH"}),
        ("set,low,high\n{},0,0\n{1},1,1.5\n{2},1,2\n{1 2},2,3\n", {"value_column": 3}),
        ("p,q,ok,value\n0,0,1,0\n1,0,1,1.5\n0,1,1,2\n1,1,1,3\n", {"item_columns": "p..q", "items": [1, 2]}),
        ("0, 1.5, 2, 3", {}),
        ("0 1.5 2 3\n", {}),
        ("Our report,,,\n,,,\n0,1.5,2,3\n", {}),
        ("value\n0\n1.5\n2\n3\n", {}),
        (",value\n0,0\n1,1.5\n2,2\n3,3\n", {}),
        ("0\n1,5\n2\n3\n", {"decimal": "comma"}),
        ("1.5;2;3", {"empty": "0"}),
        ("0 1.5 2 -0.5", {"moebius": True}),
    ],
)
def test_numbered_items(saved, text, options):
    f = read(saved(text), **options)
    assert (f.items, f.values()) == ((1, 2), AB)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("set,value\n", "no values"),
        (CLEAN.replace(",3", ","), r"line 5, column 2: the value of \{a,b\} is blank.*certify extend"),
        (CLEAN.replace("{b},2\n", ""), r"no value for \{b\}.*certify extend"),
        (CLEAN.replace("{},0\n", ""), r"no value for \{\}.*--empty"),
        (CLEAN + "{b},7\n", r"line 6, column 2: \{b\} already has the value 2 \(line 4"),
        (CLEAN.replace("1.5", "abc"), 'line 3, column 2: "abc" is not a number'),
        (CLEAN.replace(",0", ",abc"), 'line 2, column 2: "abc" is not a number'),
        (CLEAN.replace(",3", ",NaN"), "line 5.*not a finite number"),
        (CLEAN.replace("1.5", "15%"), "not a number"),
        (CLEAN.replace("1.5", '"1,500"'), "--decimal point or --decimal comma"),
        ("set;value\n{};0\n{a};1.500\n", "--decimal point or --decimal comma"),
        ("set;value\n{};0.5\n{a};1,5\n", "another decimal mark"),
        ("set;value\n{};$1\n{a};€2\n", "mix"),
        (CLEAN.replace("1.5", "1,5"), "line 3: the row has 3 cells"),
        (CLEAN.replace("{a,b}", "{a,a}"), "line 5.*twice"),
        (CLEAN + "Total,6.5\n", 'line 6, column 1: "Total" is in no other set'),
        ("set,low,high\n{},0,0\n{1},5,7\n", '"low", "high". Say which with --value-column'),
        ("one,two,value\n{},{},0\n{1},{2},7\n", "--set-column"),
        ("a,b,c\n0,0,0\n1,0,1\n0,1,1\n1,1,1\n", "--value-column"),
        ("a,b,value\n0,0,0\n1,0,5\n0,2,6\n1,1,7\n", 'line 4, column 2: "2" is neither 0 nor 1'),
        ("a,b,value\n0,0,0\n1,,5\n0,1,6\n1,1,7\n", "line 3, column 2: the cell is blank"),
        ("a,b,value\nA,C,0\nG,C,5\nA,T,6\nG,T,7\n", "ambiguous.*--absent=A,C"),
        ("a,b,ok,value\n0,0,1,0\n1,0,1,5\n0,1,1,6\n1,1,1,7\n", "--item-columns"),
        ("a,a,value\n0,0,0\n1,0,5\n0,1,6\n1,1,7\n", "two items have the name"),
        ("set,value\n000,0\n10,1\n001,2\n011,3\n", "line 3.*2 bits, not 3"),
        ("size,value\n0,0\n1,1\n2,1\n3,2\n", "--set-column"),
        ("index,value\n0,0\n2,5\n1,1\n3,2\n", "--set-column"),
        (",value\n0,0\n2,5\n1,1\n3,2\n", "--set-column"),
        ("0,0\n1,5\n2,7\n3,5\n", "--set-column"),
        (CLEAN.replace('}"', "}"), "line 5: a quote is opened"),
        ("0,1,1,2,1,2,2", "--empty"),
        ("0,1,1,2,1,2", "6 values"),
        ("0,1,,2", "cell 3: the value is blank"),
        ("0,1,1,NaN", "cell 4.*not a finite"),
        (CLEAN.encode("utf-16"), "--encoding"),
        (CLEAN.encode("utf-16-le"), "--encoding"),
    ],
)
def test_refusals_name_the_place_and_the_cause(saved, text, message):
    with pytest.raises(InputError, match=rf"f\.csv: .*(?:{message})"):
        read(saved(text))


def test_a_bare_list_shows_both_readings(saved):
    path = saved("0,5,5,1,7,6,6,8")
    with pytest.raises(
        InputError, match=r"(?s)--order bitmask.*f\(\{1,2\}\) = 1.*--order size.*f\(\{3\}\) = 1"
    ):
        read(path)
    assert read(path, order="bitmask").values() == [0, 5, 5, 1, 7, 6, 6, 8]
    assert read(path, order="size").values() == [0, 5, 5, 7, 1, 6, 6, 8]


def test_a_huge_exponent_is_refused(saved):
    with pytest.raises(TooLarge, match="line 3"):
        read(saved(CLEAN.replace("1.5", "1e999999999")))


def test_another_encoding_is_named(saved):
    assert read(saved(CLEAN.replace("b", "é").encode("cp1252")), encoding="cp1252").items == ("a", "é")


def test_names_with_spaces_and_brackets(saved):
    f = read(saved("set;value\n{};0\n{New York};1\n{Lot (2)};2\n{Lot (2), New York};3\n"))
    assert (f.items, f.values()) == (("Lot (2)", "New York"), [0, 2, 1, 3])


def test_letter_case_is_merged_only_where_the_table_demands_it(saved):
    assert read(saved("set,value\n,0\na,1\nb,2\nA b,3\n")).n == 2
    assert read(saved("set,value\n,0\na,1\nA,2\nA a,3\n")).items == ("A", "a")


@pytest.mark.parametrize("layout", ["sets", "long names", "bits", "columns"])
def test_shuffled_rows_across_blocks(tmp_path, layout):
    n, rng = 14, random.Random(layout)
    names = [f"a rather long name {i}" if layout == "long names" else f"x{i}" for i in range(n)]
    values = [rng.randrange(-(10**6), 10**6) for _ in range(1 << n)]
    with open(path := tmp_path / "big.csv", "w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow([*(names if layout == "columns" else ["set"]), "value"])
        for mask in rng.sample(range(1 << n), 1 << n):
            bits = [str(mask >> i & 1) for i in range(n)]
            members = "{" + ",".join(names[i] for i in rng.sample(range(n), n) if mask >> i & 1) + "}"
            cells = {"columns": bits, "bits": ["".join(bits)]}.get(layout, [members])
            writer.writerow([*cells, f"{values[mask]}e-2"])
    assert read(path).values() == [Fraction(value, 100) for value in values]


def test_a_partial_table_keeps_its_holes(saved):
    partial = read_partial(saved("set,value\na b,3\na,\nb,2\nb,2\n"), items="a,b,c")
    assert (partial.ground.items, partial.masks.tolist()) == (("a", "b", "c"), [2, 3])
    assert partial.values.tolist() == [2, 3]
    assert read_partial(saved("set,value\n{1},3\n{3},4\n"), n=4).masks.tolist() == [1, 4]
    with pytest.raises(InputError, match="already has"):
        read_partial(saved("set,value\nb,2\nb,3\n"))
    with pytest.raises(InputError, match=r'line 3.*"z" is not one of the items'):
        read_partial(saved("set,value\nb,2\nz,3\n"), items="a,b")


@pytest.mark.parametrize("layout", ["sets", "bits", "columns"])
def test_samples_repeat_and_have_hundreds_of_items(saved, layout):
    rows = np.random.default_rng(1).random((40, 300)) < 0.5
    rows[7] = rows[3]
    cells = {
        "sets": lambda row: " ".join(str(i + 1) for i in np.flatnonzero(row)),
        "bits": lambda row: "".join(map(str, row.astype(int))),
        "columns": lambda row: ",".join(map(str, row.astype(int))),
    }[layout]
    header = ",".join(f"x{i}" for i in range(300)) if layout == "columns" else "set"
    samples = read_samples(saved(f"{header},y\n" + "".join(f"{cells(r)},{k}\n" for k, r in enumerate(rows))))
    assert np.array_equal(samples.rows, rows)
    assert samples.values.tolist() == list(range(40))


def test_samples_refuse_a_blank_value_and_lost_zeros(saved):
    with pytest.raises(InputError, match=r"line 3.*blank"):
        read_samples(saved("a,b,value\n0,1,5\n1,1,\n"))
    path = saved("set,value\n1011,5\n11,4\n")
    with pytest.raises(InputError, match="for bits, give their number with -n"):
        read_samples(path)
    assert read_samples(path, n=5).rows.astype(int).tolist() == [[0, 1, 0, 1, 1], [0, 0, 0, 1, 1]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Lots,Pay\na,abc\na b,3\nb,1\n", "line 2.*not a number"),
        ("011,n/a\n101,3\n001,1\n", "line 1.*not a number"),
        ("0,1,?\n1,1,3\n0,0,1\n", "line 1.*not a number"),
        ("a,b,age,label\n0,1,31,0\n1,1,45,1\n0,0,27,1\n", "--value-column"),
    ],
)
def test_samples_lose_no_row_and_guess_no_column(saved, text, message):
    with pytest.raises(InputError, match=message):
        read_samples(saved(text))


def test_a_rare_tick_keeps_its_column(saved):
    rows = [f"x,,{k}\n" for k in range(1000)]
    rows[501] = ",x,501\n"
    samples = read_samples(saved("a,b,value\n" + "".join(rows)))
    assert np.flatnonzero(samples.rows[:, 1]).tolist() == [501]


def test_damaged_text_is_read_or_refused_but_never_crashes(saved):
    rng = random.Random(0)
    seeds = [
        CLEAN,
        "a;b;value\n0;0;0\n1;0;1,5\n0;1;2\n1;1;3\n",
        "00,0\n10,1\n01,2\n11,3\n",
        "0 1 1 2",
        "mask,v\n0,0\n1,2",
    ]
    refused = 0
    for _ in range(600):
        text = list(rng.choice(seeds))
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(text) + 1)
            text[at : at + rng.choice([0, 1, 1, 5, 30])] = rng.choice([*',;"\n\t {}()#01ea.-∅', ""])
        try:
            read(saved("".join(text)))
        except InputError:
            refused += 1
    assert 100 < refused < 600


@pytest.mark.parametrize(("suffix", "module"), [("gz", gzip), ("bz2", bz2), ("XZ", lzma)])
def test_compressed_files(saved, suffix, module):
    packed = module.compress(CLEAN.encode())
    assert read(saved(packed, f"f.csv.{suffix}")).values() == AB
    assert read(saved(module.compress(b"[0, 5]"), f"f.{suffix}")).values() == [0, 5]
    for damaged in (packed[:-9], packed[:20] + bytes(9) + packed[29:], CLEAN):
        with pytest.raises(InputError, match="cannot be read"):
            read(saved(damaged, f"f.csv.{suffix}"))
