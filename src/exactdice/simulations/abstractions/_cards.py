"""The undecided parts of a list: draws that are still to be made, and cards in no order yet."""

import math
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from itertools import groupby
from typing import Any

from exactdice.kernels.finite import hand_shares
from exactdice.simulations.abstractions._atoms import Atom, grouped, identity, is_atom
from exactdice.simulations.abstractions._drawn_labels import (
    Avoiding,
    Label,
    are_labels,
    frozen_labels,
    new_label,
)
from exactdice.simulations.abstractions._scalarsets import Scalarset, scalarset_of
from exactdice.simulations.core import MULTISET, WHOLE, Site, current
from exactdice.simulations.snapshots import (
    FLAT,
    Fixed,
    Freezer,
    SelfFreezing,
    Thawer,
    adopt_if_plain,
)

_MANY_PAIRS = 2000  # Of a die and a face that shows. Past that, the dice match in too many ways.


class PendingDraw(Atom, Fixed):
    """A draw of atoms that is still to be made. Each place that holds it is a separate draw."""

    __slots__ = ("_hash", "_key", "values", "weights")

    def __init__(self, values: Iterable[object], weights: Iterable[Any]) -> None:
        self.values, self.weights = tuple(values), tuple(weights)
        self._key = tuple(map(identity, self.values)), self.weights
        self._hash = hash(self._key)

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return type(other) is PendingDraw and self._key == other._key

    def scalarset(self) -> Scalarset | None:
        found = scalarset_of(self.values)
        return found if found and len(set(self.weights)) == 1 else None

    def draw(self) -> object:
        return self.values[current().weighted(self.weights)]


class Spent(Atom, Fixed):
    """A draw whose value was used for a total at `site`, and was not kept."""

    __slots__ = ("site",)

    def __init__(self, site: Site) -> None:
        self.site = site

    def __hash__(self) -> int:
        return hash(self.site)

    def __eq__(self, other: object) -> bool:
        return type(other) is Spent and self.site is other.site


_UNMADE = frozenset({PendingDraw, Spent, Avoiding})


def draw_of(pairs: Iterable[tuple[object, Any]]) -> object:
    """The draw of atoms with these weights, or the one value that it can have."""
    values: dict[Hashable, object] = {}
    weights: dict[Hashable, Any] = {}
    for value, weight in pairs:
        if weight != 0:
            values[key := identity(value)] = value
            weights[key] = weights.get(key, 0) + weight
    return (
        PendingDraw(values.values(), weights.values()) if len(values) > 1 else values.popitem()[1]
    )


def possible_values(entries: Iterable[object]) -> list[Any]:
    """Each value that some entries may turn out to have."""
    entries = [next(same) for _, same in groupby(entries, id)]
    drawn = [value for draw in draws_in(entries) for value in draw.values]
    return [*(entry for entry in entries if type(entry) is not PendingDraw), *drawn]


def take(entries: list[object]) -> object:
    """Remove an entry at random, and return its value."""
    groups = grouped(entries)
    entry = groups[current().weighted(list(map(len, groups)))][0]
    del entries[next(i for i, other in enumerate(entries) if other is entry)]
    if type(entry) is Spent:
        entry.site.keep(MULTISET)
    if type(entry) is PendingDraw and (scalarset := entry.scalarset()):
        return new_label(scalarset)
    return entry.draw() if type(entry) is PendingDraw or type(entry) is Avoiding else entry


def take_some(entries: list[object], count: int) -> list[object]:
    """Remove so many entries at random, and return them in no order."""
    draws_in(entries)  # It refuses entries that are spent.
    run, left = current(), len(entries)
    taken: list[object] = []
    kept: list[object] = []
    for group in grouped(entries):
        left -= len(group)
        k = run.weighted(hand_shares(len(group), left, count)) if count else 0
        taken += group[:k]
        kept += group[k:]
        count -= k
    entries[:] = kept
    return taken


def draws_in(entries: Sequence[object]) -> dict[PendingDraw, int]:
    """How many there are of each pending draw. None may be spent."""
    found: dict[PendingDraw, int] = {}
    if _UNMADE.isdisjoint(map(type, entries)):
        return found
    for _, same in groupby(entries, id):
        stretch = list(same)
        if type(entry := stretch[0]) is PendingDraw:
            found[entry] = found.get(entry, 0) + len(stretch)
        elif type(entry) is Spent:
            entry.site.keep(MULTISET)
        elif type(entry) is Avoiding:
            entry.site.keep(WHOLE)
    return found


def multisets(entries: Sequence[object]) -> int:
    """How many ways there are to settle these entries."""
    found = draws_in(entries).items()
    return math.prod(math.comb(count + len(draw.values) - 1, count) for draw, count in found)


def settle(entries: list[object]) -> None:
    """Make the draws among entries that are in no order."""
    if draws := draws_in(entries):
        run = current()
        entries[:] = [entry for entry in entries if type(entry) is not PendingDraw]
        for draw, count in draws.items():
            is_few = min(count, len(draw.values)) * count < _MANY_PAIRS
            if is_few and (scalarset := draw.scalarset()):
                for place, times in Counter(scalarset.rolled(count)).items():
                    entries += [new_label(scalarset, place)] * times
                continue
            rest = sum(draw.weights)
            for value, weight in zip(draw.values, draw.weights, strict=True):
                rest -= weight
                k = run.successes(count, weight, rest)
                entries += [value] * k
                count -= k


def settle_value(entries: list[object], wanted: object) -> int:
    """Decide only how many entries equal `wanted`, and return that."""
    if type(wanted) is Label:
        _settle_label(entries, wanted)
        return [x for x in entries if type(x) is not Avoiding].count(wanted)
    if draws := draws_in(entries):
        entries[:] = [entry for entry in entries if type(entry) is not PendingDraw]
        for draw, count in draws.items():
            hits: list[tuple[object, Any]] = []
            misses: list[tuple[object, Any]] = []
            for pair in zip(draw.values, draw.weights, strict=True):
                (hits if pair[0] == wanted else misses).append(pair)
            k = current().successes(count, sum(w for _, w in hits), sum(w for _, w in misses))
            entries += [draw_of(hits)] * k if k else []
            entries += [draw_of(misses)] * (count - k) if k < count else []
    return [x.values[0] if type(x) is PendingDraw else x for x in entries].count(wanted)


def _settle_label(entries: list[object], wanted: Label) -> None:
    scalarset, site = wanted.scalarset, wanted.scalarset.site().aspect(Avoiding)
    if site.level is WHOLE or wanted.offset:
        return settle(entries)
    groups, entries[:] = grouped(entries), []
    for group in groups:
        if type(entry := group[0]) is PendingDraw and entry.scalarset() is scalarset:
            entry = Avoiding(new_label(scalarset).pick, site)
        if type(entry) is Avoiding and entry.pick.scalarset is scalarset:
            entries += entry.hits(len(group), wanted)
        else:
            entries += wanted.plain() if draws_in(group) else group
    return None


def frozen_multiset(freezer: Freezer, entries: list[object]) -> tuple[Hashable, ...]:
    freezer.size += len(entries) >> 3
    if FLAT.issuperset(map(type, entries)):
        return tuple(sorted(entries, key=hash))
    if are_labels(entries):
        return frozen_labels(freezer, entries)
    heap = freezer.heap
    for place, entry in enumerate(entries if freezer.adopts and len(entries) > 8 else ()):
        adopt_if_plain(freezer, entry, heap.root.aspect("cards").item(place))
    in_any_order = all(id(entry) in heap.kept or is_atom(entry) for entry in entries)
    frozen = [freezer.value(entry, heap.root) for entry in entries]
    # Other objects may refer back to each other, so they stay in this order.
    return tuple(sorted(frozen, key=hash) if in_any_order else frozen)


class Stock(SelfFreezing):
    """The entries from which some undecided cards take their values, without replacement."""

    can_change = True

    def __init__(self, entries: list[object]) -> None:
        self.entries = entries
        self.forgotten: Site | None = None
        """The site that used the entries in an order of its own, after which none is known."""
        self.projection: Any = None
        """What is known of the entries, if they are a hand that has been spent so."""

    def frozen(self, freezer: Freezer, site: Site) -> Hashable:
        freezer.see(self)
        entries = frozen_multiset(freezer, self.entries)
        return _stock, entries, self.forgotten, freezer.value(self.projection, site)


def _stock(
    thawer: Thawer, entries: tuple[Hashable, ...], forgotten: Site | None, projection: Hashable
) -> Stock:
    stock: Stock = thawer.new(Stock([]))
    stock.entries, stock.forgotten = thawer.all(entries), forgotten
    stock.projection = thawer.one(projection)
    return stock


class Card(SelfFreezing):
    """A place in a shuffled list. Slices and copies of the list share it."""

    can_change = True

    def __init__(self, stock: Stock | None) -> None:
        self.stock = stock
        self.value: object = None

    def read(self) -> object:
        if self.stock is not None:
            if self.stock.forgotten is not None:
                self.stock.forgotten.keep()
            self.value, self.stock = take(self.stock.entries), None
        return self.value

    def frozen(self, freezer: Freezer, site: Site) -> Hashable:
        if self.stock is None:
            return freezer.value(self.value, site)
        freezer.see(self)
        return _card, freezer.value(self.stock, site)


def _card(thawer: Thawer, stock: Hashable) -> Card:
    card: Card = thawer.new(Card(None))
    card.stock = thawer.one(stock)
    return card
