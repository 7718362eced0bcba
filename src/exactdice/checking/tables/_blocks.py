"""A table's columns in blocks that stand side by side, each with its own column of labels."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from exactdice.arithmetic import brief
from exactdice.checking.tables._headings import columns_named
from exactdice.checking.tables._remarks import is_number
from exactdice.checking.tables._scan import Table
from exactdice.errors import InputError

_UNNAMED = {"", "{}", "index", "unnamed: 0"}  # How pandas heads its index.
_COUNTERS = {"#", "no", "no.", "id", "rank", "row"}
# What programs add to a repeated heading. Only pandas' and R's ".1" can mean nothing else.
_SURE_COPY = re.compile(r"(.*[^\d.].*?)\.[0-9]+")
_SIDE = re.compile(r"[._](?:[xylr]|left|right)$")  # As pandas, Polars and R mark it.
_COPY_NUMBER = re.compile(r"(?:[ ._(]*(?:duplicated_)?[0-9]+\)?)?")


class ColumnBlock(NamedTuple):
    """Columns that make a table of their own."""

    places: dict[str, int]  # By the names that were asked for.
    headings: dict[str, str]  # Those columns' headings, without the number of a copy.
    label: int | None
    rival: int | None  # The other column that may hold the labels.


def blocks(table: Table) -> list[ColumnBlock]:
    """The table's blocks. A new one starts wherever the first heading comes again."""
    names, width = list(table.places), len(table.headings)
    label, _ = _label_columns(table, range(width), table.places)
    first = min(width if label is None else label, *table.places.values())
    headings = _restored(table.headings, first, names)
    stems = [_SIDE.sub("", heading) for heading in headings]
    starts = [i for i in range(first + 1, width) if _starts_block(headings, stems, first, i)]
    found: list[ColumnBlock] = []
    for start, end in pairwise([0, *starts, width]):
        places: dict[str, int] = {}
        for name in names:
            columns = columns_named(headings[start:end], name)
            if len(columns) > 1:
                raise InputError(
                    f"{len(columns)} columns are headed {brief(name)}, or copy that heading",
                    remedy="rename all but one, or start each block with the same heading",
                )
            if columns:
                places[name] = start + columns[0]
        labels = _label_columns(table, range(start, end), places)
        found.append(
            ColumnBlock(places, {name: headings[i] for name, i in places.items()}, *labels)
        )
    return found


def _starts_block(headings: list[str], stems: list[str], first: int, column: int) -> bool:
    """A join of two tables gives each heading that they share a suffix for its side."""
    is_joined = stems[first + 1 : first + 2] == stems[column + 1 : column + 2]
    same = stems if is_joined else headings
    return same[column] == same[first] != ""


def _restored(headings: list[str], first: int, names: Sequence[str]) -> list[str]:
    """The headings, with each numbered copy of another as it was before it was numbered.

    Any number marks a copy if the `first` heading and another both have one.
    """
    asked = {i for name in names for i in columns_named(headings, name)}
    copies = {
        i: original
        for original in sorted({first, *asked})
        for i in range(len(headings))
        if i not in asked and i != original
        if headings[original] and headings[i].startswith(headings[original])
        if _COPY_NUMBER.fullmatch(headings[i], len(headings[original]))
    }
    if first not in copies.values() or set(copies.values()) == {first}:
        sure = {i: _SURE_COPY.fullmatch(headings[i]) for i in copies}
        copies = {i: j for i, j in copies.items() if (found := sure[i]) and found[1] == headings[j]}
    return [headings[copies.get(i, i)] for i in range(len(headings))]


def _label_columns(
    table: Table, columns: range, places: dict[str, int]
) -> tuple[int | None, int | None]:
    """The column of the labels and, if the first column may only count rows, its rival."""
    headings, rows = table.headings, [cells for _, cells, _ in table.body if cells]
    used = [i for i in columns if headings[i] or any(any(row[i : i + 1]) for row in rows)]
    others = [i for i in used if i not in places.values()]
    if not others or others[0] != used[0]:
        return others[0] if len(others) == 1 else None, None
    first = others[0]
    heading = headings[first].lower()
    if len(others) == 1 or heading not in _UNNAMED | _COUNTERS:
        return first, None
    # pandas numbers its rows from 0, in a column of their own.
    index = {row[first] for row in rows if is_number("".join(row[first : first + 1]))}
    is_index = heading in _UNNAMED and index == set(map(str, range(len(index) or 1)))
    is_index &= others[1] == first + 1
    return (others[1], first) if is_index else (first, others[1])
