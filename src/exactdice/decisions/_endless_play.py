"""What a loop is worth when good play in it may never end.

Endless play collects its rewards and no payoff. With each step discounted by a factor f near 1,
every way of playing has a value, and the best way is the same for all f near enough (Blackwell,
1962). That gives a guess, which is then proved for the game as it is, or dropped.
"""

from typing import TypeAlias

from exactdice.arithmetic import Ring, Weight
from exactdice.decisions._attractors import Region, attractor
from exactdice.decisions._move_equations import MoveEquation
from exactdice.decisions._strategy_iteration import Solved, StrategyIteration, sign_of
from exactdice.errors import InputError, LimitError
from exactdice.kernels.graphs import components_from
from exactdice.models import Model

LoopValues: TypeAlias = Solved | dict[int, int] | None
"""All the values; or some nodes that are worth plus or minus infinity, by sign; or no proof."""

_NOWHERE = -1


def endless_play(
    model: Model, ring: Ring, region: Region, constants: list[list[Weight]], scale: Weight
) -> LoopValues:
    """Judge a loop, which is given as `Loop` takes it."""
    numbers = [scale, *(c for row in constants for c in row)]
    numbers += [move.total for moves in region.values() for move in moves]
    bits = 16 + len(region).bit_length() + 2 * max(map(ring.bits, numbers))
    try:
        for horizon in (1 << bits, 1 << (8 * bits)):
            slowed = {n: [_discounted(m, horizon) for m in moves] for n, moves in region.items()}
            scaled = [[constant * horizon for constant in row] for row in constants]
            guess = StrategyIteration(model, ring, slowed, scaled, scale).solve()
            best = {
                node: [m for m in moves if any(m.number == b.number for b in guess.best[node])]
                for node, moves in region.items()
            }
            if infinite := _infinite(model, ring, region, best, guess):
                return infinite
            policy = {node: moves[0] for node, moves in best.items()}
            resting = _recurrent(policy)
            if not any(policy[node].reward for node in resting):
                loop = StrategyIteration(model, ring, region, constants, scale)
                if (solved := loop.confirm(policy, resting)) is not None:
                    return solved
    except (InputError, LimitError):  # Symbols leave an order open, or the loop is vast.
        pass
    return None


def _discounted(move: MoveEquation, horizon: int) -> MoveEquation:
    """The move, after which play stops with chance 1 / `horizon` if it is still in the loop."""
    weights = [weight * (horizon - 1) for weight in move.weights]
    return move._replace(
        targets=[*move.targets, _NOWHERE],
        weights=[*weights, move.total],
        total=move.total * horizon,
    )


def _infinite(
    model: Model, ring: Ring, region: Region, best: Region, guess: Solved
) -> dict[int, int]:
    """The nodes from which a player can stay for ever where the discounted value u favours them.

    There r + f P u >= u, so r + P u - u >= (1 - f) P u > 0: the total drifts up without end.
    """
    found: dict[int, int] = {}
    signs = [sign_of(top, guess.bottom, ring) for top in guess.tops]
    for player in (1, -1):
        favoured = [node for node, sign in zip(region, signs, strict=True) if sign == player]
        own = {node for node in favoured if model.players[node] == player}
        staying = {node: best[node] if node in own else region[node] for node in favoured}
        found |= dict.fromkeys(staying.keys() - attractor(staying, own).keys(), player)
    return found


def _recurrent(policy: dict[int, MoveEquation]) -> set[int]:
    """The nodes that play comes back to for ever, once it is at them."""
    recurrent: set[int] = set()
    for members in components_from(policy, lambda n: [t for t in policy[n].targets if t in policy]):
        if {target for node in members for target in policy[node].targets} <= set(members):
            recurrent.update(members)
    return recurrent
