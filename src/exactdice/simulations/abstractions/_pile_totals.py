"""Totals and comprehensions of a pile, which need neither its order nor each value."""

import math
from collections.abc import Callable, Hashable
from typing import Any, NoReturn, cast

from exactdice.arithmetic import is_formula
from exactdice.dice import Die, weights_of
from exactdice.kernels.finite import first_in_hand, mixed_draw, occupancy
from exactdice.simulations.abstractions._atoms import Atom, are_atoms
from exactdice.simulations.abstractions._cards import (
    Card,
    PendingDraw,
    Spent,
    Stock,
    draw_of,
    draws_in,
    multisets,
    possible_values,
    settle,
    take_some,
)
from exactdice.simulations.abstractions._drift import regrouped_sum
from exactdice.simulations.abstractions._floats import is_float
from exactdice.simulations.abstractions._lazy import Lazy
from exactdice.simulations.abstractions._piles import Pile
from exactdice.simulations.abstractions._projections import CardField, Projection
from exactdice.simulations.core import SUMMARY, Abstraction, Site, current
from exactdice.simulations.snapshots import Fixed, Freezer

_FEW_MULTISETS, _MANY_HANDS = 20, 500
Law = Callable[[object], object]
"""What an element of a comprehension gives for an item: an atom, or a pending draw."""


class _Skip(Atom, Fixed):
    pass


SKIP = _Skip()
"""What the element of a comprehension gives where its condition fails."""


def _spends(entries: list[object], site: Site) -> bool:
    return site.level is SUMMARY and multisets(entries) > _FEW_MULTISETS


def is_whole(value: object) -> bool:
    """Whether it is an integer that sums do not overflow."""
    return type(value) in (int, bool) or type(value).__name__ in ("int64", "bool", "bool_")


def whole_total(pile: Pile, site: Site) -> int:
    """The sum of a pile of integers. Of many draws, it is decided without their values."""
    known, stocks = pile.parts()
    if len(stocks) == 1 and _spends(entries := stocks[0].entries, site):
        draws = draws_in(entries)
        if not any(is_formula(weight) for draw in draws for weight in draw.weights):
            count = sum(draws.values())
            rest = [x for x in entries if type(x) is not PendingDraw] if entries[count:] else []
            known, entries[:] = known + rest, rest + [Spent(site)] * count
            return sum(map(int, known)) + sum(sum_of_draws(site, *pair) for pair in draws.items())
    return sum(map(int, pile.contents()))


def sum_of_draws(site: Site, draw: PendingDraw, count: int) -> int:
    if (draw, count) not in site.memo:
        faces: dict[int, int] = {}
        for value, weight in zip(draw.values, draw.weights, strict=True):
            faces[int(value)] = faces.get(int(value), 0) + weight  # type: ignore[call-overload]
        weights = weights_of(count @ Die(faces)).of
        site.memo[draw, count] = list(weights), list(weights.values()), sum(weights.values())
    totals, ways, rolls = site.memo[draw, count]
    found: int = totals[current().among(ways, rolls)]
    return found


def total(pile: Pile, site: Site) -> object:
    """`sum(pile)`, or None if that needs its order."""
    values = possible_values(pile.entries())
    if pile.is_decided() or not are_atoms(values):
        return None
    if all(map(is_whole, values)) and len(kinds := {type(0 + x) for x in values}) == 1:
        return kinds.pop()(whole_total(pile, site)) if pile else 0
    result: object = 0
    if not all(is_whole(x) or is_float(x) for x in values):
        return None
    for value in pile.contents():
        if (result := regrouped_sum(result, value, site)) is None:
            break
    return result


class Members(Lazy):
    """The different values of many fair draws, of which only the size is decided."""

    is_partial = True

    def __init__(self, plain_type: type, size: int, site: Site) -> None:
        self.plain_type, self.size, self.site = plain_type, size, site

    def plain(self) -> NoReturn:
        self.site.keep()

    def attribute(self, name: str) -> object:
        return self.size if name == "size" and hasattr(self.plain_type, name) else self.plain()

    def __len__(self) -> int:
        return self.size

    def frozen(self, freezer: Freezer, site: Site) -> Hashable:
        self.plain()


def members_of(pile: Pile, plain_type: type, site: Site) -> Members | None:
    known, stocks = pile.parts()
    if not known and len(stocks) == 1 and _spends(entries := stocks[0].entries, site):
        (draw, count), *others = draws_in(entries).items()
        is_fair = len(set(draw.weights)) == 1 and len(set(draw.values)) == len(draw.values)
        if is_fair and not others and count == len(entries):
            entries[:] = [Spent(site)] * count
            return Members(plain_type, current().weighted(occupancy(count, len(draw.values))), site)
    return None


def truths(pile: Pile) -> list[bool]:
    """Whether some items are true, and whether some are false: all that `any` or `all` needs."""
    known, stocks = pile.parts()
    found = list(map(bool, known))
    for stock in stocks:
        entries = stock.entries
        draws = draws_in(entries)
        entries[:] = [entry for entry in entries if type(entry) is not PendingDraw]
        found += map(bool, entries)
        for draw, count in draws.items():
            pairs = list(zip(draw.values, draw.weights, strict=True))
            true, false = ([x for x in pairs if bool(x[0]) is truth] for truth in (True, False))
            k = current().successes(count, sum(w for _, w in true), sum(w for _, w in false))
            entries += [draw_of(true)] * k if k else []
            entries += [draw_of(false)] * (count - k) if k < count else []
            found += [True] * (k > 0) + [False] * (k < count)
    return found


def mapped(pile: Pile, law: Law, site: Site, memo: dict[Any, Any] | None = None) -> Pile | None:
    """The pile of `law(x)` for each x. It is None if the pile is all in place.

    The two piles are in the same order, which is not kept, so both have forgotten it. A `memo`
    lasts as long as the law stays the same.
    """
    if (
        site.level is SUMMARY
        and not (pile.shuffled or pile.forgotten)
        and (hand := _projected(pile, law, site, {} if memo is None else memo)) is not None
    ):
        return without_skips(Pile(hand, forgotten=site))
    known, stocks = pile.parts()
    if not stocks:
        return None
    results = list(map(law, known))
    for stock in stocks:
        entries = stock.entries
        if (draws := draws_in(entries)) and not _spends(entries, site):
            settle(entries)
            draws = {}
        mixed = {draw: mixture(draw, law) for draw in draws}
        results += [mixed[x] if type(x) is PendingDraw else law(x) for x in entries]
        entries[:] = [Spent(site) if type(x) is PendingDraw else x for x in entries]
        stock.forgotten = stock.forgotten or site
    if pile.shuffled:
        pile.shuffled, pile.forgotten = False, site
    return without_skips(Pile(results, forgotten=pile.forgotten or site))


def _projected(pile: Pile, law: Law, site: Site, memo: dict[Any, Any]) -> list[object] | None:
    """The hand is dealt from the pack of `law(card)`, which has fewer different cards."""

    def field_of(pack: CardField) -> CardField | None:
        if pack not in memo:
            values = list(map(law, pack.values))
            memo[pack] = None if draws_in(values) else CardField.of(values)
        found: CardField | None = memo[pack]
        return found

    stock = _stock_of(pile)
    if stock and stock.projection and len(stock.entries) == len(pile):
        field = field_of(stock.projection.pack)
        return None if field is None else cast(Projection, stock.projection).read(field)
    if (stock := _pack_of(pile)) is None:
        return None
    cards, stock.entries = stock.entries, [Spent(site)] * len(stock.entries)
    field = field_of(pack := CardField.of(cards))
    if field is None or not current().settings.allows(Abstraction.PROJECTION):
        return take_some(list(map(law, cards)), len(pile))
    hand = Stock([Spent(site)] * len(pile))
    hand.projection = projection = Projection(pack, len(pile))
    for card in pile.slots:
        card.stock = hand
    return projection.read(field)


def _stock_of(pile: Pile) -> Stock | None:
    """The one stock of all its cards, if none is decided."""
    cards = {slot for slot in pile.slots if type(slot) is Card and slot.stock is not None}
    if len(cards) != len(pile) or len(stocks := {card.stock for card in cards}) != 1:
        return None
    return stocks.pop()


def _pack_of(pile: Pile) -> Stock | None:
    """The stock from which a whole hand is still to be dealt, if there are many such hands."""
    stock = _stock_of(pile)
    if stock is None or stock.forgotten or draws_in(stock.entries):
        return None
    return stock if math.comb(len(stock.entries), len(pile)) >= _MANY_HANDS else None


def extreme(pile: Pile, largest: bool, site: Site) -> int | None:
    """The largest or least of a hand of whole numbers, with no other card decided, or None."""
    stock = _pack_of(pile) if site.level is SUMMARY else None
    if stock is None or not {int}.issuperset(map(type, stock.entries)):
        return None
    pack: list[int] = sorted(stock.entries, reverse=largest)  # type: ignore[arg-type]
    stock.entries = [Spent(site)] * len(pack)
    return pack[current().weighted(first_in_hand(len(pack), len(pile)))]


def mixture(draw: PendingDraw, law: Law) -> object:
    laws = map(law, draw.values)
    parts = [(x.values, x.weights) if type(x) is PendingDraw else ((x,), (1,)) for x in laws]
    return draw_of(mixed_draw(parts, draw.weights))


def without_skips(pile: Pile) -> Pile:
    """Decide how many elements fail the comprehension's condition, and drop them."""
    entries = pile.slots
    for draw, count in draws_in(entries).items():
        if any(value is SKIP for value in draw.values):
            pairs = [x for x in zip(draw.values, draw.weights, strict=True) if x[0] is not SKIP]
            passing = sum(weight for _, weight in pairs)
            kept = current().successes(count, passing, sum(draw.weights) - passing)
            entries = [x for x in entries if draw != x] + [draw_of(pairs)] * kept
    pile.slots = [entry for entry in entries if entry is not SKIP]
    return pile
