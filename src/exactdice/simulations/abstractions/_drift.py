"""`Drifted`: a float of which the states keep the exact value, and not the rounding errors.

Rounding can change a decision only where the exact values are level, or nearly. There the search
starts again, and keeps the float. So it does if the errors could grow other than by adding up.
"""

import math
import operator
from collections.abc import Callable, Hashable, Sequence
from fractions import Fraction
from typing import Any, NoReturn

from exactdice.functions import SymbolicInt
from exactdice.simulations.abstractions._floats import (
    Ratio,
    exact_number,
    is_float,
    is_unrounded,
    with_exact,
)
from exactdice.simulations.abstractions._lazy import (
    COMPARISONS,
    Lazy,
    Options,
    define,
    example_of,
    is_lazy,
    operation,
    plain_type_of,
    reflections,
)
from exactdice.simulations.core import Abstraction, Refinement, Refusal, Site, current
from exactdice.simulations.snapshots import Freezer, Thawer

_MARGIN = Fraction(1, 10**7)
_ORDINARY_SIZE = 10**5  # Past this, the margin grows in proportion.
_FORGETTABLE_ERROR = 1e-12
_LINEAR = ("add", "sub", "mul", "truediv")


class Drifted(Lazy):
    """`exact` is a ratio or a count, and `gain` how much the forgotten errors have been scaled.

    Where it is made from a whole count in this run, `twin` decides just as Python would.
    """

    def __init__(
        self, exact: Any, sites: frozenset[Site], plain_type: type = float, gain: Ratio = 1
    ) -> None:
        self.exact, self.sites, self.plain_type, self.gain = exact, sites, plain_type, gain
        self.size = abs(exact.constant if is_lazy(exact) else exact)
        self.twin: Any = None

    def plain(self) -> NoReturn:
        _keep_floats([self])

    def example(self) -> object:
        return self.plain_type(1)

    def frozen(self, freezer: Freezer, site: Site) -> Hashable:
        if not freezer.less:
            return (
                thawed_drift,
                freezer.value(self.exact, freezer.heap.root),
                self.sites,
                self.plain_type,
            )
        return self.plain() if self.gain > 1 else freezer.less[float](freezer, self, site)

    def answer(self, name: str, arguments: Sequence[object], options: Options) -> object:
        if name == "float" and not arguments:
            made = self._with(self.exact, float)
            made.twin = self.twin
            return made
        return self._whole_number(math.trunc) if name == "int" and not arguments else NotImplemented

    def _with(self, exact: object, plain_type: type, other: object = None) -> "Drifted":
        """The result of an operation on this, and perhaps on another."""
        both = [self, other] if type(other) is Drifted else [self]
        if is_lazy(self.exact) and not is_lazy(exact):  # The counts have cancelled.
            _keep_floats(both)
        made = Drifted(exact, self.sites | both[-1].sites, plain_type, max(x.gain for x in both))
        made.size = max(made.size, *(x.size for x in both))
        if both[1:] and not self.sites.isdisjoint(both[1].sites):
            made.gain = self.gain + both[1].gain
        return made

    def _sign(self, gap: Any, other: object = None) -> int:
        """The sign of a difference, where no rounding could change it."""
        both = [self, other] if type(other) is Drifted else [self]
        margin = _MARGIN * sum(max(x.gain, 1) * (1 + x.size // _ORDINARY_SIZE) for x in both)
        return 1 if gap > margin else -1 if gap < -margin else _keep_floats(both)

    def _whole_number(self, rounding: Callable[[Any], object]) -> Any:
        if self.twin is not None:
            whole = rounding(self.twin)
            return whole if issubclass(type(whole), (int, SymbolicInt)) else self.plain()
        if is_lazy(self.exact):
            self.plain()
        edge = self.exact - Fraction(rounding is round, 2)
        self._sign(edge - round(edge))
        return rounding(self.exact)

    def __round__(self, digits: int | None = None) -> object:
        if digits is None:
            return self._whole_number(round)
        if is_lazy(self.exact) or self.plain_type is not float:
            self.plain()
        unit = Fraction(10) ** digits
        return float(operator.mul(self, unit)._whole_number(round) / unit)

    def __bool__(self) -> bool:
        return bool(operator.ne(self, 0))

    def __neg__(self) -> object:
        return operator.mul(self, -1)

    def __pos__(self) -> object:
        return self

    def __abs__(self) -> object:
        return -self if self._sign(self.exact) < 0 else self


def _keep_floats(values: list[Drifted]) -> NoReturn:
    for value in values:
        if is_lazy(value.exact):
            value.exact.plain()
    sites = frozenset[Site]().union(*(value.sites for value in values))
    if sites and all(site.keeps_floats for site in sites):
        raise Refusal(
            "rounding could decide this, and how a stored result was rounded has not been kept",
            "Count in whole numbers, such as cents, or decide it in the trial",
        )

    def apply() -> None:
        for site in sites:
            site.keeps_floats = True

    raise Refinement(apply)


def thawed_drift(
    thawer: Thawer, exact: Hashable, sites: frozenset[Site], plain_type: type
) -> Drifted:
    return Drifted(thawer.one(exact), sites, plain_type)


def _linear_form(value: Any) -> Any:
    """The exact value of a count, a drifted float, or a number that is all but exact. Else None."""
    if type(value) is Drifted:
        return value.exact
    if issubclass(type(value), SymbolicInt):
        return value.as_ratio()
    exact = exact_number(value)
    return exact if exact is None or not is_float(value) or _is_near(value, exact) else None


def _is_near(value: float, exact: Ratio) -> bool:
    return abs(value - float(exact)) <= _FORGETTABLE_ERROR * max(abs(value), 1)


def _arithmetic(name: str) -> Callable[..., object]:
    is_reflected = name not in _LINEAR
    function = operation(name[is_reflected:])

    def apply(own: object, other: object) -> Any:
        return function(other, own) if is_reflected else function(own, other)

    def method(self: Drifted, other: Any) -> object:
        if (number := _linear_form(other)) is None:
            return NotImplemented if is_lazy(other) else self.plain()
        scales = function in (operator.mul, operator.truediv)
        kind = type(apply(self.example(), example_of(other)))
        if not issubclass(kind, float) or (
            scales and (is_lazy(other) or name == "rtruediv" or not number)
        ):
            self.plain()
        made = self._with(apply(self.exact + Fraction(0), number), kind, other)
        if scales:
            made.gain = abs(apply(Fraction(self.gain), number))
        if self.twin is not None and not is_lazy(other):
            made.twin = apply(self.twin, float(other) if is_float(other) else number)
        return made

    return method


def _comparison(name: str) -> Callable[..., object]:
    test = operation(name)

    def method(self: Drifted, other: Any) -> object:
        if other is None or type(other) is str or (is_float(other) and not math.isfinite(other)):
            return test(self.example(), other)
        number = Fraction(other) if is_float(other) else _linear_form(other)
        if number is None:
            return NotImplemented if is_lazy(other) else self.plain()
        truth = type(test(self.example(), example_of(other)))
        if self.twin is not None and not is_lazy(other):
            return truth(test(self.twin, number))
        return truth(test(self._sign(self.exact - number, other), 0))

    return method


define(Drifted, [*_LINEAR, *reflections(_LINEAR)], _arithmetic)
define(Drifted, COMPARISONS, _comparison)
define(
    Drifted,
    ["floor", "ceil", "trunc"],
    lambda name: lambda self: self._whole_number(operation(name)),
)


def can_drift(value: float, site: Site) -> bool:
    """Whether the states may forget how a float has been rounded."""
    exact = exact_number(value)
    is_allowed = not site.keeps_floats and current().settings.allows(Abstraction.DRIFT)
    return is_allowed and exact is not None and _is_near(value, exact)


def regrouped_sum(total: Any, term: Any, site: Site) -> object:
    """`total + term`, where Python would add in another order or way. None if that matters.

    It does not for whole numbers and ratios. Floats that round give a `Drifted`.
    """
    rounded = [x for x in (total, term) if is_float(x) and not is_unrounded(x)]
    if not (rounded or Drifted in (type(total), type(term))):
        result = total + term
        return with_exact(operator.add, result, total, term) if is_float(result) else result
    if site.keeps_floats or current().searching or not all(can_drift(x, site) for x in rounded):
        return None
    total, term = (
        Drifted(exact_number(x), frozenset([site]), plain_type_of(x), 0)
        if any(x is y for y in rounded)
        else x
        for x in (total, term)
    )
    if type(result := total + term) is Drifted:
        result.sites, result.twin = result.sites | {site}, None
    return result
