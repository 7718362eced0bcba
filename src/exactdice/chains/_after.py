"""Where a chain stands after so many steps. Only the states on the way are explored."""

from exactdice._progress import progress_bar
from exactdice.arithmetic import INTEGERS, Weight, common_ring
from exactdice.chains._flows import visits
from exactdice.chains._graph import Graph, graph_of, require_end
from exactdice.dice import Weights, gathered
from exactdice.kernels.graphs import advanced
from exactdice.limits import memory_limit, require_memory, table_bytes
from exactdice.models import Model, with_step_limit

_FIRST_REVIEW = 64


def after_given(chain: Model, graph: Graph, count: int) -> Weights:
    """The states of a conditioned chain: the weight that reaches a node j, times h[j] / h[0]."""
    (mass, total, _), (h, _) = at_nodes(chain, count).lifted(graph.ring), graph.h
    weights = {node: weight * h[node] for node, weight in mass.items()}
    return chain.labelled(Weights(weights, total * h[0], graph.ring))


def at_nodes(chain: Model, count: int) -> Weights:
    """The weight of each node right after step number `count`.

    It steps forward, unless that turns out dearer than exploring the chain to square its matrix.
    """
    mass, review, known = chain.row(0), _FIRST_REVIEW, 0
    rows: dict[int, Weights] = {}
    with progress_bar(chain.progress, "stepping", "steps", count) as report:
        for done in range(count):
            if done == review:
                size = table_bytes(len(mass.of), mass.ring.bits(mass.total) * count // done)
                closed = known == len(rows) and count > known * known
                if closed or size > memory_limit():
                    graph = graph_of(chain)
                    if graph.has_loops() and len(chain.instant) == 1:
                        mass = _by_squares(graph, count)
                        break
                review, known = 2 * review, len(rows)
            new = [node for node in mass.of if node not in rows]
            rows.update(zip(new, map(chain.explore(new).row, new), strict=True))
            if len(chain.instant) > 1:
                return _by_absorption(with_step_limit(chain, count))
            if not any(rows[node].of for node in mass.of):
                break
            mass = stepped(mass, [rows[node] for node in mass.of], chain.meter.size)
            report(done + 1)
    return mass


def stepped(mass: Weights, rows: list[Weights], held: int) -> Weights:
    """The vector `mass` times these rows of the matrix. An empty row stays where it is."""
    ring = common_ring([mass.ring, *(row.ring for row in rows)])
    if ring is not INTEGERS:
        mass, rows = mass.lifted(ring), [row.lifted(ring) for row in rows]
    scale = ring.lcm(row.total for row in rows)
    total = ring.times(mass.total, scale)
    size = held + table_bytes(2 * len(rows), ring.bits(total))
    require_memory(size, "so many steps", "Ask about fewer steps")
    reached: dict[int, Weight] = {}
    for (node, chance), row in zip(mass.of.items(), rows, strict=True):
        share = chance * (scale // row.total)
        for target, weight in (row.of or {node: 1}).items():
            reached[target] = reached.get(target, 0) + share * weight
    return Weights(reached, total, ring)


def _by_squares(graph: Graph, count: int) -> Weights:
    mass, growth = advanced(graph.rows[0], graph.rows, graph.totals, graph.ring, count)
    return Weights(mass, graph.totals[0] * growth, graph.ring)


def _by_absorption(limited: Model) -> Weights:
    """Moves that take no time can loop within one step, which takes a linear solve."""
    graph = graph_of(limited)
    require_end(graph, limited)
    weights, total, ring = visits(graph, graph.ends)
    return gathered([(limited.states[end][0], w) for end, w in weights.items()], total, ring)
