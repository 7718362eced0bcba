"""`SampleFigure`: a number that a script has computed from its trials as a whole."""

import math
import operator
import re
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple

from exactdice.arithmetic import is_formula, is_sympy
from exactdice.simulations.abstractions import (
    COMPARISONS,
    Lazy,
    Options,
    Unknown,
    define,
    exact_number,
    is_lazy,
    is_unknown,
    linear_value,
    mark,
    operation,
    plain_type_of,
    reflections,
    tagged,
)
from exactdice.simulations.core import Site, current
from exactdice.simulations.samples._asymptotics import (
    HALF,
    Statistic,
    combined,
    constant_beside,
    continuous_function,
    is_close,
    sign,
    tending_to,
)
from exactdice.simulations.samples._ledger import ledger, no_value, note_decision, unfollowed
from exactdice.simulations.snapshots import Freezer, Thawer, is_array

SURE_TO_BE_SEEN = 5  # So many are expected of a result that a run is taken to show it.
RARE = "it turns on whether a rare result came up"
_MANY_TRIALS, _MANY_HITS, _STEPS_IN_A_FINE_ROUNDING = 100, 10, 20
_ARITHMETIC = ("add", "sub", "mul", "truediv", "pow")
_POWER_OF_TEN = re.compile("(1/)?10*")
GROWS = (
    "it grows with the trials, and is no plain total, so it has neither an exact mean nor a limit"
)
_NO_LIMIT = "it is no plain total or average, and no limit of it is known"
_TIED = "it turns on two figures that have the same limit"


class Rounding(NamedTuple):
    """What the script has made of a figure for display. `step` is the unit that it rounds to."""

    shown: float
    step: Fraction
    offset: Fraction
    """The boundaries are at (k + offset) x step."""


class SampleFigure(Lazy):
    def __init__(
        self, statistic: Statistic, plain_type: type = float, rounding: Rounding | None = None
    ) -> None:
        self.statistic, self.plain_type, self.rounding = statistic, plain_type, rounding

    def value(self) -> tuple[str, Any] | Unknown:
        """("mean" or "limit", the exact value), or why it has neither."""
        own = self.statistic
        if own.mean is not None and not ledger().was_close:
            return "mean", own.mean
        if own.mean is not None and (own.limit is None or own.order):
            return no_value("it has no limit, and its mean may turn on a close decision above")
        if own.limit is None or own.order != 0 or (type(own.limit) is Fraction and not own.limit):
            own.require_no_repetition()
        if own.limit is not None and own.order in (0, -HALF):
            return "limit", Fraction(0) if own.order else own.limit
        return no_value(GROWS if own.order > 0 else _NO_LIMIT)

    def without_mean(self) -> "SampleFigure":
        return SampleFigure(replace(self.statistic, mean=None), self.plain_type, self.rounding)

    def is_coarsely_rounded(self) -> bool:
        own = self.statistic
        value = own.limit if own.mean is None else own.mean
        if self.rounding is None or type(value) is not Fraction:
            return False
        step = self.rounding.step
        return bool(value % step) and step >= 1 and abs(value) < _STEPS_IN_A_FINE_ROUNDING * step

    def shown(self) -> Any:
        """The nearest value of the type that the script would have."""
        if not isinstance(found := self.value(), tuple):
            return found
        value: Any = found[1] if self.rounding is None else self.rounding.shown
        if self.plain_type not in (int, float) or (is_formula(value) and value.free_symbols):
            return value
        return int(round(value)) if self.plain_type is int else float(value)  # noqa: RUF046

    def in_transcript(self, function: Callable[..., str], spec: str) -> str:
        if is_unknown(shown := self.shown()):
            return super().in_transcript(function, spec)
        if self.plain_type is int and not self.rounding and spec.endswith((*"eEfFgG%",)):
            shown = SampleFigure(self.statistic).shown()
        is_plain = function is format and not is_sympy(shown)
        return mark(
            self, format(shown, spec) if is_plain else str(shown) if spec else function(shown)
        )

    def read_back(self, text: str, name: str) -> object:
        """`float` or `int` of its text."""
        number = re.fullmatch(r"\s*-?\d+\.?(\d*)\s*", text)
        return round(self, len(number[1]) if name == "float" else None) if number else self._lost()

    def _lost(self) -> Unknown:
        found = self.value()
        return found if isinstance(found, Unknown) else unfollowed("this use of a figure")

    def plain(self) -> Any:
        own = self.unrounded()
        if not own.is_settled or own.limit is None or own.order != 0:
            self._lost().plain()
        limit = self.addend()
        note_decision(is_close=own.is_close)
        if type(limit) is not Fraction:
            return limit
        return int(limit) if self.plain_type is int else tagged(float(limit), limit)

    def addend(self) -> Any:
        own = self.unrounded()
        if own.limit is None or own.order != 0 or is_sympy(own.limit):
            unfollowed("this use of a figure in a trial").plain()
        ledger().reads_limits = True
        return own.limit

    def example(self) -> object:
        return self.plain_type(1) if self.plain_type in (int, float, bool) else self.plain()

    def frozen(self, freezer: Freezer, site: Site) -> Hashable:
        limit = self.statistic.limit
        rest = replace(self.statistic, limit=None), self.plain_type, self.rounding
        return _thawed, freezer.value(limit, freezer.heap.root), *rest

    def attribute(self, name: str) -> object:
        if name in ("round", "item", "astype"):
            return partial(method, f"numpy.{name}", self)
        return (
            unfollowed(f"`{name}` of a figure")
            if hasattr(Fraction, name)
            else super().attribute(name)
        )

    def answer(self, name: str, arguments: Sequence[Any], options: Options) -> object:
        return ledger().apply(name, [self, *arguments], options)

    def unrounded(self) -> Statistic:
        """What further arithmetic sees. If it has been rounded, that is the rounded limit."""
        own, rounding = self.statistic, self.rounding
        if rounding is None:
            return own
        if own.limit is None or own.order != 0:
            return Statistic(None, None, own.order, own.trials)
        place = own.limit / rounding.step - rounding.offset
        is_clear = is_sympy(place) or place.denominator > 1 or own.is_settled
        limit = round(rounding.shown / rounding.step) * rounding.step if is_clear else None
        return replace(tending_to(limit, own.trials, is_settled=True), is_close=not own.is_settled)

    def rounded(self, function: Callable[..., Any], *digits: Any) -> object:
        if self.plain_type is not float and not any(x < 0 for x in digits):
            return self if self.plain_type is int else function(self.plain(), *digits)
        if not current().searching:
            return unfollowed("rounding a figure in a trial")
        own = SampleFigure(self.unrounded())
        if not isinstance(found := own.value(), tuple):
            return found
        step, value = Fraction(10) ** -sum(digits), found[1]
        shown = function(value if type(value) is Fraction and not digits else own.shown(), *digits)
        rounding = Rounding(shown, step, HALF * (function is round))
        return SampleFigure(own.statistic, self.plain_type if digits else int, rounding)

    def __round__(self, digits: int | None = None) -> Any:
        return self.rounded(round, *[digits] * (digits is not None))

    def __bool__(self) -> bool:
        return bool(self.plain() if self.plain_type not in (int, float) else operator.ne(self, 0))

    def __neg__(self) -> Any:
        return operator.mul(self, -1)

    def __pos__(self) -> "SampleFigure":
        return self

    def __abs__(self) -> "SampleFigure":
        return SampleFigure(continuous_function("abs", self.unrounded()), self.plain_type)

    def __floordiv__(self, other: object) -> object:
        return _floored(operator.truediv(self, other), self, other)

    def __rfloordiv__(self, other: object) -> object:
        return _floored(operator.truediv(other, self), self, other)

    def __hash__(self) -> int:
        return hash(self.plain())


def _thawed(thawer: Thawer, limit: Hashable, own: Statistic, *rest: Any) -> SampleFigure:
    return SampleFigure(replace(own, limit=thawer.one(limit)), *rest)


def method(name: str, /, *arguments: object, **options: object) -> object:
    """A method of an array, which is the library's function of that name."""
    found = ledger().apply(name, arguments, options)
    is_known = found is not NotImplemented
    return found if is_known else unfollowed(f"this use of `{name.rpartition('.')[2]}`").plain()


def _floored(quotient: Any, *operands: object) -> object:
    if type(quotient) is not SampleFigure or is_unknown(whole := quotient.rounded(math.floor)):
        return quotient
    assert isinstance(whole, SampleFigure)
    return SampleFigure(whole.statistic, _kind(operands), whole.rounding)


def _kind(operands: Sequence[object]) -> type:
    kinds = map(plain_type_of, operands)
    return float if any(issubclass(kind, (float, Fraction)) for kind in kinds) else int


def statistic_beside(value: Any, other: Statistic, role: str = "term") -> Statistic | None:
    """Any number as a statistic, or None."""
    if type(value) is SampleFigure:
        own = value.unrounded()
        return replace(own, limit=Fraction(own.limit)) if type(own.limit) is bool else own
    if is_lazy(value):
        count = linear_value(value)
        return None if count is None else Statistic(None, count, 0, is_settled=True)
    return constant_beside(value, other, role)


def _is_number(value: object) -> bool:
    kind = plain_type_of(value)
    return hasattr(kind, "__float__") and not hasattr(kind, "__len__")


def _with_array(name: str, figure: SampleFigure, other: object) -> object:
    if not is_array(other):
        return NotImplemented
    return getattr(ledger().apply("numpy.array", [[figure] * len(other)], {}), f"__{name}__")(other)  # type: ignore[arg-type]


def _arithmetic(name: str) -> Callable[..., object]:
    is_reflected = name not in _ARITHMETIC
    function = operation(name[is_reflected:])
    role = {"mul": "factor", "rmul": "factor", "truediv": "divisor", "rtruediv": "dividend"}

    def apply(self: SampleFigure, other: Any) -> object:
        if function is operator.mul and type(other) is str and self.plain_type is int:
            return shown if is_unknown(shown := self.shown()) else other * shown
        if not _is_number(self):
            return function(*(self.plain(), other)[:: -1 if is_reflected else 1])
        if not _is_number(other) or is_unknown(other):
            return _with_array(name, self, other)
        scale = None if is_lazy(other) else exact_number(other)
        is_scaled = name in ("mul", "rmul", "truediv") and bool(_POWER_OF_TEN.fullmatch(str(scale)))
        kind = float if function is operator.truediv else _kind([self, other])
        is_scaled = is_scaled and self.statistic.order == 0 and not self.is_coarsely_rounded()
        if (rounding := self.rounding) and is_scaled:
            shown, step = function(rounding.shown, other), function(rounding.step, scale)
            scaled = combined(function, self.statistic, Statistic(scale, scale, 0, is_settled=True))
            return SampleFigure(scaled, kind, rounding._replace(shown=shown, step=step))
        own = statistic_beside(self, self.statistic)
        assert own is not None
        if function is operator.pow and scale is not None:
            given: Statistic | None = Statistic(
                Fraction(scale), Fraction(scale), 0, is_settled=True
            )
            kind = float if scale < 0 else kind
        else:
            given = statistic_beside(other, own, role.get(name, "term"))
        if given is None:
            return no_value("it is computed with a float whose exact value is not known")
        return SampleFigure(combined(function, *(own, given)[:: -1 if is_reflected else 1]), kind)

    return apply


def side_of(figure: SampleFigure, other: Any) -> Any:
    """(the sign of a figure less another number in the limit, whether it is close), or why not."""
    own = statistic_beside(figure, figure.statistic)
    assert own is not None
    if (given := statistic_beside(other, own)) is None:  # It is a float, and so is near enough.
        given = Statistic(None, Fraction(other) if math.isfinite(other) else None, 0)
        if given.limit is None:
            return -1 if other > 0 else 1, False
    gap = combined(operator.sub, own, given)
    if current().searching and (ledger().is_sorting or current().hidden is not None):
        side = sign(gap.limit if gap.mean is None else gap.mean) if gap.limit is not None else None
        note_decision(is_tie=side == 0)
        return no_value(_NO_LIMIT) if side is None else (side, False)
    is_guard = given.mean == 0 and gap.order == 1 and (gap.limit or 0) >= _MANY_HITS
    if not is_guard:
        gap.require_no_repetition()
        if min(gap.sizes(), default=0) < _MANY_TRIALS:
            return no_value("it turns on how a few trials came out")
    if gap.limit is None or (side := sign(gap.limit)) is None:
        return no_value("it turns on a figure whose limit is not known")
    if not (side or gap.is_settled):
        return no_value(_TIED)
    if is_guard or not is_close(own, given):
        return side, False
    is_rare = gap.order == 1 and abs(own.limit) < SURE_TO_BE_SEEN
    is_an_error = own.limit == 0 and not own.is_settled
    return (
        no_value(RARE if is_rare else "it turns on the error of one run")
        if is_rare or is_an_error
        else (side, True)
    )


def _comparison(name: str) -> Callable[..., object]:
    test = operation(name)

    def compare(self: SampleFigure, other: Any) -> object:
        if not _is_number(self):
            return test(self.plain(), other)
        if not _is_number(other) or is_unknown(other):
            return _with_array(name, self, other)
        if is_unknown(found := side_of(self, other)):
            return found
        truth = test(found[0], 0)
        if not current().searching or ledger().is_sorting or current().hidden is not None:
            ledger().reads_limits = True
            return truth
        own = tending_to(truth, self.statistic.trials, is_settled=True)
        return SampleFigure(replace(own, is_close=found[1]), bool)

    return compare


define(SampleFigure, [*_ARITHMETIC, *reflections(_ARITHMETIC)], _arithmetic)
define(SampleFigure, COMPARISONS, _comparison)
define(
    SampleFigure,
    ["floor", "ceil", "trunc"],
    lambda name: lambda self: self.rounded(operation(name)),
)
