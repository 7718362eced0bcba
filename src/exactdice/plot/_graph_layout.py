"""Where a chain's boxes, arrows and labels go. Points are complex numbers, in inches.

NumPy comes with Matplotlib, and this module is loaded after it.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

Points: TypeAlias = NDArray[np.complex128]
Edge: TypeAlias = tuple[int, int]

_GAP = 0.5  # Between two boxes: room for an arrow.
_ALONG = np.linspace(0, 1, 41)
_BENDS = (0.0, 0.12, -0.12, 0.25, -0.25, 0.4, -0.4, 0.6, -0.6)
_LOOP_RADIUS = 0.17
_ROUNDS = 150


class GraphLayout(NamedTuple):
    """The centre of each box, and each edge's curve from the side of one box to the next."""

    centres: Points
    curves: dict[Edge, Points]
    faults: float
    """A penalty for arrows through boxes, crossings and sheer size."""


def best_layout(sizes: Points, edges: Sequence[Edge], label: float) -> GraphLayout:
    """The tidiest of a few arrangements, with room on the edges for labels `label` wide.

    A size is a box's width + its height times i.
    """
    count = len(sizes)
    ring = -np.exp(-2j * np.pi * np.arange(count) / count)
    shapes = [ring]
    if count > 2:
        free, winding = _by_distances(ring, edges), _winding(count)
        from_left = free.real.argsort().argsort()
        shapes = [_layered(count, edges), free, winding, winding[from_left], ring]
    crowding = len({frozenset(edge) for edge in edges if edge[0] != edge[1]}) / count
    gap = _GAP + label * min(max(crowding, 1), 2) ** 2 / 1.6
    layouts = (_routed(_spread(shape, sizes, gap), sizes, edges) for shape in shapes)
    return min(layouts, key=lambda layout: layout.faults)


def _by_distances(start: Points, edges: Sequence[Edge]) -> Points:
    """Points whose distances are near those in the graph (stress majorization), from the left."""
    count = len(start)
    steps = np.where(np.eye(count), 0.0, float(count))
    for a, b in edges:
        steps[a, b] = steps[b, a] = a != b
    for k in range(count):
        steps = np.minimum(steps, steps[:, k, None] + steps[k])
    steps = np.minimum(steps, steps[steps < count].max() + 1)
    centring = np.eye(count) - 1 / count
    scales, directions = np.linalg.eigh(-centring @ steps**2 @ centring / 2)
    x, y = (directions[:, i] * math.sqrt(abs(scales[i])) for i in (-1, -2))
    points: Points = x + 1j * y + start / 100  # States that look alike must not coincide.
    weights = np.where(steps > 0, 1 / np.maximum(steps, 1) ** 2, 0)
    for _ in range(_ROUNDS):
        apart = points[:, None] - points
        wanted = points + steps * apart / np.maximum(abs(apart), 1e-9)
        points = (points + (weights * wanted).sum(axis=1) / weights.sum(axis=1)) / 2
    return -points if points[0].real > points.real.mean() else points


def _layered(count: int, edges: Sequence[Edge]) -> Points:
    """A column for each number of steps from the first state, and one for the final states."""
    depths = [0] * count
    for a, b in reversed(edges):  # They come in the order found, so the first one in decides.
        depths[b] = a + 1 if a < b else depths[b]
    for state, parent in enumerate(depths):
        depths[state] = parent and depths[parent - 1] + 1
    sources = {a for a, _ in edges}
    last = max((depths[a] for a in sources), default=0) + 1
    depths = [depth if state in sources else last for state, depth in enumerate(depths)]
    rows = [(depths.count(x) - 1) / 2 - depths[:state].count(x) for state, x in enumerate(depths)]
    return np.asarray(1.3 * np.array(depths) + 1j * np.array(rows), dtype=complex)


def _winding(count: int) -> Points:
    """Rows that are read to the right and to the left by turns."""
    width = count if count <= 7 else math.ceil(math.sqrt(1.5 * count))
    row, column = np.divmod(np.arange(count), width)
    return np.asarray(np.where(row % 2, width - 1 - column, column) - 1j * row, dtype=complex)


def _spread(shape: Points, sizes: Points, gap: float) -> Points:
    """The shape, stretched just enough to leave a gap between any two boxes."""
    if len(shape) == 1:
        return shape
    first, second = np.triu_indices(len(shape), 1)
    room = (sizes[first] + sizes[second]) / 2 + gap * (1 + 0.6j)
    shape = shape.real * math.sqrt(room.real.mean() / room.imag.mean()) + 1j * shape.imag
    apart = shape[first] - shape[second]
    ratios = np.maximum(abs(apart.real) / room.real, abs(apart.imag) / room.imag)
    return np.asarray(shape / max(ratios.min(), 1e-3), dtype=complex)


def inside(points: Points, centres: Points, sizes: Points) -> NDArray[np.bool_]:
    """For each point and each box, whether the box holds it."""
    apart = points[..., None] - centres
    return (2 * abs(apart.real) < sizes.real) & (2 * abs(apart.imag) < sizes.imag)


def _routed(centres: Points, sizes: Points, edges: Sequence[Edge]) -> GraphLayout:
    """Each edge with the least bend that misses the other boxes. Loops go where there is room."""
    curves, faults, padded, pairs = {}, 0.0, sizes + 0.14 + 0.14j, set(edges)
    for a, b in (edge for edge in edges if edge[0] != edge[1]):
        # Two opposite arrows each keep to their own left.
        bends = np.array([x for x in _BENDS if x > 0 or (b, a) not in pairs])
        arcs = _arc(centres[a], centres[b], bends[:, None], _ALONG)
        hits = np.delete(inside(arcs, centres, padded).any(axis=1), [a, b], axis=1).sum(axis=1)
        curve = _arc(centres[a], centres[b], bends[hits.argmin()], np.linspace(0, 1, 301))
        curves[a, b] = curve[~inside(curve, centres[[a, b]], sizes[[a, b]] + 0.04 + 0.04j).any(1)]
        faults += 4 * hits.min() + 1.5 * (hits.argmin() > 0)
    faults += _crossings(centres, list(curves)) / 3
    busy = np.concatenate([centres, *(curve[::10] for curve in curves.values())])
    for a in (a for a, b in edges if a == b):
        curves[a, a] = _loop(centres[a], sizes[a], busy)
    extent = max(np.ptp(centres.real) / 1.4, np.ptp(centres.imag))
    return GraphLayout(centres, curves, float(faults + extent**2 / 30))


def _arc(start: complex, end: complex, bend: NDArray[np.float64], t: NDArray[np.float64]) -> Points:
    """A parabola whose middle is half of `bend` times its length to the left."""
    return np.asarray(start + (end - start) * (t + 2j * bend * t * (1 - t)), dtype=complex)


def _crossings(centres: Points, edges: list[Edge]) -> int:
    """How many pairs of edges would cross if they were straight."""
    if not edges:
        return 0
    starts, ends = centres[np.array(sorted({(min(e), max(e)) for e in edges})).T]
    sides = [((tips - starts[:, None]) / (ends - starts)[:, None]).imag for tips in (starts, ends)]
    parted = sides[0] * sides[1] < -1e-9
    return int((parted & parted.T).sum()) // 2


def _loop(centre: complex, size: complex, busy: Points) -> Points:
    """A circle on the side or the corner of a box that is furthest from all else."""
    ways = np.array([1j, -1j, -1, 1, -1 + 1j, 1 + 1j, -1 - 1j, 1 - 1j])
    sides = centre + (ways.real * size.real + 1j * ways.imag * size.imag) / 2
    ways /= abs(ways)
    others = np.append(busy[busy != centre], math.inf)
    room = abs((sides + 2.2 * _LOOP_RADIUS * ways)[:, None] - others).min(axis=1)
    best = np.minimum(room, 2 * _LOOP_RADIUS).argmax()
    turn = 1 - 1.25 * np.exp(-2j * np.pi * np.linspace(0, 1, 80))
    curve = sides[best] + ways[best] * _LOOP_RADIUS * 0.8 * turn
    held = inside(curve, np.array([centre]), np.array([size + 0.04 + 0.04j]))[:, 0]
    return np.asarray(curve[~held], dtype=complex)


def label_places(
    layout: GraphLayout, sizes: Points, labels: dict[Edge, complex]
) -> dict[Edge, complex]:
    """For labels of these sizes, the points on or by their edges that cover the least."""
    centres, places = layout.centres, {}
    for edge in sorted(labels, key=lambda edge: len(layout.curves[edge])):
        curve, size = layout.curves[edge], labels[edge]
        shares = np.array([0.45, 0.38, 0.55, 0.3, 0.62, 0.22, 0.7, 0.15, 0.8, 0.08])
        tries = curve[(shares * len(curve)).astype(int)]
        left = 1j * (curve[-1] - curve[0]) / (abs(curve[-1] - curve[0]) or 1)
        beside = tries + 0.55 * (left.real * size.real + 1j * left.imag * size.imag)
        tries = np.concatenate([tries, beside])
        if edge[0] == edge[1]:  # Just outside the loop.
            top = curve[len(curve) // 2]
            way = (top - curve.mean()) / abs(top - curve.mean())
            tries = np.array([top + 0.6 * (way.real * size.real + 1j * way.imag * size.imag)])
        lines = [c[:: len(c) // 40 + 1] for other, c in layout.curves.items() if other != edge]
        crossed = inside(np.concatenate([curve[-1:], *lines]), tries, np.full(len(tries), size))
        costs = 5 * inside(tries, centres, sizes + size).sum(axis=1) + crossed.any(axis=0)
        places[edge] = complex(tries[costs.argmin()])
        centres, sizes = np.append(centres, places[edge]), np.append(sizes, size)
    return places
