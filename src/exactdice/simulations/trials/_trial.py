"""One pass of a loop as a simulation of its own, and what it adds to each tally.

Whatever a pass is seen to change is marked, and the search starts again with a stand-in in its
place. So a pass that ends without a refusal has read nothing that an earlier one can have changed.
"""

from collections import Counter, defaultdict, deque
from typing import Any, NamedTuple

from exactdice.dice import Die, weights_of
from exactdice.errors import InputError
from exactdice.simulations._signals import Place, Refusal, Restart, Signal
from exactdice.simulations.running import (
    Cell,
    Frame,
    Freezer,
    Interpreter,
    World,
    is_array,
    parts_of,
    refill,
    site_of,
    sites_under,
)
from exactdice.simulations.trials._cells import Asked, Cells, Nested
from exactdice.simulations.trials._names import Names, key_text
from exactdice.simulations.trials._passes import ONE_TRIAL, Passes, part_at
from exactdice.simulations.trials._skipping import added_to, cleared
from exactdice.simulations.trials._tallies import (
    Appended,
    Carried,
    Index,
    Joined,
    LeftOver,
    Order,
    Tally,
    TallyArray,
)
from exactdice.simulations.values import (
    SUMMARY,
    Pile,
    Unknown,
    exact_number,
)

_ABOVE = "this depends on how the trials above came out"
_MOST_CONTAINERS = 100
NEEDS_INDEX = "a trial depends on its own number, so the trials are not alike"


class Numbered(Signal):
    """The trial's number decides where a list is "filled", or when it is "sampled"."""

    def __init__(self, values: Any, how: str) -> None:
        self.values, self.how = values, how


class Mark(NamedTuple):
    """A place that trials change: a whole object if `slot` is None, or else a part of `holder`."""

    holder: Any
    slot: int | str | None
    name: str
    how: str = ""
    """The object is "shuffled", "cleared", "resumed", an array of "cells", or as in `Numbered`."""


class Trial:
    def __init__(self, interpreter: Interpreter, frames: list[Any], progress: bool) -> None:
        self.interpreter, self.frames, self.progress = interpreter, frames, progress
        point = self.point = frames[0].point
        self.loop, self.place = point.loops[-1], Place(point.code.module.file, point.line)
        self.variables = Cell("")
        """Its attributes are the variables of the loop's function."""
        live = {*point.live, *self.loop.end.live}
        vars(self.variables).update({n: x for n, x in frames[0].variables.items() if n in live})
        self.marks: dict[tuple[int, Any], Mark] = {}
        self.stand_ins: list[tuple[Mark, Any]] = []
        self.asked = Asked()
        self._inner: dict[str, dict[Any, Cell]] = defaultdict(dict)
        """For each dict that gains keys, the containers under them."""
        self.idle: dict[str, Any] = {}
        """The numbers that the loop is written to add to, though no trial does."""
        self.listed: set[str] = set()
        """The tallies that get one more item in every trial."""
        self.left_out: set[str] = set()
        """What the trials change, but not by adding to it."""
        resumed = self._resume_containers()
        self.before = self._world()
        self._names = Names(self.before)
        self.cleared = cleared(self.loop, point.code, vars(self.variables))
        """The containers that each trial empties before it does anything else."""

        for values in self.cleared:
            self.mark(values, None, how="cleared")
        for blank in resumed:
            self.mark(blank, None, how="resumed")

    def _resume_containers(self) -> list[Any]:
        """Put an empty list or dict for each that earlier loops have filled, to be added to."""
        world, own = self._world(), vars(self.variables)
        held = [x for k in world.kept.values() for x in (*k.items, *k.attributes.values())]
        left: list[Any] = [x for x in (*held, *own.values()) if type(x) is LeftOver and x._blank]
        for old in left:
            world.replace(old, old._blank.v)
            own.update({name: old._blank.v for name, value in own.items() if value is old})
        return [old._blank.v for old in left]

    def _world(self, *more: Any) -> World:
        base = self.interpreter.base
        world = World(base.root)
        world.classes = base.classes
        for kept in list(base.kept.values()):  # First, so that a global goes by its own name.
            world.adopt(kept.value, kept.site)
        for name, value in vars(self.variables).items():
            world.adopt(value, site_of(self.point, name, base.root))
        world.adopt(more, base.root)
        return world

    def solve(self) -> dict[str, Any]:
        """What one trial adds to each tally. The frames are left as after the loop."""
        interpreter, first = self.interpreter, dict(vars(self.variables))
        self._mark_unknowns()
        interpreter.layers.append(self.before)
        interpreter.run.searching, interpreter.run.stop = False, self.loop
        try:
            found = self._solved(first, present=(True, True))
            others = [(False, False), (True, False), (False, True)][: self.asked.keys**2]
            if not all(_agree(found, self._solved(first, present)) for present in others):
                raise Refusal(
                    "a trial depends on which keys earlier trials have made", ONE_TRIAL, self.place
                )
        finally:
            self._reset(first)
            interpreter.layers.pop()
            interpreter.world, interpreter.run.searching, interpreter.run.stop = (
                interpreter.base,
                True,
                None,
            )
        counters = {self._name(index) for index in self.loop.index if self.loop.is_while}
        steady = {n for n in counters & found.keys() - self.listed if _is_step(found[n])}
        if self.loop.is_while and len(steady | (counters & self.listed)) != 1:
            raise Refusal("this loop does not make a fixed number of trials", ONE_TRIAL, self.place)
        idle = added_to(self.loop, self.point.code, vars(self.variables))
        self.idle = {name: Die([0]) for name in idle if name not in {*found, *self.left_out}}
        self._leave()
        return {name: value for name, value in found.items() if name not in steady}

    def _mark_unknowns(self) -> None:
        """A change to an unknown, such as a stake from `input`, does not show, so assume one."""
        loop = self.loop
        names = set(loop.index) if loop.is_while else set()
        for name in sorted(names | set(loop.stored).difference(loop.index)):
            if name.startswith("g_"):
                holder, slot = self.point.code.module.cell(name[2:-2]), "v"
            else:
                holder, slot = self.variables, name
            if type(vars(holder).get(slot)) is Unknown:
                self.mark(holder, slot)

    def _reset(self, variables: dict[str, Any]) -> None:
        self.interpreter.world.restore()
        self.interpreter.world = self.before
        self.before.restore()
        refill(self.variables, [], variables | {"name": ""})

    def _name(self, variable: str) -> str:
        if variable.endswith(".v"):
            return variable[2:-2]
        return site_of(self.point, variable, self.interpreter.root).name

    def _solved(self, variables: dict[str, Any], present: tuple[bool, bool]) -> dict[str, Any]:
        while True:
            self._reset(variables)
            self.stand_ins = [(m, self._stand_in(m, present)) for m in self.marks.values()]
            for mark, new in sorted(self.stand_ins, key=lambda pair: pair[0].slot is None):
                self._put(mark, new)
            self._number_the_trial(Index(NEEDS_INDEX, ONE_TRIAL))
            stores = [new._store for _, new in self.stand_ins if type(new) in (Appended, Cells)]
            stores += [cell for cells in self._inner.values() for cell in cells.values()]
            world = self.interpreter.world = self._world(*stores)
            start = Freezer(world, {}, whole=True).state([Frame(self.point, vars(self.variables))])
            try:
                (passes := Passes(self, start)).explore()
                return passes.tallies()
            except Numbered as stop:
                if not self.mark(stop.values, None, how=stop.how):
                    raise Refusal(NEEDS_INDEX, ONE_TRIAL, self.place) from None
            except Nested as stop:
                self._reset(variables)
                self._nest(stop)
            except Restart:
                continue
            except InputError as error:
                raise Refusal(error.cause, ONE_TRIAL, self.place) from None

    def _nest(self, stop: Nested) -> None:
        """Give a key its container before the trial starts, so that changes to it are seen."""
        parent = next(m for m in self.marks.values() if m.name == stop.name and m.slot is None)
        cell = Cell(f"{stop.name}[{key_text(stop.key)}]", parent.holder.get(stop.key, stop.blank))
        self._inner[stop.name][stop.key] = cell
        if len(self._inner[stop.name]) > _MOST_CONTAINERS:
            raise Refusal(f"`{stop.name}` has too many keys", ONE_TRIAL, self.place)
        self.before.adopt(cell, self.interpreter.base.root)
        self._names = Names(self.before)
        if not cell.v or parent.how == "resumed":
            self.mark(cell.v, None, how=parent.how)

    def _number_the_trial(self, index: Unknown) -> None:
        own = vars(self.variables)
        own.update({name: None for name in self.loop.own if name in own})
        for variable in () if self.loop.is_while else self.loop.index:
            if not variable.endswith(".v"):
                own[variable] = index
            elif variable.startswith("g_"):
                self.point.code.module.cell(variable[2:-2]).v = index
            elif variable[:-2] in own:
                own[variable[:-2]].v = index

    def _stand_in(self, mark: Mark, present: tuple[bool, bool]) -> Any:
        old = mark.holder if mark.slot is None else part_at(mark.holder, mark.slot)
        if mark.slot is not None:
            if old is None and type(mark.slot) is str:  # As with a counter that its class starts.
                old = getattr(type(mark.holder), mark.slot, None)
            if type(old) in (list, tuple, str) or is_array(old):
                return Joined(mark.name, type(old))
            adds = issubclass(type(old), Unknown) or exact_number(old) is not None
            return Tally(mark.name) if adds else Carried(mark.name)
        if mark.how == "cleared":
            return old
        if mark.how == "shuffled":
            return Pile(list(old), forgotten=Order(mark.name, {}))
        if isinstance(old, dict) and mark.how != "filled":
            return Cells(mark.name, old, present, self.asked, self._inner[mark.name])
        if is_array(old) and old.dtype.kind in "SU":  # It cuts short what is put in it.
            return Carried(mark.name)
        if mark.how == "cells":
            return TallyArray.like(old, mark.name)
        grows = type(old) is list or is_array(old) or (type(old) is deque and old.maxlen is None)
        if mark.how == "filled" or (grows and mark.how != "sampled"):
            return Appended(mark.name, old, mark.how == "filled")
        return Carried(mark.name)

    def _put(self, mark: Mark, new: Any) -> None:
        if mark.slot is None:
            self.before.replace(mark.holder, new)
            own = vars(self.variables)
            own.update({name: new for name, value in own.items() if value is mark.holder})
            return
        items, attributes = parts_of(mark.holder) or ([], {})
        (items if type(mark.slot) is int else attributes)[mark.slot] = new  # type: ignore[index]
        refill(mark.holder, items, attributes)

    def mark(self, holder: Any, slot: Any, how: str = "") -> bool:
        """Note a change. Say whether it is new."""
        kept = self.before.kept.get(id(holder))
        if (id(holder), slot) in self.marks or (kept is None and holder is not self.variables):
            return False
        name = self._name(slot) if kept is None else self._names.of(holder, slot)
        for site in sites_under(self.interpreter.root):
            if site.misuse is not None:  # Perhaps it was only the key of this tally.
                site.level, site.misuse = SUMMARY, None
        for key, other in self.marks.items():  # What an earlier loop has left gives up its name.
            if (other.name, other.how, slot) == (name, "resumed", None) and not self._inner[name]:
                self.marks[key] = other._replace(
                    name=f"{name} (earlier {[*self.marks].index(key) + 1})"
                )
        rivals = [m for m in self.marks.values() if (m.slot is None) == (slot is None)]
        while any(m.name == name for m in rivals):
            name += "'"  # A local and a global may share a name.
        self.marks[id(holder), slot] = Mark(holder, slot, name, how)
        return True

    def is_renewed(self, old: Any, new: Any) -> bool:
        """Whether an empty list, which nothing else held, has given way to another."""
        kept = self.before.kept.get(id(old))
        if kept is None or kept.items or type(new) is not type(old) or type(new) is not list:
            return False
        held = [x for k in self.before.kept.values() for x in (*k.items, *k.attributes.values())]
        holders = sum(x is old for x in (*held, *vars(self.variables).values()))
        return not new and id(new) not in self.before.kept and holders == 1

    def _leave(self) -> None:
        """Put an unknown wherever the loop would have left something of its own."""
        after = LeftOver(_ABOVE, ONE_TRIAL)
        for mark in sorted(self.marks.values(), key=lambda mark: mark.slot is None):
            new = self._stand_in(mark, (True, True)) if mark.how == "shuffled" else after
            if mark.slot is None and (blank := _emptied(mark.holder)) is not None:
                new = (
                    new if mark.how == "shuffled" else LeftOver(_ABOVE, ONE_TRIAL, Cell("", blank))
                )
            self._put(mark, new)
            for frame in self.frames if mark.slot is None else ():
                own = frame.variables if type(frame) is Frame else vars(frame)
                own.update({name: new for name, value in own.items() if value is mark.holder})
                self.interpreter.run.replaced[id(mark.holder)] = mark.holder, new
        self._number_the_trial(after)
        self.frames[0].variables |= vars(self.variables) | dict.fromkeys(self.loop.stored, after)


def _emptied(values: Any) -> Any:
    """An empty list or dict of the same kind, or None for anything else."""
    if type(values) is defaultdict:
        return defaultdict(values.default_factory)
    return type(values)() if type(values) in (list, dict, Counter) else None


def _is_step(added: Any) -> bool:
    """Whether every trial adds the same number."""
    values = [*weights_of(added).of] if type(added) is Die else []
    return len(values) == 1 and bool(exact_number(values[0]))


def _agree(a: dict[str, Any], b: dict[str, Any]) -> bool:
    return a.keys() == b.keys() and all(a[name] == b[name] for name in a)
