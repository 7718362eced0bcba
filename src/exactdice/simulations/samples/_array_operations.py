"""NumPy on all the trials at once, as the same operation on the row of one trial."""

import copy
import importlib
import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

from exactdice.simulations.abstractions import (
    COMPARISONS,
    Pile,
    Row,
    for_library,
    is_atom,
    is_lazy,
    is_unknown,
    operation,
    plain_type_of,
    product_of_counts,
)
from exactdice.simulations.runtime import CLASS_MODELS, arithmetic, call_natively, native
from exactdice.simulations.samples._figure_arrays import FigureArray
from exactdice.simulations.samples._ledger import no_value, unfollowed
from exactdice.simulations.samples._populations import (
    ARITHMETIC,
    ARRAY,
    LIST,
    SOME_RESULTS,
    Population,
    along_one_axis,
    altered,
    filtered,
    flattened,
    mapped,
    part_of,
)
from exactdice.simulations.samples._sample_figures import SampleFigure
from exactdice.simulations.snapshots import is_array

_SEQUENCES = (list, tuple, Pile)
_add, _times = arithmetic(operator.add), arithmetic(operator.mul)


@cache
def numpy() -> Any:
    return importlib.import_module("numpy")


def in_numpy(item: Any) -> Any:
    """An item with the type that it would have in an array."""
    kind = plain_type_of(item)
    if type(item) in _SEQUENCES:
        return numpy().array(for_library(item))
    if kind is bool and not is_lazy(item):
        return numpy().bool_(item)
    if type(item) is SampleFigure or kind not in (int, float):
        return item
    return _add(item, numpy().int64(0)) if kind is int else _times(item, numpy().float64(1))


def form_of_item(item: Any) -> tuple[object, ...]:
    """The shape of an item, and then whether it holds a float. Nothing of it is decided."""
    if type(item) is Row or is_array(item):
        return *(item.example() if is_lazy(item) else item).shape, False
    if type(item) not in _SEQUENCES:
        kind = plain_type_of(item)
        return (0 if kind.__name__.startswith("bool") else 1 + issubclass(kind, float),)
    parts: Any = item.example() if type(item) is Pile else item
    forms = {form_of_item(part)[:-1] for part in parts}
    if len(forms) > 1:
        unfollowed("an array whose rows are not alike").plain()
    return len(item), *next(iter(forms), ()), 0


def _widened(item: object, rank: object) -> object:
    return _times(item, 1.0 if rank == 2 else 1)


def as_array(population: Population, kind: str = ARRAY) -> Population:
    if population.kind != LIST:
        return altered(population, kind=kind)
    forms = mapped(form_of_item, population).law().values.values()
    if len(shapes := {form[:-1] for form in forms}) > 1:
        unfollowed("an array whose rows are not alike").plain()
    if len(ranks := {form[-1] for form in forms}) > 1:
        population = mapped(_widened, population, max(ranks))
    return altered(population, kind=kind, rest=next(iter(shapes), ()))


@dataclass(frozen=True)
class _OnItems:
    """`function`, on operands of which those at some `places` are the items of arrays."""

    function: Callable[..., Any]
    places: tuple[int, ...]

    def __call__(self, *operands: Any) -> object:
        given = [in_numpy(x) if place in self.places else x for place, x in enumerate(operands)]
        return self.function(*given)


def constant(value: Any) -> Any:
    """A copy that later code cannot change."""
    return value if is_atom(value) or is_lazy(value) else copy.deepcopy(value)


def on_rows(function: Callable[..., Any], *operands: object) -> Population:
    places = tuple(place for place, x in enumerate(operands) if type(x) is Population)
    return mapped(_OnItems(function, places), *map(constant, operands))


def elementwise(function: Callable[..., Any], *operands: Any) -> object:
    given: list[Any] = [
        as_array(x, x.kind if x.kind != LIST else ARRAY) if type(x) is Population else x
        for x in operands
    ]
    populations = [x for x in given if type(x) is Population]
    widest = max(populations, key=lambda x: len(x.rest))
    after = len(widest.rest) - widest.axis
    if any(len(x.rest) - x.axis != after for x in populations):
        return unfollowed("this broadcasting of the results")
    rests = [x.rest for x in populations]
    for place, value in enumerate(given):
        if is_unknown(value):
            return value.derived()
        if type(value) is FigureArray:
            return unfollowed("pairing results with an array of figures")
        if type(value) in (*_SEQUENCES, range) or is_array(value):
            array = numpy().asarray(for_library(value))
            if array.ndim > after:  # It has an axis along the trials.
                first = array.take([0], -after - 1)
                if (
                    array.shape[-after - 1] not in (1, widest.fixed_size())
                    or (array != first).any()
                ):
                    return no_value("it turns on the places of particular trials")
                array = first.squeeze(-after - 1)
            given[place] = array[()]
            rests.append(array.shape)
    rest = numpy().broadcast_shapes(*rests)
    return altered(on_rows(function, *given), kind=widest.kind, rest=rest, axis=len(rest) - after)


@cache
def operator_on_items(name: str) -> Callable[..., object]:
    own = operation(name)
    if name not in ARITHMETIC:
        return own
    work = arithmetic(own)
    return lambda a, b: found if (found := product_of_counts(own, a, b)) is not None else work(a, b)


def _is_scalar(value: object) -> bool:
    return not (type(value) is Row or is_array(value))


_ON_SCALARS: dict[str, Callable[..., object]] = {
    "where": lambda test, a, b: a if test else b,
    "maximum": max,
    "minimum": min,
    "clip": lambda x, low, high: (
        min(x if low is None else max(x, low), high) if high is not None else NotImplemented
    ),
    "isin": lambda x, values: any(x == value for value in values),
}
_AS_OPERATORS = {
    "add": "add",
    "subtract": "sub",
    "multiply": "mul",
    "divide": "truediv",
    "power": "pow",
    "mod": "mod",
    "remainder": "mod",
    "floor_divide": "floordiv",
    "equal": "eq",
    "abs": "abs",
    "absolute": "abs",
}
UFUNCS = [*_ON_SCALARS, *_AS_OPERATORS, "logical_and", "logical_or", "logical_not", "sign"]
UFUNCS += ["floor", "ceil", "round", "sqrt", "square"]


@cache
def ufunc_on_items(name: str) -> Callable[..., object]:
    """NumPy's own function would need the whole value of a count."""
    if name in _AS_OPERATORS:
        return operator_on_items(_AS_OPERATORS[name])
    if name == "square":
        return lambda x: operator_on_items("mul")(x, x)
    real = native(getattr(numpy(), name))

    def apply(*operands: object) -> object:
        is_own = (
            name in _ON_SCALARS and any(map(is_lazy, operands)) and all(map(_is_scalar, operands))
        )
        found = _ON_SCALARS[name](*operands) if is_own else NotImplemented
        result: Any = real(*operands) if found is NotImplemented else found
        return result[()] if is_array(result) else result

    return apply


def converted(item: Any, kind: Any) -> object:
    """`astype`."""
    dtype = numpy().dtype(kind)
    if _is_scalar(item) and dtype.name in ("int64", "float64", "bool"):
        return CLASS_MODELS[{"i": int, "f": float, "b": bool}[dtype.kind]](item)
    return numpy().asarray(for_library(item)).astype(dtype)[()]


def axis_of(population: Population, axis: Any) -> int | None:
    """The axis of a row that is this one of the array. It is None for the trials' own."""
    place: int = range(len(population.rest) + 1)[axis]
    return None if place == population.axis else place - (place > population.axis)


@cache
def _along(name: str, axis: int | None) -> Callable[[object], object]:
    options = {} if axis is None else {"axis": axis}
    function = native(getattr(numpy(), name))

    def apply(row: Any) -> object:
        if type(row) in _SEQUENCES and (options or name not in ("sum", "mean", "max", "min")):
            row = in_numpy(row)
        return call_natively(function, [row], options)

    return apply


def along_rows(name: str, population: Population, axis: int, *, reduces: bool) -> Population:
    """A function of each trial's row, along one axis of that."""
    rest = population.rest
    made = mapped(_along(name, axis if rest[1:] else None), population)
    if not reduces:
        size = rest[axis] - (name == "diff")
        return altered(made, rest=(*rest[:axis], size, *rest[axis + 1 :]))
    made = made if rest[1:] else along_one_axis(made)
    return altered(made, rest=rest[:axis] + rest[axis + 1 :], axis=made.axis - (axis < made.axis))


def _cell(row: Any, *key: Any) -> object:
    if all(type(x) is int for x in key):
        for place in key:
            row = row[place]
        return row
    return for_library(in_numpy(row))[tuple(x.key if type(x) is _Key else x for x in key)]


@dataclass(frozen=True, eq=False)
class _Key:
    key: object


def components(population: Population, summary: Callable[[Population], object]) -> object:
    """A summary along the trials, for each cell of a row."""
    if not population.rest:
        return summary(population)
    parts = (mapped(_cell, population, place) for place in range(population.rest[0]))
    rest = population.rest[1:]
    return FigureArray(components(altered(x, rest=rest, axis=0), summary) for x in parts)


def indexed(population: Population, key: Any) -> object:
    """`population[key]` for an array, where that keeps the trials' axis."""
    if type(key) is Population:
        if key.rest and key.rest == population.rest and key.axis == population.axis:
            return filtered(flattened(population), flattened(key))
        return masked(population, key) if not (key.rest or population.axis) else NotImplemented
    parts = list(key) if type(key) is tuple else [key]
    if parts[0] is Ellipsis:
        parts[:1] = [slice(None)] * (len(population.rest) + 2 - len(parts))
    if any(x is Ellipsis for x in parts):
        return NotImplemented
    parts += [slice(None)] * (len(population.rest) + 1 - sum(x is not None for x in parts))
    place = [i for i, x in enumerate(parts) if x is not None][population.axis]
    along, rest = parts.pop(place), population.rest
    if type(along) is Population and not along.rest:
        population = masked(population, along)
    elif type(along) is slice and type(part := part_of(population, along)) is Population:
        population = part
    else:
        return no_value(SOME_RESULTS)
    if any(map(is_lazy, parts)):
        return NotImplemented
    keys = [
        int(x) if hasattr(x, "__index__") and _is_scalar(x) else _Key(constant(x)) for x in parts
    ]
    if all(type(x) is slice and x == slice(None) for x in parts):
        return population
    axis = sum(type(x) is not int for x in keys[:place])
    shape = numpy().zeros(rest)[tuple(parts)].shape
    return altered(mapped(_cell, population, *keys), rest=shape, axis=axis)


def _as_mask(item: Any) -> object:
    if is_unknown(item):
        item.plain()
    if not plain_type_of(item).__name__.startswith("bool"):
        unfollowed("taking results at places that are drawn").plain()
    return item


def masked(population: Population, mask: Population) -> Population:
    return filtered(population, mapped(_as_mask, mask))


def _tupled(*items: object) -> tuple[object, ...]:
    return items


def stacked(populations: Sequence[Population], axis: int) -> object:
    """Flat populations as the columns, or the rows, of one array."""
    arrays = list(map(as_array, populations))
    if any(x.rest for x in arrays):
        return NotImplemented
    return altered(mapped(_tupled, *arrays), rest=(len(arrays),), axis=axis)


zipped = partial(mapped, _tupled)
OPERATORS = [*ARITHMETIC, *COMPARISONS, "neg", "abs", "invert"]
