"""The distribution that a bar chart shows, where its heights are the counts or shares of all."""

from collections.abc import Iterable
from fractions import Fraction
from typing import Any

from exactdice.dice import Die
from exactdice.simulations.abstractions import exact_number, is_lazy
from exactdice.simulations.samples._sample_figures import SampleFigure


def law_of_bars(labels: object, heights: object) -> Die | None:
    outcomes, figures = [_outcome(x) for x in _items(labels)], _items(heights)
    drawn = [x.statistic for x in figures if type(x) is SampleFigure]
    weights: list[Any] = [
        x.statistic.limit if type(x) is SampleFigure else _outcome(x) for x in figures
    ]
    if not drawn or len(outcomes) != len(figures) or None in outcomes:
        return None
    if not all(type(x) in (int, Fraction) and x >= 0 for x in weights):
        return None
    wholes = {0: [1, 100], 1: drawn[0].sizes()}.get(drawn[0].order, [])  # type: ignore[arg-type]
    if sum(weights) not in wholes or len(set(outcomes)) < len(outcomes):
        return None
    return Die(dict(zip(outcomes, weights, strict=True)), normalize=True)


def _items(values: Any) -> list[Any]:
    is_listed = not is_lazy(values) and isinstance(values, Iterable) and hasattr(values, "__len__")
    return list(values) if is_listed else []


def _outcome(label: object) -> object:
    return None if is_lazy(label) else label if type(label) is str else exact_number(label)
