"""What the functions of Python, NumPy and pandas mean for a population."""

import operator
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from itertools import pairwise
from typing import Any

from exactdice.simulations.abstractions import exact_number, for_library, is_lazy
from exactdice.simulations.core import current
from exactdice.simulations.samples import _array_operations as arrays
from exactdice.simulations.samples import _summaries as summaries
from exactdice.simulations.samples._figure_arrays import FigureArray, FigureSeries, each_cell
from exactdice.simulations.samples._ledger import ledger, no_value, unfollowed
from exactdice.simulations.samples._meanings import OF_POPULATIONS
from exactdice.simulations.samples._populations import (
    ARITHMETIC,
    ARRAY,
    LIST,
    SERIES,
    SOME_RESULTS,
    Population,
    altered,
    flattened,
    mapped,
    part_of,
)
from exactdice.simulations.samples._running_results import RunningResults
from exactdice.simulations.scripts import ExtendedResults, trial_number
from exactdice.simulations.snapshots import is_array

_means = OF_POPULATIONS.of
_RUNNING = "it is a running total, which turns on the order of the trials"
_LINEAR = ("sum", "mean", "average", "count_nonzero")


def _array(value: Any) -> Population:
    """A population, or a list of some, as an array."""
    if type(value) is Population:
        return arrays.as_array(value) if value.kind == LIST else value
    are_rows = type(value) in (list, tuple) and all(type(x) is Population for x in value)
    made = arrays.stacked(value, 1) if are_rows else None
    return made if type(made) is Population else unfollowed("this use of the results").plain()


def _reduction(name: str) -> Callable[..., object]:
    summary = summaries.FLAT_SUMMARIES.get(name)

    def reduce(values: Any, axis: Any = None, *, ddof: int = 0, keepdims: bool = False) -> object:
        population = _array(values)
        if axis is not None and (own := arrays.axis_of(population, axis)) is not None:
            made: Any = arrays.along_rows(name, population, own, reduces=True)
            key = (*[slice(None)] * (axis % (len(population.rest) + 1)), None)
            return NotImplemented if ddof else made[key] if keepdims else made
        if summary is None or keepdims:
            return no_value("it turns on the places of particular trials")
        if axis is None:
            return summary(flattened(population))
        for trials in population.trials() if population.rest and name not in _LINEAR else ():
            trials.require_no_repetition()
        return arrays.components(population, summary)

    return reduce


def _running(name: str) -> Callable[..., object]:
    def along(values: Any, axis: Any = -1 if name in ("sort", "diff") else None) -> object:
        population = _array(values)
        if axis is not None and (own := arrays.axis_of(population, axis)) is not None:
            return arrays.along_rows(name, population, own, reduces=False)
        for trials in population.trials() if population.rest else ():
            trials.require_no_repetition()
        if name == "cumsum" and not population.rest:
            return RunningResults(summaries.total_of(population), True)
        return _sorted(population, kind=ARRAY) if name == "sort" else no_value(_RUNNING)

    return along


def _ufunc(name: str, /, *given: object, out: object = None) -> object:
    inputs = {"round": 2, "clip": 3}.get(name) or getattr(getattr(arrays.numpy(), name), "nin", 3)
    if len(given) > inputs:  # It would write to the last.
        return NotImplemented
    made = arrays.elementwise(arrays.ufunc_on_items(name), *given)
    return made if out is None else _written_to(out, made)


def _written_to(own: Any, made: object) -> object:
    if type(made) is not Population or not (_is_population_array(own) or _is_own_array(own)):
        return NotImplemented
    was_whole = own.law().kind() is int if type(own) is Population else own.dtype.kind != "f"
    is_same_kind = was_whole == (made.law().kind() is int) and getattr(own, "rest", ()) == made.rest
    return _change(own, made) if is_same_kind else NotImplemented


def _is_population_array(value: object) -> bool:
    return type(value) is Population and value.kind != LIST


def _flat(function: Callable[..., object]) -> Callable[..., object]:
    """For one of Python's own functions."""
    return lambda values: NotImplemented if values.rest else function(values)


for _name in (*summaries.FLAT_SUMMARIES, "argmax", "argmin", "prod", "ptp"):
    _means(f"numpy.{_name} pandas.{_name}")(_reduction(_name))
for _name in ("max", "min"):
    _means(f"numpy.a{_name}")(_reduction(_name))
for _name in ("max", "min", "any", "all"):
    _means(_name)(_flat(summaries.FLAT_SUMMARIES[_name]))
for _name in ("cumsum", "cumprod", "sort", "diff"):
    _means(f"numpy.{_name}")(_running(_name))
for _name in arrays.UFUNCS:
    _means(f"numpy.{_name}")(partial(_ufunc, _name))
for _name in ("abs", "clip", "round"):
    _means(f"pandas.{_name}")(partial(_ufunc, _name))


@_means("numpy.clip")
def _clip(values: Any, min: object = None, max: object = None, *, out: object = None) -> object:
    return _ufunc("clip", values, min, max, out=out)


@_means("sum math.fsum")
def _sum(population: Population, start: Any = 0) -> object:
    if population.axis or any(map(_is_narrow, population.law().kinds)):
        return NotImplemented
    return start + arrays.components(population, summaries.total_of)


def _is_narrow(kind: type) -> bool:
    """Whether Python's own `sum` of such numbers overflows."""
    return kind.__name__ in ("int8", "uint8", "int16", "uint16", "float16", "float32")


@_means("len")
def _length(population: Population) -> object:
    return population.shape()[0]


_means("numpy.shape")(lambda values: _array(values).shape())
_means("numpy.ndim")(lambda values: len(_array(values).rest) + 1)
_means("numpy.size pandas.count")(lambda values: flattened(_array(values)).count())
_means("numpy.flatten numpy.ravel")(lambda values: flattened(_array(values)))
_means("numpy.values pandas.to_numpy")(arrays.as_array)
_means("list.copy numpy.copy pandas.copy copy.copy copy.deepcopy")(altered)


@_means("numpy.T numpy.transpose")
def _transposed(values: Any) -> object:
    population = _array(values)
    if len(population.rest) > 1:
        return NotImplemented
    return altered(population, axis=len(population.rest) - population.axis)


@_means("list tuple numpy.tolist pandas.tolist")
def _list(population: Population) -> object:
    return NotImplemented if population.rest else altered(population, kind=LIST)


@_means("numpy.array numpy.asarray numpy.vstack numpy.astype pandas.astype")
def _as_array(values: Any, dtype: object = None) -> object:
    population = altered(_array(values))
    if dtype is None:
        return population
    return altered(mapped(arrays.converted, population, dtype), kind=population.kind)


@_means("numpy.column_stack")
def _columns(values: Any) -> object:
    return _transposed(values) if type(values) is not Population else NotImplemented


@_means("numpy.stack")
def _stack(values: Any, axis: int = 0) -> object:
    return _columns(values) if axis else _as_array(values)


@_means("pandas.Series")
def _series(data: Any, *, name: object = None) -> object:
    return NotImplemented if (population := _array(data)).rest else altered(population, kind=SERIES)


@_means("numpy.where")
def _where(test: Any, *ways: object) -> object:
    if ways:
        return arrays.elementwise(arrays.ufunc_on_items("where"), test, *ways)
    if (mask := _array(test)).rest:
        return NotImplemented
    places = mapped(_numbered, mask, no_value("it turns on the places of particular trials"))
    return (arrays.masked(mapped(operator.itemgetter(0), places), mapped(bool, mask)),)


@_means("numpy.isin pandas.isin")
def _isin(values: Any, others: Any) -> object:
    if type(values) is not Population or type(others) is Population:
        return NotImplemented
    return arrays.on_rows(arrays.ufunc_on_items("isin"), _array(values), list(others))


def _quantiles(scale: int) -> Callable[..., object]:
    def quantile(values: Any, q: Any = Fraction(1, 2), *, method: str = "") -> object:
        population = flattened(_array(values))

        def one(share: Any) -> object:
            share = None if is_lazy(share) else exact_number(share)
            return summaries.quantile_of(population, share and Fraction(share, scale), float)

        return each_cell(one, q)

    return quantile


_means("numpy.percentile")(_quantiles(100))
_means("numpy.quantile pandas.quantile")(_quantiles(1))


@_means("pandas.between")
def _between(population: Any, left: object, right: object) -> object:
    return (population >= left) & (population <= right)


_means("pandas.head pandas.tail")(lambda population, n=5: no_value(SOME_RESULTS))
_means("pandas.mode")(lambda population: FigureSeries.of([(0, summaries.mode_of(population))], ""))


@_means("pandas.describe")
def _described(population: Population) -> object:
    if not population.law().is_numeric():
        return NotImplemented
    flat = summaries.FLAT_SUMMARIES
    rows = {"count": population.count() * 1.0, "mean": flat["mean"](population)}
    rows |= {"std": flat["std"](population)}
    for share, label in enumerate(["min", "25%", "50%", "75%", "max"]):
        rows[label] = summaries.quantile_of(population, Fraction(share, 4), float)
    return FigureSeries.of(list(rows.items()), "")


@_means("numpy.unique")
def _unique(values: Any, *, return_counts: bool = False) -> object:
    return summaries.unique_of(flattened(_array(values)), return_counts=return_counts)


@_means("numpy.bincount")
def _bincount(values: Any, *, minlength: int = 0) -> object:
    return summaries.bincount_of(_array(values), minlength=minlength)


def _within(item: Any, low: object, high: object, is_last: bool) -> int:
    return 1 if low <= item and (item <= high if is_last else item < high) else 0


@_means("numpy.histogram")
def _histogram(values: Any, bins: Any, *, density: bool = False) -> object:
    if not hasattr(bins, "__len__") or is_lazy(bins):
        return NotImplemented
    population, edges = flattened(_array(values)), arrays.numpy().asarray(for_library(bins))
    spans = list(pairwise(edges.tolist()))
    flags = (mapped(_within, population, *span, span is spans[-1]) for span in spans)
    counts: Any = FigureArray(map(summaries.total_of, flags))
    return counts / sum(counts) / arrays.numpy().diff(edges) if density else counts, edges


@_means("numpy.corrcoef")
def _correlations(a: Any, b: Any) -> object:
    if (found := summaries.correlation_of(a, b)) is NotImplemented:
        return found
    return FigureArray([FigureArray([1.0, found]), FigureArray([found, 1.0])])


@_means("sorted")
def _sorted(population: Population, *, reverse: bool = False, kind: str = LIST) -> object:
    if population.rest:
        return NotImplemented
    return altered(population.with_order(object()), kind=kind, is_reversed=bool(reverse))


@_means("list.sort")
def _sort(population: Population, *, reverse: bool = False) -> None:
    _change(population, _sorted(population, reverse=reverse))


@_means("ndarray.sort")
def _sort_array(population: Population, axis: int = -1) -> object:
    made = _change(population, OF_POPULATIONS["numpy.sort"](population, axis))
    return made if made is NotImplemented else None


def _change(old: object, new: object) -> object:
    """Populations are never changed in place, so whatever holds the old one gets the new."""
    if new is NotImplemented:
        return new
    if not current().searching:
        raise ExtendedResults(old)
    lost = unfollowed("a change to an array that shares its memory with this one")
    others = [(x, lost) for x in getattr(old, "aliases", ()) if x is not old]
    ledger().simulation.replace([(old, new), *others])
    return new


def _numbered(item: object, number: object) -> tuple[object, object]:
    return number, item


@_means("enumerate")
def _enumerate(population: Any, start: int = 0) -> object:
    if type(population) is not Population or population.axis:
        return NotImplemented
    number: Any = trial_number()
    is_index = not start and population.fixed_size() and population.strands[0].order is None
    made = mapped(_numbered, population, number if is_index else number.derived())
    return Population(made.strands, is_iterator=True)


def _listed(population: Population) -> Population:
    return Population(population.strands)


@_means("zip")
def _zip(*populations: Any, strict: bool = False) -> object:
    if any(type(x) is not Population or x.axis for x in populations):
        return NotImplemented
    return Population(arrays.zipped(*populations).strands, is_iterator=True)


@_means("unzip")
def _unzipped(population: Population) -> object:
    """`zip(*population)`."""
    sizes = mapped(len, population).law().whole_law()
    if sizes.variance() or population.axis:
        return NotImplemented
    return [_listed(mapped(operator.getitem, population, k)) for k in range(int(sizes.mean()))]


@_means("numpy.concatenate numpy.hstack")
def joined(parts: Any, kind: str = ARRAY) -> object:
    parts = [x for x in parts if type(x) is Population or len(x)]
    if kind != LIST:
        parts = list(map(_array, parts))
    if any(type(x) is not Population or x.rest for x in parts):
        return NotImplemented
    return Population(tuple(strand for x in parts for strand in x.strands), kind)


_means("numpy.append")(lambda a, b: joined([a, b]))


@_means("list.extend")
def _extend(old: Any, more: Any) -> object:
    return NotImplemented if _extended(old, more) is NotImplemented else None


def _extended(old: Any, more: Any) -> object:
    """`old += more`, for a list."""
    is_joined = current().searching and type(more) in (Population, list)
    return _change(old, joined([old, more], LIST)) if is_joined else _append(old, more)


@_means("list.append")
def _append(old: Any, item: object) -> object:
    return NotImplemented if current().searching else _change(old, None)


@_means("list.clear")
def _clear(old: Population) -> None:
    _change(old, [])


@_means("operator.getitem")
def _item(population: Any, key: Any) -> object:
    if type(population) is not Population:  # A table that is looked up for each trial.
        if not (is_array(population) and type(key) is Population and population.ndim == 1):
            return NotImplemented
        return arrays.on_rows(_looked_up, population, _array(key))
    if type(key) is slice and not population.axis:
        return part_of(population, key)
    is_one = type(key) is not Population and type(key) not in (tuple, list) and not is_array(key)
    if not is_one or population.axis:
        return NotImplemented if population.kind == LIST else arrays.indexed(population, key)
    if population.is_reversed is None:
        return ledger().item_of(population, key)
    if (size := population.fixed_size()) is None or is_lazy(key):
        return no_value(SOME_RESULTS)
    place = range(size)[:: -1 if population.is_reversed else 1][key]
    return summaries.order_statistic(population, place, size)


def _looked_up(table: Any, place: Any) -> object:
    if type(place).__name__.startswith("bool"):
        unfollowed("taking parts of an array by a mask of results").plain()
    return table[for_library(place)]


@_means("operator.setitem")
def _set_item(old: Any, mask: Any, value: Any) -> object:
    """`old[mask] = value`. A plain array must be flat, since its views are not known."""
    if type(mask) is not Population or hasattr(value, "__len__"):
        return NotImplemented
    if type(old) is Population and old.kind != LIST:
        if (old.rest, old.axis) != (mask.rest, mask.axis):
            return NotImplemented
    elif not _is_own_array(old) or mask.rest:
        return NotImplemented
    made = arrays.elementwise(_stored, mask, value, old)
    return None if _change(old, made) is made else NotImplemented


def _is_own_array(value: Any) -> bool:
    return is_array(value) and value.ndim == 1 and value.base is None


def _stored(mask: Any, value: object, old: Any) -> object:
    if (mask := for_library(mask)).dtype != bool:
        unfollowed("changing results at places that are drawn").plain()
    if not mask.ndim:
        return arrays.converted(value, old.__class__) if mask else old
    row = for_library(old).copy()
    row[mask] = value
    return row


def _is_list(value: object) -> bool:
    return type(value) is list or (type(value) is Population and value.kind == LIST)


def _operator(name: str, way: str) -> Callable[..., object]:
    def apply(own: Any, *others: Any) -> object:
        operands = [*others, own] if way == "r" else [own, *others]
        if all(map(_is_list, operands)) and name == "add":
            if way == "i":
                return _extended(*operands)
            return joined(operands, LIST) if current().searching else NotImplemented
        if not any(is_array(x) or (type(x) is Population and x.kind != LIST) for x in operands):
            return no_value(SOME_RESULTS) if name in ("eq", "ne") else NotImplemented
        made = arrays.elementwise(arrays.operator_on_items(name), *operands)
        return _written_to(own, made) if way == "i" else made

    return apply


for _name in arrays.OPERATORS:
    for _way in ("", "r", "i") if _name in ARITHMETIC else ("",):
        _means(f"operator.{_way}{_name}")(_operator(_name, _way))
