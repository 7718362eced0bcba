"""`PileTuple`: the tuple of a pile, whose items are still decided only as they are read."""

from collections.abc import Hashable, Sequence
from typing import Any, NoReturn

from exactdice.simulations.abstractions._lazy import Lazy, Options
from exactdice.simulations.abstractions._piles import Cursor, Pile
from exactdice.simulations.core import WHOLE, Abstraction, Site, current
from exactdice.simulations.snapshots import Freezer, Thawer


class PileTuple(Lazy):
    """`items` is a list or a lazy one, which nothing else holds."""

    is_partial = True
    plain_type, can_change = tuple, True
    methods = frozenset({"count"})

    def __init__(self, items: Any, site: Site) -> None:
        self.items, self.site = items, site

    def plain(self) -> NoReturn:
        self.site.keep(WHOLE)

    def frozen(self, freezer: Freezer, site: Site) -> Hashable:
        freezer.see(self)
        return _thawed, freezer.value(self.items, self.site.item(...)), self.site

    def answer(self, name: str, arguments: Sequence[object], options: Options) -> object:
        if name == "tuple" or type(self.items) is not Pile:
            return self if name == "tuple" and not (arguments or options) else NotImplemented
        return self.items.answer(name, arguments, options)

    def count(self, value: object, /) -> object:
        return self.items.count(value)

    def __len__(self) -> int:
        return len(self.items)

    def __contains__(self, value: object) -> bool:
        return value in self.items

    def __getitem__(self, index: Any) -> object:
        if type(index) is slice and index.indices(len(self)) != (0, len(self), 1):
            return PileTuple(self.items[index], self.site)
        return (
            self.items[index]
            if type(index) is int and -len(self) <= index < len(self)
            else self.plain()
        )

    def __iter__(self) -> Cursor:
        return Cursor(self.items)

    def __hash__(self) -> int:
        self.plain()


def _thawed(thawer: Thawer, items: Hashable, site: Site) -> PileTuple:
    made: PileTuple = thawer.new(PileTuple(None, site))
    made.items = thawer.one(items)
    return made


def tuple_of(pile: Pile, site: Site) -> PileTuple | None:
    is_lazy = site.level is not WHOLE and current().settings.allows(Abstraction.DEFERRED_CELLS)
    return PileTuple(pile.copy(), site) if is_lazy and not pile.is_decided() else None
