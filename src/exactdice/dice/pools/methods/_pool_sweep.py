"""How the parts of pools become one sweep over the faces."""

import math
from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import Any

from exactdice.arithmetic import Ring, Weight, common_ring
from exactdice.dice.pools._parts import (
    Hand,
    Kept,
    Part,
    Rolls,
    Shuffle,
    face_counts,
    leaves,
    require_one_shuffle,
)
from exactdice.dice.shared import Weights, ascending, require_order
from exactdice.kernels.finite import (
    Hands,
    IdenticalDice,
    Layers,
    NestedDice,
    Position,
    Sweepable,
)
from exactdice.limits import require_memory


class Sweep:
    """Pools laid out for the kernels: their faces in order, and the moves at each face."""

    def __init__(
        self, pools: Sequence[Sequence[Part]], *, descending: bool, faces: Iterable[Any] = ()
    ) -> None:
        parts = [part for pool in pools for part in pool]
        require_one_shuffle(parts)
        self._descending = descending
        self._die_weights = {
            id(leaf.die): leaf.die._all_weights().in_lowest_terms()
            for leaf in leaves(parts)
            if isinstance(leaf, Rolls)
        }
        self.ring: Ring = common_ring(weights.ring for weights in self._die_weights.values())
        faces, keeps = (
            dict.fromkeys([*faces, *face_counts(parts)]),
            any(isinstance(part, Kept) for part in parts),
        )
        order = require_order(faces) if keeps else ascending(faces) or list(faces)
        self.faces = order[::-1] if descending else order
        self.total: Weight = 1
        self._most = sum(leaf.size for leaf in leaves(parts))
        self._groups: list[Sweepable] = []
        self._hands = [leaf for leaf in leaves(parts) if isinstance(leaf, Hand)]
        self._hands.sort(key=lambda hand: hand.shuffle.token)
        for shuffle in {hand.shuffle.token: hand.shuffle for hand in self._hands}.values():
            self._add_shuffle(shuffle)
        self._width = len(self._hands)
        self._windows: list[tuple[Sequence[Part], int, int]] = []
        self._pools = [self._added(pool) for pool in pools]
        # Adding a window's parts may append further windows, which this loop then reaches.
        self._inner = [(self._added(inner), skip, keep) for inner, skip, keep in self._windows]

    def layers(self) -> Layers:
        return Layers(self._groups, len(self.faces), self._most, self._kept_so_far, self.ring)

    def _kept_so_far(self, position: Position) -> Position:
        """How many dice each pool has kept. Window i is counted at place -i, innermost first."""
        counts = [*position, *[0] * len(self._inner)]
        for place, (inner, skip, keep) in enumerate(reversed(self._inner), -len(self._inner)):
            counts[place] = min(max(sum(map(counts.__getitem__, inner)) - skip, 0), keep)
        return tuple([sum(map(counts.__getitem__, pool)) for pool in self._pools])

    def weights_of(self, rolls: Rolls) -> Weights:
        return self._die_weights[id(rolls.die)].lifted(self.ring)

    def by_face(self, weights: Weights) -> list[Weight]:
        return [weights.of.get(face, 0) for face in self.faces]

    def _add_shuffle(self, shuffle: Shuffle) -> None:
        cards = dict(shuffle.cards)
        sizes = [hand.size for hand in self._hands if hand.shuffle.token == shuffle.token]
        lefts = accumulate(sizes, int.__sub__, initial=sum(cards.values()))
        require_memory(sum(sizes) * sum(cards.values()).bit_length(), "this deal")
        self.total *= math.prod(map(math.comb, lefts, sizes))
        self._groups.append(Hands([cards.get(face, 0) for face in self.faces], sizes))

    def _added(self, parts: Sequence[Part]) -> list[int]:
        """Add the parts, and return their places in the position. A keep of several is a window."""
        places: list[int] = []
        rolls = [part for part in parts if isinstance(part, Rolls) and part.size]
        for group in self._nested_groups(rolls):
            places.append(self._add_dice(group, 0, sum(part.size for part in group)))
        for part in parts:
            if isinstance(part, Hand):
                places.append(self._hands.index(part))
            elif isinstance(part, Kept) and part.size:
                skip, first = part.high if self._descending else part.low, part.parts[0]
                if len(part.parts) == 1 and isinstance(first, Rolls):
                    places.append(self._add_dice([first], skip, part.size))
                else:
                    self._windows.append((part.parts, skip, part.size))
                    places.append(-len(self._windows))
        return places

    def _add_dice(self, group: Sequence[Rolls], skip: int, keep: int) -> int:
        """Add a group of identical or nested dice, and return its place in the position."""
        dice = [(self.weights_of(part), part.size) for part in group]
        for weights, size in dice:
            self.total = self.ring.times(self.total, self.ring.power(weights.total, size))
        by_face = self.by_face(dice[0][0])
        if len(group) == 1:
            self._groups.append(IdenticalDice(by_face, group[0].size, skip, keep, self.ring))
        else:
            reach = [sum(size for die, size in dice if face in die.of) for face in self.faces]
            self._groups.append(NestedDice(by_face, reach, self._descending))
        self._width += 1
        return self._width - 1

    def _nested_groups(self, rolls: Sequence[Rolls]) -> list[list[Rolls]]:
        """Groups in which each die is the first with its highest faces cut off."""
        order = self.faces[::-1] if self._descending else self.faces
        groups: list[tuple[list[tuple[Any, Weight]], list[Rolls]]] = []
        for part in sorted(rolls, key=lambda part: -len(self.weights_of(part).of)):
            weight_of = self.weights_of(part).of
            pairs = [(face, weight_of[face]) for face in order if face in weight_of]
            for longest, group in groups:
                if longest[: len(pairs)] == pairs:
                    group.append(part)
                    break
            else:
                groups.append((pairs, [part]))
        return [group for _, group in groups]
