"""The functions that make and read finite dice."""

from collections.abc import Callable, Sequence
from enum import Enum
from functools import lru_cache
from typing import Any, overload

from exactdice.arithmetic import INTEGERS, Exact, brief, is_formula, is_number, to_integer
from exactdice.dice.finite._die import (
    Die,
    Distribution,
    Finite,
    Result,
    Rolled,
    applied_to_dice,
    die_of,
)
from exactdice.dice.shared import Weights, of_value, seats_of
from exactdice.limits import require_memory, table_bytes

_MOST_CACHED = 100  # Sides.


def d(sides: int, *, count: int = 1) -> Die:
    """A fair die with faces 1 to `sides`, or the sum of `count` of them.

    >>> d(4)
    Die({1: 1, 2: 1, 3: 1, 4: 1})
    >>> d(6, count=3).prob(18)
    Fraction(1, 216)
    """
    if type(sides) is type(count) is int and count == 1 and 0 < sides <= _MOST_CACHED:
        return _cached_fair(sides)
    if not type(sides) is type(count) is int and (is_formula(sides) or is_formula(count)):
        raise TypeError("a die's size is a number. For a formula in it, see exactdice.formulas")
    sides = to_integer(sides, "the number of sides", least=1)
    count = to_integer(count, "the number of dice", least=0)
    require_memory(table_bytes(max(count, 1) * (sides - 1), 0), "this die")
    die = _cached_fair(sides) if sides <= _MOST_CACHED else _fair(sides)
    return die if count == 1 else count @ die


def _fair(sides: int) -> Die:
    return die_of(Weights(dict.fromkeys(range(1, sides + 1), 1), sides, INTEGERS))


_cached_fair = lru_cache(maxsize=_MOST_CACHED)(_fair)  # A chain asks for d(6) in every state.


def P(event: Die) -> Exact:
    """The chance that a die of booleans, such as a comparison of dice, is true.

    >>> from exactdice import P, d
    >>> P(d(20) + 5 >= 15)
    Fraction(11, 20)
    """
    if not isinstance(event, Distribution):
        raise TypeError(
            f"P takes a comparison of dice, such as P(d(6) > 4), not {brief(event)}. "
            "For equal rolls write P(a.eq(b)): == compares whole distributions"
        )
    if not (isinstance(event, Die) and all(type(x) is bool for x in event._all_weights().of)):
        raise TypeError(
            "P takes a die of booleans, such as P(d(6) > 4). For one outcome, write die.prob(x)"
        )
    return event.prob(True)


@overload
def apply(f: Callable[..., Finite], *dice: Any) -> Die: ...
@overload
def apply(f: Callable[..., Rolled], *dice: Any) -> Distribution: ...  # type: ignore[overload-overlap]
@overload
def apply(f: Callable[..., Result], *dice: Any) -> Die: ...
def apply(f: Callable[..., Any], *dice: Any) -> Distribution:
    """The die of `f` on one roll of each die. Where `f` returns a die, that die is rolled.

    If `f` can return an `Unbounded`, so is the result.

    >>> from exactdice import apply, d
    >>> apply(lambda a, b: 2 * a if a == b else 0, d(6), d(6)).mean()
    Fraction(7, 6)
    """
    if not callable(f):
        raise TypeError("apply takes the function first and then the dice: apply(f, a, b)")
    return applied_to_dice(f, dice)


def joint(*dice: Any) -> Die:
    """The die of tuples that holds one roll of each die.

    >>> from exactdice import d, joint
    >>> joint(d(2), d(2))
    Die({(1, 1): 1, (1, 2): 1, (2, 1): 1, (2, 2): 1})
    """
    return apply(lambda *faces: faces, *dice)


def difference_sign(a: Any, b: Any) -> Weights:
    """The weights of -1, 0 and 1: a roll of `a` is below, equal to or above a roll of `b`."""
    require_rolls([a, b])
    seats_of([a, b])
    return (a if isinstance(a, Distribution) else die_of(of_value(a)))._sign_weights(b)


def require_rolls(values: Sequence[Any]) -> None:
    """Refuse what is not a die, a number or a label beside a die, such as a pool or notation."""
    others = [
        v for v in values if not (isinstance(v, Distribution) or is_number(v) or is_formula(v))
    ]
    beside_a_die = any(isinstance(value, Distribution) for value in values)
    if not values or not all(beside_a_die and isinstance(v, (str, tuple, Enum)) for v in others):
        raise TypeError(
            f"this takes dice and numbers, not {brief(others[0]) if others else 'nothing'}. For a "
            "pool write pool.sum(); for faces, Die(faces); for notation, parse(text); for a list "
            "of dice, *dice"
        )
