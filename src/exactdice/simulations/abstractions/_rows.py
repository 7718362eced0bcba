"""`Row`: a NumPy array of like draws, which becomes a real array once its order is needed."""

import sys
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from fractions import Fraction
from typing import Any, NoReturn

from exactdice.simulations.abstractions._atoms import is_atom
from exactdice.simulations.abstractions._floats import tagged, untagged
from exactdice.simulations.abstractions._lazy import (
    ARITHMETIC,
    BITWISE,
    COMPARISONS,
    ORDERINGS,
    Lazy,
    Options,
    define,
    is_lazy,
    operation,
    reflections,
)
from exactdice.simulations.abstractions._pile_totals import (
    is_whole,
    mapped,
    members_of,
    truths,
    whole_total,
)
from exactdice.simulations.abstractions._piles import Pile
from exactdice.simulations.abstractions._ranked_floats import ranked_floats
from exactdice.simulations.abstractions._tapes import Tape, frozen_as_tape
from exactdice.simulations.abstractions._uniform import Uniform
from exactdice.simulations.abstractions._unknowns import is_unknown
from exactdice.simulations.core import WHOLE, Abstraction, Site, current
from exactdice.simulations.snapshots import Freezer, Thawer, is_array

_ORDER_FREE = frozenset(
    {"max", "min", "amax", "amin", "ptp", "sort", "unique", "bincount", "median"}
)
"""NumPy's functions of one array that give the same for any order of it."""
_ORDER_FREE_OPTIONS = frozenset({"return_counts", "minlength"})
_TOTALS = frozenset({"sum", "mean", "any", "all", "count_nonzero"})
_ELEMENTWISE = (*ARITHMETIC[:-1], *BITWISE)


def for_library(value: Any) -> Any:
    """A value as a library expects it, with nothing lazy at any depth of lists and tuples."""
    if is_lazy(value):
        value = value.plain()
    if type(value) in (list, tuple) and not {int, str}.issuperset(map(type, value)):
        return type(value)(map(for_library, value))
    return untagged(value)


class Row(Lazy):
    """`items` is a `Pile` of NumPy's scalars until the array is needed, and then the array."""

    can_change = True

    def __init__(self, items: Any, dtype: Any, site: Site) -> None:
        self.items, self.dtype, self.site = items, dtype, site

    @property
    def plain_type(self) -> type:  # type: ignore[override]
        return sys.modules["numpy"].ndarray  # type: ignore[no-any-return]

    def is_lazy(self) -> bool:
        return type(self.items) is Pile

    def _is_uniform(self) -> bool:
        return self.is_lazy() and Uniform in map(type, self.items.slots[:1])

    def _array(self, values: object) -> Any:
        return sys.modules["numpy"].array(for_library(values), self.dtype)

    def plain(self) -> Any:
        if self.is_lazy():
            self.items = self._array(self.items)
        return self.items

    def refine(self) -> NoReturn:
        if self._is_uniform():
            self.plain()
        current().settings.give_up(Abstraction.ROWS)

    def example(self) -> object:
        return sys.modules["numpy"].ones(len(self), self.dtype) if self.is_lazy() else self.items

    def can_be_hidden(self) -> bool:
        return self.is_lazy()

    def frozen(self, freezer: Freezer, site: Site) -> Hashable:
        if not self.is_lazy():
            return freezer.value(self.items, site)
        if freezer.less and (tape := frozen_as_tape(freezer, self.items, site, self)) is not None:
            return tape
        freezer.see(self)
        site.item(...).aspect(Tape).level = WHOLE
        return _thawed, freezer.value(self.items, site.item(...)), self.dtype, self.site

    def attribute(self, name: str) -> object:
        is_free = name in _TOTALS | _ORDER_FREE and (self.dtype.kind != "f" or self._is_uniform())
        if self.is_lazy() and is_free and hasattr(self.plain_type, name):
            return RowMethod(self, name)
        if name in ("dtype", "shape", "size", "ndim"):
            return getattr(self.example(), name)
        return getattr(self.plain(), name)

    def answer(self, name: str, arguments: Sequence[Any], options: Options) -> object:
        module, _, function = name.rpartition(".")
        if self._is_uniform() and module in ("", "numpy") and not (arguments or options):
            return self._of_floats(name)
        if not self.is_lazy() or arguments or self.dtype.kind not in "biuU":
            return NotImplemented
        if not module:
            is_free = name in ("sorted", "max", "min", "any", "all", "set") or (
                name == "sum" and self.dtype.itemsize == 8
            )
            is_free |= name == "sum" and self.dtype.kind == "b"
            return self.items.answer(name, arguments, options) if is_free else NotImplemented
        if module == "numpy" and function in _TOTALS and not options and len(self):
            return self._total(function)
        if name == "numpy.unique" and not options:
            site = current().site_here().aspect(Row)
            if (members := members_of(self.items, self.plain_type, site)) is not None:
                return members
        if module == "numpy" and function in _ORDER_FREE and options.keys() <= _ORDER_FREE_OPTIONS:
            return getattr(sys.modules["numpy"], function)(
                self._array(self.items.contents()), **options
            )
        return (
            self.items.answer(name, arguments, options)
            if name == "collections.Counter"
            else NotImplemented
        )

    def _of_floats(self, name: str) -> object:
        items, function = self.items.slots, name.removeprefix("numpy.")
        if function in ("sum", "mean"):
            total = sum(items[1:], items[0])
            return total if function == "sum" else total / len(items)
        if function in ("max", "min"):
            return ranked_floats(function, items) or (max if function == "max" else min)(items)
        if name in ("sorted", "numpy.sort"):
            items = ranked_floats("sorted", items) or sorted(items)
            return items if name == "sorted" else Row(Pile(items), self.dtype, self.site)
        return NotImplemented

    def _total(self, name: str) -> object:
        kind = type(getattr(sys.modules["numpy"], name)(self.example()))
        if name in ("any", "all"):
            return kind((any if name == "any" else all)(truths(self.items)))
        if name == "count_nonzero" and self.dtype.kind != "b":
            return kind(sum(map(bool, self.items.contents())))
        whole = whole_total(self.items, self.site)
        if abs(whole) >= 2**53:
            self.refine()
        return (
            tagged(kind(whole / len(self)), Fraction(whole, len(self)))
            if name == "mean"
            else kind(whole)
        )

    def __array__(self, dtype: object = None, copy: object = None) -> object:
        return sys.modules["numpy"].asarray(self.plain(), dtype=dtype)

    def __len__(self) -> int:
        return len(self.items)

    def __contains__(self, value: object) -> bool:
        return value in (
            self.items if is_atom(value) and type(value) is not tuple else self.plain()
        )

    def __getitem__(self, index: Any) -> object:
        if type(index) is int and -len(self) <= index < len(self):
            return self.items[index]
        return self.plain()[for_library(index)]

    def __setitem__(self, index: object, value: object) -> None:
        self.plain()[for_library(index)] = for_library(value)

    def __iter__(self) -> Iterator[object]:
        items: Iterable[object] = self.items if self._is_uniform() else self.plain()
        return iter(items)


def _thawed(thawer: Thawer, items: Hashable, dtype: object, site: Site) -> Row:
    row: Row = thawer.new(Row(None, dtype, site))
    row.items = made if type(made := thawer.one(items)) is Pile else Pile(made)
    return row


def appended(array: Any, item: object) -> Row | None:
    """`numpy.append` of a number, to an array that has been made so. Its order is not kept."""
    run, is_row = current(), type(array) is Row
    site = run.site_here().aspect(Row)
    is_own = (
        array.is_lazy() and array.items.forgotten if is_row else is_array(array) and not array.size
    )
    allows = all(map(run.settings.allows, (Abstraction.ROWS, Abstraction.PILES)))
    if not (is_own and allows and is_whole(item)) or run.searching or site.level is WHOLE:
        return None
    last = sys.modules["numpy"].append(array.example() if is_row else array, item)
    if last.dtype != array.dtype:
        return None
    return Row(
        Pile([*(array.items.contents() if is_row else ()), last[-1]], forgotten=site),
        last.dtype,
        site,
    )


class RowMethod:
    """A method of a row, which with no arguments is the function of the same name."""

    def __init__(self, row: Row, name: str) -> None:
        self.row, self.name = row, name

    def __call__(self, *arguments: object, **options: object) -> object:
        row = self.row
        found: object = NotImplemented
        if type(row) is Row and not options:
            found = row.answer(f"numpy.{self.name}", arguments, options)
        if found is NotImplemented:
            named = {name: for_library(value) for name, value in options.items()}
            return getattr(for_library(row), self.name)(*for_library(arguments), **named)
        if self.name == "sort":
            row.items, found = found.items if type(found) is Row else found, None
        return found


def _elementwise(name: str) -> Callable[..., object]:
    """NumPy does the arithmetic, on one item at a time where the other operand is a scalar."""
    reflected = name in reflections(_ELEMENTWISE)
    function, is_in_place = operation(name[reflected:]), name[1:] in _ELEMENTWISE and name[0] == "i"

    def method(self: Row, *other: Any) -> object:
        if other and is_unknown(other[0]):
            return NotImplemented

        def apply(own: object) -> Any:
            rest = for_library(other)
            return function(*rest, own) if reflected else function(own, *rest)

        if name in ORDERINGS and self._is_uniform() and not hasattr(other[0], "__len__"):
            return sys.modules["numpy"].array([bool(function(x, *other)) for x in self.items], bool)
        is_scalar = all(is_atom(x) and not isinstance(x, tuple) for x in other)
        can_map = self.is_lazy() and not self._is_uniform() and self.site.level is not WHOLE
        if can_map and is_scalar and not is_in_place:
            dtype = apply(self.example()).dtype
            found = mapped(self.items, lambda x: apply(self._array([x]))[0], self.site)
            if found is not None:
                return Row(found, dtype, self.site)
        result = apply(self.plain())
        return self if result is self.items else result

    return method


define(Row, [*COMPARISONS, "neg", "abs", "invert"], _elementwise)
define(Row, [f"{way}{name}" for name in _ELEMENTWISE for way in ("", "r", "i")], _elementwise)
