"""Auction bids in the CATS format. Bids that are linked by dummy goods belong to one bidder."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from certify.core.errors import InputError, TooLarge, located
from certify.core.limits import MAX_ITEMS
from certify.core.numbers import Exact, read_number
from certify.core.setfunction import SetFunction
from certify.core.sets import Ground
from certify.core.terms import Gates
from certify.core.text import counted, quoted
from certify.formats.contents import Entry, renamed
from certify.formats.options import ReadOptions

MAX_COMBINATIONS = 10_000


class _Bid(NamedTuple):
    goods: frozenset[int]
    price: Exact
    rounding: Exact


def _whole(word: str) -> int:
    if not (word.isascii() and word.isdigit() and len(word) < 19):
        raise InputError(f"{quoted(word)} is not a whole number")
    return int(word)


def _bid(words: list[str], counts: dict[str, int]) -> _Bid:
    if "goods" not in counts:
        raise InputError(f'expected the number of goods, as in "goods 8", before {quoted(" ".join(words))}')
    if len(words) < 4 or words[-1] != "#":
        raise InputError(f'a bid is "id price good… #", not {quoted(" ".join(words))}')
    _whole(words[0])
    price, rounding = read_number(words[1])
    goods = frozenset(map(_whole, words[2:-1]))
    if len(goods) < len(words) - 3:
        raise InputError("the bid names a good twice")
    if price < 0:
        raise InputError(f"the price {quoted(words[1])} is negative")
    if max(goods) >= (total := counts["goods"] + counts.get("dummy", 0)):
        raise InputError(f"there is no good {max(goods)}: the {total} goods and dummies are numbered from 0")
    return _Bid(goods, price, rounding)


def _parse(lines: Iterable[tuple[int, str]]) -> tuple[int, list[_Bid]]:
    counts: dict[str, int] = {}
    bids: list[_Bid] = []
    for number, line in lines:
        words = line.partition("%")[0].replace("#", " # ").lower().split()
        if not words or words[0] == "#":
            continue
        with located(f"line {number}"):
            if words[0] not in ("goods", "bids", "dummy") or len(words) != 2:
                bids.append(_bid(words, counts))
            elif bids or words[0] in counts:
                raise InputError(f'"{words[0]}" must be given once, before the first bid')
            else:
                counts[words[0]] = _whole(words[1])
    if not bids:
        raise InputError("the file holds no bids")
    if counts.get("bids", len(bids)) != len(bids):
        raise InputError(f"the file announces {counted(counts['bids'], 'bid')}, but holds {len(bids):,}")
    if counts["goods"] > MAX_ITEMS:
        raise TooLarge(f"a function has at most {MAX_ITEMS:,} items")
    return counts["goods"], bids


def _bidders(bids: list[_Bid], goods: int) -> list[list[_Bid]]:
    """The connected groups of bids, in the order of their first bids."""
    sharing: dict[int, list[int]] = {}
    for index, bid in enumerate(bids):
        for dummy in (good for good in bid.goods if good >= goods):
            sharing.setdefault(dummy, []).append(index)
    groups, seen = [], set()
    for first in (index for index in range(len(bids)) if index not in seen):
        group = [first]
        seen.add(first)
        for index in group:
            linked = {other for good in bids[index].goods for other in sharing.pop(good, ())} - seen
            seen |= linked
            group += linked
        groups.append([bids[index] for index in sorted(group)])
    return groups


def _combinations(bids: list[_Bid]) -> list[tuple[frozenset[int], Exact]]:
    """Every group of bids that can win together, since no two share a good or a dummy."""
    if frozenset.intersection(*(bid.goods for bid in bids)):
        return [(bid.goods, bid.price) for bid in bids]
    found: list[tuple[frozenset[int], Exact]] = []
    for goods, price, _ in bids:
        found += [(goods | held, price + paid) for held, paid in found if goods.isdisjoint(held)]
        found.append((goods, price))
        if len(found) > MAX_COMBINATIONS:
            raise TooLarge(
                f"the bids do not exclude each other, and combine in over {MAX_COMBINATIONS:,} ways"
            )
    return found


@lru_cache(maxsize=1)
def _goods(count: int) -> Ground:
    """All bidders of a file share it."""
    return Ground(range(count))


def _valuation(payload: tuple[int, list[_Bid]], options: ReadOptions) -> SetFunction:
    goods, bids = payload
    bundles, prices = zip(*_combinations(bids), strict=True)
    term = Gates("best", (sorted(good for good in bundle if good < goods) for bundle in bundles), prices)
    ground = renamed(_goods(goods), options)
    return SetFunction.from_term(term, ground, rounding=max(bid.rounding for bid in bids))


def bidder_entries(lines: Iterable[tuple[int, str]], name: str, options: ReadOptions) -> Iterator[Entry]:
    """One entry a bidder. The goods keep the file's numbers, from 0."""
    with located(name):
        if options.moebius:
            raise InputError("--moebius is for listed numbers, and this file holds bids")
        goods, bids = _parse(lines)
        bidders = _bidders(bids, goods)
        if options.bidder is not None and not 1 <= options.bidder <= len(bidders):
            raise InputError(f"there is no bidder {options.bidder}; they are numbered 1..{len(bidders)}")
    for number, own in enumerate(bidders, 1):
        if options.bidder in (None, number):
            yield Entry(f"{name}: bidder {number}", _valuation, (goods, own), options)
