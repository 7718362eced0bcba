"""What the functions of Python and NumPy mean for figures, and for plain collections of them."""

import functools
import itertools
import math
import operator
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

from exactdice.simulations.abstractions import is_unknown, plain_type_of
from exactdice.simulations.runtime import CLASS_MODELS, arithmetic, native
from exactdice.simulations.samples._asymptotics import HALF, continuous_function, sign
from exactdice.simulations.samples._endless_counts import most_common
from exactdice.simulations.samples._figure_arrays import (
    FigureArray,
    FigureSeries,
    as_cells,
    each_cell,
)
from exactdice.simulations.samples._ledger import ledger
from exactdice.simulations.samples._meanings import OF_FIGURES
from exactdice.simulations.samples._sample_figures import SampleFigure, statistic_beside

_means = OF_FIGURES.of
_add, _subtract, _times, _divide, _power = map(
    arithmetic, (operator.add, operator.sub, operator.mul, operator.truediv, operator.pow)
)


@_means("sum math.fsum")
def _sum(values: Iterable[object], start: object = 0) -> object:
    return functools.reduce(_add, values, start)


@_means("statistics.mean statistics.fmean")
def _mean(values: Iterable[object]) -> object:
    return _divide(_sum(values := list(values)), len(values))


@_means("statistics.pvariance")
def _variance(values: Iterable[object], *, ddof: int = 0) -> object:
    mean = _mean(values := list(values))
    return _divide(_sum(_power(_subtract(x, mean), 2) for x in values), len(values) - ddof)


@_means("statistics.pstdev")
def _deviation(values: Iterable[object], *, ddof: int = 0) -> object:
    return _power(_variance(values, ddof=ddof), HALF)


_means("statistics.variance")(lambda values: _variance(values, ddof=1))
_means("statistics.stdev")(lambda values: _deviation(values, ddof=1))


def _side(a: Any, b: Any) -> int:
    return sign(a - b) or 0


def _ranked(values: Iterable[Any], place: Callable[[int], list[int]]) -> object:
    """The mean of the figures at some places in their order. It is continuous, but not linear."""
    values = list(values)
    if (lost := next(filter(is_unknown, values), None)) is not None:
        return lost.derived()
    first = next((x for x in values if type(x) is SampleFigure), None)
    if first is None or len(values) == 1:
        return values[0] if first else NotImplemented
    every: list[Any] = [statistic_beside(x, first.statistic) for x in values]
    if None in every:
        return NotImplemented
    trials = frozenset().union(*(x.trials for x in every))
    own = replace(first.statistic, mean=None, limit=None, trials=trials, is_lump=False)
    own.require_no_repetition()
    if all(x.limit is not None and x.order == own.order for x in every):
        limits = sorted((x.limit for x in every), key=functools.cmp_to_key(_side))
        chosen = [limits[k] for k in place(len(limits))]
        is_settled = all(x.is_settled for x in every)
        own = replace(own, limit=sum(chosen) / len(chosen), is_settled=is_settled)
    return SampleFigure(own, float if float in map(plain_type_of, values) else int)


def _extreme(last: int) -> Callable[..., object]:
    return lambda *values: _ranked(values if values[1:] else values[0], lambda _: [last])


_means("max")(_extreme(-1))
_means("min")(_extreme(0))


@_means("statistics.median")
def _median(values: Iterable[object]) -> object:
    return _ranked(values, lambda size: [(size - 1) // 2, size // 2])


def best_of(best: Callable[..., Any], values: Iterable[Any], key: Callable[[Any], Any]) -> object:
    """`max` or `min` with a key. Ties that are not for the first place are of no account."""
    book, pairs = ledger(), [(key(x), x) for x in values]
    decided, was_close, book.is_sorting = dict(book.decided), book.was_close, True
    try:
        first = best(pairs, key=operator.itemgetter(0))
    finally:
        book.decided, book.was_close, book.is_sorting = decided, was_close, False
    for pair in pairs:
        if pair is not first:
            bool(pair[0] < first[0])
    return first[1]


def _reduction(function: Callable[..., object]) -> Callable[..., object]:
    def reduce(values: object, axis: int | None = None, **options: Any) -> object:
        array = as_cells(values)
        if not isinstance(array, FigureArray) or options.keys() - {"ddof"} or array.shape[2:]:
            return NotImplemented
        if axis is None or not array.shape[1:]:
            return function(list(array.cells()), **options)
        return FigureArray(function(list(x), **options) for x in (array if axis else array.T))

    return reduce


for _name, _function in {
    "sum": _sum,
    "mean": _mean,
    "var": _variance,
    "std": _deviation,
    "median": _median,
    "max": _extreme(-1),
    "min": _extreme(0),
    "argmax": lambda values: best_of(max, range(len(values)), values.__getitem__),
    "argmin": lambda values: best_of(min, range(len(values)), values.__getitem__),
    "cumsum": lambda values: FigureArray(itertools.accumulate(values, _add)),
}.items():
    _means(f"numpy.{_name}")(_reduction(_function))


@_means("numpy.average")
def _average(values: Any, *, weights: Any = None) -> object:
    return _mean(values) if weights is None else _divide(_dot(values, weights), _sum(weights))


@_means("numpy.dot")
def _dot(a: Any, b: Any) -> object:
    products = each_cell(_times, a, b)
    is_flat = isinstance(products, FigureArray) and not products.shape[1:]
    return _sum(products) if is_flat else NotImplemented


@_means("numpy.array numpy.asarray numpy.copy")
def _array(values: object, dtype: object = None) -> object:
    return each_cell(lambda x: x, values) if dtype is None else _converted(values, dtype)


@_means("numpy.astype")
def _converted(values: object, dtype: Any) -> object:
    return each_cell(CLASS_MODELS[dtype], values) if dtype in (int, float) else NotImplemented


@_means("numpy.tolist numpy.item")
def _list(values: Any) -> object:
    return list(map(_list, values)) if isinstance(values, FigureArray) else values


@_means("numpy.round numpy.around")
def _round(values: object, decimals: int = 0) -> object:
    return each_cell(lambda x: round(x, decimals), values)


def _continuous(name: str) -> Callable[[Any], object]:
    def apply(value: Any) -> object:
        if is_unknown(value):
            return value.derived()
        if type(value) is not SampleFigure:
            return native(getattr(math, name))(value)
        return SampleFigure(continuous_function(name, value.unrounded()))

    return apply


_OF_ONE: dict[str, Callable[[Any], object]] = {
    "sqrt": lambda x: _power(x, HALF) if type(x) is SampleFigure else _continuous("sqrt")(x),
    **dict.fromkeys(["abs", "absolute", "fabs"], abs),
    **{name: _continuous(name) for name in ("exp", "log", "log2", "log10")},
    "floor": math.floor,
    "ceil": math.ceil,
}
for _name, _one in _OF_ONE.items():
    _means(f"math.{_name} numpy.{_name}")(functools.partial(lambda f, x: each_cell(f, x), _one))
for _name, _two in {"power": _power, "divide": _divide, "multiply": _times, "add": _add}.items():
    _means(f"numpy.{_name}")(functools.partial(lambda f, a, b: each_cell(f, a, b), _two))
_means("math.pow")(lambda a, b: _power(a, b))
_means("most_common")(lambda counts, n=None: most_common(dict(counts.items()), n))


@_means("numpy.idxmax")
def _best_label(series: Any) -> object:
    return (
        best_of(max, series.index, series.get) if type(series) is FigureSeries else NotImplemented
    )


@_means("numpy.head")
def _first_rows(series: Any, n: int = 5) -> object:
    return (
        series.of(series.items()[:n], series.name)
        if type(series) is FigureSeries
        else NotImplemented
    )


@_means("float")
def _float(figure: Any) -> object:
    return (
        SampleFigure(figure.statistic, float, figure.rounding)
        if _is_number(figure)
        else NotImplemented
    )


@_means("int")
def _int(figure: Any) -> object:
    return figure.rounded(math.trunc) if _is_number(figure) else NotImplemented


@_means("fractions.Fraction")
def _fraction(a: Any, b: Any = 1) -> object:
    return _divide(a, b)


def _is_number(figure: object) -> bool:
    return type(figure) is SampleFigure and figure.plain_type in (int, float)
