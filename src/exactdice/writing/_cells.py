"""A column of values as the cells of a table: exact, rounded, or both side by side."""

import math
from fractions import Fraction
from typing import Literal, NamedTuple, TypeAlias

from exactdice.arithmetic import Exact, Interval
from exactdice.errors import InputError
from exactdice.limits import require_memory, table_bytes
from exactdice.rendering import Cell, Shortened, Unreduced, as_rational, magnitude, percentage
from exactdice.writing._citable import is_infinite
from exactdice.writing._rounding import Precision, no_decimal

Cells: TypeAlias = Literal["both", "exact", "percent", "decimal"]
Value: TypeAlias = Exact | Interval | None
Column: TypeAlias = tuple[str, list[Cell]]
"""A heading, and the cells below it."""

_INTERVAL_DIGITS = 12


class Format(NamedTuple):
    """The options of `table` that say how values are written."""

    cells: Cells
    places: int
    full: bool
    common_denominator: bool

    def columns(
        self, title: str, values: list[Value], *, is_named: bool, of_chances: bool
    ) -> list[Column]:
        """The one or two columns for some values. A rounded one repeats a title that `is_named`."""
        require_memory(16 * self.places * len(values), "a table with so many places")
        if self.cells == "exact":
            return [(title, self._exact(values))]
        percent = self.cells == "percent" or (self.cells == "both" and of_chances)
        rounded = [self._rounded(value, percent) for value in values]
        missing = [x for x, cell in zip(values, rounded, strict=True) if x is not None and not cell]
        if self.cells != "both":
            if missing and percent:
                remedy = "give its symbols values with subs"
                raise InputError("a formula has no percentage", remedy=remedy)
            if missing:
                raise no_decimal(missing[0])
            return [(title, rounded)]
        exact = (title, self._exact(values))
        telling = (cell and not _is_whole(x) for x, cell in zip(values, rounded, strict=True))
        if missing if of_chances else not any(telling):
            return [exact]
        word, unit = ("percent", "%") if percent else ("decimal", "decimal")
        return [exact, (f"{title} {unit}" if is_named else word, rounded)]

    def _rounded(self, value: Value, percent: bool) -> Cell:
        if value is None or is_infinite(value):
            return self._exact_cell(value, 1)
        if (number := as_rational(value)) is not None:
            if percent and 0 <= number <= 1:
                return percentage(number, self.places)
            value = Fraction(number)
        return Precision(1, self.places, percent).decimal(value)

    def _exact(self, values: list[Value]) -> list[Cell]:
        numbers = list(map(as_rational, values)) if self.common_denominator else []
        bottom = math.lcm(*{x.denominator for x in numbers if x is not None})
        require_memory(table_bytes(len(numbers), 8 * bottom.bit_length()), "this table")
        return [self._exact_cell(value, bottom) for value in values]

    def _exact_cell(self, value: Value, bottom: int) -> Cell:
        if value is None:
            return None
        if isinstance(value, Interval):
            # Two digits past the place where the ends part.
            digits = magnitude(max(-value.low, value.high)) - magnitude(value.width) + 3
            return Precision(digits if self.full else min(digits, _INTERVAL_DIGITS)).bounds(value)
        if bottom > 1 and (number := as_rational(value)) is not None:
            return Unreduced(number.numerator * (bottom // number.denominator), bottom)
        return value if self.full else Shortened(value)


def _is_whole(value: Value) -> bool:
    return is_infinite(value) or (isinstance(value, Fraction) and value.denominator == 1)
