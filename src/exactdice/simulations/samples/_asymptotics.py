"""`Statistic`: what is known exactly of a number that is computed from the totals of n trials.

A total of independent gains has the mean n m, and is n m + o(n) by the law of large numbers. Sums
and multiples keep an exact mean. Any continuous function keeps the leading term.
"""

import math
import operator
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, NamedTuple

from exactdice.arithmetic import is_sympy, to_sympy
from exactdice.rendering import as_rational
from exactdice.simulations.abstractions import (
    Cause,
    Unknown,
    exact_number,
    is_lazy,
    product_of_counts,
)
from exactdice.simulations.core import Abstraction, current
from exactdice.simulations.samples._ledger import ledger
from exactdice.simulations.snapshots import Fixed

HALF = Fraction(1, 2)
_SLIP, _TRIALS_FOR_A_SLIP = 2, 30  # As in n - 1, or in a loop that is off by one.
_FAR_SMALLER = 10


class Repetition(NamedTuple):
    """A loop, or an axis, along which trials are run again and again."""

    where: Hashable
    failure: Cause | None = None
    """Why its passes cannot be solved whole. With None, that has not been tried."""
    is_axis: bool = False
    outer: "Repetition | None" = None
    """Of an axis, the loop round it."""


class Trials(NamedTuple):
    """Where a total comes from."""

    size: int
    """The number that the script would change to make more trials."""
    repetition: Repetition | None = None
    can_grow: bool = True

    def require_no_repetition(self) -> None:
        """What differs from one repetition to the next has no limit, so they must be the trials."""
        if self.repetition is not None:
            if self.repetition.failure is not None:
                Unknown(self.repetition.failure).plain()
            current().settings.give_up(Abstraction.INNER_TRIALS, self.repetition.where)


@dataclass(frozen=True)
class Statistic(Fixed):
    """`limit` is the leading term, which goes as n ** `order`, at the script's own n.

    Either value is None if it is not known.
    """

    mean: Any
    limit: Any
    order: Fraction | int
    trials: frozenset[Trials] = frozenset()
    is_settled: bool = False
    """Whether it comes to equal its limit, as a median of whole numbers does."""
    is_root: bool = False
    is_lump: bool = False
    """Whether it stands for a sum of many, and so may only be scaled and added."""
    is_key: bool = False
    """Whether it is a count under a key that a run has only if the count is not 0."""
    is_close: bool = False
    """Of a settled one, whether a run of the script's own size could well have another value."""

    def require_no_repetition(self) -> None:
        for trials in self.trials:
            trials.require_no_repetition()

    def sizes(self) -> list[int]:
        return sorted({trials.size for trials in self.trials if trials.size > 1})


def total(mean: Any, trials: Iterable[Trials], *, is_exact: bool) -> Statistic:
    trials = frozenset(trials)
    can_grow = all(own.can_grow for own in trials)
    return Statistic(mean if is_exact else None, mean if can_grow else None, 1, trials)


def tending_to(limit: Any, trials: Iterable[Trials], *, is_settled: bool = False) -> Statistic:
    return replace(total(limit, trials, is_exact=False), order=0, is_settled=is_settled)


def _as_size(number: Fraction, other: Statistic) -> Fraction | None:
    """The multiple of the number of trials that a plain number seems to be, or None."""
    sizes, size = other.sizes(), abs(number)
    if any(size % n == 0 for n in sizes):
        return number
    near = (
        n for n in sizes if size == n - 1 or (n >= _TRIALS_FOR_A_SLIP and abs(size - n) <= _SLIP)
    )
    return next((n * number / size for n in near), None)


def _is_written(value: object) -> bool:
    frames = ledger().simulation.machine.frames
    return any(value is constant for frame in frames for constant in frame.program.blank)


def constant_beside(value: object, other: Statistic, role: str) -> Statistic | None:
    """A plain number as a "term", a "factor", a "divisor" or a "dividend" of a statistic.

    The script does not say which numbers would grow with its trials, so that is read from their
    size. Where it cannot be, there is no limit. None is for a float with no exact value.
    """
    sizes, exact = other.sizes(), exact_number(value)
    if role == "divisor" and other.is_root and isinstance(value, float) and not _is_written(value):
        for size in (n - slip for n in sizes for slip in (0, 1)):
            if math.isclose(value**2, size):
                return Statistic(None, _power(Fraction(size), HALF), HALF)
    if exact is None:
        return None
    number = Fraction(exact)
    plain = Statistic(number, number, 0 if number else other.order, is_settled=True)
    if not number or other.order < 0 or other.is_settled:
        return plain
    if other.order == 0:
        scale = {"factor": abs(number), "divisor": 1 / abs(number)}.get(role, 0)
        is_percent = type(value) is int and scale == 100
        if other.limit == 0 and not is_percent and any(4 * scale**2 >= n for n in sizes):
            return replace(plain, limit=None)  # It may undo the fall of an error, as in a z-score.
        is_size = number in sizes or (role == "divisor" and number + 1 in sizes)
        is_scaled = role == "divisor" or (role == "factor" and number != 100)
        return replace(plain, order=1) if is_size and is_scaled else plain
    if role == "factor":
        return replace(plain, order=-1) if any(number * n in (1, 100) for n in sizes) else plain
    if (multiple := _as_size(number, other)) is not None:
        return Statistic(number, multiple, 1)
    if role != "term":
        return plain
    is_slight = abs(number) <= _SLIP and abs(other.limit or 0) >= _FAR_SMALLER * abs(number)
    return Statistic(number, Fraction(0) if is_slight else None, other.order)


def is_close(a: Statistic, b: Statistic) -> bool:
    """Whether their gap is under six standard deviations, if they vary as much as counts do."""
    if (a.is_settled and b.is_settled) or is_lazy(a.limit) or is_lazy(b.limit):
        return a.is_close or b.is_close
    size = 1 if a.order > 0 else min([*a.sizes(), *b.sizes()], default=1)
    level = max(abs(a.limit), abs(b.limit)) if a.limit or a.order > 0 else Fraction(1, 4)
    return sign((a.limit - b.limit) ** 2 * size - 36 * level) != 1


def simplified(value: Any) -> Any:
    rational = as_rational(value) if is_sympy(value) else None
    return value if rational is None else Fraction(rational)


def sign(value: Any) -> int | None:
    """None if it cannot be proved."""
    if is_sympy(value):
        return 1 if value.is_positive else -1 if value.is_negative else 0 if value.is_zero else None
    return 1 if value > 0 else -1 if value < 0 else 0


def _power(base: Any, exponent: Any) -> Any:
    if not is_sympy(exponent) and exponent.denominator == 1:
        return None if exponent <= 0 and not sign(base) else base ** int(exponent)
    is_real = sign(base) == 1 or (sign(base) == 0 and sign(exponent) == 1)
    return simplified(to_sympy(base) ** to_sympy(exponent)) if is_real else None


def _applied(function: Callable[..., Any], a: Any, b: Any) -> Any:
    if a is None or b is None or (function is operator.truediv and not sign(b)):
        return None
    if (product := product_of_counts(function, a, b)) is not None:
        return product
    if (is_sympy(a) and is_lazy(b)) or (is_lazy(a) and is_sympy(b)):
        return None
    return simplified(_power(a, b) if function is operator.pow else function(a, b))


def combined(function: Callable[..., Any], a: Statistic, b: Statistic) -> Statistic:
    """`function` is +, -, *, / or **. A statistic with no trials is a plain number."""
    order, mean, limits = a.order, None, [a.limit, b.limit]
    is_sum = function in (operator.add, operator.sub)
    is_scaled = function is operator.mul and not a.trials
    is_scaled |= function in (operator.mul, operator.truediv) and not b.trials
    if is_sum:
        order = max(a.order, b.order)
        if a.order != b.order:  # Only a standard error is known to vanish beside an estimate.
            limits[b.order < a.order] = 0 if {a.order, b.order} == {0, -HALF} else None
    elif function is operator.pow:
        is_fixed = not b.trials or (a.order == b.order == 0)
        order = a.order * b.limit if is_fixed and a.order else a.order
        limits[1] = b.limit if is_fixed else None
    else:
        order = a.order + b.order if function is operator.mul else a.order - b.order
    if is_sum or is_scaled:
        mean = _applied(function, a.mean, b.mean)
    is_share = function is operator.truediv and not b.is_lump
    if (a.is_lump or b.is_lump) and not (is_sum or is_scaled or is_share):
        limits[0] = None
    return Statistic(
        mean,
        _applied(function, *limits),
        order,
        a.trials | b.trials,
        a.is_settled and b.is_settled,
        (function is operator.pow and b.mean == HALF) or (is_scaled and (a.is_root or b.is_root)),
        (a.is_lump or b.is_lump) and not is_sum,
        is_close=a.is_close or b.is_close,
    )


def continuous_function(name: str, own: Statistic) -> Statistic:
    """ "abs", "exp", "log", "log2" or "log10"."""
    limit, side = None, None if own.limit is None or own.is_lump else sign(own.limit)
    if name == "abs" and side is not None:
        limit = own.limit * side
    elif (
        own.order == 0
        and not is_lazy(own.limit)
        and side in ((-1, 0, 1) if name == "exp" else (1,))
    ):
        import sympy

        base = [int(name[3:])] if name[3:] else []
        limit = simplified(getattr(sympy, name[:3])(to_sympy(own.limit), *base))
    return Statistic(None, limit, own.order, own.trials, own.is_settled)
