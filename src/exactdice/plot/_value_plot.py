"""`values`: exact values against n, or against names."""

import math
from collections.abc import Mapping
from fractions import Fraction
from itertools import cycle
from typing import TYPE_CHECKING, Any, NamedTuple

from exactdice.arithmetic import Interval, brief, is_number
from exactdice.dice import Distribution
from exactdice.errors import InputError
from exactdice.plot._canvas import MARKERS, add_legend, axes, colours, wrapped
from exactdice.writing import Precision, entries, exact_value

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_MARKERS = 60
_MOST_BARS = 150
_LARGEST = 10**300


class _Point(NamedTuple):
    """A value, and how far its interval reaches on each side."""

    value: float = math.nan
    reach: float = 0.0


def values(values: Mapping[Any, Any], *, ax: "Axes | None" = None) -> "Axes":
    """Draw `{n: value}`, or a dict of such dicts as one line each.

    Keys that are not all numbers get labelled bars. An `Interval` has an error bar, and a value
    that is None or missing is left out.

    >>> from exactdice import d, plot
    >>> ax = plot.values({n: d(n).mean() for n in (4, 6, 8)})
    >>> ax.lines[0].get_ydata().tolist()
    [2.5, 3.5, 4.5]
    """
    if not isinstance(values, Mapping):
        raise TypeError(f"give a dict such as {{n: value}}, not {brief(values)}")
    if any(isinstance(x, Distribution) for x in values.values()):
        raise TypeError("these are distributions: draw their means, or use plot.distribution")
    rows, columns = entries(values)
    names = [name for name, _ in columns]
    is_beside = len(names) > 5
    points = [list(map(_point, rows, column)) for _, column in columns]
    if all(is_number(row) and not isinstance(row, bool) for row in rows):
        xs = [_point(row, row).value for row in rows]
        ax = axes(ax, 7, 4)
        drawn = _draw_lines(ax, xs, points, colours(names))
    elif len(rows) * len(names) > _MOST_BARS:
        raise InputError("so many labelled bars will not fit", remedy="draw fewer, or number them")
    else:
        labels = [wrapped(row, 32, 2) for row in rows]
        pitch = max(0.36 if "\n" in "".join(labels) else 0.26, 0.14 * len(names))
        ax = axes(ax, 7, max(2.5, 0.8 + pitch * len(rows)))
        drawn, is_beside = _draw_bars(ax, labels, points, colours(names)), True
    ax.spines[["top", "right"]].set_visible(False)
    ax.set_axisbelow(True)
    if any(names):
        beside = {"loc": "upper left", "bbox_to_anchor": (1, 1)} if is_beside else {}
        add_legend(ax, drawn, [wrapped(name, 28, 2) for name in names], **beside)
    return ax


def _point(row: Any, given: Any) -> _Point:
    if given is None:
        return _Point()
    if isinstance(given, float):  # A simulated value may stand beside the exact ones.
        return _Point(given)
    value = exact_value(given, f"the value for {brief(row)}")
    bounds: Interval | None = next(Precision(17).enclosures(value), None)
    if bounds is None:
        remedy = "give its symbols values with subs, or an Interval that holds it"
        raise InputError(f"{brief(value)} cannot be drawn", remedy=remedy)
    if max(-bounds.low, bounds.high) > _LARGEST:
        raise InputError("values past 10^300 cannot be drawn", remedy="scale them first")
    reach = bounds.width / 2 if isinstance(value, Interval) else Fraction(0)
    return _Point(float((bounds.low + bounds.high) / 2), float(reach))


def _draw_lines(
    ax: "Axes", xs: list[float], points: list[list[_Point]], inks: list[str]
) -> list[Any]:
    from matplotlib.ticker import MaxNLocator

    drawn = []
    for column, colour, marker in zip(points, cycle(inks), cycle(MARKERS)):
        known = sorted((x, *p) for x, p in zip(xs, column, strict=True) if not math.isnan(p.value))
        own, ys, reaches = ([point[i] for point in known] for i in range(3))
        dots = marker if len(own) <= _MOST_MARKERS else ""
        drawn += ax.plot(own, ys, color=colour, marker=dots, markersize=4)
        if any(reaches):
            ax.errorbar(own, ys, reaches, fmt="none", ecolor=colour, linewidth=1)
    if all(x.is_integer() for x in xs):
        ticks = MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10], min_n_ticks=1)
        ax.xaxis.set_major_locator(ticks)
        ax.set_xlabel("n")
    ax.set_ylabel("Value")
    ax.grid(axis="y", color="#e6e6e6")
    return drawn


def _draw_bars(
    ax: "Axes", labels: list[str], points: list[list[_Point]], inks: list[str]
) -> list[Any]:
    """Bars that run across, so that long names can be read."""
    thickness, drawn = 0.8 / len(points), []
    for place, (column, colour) in enumerate(zip(points, cycle(inks))):
        centres = [i - 0.4 + (place + 0.5) * thickness for i in range(len(labels))]
        lengths, reaches = zip(*column, strict=True)
        errors = reaches if any(reaches) else None
        drawn.append(ax.barh(centres, lengths, thickness, xerr=errors, color=colour))
    ax.set_yticks(range(len(labels)), labels)
    ax.set_ylim(len(labels) - 0.4, -0.6)
    ax.set_xlabel("Value")
    ax.grid(axis="x", color="#e6e6e6")
    return drawn
