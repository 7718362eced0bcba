"""A chain in which bisimilar states are one, so that its loops are cheaper to solve."""

from collections import Counter
from collections.abc import Callable
from typing import Any, cast

from exactdice.kernels.graphs import bisimilar, components
from exactdice.models._model import Model
from exactdice.models._steps import Transitions

_LARGE_LOOP = 120


def lumped(chain: Model, label: Callable[[int, int], object]) -> Model:
    """The explored chain itself, unless it has a large loop that shrinks. Its states are kept.

    `label(node, size)` names the class of so many states, of which that node is the first.

    >>> from exactdice import Die
    >>> ring = Model(0, lambda n: None if n == "out" else Die([(n + 1) % 500, "out"])).explore()
    >>> lumped(ring, lambda node, size: size).explore().labels()
    [None, 500, 1]
    """
    nodes = range(len(chain.states))
    if chain.rings or len(nodes) < _LARGE_LOOP:
        return chain
    if max(map(len, components(list(map(chain.successors, nodes))))) < _LARGE_LOOP:
        return chain
    moves = [chain.transitions(own[0]) if (own := chain.moves(x)) else None for x in nodes]
    rows = [
        [(t, w, (move.instant, type(r), r)) for t, w, r in move.edges] if move else []
        for move in moves
    ]
    classes = bisimilar(cast("Any", rows), [cast("int", x.total) if x else 1 for x in moves])
    if 2 * len(sizes := Counter(classes)) > len(nodes):
        return chain

    def merged(node: int) -> Transitions | None:
        if (move := moves[node]) is None:
            return None
        weights: dict[tuple[int, Any], Any] = {}
        for target, weight, reward in rows[node]:
            weights[classes[target], reward] = weights.get((classes[target], reward), 0) + weight
        return move._replace(edges=[(chain.states[t], w, r[2]) for (t, r), w in weights.items()])

    return Model(
        merged(0),
        lambda state: merged(chain.nodes[state]),
        chain.wording,
        label=lambda state: label(node := chain.nodes[state], sizes[node]),
    )
