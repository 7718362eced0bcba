"""`Projection`: a hand of which only some fields are decided, each as a multiset.

The first field splits the pack into parts, and says how many cards come from each. The second is
then dealt part by part. Which value of one goes with which of the other is never decided.
"""

import math
from collections import Counter
from collections.abc import Hashable, Sequence
from typing import Any

from exactdice.kernels.finite import kinds_in_hand
from exactdice.simulations.abstractions._atoms import grouped, identity
from exactdice.simulations.abstractions._cards import frozen_multiset, take_some
from exactdice.simulations.abstractions._drawn_labels import Label, new_label
from exactdice.simulations.abstractions._scalarsets import scalarset_of
from exactdice.simulations.core import Site, current
from exactdice.simulations.snapshots import Fixed, Freezer, SelfFreezing, Thawer

_MOST_HANDS = 60_000


class CardField(Fixed):
    """Its value on each card of a pack. Equal fields are one object."""

    def __init__(self, values: Sequence[Any]) -> None:
        self.values, self.kinds = values, [group[0] for group in grouped(values)]
        self.numbers = {identity(kind): number for number, kind in enumerate(self.kinds)}
        self._tables: dict[CardField, list[tuple[int, ...]]] = {}

    @staticmethod
    def of(values: Sequence[Any]) -> "CardField":
        memo, key = current().root.aspect(CardField).memo, tuple(map(identity, values))
        found: CardField = memo.get(key) or memo.setdefault(key, CardField(values))
        return found

    def within(self, other: "CardField") -> list[tuple[int, ...]]:
        """For each kind of the other field, its number of cards of each kind of this one."""
        if other not in self._tables:
            pairs = Counter(
                zip(map(identity, other.values), map(identity, self.values), strict=True)
            )
            self._tables[other] = [tuple(pairs[x, y] for y in self.numbers) for x in other.numbers]
        return self._tables[other]


class Projection(SelfFreezing):
    """`fields` has the values in the hand of each field that has been read."""

    can_change = True

    def __init__(self, pack: CardField, size: int) -> None:
        self.pack, self.size = pack, size
        self.fields: dict[CardField, list[Any]] = {}

    def frozen(self, freezer: Freezer, site: Site) -> Hashable:
        hands = [(field, frozen_multiset(freezer, hand)) for field, hand in self.fields.items()]
        return _thawed, self.pack, self.size, tuple(hands)

    def read(self, field: CardField) -> list[Any] | None:
        """The hand's values of a field, in no order. It is None if that is one field too many."""
        if field in self.fields:
            return self.fields[field].copy()
        for old, hand in self.fields.items():
            if all(max(row) == sum(row) for row in field.within(old)):  # A function of that one.
                table = [field.kinds[row.index(max(row))] for row in field.within(old)]
                return [
                    x.plain() if type(x) is Label else table[old.numbers[identity(x)]] for x in hand
                ]
        if len(self.fields) > 1 or (dealt := self._dealt(field)) is None:
            return None
        self.fields[field] = dealt
        return dealt.copy()

    def _parts(self, field: CardField) -> tuple[tuple[tuple[int, ...], int], ...]:
        """For each part of the pack, its cards of each kind, and how many are in the hand."""
        if not self.fields:
            return ((tuple(map(sum, field.within(field))), self.size),)
        ((old, hand),) = self.fields.items()
        packs = field.within(old)
        if type(hand[0]) is not Label:
            return tuple(
                sorted((packs[old.numbers[x]], n) for x, n in Counter(map(identity, hand)).items())
            )
        sizes = Counter([x.pick.placed() for x in hand]).values()
        return (
            hand[0].plain() if len(set(packs)) > 1 else tuple(sorted((packs[0], n) for n in sizes))
        )

    def _dealt(self, field: CardField) -> list[Any] | None:
        kinds, run = field.kinds, current()
        if math.comb(len(kinds) + self.size - 1, self.size) > _MOST_HANDS:
            return None if self.fields else take_some(list(field.values), self.size)
        parts = self._parts(field)
        scalarset = scalarset_of(kinds) if all(len(set(x)) == 1 for x, _ in parts) else None
        if scalarset and not scalarset.cohorts[1:]:
            hands, weights, total = kinds_in_hand(parts, True)
            hand, (blank,) = hands[run.among(weights, total)], scalarset.cohorts
            kinds = [new_label(scalarset, scalarset.split(blank)) for _ in range(max(hand) + 1)]
        else:
            hands, weights, total = kinds_in_hand(parts, False)
            hand = hands[run.among(weights, total)]
        return [kinds[kind] for kind in hand]


def _thawed(thawer: Thawer, pack: CardField, size: int, hands: Sequence[Any]) -> Projection:
    made = Projection(pack, size)
    made.fields = {field: thawer.all(hand) for field, hand in hands}
    return made
