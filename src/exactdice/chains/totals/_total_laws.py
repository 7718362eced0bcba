"""The law of a chain's total reward. Each question builds no more than it needs."""

import math
from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import cached_property
from typing import Any, cast

from exactdice.arithmetic import Exact, Weight, common_ring, polynomials
from exactdice.chains._graph import Graph, RewardEdges, graph_of, reward_edges
from exactdice.chains._origins import origin_in, traced
from exactdice.chains._provisos import with_provisos
from exactdice.chains.totals._linear import Linear
from exactdice.chains.totals._moments import moments
from exactdice.chains.totals._opposed_loops import factors
from exactdice.chains.totals._potentials import falling_nodes
from exactdice.chains.totals._running_sums import RunningSum
from exactdice.chains.totals._whole_rewards import (
    MOMENTS_WORK,
    WholeRewards,
    expanded,
    whole_rewards,
)
from exactdice.dice import (
    ALWAYS_NEAR,
    Die,
    EndlessError,
    Grid,
    Law,
    Rational,
    TwoTailed,
    Unbounded,
    constant_law,
    die_weights,
    unbounded_of,
)
from exactdice.errors import InputError
from exactdice.kernels.series import (
    Head,
    LongRewards,
    Series,
    break_even,
    by_levels,
    reward_series,
)
from exactdice.models import Model, Reward, with_values

_SHORT = 2**12  # No reward under this counts as long.


def total_of(chain: Model, steps: bool, graph: Graph) -> Unbounded:
    """The distribution of the total reward, or of the number of steps, of a chain that ends."""
    return traced(unbounded_of(_law(Total(chain, steps, graph))), origin_in(chain, steps))


def _law(total: "Total") -> "Total | FallingTotal":
    """The total, in the form that has a series if it has no lower end."""
    losses = not total.steps and any(map(_is_loss, _rewards(total.chain)))
    return FallingTotal(total) if losses and total.falls(1) else total


def _rewards(chain: Model) -> Iterator[Reward]:
    return (reward for row in chain.rewards.values() for reward in row)


def _is_loss(reward: Reward) -> bool:
    faces = die_weights(reward).of if type(reward) is Die else [reward]
    return any(type(face) is int and face < 0 for face in faces)


class Total(Law):
    """The total reward of a chain that is sure to end, or with `steps` the number of its steps."""

    def __init__(
        self, chain: Model, steps: bool, graph: Graph | None = None, sign: int = 1
    ) -> None:
        """With a `sign` of -1 it is minus the total reward."""
        self.chain, self.steps, self._graph = chain, steps, graph or graph_of(chain)
        self._sign, rewards = sign, () if steps else _rewards(chain)
        dice = (die_weights(reward).ring for reward in rewards if type(reward) is Die)
        super().__init__(with_provisos(common_ring([self._graph.ring, *dice]), self._graph))

    def _earning(self) -> RewardEdges:
        chain, graph = self.chain, self._graph
        if not self.steps:
            earning = reward_edges(chain, graph.ring)
            if self._sign > 0:
                return earning
            return {node: [(t, w, -r) for t, w, r in row] for node, row in earning.items()}
        graph.require_copies(1)
        return {
            node: [(target, weight, 1) for target, weight in row.items()]
            for node, row in enumerate(graph.rows)
            if row and chain.first[node] not in chain.instant
        }

    def falls(self, sign: int) -> bool:
        """Whether some loop lowers `sign` times the total. With a symbol that is left open."""
        running = RunningSum(self.chain, Linear(0, [sign * self._sign]), self._graph.ends)
        return running.formula is None and running.floors is None

    def edges(self) -> tuple[list[list[tuple[int, int, Weight]]], list[Weight], list[list[int]]]:
        self._graph.require_copies(3)
        return expanded(self._graph, self._earning(), self.ring)

    @cached_property
    def _whole(self) -> WholeRewards:
        self._graph.require_copies(3)
        return whole_rewards(self._graph, self._earning(), self.ring)

    @cached_property
    def _break_even(self) -> int:
        return break_even(self._whole.edges, self._whole.totals, self.ring)

    @cached_property
    def _long_rewards(self) -> LongRewards:
        edges, totals, _, _ = self._whole
        if self._graph.conditioned:  # It follows chances, so the weights have to be chances.
            if max(reward for row in edges for _, reward, _ in row) < _SHORT:
                return LongRewards([], [])
            h = [*map(self._graph.h[0].__getitem__, range(len(edges) - 1)), self._graph.h[1]]
            edges = [[(t, reward, w * h[t]) for t, reward, w in row] for row in edges]
            totals = [sum(w for _, _, w in row) or 1 for row in edges]
        return LongRewards(edges, totals)

    def _divisor(self) -> tuple[Weight, Weight]:
        """The weight of all runs, as a numerator and a denominator."""
        if not self._graph.conditioned:
            return 1, 1
        h, scale = self._graph.h
        return self.ring.lift(h[0], self._graph.ring), self.ring.lift(scale, self._graph.ring)

    def quantile(self, share: Fraction) -> int:
        found = self._long_rewards.quantile(share)
        return super().quantile(share) if found is None else found - self._whole.least

    def grid(self) -> Grid:
        return self._whole.grid

    def _expected_reach(self) -> int:
        return max(self._break_even - self._whole.least, 0)

    def _find_moments(self, order: int) -> list[Exact]:
        return moments(self._graph, self._earning(), order)

    def head(self, length: int) -> Head:
        edges, totals, _, least = self._whole
        if self._built is not None or length + least > max(self._break_even, 2 * ALWAYS_NEAR):
            return super().head(length)
        top, total = by_levels(edges, totals, self.ring, length + least)
        above, below = self._divisor()
        return Head(polynomials(self.ring).section(top, 1, least) * below, total * above)

    def _build(self) -> Series:
        edges, totals, _, least = self._whole
        top, bottom, polys = reward_series(edges, totals, self.ring)
        above, below = self._divisor()
        return Series(polys.section(top, 1, least), bottom, polys).scaled(below, above)

    def substituted(self, values: Mapping[Any, Any]) -> Law:
        return cast(Law, _law(self.with_values(values)))  # A symbol may become a negative reward.

    def with_values(self, values: Mapping[Any, Any]) -> "Total":
        chain = with_values(self.chain, values, rewards=not self.steps)
        result = Total(chain, self.steps, None, self._sign)
        if result._graph.traps:
            raise EndlessError("with these values the chain may never end", remedy="choose others")
        return result

    def __reduce__(self) -> tuple[Any, ...]:
        return Total, (self.chain, self.steps, None, self._sign)


class FallingTotal(TwoTailed):
    """A total that a loop lowers. It has a series unless one component has loops of both kinds."""

    depth = 0

    def __init__(self, total: Total) -> None:
        super().__init__(total.ring)
        self.total = total
        self._rises = total.falls(-1)

    def substituted(self, values: Mapping[Any, Any]) -> "Total | FallingTotal":
        return _law(self.total.with_values(values))

    def ends(self) -> tuple[None, int | None]:
        return (None, None) if self._rises else super().ends()

    def _find_moments(self, order: int) -> list[Exact]:
        return self.total.moments(order)

    def _find_factors(self) -> tuple[Law, Law]:
        total = self.total
        if not self._rises:
            return constant_law(0), Total(total.chain, False, total._graph, -total._sign)
        (edges, totals, order), (above, below) = total.edges(), total._divisor()
        if (falling := falling_nodes(edges, order)) is None:
            raise InputError(
                "the chain can repeat both positive and negative rewards in any order, and the "
                "chances of such a total need not be fractions",
                remedy="keep the total in the state, or set max_steps, which changes the answer; "
                + MOMENTS_WORK,
            )
        stride = math.gcd(*{reward for row in edges for _, reward, _ in row})
        edges = [[(t, reward // stride, w) for t, reward, w in row] for row in edges]
        upper, shift, lower = factors(edges, totals, falling, self.ring)
        plus = Rational(*upper.scaled(below, above), -shift * stride, stride)
        return plus, Rational(*lower, 0, stride)

    def __reduce__(self) -> tuple[Any, ...]:
        return FallingTotal, (self.total,)
