"""Where the rows of a population come from: a draw, or the trials of a solved loop."""

from collections.abc import Callable, Hashable, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from exactdice.arithmetic import INTEGERS
from exactdice.dice import Die, weights_of
from exactdice.simulations.abstractions import (
    Count,
    Pile,
    Scalarset,
    Spent,
    Stock,
    Uniform,
    Unknown,
    count_of,
    is_lazy,
    is_unknown,
    tagged,
)
from exactdice.simulations.core import MULTISET, Site, current
from exactdice.simulations.samples._ledger import unfollowed
from exactdice.simulations.snapshots import Fixed, Freezer, Heap, HeapObject, Thawer
from exactdice.simulations.solving import Ending, Search, Slot


class SeededStream(NamedTuple):
    """The draws since a generator was last seeded. `number` counts the times that one has been."""

    seeds: frozenset[str] = frozenset()
    number: int = 0


class RowSource(Fixed):
    """A row is a dict, with a value under (source, name) for each column."""

    def __init__(self, parents: Sequence["RowSource"] = ()) -> None:
        self.family: frozenset[RowSource] = frozenset([self]).union(*(x.family for x in parents))
        """The sources that its rows depend on."""
        self.carrier: RowSource | None = None
        """A later source, each row of which holds the row of this one that it was made from."""
        self.stream = SeededStream()

    def latest(self) -> "RowSource":
        return self if self.carrier is None else self.carrier.latest()

    def draw(self) -> object:
        """What `row` takes, or the start of a walk."""
        raise NotImplementedError

    def row(self, drawn: Any) -> dict[Hashable, object]:
        raise NotImplementedError


class Drawn(RowSource):
    """Each row is one call of a draw."""

    def __init__(self, draw: Callable[[], object]) -> None:
        super().__init__()
        self._draw, self.is_listed = draw, False

    def draw(self) -> object:
        run = current()
        draws, run.draws = run.draws, None if self.is_listed else run.draws
        try:
            return self._draw()
        finally:
            run.draws = draws

    def row(self, drawn: object) -> dict[Hashable, object]:
        return {(self, ""): drawn}


class Walking(NamedTuple):
    """A place in the model of a trial."""

    node: int


class StoredRow(Fixed):
    """A frozen row, whose counts are kept beside it."""

    def __init__(self, frozen: Hashable) -> None:
        self.frozen = frozen


class SolvedTrials(RowSource):
    """Each row is what one trial has stored.

    If that holds a count with no bound, a row is drawn by walking through the trial's model. The
    count is then a count again, and the walk keeps as much of it as its reader needs.
    """

    def __init__(self, parents: Sequence[RowSource]) -> None:
        super().__init__(parents)
        self._stored: dict[Hashable, StoredRow] = {}

    def frozen_row(self, row: object, heap: Heap, counts: list[Count]) -> tuple[object, ...]:
        """The part of an ending that has a row. `counts` gains those that it holds."""
        first = len(counts)
        freezer = _RowFreezer(heap, counts)
        frozen = freezer.value(row, heap.root), *freezer.put_off()
        for scalarset in (x for x in freezer.notes if type(x) is Scalarset):
            current().settings.give_up_symmetry(scalarset.values)
        stored = self._stored.get(frozen) or self._stored.setdefault(frozen, StoredRow(frozen))
        return stored, *map(Slot, range(first, len(counts)))

    def fill(self, search: Search, law: object, part: Callable[[Any], Any]) -> None:
        """`law` is that of the `part` of an ending that has the row."""
        self._search, self._part = search, part
        self._weights = weights_of(law) if type(law) is Die else None
        self._rows = list(self._weights.of.items()) if self._weights else []

    def draw(self) -> object:
        if self._weights is None:
            return Walking(0)
        row, weight = self._rows[current().branch(len(self._rows))]
        _weigh(weight, self._weights.total, self._weights.ring)
        return row

    def step(self, at: Walking, registers: tuple[Any, ...]) -> tuple[object, tuple[Any, ...]]:
        """The next place or, at the end, the row; and the registers there."""
        move = self._search.moves[at.node]
        assert move is not None
        node, weight, update = move.edges[current().branch(len(move.edges))]
        _weigh(weight, move.total, move.ring)
        values = tuple(
            sum((registers[x] * scale for x, scale in terms), gain) for gain, terms in update
        )
        if type(ending := self._search.states[node]) is not Ending:
            return Walking(node), values
        stored, *slots = self._part(ending.outcome)
        return (stored, *(values[slot.number] for slot in slots)), ()

    def row(self, drawn: Any) -> dict[Hashable, object]:
        row: dict[Hashable, object] = _RowThawer(drawn[1:]).all(drawn[0].frozen)[0]
        return row


def _weigh(weight: Any, total: Any, ring: Any) -> None:
    run = current()
    run.top *= weight if ring is INTEGERS else ring.value(weight, total)
    run.bottom *= total if ring is INTEGERS else 1


class _RowFreezer(Freezer):
    """Later code may read anything of a row, so what the states have left out is asked for."""

    def __init__(self, heap: Heap, counts: list[Count]) -> None:
        super().__init__(heap)
        self._counts, self._first = counts, len(counts)

    def value(self, value: Any, site: Site) -> Hashable:
        kind = type(value)
        if issubclass(kind, Count):
            self._counts.append(value)
            return _counted, len(self._counts) - self._first - 1, value.plain_type
        if kind in (Pile, Stock) and value.forgotten is not None:
            value.forgotten.keep()
        if kind is Spent:
            value.site.keep(MULTISET)
        if kind is Uniform:
            value.require_kept()
        if is_lazy(value) and value.is_partial:
            value.plain()
        frozen = super().value(Unknown(value.cause) if is_unknown(value) else value, site)
        if type(frozen) is HeapObject and frozen.form.is_watched and not issubclass(kind, type):
            return super().value(unfollowed("a stored result that the script may change"), site)
        return frozen


class _RowThawer(Thawer):
    def __init__(self, counts: Sequence[Any]) -> None:
        super().__init__()
        self.counts = counts


def _counted(thawer: _RowThawer, place: int, kind: type) -> object:
    value = thawer.counts[place]
    if issubclass(type(value), Count):
        return count_of(value.constant, value.terms, kind)
    return tagged(float(value), Fraction(value)) if kind is float else kind(value)
