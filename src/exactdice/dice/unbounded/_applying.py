"""Functions of several rolls, of which some may be unbounded."""

from collections.abc import Callable, Sequence
from typing import Any

from exactdice.dice.finite import Die, Distribution, apply
from exactdice.dice.unbounded._unbounded import Unbounded
from exactdice.errors import InputError


def applied(f: Callable[..., Any], dice: Sequence[Distribution]) -> Distribution:
    """`apply`, with any unbounded die rolled after the finite ones are known."""
    place = next((i for i, die in enumerate(dice) if not isinstance(die, Die)), None)
    if place is None:
        return apply(f, *dice)
    unbounded: Any = dice[place]

    def given(*others: Any) -> Any:
        return unbounded.map(lambda x: f(*others[:place], x, *others[place:]))

    return applied(given, [*dice[:place], *dice[place + 1 :]])


def where_defined(f: Callable[..., Any], dice: Sequence[Distribution]) -> Distribution | None:
    """`applied`, given that `f` does not return None. It is None if `f` always does."""
    undefined = False

    def or_zero(*outcomes: Any) -> Any:
        nonlocal undefined
        result = f(*outcomes)
        undefined |= result is None
        return 0 if result is None else result

    whole = applied(or_zero, dice)
    if not undefined:
        return whole
    place, *more = (i for i, die in enumerate(dice) if isinstance(die, Unbounded))
    if more:
        raise InputError(
            "this function returns nothing on some rolls of two unbounded dice",
            remedy="return a result for every roll",
        )
    unbounded: Any = dice[place]

    def other_outcomes(*outcomes: Any) -> tuple[Any, ...] | None:
        return None if f(*outcomes) is None else outcomes[:place] + outcomes[place + 1 :]

    def given(others: tuple[Any, ...]) -> Any:
        def result(x: Any) -> Any:
            return f(*others[:place], x, *others[place:])

        return unbounded.given(lambda x: result(x) is not None).map(result)

    cases = Die(applied(other_outcomes, dice))
    if cases.outcomes() == [None]:
        return None
    return cases.given(lambda others: others is not None).map(given)
