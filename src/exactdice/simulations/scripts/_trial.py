"""One pass of a loop as a simulation of its own, and what it adds to each tally.

Whatever a pass is seen to change is marked, and the search starts again with a stand-in in its
place. So a pass that ends without a refusal has read nothing that an earlier one can have changed.
"""

from collections import Counter, defaultdict
from typing import Any

from exactdice.dice import Die, weights_of
from exactdice.errors import InputError, SimulationError
from exactdice.simulations.abstractions import Cause, Provenance, Undecided, Unknown, exact_number
from exactdice.simulations.core import Refinement, Refusal
from exactdice.simulations.loading import Simulation
from exactdice.simulations.lowering import Loop
from exactdice.simulations.runtime import Frame
from exactdice.simulations.scripts._carried import ONE_TRIAL, Appended, LeftOver, TrialNumber
from exactdice.simulations.scripts._effects import Surroundings, added_to
from exactdice.simulations.scripts._keyed_tallies import KeyedTallies, NestedTallies
from exactdice.simulations.scripts._marks import Mark, Marks, Numbered, part_at
from exactdice.simulations.scripts._passes import Passes
from exactdice.simulations.snapshots import Cell, Freezer, Replaced
from exactdice.simulations.solving import refined

_ABOVE = Cause("this depends on how the trials above came out", ONE_TRIAL)
_NUMBER = Cause(
    "a trial depends on its own number, so the trials are not alike",
    ONE_TRIAL,
    None,
    Provenance.TRIAL_NUMBER,
)


class Trial:
    """`frame` is at the start of the first pass. After `solve` it is at the end of the loop."""

    def __init__(self, simulation: Simulation, frame: Frame, loop: Loop, progress: bool) -> None:
        self.simulation, self.machine, self.progress = simulation, simulation.machine, progress
        self.machine.streams.use_fresh()
        self.frame, self.loop, self.marks = frame, loop, Marks(simulation, frame, loop)
        self.place = self.marks.place
        self.replaced: Replaced = {}
        """The objects that the loop has left unknown."""
        self.has_tallies = False
        self.is_sweep = False
        """Whether it was refused since its passes differ, so that the trials may be inside it."""
        self._first = frame.values.copy()

    def solve(self) -> dict[str, Any]:
        """What one trial adds to each tally."""
        simulation, machine, marks, loop = self.simulation, self.machine, self.marks, self.loop
        self._mark_unknowns()
        simulation.layers.append(marks.before)
        machine.searching, machine.stop = False, loop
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
        counters = set(loop.index) if loop.is_while else set()
        steady = {name for name in counters & found.keys() - marks.listed if _is_step(found[name])}
        if loop.is_while and len(steady | (counters & marks.listed)) != 1:
            self.is_sweep = True
            raise Refusal("this loop does not make a fixed number of trials", ONE_TRIAL, self.place)
        self.has_tallies = bool(found.keys() - steady)
        for name in added_to(loop, Surroundings.of_frame(self.frame)):
            if (
                name not in marks.left_out
            ):  # The loop is written to add to it, though no trial does.
                found.setdefault(name, Die([0]))
        self._leave()
        return {name: value for name, value in found.items() if name not in steady}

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

    def _reset(self) -> None:
        self.machine.heap.restore()
        self.machine.heap = self.marks.before
        self.marks.before.restore()
        self.frame.values[:] = self._first

    def _search(self, present: tuple[bool, bool]) -> dict[str, Any]:
        marks = self.marks
        self._reset()
        marks.stand_ins = [(mark, marks.stand_in(mark, present)) for mark in marks.all.values()]
        for mark, new in sorted(marks.stand_ins, key=lambda pair: pair[0].slot is None):
            marks.put(mark, new)
        self._number_the_trial(TrialNumber(_NUMBER))
        stores = [
            new.store for _, new in marks.stand_ins if isinstance(new, (Appended, KeyedTallies))
        ]
        stores += [cell for cells in marks.inner.values() for cell in cells.values()]
        heap = self.machine.heap = marks.heap(*stores)
        passes = Passes(marks, Freezer(heap).snapshot([self.frame]), self.progress)
        try:
            passes.explore()
            return passes.tallies()
        except (SimulationError, Undecided) as error:
            cause = passes.failure or error
            self.is_sweep = isinstance(cause, Undecided) and cause.value.cause is _NUMBER
            raise
        except Numbered as found:
            if not marks.add(found.values, None, found.how):
                self.is_sweep = True
                raise Refusal(_NUMBER.reason, ONE_TRIAL, self.place) from None
        except NestedTallies as found:
            self._reset()
            marks.nest(found)
        except InputError as error:
            raise Refusal(error.cause, ONE_TRIAL, self.place) from None
        raise Refinement

    def _number_the_trial(self, number: Unknown) -> None:
        for register in self.loop.own:
            self.frame.values[register] = None
        self._set(() if self.loop.is_while else self.loop.index, number)

    def _leave(self) -> None:
        """Put an unknown wherever the loop would have left something of its own."""
        marks, after = self.marks, LeftOver(_ABOVE)
        for mark in sorted(marks.all.values(), key=lambda mark: mark.slot is None):
            new: object = after
            if mark.how == "shuffled":
                new = marks.stand_in(mark, (True, True))
            elif mark.slot is None and (blank := _emptied(mark.holder)) is not None:
                new = LeftOver(_ABOVE, Cell("", blank))
            marks.put(mark, new)
            if mark.slot is None:
                self.replaced[id(mark.holder)] = mark.holder, new
        self._number_the_trial(after)
        self._set(self.loop.stored, after)
        self.frame.pc, self.machine.streams.used = self.loop.done.pc, ()


def _emptied(values: object) -> object:
    """An empty list or dict of the same kind, or None for anything else."""
    if type(values) is defaultdict:
        return defaultdict(values.default_factory)
    return type(values)() if type(values) in (list, dict, Counter) else None


def _is_step(added: object) -> bool:
    """Whether every trial adds the same number."""
    values = [*weights_of(added).of] if type(added) is Die else []
    return len(values) == 1 and bool(exact_number(values[0]))
