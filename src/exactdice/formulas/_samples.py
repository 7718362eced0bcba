"""The values of the function that `guess` is given: the first ones in order, and some far ones."""

import math
from collections.abc import Callable, Iterator
from time import perf_counter
from typing import Any

from exactdice.arithmetic import brief, is_formula, is_number, to_rational_function, to_sympy
from exactdice.errors import InputError

_PATIENCE = 3.0  # The seconds that far values may take, unless the first ones took longer.
_INSTANT = 1e-5  # A shorter time than this says nothing about how the cost grows.


class Samples:
    """f(start), ..., up to `terms` values. Each is computed once, when it is first needed."""

    def __init__(self, f: Callable[[int], Any], symbol: Any, start: int, terms: int) -> None:
        self._f, self._symbol, self._start, self._terms = f, symbol, start, terms
        self._values: dict[int, Any] = {}  # By position, from 1.
        self._seconds: dict[int, float] = {}
        self._reach = terms  # The last position that may still be asked for out of turn.

    def first(self, size: int) -> list[Any]:
        return [self._value(position) for position in range(1, size + 1)]

    def confirming(self, formula: Any, size: int) -> list[int] | None:
        """The indices at doubling distances past `size` values where the formula is tested.

        It is None if the formula misses any value that is known.
        """
        wanted = list(_doublings(size, self._terms))
        for position in wanted:
            self._approach(position, size)
            known = sorted(p for p in self._values if position // 2 < p <= position and p > size)
            if not all(self._holds(formula, p) for p in known):
                return None
        return [self._start + position - 1 for position in wanted if position in self._values]

    def _approach(self, goal: int, size: int) -> None:
        """Compute a far value if there is time, by way of nearer ones if it may be slow.

        A call cannot be interrupted, so no stride is longer than the time left allows. The clock
        ends the approach only when that time is really spent.
        """
        while goal not in self._values and goal <= self._reach:
            near = sum(seconds for p, seconds in self._seconds.items() if p <= size)
            left = max(_PATIENCE, near) - (sum(self._seconds.values()) - near)
            last = max(p for p in self._values if p < goal)
            if left <= 0:
                return
            position = min(goal, last + self._stride(last, left))
            try:
                self._value(position)
            except Exception:  # It has no value there, as past the end of a list or a limit.
                self._reach = position - 1

    def _stride(self, last: int, seconds: float) -> int:
        """How far past `last` a call takes at most so long, if the cost grows exponentially."""
        now = max(self._seconds[last], self._seconds.get(last - 1, 0), _INSTANT)
        earlier = (p for p in self._seconds if last // 2 <= p < last)
        growth = max(
            (math.log(now / max(self._seconds[p], _INSTANT)) / (last - p) for p in earlier),
            default=0,
        )
        room = math.log(seconds / now)
        return last if growth * last <= room else max(1, int(room / growth) if growth > 0 else 1)

    def _holds(self, formula: Any, position: int) -> bool:
        import sympy

        there = formula.subs(self._symbol, self._start + position - 1).doit()
        gap = there - self._values[position]
        return bool(gap == 0 or sympy.cancel(sympy.radsimp(gap).expand()) == 0)

    def _value(self, position: int) -> Any:
        if position not in self._values:
            began = perf_counter()
            self._values[position] = _exact(self._f, self._start + position - 1, self._symbol)
            self._seconds[position] = perf_counter() - began
        return self._values[position]


def _doublings(size: int, last: int) -> Iterator[int]:
    while size < last:
        size = min(2 * size, last)
        yield size


def _exact(f: Callable[[int], Any], index: int, symbol: Any) -> Any:
    what = f"f({brief(index)})"
    try:
        value = f(index)
    except Exception as error:
        error.add_note(f"This was {what}. start= and terms= set the indices that guess asks for.")
        raise
    if not (is_number(value) or is_formula(value)):
        raise TypeError(
            f"{what} must be an exact value, such as a mean or a probability, not {brief(value)}"
        )
    value = to_sympy(to_rational_function(value, what))
    if symbol in value.free_symbols:
        raise InputError(
            f"{what} holds {symbol}, which is the index", remedy="use another symbol for one"
        )
    return value
