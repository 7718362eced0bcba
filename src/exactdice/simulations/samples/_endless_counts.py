"""Counts by a key that has no upper end, such as the length of a game.

The keys are listed until less than half a trial is expected past them. One last entry stands for
all the rest, so that a sum over the entries is still exact.
"""

import operator
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from typing import Any, NoReturn

from exactdice.dice import Unbounded, extremes_of
from exactdice.simulations.abstractions import (
    COMPARISONS,
    Lazy,
    Options,
    Unknown,
    define,
    exact_number,
    is_lazy,
    operation,
)
from exactdice.simulations.core import Site
from exactdice.simulations.samples._ledger import no_value, note_decision, unfollowed
from exactdice.simulations.samples._rankings import ranking
from exactdice.simulations.samples._sample_figures import SampleFigure
from exactdice.simulations.snapshots import Freezer, Same


class LaterKeys(Unknown):
    """A polynomial in a key that is above `last`. `moment(k)` is the mean of such a key ** k."""

    def __init__(
        self, last: int, moment: Callable[[int], Any], terms: tuple[Any, ...] = (0, 1)
    ) -> None:
        self.cause = no_value(f"this stands for every value above {last}").cause
        self.last, self.moment, self.terms = last, moment, terms

    def frozen(self, freezer: Freezer, site: Site) -> Hashable:
        return Same(self)

    def _with(self, other: Any, *, multiplies: bool) -> object:
        if multiplies and type(other) is SampleFigure and other.statistic.is_lump:
            mean = sum(scale * self.moment(k) for k, scale in enumerate(self.terms))
            is_whole = all(type(x) is int for x in self.terms)
            product = operator.mul(other, Fraction(mean))
            return SampleFigure(product.statistic, other.plain_type if is_whole else float)
        number = None if is_lazy(other) else exact_number(other)
        if (terms := other.terms if type(other) is LaterKeys else (number,)) == (None,):
            return self.derived()
        found = Counter[int]()
        if multiplies:
            for i, a in enumerate(self.terms):
                found.update({i + j: a * b for j, b in enumerate(terms)})
        for own in () if multiplies else (self.terms, terms):
            found.update(dict(enumerate(own)))
        return LaterKeys(self.last, self.moment, tuple(found[k] for k in range(len(found))))

    def __add__(self, other: object) -> object:
        return self._with(other, multiplies=False)

    def __mul__(self, other: object) -> object:
        return self._with(other, multiplies=True)

    __radd__, __rmul__ = __add__, __mul__

    def __pow__(self, exponent: object) -> object:
        return self * self if type(exponent) is int and exponent == 2 else self.derived()

    def __hash__(self) -> int:
        return self.last


def _comparison(name: str) -> Callable[..., object]:
    def compare(self: LaterKeys, other: object) -> object:
        number = None if is_lazy(other) or self.terms != (0, 1) else exact_number(other)
        if other is self or (number is not None and number <= self.last):
            return operation(name)(other is not self, False)
        return self.derived()

    return compare


define(LaterKeys, COMPARISONS, _comparison)


class EndlessCounts(Lazy):
    """A `Counter`, or a dict. `figure(p)` is the count of the items that have the chance p."""

    methods = frozenset({"get", "keys", "values", "items", "total", "most_common", "copy"})

    def __init__(
        self, law: Unbounded, count: Any, figure: Callable[[Any], SampleFigure], plain_type: type
    ) -> None:
        self._law, self._count, self._figure, self.plain_type = law, count, figure, plain_type
        if extremes_of(law)[0] is None:
            unfollowed("counting by a key that has no lower end").plain()

    @cached_property
    def _listed(self) -> dict[Any, SampleFigure]:
        last = self._law.quantile(1 - Fraction(1, 2 * max(round(self._count), 1)))
        chances = dict(self._law.capped(last + 1).items())
        rest = chances.pop(last + 1, 0)

        def moment(k: int) -> Any:
            return (self._law.moment(k) - sum(x**k * p for x, p in chances.items())) / rest

        listed: dict[Any, SampleFigure] = {x: self._figure(p) for x, p in chances.items()}
        if rest:
            lump = replace(self._figure(rest).statistic, is_lump=True)
            listed[LaterKeys(last, moment)] = SampleFigure(lump, int)
        return listed

    def plain(self) -> NoReturn:
        unfollowed("this use of counts whose keys have no end").plain()

    def frozen(self, freezer: Freezer, site: Site) -> Hashable:
        return Same(self)

    def in_transcript(self, function: Callable[..., str], spec: str) -> str:
        return str(self._listed) if self.plain_type is dict else f"Counter({self._listed})"

    def answer(self, name: str, arguments: Sequence[Any], options: Options) -> object:
        if name in ("dict", "collections.Counter") and not (arguments or options):
            return EndlessCounts(
                self._law, self._count, self._figure, dict if name == "dict" else Counter
            )
        return NotImplemented

    def get(self, key: Any, default: object = None, /) -> object:
        if type(key) is LaterKeys:
            return self._listed[key]
        if is_lazy(key) or (number := exact_number(key)) is None:
            return self.plain() if is_lazy(key) else default
        if not (chance := self._law.prob(number)):
            return default
        is_zero = not is_lazy(default) and default in (0, None)
        return self._figure(chance) if is_zero else self.plain()

    def __getitem__(self, key: object) -> object:
        if (found := self.get(key)) is None and self.plain_type is dict:
            raise KeyError(key)
        return 0 if found is None else found

    def __contains__(self, key: object) -> bool:
        return self.get(key) is not None

    def __iter__(self) -> Iterator[object]:
        return iter(self.keys())

    def __bool__(self) -> bool:
        return True

    def keys(self) -> list[object]:
        return list(self._listed)

    def values(self) -> list[SampleFigure]:
        return list(self._listed.values())

    def items(self) -> list[tuple[Any, SampleFigure]]:
        return list(self._listed.items())

    def total(self) -> object:
        return self._figure(1)

    def copy(self) -> "EndlessCounts":
        return self

    def most_common(self, n: int | None = None) -> object:
        return most_common(self._listed, n)


def most_common(counts: dict[Any, Any], n: int | None = None) -> object:
    """Equal counts come in the order of their keys, unless that would decide which are left out."""

    def size(pair: tuple[object, Any]) -> Any:
        if type(pair[1]) is not SampleFigure:
            return operator.index(pair[1])
        return -1 if pair[1].statistic.is_lump else pair[1].statistic.limit or 0

    ranked = sorted(counts.items(), key=size, reverse=True)
    sizes = list(map(size, ranked[:n]))
    if len(set(sizes)) < len(sizes):
        note_decision(is_tie=True)
    return ranking(ranked) if n is None else ranking(ranked)[:n]
