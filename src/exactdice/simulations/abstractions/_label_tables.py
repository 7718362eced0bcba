"""`LabelTable`: a set, a dict or a list whose keys are labels, kept as a column of their scalarset.

It has no order, unless it is a dict whose order has been found to be read. What would read any
other order, or look up a named value, gives the scalarset up.
"""

import operator
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any, NoReturn

from exactdice.simulations.abstractions._at_least import AtLeast, extreme_of, threshold_of
from exactdice.simulations.abstractions._drawn_labels import Label, are_labels
from exactdice.simulations.abstractions._lazy import Lazy, Options, define
from exactdice.simulations.abstractions._opaque import Opaque
from exactdice.simulations.abstractions._piles import Pile
from exactdice.simulations.abstractions._scalarsets import (
    Cohort,
    Description,
    Named,
    Scalarset,
    in_order,
    is_among,
)
from exactdice.simulations.abstractions._sets import Set, Walk
from exactdice.simulations.core import SUMMARY, WHOLE, Site
from exactdice.simulations.snapshots import FLAT, Freezer, Thawer

Held = tuple[type, Any] | None
"""(type, value), or None for a key that is absent. For an `AtLeast`, the value is its floor."""
PRESENT: Held = bool, True
_OF_SETS = "add discard remove update copy clear union intersection difference issubset issuperset"
_METHODS = {
    "set": {*_OF_SETS.split(), "isdisjoint"},
    "dict": {"get", "setdefault", "values", "items", "copy", "clear"},
    "list": {"count", "copy"},
}
_METHODS |= {
    "defaultdict": _METHODS["dict"],
    "Counter": {*_METHODS["dict"], "most_common", "update"},
}


class LabelTable(Lazy):
    """`usual` is the entry of a value with no cell. A list has `rest` at its other indices."""

    can_change, singles_out = True, False
    scalarset: Scalarset
    order: list[Label] | None = None

    def __init__(self, plain_type: type, offset: int, usual: Held, rest: tuple[Any, ...]) -> None:
        self.plain_type, self.offset, self.usual, self.rest = plain_type, offset, usual, rest
        self.column, self.is_set = object(), issubclass(plain_type, set)

    def plain(self) -> NoReturn:
        raise Named(self)

    def attribute(self, name: str) -> object:
        return getattr(self, name) if name in _METHODS[self.plain_type.__name__] else self.plain()

    def example(self) -> object:
        return self.plain_type() if self.is_set else self.plain()

    def frozen(self, freezer: Freezer, site: Site) -> Hashable:
        number, floors = freezer.see(self), self._floors()
        if freezer.less and not self.is_set and floors.level is not WHOLE:
            most = threshold_of(floors)
            for cohort in self.scalarset.cohorts:
                cell = cohort.cells.get(self.column)
                if cell and cell[0] in (int, AtLeast) and cell[1] >= most:
                    cohort.cells[self.column] = AtLeast, most
        Description.of(freezer, self.scalarset, number).numbers[self.column] = number
        keys = None if self.order is None else freezer.items(self.order, freezer.heap.root)
        return (
            _thawed,
            self.scalarset.values,
            keys,
            self.plain_type,
            self.offset,
            self.usual,
            self.rest,
        )

    def described(self, show: Callable[[object], str]) -> str:
        if self.is_set:
            return f"<{len(self)} of {len(self.scalarset.values)}>"
        return f"<{', '.join(sorted(f'{n} at {show(x)}' for x, n in self.tally()))}>"

    def restore(self, cohort: Cohort, entry: Held) -> None:
        cohort.cells[self.column] = entry

    def _floors(self) -> Site:
        return self.scalarset.site().aspect(AtLeast)

    def _entry(self, cohort: Cohort) -> Held:
        found: Held = cohort.cells.get(self.column, self.usual)
        return found

    def _value(self, entry: tuple[type, Any]) -> Any:
        return AtLeast(entry[1], self._floors()) if entry[0] is AtLeast else entry[1]

    def _put(self, cohort: Cohort, entry: Held) -> None:
        if entry == self.usual:
            cohort.cells.pop(self.column, None)
        else:
            cohort.cells[self.column] = entry

    def _place(self, key: Any) -> Cohort:
        place: Cohort = (
            key.pick.placed() if type(key) is Label and key.is_like(self) else self.plain()
        )
        return place

    def _made(self, kind: type, entry: Callable[[Cohort], Held]) -> "LabelTable":
        made = LabelTable(kind, self.offset, entry(Cohort(1, {})), self.rest)
        made.scalarset = self.scalarset
        for cohort in self.scalarset.cohorts:
            made._put(cohort, entry(cohort))
        return made

    def tally(self) -> list[tuple[Any, int]]:
        """Each value that it holds, and how often."""
        sizes = Counter(self.rest)
        for cohort in self.scalarset.cohorts:
            sizes[self._entry(cohort)] += cohort.size
        return [(self._value(entry), size) for entry, size in sizes.items() if entry]

    def order_site(self) -> Site:
        """The site that stands for the order of its keys, where that is not kept."""
        site = self.scalarset.site().aspect(self.plain_type)
        return site if site.level is SUMMARY else self.plain()

    def walk(self, read: Callable[..., object] | None = None) -> Walk:
        return (
            self.order_site().keep() if self.order is None else Walk(self, self.order.copy(), read)
        )

    __iter__ = walk

    def answer(self, name: str, arguments: Sequence[object], options: Options) -> object:
        if self.plain_type is list:
            return TableValues(self).answer(name, arguments, options)
        return self.keys_as_set() if name == "set" and not arguments else NotImplemented

    def keys_as_set(self) -> "LabelTable":
        return self._made(Set, lambda cohort: self._entry(cohort) and PRESENT)

    def has_key(self, cohort: Cohort) -> bool:
        return self._entry(cohort) is not None

    def __len__(self) -> int:
        return sum(x.size for x in self.scalarset.cohorts if self._entry(x)) + len(self.rest)

    def __bool__(self) -> bool:
        return len(self) > 0

    def __contains__(self, key: object) -> bool:
        if self.plain_type is list:
            return key in TableValues(self)
        return self._entry(self._place(key)) is not None

    def __getitem__(self, key: Any) -> object:
        if (entry := self.plain() if self.is_set else self._entry(self._place(key))) is not None:
            return self._value(entry)
        if self.plain_type is dict:
            raise KeyError(key)
        if self.plain_type is defaultdict:
            self[key] = 0
        return 0

    def __setitem__(self, key: Any, value: Any) -> None:
        kind = type(value)
        is_own = kind is AtLeast and value.site is self._floors()
        if self.is_set or not (kind in FLAT or kind is bool or is_own):
            self.plain()
        if self.order is not None and key not in self:
            self.order.append(key)
        self._put(self._place(key), (kind, value.floor if is_own else value))

    def get(self, key: object, default: object = None, /) -> object:
        entry = self._entry(self._place(key))
        return default if entry is None else self._value(entry)

    def setdefault(self, key: object, default: object = None, /) -> object:
        if key not in self:
            self[key] = default
        return self[key]

    def values(self) -> "TableValues":
        return TableValues(self)

    def items(self) -> "TableValues":
        return TableValues(self, with_keys=True)

    def count(self, value: object, /) -> int:
        return sum(size for own, size in self.tally() if own == value)

    def most_common(self, n: Any = None) -> list[Any]:
        if self.order is not None:
            pairs = sorted(list[Any](self.items()), key=operator.itemgetter(1), reverse=True)
            return pairs[:n] if n is None or (type(n) is int and n >= 0) else self.plain()
        counts = [value for value, _ in self.tally()]
        if type(n) is int and n == 1 and counts:
            return [(self.some_key(), extreme_of(max, counts))]
        ranked = sorted(TableValues(self).expanded(), reverse=True)
        is_usual = n is None or (type(n) is int and n >= 0)
        return [(self.some_key(), x) for x in ranked[:n]] if is_usual else self.plain()

    def some_key(self) -> Opaque:
        return Opaque(type(self.scalarset.values[0]), frozenset([self.order_site()]))

    def copy(self) -> "LabelTable":
        made = self._made(self.plain_type, self._entry)
        made.order = None if self.order is None else self.order.copy()
        return made

    __copy__ = copy

    def clear(self) -> None:
        self.order = self.order and []
        for cohort in self.scalarset.cohorts:
            self._put(cohort, None)

    def add(self, key: object, /) -> None:
        self._put(self._place(key), PRESENT)

    def discard(self, key: object, /) -> None:
        self._put(self._place(key), None)

    def remove(self, key: object, /) -> None:
        self.discard(key) if key in self else self.plain()

    def update(self, *others: Any) -> None:
        for other in others:
            if self.is_set:
                self._become(self.union(other))
            elif (
                others[1:]
                or isinstance(other, dict)
                or not are_labels(keys := (listed if self.order is None else list)(other))
            ):
                self.plain()
            else:
                for key in keys:
                    self[key] = self[key] + 1  # type: ignore[operator]

    def _become(self, other: "LabelTable") -> "LabelTable":
        for cohort in self.scalarset.cohorts:
            self._put(cohort, other._entry(cohort))
        return self

    def _has(self, other: Any) -> Callable[[Cohort], bool]:
        """The test for being among the members of an argument."""
        if type(other) is not LabelTable:
            keys = listed(other)
            if keys and not are_labels(keys):
                return self.scalarset.colour(keys, self) if self._covers(keys) else self.plain()
            return {self._place(key) for key in keys}.__contains__
        if other.plain_type is list or other.scalarset is not self.scalarset:
            self.plain()
        return (lambda x: bool(other._entry(x))) if other.offset == self.offset else self.plain()

    def _covers(self, keys: list[Any]) -> bool:
        return all(is_among(key, self.scalarset.values, self.offset) for key in keys)

    def _combined(self, test: Callable[[bool, bool], bool], others: Iterable[object]) -> Any:
        made = self.copy()
        for has in map(self._has, others):
            for cohort in self.scalarset.cohorts:
                made._put(cohort, PRESENT if test(bool(made._entry(cohort)), has(cohort)) else None)
        return made

    def union(self, *others: object) -> Any:
        return self._combined(operator.or_, others)

    def intersection(self, *others: object) -> Any:
        return self._combined(operator.and_, others)

    def difference(self, *others: object) -> Any:
        return self._combined(operator.gt, others)

    def issubset(self, other: object, /) -> bool:
        return not self.difference(other)

    def issuperset(self, other: object, /) -> bool:
        return not self._combined(operator.lt, [other])

    def isdisjoint(self, other: object, /) -> bool:
        return not self.intersection(other)

    def __eq__(self, other: Any) -> bool:
        if self.is_set and isinstance(other, set):
            return not self._combined(operator.xor, [other])
        if type(other) is not LabelTable or not self.plain_type is other.plain_type is Counter:
            return False if other is None else self.plain()
        self._has(other)
        pairs = (
            [x._entry(cohort) or (int, 0) for x in (self, other)]
            for cohort in self.scalarset.cohorts
        )
        return all(self._value(a) == self._value(b) for a, b in pairs)

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = None  # type: ignore[assignment]


_REFLECTED = {"ror": operator.or_, "rand": operator.and_, "rsub": operator.lt}
_OPERATORS = {"or": "union", "and": "intersection", "sub": "difference"}
_OPERATORS |= {"le": "issubset", "ge": "issuperset"}


def _reflected(name: str) -> Callable[..., object]:
    def apply(self: LabelTable, other: object) -> object:
        if not self.is_set or type(other) is not Set:
            self.plain()
        return self._combined(_REFLECTED[name], [other])

    return apply


def _operator(name: str) -> Callable[..., object]:
    def apply(self: LabelTable, other: object) -> object:
        if not (self.is_set and isinstance(other, set)):
            self.plain()
        found = getattr(self, _OPERATORS.get(name) or _OPERATORS[name[1:]])(other)
        return found if name in _OPERATORS else self._become(found)

    return apply


define(LabelTable, _REFLECTED, _reflected)
define(LabelTable, [*_OPERATORS, "ior", "iand", "isub"], _operator)


def listed(values: Any) -> list[Any]:
    """The items of an argument whose order is of no account."""
    if type(values) is Pile:
        return values.contents()
    return values.members() if type(values) is Set else list(values)


def are_all_keys(values: Any, key: Label | LabelTable) -> bool:
    """Whether these are the values that a label can have, each once."""
    own = key.scalarset.values
    if len(values) != len(own) or (found := in_order(values)) is None:
        return False
    if type(own) is range:
        return found == range(own.start + key.offset, own.stop + key.offset)
    return not key.offset and found == own


def _thawed(
    thawer: Thawer, values: Sequence[Any], keys: Sequence[Hashable] | None, *parts: Any
) -> LabelTable:
    made: LabelTable = thawer.new(LabelTable(*parts))
    made.scalarset = Scalarset(values, [])  # For a method or an iterator that is made again first.
    made.order = None if keys is None else thawer.all(keys)
    return made


class TableValues(Lazy):
    """The values of a table, or its items, whose keys are then not known."""

    can_change = True

    def __init__(self, table: LabelTable, with_keys: bool = False) -> None:
        self.table, self.with_keys = table, with_keys

    @property
    def plain_type(self) -> type:  # type: ignore[override]
        return type({}.items() if self.with_keys else {}.values())

    def plain(self) -> NoReturn:
        self.table.plain()

    def tally(self) -> list[tuple[Any, int]]:
        pairs = self.table.tally()
        return [((self.table.some_key(), x), n) for x, n in pairs] if self.with_keys else pairs

    def expanded(self) -> list[Any]:
        return [x.plain() if type(x) is AtLeast else x for x, n in self.tally() for _ in range(n)]

    def answer(self, name: str, arguments: Sequence[object], options: Options) -> object:
        if self.with_keys or arguments or name not in _ORDER_FREE or self.table.order is not None:
            return NotImplemented
        values = [x for x, _ in self.tally()]
        if name in ("any", "all") and not options:
            return (any if name == "any" else all)(values)
        if not {int, AtLeast}.issuperset(map(type, values)) and len(set(map(type, values))) > 1:
            self.plain()  # The order would say which of 1 and True comes first.
        if name in ("max", "min") and not options:
            return extreme_of(max if name == "max" else min, values)
        pile = Pile(self.expanded(), forgotten=self.table.order_site())
        return Set(pile) if name == "set" else pile.answer(name, arguments, options)

    def __len__(self) -> int:
        return len(self.table)

    def __iter__(self) -> Walk:
        return self.table.walk(_item_of if self.with_keys else operator.getitem)

    def __contains__(self, value: object) -> bool:
        return self.plain() if self.with_keys else self.table.count(value) > 0


def _item_of(table: LabelTable, key: Label) -> object:
    return key, table[key]


_ORDER_FREE = ("any", "all", "max", "min", "sum", "sorted", "list", "set", "collections.Counter")
