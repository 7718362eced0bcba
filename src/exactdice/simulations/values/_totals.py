"""Sums and comprehensions of like draws, which need neither their order nor each value."""

import math
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from exactdice.arithmetic import is_formula
from exactdice.dice import Die, weights_of
from exactdice.kernels.finite import occupancy
from exactdice.simulations._run import current
from exactdice.simulations.values._cards import (
    Card,
    Source,
    Spent,
    multisets,
    settle,
    source_of,
    sources_in,
    take_some,
)
from exactdice.simulations.values._piles import Pile
from exactdice.simulations.values._sites import SUMMARY, Site

SKIP = "\0skip"
"""What the element of a comprehension gives where its condition fails."""
_FEW_MULTISETS, _MANY_HANDS = 20, 500


def _spends(entries: list[Any], site: Site) -> bool:
    return site.level == SUMMARY and multisets(entries) > _FEW_MULTISETS


def total(pile: Pile, site: Site) -> Any:
    """The sum of a pile. Where there are many draws, it is decided without their values."""
    known, stocks = pile.parts()
    if len(stocks) == 1 and _spends(entries := stocks[0].entries, site):
        sources = sources_in(entries)
        known += [entry for entry in entries if type(entry) is not Source]
        numbers = [*known, *(value for source in sources for value in source.values)]
        weights = [weight for source in sources for weight in source.weights]
        if all(hasattr(n, "__index__") for n in numbers) and not any(map(is_formula, weights)):
            entries[:] = [Spent(site) if type(e) is Source else e for e in entries]
            zero = 0 * sum(numbers)  # Of NumPy's type, if they are.
            return sum(known, zero) + sum(_sum_of(site, *pair).draw() for pair in sources.items())
    return sum(pile.in_any_order())


def _sum_of(site: Site, source: Source, count: int) -> Any:
    known = site.fact("sums").parts
    if (source, count) not in known:
        faces: dict[int, int] = {}
        for value, weight in zip(source.values, source.weights, strict=True):
            faces[int(value)] = faces.get(int(value), 0) + weight
        weights = weights_of(count @ Die(faces)).of
        known[source, count] = Source(weights, weights.values())
    return known[source, count]


def distinct(pile: Pile, site: Site) -> int:
    """How many different values a pile has. Of many fair draws, only that is decided."""
    known, stocks = pile.parts()
    if not known and len(stocks) == 1 and _spends(entries := stocks[0].entries, site):
        (source, count), *others = sources_in(entries).items()
        fair = len(set(source.weights)) == 1 and len(set(source.values)) == len(source.values)
        if fair and not others and count == len(entries):
            entries[:] = [Spent(site)] * count
            return current().weighted(occupancy(count, len(source.values)))
    return len(set(pile.in_any_order()))


def mapped(pile: Pile, law: Callable[[Any], Any], site: Site) -> Pile | None:
    """The pile of `law(x)`, an atom or a `Source`, for each x. None if the pile is all in place.

    The two piles are in the same order, which is not kept, so both have forgotten it.
    """
    if site.level == SUMMARY and (hand := _mapped_hand(pile, law, site)) is not None:
        return without_skips(hand)
    known, stocks = pile.parts()
    if not stocks:
        return None
    results = list(map(law, known))
    for stock in stocks:
        entries = stock.entries
        if not _spends(entries, site):
            settle(entries)
        mixed = {s: source_of(_mixture(s, law)) for s in sources_in(entries)}
        results += [mixed[entry] if type(entry) is Source else law(entry) for entry in entries]
        entries[:] = [Spent(site) if type(entry) is Source else entry for entry in entries]
        stock.forgotten = stock.forgotten or site
    if pile.shuffled:
        pile.shuffled, pile.forgotten = False, site
    return without_skips(Pile(results, forgotten=pile.forgotten or site))


def _pack_of(pile: Pile) -> Any:
    """The stock from which a whole hand is still to be dealt, if there are many such hands."""
    cards = {slot for slot in pile.slots if type(slot) is Card and slot.stock is not None}
    if len(cards) != len(pile) or len(stocks := {card.stock for card in cards}) != 1:
        return None
    stock: Any = stocks.pop()
    if (
        stock.forgotten
        or sources_in(stock.entries)
        or math.comb(len(stock.entries), len(pile)) < _MANY_HANDS
    ):
        return None
    return stock


def extreme(pile: Pile, largest: bool, site: Site) -> int | None:
    """The largest or least of a hand of whole numbers, with no other card decided, or None.

    Of n cards in order, the one at index i is the first in comb(n - 1 - i, k - 1) hands of k.
    """
    stock = _pack_of(pile) if site.level == SUMMARY else None
    if stock is None or not {int}.issuperset(map(type, stock.entries)):
        return None
    pack: list[int] = sorted(stock.entries, reverse=largest)
    stock.entries = [Spent(site)] * len(pack)
    hands = [math.comb(rest, len(pile) - 1) for rest in reversed(range(len(pack)))]
    return pack[current().weighted(hands)]


def _mapped_hand(pile: Pile, law: Callable[[Any], Any], site: Site) -> Pile | None:
    """Deal a hand from the pack of `law(card)`, which has fewer different cards."""
    if (stock := _pack_of(pile)) is None:
        return None
    pack = list(map(law, stock.entries))
    stock.entries = [Spent(site)] * len(pack)
    return Pile(take_some(pack, len(pile)), forgotten=site)


def _mixture(source: Source, law: Callable[[Any], Any]) -> Iterator[tuple[Any, Any]]:
    laws = list(map(law, source.values))
    totals = {sum(inner.weights) for inner in laws if type(inner) is Source}
    for inner, weight in zip(laws, source.weights, strict=True):
        own = sum(inner.weights) if type(inner) is Source else None
        for other in totals - {own}:
            weight *= other
        pairs: Iterable[Any] = (
            zip(inner.values, inner.weights, strict=True) if own else [(inner, 1)]
        )
        yield from ((value, weight * share) for value, share in pairs)


def without_skips(pile: Pile) -> Pile:
    """Decide how many elements fail the comprehension's condition, and drop them."""
    entries = pile.slots
    for source, count in sources_in(entries).items():
        if any(value is SKIP for value in source.values):
            pairs = [p for p in zip(source.values, source.weights, strict=True) if p[0] is not SKIP]
            passing = sum(weight for _, weight in pairs)
            kept = current().successes(count, passing, sum(source.weights) - passing)
            entries = [e for e in entries if source != e] + [source_of(pairs)] * kept
    pile.slots = [entry for entry in entries if entry is not SKIP]
    return pile
