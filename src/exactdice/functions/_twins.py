"""Twins: values that are equal, and so one key, but of different kinds, as `False` and `0` are.

Where one is merged into the other, it is kept beside the table. A function must then treat the two
alike, since the table no longer says which of them came up.
"""

import gc
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from enum import Enum
from fractions import Fraction
from itertools import chain, compress
from typing import Any, TypeVar

from exactdice.arithmetic import brief
from exactdice.errors import ExactDiceError, InputError
from exactdice.functions._bytecode import asks_for_kinds
from exactdice.functions._reach import Findings
from exactdice.functions._survey import surveyed

_Value = TypeVar("_Value")

UNMISTAKABLE = frozenset({int, str, type(None)})
"""No value of one of these types equals a value of another."""

_UNMISTAKABLE_LEVEL = UNMISTAKABLE | {tuple}
_UNNAMED = frozenset({int, bool, str, tuple, frozenset, Fraction})
_KIND_READERS = ("isinstance", "type", "id", "str", "repr", "format", "hasattr", "getattr")


class Merged(dict[Any, Any]):
    """A dict with the `twins` that were merged into its keys."""

    __slots__ = ("twins",)
    twins: tuple[Any, ...]


def twins_of(table: object) -> tuple[Any, ...]:
    return table.twins if type(table) is Merged else ()


def with_twins(table: dict[Any, _Value], candidates: Sequence[Any]) -> dict[Any, _Value]:
    """The table, which remembers those of some values that are twins of its keys.

    >>> twins_of(with_twins({0: "a", 1: "b"}, [False, 1, 2]))
    (False,)
    """
    if not candidates or (are_unmistakable(candidates) and are_unmistakable(table)):
        return table
    keys = {key: key for key in table}
    present = [x for x in candidates if x in keys]
    if not (twins := twins_among(present, list(map(keys.__getitem__, present)))):
        return table
    merged = Merged(table)
    merged.twins = tuple({(x, kind_of(x)): x for x in (*twins_of(table), *twins)}.values())
    return merged


def are_unmistakable(values: Collection[Any]) -> bool:
    """Whether they are only ints, strings, None and plain tuples of those, which have no twins."""
    while values:
        kinds = set(map(type, values))
        if tuple not in kinds or not kinds <= _UNMISTAKABLE_LEVEL:
            return kinds <= UNMISTAKABLE
        values = gc.get_referents(*values)  # The items of all the tuples, in one native call.
    return True


class KindCensus:
    """The kinds of many values, taken in bulk. It is quick to show that none is another's twin.

    That holds while the tuples of each length are all of one class and hold, place by place, values
    of which the same is true.
    """

    def __init__(self) -> None:
        self._kinds: set[type] = set()
        self._places: dict[tuple[int, int], KindCensus] = {}

    def admits(self, values: Sequence[Any]) -> bool:
        """Count some more values, and say whether all so far are still sure to have no twins."""
        kinds = set(map(type, values))
        if not kinds <= self._kinds:
            self._kinds |= kinds
            if any(sum(issubclass(x, base) for x in self._kinds) > 1 for base in (int, str, tuple)):
                return False
        for kind in kinds - UNMISTAKABLE:
            if issubclass(kind, tuple):
                own = values if len(kinds) == 1 else [x for x in values if type(x) is kind]
                if not self._admits_tuples(own):
                    return False
            elif issubclass(kind, frozenset) or _fields(kind):
                return False
        return True

    def _admits_tuples(self, tuples: Sequence[tuple[Any, ...]]) -> bool:
        for size in (sizes := set(map(len, tuples))):
            own = tuples if len(sizes) == 1 else [x for x in tuples if len(x) == size]
            # A plain tuple's referents are its items. All here are of one class, so in one order.
            plain = type(own[0]) is tuple
            items = gc.get_referents(*own) if plain else list(chain.from_iterable(own))
            for place in range(size):
                if (census := self._places.get((size, place))) is None:
                    census = self._places[size, place] = KindCensus()
                if not census.admits(items[place::size]):
                    return False
        return True


def twins_among(values: Sequence[Any], keys: Sequence[Any]) -> list[Any]:
    """The values that are of another kind than the equal keys beside them."""
    if _surely_alike(values, keys):
        return []
    return [x for x, key in zip(values, keys, strict=True) if kind_of(x) != kind_of(key)]


def _surely_alike(values: Sequence[Any], keys: Sequence[Any]) -> bool:
    """A test of many values at once, one level of tuples at a time."""
    while values:
        kinds = list(map(type, values))
        if kinds != list(map(type, keys)):
            return False
        distinct = set(kinds)
        tuples = {kind for kind in distinct if issubclass(kind, tuple)}
        if any(kind is frozenset or _fields(kind) for kind in distinct - tuples):
            return False
        nested = list(map(tuples.__contains__, kinds))
        values, keys = ([x for own in compress(xs, nested) for x in own] for xs in (values, keys))
    return True


def kind_of(value: Any) -> Any:
    """The type of a value, with the kinds of the parts by which it is compared."""
    kind: type = type(value)
    if kind in UNMISTAKABLE:
        return kind
    if issubclass(kind, tuple):
        return kind, *map(kind_of, value)
    if issubclass(kind, frozenset):
        return kind, frozenset([(x, kind_of(x)) for x in value])
    fields = _fields(kind)
    return (kind, *(kind_of(getattr(value, name, None)) for name in fields)) if fields else kind


def _fields(kind: type) -> Sequence[str]:
    if kind.__eq__ is object.__eq__:  # type: ignore[comparison-overlap]
        return ()
    if fields := getattr(kind, "__dataclass_fields__", None):
        return [name for name, field in fields.items() if field.compare]
    return getattr(kind, "__match_args__", ())


class _KeyFinder:
    """It is equal to a value's key in a table, and notes that key when it is compared."""

    def __init__(self, value: object) -> None:
        self._value = self.key = value

    def __hash__(self) -> int:
        return hash(self._value)

    def __eq__(self, other: object) -> bool:
        if found := bool(other == self._value):
            self.key = other
        return found


def key_for(value: Any, table: Collection[Any]) -> Any:
    """The member of a table that equals a value, or else the value."""
    if not isinstance(table, (Mapping, set, frozenset)):
        return next((x for x in table if x == value), value)
    with suppress(TypeError, AttributeError):  # A key's own `__eq__` may not expect the finder.
        table.__contains__(finder := _KeyFinder(value))
        return finder.key
    return key_for(value, list(table))


def twin_results(f: Callable[[Any], _Value], table: Collection[Any]) -> list[_Value]:
    """`f` on each twin of a table, which must give what its key gives."""
    return [alike(f, twin, key_for(twin, table)) for twin in twins_of(table)]


def alike(
    f: Callable[[Any], _Value], twin: Any, key: Any, *, shown: tuple[Any, Any] | None = None
) -> _Value:
    """`f(twin)`, unless it differs from `f(key)`. An error names those two, or else `shown`."""
    expected, cause = f(key), None
    try:
        if (result := f(twin)) is expected or result == expected:
            return result
    except ExactDiceError:
        raise
    except Exception as error:
        cause = error
    raise told_apart(*(shown or (twin, key))[::-1]) from cause


def require_named_alike(sought: Any, table: Collection[Any]) -> None:
    """Refuse to look for `Won(3)` where it would find `Lost(3)`."""
    if are_unmistakable([sought]) or type(sought) in (bool, Fraction):
        return
    if (key := key_for(sought, table)) is not sought or twins_of(table):
        for found in (key, *(twin for twin in twins_of(table) if twin == sought)):
            if _rivals(kind_of(found), kind_of(sought)):
                raise told_apart(found, sought)


def _rivals(a: Any, b: Any) -> bool:
    """Whether two kinds name different classes of the user's at one place."""
    if type(a) is tuple and type(b) is tuple:
        return any(map(_rivals, a, b))
    return (
        isinstance(a, type) and isinstance(b, type) and a is not b and _UNNAMED.isdisjoint([a, b])
    )


def may_tell_apart(f: object, values: Iterable[Any] = ()) -> bool:
    """Whether a function could tell some twins apart, or make some. It is not called."""
    found, named = surveyed(f), (tuple, Enum)
    return (
        _asks_for_kinds(found)
        or any(issubclass(kind, named) for kind in found.classes)
        or any(isinstance(x, named) and type(x) is not tuple for x in values)
    )


def reads_kinds(f: object, table: Collection[Any]) -> bool:
    """Whether a function could read anything in which a twin of a table differs from its key."""
    found = surveyed(f)
    pairs = ((twin, key_for(twin, table)) for twin in twins_of(table))
    return _asks_for_kinds(found) or any(
        hasattr(x, name) and not isinstance(getattr(type(x), name, None), Enum)
        for x in chain.from_iterable(pairs)
        for name in found.attributes
        if not hasattr(int if isinstance(x, int) else tuple, name)
    )


def _asks_for_kinds(found: Findings) -> bool:
    return (
        asks_for_kinds(found.operations)
        or any(x.module == "builtins" and x.name in _KIND_READERS for x in found.natives)
        or not found.attributes.isdisjoint(["__class__", "format"])
    )


def told_apart(a: object, b: object) -> InputError:
    return InputError(
        f"{brief(a)} and {brief(b)} are equal in Python, so they count as one, and yet they are "
        "told apart here",
        remedy='Make them unequal: use labels such as "won" and "lost" in place of True and False, '
        "and frozen dataclasses or a tag in place of two kinds of named tuple",
    )
