"""A figure against a number or an interval: its status, and the sentence that explains it."""

from fractions import Fraction
from typing import cast

from exactdice.arithmetic import Exact, Interval, brief, digit_count
from exactdice.checking.figures import Figure
from exactdice.checking.verdicts._sampling import ReportedTrials
from exactdice.checking.verdicts._slips import likely_slip
from exactdice.checking.verdicts._verdict import Finding, Status, clipped
from exactdice.errors import FigureError, InputError
from exactdice.rendering import exact_text, magnitude, significant
from exactdice.writing import cite, enclosure, exact_value, worked_out

_MOST_DIGITS = 40


def judge(
    exact: Exact | Interval,
    text: str,
    readings: list[tuple[str, Figure]],
    trials: ReportedTrials | None,
) -> Finding:
    """The finding on the first reading of `text`, unless only another reading would be right."""
    (mark, figure), *others = readings
    status, bounds = _decide(exact, figure, trials)
    if status is None:
        raise InputError(
            f"the interval {bounds} is too wide to decide whether {clipped(text)} is right",
            remedy="narrow it, with a larger digits= where it was computed",
        )
    for other_mark, other in others if status == "wrong" else ():
        if _decide(exact, other, trials)[0] == "wrong":
            continue
        remedy = "write a fraction without spaces in its numbers, and a power with ^"
        if other_mark != mark:
            remedy = f'say which is meant with decimal="{other_mark}" or decimal="{mark}"'
        raise FigureError(
            f"{brief(text)} has two readings, and is wrong as {_plain(figure)} but agrees as "
            f"{_plain(other)}",
            remedy=remedy,
            option="decimal" * (other_mark != mark),
        )
    return _finding(status, exact, bounds, text, figure, trials)


def _plain(figure: Figure) -> str:
    return clipped(figure.spell(figure.value) or exact_text(figure.value, "text"))


def _decide(
    exact: Exact | Interval, figure: Figure, trials: ReportedTrials | None
) -> tuple[Status | None, Interval]:
    """The status, and the bounds on the exact value that settled it."""
    if isinstance(exact, (Fraction, Interval)):
        bounds = enclosure(exact, 0)
        return _status(figure, bounds, trials), bounds
    if exact.free_symbols:
        raise InputError(
            f"the exact value {brief(exact)} has symbols, and the figure has none",
            remedy="give them values with subs, or pass the printed formula as a SymPy expression",
        )
    value = worked_out(exact)
    if value is None:
        cause = f"{brief(exact)} has no closed form"
        raise InputError(cause, remedy="give an Interval that holds it")
    if not isinstance(value, Fraction):
        import sympy

        digits = digit_count(figure.value.numerator) + digit_count(figure.value.denominator)
        digits = max(figure.digits, 0 if figure.numeral else digits) + _MOST_DIGITS
        for bounds in (enclosure(value, digits * times) for times in (1, 4, 16)):
            if figure.value not in bounds and (status := _status(figure, bounds, trials)):
                return status, bounds
        # So close an agreement means a fraction in disguise, such as (1 + √2)(1 - √2).
        value = exact_value(sympy.simplify(value), "the exact value")
        if not isinstance(value, Fraction):
            return _status(figure, bounds, trials), bounds
    return _decide(value, figure, trials)


def _status(figure: Figure, bounds: Interval, trials: ReportedTrials | None) -> Status | None:
    """The first status that applies, or None if the bounds are too wide to tell."""
    low, high = bounds.low, bounds.high
    if trials:
        trials.require_fit(bounds)
    if low == high == figure.value and low in figure.side and not figure.is_bound:
        return "exact"
    if not (figure.numeral or figure.is_bound) and low < high and low <= figure.value <= high:
        return None
    for status, span in figure.spans():
        if (held := span.holds(low, high)) is not False:
            return cast(Status, status) if held else None
    if trials and (figure.numeral or figure.is_tally):
        likely = trials.could_print(figure.rounded(), bounds)
        return None if likely is None else "sampling" if likely else "wrong"
    return "wrong"


def _finding(
    status: Status,
    exact: Exact | Interval,
    bounds: Interval,
    text: str,
    figure: Figure,
    trials: ReportedTrials | None,
) -> Finding:
    spelt = figure.spell(bounds.low)
    if bounds.low != bounds.high and spelt != figure.spell(bounds.high):
        spelt = None
    if status == "rounded" and spelt:  # An exact half may have gone either way.
        spelt = figure.spell(figure.value)
    value = _cited(exact, bounds, figure, status)
    truth = f"the exact value is {value}"
    if isinstance(exact, Interval):
        truth = f"the true value is {'in ' * value.startswith('[')}{value}"
    elif status == "wrong":
        truth += _small_difference(bounds.low, figure)
    both = (
        f"the right figure is {clipped(spelt)}, and {truth}" if spelt and spelt != value else truth
    )
    slip = likely_slip(figure, bounds.low) if status == "wrong" else None
    if status == "exact":
        rest = "is exact" if value.split(" = ")[0] == text.strip() else f"is exact: {truth}"
    elif status == "rounded":
        rest = f"is {'a true bound' if figure.is_bound else 'correctly rounded'}: {truth}"
    elif status == "float":
        rest = f"is right but for floating-point error: {both}"
    elif status == "truncated":
        rest = f"is cut off rather than rounded: {both}"
    elif trials is None:
        rest = f"is wrong: {both}"
    elif figure.numeral or figure.is_tally:
        side = "within" if status == "sampling" else "wrong, outside"
        rest = f"is {side} {trials.describe(figure, bounds)}: {both}"
    else:
        rest = f"is wrong as an exact fraction (write a simulated one as a decimal): {both}"
    sentence = f"{clipped(text)} {rest}" + f"; {slip}" * bool(slip) + "."
    if spelt is None:
        is_fraction = isinstance(exact, Fraction)
        spelt = exact_text(exact, "text", full=len(text) > 60) if is_fraction else value
    return Finding(status, text.strip(), exact, spelt, slip, sentence)


def _cited(exact: Exact | Interval, bounds: Interval, figure: Figure, status: Status) -> str:
    """The exact value, as a percentage if the figure is one, and to a few more digits than it.

    Beside a figure that is not right, it has the digits that tell it from any value that would be.
    """
    digits, whole = max(6, figure.digits + 2), magnitude(bounds.high) + 1
    if whole < 16:  # Rather than a power of ten, for a number that can be read without one.
        digits = max(digits, whole + 1)
    if status in ("wrong", "truncated"):
        ends = (end for end in figure.rounded()[:2] if end is not None)
        gaps = (max(bounds.low - end, end - bounds.high) for end in ends)
        digits = max([digits, *(whole - magnitude(gap) + 1 for gap in gaps if gap > 0)])
    return clipped(cite(exact, digits=min(digits, _MOST_DIGITS), percent=figure.is_percent))


def _small_difference(exact: Fraction, figure: Figure) -> str:
    """A clause on how far the value is from the figure, if five digits would not show it."""
    gap = exact - figure.value
    if not gap or abs(gap) * 10**5 > abs(exact):
        return ""
    size = significant(abs(gap), 2, percent=figure.is_percent).digits()
    return f", which is {size} {'more' if gap > 0 else 'less'}"
