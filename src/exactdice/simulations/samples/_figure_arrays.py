"""`FigureArray`: a NumPy array, or a pandas `Series`, that holds figures."""

import importlib
import math
import operator
import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from exactdice.simulations.abstractions import (
    COMPARISONS,
    define,
    is_lazy,
    is_unknown,
    mark,
    operation,
    plain_type_of,
    reflections,
)
from exactdice.simulations.runtime import arithmetic
from exactdice.simulations.samples._ledger import unfollowed
from exactdice.simulations.samples._sample_figures import SampleFigure, method
from exactdice.simulations.snapshots import is_array

_ARITHMETIC = ("add", "sub", "mul", "truediv", "floordiv", "pow")
_NUMBER = re.compile(r"True|False|nan|-?\d[\d.]*(?:e[-+]\d+)?")


class FigureArray(list[Any]):
    """A list of cells, or of such lists, so that a state keeps it and trials add to it."""

    __array_ufunc__ = None
    __hash__ = None
    is_whole = False
    """Whether it is an array of integers, which drop the fraction of what is put in them."""
    counts: object = None
    """If its cells are the different results, the count of each."""

    def like(self, cells: Any) -> "FigureArray":
        return FigureArray(cells)

    def cells(self) -> Iterator[Any]:
        for part in list.__iter__(self):
            yield from part.cells() if isinstance(part, FigureArray) else [part]

    @property
    def shape(self) -> tuple[int, ...]:
        first = next(list.__iter__(self), None)
        return len(self), *(first.shape if isinstance(first, FigureArray) else ())

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def T(self) -> "FigureArray":
        return FigureArray(map(FigureArray, zip(*self, strict=True))) if self.shape[1:] else self

    def __getattribute__(self, name: str) -> Any:
        if name in ("copy", "sort"):
            return partial(method, f"numpy.{name}", self)
        return super().__getattribute__(name)

    def __getattr__(self, name: str) -> object:
        if name.startswith("_"):
            raise AttributeError(name)
        return partial(method, f"numpy.{name}", self)

    def __getitem__(self, key: Any) -> Any:
        if type(key) is tuple:
            first, *rest = key
            if not rest or type(first) is not slice:
                return self[first][tuple(rest)] if rest else self[first]
            return FigureArray(part[tuple(rest)] for part in self[first])
        if type(key) is slice or isinstance(key, list) or is_array(key):
            return FigureArray(map(super().__getitem__, self._places(key)))
        return super().__getitem__(key)

    def _places(self, key: Any) -> list[int]:
        if type(key) is slice:
            return list(range(len(self))[key])
        is_mask = all(plain_type_of(x).__name__.startswith("bool") for x in key)
        return [place for place, x in enumerate(key) if x] if is_mask else list(key)

    def __setitem__(self, key: Any, value: Any) -> None:
        first, *rest = key if type(key) is tuple else [key]
        if type(first) is slice or isinstance(first, list) or is_array(first):
            places = self._places(first)
            is_many = isinstance(value, list) or is_array(value)
            if is_many and len(self.shape) > len(rest) + 1:
                unfollowed("this change to an array of figures").plain()
            for place, part in zip(
                places, value if is_many else [value] * len(places), strict=True
            ):
                self[place, *rest] = part
        elif isinstance(old := super().__getitem__(first), FigureArray):
            old[tuple(rest) or slice(None)] = value
        elif plain_type_of(old) is float or not self.is_whole:
            super().__setitem__(first, value if is_unknown(value) else value * 1.0)
        else:
            gain = getattr(value, "added", 0) if is_unknown(value) else 0
            if gain % 1:
                value.plain()
            super().__setitem__(first, value if is_unknown(value) else math.trunc(value))

    def __bool__(self) -> bool:
        if self.size != 1:
            raise ValueError("the truth value of an array is ambiguous")
        return bool(next(self.cells()))

    def _text(self, function: Callable[[object], str]) -> str:
        numpy, cells = importlib.import_module("numpy"), list(self.cells())
        shown = [x.shown() if type(x) is SampleFigure else x for x in cells]
        array = numpy.array([math.nan if is_lazy(x) else x for x in shown]).reshape(self.shape)
        waiting = iter(zip(cells, shown, strict=True))

        def marked(found: re.Match[str]) -> str:
            cell, own = next(waiting, (None, None))
            text = "?".rjust(len(found[0])) if is_lazy(own) else found[0]
            return mark(cell, text) if is_lazy(cell) else text  # type: ignore[arg-type]

        with numpy.printoptions(threshold=math.inf):
            return _NUMBER.sub(marked, function(array))

    def __str__(self) -> str:
        return self._text(str)

    def __repr__(self) -> str:
        return self._text(repr)


def as_cells(value: Any) -> Any:
    """An array, or a list, as a `FigureArray`. Anything else is as it was."""
    if is_array(value):
        made = as_cells(value.tolist())
        for part in [made, *made] if value.ndim else ():
            if isinstance(part, FigureArray):
                part.is_whole = value.dtype.kind != "f"
        return made
    return FigureArray(map(as_cells, value)) if type(value) in (list, tuple, range) else value


def each_cell(function: Callable[..., object], *operands: Any) -> Any:
    """A function of arrays, with NumPy's broadcasting."""
    operands = tuple(map(as_cells, operands))
    arrays = [x for x in operands if isinstance(x, FigureArray)]
    if not arrays:
        return function(*operands)
    depth = max(len(x.shape) for x in arrays)
    outer = [x for x in arrays if len(x.shape) == depth]
    size = max(map(len, outer))
    if any(len(x) not in (1, size) for x in outer):
        raise ValueError("operands could not be broadcast together")
    return outer[0].like(
        each_cell(function, *(_part(x, place, outer) for x in operands)) for place in range(size)
    )


def _part(operand: Any, place: int, outer: list[FigureArray]) -> object:
    if not any(operand is x for x in outer):
        return operand
    if type(operand) is FigureSeries is type(outer[0]) and operand.index != outer[0].index:
        unfollowed("pairing two series with different labels").plain()
    return list.__getitem__(operand, place % len(operand))


def _operator(name: str) -> Callable[..., object]:
    is_plain = name in (*_ARITHMETIC, *COMPARISONS)
    own = operation(name if is_plain else name[1:])
    function = own if name in COMPARISONS else arithmetic(own)

    def apply(self: FigureArray, other: object) -> object:
        if is_lazy(other) and type(other) is not SampleFigure and not is_unknown(other):
            return NotImplemented
        result = each_cell(function, *(self, other)[:: -1 if name[0] == "r" else 1])
        if name[0] != "i":
            return result
        for place, part in enumerate(result):
            FigureArray.__setitem__(self, place, part)
        return self

    return apply


_IN_PLACE = [f"i{name}" for name in _ARITHMETIC]
define(FigureArray, [*_ARITHMETIC, *reflections(_ARITHMETIC), *_IN_PLACE, *COMPARISONS], _operator)
define(FigureArray, ["neg", "abs"], lambda name: lambda self: each_cell(operation(name), self))


class FigureSeries(FigureArray):
    """What `value_counts` gives: figures, each under a label of its `index`."""

    index: list[Any]  # type: ignore[assignment]
    name = "count"

    @classmethod
    def of(cls, pairs: list[tuple[Any, Any]], name: str) -> "FigureSeries":
        made = cls(figure for _, figure in pairs)
        made.index, made.name = [label for label, _ in pairs], name
        return made

    def like(self, cells: Any) -> "FigureSeries":
        return self.of(list(zip(self.index, cells, strict=True)), self.name)

    def items(self) -> list[tuple[Any, Any]]:
        return list(zip(self.index, list.__iter__(self), strict=True))

    @property
    def values(self) -> FigureArray:
        return FigureArray(list.__iter__(self))

    @property
    def loc(self) -> "FigureSeries":
        return self

    def to_dict(self) -> dict[Any, Any]:
        return dict(self.items())

    def get(self, label: object, default: object = None) -> object:
        return next((figure for own, figure in self.items() if own == label), default)

    def sort_index(self, *, ascending: bool = True) -> "FigureSeries":
        pairs = sorted(self.items(), key=operator.itemgetter(0), reverse=not ascending)
        return self.of(pairs, self.name)

    def __getitem__(self, label: Any) -> Any:
        if type(label) is slice or isinstance(label, list):
            unfollowed("this part of a series").plain()
        if (found := self.get(label)) is None:
            raise KeyError(label)
        return found

    def _text(self, function: Callable[[object], str]) -> str:
        is_whole = all(plain_type_of(x) is int for x in self.cells())
        columns = [
            list(map(str, self.index)),
            [format(x, "" if is_whole else ".6f") for x in self.cells()],
        ]
        left, right = (max(map(len, texts), default=0) for texts in columns)
        lines = [f"{a:<{left}}    {b:>{right}}" for a, b in zip(*columns, strict=True)]
        name = f"Name: {self.name}, " * bool(self.name)
        return "\n".join([*lines, f"{name}dtype: {'int64' if is_whole else 'float64'}"])
