"""Calling a user's rule on cases."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, TypeAlias

from exactdice.arithmetic import brief
from exactdice.dice.pools.rules._roll import Roll, roll_of
from exactdice.dice.pools.rules._views import Call, Reading, Unread, View
from exactdice.dice.shared import PLAIN
from exactdice.errors import InputError

Observed: TypeAlias = tuple[Any, ...]
"""The values of some readings: one case that a rule can tell apart from others."""

_DEEPEST = 200


def caller(
    f: Callable[..., Any], views: Sequence[View], readings: Sequence[Reading]
) -> Callable[[Observed], Any]:
    """The function from a case to what `f` returns there, or to the `Reading` that it lacks."""
    places = {reading: i for i, reading in enumerate(readings)}
    listings = [(view, places.get(Reading("faces", (view,)))) for view in views]
    (view, place), single = listings[0], len(listings) == 1

    def called(case: Observed) -> Any:
        call = Call(places, case)
        try:
            if single:
                result = f(roll_of(call, view, None if place is None else case[place]))
            else:
                result = f(*[roll_of(call, v, None if i is None else case[i]) for v, i in listings])
            if type(result) not in PLAIN:
                result = _without_rolls(result)
        except (Unread, Exception):
            if call.wanted is None:
                raise
        finally:
            call.live = False
        return call.wanted or result

    return called


def _without_rolls(result: Any, depth: int = 0) -> Any:
    """A result with each `Roll` in it as a tuple of faces."""
    if isinstance(result, Roll):
        return result._faces()
    nested = isinstance(result, (tuple, frozenset)) and not PLAIN.issuperset(map(type, result))
    if nested and depth < _DEEPEST:
        parts = [_without_rolls(part, depth + 1) for part in result]
        if any(a is not b for a, b in zip(parts, result, strict=True)):
            return getattr(result, "_make", type(result))(parts)
    return result


def require_same(first: Any, second: Any) -> None:
    """Refuse two results of one case that differ."""
    if first is second or (type(first) is type(second) and first == second):
        return
    with suppress(TypeError):  # A die does not compare with a number.
        if first == second:
            return
    later = "another question" if type(second) is Reading else brief(second)
    raise InputError(
        f"this function gave {brief(first)} and then {later} for one roll, so it does not depend "
        "on the roll alone",
        remedy="let it keep nothing between calls",
    )
