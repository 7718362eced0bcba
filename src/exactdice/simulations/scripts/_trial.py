"""One pass of a loop as a simulation of its own, and what it adds to each tally.

Whatever a pass is seen to change is marked, and the search starts again with a stand-in in its
place. So a pass that ends without a refusal has read nothing that an earlier one can have changed.
"""

import operator
from fractions import Fraction
from typing import Any

from exactdice.dice import Die
from exactdice.errors import InputError, SimulationError
from exactdice.simulations.abstractions import (
    Cause,
    Provenance,
    Undecided,
    Unknown,
    exact_number,
    is_float,
    is_lazy,
)
from exactdice.simulations.core import WHOLE, Refinement, Refusal, Signal
from exactdice.simulations.loading import Simulation
from exactdice.simulations.lowering import Loop
from exactdice.simulations.runtime import Counting, Frame
from exactdice.simulations.scripts._carried import ONE_TRIAL, Appended, LeftOver, trial_number
from exactdice.simulations.scripts._changes import Changes, left_over
from exactdice.simulations.scripts._effects import Surroundings, added_to
from exactdice.simulations.scripts._keyed_tallies import KeyedTallies, NestedTallies
from exactdice.simulations.scripts._marks import Mark, Marks, Numbered, part_at
from exactdice.simulations.scripts._passes import Passes
from exactdice.simulations.scripts._running_values import (
    Expression,
    TallyRead,
    has_unknown,
    linear_form,
)
from exactdice.simulations.scripts._stop_rules import Stopping, StopRule, exit_at, stopping
from exactdice.simulations.snapshots import Cell, Freezer, Replaced, Snapshot, is_users, is_value
from exactdice.simulations.solving import refined

_ABOVE = Cause("this depends on how the trials above came out", ONE_TRIAL, None, Provenance.ONE_RUN)


class Trial:
    """`frame` is at the start of the first pass. After `leave` it is at the end of the loop."""

    def __init__(self, simulation: Simulation, frame: Frame, loop: Loop, progress: bool) -> None:
        self.simulation, self.machine, self.progress = simulation, simulation.machine, progress
        self.machine.streams.use_fresh()
        self.frame, self.loop, self.marks = frame, loop, Marks(simulation, frame, loop)
        self.place = self.marks.place
        self.replaced: Replaced = {}
        """What stands for each object that the loop has changed."""
        self.has_tallies = False
        self.is_sweep = False
        """Whether it was refused since its passes are numbered, so the trials may be inside it."""
        self.passes_differ = False
        """Whether it was refused for that, or since a pass reads what an earlier one has left."""
        self.found: dict[str, Any] = {}
        self.stopping: Stopping | None = None
        self.counters: list[TallyRead] = []
        """What its stop rule reads."""
        self.first = frame.values.copy()
        self._is_open = loop.is_while or type(frame.values[loop.own[0]]) is Counting
        self._exit = loop.done.pc

    def solve(self) -> dict[str, Any]:
        """What one trial adds to each tally."""
        simulation, machine, marks, loop = self.simulation, self.machine, self.marks, self.loop
        self._mark_unknowns()
        self._keep_parameters()
        simulation.layers.append(marks.before)
        rescue = machine.rescue
        machine.searching, machine.stop = False, loop
        machine.rescue = lambda signal: self._stays(signal) or bool(rescue and rescue(signal))
        try:
            found = refined(lambda: self._search((True, True)))
            for present in [(False, False), (True, False), (False, True)][: marks.asked.keys**2]:
                if refined(lambda: self._search(present)) != found:  # noqa: B023
                    raise Refusal(
                        "a trial depends on which keys earlier trials have made",
                        ONE_TRIAL,
                        self.place,
                    )
        finally:
            self._reset()
            simulation.layers.pop()
            machine.heap, machine.searching, machine.stop = simulation.base, True, None
            machine.rescue = rescue
        is_fixed = self.stopping is not None and self.stopping.is_fixed and not self.counters[1:]
        steady = {x.name for x in self.counters if is_fixed and not x.is_length}
        self.found, self.has_tallies = dict(found), bool(found.keys() - steady)
        for name in added_to(loop, Surroundings.of_frame(self.frame)):
            if (
                name not in marks.left_out
            ):  # The loop is written to add to it, though no trial does.
                found.setdefault(name, Die([0]))
        return {name: value for name, value in found.items() if name not in steady}

    def _stays(self, signal: Signal) -> bool:
        """At an undecided test that could end the loop, note it, and take the arm that goes on."""
        frames = self.machine.frames
        if not (self._is_open and isinstance(signal, Undecided) and len(frames) == 1):
            return False
        if (way_out := exit_at(frames[0].program.code, frames[0].pc, self.loop)) is None:
            return False
        if self.marks.tested.value:
            raise self._not_counted()
        self.marks.tested.value, frames[0].pc = (way_out, signal.value), way_out.staying
        return True

    def _not_counted(self) -> Refusal:
        self.is_sweep = self.passes_differ = True
        return Refusal("this loop does not make a fixed number of trials", ONE_TRIAL, self.place)

    def _stop(self, passes: Passes, found: dict[str, Any]) -> Stopping:
        rule = next(iter(passes.rules)) if len(passes.rules) == 1 else None
        form = rule and linear_form(Expression(operator.sub, rule.test.operands))
        if rule is None or form is None or rule.test.function is round:
            raise self._not_counted()
        self.counters, self._exit = [x for x in form if x is not None], rule.exit.leaving
        names = [x.name for x in self.counters]
        if not found.keys() & names or not passes.spoiled.isdisjoint(names) or "" in names:
            raise self._not_counted()
        law = passes.law_of(["?tested", *names], lambda *parts: self._gains(*parts))
        gains: dict[Fraction, Fraction] = {}
        is_prompt = type(law) is Die
        for (is_tested, *parts), chance in law.items() if is_prompt else ():
            gain = sum(
                (form[x] * part for x, part in zip(self.counters, parts, strict=True)), Fraction(0)
            )
            gains[gain], is_prompt = (
                gains.get(gain, 0) + chance,
                is_prompt and (is_tested or not gain),
            )
        stop = stopping(rule, self._first_gap(rule, form), gains, is_prompt=is_prompt)
        if stop is None or not self.accepts(stop):
            raise self._not_counted()
        return stop

    def _gains(self, is_tested: bool, *parts: Any) -> tuple[object, ...]:
        pairs = zip(self.counters, parts, strict=True)
        return is_tested, *(len(part) if x.is_length else part for x, part in pairs)

    def _first_gap(self, rule: StopRule, form: dict[TallyRead | None, Fraction]) -> Fraction | None:
        self._reset()
        gap, marks = form.get(None, Fraction(0)), {x.name: x for x in self.marks.all.values()}
        for reading in self.counters:
            if (mark := marks.get(reading.name)) is None or mark.how == "resumed":
                return None
            old: Any = self.marks.old(mark)
            if (
                is_lazy(old)
                or (start := exact_number(len(old) if reading.is_length else old)) is None
            ):
                return None
            gap += form[reading] * start
        return None if has_unknown(rule.test) else gap

    def accepts(self, stop: Stopping) -> bool:
        """Whether a loop that ends so is one of trials, and not a game played to a score."""
        return stop.is_exact or stop.is_fixed

    def _variable(self, name: str) -> Mark | None:
        """Where a variable of the loop is kept."""
        values, binding = self.frame.values, self.loop.registers.get(name)
        if binding is None or (binding.in_cell and type(values[binding.register]) is not Cell):
            return None
        return (
            Mark(values[binding.register], "value", name)
            if binding.in_cell
            else Mark(values, binding.register, name)
        )

    def _set(self, names: tuple[str, ...], value: object) -> None:
        for place in filter(None, map(self._variable, names)):
            self.marks.put(place, value)

    def _mark_unknowns(self) -> None:
        """A change to an unknown, such as a stake from `input`, does not show, so assume one."""
        loop = self.loop
        names = (
            {*loop.stored, *loop.index}
            if loop.is_while
            else set(loop.stored).difference(loop.index)
        )
        for place in filter(None, map(self._variable, sorted(names))):
            assert place.slot is not None
            if type(part_at(place.holder, place.slot)) is Unknown:
                self.marks.add(place.holder, place.slot)

    def _keep_parameters(self) -> None:
        """A number that is added to only outside the loop is no count, and stays whole."""
        program, root = self.frame.program, self.machine.root
        stored = {
            own.register for name, own in self.loop.registers.items() if name in self.loop.stored
        }
        named = [x for x in self.marks.carried if x not in stored and program.code.names[x]]
        sites = [
            program.site_of(x) for x in named if is_value(self.first[x]) or is_float(self.first[x])
        ]
        written = Changes(self.loop.node, Surroundings.of_frame(self.frame)).attributes()
        for kept in self.marks.before.watched:
            for name in (
                kept.parts.attributes.keys() - written if is_users(type(kept.value)) else ()
            ):
                sites.append(
                    root.variable(
                        (type(kept.value).__qualname__, name), name, f"{kept.site.name}.{name}"
                    )
                )
        for site in sites:
            site.level, site.keeps_floats = WHOLE, True

    def _reset(self) -> None:
        self.machine.heap.restore()
        self.machine.heap = self.marks.before
        self.marks.before.restore()
        self.frame.values[:] = self.first
        self.marks.tested.value = ()

    def _search(self, present: tuple[bool, bool]) -> dict[str, Any]:
        marks = self.marks
        self._reset()
        marks.stand_ins = [(mark, marks.stand_in(mark, present)) for mark in marks.all.values()]
        for mark, new in sorted(marks.stand_ins, key=lambda pair: pair[0].slot is None):
            marks.put(mark, new)
        self.number_the_trial(trial_number())
        stores = [
            new.store for _, new in marks.stand_ins if isinstance(new, (Appended, KeyedTallies))
        ]
        stores += [cell for cells in marks.inner.values() for cell in cells.values()]
        passes = self.passes = self.search([*stores, marks.tested])
        try:
            passes.explore()
            found = self.tallies(passes)
            self.stopping = self._stop(passes, found) if self._is_open else None
            return found
        except (SimulationError, Undecided) as error:
            if isinstance(cause := passes.failure or error, Undecided):
                self.passes_differ, provenance = True, cause.value.cause.provenance
                self.is_sweep = provenance in (Provenance.TRIAL_NUMBER, Provenance.INPUT)
            raise
        except Numbered as numbered:
            if not marks.add(numbered.values, None, numbered.how):
                self.is_sweep = self.passes_differ = True
                raise Refusal(trial_number().cause.reason, ONE_TRIAL, self.place) from None
        except NestedTallies as nested:
            self._reset()
            marks.nest(nested)
        except InputError as error:
            raise Refusal(error.cause, ONE_TRIAL, self.place) from None
        raise Refinement

    def search(self, stores: list[Cell]) -> Passes:
        return Passes(self.marks, self.start(stores, [self.frame]), self.progress)

    def start(self, stores: list[Cell], frames: list[Frame]) -> Snapshot:
        heap = self.machine.heap = self.marks.heap(*stores)
        return Freezer(heap).snapshot(frames)

    def tallies(self, passes: Passes) -> dict[str, Any]:
        found = passes.tallies()
        if passes.failure is not None:  # Nothing is only added to.
            raise passes.failure
        return found

    def number_the_trial(self, number: object) -> None:
        for register in self.loop.own:
            self.frame.values[register] = None
        self._set(() if self.loop.is_while else self.loop.index, number)

    def leave(self) -> None:
        """Put what stands for it wherever the loop would have left something of its own."""
        marks, after = self.marks, LeftOver(_ABOVE)
        left = [(mark, self.left_at(mark)) for mark in marks.all.values()]
        unmarked = [
            x for x in map(self._variable, self.loop.stored) if x and x.key not in marks.all
        ]
        left += [(mark, self.left_in(mark, after)) for mark in unmarked]
        for register in self.loop.own:
            self.frame.values[register] = None
        for mark, new in sorted(left, key=lambda pair: pair[0].slot is None):
            marks.put(mark, new)
            if mark.slot is None:
                self.replaced[id(mark.holder)] = mark.holder, new
        self.frame.pc, self.machine.streams.used = self._exit, ()

    def left_at(self, mark: Mark) -> object:
        if mark.how == "shuffled":
            return self.marks.stand_in(mark, (True, True))
        return left_over(_ABOVE, mark.holder if mark.slot is None else None)

    def left_in(self, variable: Mark, unknown: Unknown) -> object:
        """The same for a variable that each pass sets afresh."""
        return unknown
