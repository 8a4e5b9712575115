import json
import pickle
import subprocess
import sys
from fractions import Fraction

import pytest

from certify.core.errors import InputError, TooLarge
from certify.core.numbers import DOUBLE_ROUNDING
from certify.formats.options import ReadOptions
from certify.formats.reading import entries, read, read_all, read_partial


@pytest.mark.parametrize("name", ["f.json", "f.txt"])
@pytest.mark.parametrize(
    "text",
    [
        '{"items": ["a", "b"], "order": "bitmask", "values": [0, 0.1, "7/10", 8e-1]}',
        '\ufeff{\r\n"Items": ["a", "b"],\r\n\r\n"Order": "Size", "id": 1, "Values": [0, 0.1, 0.7, 0.8]}',
        '{"": 0, "a": 0.1, "b": 0.7, "b a": 0.8}',
        '{"{}": 0, "{a}": 0.1, "{a, b}": 0.8, "{b}": "0.7"}',
        """{"()": 0, "('a',)": 0.1, "('b',)": 0.7, "('a', 'b')": 0.8}""",
        '{"items": ["a", "b"], "values": {"00": 0, "10": 0.1, "01": 0.7, "11": 0.8}}',
        '[[[], 0], [["a"], 0.1], [["b"], 0.7], [["a", "b"], 0.8]]',
        '[{"set": [], "value": 0}, {"set": ["a"], "value": 0.1}, {"set": ["b"], "value": 0.7},\n'
        '{"set": ["a", "b"], "value": 0.8}]',
        '{"family": "additive", "weights": {"a": 0.1, "b": 0.7}}',
        '{"formula": "0.1*x1 + 0.7*x2", "n": ["a", "b"]}',
    ],
)
def test_layouts_with_exact_decimals(saved, text, name):
    f = read(path := saved(text, name))
    assert (f.items, f.name, f.table().rounding) == (("a", "b"), str(path), 0)
    assert f.values() == [Fraction(k, 10) for k in (0, 1, 7, 8)]


def test_printed_floats_are_rounded(saved):
    assert read(saved("[0, 0.30000000000000004]", "f.json")).table().rounding == DOUBLE_ROUNDING


def test_long_lists_of_decimals(saved):
    texts = [f"{k}.{k % 7}e-3" for k in range(4095)] + ["0.30000000000000004"]
    f = read(saved(f"[{','.join(texts)}]", "f.json"), order="bitmask")
    assert (f.values(), f.table().rounding) == (list(map(Fraction, texts)), DOUBLE_ROUNDING)


def test_integers_of_any_size(saved):
    f = read(saved(f"[0, {2**53}, 1{'0' * 5000}, {2**53 + 1}]", "f.json"))
    assert f.values() == [0, 2**53, 10**5000, 2**53 + 1]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("{}", "no values"),
        ("[]", "no values"),
        ("7", "expected a JSON object"),
        ("[0, 1, 1, NaN]", r"f\(\{1,2\}\).*not a finite"),
        ("[0, 1, 1, true]", "true is not a number"),
        ('{"order": "bitmask", "values": [0, 1, 1, 2, 1, 2, 2, null]}', r"f\(\{1,2,3\}\).*blank"),
        ("[0, 5, 5, 1, 7, 6, 6, 8]", "two ways"),
        ('{"values": [0, 5, 5, 1, 7, 6, 6, 8]}', "two ways"),
        ('{"ordre": "size", "values": [0, 1]}', 'Did you mean "order"'),
        ('{"order": "gray", "values": [0, 1]}', "no order"),
        ('{"n": 2, "values": [0, 1]}', '"n" is'),
        ('{"items": ["a"], "values": [0, 1, 1, 2]}', "named"),
        ('{"values": [0, 1], "values": [0, 2]}', "twice"),
        ('{"": 0, "a": 1, "b": 1, "a b": 2, "b a": 3}', 'key "b a".*already has'),
        ('{"": 0, "a": 1, "a b": 2}', r"no value for \{b\}"),
        ('{"": 0, "a": null}', 'key "a": the value is blank'),
        ('[{"values": [0, 1]}]', "one JSON document a line"),
        ("[[0, 1], [0, 2]]", "not a pair"),
        ('{\n\n"values": [0, 1,]\n}', "line 3, column 17: not valid JSON"),
        ('{"claim": {}, "evidence": {}}', "certify verify"),
    ],
)
def test_refusals(saved, text, message):
    with pytest.raises(InputError, match=rf"f\.json: .*{message}"):
        read(saved(text, "f.json"))


@pytest.mark.parametrize(
    "text",
    ["[0, 1e999999999]", "[" * 10_000 + "]" * 10_000, f"[0, {'9' * 200_000}]"],
    ids=["exponent", "nesting", "digits"],
)
def test_limits(saved, text):
    with pytest.raises(TooLarge):
        read(saved(text, "f.json"))


def test_the_file_and_the_flag_may_not_disagree(saved):
    with pytest.raises(InputError, match="--order says size"):
        read(saved('{"order": "bitmask", "values": [0, 1]}', "f.json"), order="size")


@pytest.mark.parametrize("name", ["f.json", "f.jsonl", "f"])
def test_a_bad_line_spoils_only_its_own_entry(saved, name):
    path = saved('{"values": [0, 1]}\n\n{"values": [0, \n[0, 3]\n', name)
    first, bad, last = pickle.loads(pickle.dumps(list(entries(path, ReadOptions()))))
    assert (first.load().values(), last.load().values(), last.load().name) == ([0, 1], [0, 3], f"{path}:4")
    with pytest.raises(InputError, match=r":3: .*not valid JSON"):
        bad.load()
    with pytest.raises(InputError, match="several functions"):
        read(path)


def test_a_batch_is_read_only_as_far_as_it_is_used(saved):
    functions = read_all(saved(b"[0, 1]\n" * 50_000 + b"\xff", "f.jsonl"))
    assert next(functions).values() == [0, 1]


def test_few_moebius_coefficients_stay_lazy(saved):
    terms = {str(i): i for i in range(1, 101)} | {"1 100": -0.5}
    f = read(saved(json.dumps(terms), "f.json"), moebius=True)
    assert (f.n, f({1, 2}), f({1, 100}), f.tabulated) == (100, 3, Fraction(201, 2), False)


def test_a_whole_table_is_also_a_partial_one(saved):
    assert read_partial(saved("[0, 4]", "f.json")).values.tolist() == [0, 4]


def test_options_are_checked(saved):
    with pytest.raises(InputError, match='Did you mean "value_column"'):
        read(saved("0 1"), value_colum=1)
    for options in ({"order": "gray"}, {"n": -1}, {"delimiter": "ab"}, {"encoding": "nope"}, {"n": 3}):
        with pytest.raises(InputError):
            read(saved("0 1"), **options)


def test_notes_are_passed_over_and_the_name_is_shown(saved):
    functions = [{"values": [0, 1]}, {"values": {"": 0, "a": 1}}, {"formula": "size", "n": 1}]
    lines = (json.dumps(f | {"name": f"run\x1b {k}", "status": "draft"}) for k, f in enumerate(functions))
    path = saved("\n".join(lines), "f.jsonl")
    command = [sys.executable, "-m", "certify", "check", path, "--class", "monotone"]
    assert f"{path}:2 (run\\x1b 1)" in subprocess.check_output(command, text=True)
    results = map(json.loads, subprocess.check_output([*command, "--json"]).splitlines())
    assert [(r["source"], r["name"]) for r in results] == [
        (f"{path}:{k + 1}", f"run\x1b {k}") for k in range(3)
    ]
