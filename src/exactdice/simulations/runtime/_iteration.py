"""Iterators that a state can keep, and making a list of one within the limit on memory."""

import gc
import itertools
import math
import operator
from collections import Counter, OrderedDict, defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from exactdice.limits import require_memory
from exactdice.simulations.abstractions import (
    Aliased,
    Cursor,
    Uniform,
    Unknown,
    Walk,
    exact_number,
    is_lazy,
    is_unknown,
)
from exactdice.simulations.core import current
from exactdice.simulations.runtime._operators import arithmetic
from exactdice.simulations.snapshots import is_array

_DICTS = (dict, Counter, defaultdict, OrderedDict)
_ITEM_BYTES, _MANY = 40, 10**5
_FEWEST_NUMBERED_TRIALS = 100
_ADD = arithmetic(operator.add)


def _item(table: dict[object, object], key: object) -> object:
    return key, dict.__getitem__(table, key)


_VIEWS: dict[type, Callable[..., object] | None] = {
    type(getattr(table, name)()): read
    for table in (dict[int, int](), OrderedDict[int, int]())
    for name, read in (("keys", None), ("values", dict.__getitem__), ("items", _item))
}


def iterate(values: Any) -> Iterator[object]:
    """`iter`. A copy of Python's own iterator over a dict would miss later changes."""
    kind = type(values)
    if kind is list and values and type(values[0]) is Uniform:
        return Cursor(values)
    if kind in _DICTS:
        return Walk(values, list(values))
    if kind in _VIEWS:
        (table,) = gc.get_referents(values)
        keys = OrderedDict.keys(table) if isinstance(table, OrderedDict) else dict.keys(table)
        return Walk(table, list(keys), _VIEWS[kind])
    return iter(values)  # type: ignore[no-any-return]


def on_live_views(make: Callable[..., object]) -> Callable[..., object]:
    """For a class of iterators that takes others."""
    return lambda *given, **options: make(
        *(iterate(x) if type(x) in _VIEWS else x for x in given), **options
    )


def require_listable(values: object) -> None:
    """Refuse to list what is known to be too long."""
    if type(values) is range:
        size = max((values.stop - values.start) // values.step, 0) * _ITEM_BYTES
    else:
        _, size = current().long_iterators.get(id(values), (None, 0))
    require_memory(size, "this list", "Make it shorter, or loop over its items")


def combinatoric(make: Any) -> Callable[..., object]:
    """For `permutations` and the like, which note how long their list would be."""

    def made(*given: Any, **options: Any) -> object:
        pools = [tuple(x) for x in (given if make is itertools.product else given[:1])]
        rest = () if make is itertools.product else given[1:]
        iterator = make(*pools, *rest, **options)
        if make is itertools.product:
            width = len(pools) * options.get("repeat", 1)
            count = math.prod(map(len, pools)) ** options.get("repeat", 1)
        else:
            size = len(pools[0]) if pools else 0
            width = next(x for x in (*rest, options.get("r"), size) if x is not None)
            size += max(width - 1, 0) * (make is itertools.combinations_with_replacement)
            count = (math.perm if make is itertools.permutations else math.comb)(size, width)
        if count > _MANY:
            current().long_iterators[id(iterator)] = iterator, count * (_ITEM_BYTES + 8 * width)
        return iterator

    return made


def unpacked(values: Any, count: int, star: int | None) -> object:
    """The items for so many targets, of which one may be starred."""
    if type(values) is tuple and star is None and len(values) == count:
        return values
    if is_unknown(values) and not issubclass(type(values), Aliased):
        return [values.derived()] * count
    items = list(values if star is not None else itertools.islice(values, count + 1))
    if star is not None and len(items) >= count - 1:
        end = len(items) - (count - 1 - star)
        return [*items[:star], items[star:end], *items[end:]]
    if len(items) > count:
        raise ValueError(f"too many values to unpack (expected {count})")
    if len(items) < count:
        expected = count if star is None else f"at least {count - 1}"
        raise ValueError(f"not enough values to unpack (expected {expected}, got {len(items)})")
    return items


class Counting:
    """`itertools.count`, whose place can be a count."""

    def __init__(self, start: object = 0, step: object = 1) -> None:
        self.counted, self.step = start, step

    def __iter__(self) -> "Counting":
        return self

    def __next__(self) -> object:
        value, self.counted = self.counted, _ADD(self.counted, self.step)
        return value


class Cycling:
    """`itertools.cycle`, which Python 3.14 cannot copy."""

    def __init__(self, items: Iterable[object], /) -> None:
        self.source = iterate(items)
        self.passed: tuple[object, ...] = ()

    def __iter__(self) -> "Cycling":
        return self

    def __next__(self) -> object:
        for item in self.source:
            self.passed += (item,)
            return item
        self.source, self.passed = iter(self.passed), ()
        self.passed = (next(self.source),)
        return self.passed[0]


class Repeats:
    """`range(n)` for an unknown n. It may be a loop of trials, so its first pass is made."""

    def __init__(self, count: Unknown) -> None:
        self.count, self.has_begun = count, False

    def __iter__(self) -> "Repeats":
        return self

    def __next__(self) -> object:
        if self.has_begun or not _may_suppose():
            self.count.plain()
        self.has_begun = True
        return self.count


def _may_suppose() -> bool:
    return current().searching and current().supposes_passes


def passes_over(values: Any) -> float | None:
    """How many passes a loop over these values makes, if it could be a loop of trials.

    It is True if there is no end to them.
    """
    kind = type(values)
    if kind is range:
        return max(-((values.start - values.stop) // values.step), 0)
    if kind is Counting:
        return True
    if kind is itertools.repeat:
        return operator.length_hint(values) or None
    if kind is list or (is_array(values) and values.dtype.kind == "i" and values.ndim == 1):
        first = values[0] if len(values) >= _FEWEST_NUMBERED_TRIALS else None
        if hasattr(type(first), "denominator") and not is_lazy(first) and first in (0, 1):
            numbers = values if kind is list else values.tolist()
            return len(values) if numbers == [*range(first, first + len(values))] else None
    return math.inf if kind is Repeats else None


def distance(is_first: object, a: object, b: object) -> float | None:
    """The same for a `while` loop that compares two numbers, on its first pass."""
    if is_first is not True:
        return None
    if is_unknown(a) or is_unknown(b):
        return math.inf
    ends: list[Any] = [None if is_lazy(x) else exact_number(x) for x in (a, b)]
    return True if None in ends else abs(ends[0] - ends[1])


def begins(passes: object, answer: object) -> object:
    """The test of such a loop, which is taken to pass at first if it is unknown."""
    return True if passes is not None and is_unknown(answer) and _may_suppose() else answer
