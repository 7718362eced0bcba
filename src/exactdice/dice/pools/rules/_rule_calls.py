"""Calling a user's rule on cases, and making sure that it depends on nothing else."""

import random
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from types import MethodType
from typing import Any, TypeAlias

from exactdice.arithmetic import brief
from exactdice.dice.pools.rules._roll import Roll, roll_of
from exactdice.dice.pools.rules._views import Call, Reading, Unread, View
from exactdice.dice.pools.rules._watching import takes_entropy, watched
from exactdice.dice.shared import PLAIN, closure_values
from exactdice.errors import InputError

Observed: TypeAlias = tuple[Any, ...]
"""The values of some readings: one case that a rule can tell apart from others."""

_DEEPEST = 200
_SOURCES = frozenset(["secrets", "SystemRandom", "Random", "default_rng"])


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
    raise impure(f"gave {brief(first)} and then {later} for one roll")


def impure(fault: str) -> InputError:
    return InputError(
        f"this function {fault}, so it does not depend on the roll alone",
        remedy="Let it keep nothing between calls. For a further roll, return a die such as d(6) "
        "in place of drawing at random",
    )


def generator_states(f: Callable[..., Any]) -> list[object]:
    """The states of the global random generators, and of those that `f` names."""
    states: list[object] = [random.getstate()]
    if numpy := sys.modules.get("numpy.random"):
        _, key, *rest = numpy.get_state()
        states += key.tobytes(), rest
    for value in _named(f):
        if isinstance(value, random.Random) and not isinstance(value, random.SystemRandom):
            states.append(value.getstate())
        elif numpy and isinstance(value, numpy.Generator):
            states.append(repr(value.bit_generator.state))
    return states


def fresh_draws(f: Callable[..., Any]) -> AbstractContextManager[list[str]]:
    """Notes draws that leave no state to compare. That is slow, so `f` must name their source."""
    names = f.__code__.co_names if hasattr(f, "__code__") else ()
    owners = [value.__self__ if type(value) is MethodType else value for value in _named(f)]
    if _SOURCES.isdisjoint(names) and random.SystemRandom not in map(type, owners):
        return nullcontext([])
    return watched(takes_entropy)


def _named(f: Any) -> Iterator[object]:
    yield from closure_values(f)
    if hasattr(f, "__code__"):
        yield from map(f.__globals__.get, f.__code__.co_names)
        yield from f.__defaults__ or ()
