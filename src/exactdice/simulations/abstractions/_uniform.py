"""`Uniform`: a uniform float, of which no more is decided than the code has asked."""

import math
import sys
from collections.abc import Callable, Hashable, Sequence
from fractions import Fraction
from types import WrapperDescriptorType
from typing import Any, NoReturn

from exactdice.arithmetic import is_formula
from exactdice.kernels.finite import whole_weights
from exactdice.kernels.volumes import affine
from exactdice.simulations.abstractions._drawn_labels import new_label
from exactdice.simulations.abstractions._floats import is_float, required_exact, tagged
from exactdice.simulations.abstractions._lazy import (
    ARITHMETIC,
    Lazy,
    Options,
    define,
    is_lazy,
    plain_type_of,
    reflections,
)
from exactdice.simulations.abstractions._scalarsets import scalarset_of
from exactdice.simulations.abstractions._sources_of_floats import (
    UnitInterval,
    form_of_draws,
    hold,
    space_of,
)
from exactdice.simulations.abstractions._unknowns import Unknown, continuous, is_unknown
from exactdice.simulations.core import WHOLE, Abstraction, Refusal, Site, current
from exactdice.simulations.snapshots import Freezer, Thawer, is_numpy_scalar, is_users

_Terms = dict[UnitInterval, Any]
_ROUNDINGS = {"numpy.floor": math.floor, "numpy.ceil": math.ceil, "numpy.round": round}


def chance_of(value: Any) -> Any:
    """A number as a ratio, a formula as it is, and None for anything else."""
    if type(value) in (int, float, Fraction):
        return required_exact(value)
    if is_lazy(value) and (type(value) is Uniform or is_unknown(value)):
        return None
    if not is_lazy(value) and is_formula(value):
        return value
    if is_users(type(value)) and type(type(value).__gt__) is not WrapperDescriptorType:
        return None  # Python would let it make the comparison.
    if type(value).__name__ == "Decimal" and value.is_finite():
        return Fraction(value)
    if (number := required_exact(value)) is None and is_lazy(value) and not value.can_change:
        value.plain()
    return number


class Uniform(Lazy):
    """offset + the sum of scale x draw. Two with the same `recipe` are rounded alike."""

    def __init__(
        self, terms: _Terms, offset: Any = 0, plain_type: type = float, recipe: object = None
    ) -> None:
        self.terms, self.offset, self.plain_type = terms, offset, plain_type
        self.recipe = recipe or object()

    def require_kept(self) -> None:
        for draw in self.terms:
            draw.require_kept()

    def alone(self) -> tuple[UnitInterval, Any] | None:
        """Its draw and its scale, if it has just one, which has met no other."""
        first = next(iter(self.terms.items()), None)
        return first if first and first[0].space is None else None

    def frozen(self, freezer: Freezer, site: Site) -> Hashable:
        number, rest = freezer.see(self), (self.offset, self.plain_type)
        if self.terms and not self.alone():
            hold(freezer, self, number, space_of(self.terms))
            return _thawed, (), 0, *rest[1:]
        return _thawed, tuple([(freezer.value(x, site), s) for x, s in self.terms.items()]), *rest

    def plain(self) -> NoReturn:
        self.require_kept()
        continuous("a uniform float that is used in this way").plain()

    def described(self, show: Callable[[object], str]) -> str:
        if (alone := self.alone()) is None or is_formula(
            alone[0].low + alone[0].high + self.offset
        ):
            return "<a float>"
        draw, scale = alone
        low, high = sorted(self.offset + scale * end for end in (draw.low, draw.high))
        return f"<from {low} to {high}>"

    def example(self) -> object:
        return self.plain_type(0.5)

    def answer(self, name: str, arguments: Sequence[object], options: Options) -> object:
        if arguments or options:
            return NotImplemented
        if name in ("int", "math.floor") and (label := self._as_label()) is not None:
            return label
        if name in _ROUNDINGS:
            return sys.modules["numpy"].float64(_ROUNDINGS[name](self))  # type: ignore[operator]
        return (
            Uniform(self.terms, self.offset, float, self.recipe)
            if name == "float"
            else NotImplemented
        )

    def _as_label(self) -> object:
        """Its floor, on the guess that no more of it is read."""
        if Abstraction.SYMMETRY in current().settings.off or (alone := self.alone()) is None:
            return None
        (draw, scale), low, site = alone, self.offset, current().site_here().aspect(Uniform)
        is_fair = type(scale) is type(low) is int and low >= 0 and (draw.low, draw.high) == (0, 1)
        scalarset = scalarset_of(range(low, low + scale)) if is_fair else None
        if scalarset is None or site.level is WHOLE:
            return None
        draw.require_kept()
        draw.spent = site
        current().branch(1)  # Loops stop as after any draw.
        return new_label(scalarset)

    def _other(self, *_: object) -> Unknown:
        return continuous("this function of a uniform float")

    def _meets_numpy(self, other: object) -> bool:
        return self.plain_type is not float or is_numpy_scalar(plain_type_of(other))

    def _with(self, terms: _Terms, offset: object, other: object, step: object = None) -> "Uniform":
        """With no `step`, it is the same float."""
        kind = sys.modules["numpy"].float64 if self._meets_numpy(other) else float
        return Uniform(terms, offset, kind, (self.recipe, step) if step else self.recipe)

    def _scaled(self, factor: Any, other: object, sign: str) -> Any:
        terms, step = {x: s * factor for x, s in self.terms.items()}, factor != 1 and (sign, other)
        made = self._with(terms, self.offset * factor, other, step)
        return made if factor else made.plain_type(0)

    def _truth(self, truth: bool, other: object) -> Any:
        return sys.modules["numpy"].bool_(truth) if self._meets_numpy(other) else truth

    def __add__(self, other: object) -> Any:
        if type(other) is not Uniform:
            number = chance_of(other)
            return (
                self._other()
                if number is None
                else self._with(
                    self.terms, self.offset + number, other, number != 0 and ("+", other)
                )
            )
        if not current().settings.allows(Abstraction.VOLUMES):
            return continuous("this function of two uniform floats", Abstraction.VOLUMES)
        terms = dict(self.terms)
        for draw, scale in other.terms.items():
            terms[draw] = terms.get(draw, 0) + scale
        if len(terms := {draw: scale for draw, scale in terms.items() if scale}) > 1:
            space_of(terms)
            current().branch(1)  # Loops stop as after any draw.
        return self._with(terms, self.offset + other.offset, other, other.recipe)

    def __mul__(self, other: object) -> Any:
        if (number := chance_of(other)) is None or is_formula(number):
            return self._other()
        return self._scaled(number, other, "*")

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> Any:
        return self * -1

    def __pos__(self) -> "Uniform":
        return self

    def __sub__(self, other: object) -> Any:
        return self.plain_type(0) if other is self else -(-self + other)

    def __rsub__(self, other: object) -> Any:
        return -self + other

    def __truediv__(self, other: Any) -> Any:
        if (number := chance_of(other)) is None or is_formula(number):
            return self._other()
        if not number:
            return self.example() / other
        return self._scaled(Fraction(1, number), other, "/")

    def __floordiv__(self, other: object) -> Any:
        quotient = self / other
        return quotient.plain_type(math.floor(quotient)) if type(quotient) is Uniform else quotient

    def __mod__(self, other: object) -> Any:
        whole = self // other
        return self - int(whole) * chance_of(other) if is_float(whole) else whole

    def __abs__(self) -> Any:
        return -self if self < 0 else self

    def _is_below(self, number: Any) -> bool:
        if (alone := self.alone()) is not None:
            draw, scale = alone
            if scale != 1 or self.offset != 0:
                number = (number - self.offset) * Fraction(1, scale)
            return draw.below(number) == bool(scale > 0)
        if not self.terms:
            if self.offset == number:
                raise _tie()
            return bool(form_of_draws({}, self.offset - number)[1] < 0)
        space = space_of(self.terms)
        form = form_of_draws(self.terms, self.offset - number)
        return bool(space.decide([[form], [affine((-1, form))]]))

    def _equals(self, other: "Uniform") -> bool:
        """Any other tie has chance 0."""
        if self is other or self.terms != other.terms or self.offset != other.offset:
            for value in (self, other) if self is not other else ():
                value.require_kept()
            return self is other
        if self.recipe != other.recipe:
            raise _tie()
        return True

    def _compared(self, other: Any, is_below: bool, at_a_tie: bool = False) -> Any:
        if type(other) is Uniform:
            if self._equals(other):
                return self._truth(at_a_tie, other)
            gap = self - other
            return gap if is_unknown(gap) else self._truth(gap._is_below(0) == is_below, other)
        if (number := chance_of(other)) is None:
            if is_unknown(other):
                return other.derived()
            if is_lazy(other) or (hasattr(other, "__array__") and not is_float(other)):
                return continuous("the comparison of a uniform float with anything but a number")
            if is_users(type(other)):
                return NotImplemented
            example: Any = self.example()  # An infinity, a nan, or no number.
            return example < other if is_below else example > other
        return self._truth(self._is_below(number) == is_below, other)

    def __lt__(self, other: object) -> Any:
        return self._compared(other, True)

    def __gt__(self, other: object) -> Any:
        return self._compared(other, False)

    def __le__(self, other: object) -> Any:
        return self._compared(other, True, True)

    def __ge__(self, other: object) -> Any:
        return self._compared(other, False, True)

    def __eq__(self, other: Any) -> Any:
        if type(other) is Uniform:
            return self._truth(self._equals(other), other)
        if not self.terms and (number := chance_of(other)) is not None:
            self._is_below(number)
        if is_unknown(other) or (hasattr(other, "__len__") and hasattr(other, "__array__")):
            return other.derived() if is_unknown(other) else self.plain()
        return NotImplemented if is_users(type(other)) else self._truth(False, other)

    def __ne__(self, other: object) -> Any:
        if is_users(type(other)):
            return NotImplemented
        equal = self == other
        return equal if is_unknown(equal) else self._truth(not equal, other)

    def __bool__(self) -> bool:
        return bool(self != 0)

    def _floor_by_halves(self) -> int:
        low, high = -1, 1
        while self._is_below(low):
            low, high = 2 * low, low
        while not self._is_below(high):
            low, high = high, 2 * high
        while high - low > 1:
            middle = (low + high) // 2
            low, high = (low, middle) if self._is_below(middle) else (middle, high)
        return low

    def __floor__(self) -> int:
        if (alone := self.alone()) is None:
            return self._floor_by_halves()
        interval, scale = alone
        interval.require_kept()
        if any(map(is_formula, (interval.low, interval.high, self.offset))):
            self.plain()
        low, high = sorted(self.offset + scale * end for end in (interval.low, interval.high))
        first, stop = math.floor(low), math.ceil(high)
        if first == low and stop == high:
            whole: int = first + current().pick(stop - first)
        else:
            sizes = [min(n + 1, high) - max(n, low) for n in range(first, stop)]
            whole = first + current().weighted(whole_weights(sizes))
        ends = max(whole, low), min(whole + 1, high)
        interval.low, interval.high = sorted(Fraction(x - self.offset, scale) for x in ends)
        return whole

    def __ceil__(self) -> int:
        return math.floor(self) + 1

    def __int__(self) -> int:
        whole = math.floor(self)
        return whole + (whole < 0)

    __trunc__ = __int__

    def __round__(self, digits: int | None = None) -> Any:
        if digits is None:
            return math.floor(self + Fraction(1, 2))
        unit = Fraction(10) ** digits
        exact = round(self * unit) / unit
        return tagged(self.plain_type(exact), exact)


def _tie() -> Refusal:
    return Refusal(
        "this float ties in exact arithmetic, so that rounding would decide",
        "Compare it with something that it cannot equal",
    )


def _thawed(thawer: Thawer, terms: Sequence[tuple[Hashable, Any]], *rest: Any) -> Uniform:
    made: Uniform = thawer.new(Uniform({}, *rest))
    made.terms = {thawer.one(draw): scale for draw, scale in terms}
    return made


def uniform_draw(low: Any = 0, high: Any = 1) -> Uniform:
    return Uniform({UnitInterval(): high - low}, low)


define(Uniform, [*ARITHMETIC, *reflections(ARITHMETIC)], lambda _: Uniform._other)
define(Uniform, ["hash"], lambda _: Uniform.plain)
