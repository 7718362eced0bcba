"""The decimal of any value: a fraction, an interval, or a constant that is known by its bounds."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any, NamedTuple

from exactdice.arithmetic import Exact, Interval, brief
from exactdice.errors import InputError
from exactdice.rendering import (
    Bounds,
    Rounded,
    fixed,
    magnitude,
    round_outward,
    significant,
    trimmed,
)
from exactdice.writing._citable import enclosure, worked_out


class Precision(NamedTuple):
    """So many decimal `places` or, if that is None, so many significant `digits`."""

    digits: int
    places: int | None = None
    percent: bool = False

    def rounded(self, number: Fraction) -> Rounded:
        if self.places is None:
            return significant(number, self.digits, percent=self.percent)
        return fixed(number, self.places, percent=self.percent)

    def decimal(self, value: Exact | Interval) -> Rounded | Bounds | None:
        """A value rounded, or an interval's ends if they round apart. None if it has symbols."""
        shown = next(filter(None, map(self._common, self.enclosures(value))), None)
        return self.bounds(value) if shown is None and isinstance(value, Interval) else shown

    def enclosures(self, value: Exact | Interval) -> Iterator[Interval]:
        """Ever tighter bounds on a value, or none if it cannot be evaluated."""
        if isinstance(value, (Fraction, Interval)):
            yield enclosure(value, 0)
        elif not _has_symbols(value) and (constant := worked_out(value)) is not None:
            digits = self.digits
            if self.places is not None:
                digits = self.places + max(magnitude(enclosure(constant, 5).high), 0)
            yield from (enclosure(constant, digits + more) for more in (10, 100, 1000))

    def bounds(self, interval: Interval) -> Bounds:
        """An interval's ends, rounded outward."""

        def outward(end: Fraction, up: bool) -> Rounded:
            if self.places is not None:
                shown = round_outward(end, -self.places, up=up, percent=self.percent)
                return shown._replace(plain=True)
            last = magnitude(end) + 2 * self.percent - self.digits + 1
            return trimmed(round_outward(end, last, up=up, percent=self.percent))

        return Bounds(outward(interval.low, False), outward(interval.high, True))

    def _common(self, bounds: Interval) -> Rounded | None:
        """The decimal that everything within the bounds rounds to, if there is one."""
        low = self.rounded(bounds.low)
        if bounds.low == bounds.high:
            return low
        high = self.rounded(bounds.high)
        if trimmed(low)[:2] != trimmed(high)[:2] or bounds.low < 1 == bounds.high:
            return None
        if (low.relation == ">") != (high.relation == ">"):
            return None
        shown = min(low, high, key=lambda end: end.exponent)
        return shown._replace(relation="≈") if shown.relation == "=" else shown


def _has_symbols(formula: Any) -> bool:
    return bool(formula.free_symbols)


def no_decimal(value: Exact) -> InputError:
    """The error for a formula that `Precision` cannot round."""
    if _has_symbols(value):
        return InputError(
            f"the formula {brief(value)} has no decimal", remedy="give its symbols values with subs"
        )
    return InputError(
        f"the digits of {brief(value)} could not be settled",
        remedy="simplify it, or give an Interval that holds it",
    )
