"""A chain's rewards as whole numbers, none negative, which is what a series needs."""

import math
from heapq import heappop, heappush
from typing import NamedTuple

from exactdice.arithmetic import Ring, Weight, brief, is_formula
from exactdice.chains._graph import Graph, RewardEdges
from exactdice.chains.totals._potentials import potentials
from exactdice.dice import Grid, of_value
from exactdice.errors import InputError
from exactdice.limits import require_memory, table_bytes

_Edge = tuple[int, int, Weight]
MOMENTS_WORK = "mean, variance and moment work as it is"


class WholeRewards(NamedTuple):
    """Edges as `by_levels` takes them. A path's total is a constant + stride x its reward here."""

    edges: list[list[_Edge]]
    totals: list[Weight]
    grid: Grid
    least: int
    """The least reward of a path."""


def whole_rewards(graph: Graph, earning: RewardEdges, ring: Ring) -> WholeRewards:
    edges, totals, order = expanded(graph, earning, ring)
    end = len(edges) - 1
    h = potentials(edges, order)
    assert h is not None, "a total that a loop lowers is a FallingTotal"
    edges = [[(t, r + h[n] - h[t], w) for t, r, w in row] for n, row in enumerate(edges)]
    if len(edges[0]) == 1 and edges[edges[0][0][0]] and edges[0][0][1:] == (0, totals[0]):
        # Start from the one first state, so that a chain of steps has no edge without a reward.
        edges[0], totals[0] = edges[edges[0][0][0]], totals[edges[0][0][0]]
    stride = math.gcd(*{reward for row in edges for _, reward, _ in row}) or 1
    if stride > 1:
        edges = [[(t, reward // stride, w) for t, reward, w in row] for row in edges]
    least, most = _least(edges), _most(edges, order)
    grid = Grid(h[end] + stride * least, stride, None if most is None else most - least)
    return WholeRewards(edges, totals, grid, least)


def expanded(
    graph: Graph, earning: RewardEdges, ring: Ring
) -> tuple[list[list[_Edge]], list[Weight], list[list[int]]]:
    """One edge for each face of each reward, with every absorbing node merged into one more.

    Their totals come next, and then the components, from the start onward.
    """
    end, edges, totals, held = len(graph.rows), [], [], 0
    for node, row in enumerate(graph.rows):
        moves = [
            (t, ring.lift(w, graph.ring), _whole(r, ring)) for t, w, r in earning.get(node, ())
        ]
        scale = ring.lcm(total for _, _, (_, total) in moves)
        totals.append(ring.lift(graph.totals[node], graph.ring) * scale)
        held += table_bytes(sum(len(faces) for _, _, (faces, _) in moves), ring.bits(totals[-1]))
        require_memory(held, "the distribution of this total", "Ask for its moments")
        free, leaving = {t: ring.lift(w, graph.ring) for t, w in row.items()}, []
        for target, weight, (faces, total) in moves:
            free[target] -= weight
            leaving += [(target, r, weight * (scale // total) * w) for r, w in faces.items()]
        leaving += [(target, 0, weight * scale) for target, weight in free.items() if weight]
        edges.append([(t if graph.rows[t] else end, r, w) for t, r, w in leaving])
    order = [part for part in reversed(graph.order) if edges[part[0]]] + [[end]]
    return [*edges, []], [*totals, 1], order


def _whole(reward: object, ring: Ring) -> tuple[dict[int, Weight], Weight]:
    if type(reward) is int:
        return {reward: 1}, 1
    faces, total, _ = of_value(reward).lifted(ring)
    for face in faces:
        if not isinstance(face, int):
            remedy = "use subs" if is_formula(face) else "scale the rewards to whole numbers"
            raise InputError(
                f"this needs whole rewards, and one is {brief(face)}",
                remedy=f"{remedy}; {MOMENTS_WORK}",
            )
    return faces, total


def _least(edges: list[list[_Edge]]) -> int:
    """Dijkstra's shortest path to the end."""
    best, heap = {0: 0}, [(0, 0)]
    while heap[0][1] != len(edges) - 1:
        distance, node = heappop(heap)
        for target, reward, _ in edges[node] if distance == best[node] else ():
            if target not in best or distance + reward < best[target]:
                best[target] = distance + reward
                heappush(heap, (distance + reward, target))
    return heap[0][0]


def _most(edges: list[list[_Edge]], order: list[list[int]]) -> int | None:
    """The longest path to the end, unless a loop earns something."""
    ahead = [0] * len(edges)
    for members in reversed(order):
        inside, most = set(members), 0
        for node in members:
            for target, reward, _ in edges[node]:
                if target not in inside:
                    most = max(most, reward + ahead[target])
                elif reward:
                    return None
        for node in members:
            ahead[node] = most
    return ahead[0]
