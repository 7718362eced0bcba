"""`Set` and `FrozenSet`, which are the `set` and `frozenset` of simulated code.

A state keeps only the members, until the code reads an order that they do not settle.
"""

import copy
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from enum import IntEnum
from typing import Any, Self

from exactdice.simulations.abstractions._atoms import has_no_ties
from exactdice.simulations.abstractions._lazy import Answering, Options, is_lazy
from exactdice.simulations.abstractions._pile_totals import is_whole
from exactdice.simulations.abstractions._piles import Pile
from exactdice.simulations.abstractions._rows import Row
from exactdice.simulations.abstractions._set_orders import History, has_steady_hash, supposed_order
from exactdice.simulations.core import WHOLE, Abstraction, current
from exactdice.simulations.snapshots import FLAT, Parts, TypeForm, add_form

_SMALLEST_TABLE = 8
_EMPTY = History()
_ORDER_FREE: dict[str, Callable[..., object]] = {
    f.__name__: f for f in (sorted, max, min, any, all)
}


class _Slots(IntEnum):
    """Small whole numbers each have a slot of their own, and so come out sorted."""

    UNKNOWN = 0
    SORTED = 1
    """A member has been removed, so a new one may take its slot."""
    OWN = 2


def _are_small(members: Iterable[Any]) -> bool:
    return all(is_whole(x) and 0 <= x < _SMALLEST_TABLE for x in members)


def _keeps_histories() -> bool:
    return not current().settings.allows(Abstraction.SET_ORDERS)


class _AnySet(Answering):
    __slots__ = ()
    history: History | None
    slots: int
    base: Any

    def members(self) -> list[Any]:
        """In an order that means nothing."""
        return list(self.base.__iter__(self))

    def _is_ordered_by_history(self, members: list[object]) -> bool:
        settings = current().settings
        if settings.supposes_number_orders or not all(map(has_steady_hash, members)):
            return False
        if self.history is None and not _keeps_histories():
            settings.give_up(Abstraction.SET_ORDERS)
        return self.history is not None

    def in_order(self) -> list[Any]:
        members = self.members()
        if len(members) < 2 or self.slots:
            return sorted(members)
        if not self._is_ordered_by_history(members):
            return supposed_order(members)
        assert self.history is not None
        return list(map({x: x for x in members}.__getitem__, self.history.replayed()))

    def answer(self, name: str, arguments: Sequence[object], options: Options) -> object:
        members, run = self.members(), current()
        if arguments or options.get("key") is not None or not has_no_ties(members):
            return NotImplemented
        if name in _ORDER_FREE or (name == "sum" and all(map(is_whole, members))):
            return _ORDER_FREE.get(name, sum)(members, **options)
        if name == "list" and len(members) > 1 and not (self.slots or run.searching or options):
            site = run.site_here().aspect(Pile)
            if site.level is not WHOLE and run.settings.allows(Abstraction.PILES):
                return Pile(sorted(members, key=hash), forgotten=site)
        return NotImplemented

    def __iter__(self) -> Iterator[object]:
        return Walk(self, self.in_order())

    def __repr__(self) -> str:
        hidden, members = current().hidden, self.members()
        if (
            hidden is not None
            and not current().searching
            and len(members) > 1
            and FLAT.issuperset(map(type, members))
        ):
            hidden.append(self)
            return ""
        inside = "{" + ", ".join(map(repr, self.in_order())) + "}" if members else ""
        return inside if inside and self.base is set else f"{self.base.__name__}({inside})"

    def _derived(self, method: str, *others: Iterable[object]) -> Self:
        """The result of a method that makes a new set."""
        made, history, slots = self, self.history, self.slots
        for other in others or [()]:
            items, trace = _operand(other)
            result = getattr(self.base, method)(made, items)
            history = _after(history, method, trace)
            if method == "symmetric_difference" or not _are_small(result):
                slots = _Slots.UNKNOWN
            elif method == "intersection" or (method == "union" and slots):
                slots = _Slots.OWN
            else:
                slots = min(slots, _Slots.SORTED)
            made = _made(type(self), result, history, slots)
        return made

    def union(self, *others: Iterable[object]) -> Self:
        return self._derived("union", *others)

    def intersection(self, *others: Iterable[object]) -> Self:
        return self._derived("intersection", *others) if others else self.copy()

    def difference(self, *others: Iterable[object]) -> Self:
        return self._derived("difference", *others) if others else self.copy()

    def symmetric_difference(self, other: Iterable[object], /) -> Self:
        return self._derived("symmetric_difference", other)

    def issubset(self, other: Iterable[object], /) -> bool:
        return bool(self.base.issubset(self, _operand(other)[0]))

    def issuperset(self, other: object, /) -> bool:
        return bool(self.base.issuperset(self, _operand(other)[0] if is_lazy(other) else other))

    def isdisjoint(self, other: object, /) -> bool:
        is_whole_read = is_lazy(other) or isinstance(other, _AnySet)
        return bool(self.base.isdisjoint(self, _unordered(other) if is_whole_read else other))

    def copy(self) -> Self:
        return self._derived("union")

    def __copy__(self) -> Self:
        return self.__deepcopy__(None)

    def __deepcopy__(self, memo: dict[int, object] | None) -> Self:
        """`copy` goes by way of a list."""
        members = self.members() if memo is None else copy.deepcopy(self.members(), memo)
        history = self.history and _EMPTY.then("update", tuple(self.history.replayed()))
        made: Self = _made(type(self), members, history, _Slots.OWN * _are_small(members))
        return made


def _made(kind: Any, members: Iterable[object], history: History | None, slots: int) -> Any:
    made = kind.base.__new__(kind, members)
    if kind.base is set:
        set.update(made, members)
    made.history, made.slots = history, int(slots)
    return made


def _unordered(values: object) -> list[object]:
    return values.members() if isinstance(values, _AnySet) else list(_operand(values)[0])


def _operand(values: Any) -> tuple[Any, Hashable]:
    """The members of an argument, and what stands for it in a history, or None."""
    kind = type(values)
    if issubclass(kind, _AnySet):
        return values, values.history
    if is_lazy(values) and not _keeps_histories():
        if hasattr(kind, "members"):
            return values.members(), None
        pile = values.items if kind is Row else values
        if type(pile) is Pile and not pile.is_decided():
            return pile.in_any_order(), None
    items = tuple(values)
    if not all(map(has_steady_hash, items)):
        return items, None
    return items, _EMPTY.then("from_keys", items) if kind is dict else items


def _after(history: History | None, method: str, trace: Hashable) -> History | None:
    return None if history is None or trace is None else history.then(method, trace)


class Set(_AnySet, set[Any]):
    __slots__ = ("history", "slots")
    base = set

    def __init__(self, values: Iterable[object] = (), /) -> None:
        self.history, self.slots = _EMPTY, int(_Slots.OWN)
        if values != () if type(values) is tuple else True:
            self.update(values)

    @classmethod
    def of_constants(cls, constants: tuple[Hashable, ...], is_looped_over: bool) -> "Set":
        is_steady = all(type(x) in (int, bool, float) for x in constants)
        history = History("looped over" * is_looped_over, None, constants) if is_steady else None
        made: Set = _made(cls, constants, history, _Slots.OWN * _are_small(constants))
        return made

    def add(self, member: object, /) -> None:
        if member not in self or isinstance(member, set):
            set.add(self, member)
            self.history = _after(self.history, "add", member if has_steady_hash(member) else None)
            self.slots = int(self.slots == _Slots.OWN and _are_small([member])) * int(_Slots.OWN)

    def remove(self, member: object, /) -> None:
        set.remove(self, member)
        self.history = _after(self.history, "discard", member if has_steady_hash(member) else None)
        self.slots = min(self.slots, int(_Slots.SORTED))

    def discard(self, member: object, /) -> None:
        if member in self:
            self.remove(member)

    def pop(self) -> object:
        members, history = self.members(), self.history
        if not members:
            return set.pop(self)
        if len(members) > 1 and not self.slots and self._is_ordered_by_history(members):
            assert history is not None
            member = {x: x for x in members}[history.replayed().pop()]
        else:
            member = self.in_order()[0]
        self.remove(member)
        is_true = history is not None and history.replayed().pop() == member
        self.history = history.then("pop") if history and is_true else None
        return member

    def clear(self) -> None:
        set.clear(self)
        is_unpopped = self.slots == _Slots.OWN  # Python keeps the place at which `pop` looks next.
        self.history = _after(self.history, "intersection_update", ())
        self.slots *= is_unpopped

    def _change(self, method: str, others: Iterable[Iterable[object]]) -> None:
        for other in others:
            items, trace = _operand(other)
            getattr(set, method)(self, items)
            self.history = _after(self.history, method, trace)
            if method == "update":
                self.slots *= self.slots == _Slots.OWN and _are_small(set.__iter__(self))
            else:
                self.slots = min(self.slots, int(method != "symmetric_difference_update"))

    def update(self, *others: Iterable[object]) -> None:
        self._change("update", others)

    def intersection_update(self, *others: Iterable[object]) -> None:
        self._change("intersection_update", others)

    def difference_update(self, *others: Iterable[object]) -> None:
        self._change("difference_update", others)

    def symmetric_difference_update(self, other: Iterable[object], /) -> None:
        self._change("symmetric_difference_update", [other])


class FrozenSet(_AnySet, frozenset[Any]):
    __slots__ = ("history", "slots")
    base = frozenset

    def __new__(cls, values: Iterable[object] = (), /) -> Self:
        made = Set(values)
        return values if type(values) is cls else _made(cls, made, made.history, made.slots)

    def copy(self) -> Self:
        return self


def _operator(method: str, in_place: bool) -> Callable[..., object]:
    def apply(self: object, other: Any) -> object:
        if not issubclass(type(other), _AnySet):
            if in_place and is_lazy(other) and issubclass(other.plain_type, set):
                other.plain()  # It would make a new set of the two.
            return NotImplemented
        result = getattr(self, method)(other)
        return self if in_place else result

    return apply


for _sign, _method in {
    "or": "union",
    "and": "intersection",
    "sub": "difference",
    "xor": "symmetric_difference",
}.items():
    setattr(_AnySet, f"__{_sign}__", _operator(_method, False))
    setattr(
        Set, f"__i{_sign}__", _operator("update" if _sign == "or" else f"{_method}_update", True)
    )


def is_set(value: object) -> bool:
    return issubclass(type(value), _AnySet)


def wrapped_set(members: Any) -> object:
    """One of Python's own sets. Its history is guessed, and checked against its order and size."""
    history, items = None, tuple(members)
    if all(map(has_steady_hash, items)):
        for order in (items, tuple(sorted(items, key=hash))):
            made = set(order)
            if tuple(made) == items and made.__sizeof__() == members.__sizeof__():
                history = _EMPTY.then("update", order)
    is_sorted = _are_small(items) and list(items) == sorted(items)
    kind = Set if isinstance(members, set) else FrozenSet
    return _made(kind, items, history, _Slots.SORTED * is_sorted + (not items))


class Walk:
    """An iterator over the keys of a set or a dict, or over what `read` gives for each."""

    def __init__(
        self, table: Any, keys: Iterable[object], read: Callable[..., object] | None = None
    ) -> None:
        self.table, self.keys, self.size, self.read = table, iter(keys), len(table), read

    def __iter__(self) -> "Walk":
        return self

    def __next__(self) -> object:
        if self.table is not None and len(self.table) != self.size:
            noun = "Set" if is_set(self.table) else "dictionary"
            raise RuntimeError(f"{noun} changed size during iteration")
        for key in self.keys:
            return key if self.read is None else self.read(self.table, key)
        self.table = None
        raise StopIteration


class _SetForm(TypeForm):
    def __init__(self, is_watched: bool) -> None:
        self.is_watched = is_watched

    def apart(self, value: Any) -> Parts:
        members = sorted(value.members(), key=hash)
        history = (
            value.history
            if _keeps_histories() or (not members and value.history is _EMPTY)
            else None
        )
        attributes = {"history": history, "slots": value.slots}
        return (
            Parts(None, (), members, attributes)
            if self.is_watched
            else Parts(None, members, (), attributes)
        )

    def start(self, kind: object, detail: object, core: Sequence[object]) -> object:
        return _made(kind, core, None, 0)

    def fill(self, value: Any, items: Sequence[object], attributes: dict[str, object]) -> None:
        if self.is_watched:
            set.clear(value)
            set.update(value, items)
        value.history, value.slots = attributes["history"], attributes["slots"]

    def views(self, value: Any) -> None:
        """A set of the heap could otherwise carry its history from one run into another."""
        if not _keeps_histories():
            value.history = None


_kind: Any
for _kind in (Set, FrozenSet):
    add_form(_kind, _SetForm(_kind is Set))
    _kind.__name__, _kind.plain_type = _kind.base.__name__, _kind
