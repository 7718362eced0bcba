"""`Law`: the distribution that an `Unbounded` holds, as a lazily built generating function.

A law's outcomes are `origin + stride * index`. Near the origin it lists the first coefficients of
its series, which need not be built for that. Further out it reads single terms from the series.
"""

from abc import ABC, abstractmethod
from bisect import bisect_left
from collections.abc import Iterable, Mapping
from fractions import Fraction
from itertools import accumulate
from typing import Any, NamedTuple, cast

from exactdice.arithmetic import Exact, Ring, Weight, fraction, polynomials
from exactdice.kernels.series import (
    FAR_REMEDY,
    Head,
    Series,
    Tail,
    coefficient,
    require_moment_order,
    series_head,
    series_moments,
)
from exactdice.limits import require_memory, table_bytes

ALWAYS_NEAR = 32


class Grid(NamedTuple):
    """The arithmetic progression that holds a law's outcomes."""

    origin: int
    """The least outcome."""
    stride: int
    """It divides the distance between any two outcomes, and may be 0 for a constant."""
    last: int | None
    """The index of the greatest outcome, if there is one."""


class BaseLaw(ABC):
    """Caches in a law are only ever replaced whole, so threads and Ctrl-C cannot spoil them."""

    depth = 0
    """The height of the tree of laws, each built on first use, that has this one as its root."""

    def __init__(self, ring: Ring) -> None:
        self.ring = ring
        self._moments: list[Exact] = []

    @abstractmethod
    def _find_moments(self, order: int) -> list[Exact]: ...

    def moments(self, order: int) -> list[Exact]:
        """The raw moments from 0 to `order`."""
        known = self._moments
        if len(known) <= order:
            require_moment_order(order)
            known = self._moments = self._find_moments(order)
        return known[: order + 1]

    def mean_bounds(self, width: Fraction) -> tuple[Fraction, Fraction]:
        """Bounds on the mean, at most `width` apart. The weights are integers."""
        mean = self.moments(1)[1]
        return mean, mean


class Law(BaseLaw):
    """A law with a least outcome."""

    _grid: Grid

    def __init__(self, ring: Ring) -> None:
        super().__init__(ring)
        self._built: Series | None = None
        self._tail: Tail | None = None
        self._listed: tuple[list[Weight], Weight] = [], 1

    def grid(self) -> Grid:
        return self._grid

    def ends(self) -> tuple[int, int | None]:
        """The least outcome, and the greatest if there is one."""
        origin, stride, last = self.grid()
        return origin, None if last is None else origin + stride * last

    def stride(self) -> int:
        return self.grid().stride

    @abstractmethod
    def substituted(self, values: Mapping[Any, Any]) -> "Law": ...

    @abstractmethod
    def _build(self) -> Series:
        """The generating function of the index."""

    def _expected_reach(self) -> int:
        """How many terms are cheaper to list than the series is to build."""
        return 0

    def _find_moments(self, order: int) -> list[Exact]:
        origin, stride, _ = self.grid()
        return series_moments(self.series(), origin, stride, order)

    def head(self, length: int) -> Head:
        """The chances of the first `length` indexes."""
        return series_head(self.series(), length)

    def series(self) -> Series:
        if self._built is None:
            self._built = self._build().reduced()
        return self._built

    def series_on(self, origin: int, stride: int, ring: Ring) -> Series:
        """The generating function on a grid that holds this law's own."""
        ours = self.grid()
        return (
            self.series().lifted(ring).moved((ours.origin - origin) // stride, self.ratio(stride))
        )

    def ratio(self, stride: int) -> int:
        """How many of a finer grid's steps make one of ours."""
        return self.grid().stride // stride or 1

    def reach(self) -> int:
        """How many terms are cheaper to list than to read from the series one by one."""
        return self._expected_reach() if self._built is None else 4 * self._built.degree

    def is_near(self, length: int) -> bool:
        """Whether to list so many terms. Deciding may build the series, which changes `reach`."""
        if length <= max(len(self._listed[0]), ALWAYS_NEAR) or length <= self.reach():
            return True
        self.series()
        return length <= self.reach()

    def running_totals(self, length: int) -> tuple[list[Weight], Weight]:
        """The weights of each index or less, for at least `length` indexes, and their total."""
        listed = self._listed
        if len(listed[0]) < length:
            length = max(length, 2 * len(listed[0]), 8)
            require_memory(table_bytes(length, 0), "listing these outcomes", FAR_REMEDY)
            top, total = self.head(length)
            require_memory(table_bytes(length, self.ring.bits(total)), "this list", FAR_REMEDY)
            weights = polynomials(self.ring).coefficients(top)
            weights += [0] * (length - len(weights))
            listed = self._listed = list(accumulate(weights)), total
        return listed

    def at_most(self, index: int) -> tuple[Weight, Weight]:
        """The chance of this index or less, as a numerator and a denominator."""
        if (settled := self._settled(index)) is not None:
            return settled, 1
        if self.is_near(index + 1):
            totals, total = self.running_totals(index + 1)
            return totals[index], total
        top, bottom = coefficient(self.series().survival(), index)
        return bottom - top, bottom

    def exactly(self, index: int) -> tuple[Weight, Weight]:
        """The chance of this index, as a numerator and a denominator."""
        if index < 0 or self._settled(index - 1):
            return 0, 1
        if self.is_near(index + 1):
            totals, total = self.running_totals(index + 1)
            return totals[index] - (totals[index - 1] if index else 0), total
        return coefficient(self.series(), index)

    def _settled(self, index: int) -> int | None:
        """The chance of this index or less, if the ends of the grid decide it."""
        last = self.grid().last
        return 0 if index < 0 else 1 if last is not None and index >= last else None

    def bounds(self, index: int, bits: int) -> tuple[Fraction, Fraction]:
        """Bounds on `at_most` that agree to so many significant bits. The weights are integers."""
        if self._settled(index) is None and not self.is_near(index + 1):
            return self._tail_bounds().at_most(index, bits)
        chance = fraction(*self.at_most(index))
        return chance, chance

    def quantile(self, share: Fraction) -> int:
        """The least index with `at_most` >= `share`, for a share under 1 and integer weights."""
        length = ALWAYS_NEAR
        while self.is_near(length):
            totals, total = cast("tuple[list[int], int]", self.running_totals(length))
            needed = -(-share.numerator * total // share.denominator)
            if totals[-1] >= needed:
                return bisect_left(totals, needed)
            length = 2 * len(totals)
        return self._tail_bounds().first_within(1 - share)

    def _tail_bounds(self) -> Tail:
        if self._tail is None:
            self._tail = Tail(self.series().survival())
        return self._tail


def linear_bounds(
    terms: Iterable[tuple[BaseLaw, int | Fraction]], width: Fraction
) -> tuple[Fraction, Fraction]:
    """Bounds, at most `width` apart, on the sum of each law's mean times its factor."""
    terms, low, high = list(terms), Fraction(0), Fraction(0)
    width /= sum((max(factor, -factor) for _, factor in terms), Fraction(0))
    for law, factor in terms:
        ends = [factor * end for end in law.mean_bounds(width)]
        low, high = low + min(ends), high + max(ends)
    return low, high
