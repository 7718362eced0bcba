"""Dicts of values as named columns over common rows, for tables and pictures."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from exactdice.arithmetic import Exact, Interval, brief
from exactdice.contests import Matchup
from exactdice.errors import InputError
from exactdice.rendering import label_text
from exactdice.writing._citable import exact_value, is_infinite

RESULTS = ("win", "tie", "lose")


class Entries(NamedTuple):
    """Rows in the order first met, and each column's name and entries. A gap is None."""

    rows: list[Any]
    columns: list[tuple[str, list[Any]]]


def entries(given: Mapping[Any, Any]) -> Entries:
    """From {row: entry}, whose column has no name; {column: {row: entry}}; or {row: Matchup}."""
    if given and all(isinstance(x, Matchup) for x in given.values()):
        given = {name: {row: getattr(x, name) for row, x in given.items()} for name in RESULTS}
    nested = [isinstance(x, Mapping) for x in given.values()]
    if any(nested) and not all(nested):
        raise TypeError("give a dict of values, or a dict of such dicts, and not a mixture of both")
    by_name = given if any(nested) else {"": given}
    rows = list(dict.fromkeys(row for column in by_name.values() for row in column))
    if not rows:
        raise InputError("the dict is empty", remedy="give at least one value")
    return Entries(rows, [(label_text(k), list(map(x.get, rows))) for k, x in by_name.items()])


def exact_values(rows: list[Any], column: list[Any]) -> list[Exact | Interval | None]:
    """A column's entries as exact values. A move may be worth an infinite amount."""
    return [
        x if x is None or is_infinite(x) else exact_value(x, f"the value for {brief(row)}")
        for row, x in zip(rows, column, strict=True)
    ]
