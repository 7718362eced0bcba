"""Seats: the hands of a shuffle that a distribution was made from.

Dice are independent, and two hands of one shuffle are not. So whatever is made from a hand keeps
its seat, and may not be rolled together with what was made from another seat of that shuffle.
"""

from collections.abc import Callable, Iterable
from functools import wraps
from typing import Any, ParamSpec, TypeAlias, TypeVar

from exactdice.errors import InputError

Seats: TypeAlias = frozenset[tuple[bytes, int]]
"""Each is the token of a shuffle, and the number of a hand."""

NO_SEATS: Seats = frozenset()

_Arguments = ParamSpec("_Arguments")
_Value = TypeVar("_Value")


class Seated:
    """The base of what has seats."""

    __slots__ = ("_seats",)
    _seats: Seats

    def _copy(self) -> Any:
        raise NotImplementedError


def any_seats(values: Iterable[object]) -> Seats:
    """The seats of some values, of which only one is rolled."""
    return NO_SEATS.union(*[x._seats for x in values if issubclass(type(x), Seated)])  # type: ignore[attr-defined]


def joint_seats(each: Iterable[Seats]) -> Seats:
    """The seats of independent rolls. The same seats twice are two deals, as any die rolls anew."""
    found = NO_SEATS
    for seats in each:
        shuffles = {token for token, _ in seats} & {token for token, _ in found}
        if any(token in shuffles for token, _ in seats ^ found):
            raise InputError(
                "these results come from different hands of one shuffle, so they are not "
                "independent, as dice are",
                remedy="Read the hands in one map, as in ours.map(lambda a, b: a.sum() > b.sum(), "
                "theirs). For hands from separate shuffles, call deck.deal for each",
            )
        found |= seats
    return found


def seats_of(values: Iterable[object]) -> Seats:
    """`joint_seats`, of values that are rolled together."""
    each = [x._seats for x in values if issubclass(type(x), Seated) and x._seats]  # type: ignore[attr-defined]
    return joint_seats(each) if each else NO_SEATS


def seated(result: _Value, seats: Seats) -> _Value:
    """A result with some seats, beside those of the dice that it may roll."""
    if not (seats and isinstance(result, Seated)):
        return result
    copy = result._copy()  # The result may be a die that is shared.
    copy._seats = joint_seats([seats, result._seats])
    return copy  # type: ignore[no-any-return]


def keeps_seats(operation: Callable[_Arguments, _Value]) -> Callable[_Arguments, _Value]:
    """For an operation on independent rolls of its arguments."""

    @wraps(operation)
    def with_seats(*args: _Arguments.args, **options: _Arguments.kwargs) -> _Value:
        seats = seats_of([*args, *options.values()])
        return seated(operation(*args, **options), seats)

    return with_seats
