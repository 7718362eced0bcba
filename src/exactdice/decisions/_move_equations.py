"""A game's moves as linear equations in the values of its states."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from operator import mul
from typing import NamedTuple, TypeVar, cast

from exactdice.arithmetic import INTEGERS, Exact, Ratios, Weight, cleared, common_ring, is_formula
from exactdice.decisions._positions import sides
from exactdice.dice import Die, canonical
from exactdice.kernels.graphs import Row
from exactdice.models import Model, Reward

_T = TypeVar("_T")


class MoveEquation(NamedTuple):
    """total x worth = reward + the sum of weight x value over the targets."""

    number: int
    targets: Sequence[int]
    weights: Sequence[Weight]
    total: Weight
    reward: Weight

    def row(self, places: Mapping[int, int]) -> Row:
        """The weights of the targets that have places, by their places."""
        row: Row = {}
        for target, weight in zip(self.targets, self.weights, strict=True):
            if (place := places.get(target)) is not None:
                row[place] = row[place] + weight if place in row else weight
        return row


class MoveEquations:
    """An explored game over one ring. Each equation is made when it is asked for."""

    def __init__(self, model: Model) -> None:
        self.model = model.explore()
        self._means = {
            move: _cleared([_mean(reward) for reward in rewards])
            for move, rewards in model.rewards.items()
            if any(type(reward) is not int for reward in rewards)
        }
        payoffs = (cleared([payoff]) for payoff in model.payoffs.values() if is_formula(payoff))
        rings = [ratios.ring for ratios in chain(self._means.values(), payoffs)]
        self.ring = common_ring([model.ring(), *rings])

    def payoff(self, node: int) -> tuple[Weight, Weight]:
        """A final node's value, as a numerator and a denominator."""
        if type(payoff := self.model.payoffs[node]) is int:
            return payoff, 1
        _, (top,), bottom = _cleared([payoff]).lifted(self.ring)
        return top, bottom

    def targets(self, moves: Iterable[int]) -> list[int]:
        targets, offsets = self.model.targets, self.model.offsets
        found: list[int] = []
        for move in moves:
            found += targets[offsets[move] : offsets[move + 1]]
        return found

    def table(self, node: int, worths: list[_T]) -> list[list[_T]]:
        """The worths at a simultaneous choice, in a row for each of the maximizer's moves."""
        model = self.model
        width = len(sides(model.names[model.first[node] : model.stop[node]])[1])
        return [worths[at : at + width] for at in range(0, len(worths), width)]

    def reward_sizes(self) -> list[int]:
        """About the base 2 logarithm of each payoff and mean reward but 0, if none has symbols."""
        model = self.model
        whole = (rewards for move, rewards in model.rewards.items() if move not in self._means)
        numbers: set[Exact] = set(chain(model.payoffs.values(), *whole))
        ratios = {(number.numerator, number.denominator) for number in numbers}
        ratios.update((top, bottom) for _, tops, bottom in self._means.values() for top in tops)
        return [top.bit_length() - bottom.bit_length() for top, bottom in ratios if top]

    def move(self, move: int) -> MoveEquation:
        model = self.model
        a, b = model.offsets[move], model.offsets[move + 1]
        weights, reward = model.weights[a:b], self.whole_reward(move)
        plain = MoveEquation(move, model.targets[a:b], weights, model.totals[move], reward or 0)
        return self._in_full(plain) if reward is None else plain

    def whole_reward(self, move: int) -> int | None:
        """The sum of weight x reward over a move's edges, if all of those are integers."""
        model = self.model
        if move in self._means or move in model.rings:
            return None
        if (rewards := model.rewards.get(move)) is None:
            return 0
        weights = model.weights[model.offsets[move] : model.offsets[move + 1]]
        return cast(int, sum(map(mul, weights, rewards)))

    def _in_full(self, move: MoveEquation) -> MoveEquation:
        """The move in the game's ring, with its mean reward, whose denominator is cleared."""
        ring, own = self.ring, self.model.rings.get(move.number, INTEGERS)
        total, *weights = (ring.lift(weight, own) for weight in (move.total, *move.weights))
        tops = cast("Sequence[Weight]", self.model.rewards.get(move.number, ()))
        bottom: Weight = 1
        if move.number in self._means:
            _, tops, bottom = self._means[move.number].lifted(ring)
        reward = sum(weight * top for weight, top in zip(weights, tops, strict=False))
        weights = [weight * bottom for weight in weights]
        return MoveEquation(move.number, move.targets, weights, total * bottom, reward)


def _mean(reward: Reward) -> Exact:
    return reward.mean() if type(reward) is Die else reward


def _cleared(values: list[Exact]) -> Ratios:
    return cleared([canonical(value, "a reward") for value in values], what="a reward")
