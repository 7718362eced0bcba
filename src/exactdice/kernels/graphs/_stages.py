"""The stages of a graph: its parts between the nodes that every path goes through."""

from collections.abc import Iterable, Sequence

from exactdice.kernels.graphs._components import components_from


def stages(successors: Sequence[Iterable[int]], end: int) -> list[list[int]]:
    """The nodes of each stage from node 0 on. Each is entered at its first node, and only there.

    >>> stages([[1, 2], [3], [3], [3, 4], []], 4)
    [[0, 2, 1], [3]]
    """
    found: list[list[int]] = []
    frontier = {0}
    for members in reversed(list(components_from([0], successors.__getitem__, len(successors)))):
        if members == [end]:
            continue
        if len(frontier) == 1:
            found.append(list(frontier))
        found[-1] += [node for node in members if node != found[-1][0]]
        frontier.update(target for node in members for target in successors[node])
        frontier.difference_update(members)
    return found
