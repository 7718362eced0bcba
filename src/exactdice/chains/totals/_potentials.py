"""Potentials, which move a chain's negative rewards onto its last step where its loops allow."""

from collections.abc import Sequence
from typing import TypeAlias

Gains: TypeAlias = Sequence[Sequence[tuple[int, int, object]]]
"""For each node, the (target, reward, anything) of its edges."""


def potentials(edges: Gains, order: Sequence[list[int]]) -> list[int] | None:
    """h with reward + h[node] - h[target] >= 0 (Johnson), or None if a loop's total is negative.

    `order` has the components, each before those that it leads to.

    >>> potentials([[(1, -2, None)], [(0, 2, None), (2, -1, None)], []], [[0, 1], [2]])
    [0, -2, -3]
    """
    h = [0] * len(edges)
    for members in order:
        inside = dict.fromkeys(members, 0)
        falls = any(r < 0 and t in inside for node in members for t, r, _ in edges[node])
        if falls and not _relax(edges, inside):
            return None
        shift = min(h[node] - inside[node] for node in members)
        for node in members:
            h[node] = level = shift + inside[node]
            for target, reward, _ in edges[node]:
                if target not in inside and level + reward < h[target]:
                    h[target] = level + reward
    return h


def falling_nodes(edges: Gains, order: Sequence[list[int]]) -> set[int] | None:
    """The components with a negative loop, or None if one of them has a positive loop too."""
    opposite = [[(target, -reward, None) for target, reward, _ in row] for row in edges]
    found = set()
    for members in order:
        if not _relax(edges, dict.fromkeys(members, 0)):
            if not _relax(opposite, dict.fromkeys(members, 0)):
                return None
            found.update(members)
    return found


def loops_earn(edges: Gains, order: Sequence[list[int]], h: Sequence[int]) -> bool:
    """Whether some loop has a positive total, given potentials."""
    return any(
        reward + h[node] != h[target]
        for inside in map(set, order)
        for node in inside
        for target, reward, _ in edges[node]
        if target in inside
    )


def _relax(edges: Gains, distances: dict[int, int]) -> bool:
    """Bellman and Ford's distances within one component. False if it has a negative loop."""
    parents: dict[int, int] = {}
    changed, unchecked = list(distances), 0
    while changed:
        lowered = {}
        for node in changed:
            for target, reward, _ in edges[node]:
                if target in distances and distances[node] + reward < distances[target]:
                    distances[target] = lowered[target] = distances[node] + reward
                    parents[target] = node
        changed, unchecked = list(lowered), unchecked + len(lowered)
        if unchecked >= len(distances):
            if _has_cycle(parents):  # Any cycle of last improvements is a negative loop.
                return False
            unchecked = 0
    return True


def _has_cycle(parents: dict[int, int]) -> bool:
    walks: dict[int, int] = {}
    for start in parents:
        node = start
        while node in parents and node not in walks:
            walks[node], node = start, parents[node]
            if walks.get(node) == start:
                return True
    return False
