"""The classes of bisimilar nodes: those with the same chance of each reward and next class."""

from collections.abc import Hashable, Sequence
from math import gcd

from exactdice.kernels.graphs._components import components

Edge = tuple[int, int, Hashable]
"""(target, weight, reward)."""
_MOST_ROUNDS = 200


def bisimilar(rows: Sequence[Sequence[Edge]], totals: Sequence[int]) -> list[int]:
    """The first node of each node's class. A node with no edges is alone in its own.

    Components are taken in order, and each is split until it is stable. One that would not shrink
    by half, or that is slow to settle, is left as it is.

    >>> bisimilar([[(1, 1, 0), (2, 1, 0)], [(2, 1, 0), (3, 1, 0)], [(1, 2, 0), (3, 2, 0)], []],
    ...           [2, 2, 4, 1])
    [0, 1, 1, 3]
    """
    classes = list(range(len(rows)))
    known: dict[Hashable, int] = {}

    def signature(node: int) -> Hashable:
        weights: dict[Hashable, int] = {}
        for target, weight, reward in rows[node]:
            key = classes[target], reward
            weights[key] = weights.get(key, 0) + weight
        common = gcd(totals[node], *weights.values())
        return totals[node] // common, frozenset((x, w // common) for x, w in weights.items())

    for members in components([[edge[0] for edge in row] for row in rows]):
        if len(members) == 1:
            if rows[node := members[0]]:
                classes[node] = known.setdefault(signature(node), node)
            continue
        members.sort()
        new, count = [members[0]] * len(members), 1
        for _ in range(_MOST_ROUNDS):
            for node, own in zip(members, new, strict=True):
                classes[node] = own
            firsts: dict[Hashable, int] = {}
            new = [firsts.setdefault((classes[x], signature(x)), x) for x in members]
            is_stable, count = len(firsts) == count, len(firsts)
            if is_stable or 2 * count > len(members) + 2:
                break
        for node in () if is_stable else members:
            classes[node] = node
    return classes
