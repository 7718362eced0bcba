"""The search through one trial. Each ending says what the trial has added to each tally."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from operator import eq, itemgetter
from typing import Any

from exactdice.dice import Die, ascending, weights_of
from exactdice.simulations._outcomes import Slot, outcome
from exactdice.simulations._rewards import distribution
from exactdice.simulations._search import Cases, Ending, Search
from exactdice.simulations._signals import Refusal, Restart
from exactdice.simulations.running import Frame, Freezer, State, is_array, parts_of
from exactdice.simulations.trials._cells import Cells
from exactdice.simulations.trials._names import key_text
from exactdice.simulations.trials._tallies import (
    Appended,
    Joined,
    Tally,
    TallyArray,
    carried_over,
)
from exactdice.simulations.values import Count, Pile, Undecided, exact_number, identity

ONE_TRIAL = "Write one trial as a function, and give that to exact, or to solve with --call"
_SPOILED = ("not a tally",)


def part_at(holder: Any, slot: Any) -> Any:
    items, attributes = parts_of(holder) or ([], {})
    return items[slot] if type(slot) is int and slot < len(items) else attributes.get(slot)


def _objects_in(value: Any, seen: set[int]) -> set[int]:
    """The ids of a value and of all that it holds, in lists, tuples and dicts."""
    if id(value) not in seen:
        seen.add(id(value))
        if issubclass(type(value), (list, tuple, dict)):
            for part in value.values() if issubclass(type(value), dict) else value:
                _objects_in(part, seen)
    return seen


class Passes(Search):
    def __init__(self, trial: Any, start: State) -> None:
        super().__init__(trial.interpreter, start, trial.place, trial.progress)
        self.trial = trial
        self._spoiler: Refusal | None = None

    def ended(self, frames: list[Any]) -> bool:
        return type(frames[0]) is Frame and frames[0].point is self.trial.loop.end

    def result(self, value: Any, frames: list[Any] | None, counts: list[Count]) -> Any:
        trial = self.trial
        if frames is None or len(frames) > 1:
            raise Refusal("a trial can end the loop of trials early", ONE_TRIAL, trial.place)
        own = frames[0].variables
        live = [n for n in trial.loop.end.live if n in own and n not in trial.loop.own]
        first = vars(trial.variables)
        dropped = {n for n in live if n in first and trial.is_renewed(first[n], own[n])}
        dropped = {n for n in dropped if sum(own[other] is own[n] for other in live) == 1}
        live = [n for n in live if n not in dropped]
        fresh = [self._changed(trial.variables, n, first[n], own[n]) for n in live if n in first]
        gone = {id(first[name]) for name in dropped}
        changed = [kept for kept in self.world.changed() if id(kept.value) not in gone]
        if any([*fresh, *map(self._mark_changes, changed)]):
            raise Restart
        found: list[tuple[str, Any]] = []
        for mark, stand_in in trial.stand_ins:
            if mark.slot is not None:
                on_stack = mark.holder is trial.variables
                now = own.get(mark.slot) if on_stack else part_at(mark.holder, mark.slot)
                found.append((mark.name, self._added(mark.name, now, counts)))
            elif type(stand_in) is TallyArray:
                found += [(n, self._added(n, x, counts)) for n, x in stand_in.cells(mark.name)]
            elif type(stand_in) in (Appended, Cells):
                kept = trial.before.kept[id(mark.holder)]
                if not is_array(kept.value) and len((parts_of(kept.value) or ([], {}))[0]) != len(
                    kept.items
                ):
                    self._refuse(kept)  # It was reached in a way that the stand-in cannot take.
                found.append((mark.name, self._stored(stand_in, counts)))
        return tuple(found)

    def _added(self, name: str, now: Any, counts: list[Count]) -> Any:
        if type(now) is Joined and now._name == name:
            return self._items(name, now._added, counts)
        if type(now) is Tally and now._name == name:
            return outcome(now._added, self.interpreter, counts)
        self._spoiler = self._spoiler or carried_over(name, self.place)
        return _SPOILED

    def _items(self, name: str, items: tuple[Any, ...], counts: list[Count]) -> Any:
        """The items that a trial has put in a list."""
        if not _objects_in(items, set()).isdisjoint(holder for holder, _ in self.trial.marks):
            cause = f"each trial puts the same object in `{name}`, and later trials change it"
            raise Refusal(cause, "Append a copy of it", self.place)
        try:
            return outcome(items, self.interpreter, counts)
        except Undecided as error:
            if error.value._place is not None:
                raise
            self._spoiler = error
            return _SPOILED  # Such as a running mean.

    def _stored(self, stand_in: Any, counts: list[Count]) -> Any:
        store = vars(stand_in._store)
        if type(stand_in) is Appended:
            return self._items(stand_in._name, store["v"], counts)
        gains = [(k, self._added(stand_in._cell(k), x, counts)) for k, x in store["v"].items()]
        pairs = tuple((outcome(key, self.interpreter, None), gain) for key, gain in gains)
        pairs += outcome(store["loose"], self.interpreter, counts)
        return _SPOILED if any(gain is _SPOILED for _, gain in pairs) else pairs

    def _mark_changes(self, kept: Any) -> bool:
        trial, holder = self.trial, kept.value
        items, attributes = parts_of(holder) or ([], {})
        if any(holder is values for values in trial.cleared):
            return False
        if is_array(holder):
            return bool(trial.mark(holder, None, "cells") or self._refuse(kept))
        if id(holder) not in trial.before.kept or id(holder) in self.interpreter.run.replaced:
            return False
        is_mapping = isinstance(holder, dict)
        if (
            len(items) != len(kept.items)
            or isinstance(holder, set)
            or (is_mapping and items[::2] != kept.items[::2])
        ):
            is_new = bool(trial.mark(holder, None))
            if (
                is_new
                and type(holder) is dict
                and all(isinstance(x, list) for x in holder.values())
            ):
                trial.asked.lists.add(trial.marks[id(holder), None].name)
            return is_new
        slots = range(is_mapping, len(items), 1 + is_mapping)
        fresh = [self._changed(holder, i, kept.items[i], items[i]) for i in slots]
        if any(fresh) and all(exact_number(kept.items[i]) == 0 for i in slots):
            fresh += [trial.mark(holder, i) for i in slots]  # A histogram.
        for name in kept.attributes.keys() | attributes.keys():
            fresh.append(
                self._changed(
                    holder, name, kept.attributes.get(name, self), attributes.get(name, self)
                )
            )
        return any(fresh)

    def _refuse(self, kept: Any) -> bool:
        raise Refusal(f"trials change `{kept.site.name}`", ONE_TRIAL, self.place)

    def _changed(self, holder: Any, slot: Any, old: Any, new: Any) -> bool:
        """Mark a part if it has changed, and say whether that is news."""
        if old is new or (id(holder), slot) in self.trial.marks:
            return False
        if type(old) in (list, Pile) and type(new) is Pile:
            before = old if type(old) is list else old.slots
            if Counter(map(identity, before)) == Counter(map(identity, new.contents())):
                return type(old) is list and bool(
                    self.trial.mark(old, None, how="shuffled") or self.trial.mark(holder, slot)
                )
        elif old is not self and new is not self:
            was, now = (Freezer(self.world, {}, whole=True).state([x]).frames for x in (old, new))
            if was == now:
                return False
        return bool(self.trial.mark(holder, slot))

    def tallies(self) -> dict[str, Any]:
        outcomes = [state.outcome for state in self.states if type(state) is Ending]
        outcomes += [x for s in self.states if type(s) is Cases for _, x in s.cases]
        kinds = {mark.name: type(new) for mark, new in self.trial.stand_ins}
        found: dict[str, Any] = {}
        spoiled = {name for every in outcomes for name, part in every if part is _SPOILED}
        self.trial.left_out |= {name for name in spoiled if not name.startswith("?")}
        for place, (name, _) in enumerate(outcomes[0]):
            seen = [every[place][1] for every in outcomes]
            if name in spoiled or name.startswith("?") or all(part == () for part in seen):
                continue
            if kinds.get(name) is Cells:
                found |= self._cells(name, place, seen)
            elif kinds.get(name) in (Appended, Joined) and all(len(part) == 1 for part in seen):
                self.trial.listed.add(name)
                found[name] = self._law(place, itemgetter(0))
            else:
                found[name] = self._law(place)
        if self._spoiler is not None and not found:
            raise self._spoiler
        return {
            name: x
            for name, x in found.items()
            if not (type(x) is Die and x == Die([0]) and name not in self.trial.listed)
        }

    def _law(self, place: int, read: Callable[[Any], Any] = lambda part: part) -> Any:
        return distribution(self, lambda ending: read(ending[place][1]))

    def _cells(self, name: str, place: int, seen: list[Any]) -> dict[str, Any]:
        """A tally for each key. With endlessly many keys, the one tally is the key."""

        def gain(pairs: Any, key: Any) -> Any:
            gains = [gain for other, gain in pairs if other == key]
            return gains[0] if len(gains) == 1 else sum(gains)

        if not any(type(key) is Slot for pairs in seen for key, _ in pairs):
            keys = _in_order({key for pairs in seen for key, _ in pairs})
            return {
                f"{name}[{key_text(key)}]": self._law(place, partial(gain, key=key)) for key in keys
            }
        if all(
            len({key for key, _ in pairs}) == 1
            and sum(g == 1 for _, g in pairs) == 1 == len([g for _, g in pairs if g != 0])
            for pairs in seen
        ):
            key = self._law(place, lambda pairs: pairs[-1][0])
            if type(key) is not Die:
                return {name: key}
            return {
                f"{name}[{key_text(k)}]": key.map(partial(eq, k)).map(int)
                for k in weights_of(key).of
            }
        law = self._law(place)
        if type(law) is not Die:
            if any(gain not in (0, 1) for pairs in seen for _, gain in pairs):
                raise Refusal(f"`{name}` has endlessly many cells", ONE_TRIAL, self.place)
            return {name: self._law(place, lambda pairs: tuple(k for k, gain in pairs if gain))}
        keys = _in_order({key for pairs in weights_of(law).of for key, _ in pairs})
        return {f"{name}[{key_text(key)}]": law.map(partial(gain, key=key)) for key in keys}


def _in_order(keys: set[Any]) -> list[Any]:
    return ascending(keys) or sorted(keys, key=repr)
