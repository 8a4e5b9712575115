"""Files with two readings are read as the flags say, or refused with the flag that would settle it."""

import json

import pytest

from certify.core.errors import InputError
from certify.formats.reading import read, read_partial, read_samples


def labelled(saved, labels, suffix):
    values = {label: k + 2 for k, label in enumerate(labels)}
    rows = "".join(f"{label},{value}\n" for label, value in values.items())
    return saved(json.dumps(values), "f.json") if suffix == "json" else saved("set,value\n" + rows)


@pytest.mark.parametrize("suffix", ["csv", "json"])
@pytest.mark.parametrize(
    ("labels", "options", "sets"),
    [
        (["1", "10", "11"], {"items": "1,10,11"}, [{1}, {10}, {11}]),
        (["1", "10", "11"], {"items": range(1, 13)}, [{1}, {10}, {11}]),
        (["1", "10", "11"], {"n": 2}, [{2}, {1}, {1, 2}]),
        (["1", "10", "11"], {"items": "a,b"}, [{"b"}, {"a"}, {"a", "b"}]),
        (["1", "2", "10", "11", "100"], {"n": 100}, [{1}, {2}, {10}, {11}, {100}]),
        (["001", "110"], {}, [{3}, {1, 2}]),
        (["1", "2", "12"], {"n": 12}, [{1}, {2}, {12}]),
        (["1", "2", "12"], {}, [{1}, {2}, {1, 2}]),
        (["1", "3", "12"], {"n": 3}, [{1}, {3}, {1, 2}]),
        (["1", "3", "12"], {"items": "1,2,3"}, [{1}, {3}, {1, 2}]),
        (["a", "bc"], {"items": "a,b,c"}, [{"a"}, {"b", "c"}]),
        (["a", "bc"], {"n": 3}, [{"a"}, {"b", "c"}]),
        (["a", "bc"], {"items": "a,bc"}, [{"a"}, {"bc"}]),
        (["a", "bc"], {"n": 2}, [{"a"}, {"bc"}]),
        (["north", "south"], {}, [{"north"}, {"south"}]),
        (["north", "river", "total"], {"items": "north,river,total"}, [{"north"}, {"river"}, {"total"}]),
        (["x1 x2", "x3"], {}, [{"x1", "x2"}, {"x3"}]),
        (["Rome", "New York"], {"items": "New York,Rome"}, [{"Rome"}, {"New York"}]),
        (["Rome", "New York"], {"items": "New,York,Rome"}, [{"Rome"}, {"New", "York"}]),
        (["Rome;New York", "New York"], {}, [{"Rome", "New York"}, {"New York"}]),
        (["age", "sex", "job", "age sex"], {}, [{"age"}, {"sex"}, {"job"}, {"age", "sex"}]),
    ],
)
def test_sparse_labels_that_are_settled(saved, suffix, labels, options, sets):
    f = read(labelled(saved, labels, suffix), moebius=True, **options)
    assert [f(s) for s in sets] == [sum(k + 2 for k, t in enumerate(sets) if t <= s) for s in sets]


@pytest.mark.parametrize("suffix", ["csv", "json"])
@pytest.mark.parametrize(
    "reader", [lambda path, **o: read(path, moebius=True, **o), read_partial, read_samples]
)
@pytest.mark.parametrize(
    ("labels", "options", "message"),
    [
        (["1", "10", "11"], {}, "string of bits.*--items.*-n"),
        (["10", "11"], {}, "string of bits.*--items.*-n"),
        (["1", "10", "11"], {"n": 12}, "string of bits.*--items"),
        (["1", "3", "12"], {}, r'"12" may be one item or the set \{1,2\}.*--items.*-n'),
        (["a", "bc"], {}, r'"bc" may be one item or the set \{b,c\}.*--items'),
        (["ab", "bc", "ca"], {"n": 3}, "--items"),
        (["12", "13"], {"items": "1,2,3,12"}, '"13" is not one of the items'),
        (["Rome", "New York"], {}, '"New York" may be part of a name.*--items'),
        (["New York", "New Jersey"], {}, "part of a name.*--items"),
        (["Rome", "Oslo", "Oslo New York Rome", "New York"], {}, "part of a name.*--items"),
        (["north", "river", "Total"], {}, "Remove the row if it is a total.*--items"),
        (["a", "#REF!"], {}, "spreadsheet's error"),
    ],
)
def test_sparse_labels_that_are_not(saved, suffix, reader, labels, options, message):
    with pytest.raises(InputError, match=message):
        reader(labelled(saved, labels, suffix), **options)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("a,b,value\n0,0,0\n1,0,1\n0,1,2\n1,1,3\n", "f.csv"),
        ('{"items": ["a", "b"], "values": [0, 1, 2, 3]}', "f.json"),
        ('{"items": ["a", "b"], "values": {"00": 0, "10": 1, "01": 2, "11": 3}}', "f.json"),
        ('{"family": "additive", "weights": {"a": 1, "b": 2}}', "f.json"),
    ],
)
def test_items_never_move_a_name_to_other_values(saved, text, name):
    path = saved(text, name)
    for items in ("b,a", "B,A", "b,c"):
        with pytest.raises(InputError, match='--items would give the values of "a" to'):
            read(path, items=items)
    for items in ("a,b", "A,B", "x,y"):
        assert read(path, items=items)({items[0]}) == 1


def test_numbers_are_names_only_where_the_file_writes_them(saved):
    assert read(saved("0 1 2 3"), items="2,1")({2}) == 1
    assert read(saved("set,value\n,0\na,1\nb,2\na b,3\n"), items="b,a").values() == [0, 2, 1, 3]
    with pytest.raises(InputError, match="--items would give"):
        read(saved("1,2,value\n0,0,0\n1,0,1\n0,1,2\n1,1,3\n"), items="2,1")
    with pytest.raises(InputError, match="--items would give"):
        read(saved("goods 2\nbids 1\n0 5 0 #\n", "f.cats"), items="1,0")


@pytest.mark.parametrize(
    "text",
    [
        "set,value,note\n{},0,\n{a},1,200\n",
        "set,value,note\n{},0\n{a},1,5\n",
        "set,value,who\n{},0,Ann\n{a},$1,200.50\n",
        "set,value,count\n{},0,\n{a},1,200\n",
        "set,value,,count\n{},0,,1\n{a},1,200,\n",
        "a,value,note\n0,0,\n1,1,200\n",
    ],
)
def test_a_number_that_spills_into_a_spare_column(saved, text):
    with pytest.raises(InputError, match=r"line 3, column 2: .*one number or two cells.*--delimiter comma"):
        read(saved(text))
    assert read(saved(text), delimiter="comma").values() == [0, 1]


@pytest.mark.parametrize("cells", [("count", 100, 200), ("count", "", 7), ("note", "", "2nd try")])
def test_a_column_of_its_own_is_no_spill(saved, cells):
    assert read(saved("set,value,{}\n{{}},0,{}\n{{a}},1,{}\n".format(*cells))).values() == [0, 1]


@pytest.mark.parametrize("options", [{}, {"order": "bitmask"}])
@pytest.mark.parametrize("text", ["0,1,1,2\n0,2,3,4\n0,5,5,6\n", "0 1 1 2 1 2 2 2\n0 1 1 1 1 1 1 3\n"])
def test_one_function_a_row_points_to_json_lines(saved, text, options):
    with pytest.raises(InputError, match=r"\.jsonl"):
        read(saved(text), **options)


def test_a_list_over_several_lines_needs_an_order(saved):
    assert read(saved("0 1\n1 3"), order="bitmask").values() == [0, 1, 1, 3]
    assert read(saved("0 1 2\n3 4 5\n6 7"), order="size").values() == [0, 1, 2, 4, 3, 5, 6, 7]
    assert read(saved("0 1\n1 3"), item_columns=[1]).values() == [1, 3]
    with pytest.raises(InputError, match=r"--order.*--item-columns"):
        read(saved("0 1\n1 3"))
    with pytest.raises(InputError, match="--decimal comma"):
        read(saved("0,5\n1,5"), order="size")
    with pytest.raises(InputError, match="--set-column"):
        read(saved("0 0\n1 5\n2 7\n3 5\n"), order="bitmask")


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize(
    ("text", "name"), [("[0, 5]", "f.json"), ("0\t5", "f.txt"), ("goods 1\nbids 1\n0 5 0 #", "f.cats")]
)
def test_utf_16_is_named(saved, text, name, encoding):
    path = saved(text.encode(encoding), name)
    with pytest.raises(InputError, match=r"Save it as UTF-8.*--encoding utf-16"):
        read(path)
    assert read(path, encoding=encoding).values() == [0, 5]
