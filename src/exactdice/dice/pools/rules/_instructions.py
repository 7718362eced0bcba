"""Readings, compiled to instructions that see one face at a time, from the highest down."""

from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple, TypeAlias

from exactdice.arithmetic import is_formula
from exactdice.dice.pools.rules._packed_sums import Source, Totals
from exactdice.dice.pools.rules._views import Reading, View, in_order
from exactdice.dice.shared import are_numbers, canonical, has_vectors
from exactdice.kernels.finite import Memo, Position, Transition


class _Mark(NamedTuple):
    """A reading that is not additive. `step(state, face, n)` is called where n > 0 dice show."""

    start: Hashable
    step: Callable[[Any, Any, int], Hashable]
    finish: Callable[[Any], Any] = lambda state: state


def _run(state: tuple[int, int, Any], face: int, n: int) -> tuple[int, int, Any]:
    best, run, last = state
    run = run + 1 if last == face + 1 else 1
    return max(best, run), run, face


def _sum(total: Any, face: Any, n: int) -> Any:
    """The total so far, or a tuple of one face that cannot be added."""
    if type(total) is tuple:
        return total
    return total + face * n if is_summand(face) else (face,)


def is_summand(face: Any) -> bool:
    return are_numbers([face]) or has_vectors([face]) or is_formula(face)


_MARKS = {
    "any": _Mark(False, lambda _, face, n: True),
    "lowest": _Mark((), lambda _, face, n: (face,)),
    "faces": _Mark((), lambda faces, face, n: (face,) * n + faces),
    "largest_set": _Mark(0, lambda best, face, n: max(best, n)),
    "best_set": _Mark((0, None), lambda best, face, n: (n, face) if n > best[0] else best),
    "longest_run": _Mark((0, 0, None), _run, lambda state: state[0]),
    "sets": _Mark((), lambda sizes, face, n: tuple(sorted((*sizes, n), reverse=True))),
    "sum": _Mark(0, _sum, canonical),  # Not of numbers.
}

_Table: TypeAlias = Mapping[Hashable, Mapping[Position, Transition]]
_Instruction: TypeAlias = Callable[[list[int], list[int]], None]
"""Appends to the counts at this face, from those before it, and may change the control."""


class ReadingMachine:
    """The kernel's `FaceMachine` for the readings `marks` and those of `totals`.

    `spans[pool]` is the window of each pool that is swept, in the order of the counts. A reading in
    `wanted` is a position, and rolls with another face there are left out.
    """

    def __init__(
        self,
        marks: Sequence[Reading],
        additive: Sequence[Reading],
        totals: Totals,
        spans: Mapping[int, tuple[int, int]],
        wanted: Mapping[Reading, Collection[Any]],
    ) -> None:
        readings = (*marks, *additive)
        self._marks, self._totals = [_MARKS[reading.kind] for reading in marks], totals
        self._wanted = [wanted.get(reading) for reading in marks]
        self._program: list[_Instruction | tuple[int, frozenset[Any]]] = []
        self._registers: dict[Source, int] = {}
        self._width, self._counters = len(spans), 0
        # A reading of a whole pool lasts to the end, so other windows need not be counted off.
        self._endless = any(not view.inner for reading in readings for view in reading.views)
        # Once each of these counters has reached its stop, a view has no more dice to give.
        stops: dict[View, frozenset[tuple[int, int]] | None] = {}
        for view in in_order(readings):
            stops[view] = self._compile(view, spans, [stops[inner] for inner in view.inner])
        for reading in additive:
            if reading.kind == "pairs":
                a, b = (self._registers[view] for view in reading.views)
                self._program.append(partial(_pairs, a, b, self._counters))
                self._registers |= {(reading, i): self._width + i for i in range(3)}
                self._width, self._counters = self._width + 3, self._counters + 1
        ends = [stops[view] for reading in readings for view in reading.views]
        self._stops = None if None in ends else frozenset().union(*filter(None, ends))
        self._inputs = [self._registers[reading.views[0]] for reading in marks]
        self._runs = [i for i, reading in enumerate(marks) if reading.kind == "longest_run"]
        self._counts = Memo(self._counter)
        self._last: tuple[object, _Table] = (None, {})
        self._face = object()
        self._table: _Table = {}
        self.control: Hashable = (0,) * self._counters
        self.mark: Hashable = tuple(mark.start for mark in self._marks)

    def transitions(self, face: Any) -> _Table:
        passes = tuple(face in entry[1] for entry in self._program if isinstance(entry, tuple))
        gains = [(self._registers[s], of.get(face, 0)) for s, of in self._totals.gains.items()]
        if self._last[0] != (passes, gains):
            counted = self._counts[passes]

            def transition(control: Hashable, counts: Position) -> Transition:
                following, seen, registers = counted[control, counts]
                total = 0
                for register, gain in gains:
                    total += registers[register] * gain
                return following, total, seen

            self._last = (passes, gains), Memo(lambda control: Memo(partial(transition, control)))
        return self._last[1]

    def marked(self, face: Any, seen: Position, mark: Any) -> Hashable:
        states = list(mark)
        for i, n in enumerate(seen):
            if n:
                if (wanted := self._wanted[i]) is not None and face not in wanted:
                    return None
                states[i] = self._marks[i].step(states[i], face, n)
        for i in self._runs:  # A run that has ended is forgotten, so that more states are equal.
            best, _, last = states[i]
            if last is not None and type(face) is int and face < last:
                states[i] = best, 0, None
        return tuple(states)

    def step(self, state: tuple[Hashable, Any], face: Any, *counts: int) -> tuple[Hashable, Any]:
        """The next (control, mark), where there are no totals."""
        control, mark = state
        if control is None or mark is None:
            return None, mark
        if face is not self._face:
            self._face, self._table = face, self.transitions(face)
        control, _, seen = self._table[control][counts]
        return control, mark if seen is None else self.marked(face, seen, mark)

    def values(self, mark: Any) -> list[Any]:
        return [own.finish(state) for own, state in zip(self._marks, mark, strict=True)]

    def _compile(
        self,
        view: View,
        spans: Mapping[int, tuple[int, int]],
        stops: Sequence[frozenset[tuple[int, int]] | None],
    ) -> frozenset[tuple[int, int]] | None:
        """Give a view its register and its instruction, and return the stops that end it."""
        if view.operator == "pool":
            self._registers[view] = list(spans).index(view.detail)
            return None
        inputs, ends = [self._registers[inner] for inner in view.inner], stops[0]
        if view.operator == "window":
            start, stop = view.detail
            if view.inner[0].operator == "pool":
                top, bottom = spans[view.inner[0].detail]
                if self._endless and (top, bottom) == (start, stop):  # Only these are swept.
                    self._registers[view] = inputs[0]
                    return None
                start, stop = start - top, stop - top
            self._program.append(partial(_window, inputs[0], self._counters, start, stop))
            ends = frozenset([(self._counters, stop)])
            self._counters += 1
        elif view.operator == "every":
            self._program.append(partial(_every, inputs[0], self._counters, view.detail))
            self._counters += 1
        elif view.operator == "only":
            self._program.append((inputs[0], view.detail))
        else:
            self._program.append(partial(_OPERATORS[view.operator], *inputs))
            if view.operator == "+":
                ends = None if ends is None or stops[1] is None else ends | stops[1]
        self._registers[view] = self._width
        self._width += 1
        return ends

    def _counter(
        self, passes: Sequence[bool]
    ) -> Mapping[tuple[Any, Position], tuple[Hashable, Position | None, list[int]]]:
        """By (control, counts): the next control, the marks' input, and every register."""
        passing = iter(passes)
        program = [
            partial(_only, entry[0], next(passing)) if isinstance(entry, tuple) else entry
            for entry in self._program
        ]
        stops, inputs, always = self._stops, self._inputs, bool(self._runs)

        def counted(key: tuple[Any, Position]) -> tuple[Hashable, Position | None, list[int]]:
            control, registers = list(key[0]), list(key[1])
            for entry in program:
                entry(registers, control)
            seen = tuple([registers[i] for i in inputs]) if inputs else ()
            ended = stops is not None and all(control[i] == stop for i, stop in stops)
            return (
                None if ended else tuple(control),
                seen if always or any(seen) else None,
                registers,
            )

        return Memo(counted)


def _window(a: int, counter: int, start: int, stop: int, n: list[int], control: list[int]) -> None:
    before = control[counter]
    after = control[counter] = min(before + n[a], stop)
    n.append(0 if after <= start else after - max(before, start))


def _every(a: int, counter: int, step: int, n: list[int], control: list[int]) -> None:
    """The counter is how many dice to pass before the next is taken."""
    wait = control[counter]
    n.append((n[a] - wait + step - 1) // step)
    control[counter] = (wait - n[a]) % step


def _only(a: int, passes: bool, n: list[int], control: list[int]) -> None:
    n.append(n[a] if passes else 0)


def _pairs(a: int, b: int, counter: int, n: list[int], control: list[int]) -> None:
    """The counter is how many more dice the first side has shown, all of them higher than these."""
    lead, ours, theirs = control[counter], n[a], n[b]
    wins, losses = (min(lead, theirs), 0) if lead > 0 else (0, min(-lead, ours))
    n += wins, losses, min(ours - losses, theirs - wins)
    control[counter] = lead + ours - theirs


_OPERATORS: dict[str, Callable[..., None]] = {
    "unique": lambda a, n, control: n.append(min(n[a], 1)),
    "+": lambda a, b, n, control: n.append(n[a] + n[b]),
    "-": lambda a, b, n, control: n.append(max(n[a] - n[b], 0)),
    "&": lambda a, b, n, control: n.append(min(n[a], n[b])),
}
