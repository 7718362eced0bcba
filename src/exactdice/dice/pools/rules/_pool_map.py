"""`Pool.map`: the distribution of what a rule returns."""

from collections.abc import Callable, Iterator, Sequence
from contextvars import ContextVar
from functools import reduce
from typing import Any

from exactdice.arithmetic import Ring, Weight, common_ring
from exactdice.dice.finite import Distribution, rolled
from exactdice.dice.pools._parts import Pools, Rolls, leaves
from exactdice.dice.pools.rules._decision_tree import DecisionTree, Leaves, picker
from exactdice.dice.pools.rules._rule_calls import (
    require_same,
)
from exactdice.dice.shared import Weights

_FEWEST_CHECKS = 24
# A rule that is called by another is run again whenever that one is.
_CHECKING: ContextVar[bool] = ContextVar("exactdice_checking_a_rule", default=False)


def mapped(
    f: Callable[..., Any], options: Sequence[Pools], chances: Weights, *, checked: bool
) -> Distribution:
    """The distribution of `f` on one roll of each of the pools `options[i]`, for a random i.

    Unless it is `checked`, `f` is trusted to depend on its arguments alone.
    """
    checked = checked and not _CHECKING.get()
    token = _CHECKING.set(checked or _CHECKING.get())
    try:
        found = [(i, part) for i in chances.of for part in DecisionTree(f, options[i]).leaves()]
        dice = [leaf for pools in options for parts in pools for leaf in leaves(parts)]
        rings = [leaf.die._all_weights().ring for leaf in dice if isinstance(leaf, Rolls)]
        result = _assembled(found, chances.lifted(common_ring([chances.ring, *rings])))
        if checked:
            _repeat([part for _, part in found])
    finally:
        _CHECKING.reset(token)
    return result


def _assembled(found: Sequence[tuple[int, Leaves]], chances: Weights) -> Distribution:
    ring = chances.ring
    totals = [_total(part, ring) for _, part in found]
    total = ring.lcm(totals)

    def weighted() -> Iterator[tuple[Any, Weight]]:
        for (option, part), own in zip(found, totals, strict=True):
            _, factors, cases = part.branch
            weights: list[Any] = [total // own * chances.of[option]] * len(cases)
            for _, places, joint in factors:
                of = joint.lifted(ring).of
                keys = cases if len(factors) == 1 else map(picker(places), cases)
                weights = [w * of[key] for w, key in zip(weights, keys, strict=True)]
            yield from zip(part.results, weights, strict=True)

    return rolled(weighted(), total * chances.total, ring)


def _total(part: Leaves, ring: Ring) -> Weight:
    totals = [ring.lift(joint.total, joint.ring) for _, _, joint in part.branch.factors]
    return reduce(ring.times, totals or [1])


def _repeat(found: Sequence[Leaves]) -> None:
    """Call the rule again on every case, last first, which shows up a count of calls."""
    for _ in range(-(-_FEWEST_CHECKS // sum(len(part.results) for part in found))):
        for (_, _, cases), results, called in reversed(found):
            for result, again in zip(reversed(results), map(called, reversed(cases)), strict=True):
                if result is not again:
                    require_same(result, again)
