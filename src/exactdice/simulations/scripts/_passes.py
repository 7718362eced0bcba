"""The search through one trial. Each ending says what the trial has added to each tally."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from operator import eq, itemgetter, ne
from typing import Any, cast

from exactdice.dice import Die, ascending, weights_of
from exactdice.simulations.abstractions import (
    Count,
    Pile,
    Undecided,
    exact_number,
    identity,
    is_atom,
    is_lazy,
    is_set,
)
from exactdice.simulations.core import Refinement, Refusal
from exactdice.simulations.draws import OWN_SEED
from exactdice.simulations.lowering import nodes
from exactdice.simulations.runtime import UNBOUND, Frame
from exactdice.simulations.scripts._carried import (
    ONE_TRIAL,
    Appended,
    Joined,
    Length,
    Tally,
    TallyArray,
    TrialNumber,
    carried_over,
)
from exactdice.simulations.scripts._keyed_tallies import KeyedTallies
from exactdice.simulations.scripts._marks import MarkKey, Marks, part_at
from exactdice.simulations.scripts._running_values import (
    Expression,
    Running,
    TallyRead,
    has_unknown,
)
from exactdice.simulations.scripts._stop_rules import Exit, StopRule
from exactdice.simulations.scripts._tally_names import key_text
from exactdice.simulations.snapshots import Freezer, HeapObject, Snapshot, is_array
from exactdice.simulations.solving import Cases, Ending, Search, Slot, distribution, outcome

_SPOILED = ("not a tally",)
_ENDS_EARLY = "a trial can end the loop of trials early"


def _objects_in(value: Any, seen: set[int]) -> set[int]:
    """The ids of a value and of all that it holds, in lists, tuples and dicts."""
    if id(value) not in seen:
        seen.add(id(value))
        if issubclass(type(value), (list, tuple, dict)):
            for part in value.values() if issubclass(type(value), dict) else value:
                _objects_in(part, seen)
    return seen


class Passes(Search):
    def __init__(self, marks: Marks, start: Snapshot, progress: bool) -> None:
        super().__init__(marks.simulation, start, progress)
        self.marks, self.place = marks, marks.place
        self._spoiler: Refusal | None = None
        self.rules: set[StopRule | None] = set()
        """The tests that end the loop. None is one that is no test of the tallies."""
        self.finals: dict[MarkKey, object] = {}
        """For each place that is no tally, the one expression that every pass leaves, or `...`."""
        self.keys: dict[str, dict[object, str]] = defaultdict(dict)
        """For each dict of tallies, the name of the tally under each key."""
        self._raw_keys: dict[object, object] = {}
        self._current: dict[str, object] = {}
        self._is_stale = False
        self.spoiled: set[str] = set()
        """The places that are no tallies, once `tallies` has been called."""

    def has_ended(self, frames: list[Frame]) -> bool:
        if self.marks.loop not in frames[0].program.code.nodes[frames[0].pc].loops:
            raise Refusal(_ENDS_EARLY, ONE_TRIAL, self.place)
        node = frames[-1].program.code.nodes[frames[-1].pc]
        return isinstance(node, nodes.PassEnd) and node.loop is self.marks.loop

    def result(self, value: object, frames: list[Frame], counts: list[Count]) -> object:
        marks = self.marks
        if len(frames) != 1:
            raise Refusal(_ENDS_EARLY, ONE_TRIAL, self.place)
        own, first = frames[0].values, marks.values
        live = [x for x in marks.carried if own[x] is not UNBOUND and first[x] is not UNBOUND]
        dropped = {x for x in live if marks.is_renewed(first[x], own[x])}
        dropped = {x for x in dropped if sum(own[other] is own[x] for other in marks.carried) == 1}
        fresh = [self._changed(first, x, first[x], own[x]) for x in live if x not in dropped]
        gone = {id(first[x]) for x in dropped}
        changed = [kept for kept in self.heap.changed() if id(kept.value) not in gone]
        if any([*fresh, *map(self._mark_changes, changed)]):
            raise Refinement
        found: list[tuple[str, object]] = []
        self._note_finals(own)
        for mark, stand_in in marks.stand_ins:
            if mark.slot is not None:
                now = part_at(own if mark.holder is first else mark.holder, mark.slot)
                found.append((mark.name, self._added(mark.name, now, counts)))
            elif type(stand_in) is TallyArray:
                found += [(n, self._added(n, x, counts)) for n, x in stand_in.cells(mark.name)]
            elif type(stand_in) in (Appended, KeyedTallies):
                kept = marks.before.kept.get(id(mark.holder))
                if kept and len(kept.form.apart(kept.value).items) != len(kept.parts.items):
                    self._refuse(kept)  # It was reached in a way that the stand-in cannot take.
                found.append((mark.name, self._stored(stand_in, counts)))
        return (*found, ("?tested", self._is_tested()))

    def _note_finals(self, own: list[object]) -> None:
        marks, first = self.marks, self.marks.values
        places: dict[MarkKey, object] = {(id(first), x): own[x] for x in marks.carried}
        self._current = {}
        for mark, stand_in in marks.stand_ins:
            if mark.slot is not None:
                now = part_at(own if mark.holder is first else mark.holder, mark.slot)
                self._current[mark.name] = places[id(mark.holder), mark.slot] = now
                if type(now) is Joined:
                    self._current[mark.name] = now.answer("len", (), {})
            elif type(stand_in) is Appended:
                self._current[mark.name] = stand_in.answer("len", (), {})
                places[id(mark.holder), None] = (*stand_in.store.value[-1:], stand_in)[0]
        for key, value in places.items():
            self._is_stale = False
            found = self._expression(value)
            is_known = not (self._is_stale or has_unknown(found))
            earlier = self.finals.setdefault(key, found)
            if not (is_known and type(earlier) is type(found) and earlier == found):
                self.finals[key] = ...

    def _expression(self, value: Any) -> object:
        kind = type(value)
        if kind is Running:
            return Expression(value.function, tuple(map(self._expression, value.operands)))
        if kind is Tally or kind is Length:
            now: Any = self._current.get(value.name)
            is_plain = type(now) is kind and not (is_lazy(now.added) or is_lazy(value.added))
            self._is_stale |= not (now is value or (is_plain and now.added == value.added))
            return TallyRead(value.name, kind is Length)
        return TallyRead("") if kind is TrialNumber else value if is_atom(value) else ...

    def _is_tested(self) -> bool:
        """Whether this pass has tested, after all its gains, if the loop should end."""
        if not (tested := cast("tuple[Exit, object]", self.marks.tested.value)):
            return False
        self._is_stale = False
        if type(test := self._expression(tested[1])) is TallyRead:
            test = Expression(ne, (test, 0))
        self.rules.add(StopRule(tested[0], test) if type(test) is Expression else None)
        return not self._is_stale

    def law_of(self, names: Sequence[str], read: Callable[..., object]) -> Any:
        """The distribution of a function of some parts of an ending."""
        return distribution(self, lambda ending: read(*map(dict(ending).get, names)))

    def gain(self, name: str, added: Any, counts: list[Count], *, is_keyed: bool) -> object:
        return outcome(added, self.simulation, counts)

    def _added(self, name: str, now: object, counts: list[Count], is_keyed: bool = False) -> object:
        if type(now) is Joined and now.name == name:
            return self._items(name, now.added, counts)
        if type(now) is Tally and now.name == name:
            return self.gain(name, now.added, counts, is_keyed=is_keyed)
        self._spoiler = self._spoiler or carried_over(name, self.place)
        return _SPOILED

    def _items(self, name: str, items: tuple[object, ...], counts: list[Count]) -> object:
        """The items that a trial has put in a list."""
        if not _objects_in(items, set()).isdisjoint(holder for holder, _ in self.marks.all):
            cause = f"each trial puts the same object in `{name}`, and later trials change it"
            raise Refusal(cause, "Append a copy of it", self.place)
        try:
            return self.listed(name, items, counts)
        except Undecided as error:
            if error.value.cause.place is not None:
                raise
            self._spoiler = error
            return _SPOILED  # Such as a running mean.

    def listed(self, name: str, items: tuple[object, ...], counts: list[Count]) -> object:
        return outcome(items, self.simulation, counts)

    def _stored(self, stand_in: Any, counts: list[Count]) -> object:
        store = stand_in.store
        if type(stand_in) is Appended:
            return self._items(stand_in.name, store.value, counts)
        gains = [
            (k, self._added(stand_in.cell_name(k), x, counts, True)) for k, x in store.value.items()
        ]
        pairs = tuple((outcome(key, self.simulation, None), gain) for key, gain in gains)
        self._raw_keys |= {key: raw for (key, _), (raw, _) in zip(pairs, gains, strict=True)}
        pairs += outcome(store.loose, self.simulation, counts)
        return _SPOILED if any(gain is _SPOILED for _, gain in pairs) else pairs

    def _mark_changes(self, kept: HeapObject) -> bool:
        marks, holder = self.marks, kept.value
        (_, _, items, attributes), (_, _, old_items, old) = kept.form.apart(holder), kept.parts
        if holder is (streams := self.machine.streams):
            seeds = {*streams.used, *streams.fresh}.difference(*cast("Any", old.values()))
            if all(seed.endswith(OWN_SEED) for seed in seeds):
                marks.seeds |= seeds
                return False
            raise Refusal(
                "trials may seed a generator alike, and are then the same",
                "Seed it once, before the loop",
                self.place,
            )
        if any(holder is values for values in marks.cleared):
            return False
        if is_array(holder):
            return marks.add(holder, None, "cells") or self._refuse(kept)
        if id(holder) not in marks.before.kept:
            return False
        is_mapping = kept.form.is_mapping
        if (
            len(items) != len(old_items)
            or is_set(holder)
            or (is_mapping and items[::2] != old_items[::2])
        ):
            is_new = marks.add(holder, None)
            if (
                is_new
                and type(holder) is dict
                and all(isinstance(x, list) for x in holder.values())
            ):
                marks.asked.lists.add(marks.all[id(holder), None].name)
            return is_new
        slots = range(is_mapping, len(items), 1 + is_mapping)
        fresh = [self._changed(holder, i, old_items[i], items[i]) for i in slots]
        if any(fresh) and all(exact_number(old_items[i]) == 0 for i in slots):
            fresh += [marks.add(holder, i) for i in slots]  # A histogram.
        for name in dict.fromkeys([*old, *attributes]):
            fresh.append(
                self._changed(holder, name, old.get(name, UNBOUND), attributes.get(name, UNBOUND))
            )
        return any(fresh)

    def _refuse(self, kept: HeapObject) -> bool:
        raise Refusal(f"trials change `{kept.site.name}`", ONE_TRIAL, self.place)

    def _changed(self, holder: object, slot: int | str, old: Any, new: Any) -> bool:
        """Mark a part if it has changed, and say whether that is news."""
        marks = self.marks
        if old is new or (id(holder), slot) in marks.all:
            return False
        was, now = (Freezer(self.heap).snapshot([x])[::2] for x in (old, new))
        if was == now:
            return False
        if type(old) in (list, Pile) and type(new) in (list, Pile) and len(old) == len(new) > 1:
            before, after = (
                old if type(old) is list else old.slots,
                new if type(new) is list else new.contents(),
            )
            if Counter(map(identity, before)) == Counter(map(identity, after)):
                return type(old) is list and (
                    marks.add(old, None, "shuffled") or marks.add(holder, slot)
                )
        return marks.add(holder, slot)

    def tallies(self) -> dict[str, Any]:
        marks = self.marks
        outcomes = [state.outcome for state in self.states if type(state) is Ending]
        outcomes += [x for state in self.states if type(state) is Cases for _, x in state.cases]
        kinds = {mark.name: type(new) for mark, new in marks.stand_ins}
        found: dict[str, Any] = {}
        spoiled = {name for every in outcomes for name, part in every if part is _SPOILED}
        marks.left_out |= {name for name in spoiled if not name.startswith("?")}
        self.spoiled = spoiled
        for place, (name, _) in enumerate(outcomes[0]):
            seen = [every[place][1] for every in outcomes]
            if name in spoiled or name.startswith("?") or all(part == () for part in seen):
                continue
            if kinds.get(name) is KeyedTallies:
                found |= self._cells(name, place, seen)
            elif kinds.get(name) in (Appended, Joined) and all(len(part) == 1 for part in seen):
                marks.listed.add(name)
                found[name] = self._law(place, itemgetter(0))
            else:
                found[name] = self._law(place)
        self.failure = None if found else self._spoiler
        return {
            name: x
            for name, x in found.items()
            if not (type(x) is Die and x == Die([0]) and name not in marks.listed)
        }

    def _law(self, place: int, read: Callable[[Any], object] = lambda part: part) -> Any:
        return distribution(self, lambda ending: read(ending[place][1]))

    def _cells(self, name: str, place: int, seen: list[Any]) -> dict[str, object]:
        """A tally for each key. With endlessly many keys, the one tally is the key."""

        def gain(pairs: Any, key: object) -> object:
            gains = [gain for other, gain in pairs if other == key]
            return gains[0] if len(gains) == 1 else sum(gains)

        def named(keys: Iterable[object]) -> list[tuple[str, object]]:
            found = [(f"{name}[{key_text(key)}]", key) for key in keys]
            self.keys[name] = {self._raw_keys.get(key, key): own for own, key in found}
            return found

        if not any(type(key) is Slot for pairs in seen for key, _ in pairs):
            keys = _in_order({key for pairs in seen for key, _ in pairs})
            return {own: self._law(place, partial(gain, key=key)) for own, key in named(keys)}
        if all(
            len({key for key, _ in pairs}) == 1 and [g for _, g in pairs if g != 0] == [1]
            for pairs in seen
        ):
            key = self._law(place, lambda pairs: pairs[-1][0])
            if type(key) is not Die:
                return {name: key}
            return {own: key.map(partial(eq, k)).map(int) for own, k in named(weights_of(key).of)}
        law = self._law(place)
        if type(law) is not Die:
            if any(gain not in (0, 1) for pairs in seen for _, gain in pairs):
                raise Refusal(f"`{name}` has endlessly many cells", ONE_TRIAL, self.place)
            return {name: self._law(place, lambda pairs: tuple(k for k, gain in pairs if gain))}
        keys = _in_order({key for pairs in weights_of(law).of for key, _ in pairs})
        return {own: law.map(partial(gain, key=key)) for own, key in named(keys)}


def _in_order(keys: set[object]) -> list[object]:
    return ascending(keys) or sorted(keys, key=repr)
