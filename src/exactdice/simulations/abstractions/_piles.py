"""`Pile`: a list whose order is decided only as far as it is read."""

import copy
import operator
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any, NoReturn

from exactdice.simulations.abstractions._atoms import are_atoms, has_no_ties, is_atom
from exactdice.simulations.abstractions._cards import (
    Card,
    Stock,
    frozen_multiset,
    possible_values,
    settle,
    settle_value,
    take,
    take_some,
)
from exactdice.simulations.abstractions._dealt_cards import Dealt, dealing_site
from exactdice.simulations.abstractions._drawn_labels import are_labels
from exactdice.simulations.abstractions._lazy import Lazy, Options, is_lazy
from exactdice.simulations.abstractions._opaque import Opaque
from exactdice.simulations.core import SUMMARY, Abstraction, Site, current
from exactdice.simulations.snapshots import FLAT, Freezer, SelfFreezing, Thawer

_FEW_CARDS = 4
ANSWERS: dict[str, Any] = {}
"""For each native function that a pile understands, `answer(pile, *arguments, **options)`."""


def _read(slot: object) -> object:
    return slot.read() if type(slot) is Card else slot


def _undecided(slot: object) -> bool:
    return type(slot) is Card and slot.stock is not None


class Pile(Lazy):
    """A list in one of three conditions.

    With `shuffled`, the slots are a multiset of values and pending draws, every order of which is
    as likely. With `forgotten`, they are a multiset whose order that site did not keep. Otherwise
    they are in order, and each is a value or a `Card`.
    """

    plain_type, can_change = list, True
    methods = frozenset(name for name in dir(list) if not name.startswith("_"))

    def __init__(
        self, slots: list[Any], shuffled: bool = False, forgotten: Site | None = None
    ) -> None:
        self.slots, self.shuffled, self.forgotten = slots, shuffled, forgotten

    def plain(self) -> list[Any]:
        return list(map(_read, self.ordered()))

    def refine(self) -> NoReturn:
        if self.forgotten is not None:
            self.forgotten.keep()
        current().settings.give_up(Abstraction.PILES)

    def attribute(self, name: str) -> object:
        return self.refine() if name.startswith("__") else super().attribute(name)

    def answer(self, name: str, arguments: Sequence[object], options: Options) -> object:
        return ANSWERS[name](self, arguments, options) if name in ANSWERS else NotImplemented

    def is_decided(self) -> bool:
        return not (self.shuffled or self.forgotten or any(map(_undecided, self.slots)))

    def entries(self) -> list[object]:
        """All that its items could come from. Nothing is decided."""
        if self.shuffled or self.forgotten is not None:
            return self.slots
        stocks = dict.fromkeys(slot.stock for slot in self.slots if _undecided(slot))
        known = [_read(slot) for slot in self.slots if not _undecided(slot)]
        return [*known, *(entry for stock in stocks for entry in stock.entries)]

    def example(self) -> list[Any]:
        values = possible_values(self.entries())
        return values if FLAT.issuperset(map(type, values)) else self.plain()

    def described(self, show: Callable[[object], str]) -> str:
        return f"<{len(self)} items>"

    def can_be_hidden(self) -> bool:
        objects = [x for x in self.entries() if not is_atom(x)]
        if self.is_decided() or not objects:
            return not self.is_decided()
        run = current()
        if not run.leaves_alone(lambda: repr(objects), objects):
            run.site_here().aspect(Opaque).keep()
        return True

    def frozen(self, freezer: Freezer, site: Site) -> Hashable:
        if freezer.less and (self.is_decided() or self._is_nearly_plain(freezer, site)):
            # Whatever else holds it must get the same list.
            freezer.replaced[id(self)] = self, (values := self.plain())
            return freezer.value(values, site)
        if freezer.less and (tape := freezer.less[Pile](freezer, self, site)) is not None:
            return tape
        freezer.see(self)
        if self.shuffled or self.forgotten is not None:
            return thawed_pile, frozen_multiset(freezer, self.slots), self.shuffled, self.forgotten
        return thawed_pile, freezer.items(self.slots, site), False, None

    def _is_nearly_plain(self, freezer: Freezer, site: Site) -> bool:
        """Whether a growing pile has so few undecided cards that they are best decided now."""
        if site.level is not SUMMARY or self.shuffled or self.forgotten is not None:
            return False
        cards = list(filter(_undecided, self.slots))
        return len(cards) <= _FEW_CARDS and not any(freezer.holds(card.stock) for card in cards)

    def ordered(self) -> list[Any]:
        """The slots in order, with a card for each place that is undecided."""
        if self.forgotten is not None:
            if len(self.slots) > 1:
                self.forgotten.keep()
            self.shuffled, self.forgotten = True, None
        if self.shuffled:
            stock = Stock(self.slots)
            self.slots, self.shuffled = [Card(stock) for _ in self.slots], False
        return self.slots

    def parts(self) -> tuple[list[Any], list[Stock]]:
        """The values that are in place, and stocks that hold just the rest of the list."""
        if self.shuffled or self.forgotten is not None:
            return [], [Stock(self.slots)]
        places = [id(slot) for slot in self.slots if type(slot) is Card]
        if len(set(places)) < len(places):
            return self.plain(), []
        known: list[object] = []
        cards: dict[Stock, list[Card]] = {}
        for slot in self.slots:
            if _undecided(slot):
                cards.setdefault(slot.stock, []).append(slot)
            else:
                known.append(_read(slot))
        stocks = []
        for stock, own in cards.items():
            if len(own) < len(stock.entries):
                if stock.forgotten is not None:
                    stock.forgotten.keep()
                stock = Stock(take_some(stock.entries, len(own)))
                for card in own:
                    card.stock = stock
            stocks.append(stock)
        return known, stocks

    def contents(self) -> list[Any]:
        """The values, in an order that means nothing."""
        values, stocks = self.parts()
        for stock in stocks:
            settle(stock.entries)
            values += stock.entries
        return values

    def in_any_order(self) -> list[Any]:
        """The values for a sort: in their true order only where ties could show it."""
        values = self.contents()
        return values if has_no_ties(values) else self.plain()

    def shuffle(self) -> None:
        if not self.shuffled and self.forgotten is None:
            self.slots = self.contents()
        self.shuffled, self.forgotten = True, None

    def __len__(self) -> int:
        return len(self.slots)

    def __bool__(self) -> bool:
        return bool(self.slots)

    def __getitem__(self, index: Any) -> object:
        if type(index) is slice:
            return Pile(self.ordered()[index])
        return _read(self.ordered()[index])

    def __setitem__(self, index: Any, value: Any) -> None:
        self.ordered()[index] = _slots_of(value) if type(index) is slice else value

    def __delitem__(self, index: Any) -> None:
        del self.ordered()[index]

    def __iter__(self) -> "Cursor":
        return Cursor(self)

    def __reversed__(self) -> "Backwards":
        return Backwards(self)

    def __contains__(self, value: object) -> bool:
        return self.count(value) > 0

    def count(self, value: object, /) -> int:
        known, stocks = self.parts()
        return known.count(value) + sum(settle_value(stock.entries, value) for stock in stocks)

    def index(self, value: object, /, *ends: int) -> int:
        for place in range(len(self))[slice(*ends, *[None] * (2 - len(ends)))]:
            if (item := self[place]) is value or item == value:
                return place
        return list[object]().index(value)

    def insert(self, index: int, value: object, /) -> None:
        self.ordered().insert(index, value)

    def append(self, value: object, /) -> None:
        (self.slots if self.forgotten is not None else self.ordered()).append(value)

    def extend(self, values: Iterable[object], /) -> None:
        if self.forgotten is not None:
            self.slots += values.contents() if type(values) is Pile else list(values)
        elif type(values) is Pile and values.forgotten is not None:
            self.slots = self.plain() + values.contents()
            self.forgotten = values.forgotten
        else:
            more = _slots_of(values)
            self.ordered().extend(more)

    def pop(self, index: int = -1, /) -> object:
        if type(index) is int and -len(self) <= index < len(self) and not self.forgotten:
            if (self.shuffled or _undecided(self.slots[index])) and (
                site := dealing_site(self.entries)
            ):
                return Dealt(self.ordered().pop(index), site)
            if self.shuffled:
                return take(self.slots)
        return _read(self.ordered().pop(index))

    def remove(self, value: object, /) -> None:
        if self.forgotten is not None and has_no_ties(self.contents()):
            self.slots.remove(value)
            return
        for place in range(len(self)):
            if (item := self[place]) is value or item == value:
                del self[place]
                return
        list[object]().remove(value)

    def clear(self) -> None:
        self.slots, self.shuffled, self.forgotten = [], False, None

    def reverse(self) -> None:
        self.slots.reverse()

    def sort(self, *, key: Any = None, reverse: bool = False) -> None:
        if key is None and are_labels(labels := self.contents()):
            labels[0].plain()  # Before their order is decided.
        values = self.in_any_order() if key is None else self.plain()
        values.sort(key=key, reverse=reverse)
        self.slots, self.shuffled, self.forgotten = values, False, None

    def copy(self) -> "Pile":
        if self.forgotten is not None:
            return Pile(self.contents(), forgotten=self.forgotten)
        return Pile(self.ordered().copy())

    __copy__ = copy

    def __deepcopy__(self, memo: dict[int, object]) -> object:
        return self.copy() if are_atoms(self.entries()) else copy.deepcopy(self.plain(), memo)

    def __add__(self, other: Any) -> object:
        if type(other) not in (list, Pile):
            return self.plain() + other if is_lazy(other) else NotImplemented
        twin = self.copy()
        twin.extend(other)
        return twin

    def __radd__(self, other: Any) -> object:
        return Pile(list(other)) + self if type(other) is list else other + self.plain()

    def __iadd__(self, values: Any) -> "Pile":
        self.extend(values)
        return self

    def __mul__(self, times: int) -> "Pile":
        return Pile(self.ordered() * operator.index(times))

    __rmul__ = __mul__

    def __imul__(self, times: int) -> "Pile":
        self.slots = self.ordered() * operator.index(times)
        return self

    def __eq__(self, other: Any) -> Any:
        if type(other) not in (list, Pile):
            return other is not None and self.plain() == other
        return len(self) == len(other) and all(
            a is b or a == b for a, b in zip(self, other, strict=True)
        )

    def __ne__(self, other: object) -> Any:
        return (
            not self == other if type(other) in (list, Pile, type(None)) else self.plain() != other
        )

    __hash__ = None  # type: ignore[assignment]


def thawed_pile(
    thawer: Thawer, slots: tuple[Hashable, ...], shuffled: bool, forgotten: Site | None
) -> Pile:
    pile: Pile = thawer.new(Pile([], shuffled, forgotten))
    pile.slots = thawer.all(slots)
    return pile


def _slots_of(values: Iterable[object]) -> list[object]:
    return list(values.ordered() if type(values) is Pile else values)


class Cursor(SelfFreezing):
    """An iterator over a list. A state drops what it has passed, if nothing else can read it."""

    can_change = True

    def __init__(self, pile: Any) -> None:
        self.pile, self.index = pile, 0

    def __iter__(self) -> "Cursor":
        return self

    def __next__(self) -> object:
        if self.index >= len(self.pile):
            self.pile, self.index = (), 0
            raise StopIteration
        self.index += 1
        return self.pile[self.index - 1]

    def __setstate__(self, index: int) -> None:
        self.index = index

    def frozen(self, freezer: Freezer, site: Site) -> Hashable:
        number, cursors = freezer.see(self), freezer.notes.setdefault(Cursor, [])
        cursors.append(self)

        def rest() -> Hashable:
            pile, index = self.pile, self.index
            is_alone = sum(other.pile is pile for other in cursors) == 1
            if index and is_alone and not (freezer.holds(pile) or id(pile) in freezer.replaced):
                pile = pile.rest(index) if hasattr(type(pile), "rest") else pile[index:]
                index = 0
            return (
                _placed_cursor,
                number,
                freezer.value(pile, freezer.heap.root.aspect(site).item(0)),
                index,
            )

        freezer.at_last.append(rest)
        return (_cursor,)


def _cursor(thawer: Thawer) -> object:
    return thawer.new(Cursor(()))


def _placed_cursor(thawer: Thawer, number: int, pile: Hashable, index: int) -> None:
    cursor = thawer.made[number]
    cursor.pile, cursor.index = thawer.one(pile), index


class Backwards:
    """`reversed` of a `Pile`."""

    def __init__(self, pile: Pile) -> None:
        self.pile, self.index = pile, len(pile) - 1

    def __iter__(self) -> "Backwards":
        return self

    def __next__(self) -> object:
        index = self.index if self.index < len(self.pile) else -1
        self.index = max(index - 1, -1)
        if index < 0:
            raise StopIteration
        return self.pile[index]

    def __setstate__(self, index: int) -> None:
        self.index = index
