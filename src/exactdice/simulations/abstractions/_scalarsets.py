"""`Scalarset`: some values that the code tells apart only from each other, as in Murphi.

No value of it has a name. A state keeps how many values there are of each description, and is the
same under any renaming. Whatever could tell one renaming from another gives the scalarset up.

In a large one, each set of constants that labels are looked for in is a colour, and a renaming
must keep the colours.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import lru_cache, partial
from typing import Any

from exactdice.kernels.finite import hand_shares, set_sizes
from exactdice.simulations.core import Abstraction, Refinement, Site, current
from exactdice.simulations.snapshots import FLAT, Freezer, Thawer

_FEWEST_VALUES, _FEWEST_FOR_COLOURS, _MOST_COLOURS = 3, 21, 8


class Named(Refinement):
    """The code needs the name of a value. `key` is the label or the table that it has used."""

    def __init__(self, key: Any) -> None:
        settings, values = current().settings, key.scalarset.values
        super().__init__(lambda: settings.give_up_symmetry(values))
        self.key = key


class Cohort:
    """So many values that nothing has told apart. `cells` is what each column says of them.

    The number of each of their colours is a column too.
    """

    __slots__ = ("cells", "size")

    def __init__(self, size: int, cells: dict[object, Any]) -> None:
        self.size, self.cells = size, cells


class Scalarset:
    def __init__(self, values: Sequence[Any], cohorts: list[Cohort]) -> None:
        self.values, self.cohorts = values, cohorts
        self.descriptions: dict[Hashable, Hashable] = {}
        self.shown: dict[Cohort, int] = {}
        """The number by which the working knows each value."""

    def site(self) -> Site:
        return current().root.aspect((Scalarset, self.values))

    def colour(self, constants: Iterable[Any], key: Any) -> Callable[[Cohort], bool]:
        """The test for being among some constants, as a label or a table names its values."""
        values, site = self.values, self.site()
        found = [(x, is_among(x, values, key.offset)) for x in constants]
        if any(is_in is None for _, is_in in found):
            key.plain()
        colour = frozenset(x - key.offset if key.offset else x for x, is_in in found if is_in)
        if len(colour) in (0, len(values)):
            return lambda _: bool(colour)
        if (fact := ("colour", colour)) not in site.facts:
            if len(values) < _FEWEST_FOR_COLOURS or len(site.facts) == _MOST_COLOURS:
                key.plain()
            raise Refinement(lambda: setattr(site, "facts", (*site.facts, fact)))
        number = site.facts.index(fact)
        return lambda cohort: number in cohort.cells

    def split(self, cohort: Cohort) -> Cohort:
        """One value of a cohort, as a cohort of its own."""
        if cohort.size == 1:
            return cohort
        cohort.size -= 1
        self.cohorts.append(single := Cohort(1, cohort.cells.copy()))
        return single

    def drawn(self, cohorts: Sequence[Cohort]) -> Cohort:
        """One of their values, each being as likely."""
        return self.split(cohorts[current().weighted([x.size for x in cohorts])])

    def sample(self, count: int) -> list[Cohort]:
        """So many different values, in no order."""
        found, left = [], len(self.values)
        for cohort in self.cohorts.copy():
            left -= cohort.size
            k = current().weighted(hand_shares(cohort.size, left, count)) if count else 0
            found += [self.split(cohort) for _ in range(k)]
            count -= k
        return found

    def rolled(self, count: int) -> list[Cohort]:
        """So many independent values, in no order."""
        found, left, run = [], len(self.values), current()
        for cohort in self.cohorts.copy():
            left -= (size := cohort.size)
            if k := run.successes(count, size, left):
                patterns, rolls = _patterns(size, k)
                for times in patterns[run.among(rolls, size**k)]:
                    found += [self.split(cohort)] * times
                count -= k
        return found


@lru_cache(maxsize=256)
def _patterns(sides: int, count: int) -> tuple[list[tuple[int, ...]], list[int]]:
    found = set_sizes(sides, count)
    return list(found), list(found.values())


def scalarset_of(values: Any) -> Scalarset | None:
    """The run's scalarset for a fair draw from these values, if it may have one."""
    run, kind = current(), type(values)
    if Abstraction.SYMMETRY in run.settings.off or run.atomic or run.searching or run.gap:
        return None
    if kind not in (range, list, tuple, str) or len(values) < _FEWEST_VALUES:
        return None
    if (key := in_order(values)) is None or not run.settings.allows(Abstraction.SYMMETRY, key):
        return None
    if key not in run.scalarsets:
        made = run.scalarsets[key] = Scalarset(key, [])
        colours: list[Any] = [colour for _, colour in made.site().facts]
        sizes = Counter(
            tuple(i for i, own in enumerate(colours) if x in own)
            for x in frozenset().union(*colours)
        )
        sizes[()] = len(key) - sizes.total()
        made.cohorts = [Cohort(n, dict.fromkeys(numbers)) for numbers, n in sizes.items() if n]
    found: Scalarset = run.scalarsets[key]
    return found


def in_order(values: Any) -> Sequence[Any] | None:
    """The same for any order of some different plain values of one type, and otherwise None."""
    if type(values) is range and values.step == 1:
        return values
    kinds = set(map(type, values))
    if kinds == {tuple} and "tuple" not in current().identified:
        is_plain = FLAT.issuperset([type(part) for value in values for part in value])
    else:
        is_plain = kinds in ({int}, {str})
    if not is_plain or len(set(values)) < len(values):
        return None
    if kinds == {int} and max(values) - min(values) < len(values):
        return range(min(values), max(values) + 1)
    return tuple(sorted(values, key=hash))


def is_among(value: object, values: Sequence[Any], offset: int) -> bool | None:
    """Whether a value equals one of these, each with the offset added. None if that is unclear."""
    if type(value) is tuple and FLAT.issuperset(map(type, value)):
        return type(values) is not range and value in values
    if type(value) not in FLAT:
        return None
    if type(value) is int:
        return value - offset in values
    return type(values) is not range and value in values


class Description:
    """What the values in one snapshot say of a scalarset. Each is known by its number there."""

    def __init__(self, scalarset: Scalarset) -> None:
        self.scalarset = scalarset
        self.holders: list[int] = []
        self.numbers: dict[object, int] = {}
        self.picks: dict[int, Any] = {}
        self.extra: dict[Cohort, list[tuple[int, Hashable]]] = {}
        """The cells of those that have no column in the run."""

    @staticmethod
    def of(freezer: Freezer, scalarset: Scalarset, number: int) -> "Description":
        """The value of that number is given its scalarset and its cells by `restore`."""
        if scalarset not in freezer.notes:
            freezer.notes[scalarset] = Description(scalarset)
            freezer.closing.append(partial(freezer.notes[scalarset].frozen, freezer))
        columns: Description = freezer.notes[scalarset]
        columns.holders.append(number)
        return columns

    def frozen(self, freezer: Freezer) -> Hashable:
        numbers, sizes = self.numbers, Counter[Hashable]()
        numbers |= {colour: ~colour for colour in range(len(self.scalarset.site().facts))}
        for number, pick in self.picks.items():
            if pick.place is None:
                numbers[pick] = number
            else:
                self.extra.setdefault(pick.place, []).append((number, True))
        for cohort in self.scalarset.cohorts:
            cells = [(numbers[x], cell) for x, cell in cohort.cells.items() if x in numbers]
            sizes[key := frozenset([*cells, *self.extra.get(cohort, ())])] += cohort.size
            if not freezer.less:  # Within a run, a renaming is a change.
                freezer.objects.append(self.scalarset.descriptions.setdefault(key, key))
        return _thawed, self.scalarset.values, tuple(self.holders), frozenset(sizes.items())


def _thawed(
    thawer: Thawer, values: Sequence[Any], holders: Sequence[int], sizes: Iterable[Any]
) -> None:
    scalarset = current().scalarsets[values] = Scalarset(values, [])
    for number in holders:
        thawer.made[number].scalarset = scalarset
    for cells, size in sizes:
        is_single = any(number >= 0 and thawer.made[number].singles_out for number, _ in cells)
        for _ in range(size if is_single else 1):
            scalarset.cohorts.append(cohort := Cohort(1 if is_single else size, {}))
            for number, cell in cells:
                if number < 0:
                    cohort.cells[~number] = cell
                else:
                    thawer.made[number].restore(cohort, cell)
