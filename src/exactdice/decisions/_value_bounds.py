"""Proved bounds on the value of every node, in fixed point, and the moves that they rule out."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from math import lcm
from operator import mul
from typing import Any, cast

from exactdice.arithmetic import Weight, fraction
from exactdice.decisions._move_equations import MoveEquations
from exactdice.decisions._positions import BOTH
from exactdice.kernels.graphs import ALLOWANCE, Option, Sweeps, reader, require_entries
from exactdice.kernels.minimax import minimax
from exactdice.limits import require_memory


class ValueBounds:
    """Each node's value as a whole number of small units, give or take an error.

    Components are settled from the end backward. A component's values move by no more than those
    beyond it do, so errors only add up, and each node is allowed to add `ALLOWANCE`. The game
    has no symbols.

    The unit is one over a power of the dice's common total, so a short game with no loop needs no
    rounding at all. Its values are then `exact`.
    """

    def __init__(
        self, equations: MoveEquations, allowed: Callable[[int], Sequence[int]], bits: int
    ):
        """The bounds are `bits` finer than the largest reward or payoff, and than 1.

        `allowed(node)` has the moves to consider.
        """
        self._equations, self._allowed, self.bits = equations, allowed, bits
        self._model = model = equations.model
        self._weights = cast("list[int]", model.weights)
        self._totals = cast("list[int]", model.totals)
        count, largest = len(model.states), max(equations.reward_sizes(), default=0)
        self._error = ALLOWANCE * count
        self._margin = 2 * self._error + 4  # Two worths, each rounded once more.
        places = bits + self._error.bit_length() + max(-largest, 0)
        self._unit, self.exact = _unit(set(self._totals), places), True
        length = self._unit.bit_length() + max(largest, 0)
        self._one = 1 << (length + 16)
        self.size = count * (60 + length // 7)
        require_memory(model.meter.size + self.size, "solving this game", model.wording.too_large)
        self._values, self._zeros = [0] * count, [0] * count

    def interval(self, node: int) -> tuple[Fraction, Fraction]:
        value, error = self._values[node], 0 if self.exact else self._error
        return fraction(value - error, self._unit), fraction(value + error, self._unit)

    def candidates(self, node: int) -> Sequence[int]:
        """The moves of a settled node that may be optimal."""
        moves, sign = self._allowed(node), self._model.players[node]
        if len(moves) < 2 or sign == BOTH:
            return moves
        worths, margin = list(map(self._worth, moves)), 0 if self.exact else self._margin
        best = max(worths) if sign > 0 else min(worths)
        return [moves[i] for i, worth in enumerate(worths) if -margin <= worth - best <= margin]

    def likeliest_first(self, node: int) -> list[int]:
        """A node's moves, best first by the values so far, which need not have been proved."""
        return sorted(self._allowed(node), key=self._worth, reverse=self._model.players[node] > 0)

    def put(self, node: int, top: Weight, bottom: Weight) -> None:
        """Settle a node whose value is known exactly."""
        self._values[node] = int(self._quotient(cast(int, top * self._unit), cast(int, bottom)))

    def settle_node(self, node: int) -> None:
        """Settle a node that lies on no loop."""
        if (payoff := self._model.payoffs.get(node)) is not None:
            self._values[node] = self._quotient(payoff.numerator * self._unit, payoff.denominator)
            return
        moves = self._allowed(node)
        if len(moves) == 1:
            self._values[node] = self._worth(moves[0])
        elif (player := self._model.players[node]) == BOTH:
            top, total, _, _ = minimax(self._equations.table(node, list(map(self._worth, moves))))
            self._values[node] = self._quotient(top, total)
        else:
            self._values[node] = (max if player > 0 else min)(map(self._worth, moves))

    def settle_loop(self, members: list[int]) -> bool:
        """Settle a component, whose members are as `components_from` gives them, if that succeeds.

        It does not if optimal play may stay in the component for ever, or for very long.
        """
        model, values, self.exact = self._model, self._values, False
        first, stop, offsets = model.first, model.stop, model.offsets
        require_entries(sum([offsets[stop[node]] - offsets[first[node]] for node in members]))
        inside, unwritten, heads = set(members), set(members), set()
        choices, guess = [], 0
        for node in members:
            options: list[Option] = []
            for move in self._allowed(node):
                a, b = offsets[move], offsets[move + 1]
                if inside.isdisjoint(targets := model.targets[a:b]):
                    guess = self._worth(move)
                    options.append((None, None, 1, guess))
                else:
                    heads |= unwritten.intersection(targets)
                    options.append((reader(targets), *self._equation(move, a, b)))
            unwritten.remove(node)
            choices.append((node, model.players[node], options))
        for head in heads:  # Any guess will do, and the worth of a way out is often near.
            values[head] = guess
        return Sweeps(choices, sorted(heads), values, self._zeros, self._margin, self._one).settle()

    def _worth(self, move: int) -> int:
        model = self._model
        a, b = model.offsets[move], model.offsets[move + 1]
        if b - a == 1 and move not in model.rewards:
            return self._values[model.targets[a]]
        weights, total, reward = self._equation(move, a, b)
        values = map(self._values.__getitem__, model.targets[a:b])
        terms = values if weights is None else map(mul, weights, values)
        return self._quotient(sum(terms, reward), total)

    def _quotient(self, top: int, bottom: int) -> int:
        quotient, rest = divmod(top, bottom)
        if rest:
            self.exact = False
        return quotient

    def _equation(self, move: int, a: int, b: int) -> tuple[Sequence[int] | None, int, int]:
        """The weights of the edges a to b, or `None` if all are 1; their total; and the reward."""
        total, reward = self._totals[move], 0
        if move in self._model.rewards:
            if (whole := self._equations.whole_reward(move)) is None:
                _, _, weights, total, reward = cast(Any, self._equations.move(move))
                return weights, total, reward * self._unit
            reward = whole * self._unit
        return None if total == b - a else self._weights[a:b], total, reward


def _unit(totals: set[int], places: int) -> int:
    """A number over 2^places, which is a power of the totals' common multiple if that is short."""
    base = 2
    for total in totals:
        if (base := lcm(base, total)).bit_length() > places:
            return 1 << places
    return int(base ** (places // (base.bit_length() - 1) + 1))
