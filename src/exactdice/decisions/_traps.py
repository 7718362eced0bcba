"""Traps: the nodes that have no finite value, and the moves that keep clear of them."""

from collections.abc import Sequence

from exactdice.decisions._attractors import attractor
from exactdice.decisions._move_equations import MoveEquations
from exactdice.decisions._positions import BOTH
from exactdice.errors import NonTerminatingError
from exactdice.kernels.graphs import components_from

UNDEFINED = 0


class Traps:
    """`signs` has 1 or -1 for a node that is worth plus or minus infinity, or else `UNDEFINED`.

    What is undefined might be better than any other move, so it spoils every node that leads to it.
    """

    def __init__(self, equations: MoveEquations) -> None:
        self._equations, self._model = equations, equations.model
        self._first, self._stop = self._model.first, self._model.stop
        self.signs: dict[int, int] = {}
        self.errors: dict[int, NonTerminatingError] = {}
        """Why good play may never leave a loop, for each of its members, finite or not."""

    def allowed(self, node: int) -> Sequence[int]:
        """The moves of a node that cannot lead to a trap."""
        moves = range(self._first[node], self._stop[node])
        return [move for move in moves if not self.met_by([move])] if self.signs else moves

    def met_by(self, moves: Sequence[int]) -> set[int]:
        """The signs of the traps that these moves may lead to."""
        return {self.signs[t] for t in self._equations.targets(moves) if t in self.signs}

    def finite_parts(self, members: list[int]) -> list[list[int]]:
        """Mark the members from which a player can force a chance of infinity; split the rest."""
        model, signs = self._model, self.signs
        if all(signs.keys().isdisjoint(model.successors(node)) for node in members):
            return [members]
        if model.players[members[0]] == BOTH or self.spoil(members):
            signs.update(dict.fromkeys(members, UNDEFINED))
        for sign in (1, -1):
            rest = {node for node in members if node not in signs}
            # Cut down to these targets, a move gets out only by reaching such a trap.
            region = {
                node: [
                    move._replace(
                        targets=[t for t in move.targets if t in rest or signs.get(t) == sign]
                    )
                    for move in map(self._equations.move, model.moves(node))
                ]
                for node in rest
            }
            opposed = {node for node in rest if model.players[node] == -sign}
            signs.update(dict.fromkeys(attractor(region, opposed), sign))
        rest = {node for node in members if node not in signs}

        def successors(node: int) -> list[int]:
            return [t for t in self._equations.targets(self.allowed(node)) if t in rest]

        return list(
            components_from([node for node in reversed(members) if node in rest], successors)
        )

    def spoil(self, members: list[int]) -> bool:
        """Mark a component undefined if it has a move that is: infinity less infinity, say."""
        for node in members:
            for move in self._model.moves(node):
                if UNDEFINED in (met := self.met_by([move])) or len(met) > 1:
                    self.signs.update(dict.fromkeys(members, UNDEFINED))
                    return True
        return False
