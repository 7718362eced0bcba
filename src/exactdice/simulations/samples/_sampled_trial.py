"""`SampledTrial`: a loop of trials that leaves figures and populations for the code after it.

The loop may be one over stored results. Each trial then begins by drawing the items that it reads.
"""

import itertools
import operator
from collections import Counter, defaultdict, deque
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import Any

from exactdice.dice import Die, Unbounded
from exactdice.simulations.abstractions import (
    Undecided,
    Unknown,
    is_atom,
    is_lazy,
    tagged,
)
from exactdice.simulations.core import Abstraction, Refinement, Suspend
from exactdice.simulations.loading import Simulation
from exactdice.simulations.runtime import BUILTINS, Frame, arithmetic
from exactdice.simulations.samples._array_operations import as_array, converted
from exactdice.simulations.samples._asymptotics import Repetition, Trials, total
from exactdice.simulations.samples._endless_counts import EndlessCounts
from exactdice.simulations.samples._figure_arrays import FigureArray, as_cells
from exactdice.simulations.samples._item_formulas import (
    ABSENT,
    Drawing,
    Schedule,
    column,
    row_of,
    sources_of,
)
from exactdice.simulations.samples._item_laws import Strand
from exactdice.simulations.samples._ledger import ledger, no_value, unfollowed
from exactdice.simulations.samples._populations import (
    ARRAY,
    LIST,
    SOME_RESULTS,
    Population,
    RowCursor,
    mapped,
    paired,
    spread,
)
from exactdice.simulations.samples._row_sources import RowSource, SolvedTrials
from exactdice.simulations.samples._running_results import RunningResults
from exactdice.simulations.samples._sample_figures import SampleFigure
from exactdice.simulations.samples._sampled_passes import SampledPasses
from exactdice.simulations.samples._summaries import under_a_key
from exactdice.simulations.scripts import (
    Appended,
    Changes,
    Entry,
    Joined,
    KeyedTallies,
    Mark,
    Stopping,
    Surroundings,
    Tally,
    TallyArray,
    TallyRead,
    Trial,
    TrialNumber,
    evaluated,
    left_over,
)
from exactdice.simulations.snapshots import Cell, is_array

_add = arithmetic(operator.add)


class SampledTrial(Trial):
    """`earlier` has, by the id of each list that stands in for it, a population that it extends."""

    passes: SampledPasses

    def __init__(
        self,
        simulation: Simulation,
        frame: Frame,
        entry: Entry,
        repetition: Repetition | None,
        earlier: dict[int, Population],
        progress: bool,
    ) -> None:
        super().__init__(simulation, frame, entry.loop, progress)
        self._count, self._repetition, self._earlier = entry.passes, repetition, earlier
        self._cursor: Any = None if self.loop.is_while else frame.values[self.loop.own[0]]
        self._read = [self._cursor.population] if type(self._cursor) is RowCursor else []
        self._has_cursor = bool(self._read)
        self._parents: list[RowSource] = []
        self._drawings: dict[int, Drawing] = {}
        self._items: Any = Cell("?", ())
        self._rows = Cell("?", ())
        self._numbers = None if self._has_cursor else self._range()
        ledger().reads_limits = False

    def _range(self) -> range | None:
        """The values of the loop's one variable, if they are a range."""
        if len(self.loop.index) != 1 or self._is_open or type(self._cursor) is itertools.repeat:
            return None
        _, (values,), place = self._cursor.__reduce__()
        if type(values) is not range:
            return range(values[0], values[-1] + 1)
        return range(values[place or 0] - values.step, values.stop, values.step)

    def accepts(self, stop: Stopping) -> bool:
        return stop.passes is not None

    def item_of(self, population: Population, index: object) -> object:
        if index is self._cursor and len(self.machine.frames) == 1:
            return self._next_item()
        if type(index) is RowCursor:
            population.plain()
        if type(index) is not TrialNumber:
            return index.derived() if isinstance(index, Unknown) else population.plain()
        for place, own in enumerate(self._read):
            if own is population:
                return self._items.value[place]
        if (size := population.fixed_size()) is None or population.strands[0].order is not None:
            population.plain()
        if not self._has_cursor and self._numbers != range(size):
            return no_value(SOME_RESULTS)
        paired([*self._read, population])
        raise Refinement(partial(self._read.append, population))

    def _next_item(self) -> object:
        item, *others = self._items.value
        self._items.value = (None, *others)
        if item is ABSENT:
            self.machine.frames[0].pc = self.loop.top.pc
            raise Suspend
        return item

    def number_the_trial(self, number: object) -> None:
        super().number_the_trial(number)
        if self._has_cursor:
            self.frame.values[self.loop.own[0]] = self._cursor

    def search(self, stores: list[Cell]) -> SampledPasses:
        frames = [self.frame]
        self._items.value = self._rows.value = ()
        if size := len(self._read):
            waiting = Frame(self.frame.program, self.frame.values, self.frame.pc - 1)
            drawing = self._drawings[size] = self._drawings.get(size) or self._drawing()
            waiting.is_waiting, frames = True, [waiting, drawing.frame(self.machine)]
        start = self.start([*stores, self._items, self._rows], frames)
        return SampledPasses(
            self.marks, start, self.progress, SolvedTrials(self._parents), self._rows
        )

    def _drawing(self) -> Drawing:
        beside = paired(self._read)
        schedules = [Schedule([strand.item for strand in strands]) for strands in beside]
        self._parents = [source for own in schedules for source in own.sources]
        if self._carries():
            schedules = [Schedule([*schedules[0].wanted, *map(row_of, self._parents)])]

        def finish(values: tuple[object, ...]) -> None:
            self._items.value, self._rows.value = (
                values[: len(self._read)],
                values[len(self._read) :],
            )

        return Drawing(schedules, [strands[0].rows for strands in beside], finish)

    def _carries(self) -> bool:
        is_one = bool(self._read) and len(self._read[0].strands) == 1
        return is_one and not self.simulation.settings.allows(Abstraction.OWN_ITEMS)

    def tallies(self, passes: Any) -> dict[str, Any]:
        found: dict[str, Any] = passes.tallies()
        return found

    def leave(self) -> None:
        self.strand = self._strand()
        for parent in self._parents if self._carries() else ():
            parent.carrier = self.passes.source
        spoiled = self._changed_populations()
        super().leave()
        self.replaced |= {id(x): (x, unfollowed("a change to stored results")) for x in spoiled}

    def _changed_populations(self) -> list[Population]:
        """Those that may hold an item which this loop has changed."""
        changes = Changes(self.loop.node, Surroundings.of_frame(self.frame))
        read = [x for x in self._read if changes.has_aliases() and _may_change(x)]
        sources = sources_of(strand.item for x in read for strand in x.strands)
        others = [
            x
            for x in list(ledger().populations.values())
            if x.kind == LIST and sources & sources_of(strand.item for strand in x.strands)
        ]
        return [x for own in read for x in (own, *own.aliases)] + [*filter(_may_change, others)]

    def _strand(self) -> Strand:
        """The rows of this loop, with no item yet."""
        item, is_exact = row_of(self.passes.source), not ledger().reads_limits
        if self._read:
            every = [strand for own in self._read for strand in own.strands]
            first = self._read[0]
            return Strand(
                item,
                sum(strand.rows for strand in first.strands),
                frozenset[Trials]().union(*(own.trials() for own in self._read)),
                first.strands[0].order if len(first.strands) == 1 else item,
                all(strand.is_full for strand in every),
                is_exact and all(strand.is_exact for strand in every),
            )
        stop = self.stopping
        rows = self._count if stop is None else stop.passes
        if stop is None or (stop.is_fixed and stop.is_exact):
            trials = Trials(int(rows), self._repetition)  # type: ignore[arg-type]
            return Strand(item, trials.size, frozenset([trials]), is_exact=is_exact)
        trials = Trials(round(stop.bound), self._repetition)
        return Strand(item, rows, frozenset([trials]), item, False, is_exact and stop.is_exact)

    def _total(self, name: str) -> object:
        """What all the trials add to a tally."""
        strand, law, product = self.strand, self.found.get(name), self.passes.products.get(name)
        if name in self.passes.spoiled:
            return self._replaced(name)
        mean = strand.rows * ((0 if law is None else law.mean()) + (product or 0))
        kind = float if name in self.passes.floats else int
        is_steady = product is None and (
            law is None or (type(law) is Die and len(law.outcomes()) == 1)
        )
        is_sure = is_steady and strand.is_exact and (strand.is_full or not mean)
        if is_sure or (
            self.stopping and self.stopping.is_regular and self.counters == [TallyRead(name)]
        ):
            return tagged(float(mean), Fraction(mean)) if kind is float else int(mean)
        return SampleFigure(total(mean, strand.trials, is_exact=strand.is_exact), kind)

    def _replaced(self, name: str) -> Unknown:
        return no_value(f"trials do more than add to `{name}`, so it is the value of one run")

    def _final(self, mark: Mark) -> Any:
        """The one expression that every pass leaves in a place that is no tally, or `...`."""
        expression = self.passes.finals.get(mark.key, ...)
        if expression is ... or not (self.strand.is_exact and self.strand.is_full):
            return ...
        return evaluated(
            expression, self._reading, lambda f, *x: (f if f is round else arithmetic(f))(*x)
        )

    def _reading(self, reading: TallyRead) -> object:
        if not reading.name:
            is_counted = self._has_cursor and self.strand.is_full
            numbers = range(self.strand.rows) if is_counted else self._numbers
            return numbers[-1] if numbers else no_value(SOME_RESULTS)
        for mark, _ in self.marks.stand_ins:
            if mark.name == reading.name and mark.name not in self.passes.spoiled:
                found: Any = self.left_at(mark)
                return BUILTINS["len"](found) if reading.is_length else found
        return no_value(SOME_RESULTS)

    def left_in(self, variable: Mark, unknown: Unknown) -> object:
        if (
            variable.name in self.loop.index
            and self._numbers
            and variable.key not in self.passes.finals
        ):
            return self._numbers[-1]
        found = self._final(variable)
        return no_value("it is what the last trial left") if found is ... else found

    def left_at(self, mark: Mark) -> object:
        try:
            return self._left_at(mark)
        except Undecided as undecided:
            return undecided.value

    def _left_at(self, mark: Mark) -> object:
        kind = next(type(new) for own, new in self.marks.stand_ins if own is mark)
        old: Any = self.marks.old(mark)
        if mark.how in ("shuffled", "cleared") or (
            mark.how == "resumed" and id(old) not in self._earlier
        ):
            return super().left_at(mark)
        if kind is TallyArray:
            return self._cells(as_cells(old), mark.name)
        if mark.name in self.passes.spoiled or kind not in (Tally, Appended, Joined, KeyedTallies):
            if (found := self._final(mark)) is not ...:
                return found if mark.slot is not None else RunningResults(found, is_array(old))
            return left_over(self._replaced(mark.name).cause, old if mark.slot is None else None)
        if kind is Tally:
            return _add(old, self._total(mark.name))
        return self._counts(mark.name, old) if kind is KeyedTallies else self._stored(mark, old)

    def _cells(self, old: FigureArray, name: str) -> FigureArray:
        for place, part in enumerate(old):
            own = f"{name}[{place}]"
            is_row = isinstance(part, FigureArray)
            list.__setitem__(
                old, place, self._cells(part, own) if is_row else _add(part, self._total(own))
            )
        return old

    def _counts(self, name: str, old: dict[object, Any]) -> object:
        if (law := self.found.get(name)) is not None:
            if not isinstance(law, Unbounded) or old:
                return unfollowed("counting in this way by a key with no bound")
            strand, kind = self.strand, dict if type(old) is dict else Counter

            def figure(chance: Any) -> SampleFigure:
                own = total(strand.rows * chance, strand.trials, is_exact=strand.is_exact)
                return SampleFigure(replace(own, is_key=True), int)

            return EndlessCounts(law, strand.rows, figure, kind)
        if type(old) not in (dict, Counter, defaultdict):
            return unfollowed(f"counting in a {type(old).__name__}")
        new = old.copy()
        for key, own in self.passes.keys.get(name, {}).items():
            gain = self._total(own)
            new[key] = _add(old[key], gain) if key in old else under_a_key(gain)
        for key, cell in self.marks.inner[name].items():
            new[key] = cell.value
        return new

    def _stored(self, mark: Mark, old: Any) -> object:
        strand, lengths = self.strand, self.passes.lengths.get(mark.name, [0])
        is_filled = mark.how == "filled"
        if is_filled:
            if (
                set(lengths) != {1}
                or self._reading(TallyRead("")) != len(old) - 1
                or strand.rows != len(old)
            ):
                return unfollowed("a list that trials fill only in part")
        elif not max(lengths):
            return self._earlier.get(id(old), old)
        elif len(old):
            return unfollowed("a list of results that does not start empty")
        if not (type(old) in (list, tuple, deque) or is_array(old)):
            return unfollowed(f"keeping results in a {type(old).__name__}")
        if len(set(lengths)) > 1:
            strand = strand._replace(
                order=(strand.order, strand.item, tuple(lengths)), is_full=False
            )
        strand = strand._replace(item=column(self.passes.source, mark.name))
        strands: tuple[Strand, ...] = (spread(strand, max(lengths), self.passes.source),)
        if (earlier := self._earlier.get(id(old))) is not None:
            strands = (*earlier.strands, *strands)
        made = Population(strands, LIST)
        if not is_array(old):
            return made
        made = as_array(made, ARRAY)
        if made.rest != (old.shape[1:] if is_filled else ()):
            return unfollowed("filling an array in this way")
        return mapped(converted, made, old.dtype) if is_filled or old.dtype.kind == "f" else made


def _may_change(population: Population) -> bool:
    return not all(mapped(_cannot_change, population).law().values)


def _cannot_change(item: Any) -> bool:
    if type(item) is tuple:
        return all(map(_cannot_change, item))
    return not item.can_change if is_lazy(item) else is_atom(item)
