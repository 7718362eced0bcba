"""The range in which 99 simulations in 100 would put a proportion or a mean."""

from fractions import Fraction
from math import isqrt
from typing import NamedTuple

from exactdice.arithmetic import Interval, Number, brief, to_integer, to_rational
from exactdice.checking.figures import Figure, Span
from exactdice.dice import Die, Fractional, top_and_bottom
from exactdice.errors import InputError, LimitError
from exactdice.kernels.finite import likely_counts
from exactdice.limits import limits, memory_limit
from exactdice.rendering import in_units, magnitude, round_outward, scaled, significant

_NORMAL_QUANTILE = Fraction("2.57582930354890076")  # The standard normal is above it 1 time in 200.
_MOST_TRIALS = 10**30
_TAIL = Fraction(1, 200)
_MOST_BYTES = 2**25  # A sum of this size takes a fraction of a second.
_MOST_UNBOUNDED = 100  # A sum of unbounded rolls is lazy, so no estimate would refuse a slow one.


class ReportedTrials(NamedTuple):
    """So many trials: of a mean if there is a variance, and otherwise of a proportion."""

    trials: int
    variance: Fraction | int | None
    known_range: tuple[Fraction, Fraction] | None = None  # That of a mean, if it was worked out.

    def range(self, exact: Fraction) -> tuple[Fraction, Fraction]:
        """The exact binomial range of a proportion, and for a mean the known or the normal one."""
        if self.known_range:
            return self.known_range
        if self.variance is not None:
            reach = _NORMAL_QUANTILE * _root(Fraction(self.variance) / self.trials)
            return exact - reach, exact + reach
        least, most = likely_counts(min(max(exact, Fraction(0)), Fraction(1)), self.trials)
        return Fraction(least, self.trials), Fraction(most, self.trials)

    def _ranges(self, bounds: Interval) -> list[tuple[Fraction, Fraction]]:
        """The range at each end of the bounds, which are usually one number."""
        first = self.range(bounds.low)
        return [first, first if bounds.low == bounds.high else self.range(bounds.high)]

    def could_print(self, span: Span, bounds: Interval) -> bool | None:
        """Whether the range meets `span`. None if the bounds are too wide to tell."""
        first, last = self._ranges(bounds)
        if span.holds(first[0], last[1]) is False:
            return False
        return None if False in (span.holds(*first), span.holds(*last)) else True

    def describe(self, figure: Figure, bounds: Interval) -> str:
        """The range and its method, in words."""
        (low, _), (_, high) = self._ranges(bounds)
        percent = figure.is_percent
        if low == high:
            ends = significant(low, 6, percent=percent).digits()
        else:
            last = magnitude(high - low) + 2 * percent - 1
            if figure.numeral and not figure.form.is_ratio:  # No coarser than the figure itself.
                last = max(min(last, figure.numeral.exponent), last - 6)
            ends = " to ".join(
                round_outward(end, last, up=up, percent=percent)._replace(relation="=").digits()
                for end, up in ((low, False), (high, True))
            )
        count = f"{self.trials:,} trial{'s' * (self.trials > 1)}"
        if self.variance is None:
            return f"the 99% range for a proportion in {count} ({ends}, exact binomial)"
        method = "exact" if self.known_range else "by the normal approximation"
        return f"the 99% range for a mean of {count} ({ends}, {method})"

    def require_fit(self, bounds: Interval) -> None:
        """Refuse to treat as a proportion what cannot be one."""
        if self.variance is None and (bounds.high < 0 or bounds.low > 1):
            raise InputError(
                "the exact value is not between 0 and 1, so it is not a proportion",
                remedy="for a simulated mean, give the variance of one trial as variance=",
                option="variance",
            )


def simulation(trials: Number | None, variance: Number | None) -> ReportedTrials | None:
    """A user's `trials=` and `variance=`."""
    if trials is None:
        if variance is not None:
            cause = "a variance describes a simulation"
            raise InputError(cause, remedy="give its size too, as trials=", option="trials")
        return None
    count = to_integer(trials, "trials", least=1)
    if count > _MOST_TRIALS:
        cause = f"no simulation has {brief(count)} trials"
        raise InputError(cause, remedy="leave trials= out", option="trials")
    spread = None if variance is None else to_rational(variance, "the variance")
    if spread is not None and spread < 0:
        raise InputError(f"the variance must be 0 or more, not {brief(spread)}")
    return ReportedTrials(count, spread)


def simulation_of(trials: Number, roll: Fractional) -> ReportedTrials:
    """So many trials of a known roll. Their mean gets its exact range, unless they are too many.

    >>> from exactdice import d
    >>> simulation_of(10, d(100).map(lambda n: 1000 * (n == 1))).known_range
    (Fraction(0, 1), Fraction(100, 1))
    """
    run = simulation(trials, roll.variance())
    assert run is not None
    top, bottom = top_and_bottom(roll)
    if not isinstance(top, Die) and run.trials > _MOST_UNBOUNDED:
        return run
    try:
        with limits(memory=min(memory_limit(), _MOST_BYTES)):
            total = run.trials @ top
            low, high = -(-total).quantile(1 - _TAIL), total.quantile(1 - _TAIL)
    except LimitError:
        return run
    scale = bottom * run.trials
    return run._replace(known_range=(Fraction(low, scale), Fraction(high, scale)))


def _root(number: Fraction) -> Fraction:
    """A square root, to 20 digits."""
    last = magnitude(number) // 2 - 20
    return scaled(isqrt(in_units(number, 2 * last)[0]), last)
