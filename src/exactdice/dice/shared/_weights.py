"""`Weights`: what a die is made of, and what can be done without reading its outcomes."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, cast

from exactdice.arithmetic import INTEGERS, Ring, Weight, common_ring
from exactdice.functions import twins_of, with_twins
from exactdice.limits import require_memory, table_bytes


class Weights(NamedTuple):
    """Each outcome's weight, none of them zero, over their total. The dict is never changed."""

    of: dict[Any, Weight]
    total: Weight
    ring: Ring

    def lifted(self, ring: Ring) -> "Weights":
        """The same weights in a ring that has these symbols and perhaps more."""
        own = self.ring
        if own is INTEGERS or own.symbols == ring.symbols:
            return Weights(self.of, self.total, ring)
        lifted = {outcome: ring.lift(weight, own) for outcome, weight in self.of.items()}
        return Weights(with_twins(lifted, twins_of(self.of)), ring.lift(self.total, own), ring)

    def in_lowest_terms(self) -> "Weights":
        common = self.ring.lowest(self.of.values(), self.total)
        if common == 1:
            return self
        over = self.ring.over
        reduced = {outcome: over(weight, common) for outcome, weight in self.of.items()}
        return Weights(with_twins(reduced, twins_of(self.of)), over(self.total, common), self.ring)

    def remembering(self, twins: Sequence[Any]) -> "Weights":
        """The same weights, with those of some values that are twins of their outcomes."""
        return self._replace(of=with_twins(self.of, twins)) if twins else self

    def integers(self) -> dict[Any, int]:
        """`of`, for weights whose ring is `INTEGERS`."""
        return cast("dict[Any, int]", self.of)

    def frozen(self) -> tuple[Mapping[Any, Hashable], Hashable]:
        """The weights and the total as plain data."""
        if self.ring is INTEGERS:
            return self.integers(), cast(int, self.total)
        freeze = self.ring.frozen
        return {outcome: freeze(weight) for outcome, weight in self.of.items()}, freeze(self.total)

    def __reduce__(self) -> tuple[Any, ...]:
        return _thawed, (*self.frozen(), self.ring, twins_of(self.of))


def _thawed(weights: dict[Any, Any], total: Any, ring: Ring, twins: Sequence[Any]) -> Weights:
    of = {outcome: ring.thawed(weight) for outcome, weight in weights.items()}
    return Weights(of, ring.thawed(total), ring).remembering(twins)


def certain(outcome: Any) -> Weights:
    """The weights of a constant."""
    return Weights({outcome: 1}, 1, INTEGERS)


def aligned(dice: Sequence[Weights]) -> list[Weights]:
    """The same weights, all in one ring."""
    ring = common_ring(weights.ring for weights in dice)
    return [weights.lifted(ring) for weights in dice]


def gathered(pairs: Iterable[tuple[Any, Weight]], total: Weight, ring: Ring) -> Weights:
    """Weights with those of equal outcomes added up, and zeros dropped."""
    sums: dict[Any, Weight] = {}
    for outcome, weight in pairs:
        sums[outcome] = sums[outcome] + weight if outcome in sums else weight
    return without_zeros(sums, total, ring)


def without_zeros(weight_of: dict[Any, Weight], total: Weight, ring: Ring) -> Weights:
    if not all(weight_of.values()):
        weight_of = {outcome: weight for outcome, weight in weight_of.items() if weight}
    return Weights(weight_of, total, ring)


def normalized(weight_of: Mapping[Any, Weight], ring: Ring = INTEGERS) -> Weights:
    """Weights over their own sum."""
    return without_zeros(dict(weight_of), sum(weight_of.values()), ring)


def mixed_weights(parts: Sequence[tuple[Weights, Weight]], total: Weight, own: Ring) -> Weights:
    """The mixture that rolls each part with chance share / `total`, both in the ring `own`."""
    ring = common_ring([own, *(part.ring for part, _ in parts)])
    dice = [part.lifted(ring) for part, _ in parts]
    scale = ring.lcm(weights.total for weights in dice)
    total = ring.times(ring.lift(total, own), scale)
    sums: dict[Any, Weight] = {}
    for weights, (_, share) in zip(dice, parts, strict=True):
        require_memory(table_bytes(max(len(sums), len(weights.of)), ring.bits(total)), "this die")
        factor = ring.times(ring.lift(share, own), ring.over(scale, weights.total))
        for outcome, weight in weights.of.items():
            sums[outcome] = sums.get(outcome, 0) + ring.times(weight, factor)
    merged = [x for weights in dice for x in (*weights.of, *twins_of(weights.of))]
    mixture = without_zeros(sums, total, ring)
    return mixture if len(merged) == len(sums) else mixture.remembering(merged)
