"""`matrix`: a table of chances as a heat map."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from exactdice.arithmetic import brief, is_sympy, to_rational
from exactdice.contests import Tournament
from exactdice.dice import Distribution
from exactdice.errors import InputError
from exactdice.limits import require_states
from exactdice.plot._canvas import (
    SLANTED,
    axes,
    hand_label,
    ink_on,
    label,
    number,
    percent_text,
    short_fraction,
)
from exactdice.rendering import check_choice

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_WRITTEN = 24  # Rows or columns; past this, cells are too small to write in.
_MOST_LABELS = 60


class _HeatMap(NamedTuple):
    rows: list[str]
    columns: list[str]
    chances: list[list[Fraction | int | None]]
    is_contest: bool = False


def matrix(
    chances: Tournament[Any] | Mapping[Any, Any] | Iterable[Iterable[Any]],
    *,
    rows: Sequence[object] | None = None,
    columns: Sequence[object] | None = None,
    cells: Literal["exact", "percent"] | None = None,
    ax: "Axes | None" = None,
) -> "Axes":
    """Draw a heat map of chances.

    A `Tournament`, or a dict of named dice, gives each row's chance of beating each column. Any
    other table is a dict of dicts, or a list of lists with `rows` and `columns` as its labels;
    None is a blank. Cells show fractions if all are short, and otherwise percentages; `cells`
    chooses.

    >>> from exactdice import d, plot
    >>> ax = plot.matrix({"d4": d(4), "d6": d(6)})
    >>> [text.get_text() for text in ax.texts]
    ['1/4', '7/12']
    """
    if cells is not None:
        check_choice(cells, ("exact", "percent"), "cells")
    heat = _heat_map(chances)
    heat = heat._replace(
        rows=_labels(rows, heat.rows, "rows"), columns=_labels(columns, heat.columns, "columns")
    )
    height, width = len(heat.rows), len(heat.columns)
    texts = _texts(heat, cells) if max(height, width) <= _MOST_WRITTEN else {}
    across = max(0.45, 0.08 * max(map(len, texts.values()), default=0) + 0.12) if texts else 0.22
    left, below = (0.08 * max(map(len, labels)) for labels in (heat.rows, heat.columns))
    is_slanted = below > across
    size = (across * width + left + 1.9, (0.45 if texts else 0.22) * height + 0.9)
    ax = axes(ax, min(size[0], 18), min(max(size[1], 2.4) + 0.7 * below * is_slanted, 16))
    values = [[float("nan" if p is None else p) for p in row] for row in heat.chances]
    colours = "RdBu" if heat.is_contest else "Blues"
    image = ax.imshow(values, cmap=colours, vmin=0, vmax=1, aspect="auto", interpolation="nearest")
    for (row, column), text in texts.items():
        colour = ink_on(image.cmap(values[row][column]))
        ax.text(column, row, text, ha="center", va="center", color=colour, fontsize=9)
    down, along = (-(-count // _MOST_LABELS) for count in (height, width))
    ax.set_yticks(range(0, height, down), heat.rows[::down])
    ax.set_xticks(range(0, width, along), heat.columns[::along], **(SLANTED if is_slanted else {}))
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    ax.set_facecolor("#d0d0d0")
    bar = ax.figure.colorbar(image, ax=ax, format=lambda p, _: f"{p:.0%}", pad=0.02)
    bar.set_label("Chance that the row beats the column" if heat.is_contest else "Probability")
    bar.ax.spines[:].set_visible(False)
    return ax


def _heat_map(given: Any) -> _HeatMap:
    if isinstance(given, Tournament):
        names = list(map(hand_label, given.hands))
        require_states(len(names) ** 2, "this matrix")
        wins = [[_win(given, ours, theirs) for theirs in given.hands] for ours in given.hands]
        return _HeatMap(names, names, wins, is_contest=True)
    if not isinstance(given, Mapping):
        given = dict(enumerate(_items(given), 1))
    if given and all(isinstance(x, Distribution) for x in given.values()):
        return _heat_map(Tournament(given))
    table = [r if isinstance(r, Mapping) else dict(enumerate(_items(r), 1)) for r in given.values()]
    keys = list(dict.fromkeys(key for row in table for key in row))
    if not keys:
        raise InputError("the table is empty", remedy="give at least one row of chances")
    if any(
        not isinstance(r, Mapping) and len(t) < len(keys)
        for r, t in zip(given.values(), table, strict=True)
    ):
        raise InputError("the rows differ in length", remedy="put None in the cells that are blank")
    chances = [[_chance(row.get(key)) for key in keys] for row in table]
    return _HeatMap(list(map(label, given)), list(map(label, keys)), chances)


def _items(values: Any) -> Iterable[Any]:
    if isinstance(values, str) or not isinstance(values, Iterable):
        raise TypeError(
            f"give a Tournament, a dict of dice, or rows of chances, not {brief(values)}"
        )
    return values


def _win(tournament: Tournament[Any], ours: Any, theirs: Any) -> Fraction | int | None:
    """A hand's chance of winning, or None against itself or if the set cannot lay out both."""
    if ours == theirs or tournament._short_of(Counter(ours + theirs)):
        return None
    return number(tournament.matchup(ours, theirs).win)


def _chance(value: Any) -> Fraction | int | None:
    if value is None:
        return None
    chance = to_rational(number(value) if is_sympy(value) else value, "a cell", text=True)
    if not 0 <= chance <= 1:
        raise InputError(
            f"a cell must be a chance from 0 to 1, not {brief(chance)}", remedy="scale it first"
        )
    return chance


def _labels(given: Sequence[object] | None, found: list[str], what: str) -> list[str]:
    if given is None:
        return found
    if len(given) != len(found):
        raise InputError(
            f"{what} has {len(given)} labels for {len(found)} {what}", remedy="give one each"
        )
    return list(map(label, given))


def _texts(heat: _HeatMap, cells: str | None) -> dict[tuple[int, int], str]:
    chances = {
        (i, j): p for i, row in enumerate(heat.chances) for j, p in enumerate(row) if p is not None
    }
    exact = {place: short_fraction(p, 40 if cells else 7) for place, p in chances.items()}
    if cells == "exact" and None in exact.values():
        raise InputError(
            "these fractions are too long to write in a cell", remedy='use cells="percent"'
        )
    if cells == "percent" or None in exact.values():
        return {place: percent_text(p) for place, p in chances.items()}
    return {place: text or "" for place, text in exact.items()}
