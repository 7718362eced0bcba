"""Rolling a finite die again: conditioning, rerolls, and explosions that stop."""

from collections.abc import Collection, Hashable, Mapping
from typing import Any, NamedTuple

from exactdice.arithmetic import (
    INTEGERS,
    Substitution,
    Weight,
    ring_of,
    to_integer,
    with_proviso,
)
from exactdice.dice.finite._operations import GCD_COST, added, require_powers, sum_of_rolls
from exactdice.dice.shared import Weights, gathered, normalized, without_zeros
from exactdice.errors import InputError, NonTerminatingError
from exactdice.functions import twins_of
from exactdice.kernels.finite import geometric_sum
from exactdice.limits import require_memory, table_bytes

SET_TIMES = "or set times to a number, which cuts the rolling short and so changes the answer"


class EndlessError(InputError, NonTerminatingError):
    """A die that would be rolled for ever. It is bad input, and it does not terminate."""


class _NonZero(NamedTuple):
    """The proviso that a weight, held as `Ring.frozen` gives it, is not zero."""

    weight: Hashable
    symbols: tuple[Any, ...]

    def substituted(self, values: Mapping[Any, Any]) -> "_NonZero | None":
        ring = ring_of(self.symbols, frozenset())
        change = Substitution(values, ring)
        (weight,) = change.weights([ring.thawed(self.weight)])
        if not weight:
            raise EndlessError(
                "these values make impossible what this die is conditioned on, or rerolled until",
                remedy="choose others",
            )
        return _NonZero(change.ring.frozen(weight), change.ring.symbols)


def _provided_possible(weights: Weights) -> Weights:
    """The same weights, in a ring that refuses any substitution that makes their total 0."""
    _, total, ring = weights
    if ring is INTEGERS:
        return weights
    return weights._replace(ring=with_proviso(ring, _NonZero(ring.frozen(total), ring.symbols)))


def restricted(weights: Weights, outcomes: Collection[Any]) -> Weights:
    """Some of the outcomes, over their own total."""
    some = normalized({x: w for x, w in weights.of.items() if x in outcomes}, weights.ring)
    return some.remembering(twins_of(weights.of))


def conditioned(weights: Weights, outcomes: Collection[Any]) -> Weights:
    result = restricted(weights, outcomes)
    if not result.total:
        raise InputError(
            "the condition is impossible",
            remedy="no outcome meets it. Check it with die.prob(predicate)",
        )
    return _provided_possible(result)


def rerolled(weights: Weights, again: set[Any], times: int | None) -> Weights:
    """The weights of the last roll, after at most n = `times` rerolls of the faces `again`.

    With r = P(again), a chance is multiplied by r^n in `again`, and by 1 + r + ... + r^n outside.
    """
    weight_of, total, ring = weights = weights.in_lowest_terms()
    kept = restricted(weights, weight_of.keys() - again)
    if times is None:
        if not kept.total:
            raise EndlessError(
                "rerolling every face would go on for ever",
                remedy=f"keep a face, {SET_TIMES}",
            )
        return _provided_possible(kept)
    count = to_integer(times, "times", least=0)
    if not kept.total or not again:
        return weights
    if ring is INTEGERS:
        bits = ring.power_bits(total, count)
        require_memory(table_bytes(len(weight_of) + 8, bits), "this reroll")
        require_powers([total], count, "this reroll", cost=GCD_COST)
    last, whole = ring.power(total - kept.total, count), ring.power(total, count + 1)
    sooner = (whole - last * (total - kept.total)) // kept.total
    scaled = {x: weight * (last if x in again else sooner) for x, weight in weight_of.items()}
    return without_zeros(scaled, whole, ring).remembering(twins_of(weight_of))


def exploded(weights: Weights, again: set[Any], times: int) -> Weights:
    """At most n = `times` explosions: S (t^n + t^(n-1) E + ... + t E^(n-1)) + E^n (S + E).

    E is the polynomial of the faces that explode, S that of the others, and t the total.
    """
    weight_of, total, ring = weights = weights.in_lowest_terms()
    if not again or not times:
        return weights
    going = {face: weight for face, weight in weight_of.items() if face in again}
    stopping = {face: weight for face, weight in weight_of.items() if face not in again}
    # A total of 1 keeps these parts of a die from being reduced as if they were whole dice.
    pairs: list[tuple[Any, Weight]] = []
    if stopping:
        early = Weights(geometric_sum(going, total, times, ring), 1, ring)
        pairs += added(early, Weights(stopping, 1, ring)).of.items()
    pairs += added(sum_of_rolls(Weights(going, 1, ring), times), weights).of.items()
    return gathered(pairs, ring.power(total, times + 1), ring)
