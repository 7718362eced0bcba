"""Exact strategy iteration in one strongly connected part of a game."""

from collections.abc import Container, Sequence
from typing import NamedTuple, cast

from exactdice.arithmetic import INTEGERS, Ring, Weight, brief
from exactdice.contests import exceeds
from exactdice.decisions._attractors import Region, attractor, unavoidable
from exactdice.decisions._move_equations import MoveEquation
from exactdice.errors import NonTerminatingError
from exactdice.kernels.graphs import Row, System
from exactdice.models import Model

_JOINT_ROUNDS = 12


class Solved(NamedTuple):
    """Some nodes' values, as numerators over one denominator, and their optimal moves."""

    tops: list[Weight]
    bottom: Weight
    best: dict[int, tuple[MoveEquation, ...]]


class StrategyIteration:
    """States that lead to one another, with the values of all states beyond them known.

    `constants` has, for each member and each of its moves, the part of the move's worth that
    comes from rewards and from those known values, as a numerator over `scale * move.total`.
    The search starts from each member's first move.
    """

    def __init__(
        self, model: Model, ring: Ring, region: Region, constants: list[list[Weight]], scale: Weight
    ) -> None:
        self._model, self._ring, self._scale = model, ring, scale
        self._region, self._members = region, list(region)
        places = {node: place for place, node in enumerate(region)}
        self._equations: dict[int, tuple[Row, Weight]] = {}
        for moves, parts in zip(region.values(), constants, strict=True):
            for move, constant in zip(moves, parts, strict=True):
                self._equations[move.number] = move.row(places), constant
        self.may_go_on = len(attractor(region, opposed=region)) < len(region)
        self._policy = {node: moves[0] for node, moves in region.items()}
        self._resting: Container[int] = ()
        self._tops: list[Weight] = []
        self._bottom: Weight = 1
        self._best: dict[int, tuple[MoveEquation, ...]] = {}

    def solve(self) -> Solved:
        """The members' values, if optimal play leaves the loop; otherwise `NonTerminatingError`.

        One player, the leader, improves only once the other has found a best reply (Hoffman and
        Karp, 1966). Only strict improvements are made, so no policy comes twice.
        """
        leader = self._begin_with_an_ending() if self.may_go_on else 1
        # Letting both improve at once is nearly always quicker, but can go round in circles.
        joint_rounds = 0 if self.may_go_on else _JOINT_ROUNDS
        while better := self._improvements():
            replies = {n: move for n, move in better.items() if self._model.players[n] != leader}
            self._policy |= replies if replies and joint_rounds <= 0 else better
            joint_rounds -= 1
            if self.may_go_on:
                self._keep_ending(free=0 if replies else -leader)
        if self.may_go_on and (node := self._gain_from_endless_play()) is not None:
            raise self._endless(node, "a player may do better never to reach an End")
        return Solved(self._tops, self._bottom * self._scale, self._best)

    def confirm(self, policy: dict[int, MoveEquation], resting: Container[int]) -> Solved | None:
        """The values of a policy that stays for ever among `resting` and earns nothing there.

        They are returned only if they are proved to be the game's.
        """
        self._policy, self._resting = policy, resting
        if self._improvements() or self._gain_from_endless_play() is not None:
            return None
        return Solved(self._tops, self._bottom * self._scale, self._best)

    def _improvements(self) -> dict[int, MoveEquation]:
        """Find the policy's values, and a best move wherever its own is not one."""
        ring, equations = self._ring, self._equations
        played = [self._policy[node] for node in self._members]
        rows, constants = zip(*(equations[move.number] for move in played), strict=True)
        rows = tuple(
            {} if n in self._resting else row for n, row in zip(self._members, rows, strict=True)
        )
        system = System(rows, [move.total for move in played], ring)
        solution, bottom = system.solve(dict(enumerate(constants)))
        tops = [solution[place] for place in range(len(played))]
        self._tops, self._bottom, better = tops, bottom, {}
        scale = bottom * self._scale
        for node, current, top in zip(self._members, played, tops, strict=True):
            moves, worths = self._region[node], []
            for move in moves:
                if move is current:
                    worths.append(top * move.total)
                else:
                    row, constant = equations[move.number]
                    worths.append(constant * bottom + sum([w * tops[t] for t, w in row.items()]))
            places = best_of(worths, moves, self._model.players[node], scale, ring)
            self._best[node] = best = tuple([moves[place] for place in places])
            if not any(move is current for move in best):
                better[node] = best[0]
        return better

    def _begin_with_an_ending(self) -> int:
        """Choose a policy under which play ends. The leader is a player who can force that."""
        for leader in (1, -1):
            self._policy = attractor(self._region, self._nodes_of(-leader))
            if len(self._policy) == len(self._members):
                return leader
        self._policy = attractor(self._region)
        if not self._policy:
            raise self._endless(self._members[0], "no way of playing reaches an End")
        return 1

    def _keep_ending(self, free: int) -> None:
        """If an improvement made play endless, change the moves of the player `free` to end it."""
        region = {node: [move] for node, move in self._policy.items()}
        ending = attractor(region)
        trapped = {
            node: self._region[node] if self._model.players[node] == free else moves
            for node, moves in region.items()
            if node not in ending
        }
        detours = attractor(trapped)
        if stuck := trapped.keys() - detours.keys():
            raise self._endless(min(stuck), "a player can collect rewards without end")
        self._policy |= detours

    def _gain_from_endless_play(self) -> int | None:
        """A node whose value may be wrong, though it meets the game's equations, if there is one.

        Endless play collects no payoff. So the values are the game's if neither player, where
        promised more than nothing, can be kept coming back for ever by moves that cost the other
        nothing.
        """
        ring, scale = self._ring, self._bottom * self._scale
        promises = [sign_of(top, scale, ring) for top in self._tops]
        for sign in (1, -1):
            promised = {n for n, s in zip(self._members, promises, strict=True) if s == sign}
            if (node := unavoidable(self._best, self._nodes_of(-sign), promised)) is not None:
                return node
        return None

    def _nodes_of(self, sign: int) -> set[int]:
        return {node for node in self._members if self._model.players[node] == sign}

    def _endless(self, node: int, why: str) -> NonTerminatingError:
        return endless(self._model.states[node], why)


def endless(state: object, why: str) -> NonTerminatingError:
    return NonTerminatingError(
        f"the game may go on for ever: from the state {brief(state)} {why}",
        remedy="Take away the moves that only stall, or count the turns in the state and end "
        "the game after so many, which changes the answer",
    )


def best_of(
    worths: Sequence[Weight], moves: Sequence[MoveEquation], sign: int, scale: Weight, ring: Ring
) -> list[int]:
    """The places of the moves whose worth, over `scale * move.total`, times `sign` is greatest."""
    places = [0]
    for place in range(1, len(moves)):
        ours, theirs = moves[place].total, moves[places[0]].total
        gain = worths[place] * theirs - worths[places[0]] * ours
        if not gain:
            places.append(place)
        elif sign == sign_of(gain, 1 if ring is INTEGERS else scale * ours * theirs, ring):
            places = [place]
    return places


def sign_of(top: Weight, bottom: Weight, ring: Ring) -> int:
    """The sign of a ratio. A denominator that is an integer is positive."""
    if not top:
        return 0
    positive = cast(int, top) > 0 if ring is INTEGERS else exceeds(ring.value(top, bottom), 0)
    return 1 if positive else -1
