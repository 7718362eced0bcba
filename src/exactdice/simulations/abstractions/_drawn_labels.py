"""`Label`: a fair draw from a scalarset, of which only what it equals is decided."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any, NoReturn

from exactdice.simulations.abstractions._lazy import Lazy
from exactdice.simulations.abstractions._scalarsets import (
    Cohort,
    Description,
    Named,
    Scalarset,
)
from exactdice.simulations.core import Site, current
from exactdice.simulations.snapshots import Freezer, SelfFreezing, Thawer


class Pick:
    """One draw. Until it has a `place`, it is any value whose cohort has no cell for it."""

    scalarset: Scalarset
    singles_out = False

    def __init__(self, place: Cohort | None = None) -> None:
        self.place = place

    def candidates(self) -> list[Cohort]:
        return [cohort for cohort in self.scalarset.cohorts if self not in cohort.cells]

    def placed(self) -> Cohort:
        if self.place is None:
            self.place = self.scalarset.drawn(self.candidates())
        return self.place

    def is_at(self, place: Cohort) -> bool:
        if self.place is not None or self in place.cells:
            return self.place is place
        if current().weighted([1, sum(x.size for x in self.candidates()) - 1]):
            place.cells[self] = False
            return False
        self.place = place
        return True

    def is_in(self, test: Callable[[Cohort], bool]) -> bool:
        if self.place is not None:
            return test(self.place)
        cohorts = self.candidates()
        sizes = [sum(x.size for x in cohorts if test(x) is truth) for truth in (False, True)]
        truth = bool(current().weighted(sizes))
        for cohort in cohorts:
            if test(cohort) is not truth:
                cohort.cells[self] = False
        return truth

    def restore(self, cohort: Cohort, is_here: object) -> None:
        if is_here:
            self.place = cohort
        else:
            cohort.cells[self] = False

    def frozen(self, freezer: Freezer) -> Hashable:
        if (key := self.place or self) in freezer.notes:
            return _same_pick, freezer.notes[key]
        freezer.notes[key] = number = freezer.see(key)
        Description.of(freezer, self.scalarset, number).picks[number] = self
        return (_new_pick,)


def _new_pick(thawer: Thawer) -> object:
    return thawer.new(Pick())


def _same_pick(thawer: Thawer, number: int) -> object:
    return thawer.made[number]


class Label(Lazy):
    """The value of a pick, plus an `offset`."""

    __slots__ = ("offset", "pick")

    def __init__(self, pick: Pick, offset: int = 0) -> None:
        self.pick, self.offset = pick, offset

    @property
    def scalarset(self) -> Scalarset:
        return self.pick.scalarset

    @property
    def plain_type(self) -> type:  # type: ignore[override]
        return type(self.scalarset.values[0])

    def plain(self) -> NoReturn:
        raise Named(self)

    def example(self) -> object:
        return 1 if self.plain_type is int else self.plain()

    def can_be_hidden(self) -> bool:
        return self.plain_type is not tuple

    def frozen(self, freezer: Freezer, site: Site) -> Hashable:
        return _thawed, self.pick.frozen(freezer), self.offset

    def described(self, show: Callable[[object], str]) -> str:
        """Values are numbered as they appear. One that may yet equal another is a question mark."""
        if (place := self.pick.place) is None:
            return "?"
        return f"v{self.scalarset.shown.setdefault(place, len(self.scalarset.shown) + 1)}"

    def is_like(self, other: Any) -> bool:
        """Whether a label or a table has the same names for the same values."""
        return other.scalarset is self.pick.scalarset and other.offset == self.offset

    def is_among(self, constants: Iterable[object]) -> bool:
        return self.pick.is_in(self.scalarset.colour(constants, self))

    def __eq__(self, other: Any) -> bool:
        if type(other) is not Label:
            return self.is_among([other])
        if not self.is_like(other):
            self.plain()
        a, b = self.pick, other.pick
        if a is b:
            return True
        if b.place or (not a.place and len(b.candidates()) < len(a.candidates())):
            a, b = b, a
        return b.is_at(a.placed())

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        self.plain()

    def __bool__(self) -> bool:
        return bool(self != self.plain_type())

    def __add__(self, other: object) -> "Label":
        if type(other) is not int or self.plain_type is not int or self.offset:
            self.plain()
        return Label(self.pick, other)

    __radd__ = __add__

    def __sub__(self, other: object) -> "Label":
        return self + -other if type(other) is int else self.plain()


def _thawed(thawer: Thawer, pick: Hashable, offset: int) -> Label:
    return Label(thawer.one(pick), offset)


def new_label(scalarset: Scalarset, place: Cohort | None = None, offset: int = 0) -> Label:
    """With no `place`, it is a fresh draw."""
    (pick := Pick(place)).scalarset = scalarset
    return Label(pick, offset)


def are_labels(values: Sequence[Any]) -> bool:
    """Whether there are some, all with the same names."""
    return bool(values) and all(type(x) is Label and x.is_like(values[0]) for x in values)


class Avoiding(SelfFreezing):
    """Among entries in no order, a draw that is still to be made, from the candidates of a pick.

    Each place that holds it is a separate draw. Any other use is for `site` to do without it.
    """

    def __init__(self, pick: Pick, site: Site) -> None:
        self.pick, self.site = pick, site

    def draw(self) -> Label:
        label = new_label(self.pick.scalarset)
        for cohort in self.pick.scalarset.cohorts:
            if self.pick in cohort.cells:
                cohort.cells[label.pick] = False
        return label

    def hits(self, count: int, wanted: Label) -> list[object]:
        """The entries for so many of these, once it is decided how many equal a label."""
        if self.pick in (place := wanted.pick.placed()).cells:
            return [self] * count
        k = current().successes(count, 1, sum(x.size for x in self.pick.candidates()) - 1)
        place.cells[(rest := self.draw()).pick] = False
        return [wanted] * k + [Avoiding(rest.pick, self.site)] * (count - k)

    def frozen(self, freezer: Freezer, site: Site) -> Hashable:
        freezer.see(self)
        return _avoiding, self.pick.frozen(freezer), self.site


def _avoiding(thawer: Thawer, pick: Hashable, site: Site) -> Avoiding:
    made: Avoiding = thawer.new(Avoiding(Pick(), site))
    made.pick = thawer.one(pick)
    return made


class _Bag:
    """While it is thawed, the labels of a multiset that have no place yet."""

    scalarset: Scalarset
    singles_out = True

    def __init__(self) -> None:
        self.waiting: list[Pick] = []

    def restore(self, cohort: Cohort, times: int) -> None:
        for _ in range(times):
            pick = self.waiting.pop()
            pick.scalarset, pick.place = self.scalarset, cohort


def frozen_labels(freezer: Freezer, labels: Sequence[Any]) -> tuple[Hashable, ...]:
    """Labels that are in no order, as how often each value is among them."""
    times, number = Counter([x.pick.placed() for x in labels]), freezer.see(object())
    columns = Description.of(freezer, labels[0].scalarset, number)
    for place, count in times.items():
        columns.extra.setdefault(place, []).append((number, count))
    return ((_in_bag, number, labels[0].offset),) * len(labels)


def _in_bag(thawer: Thawer, number: int, offset: int) -> Label:
    bag = thawer.made[number] if number < len(thawer.made) else thawer.new(_Bag())
    bag.waiting.append(pick := Pick())
    return Label(pick, offset)
