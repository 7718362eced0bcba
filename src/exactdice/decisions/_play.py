"""A game under a policy, as the model of a chain. The game is explored only as far as play goes."""

from collections.abc import Callable
from typing import Any

from exactdice.arithmetic import brief
from exactdice.decisions._positions import BOTH, End
from exactdice.dice import Die, Weights, die_weights, mixed_weights
from exactdice.errors import InputError
from exactdice.functions import EarlyBound
from exactdice.models import Model, Transitions, UserModel, read_reward


def under_policy(game: Model, policy: EarlyBound) -> Model:
    """The chain of the moves that `policy(state)` names.

    At a simultaneous choice it names a pair of moves, or gives a die of pairs. A state with a
    payoff becomes the final state `End(payoff)`, and the step to it earns that.
    """

    def played(move: int) -> Transitions:
        edges, total, ring, instant = game.transitions(move)
        game.explore(node for node, _, _ in edges)
        edges = [
            (game.states[node], w, r)
            if (payoff := game.payoffs.get(node)) is None
            else (End(payoff), w, read_reward(r + payoff))
            for node, w, r in edges
        ]
        return Transitions(edges, total, ring, instant)

    def named(name: Any, state: Any, moves: range) -> Transitions:
        names = game.names[moves.start : moves.stop]
        try:
            move = dict(zip(names, moves, strict=True))[name]
        except (KeyError, TypeError):
            raise InputError(
                f"the policy chose {brief(name)} in the state {brief(state)}, which is not a "
                "legal move",
                remedy=f"choose among {brief(tuple(names))}",
            ) from None
        return played(move)

    def rule(choose: Callable[[Any], Any], state: Any) -> Transitions | None:
        if (node := game.nodes.get(state)) is None or not (moves := game.moves(node)):
            return None
        if not game.players[node]:
            return played(moves[0])
        name = choose(state)
        if game.players[node] == BOTH and isinstance(name, Die):
            return _mixed(
                [named(pair, state, moves) for pair in die_weights(name).of], die_weights(name)
            )
        return named(name, state, moves)

    return UserModel(played(game.moves(0)[0]), policy, rule=rule, base=game, progress=game.progress)


def _mixed(moves: list[Transitions], shares: Weights) -> Transitions:
    """The one move that makes each of these with its share."""
    parts = [
        (
            Weights({(i, j): edge[1] for j, edge in enumerate(move.edges)}, move.total, move.ring),
            share,
        )
        for i, (move, share) in enumerate(zip(moves, shares.of.values(), strict=True))
    ]
    weights, total, ring = mixed_weights(parts, shares.total, shares.ring).in_lowest_terms()
    edges = [(moves[i].edges[j][0], w, moves[i].edges[j][2]) for (i, j), w in weights.items()]
    return Transitions(edges, total, ring)
