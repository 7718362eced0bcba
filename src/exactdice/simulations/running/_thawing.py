"""From a state to fresh frames. A frozen value is an atom, a `Same`, or (function here, *parts)."""

import warnings
from typing import Any

from exactdice.simulations import values
from exactdice.simulations.running._functions import Frame
from exactdice.simulations.running._shapes import shape_of
from exactdice.simulations.running._world import World, refill
from exactdice.simulations.values import Card, Count, Cursor, Log, Pile, Stock

UNBOUND = object()


class Same:
    """An object that every state shares."""

    __slots__ = ("value",)

    def __init__(self, value: Any) -> None:
        self.value = value

    def __hash__(self) -> int:
        return id(self.value) >> 4

    def __eq__(self, other: object) -> bool:
        return type(other) is Same and other.value is self.value


TRUE, FALSE = Same(True), Same(False)


class Thawer:
    def __init__(self) -> None:
        self.made: list[Any] = []
        self.cursors: list[Cursor] = []

    def frames(self, state: Any, world: World) -> list[Any]:
        """The state's frames. The world is put as the state has it."""
        world.restore()
        frames = self.all(state.frames)
        for same, items, attributes in state.changes:
            refill(same.value, self.all(items), self.named(attributes))
        for place, (frozen, index) in enumerate(state.piles):
            value = self.one(frozen)
            self.cursors[place].pile, self.cursors[place].index = value, index
        return frames

    def one(self, x: Any) -> Any:
        return x[0](self, *x[1:]) if type(x) is tuple else x.value if type(x) is Same else x

    def all(self, items: tuple[Any, ...]) -> list[Any]:
        return [
            x[0](self, *x[1:]) if type(x) is tuple else x.value if type(x) is Same else x
            for x in items
        ]

    def named(self, pairs: tuple[Any, ...]) -> dict[Any, Any]:
        return {name: self.one(x) for name, x in pairs}

    def new(self, value: Any) -> Any:
        self.made.append(value)
        return value


def again(thawer: Thawer, number: int) -> Any:
    return thawer.made[number]


def constant(thawer: Thawer, kind: type, value: Any) -> Any:
    return value


def call(thawer: Thawer, function: Any, *args: Any) -> Any:
    return function(*thawer.all(args))


def frame(thawer: Thawer, point: Any, values: tuple[Any, ...]) -> Frame:
    pairs = zip(point.live, thawer.all(values), strict=True)
    if UNBOUND not in values:
        return Frame(point, dict(pairs))
    return Frame(point, {name: value for name, value in pairs if value is not UNBOUND})


def count(thawer: Thawer, kept: Any, register: Any, kind: type) -> Count:
    return values.count(kept, {register: 1}, kind)


def tuple_(thawer: Thawer, kind: Any, items: tuple[Any, ...], attributes: Any = None) -> Any:
    value = tuple.__new__(kind, thawer.all(items))
    if attributes is not None:
        vars(value).update(thawer.one(attributes))
    return value


def frozen_set(thawer: Thawer, items: tuple[Any, ...]) -> Any:
    return frozenset(thawer.all(items))


def list_(thawer: Thawer, items: tuple[Any, ...]) -> Any:
    value = thawer.new([])
    value += thawer.all(items)
    return value


def flat_dict(thawer: Thawer, pairs: tuple[Any, ...]) -> Any:
    return thawer.new(dict(pairs))


def view(thawer: Thawer, mapping: Any, name: str) -> Any:
    return getattr(dict, name)(thawer.one(mapping))


def instance(thawer: Thawer, kind: type, longest: Any, items: Any, attributes: Any) -> Any:
    shape: Any = shape_of(kind)
    value = thawer.new(shape.blank(kind, longest))
    shape.fill(value, thawer.all(items), thawer.named(attributes))
    return value


def unknown(thawer: Thawer, kind: type, fields: Any) -> Any:
    value: Any = object.__new__(kind)
    for name, field in thawer.named(fields).items():
        setattr(value, name, field)
    return value


def pile(thawer: Thawer, slots: tuple[Any, ...], shuffled: bool, forgotten: Any) -> Any:
    value = thawer.new(Pile([], shuffled, forgotten))
    value.slots = thawer.all(slots)
    return value


def card(thawer: Thawer, stock: Any, value: Any) -> Any:
    made = thawer.new(Card(None))
    made.stock, made.value = thawer.one(stock), thawer.one(value)
    return made


def stock(thawer: Thawer, entries: tuple[Any, ...], forgotten: Any) -> Any:
    value = thawer.new(Stock([]))
    value.entries, value.forgotten = thawer.all(entries), forgotten
    return value


def cursor(thawer: Thawer) -> Any:
    thawer.cursors.append(value := thawer.new(Cursor(Pile([]))))
    return value


def summary(thawer: Thawer, kind: Any, site: Any, tail: Any, facts: Any) -> Any:
    if kind is Log:
        value = thawer.new(Log(site, [], {}))
        value.facts, value.tail = thawer.named(facts), thawer.all(tail)
        return value
    return kind(site, tail, thawer.named(facts))


def array(thawer: Thawer, kind: Any, shape: Any, dtype: Any, data: bytes) -> Any:
    return thawer.new(kind(shape, dtype, data).copy())


def range_iterator(thawer: Thawer, values: range) -> Any:
    return thawer.new(iter(values))


def rebuilt(thawer: Thawer, maker: Any, args: Any, state: Any) -> Any:
    place = len(thawer.made)
    thawer.new(None)
    given = thawer.all(args)
    value = thawer.made[place] = maker(*given)
    for part in thawer.all(state):
        if part is not None and type(value).__module__ == "itertools":
            with warnings.catch_warnings(action="ignore"):
                value.__setstate__(part)
        elif part is not None:
            value.__setstate__(part)
    return value
