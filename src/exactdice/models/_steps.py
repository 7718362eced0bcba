"""`Step`, and reading what a user's step function returns."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any, NamedTuple, TypeAlias

from exactdice.arithmetic import INTEGERS, Exact, Ring, Weight, brief, is_formula
from exactdice.dice import (
    Die,
    Distribution,
    Seats,
    Weights,
    any_seats,
    canonical,
    of_results,
    of_value,
    require_arithmetic,
    weights_of,
)
from exactdice.errors import InputError
from exactdice.functions import twins_of

Reward: TypeAlias = Exact | Die
"""An exact number, a formula, or a die of those."""


class Step:
    """A move to `state` that earns `reward`, which is a number or a die.

    >>> from exactdice import Chain, Step, d
    >>> Chain(3, lambda n: Step(n - 1, reward=d(6)) if n else None).rewards().mean()
    Fraction(21, 2)
    """

    __slots__ = ("_reward", "_state")
    __match_args__ = ("state", "reward")

    def __init__(self, state: Any, reward: Any = 0) -> None:
        if state is None:
            raise none_as_state()
        if isinstance(state, Step):
            raise TypeError("the state of a Step cannot be a Step: add the rewards into one")
        self._state = Die(state) if isinstance(state, Distribution) else canonical(state, "a state")
        self._reward = reward if type(reward) is int else read_reward(reward)

    @property
    def state(self) -> Any:
        """Where the step leads.

        >>> Step("home", reward=2).state
        'home'
        """
        return self._state

    @property
    def reward(self) -> Reward:
        """What the step earns.

        >>> Step("home", reward=2).reward
        2
        """
        return self._reward

    def _held(self) -> list[Any]:
        return [self._state]

    def _key(self) -> tuple[Any, ...]:
        """A die is never set against a number, which would be a `TypeError`."""
        state, reward = self._state, self._reward
        return type(state) is Die, type(reward) is Die, state, reward

    def __eq__(self, other: object) -> bool:
        return self._key() == other._key() if isinstance(other, Step) else NotImplemented

    def __hash__(self) -> int:
        return hash((self._state, self._reward))

    def __reduce__(self) -> tuple[Any, ...]:
        return Step, (self._state, self._reward)

    def __repr__(self) -> str:
        return f"Step({brief(self._state)}, reward={brief(self._reward)})"


def read_reward(reward: Any) -> Reward:
    if isinstance(reward, Distribution):
        outcomes = weights_of(reward).of
        require_arithmetic(outcomes)
        if len(outcomes) > 1:
            return reward if type(reward) is Die else Die(reward)
        (reward,) = outcomes
    reward = canonical(reward, "a reward")
    if not (isinstance(reward, (int, Fraction)) or is_formula(reward)):
        raise TypeError(f"a reward is a number or a Die, not {brief(reward)}")
    return +reward


class Transitions(NamedTuple):
    """Where one move leads."""

    edges: list[tuple[Any, Weight, Reward]]
    """(next state, weight, reward). A state may come more than once, with different rewards."""
    total: Weight
    ring: Ring
    instant: bool = False
    """Whether the move takes no time, so that it is not counted as a step."""


def transitions(
    result: Any, twins: list[Any] | None = None, deal: Callable[[Seats], None] | None = None
) -> Transitions:
    """A next state, a `Step`, or a die of those, as whole-number weights.

    The states that the die has merged into equal ones are put in `twins`, and `deal` is told of
    the hands that its steps lead to.
    """
    weights, total, ring = of_value(result)
    while any(isinstance(face, Step) and type(face._state) is Die for face in weights):
        faces = [*weights.items(), *((twin, 0) for twin in twins_of(weights))]
        if deal is not None:
            deal(any_seats(face._state for face in weights if isinstance(face, Step)))
        weights, total, ring = of_results(((_rolled(f), w) for f, w in faces), total, ring)
    if twins is not None and type(weights) is not dict:
        twins += [x._state if isinstance(x, Step) else x for x in twins_of(weights)]
    if ring is INTEGERS:
        weights, total, _ = Weights(weights, total, ring).in_lowest_terms()
    edges = [
        (face._state, weight, face._reward) if isinstance(face, Step) else (face, weight, 0)
        for face, weight in weights.items()
    ]
    return Transitions(edges, total, ring)


def _rolled(face: Any) -> Any:
    """A `Step` to a die of states, as a die of steps."""
    if not (isinstance(face, Step) and type(face._state) is Die):
        return face
    return face._state.map(
        lambda then: (
            Step(then._state, face._reward + then._reward)
            if isinstance(then, Step)
            else Step(then, face._reward)
        )
    )


def earns(reward: Reward) -> bool:
    return type(reward) is not int or reward != 0


def none_as_state() -> InputError:
    return InputError(
        "None is not a state: it is what step returns for a state where the chain ends",
        remedy='Move to a final state, such as "done", and return None for that state',
    )
