"""`AtLeast`: a whole number of which only a lower bound is kept, as in a table of counts."""

import operator
from collections.abc import Callable, Hashable, Sequence
from fractions import Fraction
from typing import Any, NoReturn

from exactdice.simulations.abstractions._lazy import COMPARISONS, Lazy, define
from exactdice.simulations.core import WHOLE, Site, keep_further
from exactdice.simulations.snapshots import Freezer


class AtLeast(Lazy):
    """`site` has the threshold, from which on such numbers are not told apart."""

    is_partial = True
    plain_type = int

    def __init__(self, floor: int, site: Site) -> None:
        self.floor, self.site = floor, site

    def plain(self) -> NoReturn:
        self.site.keep(WHOLE)

    def example(self) -> object:
        return 1

    def frozen(self, freezer: Freezer, site: Site) -> Hashable:
        return _thawed, min(self.floor, threshold_of(self.site)), self.site

    def described(self, show: Callable[[object], str]) -> str:
        return f"{self.floor}+"

    def __add__(self, other: object) -> "AtLeast":
        is_rising = type(other) in (int, bool) and other >= 0  # type: ignore[operator]
        return AtLeast(self.floor + other, self.site) if is_rising else self.plain()  # type: ignore[operator]

    __radd__ = __add__

    def __bool__(self) -> bool:
        return bool(operator.ne(self, 0))

    def __hash__(self) -> int:
        self.plain()


def _thawed(thawer: object, floor: int, site: Site) -> AtLeast:
    return AtLeast(floor, site)


def threshold_of(site: Site) -> int:
    return (site.threshold or 0) + 1


def _comparison(name: str) -> Callable[..., object]:
    test = getattr(operator, name)

    def compare(self: AtLeast, other: Any) -> object:
        if type(other) not in (int, bool):
            self.plain()
        if (needed := other + (name not in ("lt", "ge"))) > self.floor:
            keep_further([self.site], Fraction(needed - self.floor - 1))
        return test(self.floor, other)

    return compare


define(AtLeast, COMPARISONS, _comparison)


def extreme_of(function: Callable[..., Any], values: Sequence[Any]) -> object:
    """`max` or `min` of some values, of which any may be such a bound."""
    bounds = [x for x in values if type(x) is AtLeast]
    if not bounds or not {int, AtLeast}.issuperset(map(type, values)):
        return function(values)
    if len({x.site for x in bounds}) > 1:
        bounds[0].plain()
    best = function(x.floor if type(x) is AtLeast else x for x in values)
    is_known = function is min and any(type(x) is int and x == best for x in values)
    return best if is_known else AtLeast(best, bounds[0].site)
