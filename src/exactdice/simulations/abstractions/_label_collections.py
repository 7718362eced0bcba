"""Making tables of labels: from a plain container that a label meets, and from a list of labels."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Sequence
from itertools import pairwise
from typing import Any, NoReturn

from exactdice.simulations.abstractions._counts import Count
from exactdice.simulations.abstractions._drawn_labels import Label, are_labels
from exactdice.simulations.abstractions._label_tables import (
    Held,
    LabelTable,
    are_all_keys,
)
from exactdice.simulations.abstractions._lazy import Lazy, Options
from exactdice.simulations.abstractions._piles import Pile
from exactdice.simulations.abstractions._sets import Set
from exactdice.simulations.core import SUMMARY, Abstraction, Site, current, keep_whole
from exactdice.simulations.snapshots import FLAT, Freezer, Thawer

_KINDS = FLAT | {bool}


def _table(kind: type, key: Any, usual: Held = None, rest: Sequence[Any] = ()) -> LabelTable:
    made = LabelTable(kind, key.offset, usual, tuple([(type(x), x) for x in rest]))
    made.scalarset = key.scalarset
    is_ordered = key.scalarset.site().aspect(kind).level is not SUMMARY
    made.order = [] if is_ordered and usual is None and issubclass(kind, dict) else None
    return made


def as_table(container: Any, key: Label | LabelTable) -> LabelTable | None:
    """What stands for a plain container, if it is the same for each value of the key."""
    kind, own = type(container), key.scalarset.values
    if kind is list and type(own) is range:
        start, stop = own.start + key.offset, own.stop + key.offset
        values, rest = container[start:stop], container[:start] + container[stop:]
        if start < 0 or stop > len(container):
            return None
    elif kind in (Set, dict, Counter) or (kind is defaultdict and container.default_factory is int):
        if not container:
            return _table(kind, key)
        if not are_all_keys(container.members() if kind is Set else list(container), key):
            return None
        values, rest = [True] if kind is Set else list(container.values()), []
    else:
        return None
    if counts := [x for x in values + rest if type(x) is Count]:
        keep_whole({site for count in counts for site in count.sites()})
    if not _KINDS.issuperset(map(type, values + rest)):
        return None
    entries = {(type(x), x) for x in values}
    return _table(kind, key, entries.pop(), rest) if len(entries) == 1 else None


def gathered(kind: type, values: Any) -> Any:
    """`set`, `Counter` or, for `list`, `sorted` of some labels. It is None for any other values."""
    if Abstraction.SYMMETRY in current().settings.off:
        return None
    items = values.contents() if type(values) is Pile else values
    if type(items) not in (list, tuple, deque) or not are_labels(items):
        return None
    table = _table(Set if kind is Set else Counter, items[0])
    if kind is list:
        table.order = None
    table.update(values)
    return SortedLabels(table, len(items), list) if kind is list else table


def with_members(known: Any, labels: Sequence[Any]) -> Any:
    """A new set of these labels and the members of a table. A plain set must be empty."""
    table = known if type(known) is LabelTable else labels[0].plain() if known else None
    return (_table(Set, labels[0]) if table is None else table).union(labels)


class SortedLabels(Lazy):
    """Two sorted lists are equal if they have the same items, whatever their names."""

    can_change = True
    methods = frozenset({"sort"})

    def __init__(self, counts: LabelTable, size: int, plain_type: type) -> None:
        self.counts, self.size, self.plain_type = counts, size, plain_type

    def plain(self) -> NoReturn:
        self.counts.plain()

    def frozen(self, freezer: Freezer, site: Site) -> Hashable:
        freezer.see(self)
        return _thawed, freezer.value(self.counts, site), self.size, self.plain_type

    def answer(self, name: str, arguments: Sequence[object], options: Options) -> object:
        if arguments or options or name not in ("set", "tuple", "collections.Counter"):
            return NotImplemented
        if name == "tuple":
            return self if self.plain_type is tuple else SortedLabels(self.counts, self.size, tuple)
        return self.counts.keys_as_set() if name == "set" else self.counts.copy()

    def described(self, show: Callable[[object], str]) -> str:
        return show(self.counts)

    def sort(self, **options: object) -> None:
        if options or self.plain_type is tuple:
            self.plain()

    def __len__(self) -> int:
        return self.size

    def __contains__(self, value: object) -> bool:
        return value in self.counts

    def __eq__(self, other: Any) -> bool:
        kind: Any = type(other)
        if kind is self.plain_type and {int}.issuperset(map(type, other)):
            is_rising = all(a < b for a, b in pairwise(other))
            return (
                self.counts.keys_as_set() == Set(other) and len(other) == self.size
                if is_rising
                else self.plain()
            )
        if type(other) is not SortedLabels:
            self.plain()
        return self.plain_type is other.plain_type and self.counts == other.counts

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        self.plain()


def _thawed(thawer: Thawer, counts: Hashable, size: int, plain_type: type) -> SortedLabels:
    made: SortedLabels = thawer.new(object.__new__(SortedLabels))
    made.counts, made.size, made.plain_type = thawer.one(counts), size, plain_type
    return made
