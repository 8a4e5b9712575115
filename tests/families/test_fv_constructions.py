from fractions import Fraction as Q
from itertools import product
from random import Random

import pytest

import certify
from certify import InputError, SetFunction, families, fourier
from certify.families import fv_embeddings as embeddings
from certify.families import fv_examples as examples
from tests import tables


def by_size(f):
    return [f.at((1 << k) - 1) for k in range(f.n + 1)]


def coins(seed, k):
    rng = Random(seed)
    return [rng.randrange(2) for _ in range(1 << k)]


def mask(string):
    return sum(bit << i for i, bit in enumerate(string))


def status(values, name):
    return certify.check(SetFunction.from_table(values), name).status


def test_the_hockey_stick_is_lazy_and_ignores_later_items():
    assert examples.hockey_stick(100_000)(range(1, 11)) == Q(1, 5000)
    assert examples.hockey_stick(3, n=5).values() == [
        min(1, Q(2 * (x & 7).bit_count(), 3)) for x in range(32)
    ]


def test_the_middle_layer_is_as_narrow_as_it_can_be():
    assert list(map(embeddings.middle_layer_width, range(1, 9))) == [1, 2, 3, 3, 4, 4, 5, 6]


@pytest.mark.parametrize("k", range(1, 7))
def test_the_middle_layer_embedding_follows_the_order_of_strings(k):
    bits, t = coins(k, k), embeddings.middle_layer_width(k)
    layer = [string for string in product((0, 1), repeat=2 * t) if sum(string) == t]
    expected = [min(1, Q(x.bit_count(), t)) for x in range(4**t)]
    for y, x in zip(product((0, 1), repeat=k), layer, strict=False):
        expected[mask(x)] = 1 - Q(1 - bits[mask(y)], 2 * t)
    f = embeddings.middle_layer(bits=bits)
    assert f.values() == expected == embeddings.middle_layer(SetFunction.from_table(bits)).values()
    assert embeddings.middle_layer_decode(f, k).values() == bits


@pytest.mark.parametrize("k", range(1, 6))
def test_any_deeper_dip_breaks_submodularity(k):
    f = embeddings.middle_layer(bits=[0] * (1 << k))
    pairs = list(zip(f.values(), examples.hockey_stick(f.n).values(), strict=True))
    assert status(f.values(), "polymatroid") == "holds"
    assert status([dipped - Q(dipped != flat, 10**9) for dipped, flat in pairs], "submodular") == "fails"


@pytest.mark.parametrize("as_term", [False, True])
def test_each_decoder_rounds_up_exactly_at_its_threshold(as_term):
    def constant(value, n):
        return (
            families.symmetric([value] * (n + 1)) if as_term else SetFunction.from_table([value] * (1 << n))
        )

    for shift, bit in (0, 1), (Q(1, 10**30), 0), (7, 0), (-7, 1):
        assert embeddings.middle_layer_decode(constant(Q(7, 8) - shift, 4), 2).values() == [bit] * 4
        assert embeddings.dnf_decode(constant(Q(5, 6) - shift, 2), 3).values() == [0, bit, bit, bit]
        assert embeddings.hamming_decode(constant(Q(1, 2) - shift, 3)).values() == [bit] * 2


def test_a_decoder_takes_floats():
    assert embeddings.hamming_decode(SetFunction.from_table([0.49, *[0.9] * 6, 0.51])).values() == [0, 1]


@pytest.mark.parametrize("seed", range(8))
def test_a_dnf_becomes_xos_from_its_terms_or_from_its_table(seed):
    rng = Random(seed)
    terms = [rng.sample(range(1, 6), rng.randint(1, 3)) for _ in range(seed % 4)]
    truth = [int(any(all(x >> i - 1 & 1 for i in term) for term in terms)) for x in range(32)]
    f = embeddings.dnf_to_xos(terms, t=3, items=5)
    assert embeddings.monotone_dnf(terms, 5).values() == truth
    assert f.values() == [0] + [1 - Q(1 - bit, 3) for bit in truth[1:]]
    assert embeddings.dnf_to_xos(function=SetFunction.from_table(truth), t=3).values() == f.values()
    assert len(f.source.term.parts) == len(terms) + 5
    assert embeddings.dnf_decode(f, 3).values() == truth


def test_one_term_of_three_items_is_xos_and_not_submodular():
    f = embeddings.dnf_to_xos([["a", "b", "c"]])
    assert (f.items, by_size(f)) == (("a", "b", "c"), [0, Q(2, 3), Q(2, 3), 1])
    assert (status(f.values(), "xos"), status(f.values(), "submodular")) == ("holds", "fails")
    assert fourier.second_derivative_energy(f) == Q(5, 3)
    assert status([Q(2, 3), *f.values()[1:]], "xos") == "fails"


def test_a_short_term_still_reaches_one():
    assert embeddings.dnf_to_xos([[1]], t=2).values() == [0, 1]


def test_talagrand_is_seeded_and_lazy():
    h = embeddings.talagrand_dnf(8, seed=1)
    terms = embeddings.dnf_terms(h)
    assert (h.n, len(terms), max(map(len, terms))) == (64, 256, 8)
    assert min(map(len, terms)) < 8
    assert terms == embeddings.dnf_terms(embeddings.talagrand_dnf(8, seed=1))
    assert terms != embeddings.dnf_terms(embeddings.talagrand_dnf(8, seed=2))
    f = embeddings.dnf_to_xos(function=h)
    assert (f(i + 1 for i in terms[0]), f({5}), embeddings.dnf_decode(f, 8)({5})) == (1, Q(7, 8), 0)


@pytest.mark.parametrize(("r", "columns"), [(2, [3]), (3, [3, 5, 6, 7])])
def test_the_hamming_embedding_by_its_definition(r, columns):
    k = len(columns)
    bits, expected = coins(r, k), [1] * (1 << k + r)
    for y in range(1 << k):
        checks = 0
        for i, column in enumerate(columns):
            checks ^= column * (y >> i & 1)
        expected[y | checks << k] = bits[y]
    f = embeddings.hamming(bits=bits)
    assert f.values() == expected
    assert embeddings.hamming_decode(f).values() == bits


def test_the_hamming_embedding_is_only_self_bounding_and_needs_ones_off_the_code():
    values = embeddings.hamming(r=3).values()
    assert [status(values, name) for name in ("self-bounding", "monotone", "submodular")] == [
        "holds",
        "fails",
        "fails",
    ]
    assert status([1 - value for value in embeddings.hamming(r=2).values()], "self-bounding") == "fails"


def test_a_long_code_is_lazy():
    f = embeddings.hamming(bits=[0, 1, 1, 0], r=10)
    assert (f.n, embeddings.hamming_decode(f, 2).values()) == (1023, [0, 1, 1, 0])


def mean_best(vectors, x):
    chosen = [i for i in range(len(vectors[0])) if x >> i & 1]
    signs = product((1, -1), repeat=len(chosen))
    best = [max(sum(s * v[i] for s, i in zip(row, chosen, strict=True)) for v in vectors) for row in signs]
    return Q(sum(best), len(best))


@pytest.mark.parametrize("cells", [1, 30, 1 << 20])
@pytest.mark.parametrize("scale", [1, Q(1, 7), 2**55, 10**30])
def test_rademacher_complexity_by_its_definition(monkeypatch, cells, scale):
    monkeypatch.setattr(examples, "_CELLS_AT_ONCE", cells)
    rng = Random(cells)
    vectors = [[rng.randint(-7, 7) * scale for _ in range(4)] for _ in range(3)]
    values = [mean_best(vectors, x) for x in range(16)]
    assert examples.rademacher(vectors).values() == values
    for x in range(16):
        clause = families.additive(examples.rademacher_clause(vectors, x)).values()
        assert clause[x] == clause[15] == values[x]
        assert all(0 <= low <= high for low, high in zip(clause, values, strict=True))


def test_two_opposite_vectors_are_not_submodular():
    f = examples.rademacher([[1, 1, 1], [-1, -1, -1]])
    assert (by_size(f), status(f.values(), "submodular")) == ([0, 1, 1, Q(3, 2)], "fails")


@pytest.mark.parametrize("maker", [tables.xos, tables.coverage, lambda rng, n: [0] * (1 << n)])
def test_an_xos_function_is_the_complexity_of_its_signed_clauses(maker):
    f = SetFunction.from_table(maker(Random(0), 4))
    vectors = examples.rademacher_vectors(f)
    assert [mean_best(vectors, x) for x in range(16)] == f.values() == examples.xos_as_rademacher(f).values()


def test_the_separating_example():
    f = examples.separating_example()
    sets = [(), (1,), (2,), (3,), (1, 2), (1, 3), (2, 3), (1, 2, 3)]
    assert [5 * f(s) for s in sets] == [0, 1, 2, 3, 3, 4, 3, 5]
    assert [status(f.values(), name) for name in ("monotone", "self-bounding", "subadditive")] == [
        "holds",
        "holds",
        "fails",
    ]


XOR = SetFunction.from_table([0, 1, 1, 0])


@pytest.mark.parametrize(
    ("name", "arguments", "message"),
    [
        ("hockey-stick", {"k": 0}, "at least 1"),
        ("hockey-stick", {"k": "2.5"}, "whole number"),
        ("hockey-stick", {"k": 4, "n": 3}, "n must be at least 4"),
        ("middle-layer", {}, "give the Boolean function once"),
        ("middle-layer", {"bits": [0, 1], "function": XOR}, "give the Boolean function once"),
        ("middle-layer", {"bits": [0, 1, 1]}, "3 values"),
        ("middle-layer", {"bits": [1, -1]}, "has -1 at {1}"),
        ("middle-layer", {"bits": [0, "1/300"]}, "only the values 0 and 1"),
        ("middle-layer", {"function": families.symmetric([0] * 41)}, "limit is 18"),
        ("middle-layer-decode", {"function": XOR, "k": 3}, "has 6 items"),
        ("dnf-to-xos", {"terms": [[1], []]}, "term 2 has no items"),
        ("dnf-to-xos", {"function": SetFunction.from_table([1, 1])}, "empty term"),
        ("dnf-to-xos", {"function": XOR}, "not monotone: it is 1 at {2} and 0 at {1,2}"),
        ("dnf-to-xos", {"terms": [[1, 2, 3]], "t": 2}, "a term has 3 items"),
        ("dnf-to-xos", {"terms": [[1, 1]]}, "twice"),
        ("dnf-to-xos", {"terms": [1, 2]}, "term 1 must be a list"),
        ("dnf-to-xos", {}, "give the formula once"),
        ("dnf-decode", {"function": XOR, "t": 0}, "at least 1"),
        ("talagrand-dnf", {"t": 40}, "up to 16"),
        ("hamming", {"r": 1}, "at least 2"),
        ("hamming", {"r": 40}, "up to 16"),
        ("hamming", {"function": XOR, "r": 2}, "carries 1 data item"),
        ("hamming-decode", {"function": XOR}, "3, 7, 15"),
        ("hamming-decode", {"function": embeddings.hamming(r=5)}, "give k"),
        ("rademacher", {"vectors": []}, "at least one vector"),
        ("rademacher", {"vectors": [[1, 2], [3]]}, "1 weights for 2 items"),
        ("rademacher", {"vectors": [[1] * 30]}, "limit"),
        ("xos-as-rademacher", {"function": examples.separating_example()}, "XOS"),
    ],
)
def test_bad_arguments_are_refused(name, arguments, message):
    with pytest.raises(InputError) as refusal:
        certify.build(name, **arguments)
    assert message in str(refusal.value)


def test_the_command_embeds_and_decodes(cli, tmp_path):
    hidden, found = tmp_path / "f.json", tmp_path / "h.json"
    assert cli("build", "middle-layer", "bits=0,1,1,0", "-o", hidden).code == 0
    assert cli("build", "middle-layer-decode", f"function={hidden}", "k=2", "-o", found).code == 0
    assert certify.read(found).values() == [0, 1, 1, 0]
