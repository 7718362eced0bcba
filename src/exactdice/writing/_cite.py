"""`cite` and `repeating`: one value, ready to paste into a write-up."""

from fractions import Fraction
from typing import Literal, TypeAlias, get_args

from exactdice.arithmetic import Interval, Number, expansion, int_text, to_integer, to_rational
from exactdice.errors import InputError, LimitError
from exactdice.limits import require_memory, state_limit
from exactdice.rendering import (
    PROSE_STYLES,
    Bounds,
    Rounded,
    check_choice,
    check_style,
    exact_text,
    is_long,
)
from exactdice.writing._chances import chance_text
from exactdice.writing._citable import Citable, exact_value
from exactdice.writing._rounding import Precision, no_decimal

Form: TypeAlias = Literal["decimal", "fraction", "one in", "odds"]

_DIGITS = 6
_RELATIONS = {("≈", "latex"): r"\approx", (">", "html"): "&gt;"}
_PERIODS = {"latex": r"\overline{%s}", "html": '<span style="text-decoration:overline">%s</span>'}


def cite(
    value: Citable,
    *,
    style: str = "text",
    digits: int = 6,
    percent: bool = False,
    full: bool = False,
    places: int | None = None,
    form: Form | None = None,
) -> str:
    r"""A number, a formula or an `Interval`, followed by its decimal; or in just one `form`.

    `style` is "text", "markdown", "latex" (for maths mode) or "html". The decimal has `digits`
    significant digits, or so many decimal `places`, with halves rounded away from zero, and follows
    `=` only if it is exact. It gains digits rather than show a false 0, or a number under 1 as 1.
    A fraction of over 60 digits keeps only its ends, and says how long it is, unless `full`.

    `form` is "decimal", "fraction", or for a chance "one in" or "odds".

    >>> from fractions import Fraction
    >>> cite(Fraction(837242, 52117))
    '837242/52117 ≈ 16.0647'
    >>> print(cite(Fraction(1, 8), percent=True, style="latex"))
    \frac{1}{8} = 12.5\%
    >>> [cite(Fraction(5, 54), form=form, places=2) for form in ("decimal", "one in", "odds")]
    ['0.09', '1 in 10.80', '9.80 to 1 against']
    """
    check_style(style, PROSE_STYLES)
    precision = _precision(digits, places, percent, form)
    value = exact_value(value, "the value to cite")
    if form in ("one in", "odds"):
        return chance_text(value, precision, style, as_odds=form == "odds")
    if form == "fraction":
        if isinstance(value, Interval):
            raise InputError("an Interval has no exact fraction", remedy='use form="decimal"')
        return exact_text(value, style, full=full)
    needs_decimal = percent or (form and places)
    is_whole = (
        isinstance(value, Fraction) and value.denominator == 1 and (full or not is_long(value))
    )
    if is_whole and not needs_decimal:
        return exact_text(value, style)
    shown = precision.decimal(value)
    if shown is None:
        if form:
            raise no_decimal(value)
        return exact_text(value, style)
    if form or isinstance(shown, Bounds):
        return shown.standalone(style)
    related = _related(shown, style)
    return (
        related
        if isinstance(value, Interval)
        else f"{exact_text(value, style, full=full)} {related}"
    )


def _precision(digits: int, places: int | None, percent: bool, form: Form | None) -> Precision:
    digits = to_integer(digits, "digits", least=1)
    if places is not None:
        places = to_integer(places, "places", least=0)
        if digits != _DIGITS:
            raise InputError("digits and places both set the rounding", remedy="give only one")
    if form is not None and check_choice(form, get_args(Form), "form") != "decimal" and percent:
        raise InputError(f'the form "{form}" has no percentage', remedy="leave percent= out")
    require_memory(16 * (places or digits), "a decimal of so many digits")
    return Precision(digits, places, percent)


def _related(shown: Rounded, style: str) -> str:
    return f"{_RELATIONS.get((shown.relation, style), shown.relation)} {shown.digits(style)}"


def repeating(value: Number, *, style: str = "text") -> str:
    r"""The whole decimal of a fraction, with its period marked.

    The period is in brackets in "text" and "markdown", and under a bar in "latex" and "html".
    Each of its digits is a state of the long division, so `limits(states=...)` bounds its length.

    >>> from fractions import Fraction
    >>> repeating(Fraction(1, 6)), repeating(Fraction(1, 8))
    ('0.1(6)', '0.125')
    >>> print(repeating(Fraction(-22, 7), style="latex"))
    -3.\overline{142857}
    """
    check_style(style, PROSE_STYLES)
    number = Fraction(to_rational(value, "the value to write as a repeating decimal"))
    whole = abs(number.numerator) // number.denominator
    parts = expansion(abs(number) - whole, state_limit())
    if parts is None:
        raise LimitError(
            f"the period has more than {state_limit():,} digits, which is the limit on states",
            remedy="Round it with `cite`, or raise the limit: `with exactdice.limits(states=...):`",
            option="states",
        )
    before, period = parts
    after = before + (_PERIODS.get(style, "(%s)") % period if period else "")
    return "-" * (number < 0) + int_text(whole) + "." * bool(after) + after
