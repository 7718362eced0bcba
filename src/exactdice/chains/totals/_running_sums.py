"""Whether a sum of a chain's counts is bounded below, or both ways."""

from collections.abc import Collection
from functools import cached_property
from typing import Any

from exactdice.arithmetic import is_formula
from exactdice.chains.totals._linear import Linear
from exactdice.chains.totals._potentials import loops_earn, potentials
from exactdice.dice import Die, die_weights
from exactdice.kernels.graphs import components
from exactdice.models import Model, ancestors


class RunningSum:
    """How a sum of counts moves along the runs that lead to some final nodes."""

    def __init__(self, chain: Model, part: Linear, ends: Collection[int]) -> None:
        self.part, self.live = part, ancestors(chain, ends)
        self.edges: list[list[tuple[int, Any, None]]] = [[] for _ in chain.first]
        for node in self.live:
            for move in chain.moves(node):
                self.edges[node] = [
                    (target, part.gain(face), None)
                    for target, _, reward in chain.transitions(move).edges
                    if target in self.live
                    for face in (die_weights(reward).of if type(reward) is Die else [reward])
                ]
        self.order = components([[t for t, _, _ in row] for row in self.edges])[::-1]
        self.formula = next((r for row in self.edges for _, r, _ in row if is_formula(r)), None)

    @cached_property
    def floors(self) -> list[int] | None:
        """h such that the sum less h[node] never falls, or None if a loop lowers the sum."""
        return None if self.formula is not None else potentials(self.edges, self.order)

    def is_bounded(self) -> bool:
        if self.formula is not None:
            parts = [set(members) for members in self.order]
            return not any(r != 0 for m in parts for n in m for t, r, _ in self.edges[n] if t in m)
        return self.floors is not None and not loops_earn(self.edges, self.order, self.floors)
