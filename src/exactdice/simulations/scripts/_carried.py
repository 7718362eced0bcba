"""What stands, during one trial, for the things that earlier trials have changed."""

import operator
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import reduce
from typing import Any, NoReturn

from exactdice.simulations.abstractions import (
    Aliased,
    Cause,
    Count,
    Drifted,
    Options,
    Provenance,
    Quadratic,
    Unknown,
    exact_number,
    is_lazy,
    plain_type_of,
)
from exactdice.simulations.core import WHOLE, Place, Refusal, Signal, Site, SiteLevel, current
from exactdice.simulations.runtime import arithmetic
from exactdice.simulations.scripts._running_values import Recording, Running
from exactdice.simulations.snapshots import Cell, Freezer, Thawer, is_array

ONE_TRIAL = "Write one trial as a function, and give that to exact, or to solve with --call"
_RESET = "Set it afresh at the start of each trial, or only add to it"
_add, _times = arithmetic(operator.add), arithmetic(operator.mul)


def _reason(name: str) -> str:
    return f"`{name}` carries over from one trial to the next, so the trials are not independent"


def carried_over(name: str, place: Place) -> Refusal:
    return Refusal(_reason(name), _RESET, place)


def is_addend(value: object) -> bool:
    return issubclass(type(value), (Count, Drifted, Quadratic)) or exact_number(value) is not None


def _reads_tallies(value: Any) -> bool:
    if type(value) is Running:
        return value.cause.provenance is not Provenance.TRIAL_NUMBER
    return issubclass(type(value), Carried)


class TrialNumber(Recording):
    def names_the_trial(self) -> bool:
        return True


def trial_number() -> TrialNumber:
    reason = "a trial depends on its own number, so the trials are not alike"
    return TrialNumber(Cause(reason, ONE_TRIAL, None, Provenance.TRIAL_NUMBER))


class ExtendedResults(Signal):
    """A trial adds to the results of an earlier loop."""

    def __init__(self, results: object) -> None:
        self.results = results


class LeftOver(Unknown):
    """What a loop of trials has left. Later trials may add to it, so a change must show.

    If it was a list or a dict, `blank` holds an empty one of its kind.
    """

    def __init__(self, cause: Cause, blank: Cell | None = None) -> None:
        self.cause, self.blank = cause, blank

    def __getitem__(self, key: object) -> object:
        return self.derived() if current().searching else self.plain()

    def attribute(self, name: str) -> object:
        return self.derived() if current().searching else self.plain()


class Carried(Aliased):
    """A value that a trial may replace, but not read."""

    def __init__(self, name: str) -> None:
        self.name = name

    @property
    def cause(self) -> Cause:  # type: ignore[override]
        return Cause(_reason(self.name), _RESET)


class Tally(Recording, Carried):
    """A number that earlier trials have left, plus what this one has added."""

    def __init__(self, name: str, added: Any = 0) -> None:
        self.name, self.added = name, added

    def frozen(self, freezer: Freezer, site: Site) -> Hashable:
        freezer.see(self)
        return _tally, self.name, freezer.value(self.added, site.aspect(Tally))

    def __add__(self, other: Any) -> Unknown:
        if is_lazy(other) and not (is_addend(other) or _reads_tallies(other)):
            other = other.addend()
        if is_addend(other):
            return Tally(self.name, _add(self.added, other))
        return self.recorded(operator.add, self, other)

    __radd__ = __add__

    def __sub__(self, other: Any) -> Unknown:
        if _reads_tallies(other):
            return self.recorded(operator.sub, self, other)
        return self + _times(other, -1)


def _tally(thawer: Thawer, name: str, added: Hashable) -> Tally:
    made: Tally = thawer.new(Tally(name))
    made.added = thawer.one(added)
    return made


class Length(Recording, Carried):
    """The length of a list of results, to which this trial has `added` so many."""

    def __init__(self, name: str, added: int) -> None:
        self.name, self.added = name, added


class Joined(Carried):
    """A list, a string or an array that each trial replaces by a longer one: `r = r + [x]`."""

    def __init__(self, name: str, kind: type, added: tuple[object, ...] = ()) -> None:
        self.name, self.kind, self.added = name, kind, added

    def __add__(self, other: object) -> Unknown:
        if self.kind not in (list, tuple, str) or not isinstance(other, self.kind):
            return self.derived()
        return self.joined(*([other] if self.kind is str else other))

    def answer(self, name: str, arguments: Sequence[Any], options: Options) -> object:
        if name == "len" and self.kind in (list, tuple):
            return Length(self.name, len(self.added))
        return super().answer(name, arguments, options)

    def joined(self, *values: object) -> "Joined":
        return Joined(self.name, self.kind, self.added + values)


class TallyArray(list[Any]):
    """An array of tallies. Only its cells can be added to."""

    is_whole = False
    """Whether its cells are integers, which drop the fraction of what is added."""

    @classmethod
    def like(cls, array: Any, name: str) -> object:
        if array.dtype.kind not in "iuf" or array.itemsize < 4:  # Small ones would overflow.
            return Carried(name)
        if array.ndim == 0:
            return Tally(name)
        new = cls(cls.like(part, f"{name}[{i}]") for i, part in enumerate(array))
        new.is_whole = array.dtype.kind != "f"
        return new

    def cells(self, name: str) -> Iterator[tuple[str, object]]:
        for i, part in enumerate(self):
            own = f"{name}[{i}]"
            yield from part.cells(own) if type(part) is TallyArray else [(own, part)]

    def __getitem__(self, key: object) -> Any:
        if type(key) is tuple:
            return reduce(operator.getitem, key, self)
        return super().__getitem__(key if hasattr(key, "__index__") else self._refuse(key))

    def __setitem__(self, key: Any, value: Any) -> None:
        if type(key) is tuple:
            self[key[:-1]][key[-1]] = value
        elif self[key] is not value:
            is_cut = self.is_whole and type(value) is Tally and value.added % 1 != 0
            if type(self[key]) is TallyArray or is_cut:
                self._refuse(key)
            super().__setitem__(key, value)

    def _derived(self, other: object) -> Any:
        return self[0] * 1

    __add__ = __radd__ = __mul__ = __rmul__ = __truediv__ = __sub__ = _derived

    def _refuse(self, other: object) -> Any:
        return (self[0] * 1).plain()

    __imul__ = __isub__ = __itruediv__ = _refuse

    def __iadd__(self, gains: Any) -> "TallyArray":  # type: ignore[misc]
        gains = gains.tolist() if hasattr(gains, "tolist") else gains
        if not isinstance(gains, list) or len(gains) != len(self):
            self._refuse(gains)
        if type(self[0]) is TallyArray and not isinstance(gains[0], list):
            self._refuse(gains)
        for i, gain in enumerate(gains):
            self[i] += gain
        return self


class Appended(Carried):
    """A list that trials append to, or fill by their number. `store` has what this one has."""

    methods = frozenset({"append", "extend"})

    def __init__(self, name: str, old: Any, is_filled: bool) -> None:
        items = old.tolist() if is_array(old) else list(old)
        is_even = is_filled and items and items.count(items[0]) == len(items)
        self.name, self.is_filled = name, is_filled
        self.store: Any = Cell(name, (items[0],) if is_even and type(items[0]) is not list else ())
        self.cast = {"i": int, "u": int, "b": bool}.get(old.dtype.kind) if is_array(old) else None

    def answer(self, name: str, arguments: Sequence[Any], options: Options) -> object:
        if name == "len" and not self.is_filled:
            return Length(self.name, len(self.store.value))
        return super().answer(name, arguments, options)

    def append(self, value: object) -> None:
        self.store.value += (value,)

    def extend(self, values: Iterable[object]) -> None:
        self.store.value += tuple(values)

    def __iadd__(self, values: Iterable[object]) -> "Appended":
        self.extend(values)
        return self

    def __getitem__(self, index: object) -> object:
        own = self.store.value
        if type(index) is TrialNumber and self.is_filled and own:
            return (
                own[0]
                if is_addend(own[0])
                else (own[0] if type(own[0]) in (Unknown, Running) else self).plain()
            )
        is_own = type(index) is int and -len(own) <= index < 0 and not self.is_filled
        return own[index] if is_own else self.plain()

    def __setitem__(self, index: object, value: Any) -> None:
        if type(index) is not TrialNumber:
            self.plain()
        if self.cast is not None and _python_type_of(value) is not self.cast:
            value = self.cast(value)
        self.store.value = (value,)


def _python_type_of(value: Any) -> type:
    kind: type = value.kind if issubclass(type(value), Count) else plain_type_of(value)
    return kind


class PackOrder(Site):
    """The order in which a pack was left. It is of no account once that is shuffled again."""

    def __init__(self, cause: Cause) -> None:
        super().__init__("", {})
        self.cause = cause

    @classmethod
    def carried(cls, name: str) -> "PackOrder":
        return cls(Cause(_reason(f"the order of {name}"), "Shuffle it at the start of each trial"))

    def keep(self, level: SiteLevel = WHOLE) -> NoReturn:
        Unknown(self.cause).plain()
