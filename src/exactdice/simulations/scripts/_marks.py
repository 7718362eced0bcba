"""`Marks`: the places that the trials of one loop have been seen to change, and their stand-ins."""

from collections import defaultdict, deque
from numbers import Number
from typing import Any, NamedTuple

from exactdice.simulations.abstractions import (
    Pile,
    exact_number,
    is_lazy,
    is_unknown,
    plain_type_of,
)
from exactdice.simulations.core import SUMMARY, Refusal, Signal
from exactdice.simulations.loading import Simulation
from exactdice.simulations.lowering import Loop, registers_in
from exactdice.simulations.runtime import Frame
from exactdice.simulations.scripts._carried import (
    ONE_TRIAL,
    Appended,
    Carried,
    Joined,
    LeftOver,
    PackOrder,
    Tally,
    TallyArray,
)
from exactdice.simulations.scripts._effects import Surroundings, cleared
from exactdice.simulations.scripts._keyed_tallies import KeyedTallies, KeysAsked, NestedTallies
from exactdice.simulations.scripts._tally_names import TallyNames, key_text
from exactdice.simulations.snapshots import Cell, Heap, Parts, is_array, parts_of, refill

_MOST_CONTAINERS = 100
MarkKey = tuple[int, int | str | None]


class Numbered(Signal):
    """The trial's number decides where a list is "filled", or when it is "sampled"."""

    def __init__(self, values: object, how: str) -> None:
        self.values, self.how = values, how


class Mark(NamedTuple):
    """A place that trials change: a whole object if `slot` is None, or else a part of `holder`."""

    holder: Any
    slot: int | str | None
    name: str
    how: str = ""
    """The object is "shuffled", "cleared", "resumed", an array of "cells", or as in `Numbered`."""

    @property
    def key(self) -> MarkKey:
        return id(self.holder), self.slot


def part_at(holder: object, slot: int | str) -> object:
    _, _, items, attributes = parts_of(holder) or Parts()
    if isinstance(slot, str):
        return attributes.get(slot)
    return items[slot] if slot < len(items) else None


def _is_figure(value: object) -> bool:
    """Whether it is a number that earlier trials have left."""
    return is_lazy(value) and issubclass(plain_type_of(value), Number)


class Marks:
    """`frame` is at the start of the first pass of `loop`, and `before` has all as it was then."""

    def __init__(self, simulation: Simulation, frame: Frame, loop: Loop) -> None:
        self.simulation, self.program, self.values, self.loop = (
            simulation,
            frame.program,
            frame.values,
            loop,
        )
        self.place = frame.program.namespace.place(loop.line) or simulation.place
        live = frame.program.liveness.before
        self.carried = [x for x in registers_in(live[loop.top.pc]) if x not in loop.own]
        """The registers that one pass leaves for the next, in the order in which it sets them."""
        places = {name: place for place, name in enumerate(loop.stored)}
        self.carried.sort(key=lambda register: places.get(frame.program.code.names[register], -1))
        self.registers = [
            x for x in registers_in(live[loop.top.pc] | live[frame.pc]) if x not in loop.own
        ]
        self.registers.sort(key=lambda register: not frame.program.code.names[register])
        self.all: dict[MarkKey, Mark] = {}
        self.stand_ins: list[tuple[Mark, Any]] = []
        self.asked = KeysAsked()
        self.tested = Cell("?", ())
        """The last test by which a pass could have left the loop, with its `Exit`."""
        self.inner: dict[str, dict[object, Cell]] = defaultdict(dict)
        """For each dict that gains keys, the containers under them."""
        self.listed: set[str] = set()
        """The tallies that get one more item in every trial."""
        self.left_out: set[str] = set()
        """What the trials change, but not by adding to it."""
        self.seeds = {*simulation.machine.streams.used}
        """The streams that the trials may draw from."""
        resumed = self._resume_containers()
        self.before = self.heap()
        self._names = TallyNames(self.before)
        self.cleared = cleared(loop, Surroundings.of_frame(frame))
        """The containers that each trial empties before it does anything else."""
        for how, containers in (("cleared", self.cleared), ("resumed", resumed)):
            for values in containers:
                self.add(values, None, how)

    def _held(self, heap: Heap) -> list[object]:
        parts = [
            x for kept in heap.watched for x in (*kept.parts.items, *kept.parts.attributes.values())
        ]
        return [*parts, *(self.values[register] for register in self.registers)]

    def _resume_containers(self) -> list[object]:
        """Put an empty list or dict for each that earlier loops have filled, to be added to."""
        heap = self.heap()
        left = [(x, x.blank.value) for x in self._held(heap) if type(x) is LeftOver and x.blank]
        for old, new in left:
            self._replace(heap, old, new)
        return [new for _, new in left]

    def _replace(self, heap: Heap, old: object, new: object) -> None:
        heap.replace(old, new)
        self.values[:] = [new if value is old else value for value in self.values]

    def heap(self, *more: object) -> Heap:
        """All the objects that a trial can reach, as they now stand."""
        base = self.simulation.base
        heap = Heap(base.root)
        for kept in list(base.kept.values()):  # First, so that a global goes by its own name.
            heap.adopt(kept.value, kept.site)
        for register in self.registers:
            heap.adopt(self.values[register], self.program.site_of(register))
        for value in more:
            heap.adopt(value, base.root)
        return heap

    def add(self, holder: object, slot: int | str | None, how: str = "") -> bool:
        """Note a change. Say whether it is new."""
        if (id(holder), slot) in self.all or not (
            holder is self.values or id(holder) in self.before.kept
        ):
            return False
        is_variable = holder is self.values and isinstance(slot, int)
        name = self.program.site_of(slot).name if is_variable else self._names.of(holder, slot)  # type: ignore[arg-type]
        for site in self.before.root.descendants():
            if site.misuse is not None:  # Perhaps it was only the key of this tally.
                site.level, site.misuse = SUMMARY, None
        for place, (key, other) in enumerate(self.all.items(), 1):
            # What an earlier loop has left gives up its name.
            if (other.name, other.how, slot) == (name, "resumed", None) and not self.inner[name]:
                self.all[key] = other._replace(name=f"{name} (earlier {place})")
        rivals = {mark.name for mark in self.all.values() if (mark.slot is None) == (slot is None)}
        while name in rivals:
            name += "'"  # A local and a global may share a name.
        self.all[id(holder), slot] = Mark(holder, slot, name, how)
        return True

    def nest(self, found: NestedTallies) -> None:
        """Give a key its container before the trial starts, so that changes to it are seen."""
        parent = next(x for x in self.all.values() if x.name == found.name and x.slot is None)
        cell = Cell(
            f"{found.name}[{key_text(found.key)}]", parent.holder.get(found.key, found.blank)
        )
        self.inner[found.name][found.key] = cell
        if len(self.inner[found.name]) > _MOST_CONTAINERS:
            raise Refusal(f"`{found.name}` has too many keys", ONE_TRIAL, self.place)
        self.before.adopt(cell, self.before.root)
        self._names = TallyNames(self.before)
        if not cell.value or parent.how == "resumed":
            self.add(cell.value, None, parent.how)

    def old(self, mark: Mark) -> Any:
        old = mark.holder if mark.slot is None else part_at(mark.holder, mark.slot)
        if old is None and type(mark.slot) is str:  # As with a counter that its class starts.
            return getattr(type(mark.holder), mark.slot, None)
        return old

    def stand_in(self, mark: Mark, present: tuple[bool, bool]) -> object:
        old = self.old(mark)
        if mark.slot is not None:
            if type(old) in (list, tuple, str) or is_array(old):
                return Joined(mark.name, type(old))
            return (
                Tally(mark.name)
                if is_unknown(old) or exact_number(old) is not None or _is_figure(old)
                else Carried(mark.name)
            )
        if mark.how == "cleared":
            return old
        if mark.how == "shuffled":
            return Pile(list(old), forgotten=PackOrder.carried(mark.name))
        if isinstance(old, dict) and mark.how != "filled":
            return KeyedTallies(mark.name, old, present, self.asked, self.inner[mark.name])
        if is_array(old) and old.dtype.kind in "SU":  # It cuts short what is put in it.
            return Carried(mark.name)
        if mark.how == "cells":
            return TallyArray.like(old, mark.name)
        grows = type(old) is list or is_array(old) or (type(old) is deque and old.maxlen is None)
        if mark.how == "filled" or (grows and mark.how != "sampled"):
            return Appended(mark.name, old, mark.how == "filled")
        return Carried(mark.name)

    def put(self, mark: Mark, new: object) -> None:
        if mark.slot is None:
            self._replace(self.before, mark.holder, new)
            return
        _, _, items, attributes = parts_of(mark.holder) or Parts()
        items, attributes = list(items), dict(attributes)
        if isinstance(mark.slot, str):
            attributes[mark.slot] = new
        else:
            items[mark.slot] = new
        refill(mark.holder, items, attributes)

    def is_renewed(self, old: object, new: object) -> bool:
        """Whether an empty list, which nothing else held, has given way to another."""
        kept = self.before.kept.get(id(old))
        if kept is None or kept.parts.items or type(old) is not list or type(new) is not list:
            return False
        holders = sum(x is old for x in self._held(self.before))
        return not new and id(new) not in self.before.kept and holders == 1
