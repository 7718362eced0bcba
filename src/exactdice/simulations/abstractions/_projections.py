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
from exactdice.simulations.snapshots import Freezer, SelfFreezing, Thawer

_MOST_HANDS = 60_000
Field = tuple[list[Any], list[Any]]
"""Its value on each card of the pack, and its values in the hand."""


class Projection(SelfFreezing):
    can_change = True

    def __init__(self, pack: list[Any], size: int) -> None:
        self.pack, self.size = pack, size
        self.fields: list[Field] = []

    def frozen(self, freezer: Freezer, site: Site) -> Hashable:
        root = freezer.heap.root
        pack = freezer.items(self.pack, root)
        fields = [(freezer.items(x, root), frozen_multiset(freezer, y)) for x, y in self.fields]
        return _thawed, pack, self.size, tuple(fields)

    def read(self, values: list[Any]) -> list[Any] | None:
        """The hand's values of a field, in no order. It is None if that is one field too many."""
        keys = list(map(identity, values))
        for old, hand in self.fields:
            before = list(map(identity, old))
            if before == keys:
                return hand.copy()
            if len({*zip(before, keys, strict=True)}) == len({*before}):  # A function of that one.
                table = dict(zip(before, values, strict=True))
                return [x.plain() if type(x) is Label else table[identity(x)] for x in hand]
        if self.fields[1:]:
            return None
        if (hand := self._dealt(values, keys)) is not None:  # type: ignore[assignment]
            self.fields.append((values, hand.copy()))
        return hand

    def _parts(self, keys: list[Hashable]) -> tuple[tuple[tuple[int, ...], int], ...]:
        """For each part of the pack, its cards of each kind, and how many are in the hand."""
        kinds = list(dict.fromkeys(keys))
        whole: Field = [0] * len(keys), [0] * self.size
        old, hand = self.fields[0] if self.fields else whole
        pairs = Counter(zip(before := list(map(identity, old)), keys, strict=True))
        packs = {x: tuple([pairs[x, kind] for kind in kinds]) for x in dict.fromkeys(before)}
        if type(hand[0]) is not Label:
            return tuple(sorted((packs[x], n) for x, n in Counter(map(identity, hand)).items()))
        pack, *others = set(packs.values())
        sizes = Counter([x.pick.placed() for x in hand]).values()
        return hand[0].plain() if others else tuple(sorted((pack, n) for n in sizes))

    def _dealt(self, values: list[Any], keys: list[Hashable]) -> list[Any] | None:
        kinds, run = [group[0] for group in grouped(values)], current()
        if math.comb(len(kinds) + self.size - 1, self.size) > _MOST_HANDS:
            return None if self.fields else take_some(values.copy(), self.size)
        parts = self._parts(keys)
        scalarset = scalarset_of(kinds) if all(len(set(x)) == 1 for x, _ in parts) else None
        if scalarset and not scalarset.cohorts[1:]:
            hands, weights, total = kinds_in_hand(parts, True)
            hand, (blank,) = hands[run.among(weights, total)], scalarset.cohorts
            kinds = [new_label(scalarset, scalarset.split(blank)) for _ in range(max(hand) + 1)]
        else:
            hands, weights, total = kinds_in_hand(parts, False)
            hand = hands[run.among(weights, total)]
        return [kinds[kind] for kind in hand]


def _thawed(
    thawer: Thawer, pack: Sequence[Hashable], size: int, fields: Sequence[Any]
) -> Projection:
    made = Projection(thawer.all(pack), size)
    made.fields = [(thawer.all(values), thawer.all(hand)) for values, hand in fields]
    return made
