"""What a formula from a chain takes for granted: that the chain ends as it does in general."""

from collections.abc import Mapping
from typing import Any

from exactdice.arithmetic import INTEGERS, Ring, Substitution, ring_of, with_proviso
from exactdice.chains._graph import Graph
from exactdice.dice import EndlessError, Weights, without_zeros


def with_provisos(ring: Ring, graph: Graph) -> Ring:
    """The ring, refusing values for the symbols at which the graph gains a closed class."""
    if graph.ring is INTEGERS:
        return ring
    bare = ring_of(graph.ring.symbols, frozenset())
    return with_proviso(ring, SameClosedClasses([Weights(row, 1, bare) for row in graph.rows]))


class SameClosedClasses:
    """Values that make weights zero can trap a chain, or split one of its closed classes.

    Its results jump there, and their formulas, which have been cancelled, do not show it.
    """

    def __init__(self, rows: list[Weights]) -> None:
        self._rows = rows

    def substituted(self, values: Mapping[Any, Any]) -> "SameClosedClasses | None":
        change = Substitution(values, self._rows[0].ring)
        rows = [
            without_zeros(
                dict(zip(row, change.weights([*row.values()]), strict=True)), 1, change.ring
            )
            for row, _, _ in self._rows
        ]
        # Only the shapes of these two graphs are read.
        before, after = (Graph([row.of for row in r], [], INTEGERS) for r in (self._rows, rows))
        homes = {node: members for members in before.closed for node in members}
        reached, waiting = {0}, [0]
        for node in waiting:  # A class is entered whole: a small weight would lead anywhere in it.
            found = set((before if node in homes else after).rows[node]) - reached
            reached |= found
            waiting += found
        traps = [members[0] for members in after.closed if members[0] in reached]
        if len({id(homes[node]) for node in traps if node in homes}) < len(traps):
            raise EndlessError(
                "with these values the chain can be trapped where it otherwise moves on, so the "
                "formula does not hold",
                remedy="build the chain with the numbers instead",
            )
        return SameClosedClasses(rows) if change.ring.symbols else None
