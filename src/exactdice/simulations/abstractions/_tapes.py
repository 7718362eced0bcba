"""`Tape`: a list of independent draws that is read by index, a little at a time.

A cell is decided when it is read. A state forgets the cells that the reads have passed, and keeps
like cells as one stretch.
"""

import itertools
from collections.abc import Callable, Hashable, Sequence
from typing import Any, NoReturn

from exactdice.simulations.abstractions._atoms import is_atom
from exactdice.simulations.abstractions._cards import Card, PendingDraw, Stock
from exactdice.simulations.abstractions._drawn_labels import Label
from exactdice.simulations.abstractions._lazy import Lazy, Options
from exactdice.simulations.abstractions._piles import ANSWERS, Cursor, Pile
from exactdice.simulations.core import WHOLE, Abstraction, Refinement, Site, current
from exactdice.simulations.snapshots import Fixed, Freezer, Thawer

_WIDEST_WINDOW, _MOST_WIDENINGS, _FEWEST_CELLS = 16, 7, 5


class _Passed(Fixed):
    pass


_PASSED = _Passed()


class Tape(Lazy):
    """A cell is a value, a `Card`, a pending draw that nothing else holds, or has been passed.

    `site.tail` is how many cells are kept on each side of those that a run has read.
    """

    is_partial = True
    can_change = True

    def __init__(self, cells: list[Any], site: Site, plain_type: type = list) -> None:
        self.cells, self.site, self.plain_type = cells, site, plain_type
        self.read: list[int] = []
        """The places that have been read in the last pass of a loop that read any."""
        self._pass = 0

    def plain(self) -> NoReturn:
        self.site.keep(WHOLE)

    def answer(self, name: str, arguments: Sequence[object], options: Options) -> object:
        return (
            self.plain()
            if name in ANSWERS or (self.plain_type is not list and name != "len")
            else NotImplemented
        )

    def described(self, show: Callable[[object], str]) -> str:
        known = [x for x in self.cells if type(x) not in (_Passed, PendingDraw, Card)]
        return f"[{', '.join(['...', *map(show, known), *['...'] * bool(known)])}]"

    def _cell(self, index: int) -> Any:
        cells, site = self.cells, self.site
        if (cell := cells[index]) is _PASSED:
            gaps = (abs(i - index) for i, x in enumerate(cells) if x is not _PASSED)
            if (
                window := site.tail + min(gaps, default=len(cells))
            ) > _WIDEST_WINDOW or site.raises == _MOST_WIDENINGS:
                self.plain()
            raise Refinement(lambda: vars(site).update(tail=window, raises=site.raises + 1))
        if type(cell) is PendingDraw:
            cell = cells[index] = Card(Stock([cell]))
        if self._pass != (now := current().passes):
            self._pass, self.read = now, []
        self.read.append(index)
        return cell

    def __len__(self) -> int:
        return len(self.cells)

    def __bool__(self) -> bool:
        return bool(self.cells) if self.plain_type is list else self.plain()

    def __getitem__(self, index: Any) -> object:
        if self.plain_type is not list and not (
            type(index) is int and -len(self) <= index < len(self)
        ):
            self.plain()
        self.cells[index]  # For Python's own errors.
        if type(index) is slice:
            return Pile(list(map(self._cell, range(len(self))[index])))
        cell = self._cell(range(len(self))[index])
        return cell.read() if type(cell) is Card else cell

    def rest(self, index: int) -> "Tape":
        """What takes its place, when only an iterator that has come so far holds it."""
        return Tape(self.cells[index:], self.site, self.plain_type)

    def __iter__(self) -> Cursor:
        return Cursor(self)

    __hash__ = None  # type: ignore[assignment]

    def frozen(self, freezer: Freezer, site: Site) -> Hashable:
        number = freezer.see(self)
        if freezer.less and self.read:
            self._forget(min(self.read) - self.site.tail, max(self.read) + self.site.tail)
        freezer.closing.insert(0, lambda: (_filled, number, self._stretches(freezer)))
        return _thawed, self.site, self.plain_type

    def _forget(self, first: int, last: int) -> None:
        """Outside these places, all up to the nearest cell that has been read."""
        cells = self.cells
        for side in (range(first - 1, -1, -1), range(last + 1, len(cells))):
            start = next((i for i in side if type(cells[i]) is not PendingDraw), None)
            if start is not None:
                passed = slice(0, start + 1) if start < first else slice(start, len(cells))
                cells[passed] = [_PASSED] * len(cells[passed])

    def _stretches(self, freezer: Freezer) -> Hashable:
        """It comes after all else, so as to know which cards are held elsewhere."""
        found: list[list[Any]] = []
        for _, group in itertools.groupby(self.cells, id):
            cell, *rest = group
            if type(cell) is Card and not freezer.holds(cell):
                cell = self.plain() if rest else self._alone(freezer, cell)
            if cell is not _PASSED and type(cell) is not PendingDraw:
                found += [[freezer.value(x, freezer.heap.root), 1] for x in (cell, *rest)]
            elif found and found[-1][0] == cell:
                found[-1][1] += len(rest) + 1
            else:
                found.append([cell, len(rest) + 1])
        return tuple(map(tuple, found))

    def _alone(self, freezer: Freezer, card: Card) -> object:
        if (draw := _draw_of(card, freezer)) is None:
            return card
        if card in freezer.notes:  # Another place has taken it for its own.
            self.plain()
        freezer.notes[card] = self
        return draw


def _draw_of(card: Card, freezer: Freezer) -> PendingDraw | None:
    """The law of an undecided card, if it is independent of all others."""
    if (stock := card.stock) is not None and stock not in freezer.notes:
        first = stock.entries[0]
        is_free = type(first) is PendingDraw and all(
            x is first or first == x for x in stock.entries
        )
        freezer.notes[stock] = first if is_free and stock.forgotten is None else None
    found: PendingDraw | None = freezer.notes.get(stock)
    return found


def _thawed(thawer: Thawer, site: Site, plain_type: type) -> object:
    return thawer.new(Tape([], site, plain_type))


def _filled(thawer: Thawer, number: int, stretches: Sequence[tuple[Hashable, int]]) -> None:
    for cell, count in stretches:
        thawer.made[number].cells += [thawer.one(cell)] * count


def frozen_as_tape(freezer: Freezer, pile: Pile, site: Site, array: Any = None) -> Hashable:
    """A pile that is being read in order, or the array that holds it, as a tape. Or else None."""
    if pile.shuffled or pile.forgotten or len(pile) < _FEWEST_CELLS:
        return None
    if not current().settings.allows(Abstraction.DEFERRED_CELLS):
        return None
    if (own := site.aspect(Tape)).level is WHOLE:
        return None
    cells: list[object] = []
    for slot in pile.slots:
        if type(slot) is Card and slot.stock is not None:
            cells.append(slot)
        else:
            cells.append(value := slot.value if type(slot) is Card else slot)
            if not (is_atom(value) or type(value) is Label):
                return None
    if sum(type(x) is Card and bool(_draw_of(x, freezer)) for x in cells) < _FEWEST_CELLS - 1:
        return None
    tape, holder = (
        Tape(cells, own, list if array is None else array.plain_type),
        pile if array is None else array,
    )
    freezer.replaced[id(holder)] = holder, tape
    return freezer.value(tape, site)
