"""`Population`: a list or an array of the results of trials, kept as the law of one of them."""

import math
import operator
import sys
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NoReturn

from exactdice.simulations.abstractions import (
    COMPARISONS,
    Lazy,
    Options,
    define,
    is_unknown,
    reflections,
)
from exactdice.simulations.core import Site, current
from exactdice.simulations.samples._asymptotics import Trials, total
from exactdice.simulations.samples._item_formulas import ABSENT, ItemFormula, column, formula
from exactdice.simulations.samples._item_laws import ItemLaw, Strand, law_of
from exactdice.simulations.samples._ledger import ledger, no_value, unfollowed
from exactdice.simulations.samples._row_sources import Drawn
from exactdice.simulations.samples._sample_figures import SampleFigure, method
from exactdice.simulations.snapshots import Fixed, Freezer, Same

LIST, ARRAY, SERIES = "list", "numpy", "pandas"
SOME_RESULTS = "these are the results of particular trials"
ARITHMETIC = ("add", "sub", "mul", "truediv", "floordiv", "mod", "pow", "and", "or", "xor")


@dataclass(frozen=True, eq=False, repr=False)
class Population(Lazy):
    """Its strands follow one another. An array has the trials along `axis`, and `rest` besides."""

    strands: tuple[Strand, ...]
    kind: str = LIST
    rest: tuple[int, ...] = ()
    axis: int = 0
    is_reversed: bool | None = None
    """Of a population that has been sorted, whether the largest comes first."""
    is_iterator: bool = False
    aliases: list["Population"] = field(default_factory=list)

    def __post_init__(self) -> None:
        ledger().populations[id(self)] = self

    @property
    def plain_type(self) -> type:  # type: ignore[override]
        return list if self.kind == LIST else sys.modules["numpy"].ndarray

    def trials(self) -> frozenset[Trials]:
        found = frozenset[Trials]().union(*(strand.trials for strand in self.strands))
        if len(self.strands) > 1 and (size := self.fixed_size()) is not None:
            return found | {Trials(size)}
        return found

    def fixed_size(self) -> int | None:
        is_full = all(strand.is_full for strand in self.strands)
        return int(sum(strand.rows for strand in self.strands)) if is_full else None

    def law(self) -> ItemLaw:
        return law_of(self.strands)

    def count(self) -> Any:
        """The number of items along the trials' axis."""
        if (size := self.fixed_size()) is not None:
            return size
        law = mapped(_one, self).law()
        return self.total(law.count, law, int)

    def total(self, mean: Any, law: ItemLaw, kind: type) -> Any:
        return SampleFigure(total(mean, self.trials(), is_exact=law.is_exact), kind)

    def shape(self) -> tuple[Any, ...]:
        return *self.rest[: self.axis], self.count(), *self.rest[self.axis :]

    def with_order(self, order: Hashable) -> "Population":
        strands = (strand._replace(order=(strand.order, order)) for strand in self.strands)
        return altered(self, strands=tuple(strands))

    def plain(self) -> NoReturn:
        if not current().searching:
            unfollowed("reading, in a trial, the results of earlier trials").plain()
        unfollowed("this use of the results").plain()

    def frozen(self, freezer: Freezer, site: Site) -> Hashable:
        return Same(self)

    def attribute(self, name: str) -> object:
        if self.kind != LIST and name in ("shape", "size", "ndim", "T", "values"):
            return method(f"numpy.{name}", self)
        if self.kind != SERIES and not hasattr(self.plain_type, name):
            return super().attribute(name)
        owner = "ndarray" if (self.kind, name) == (ARRAY, "sort") else self.kind  # It is in place.
        return partial(method, f"{owner}.{name}", self)

    def answer(self, name: str, arguments: Sequence[object], options: Options) -> object:
        return ledger().apply(name, [self, *arguments], options)

    def __len__(self) -> int:
        return operator.index(self.shape()[0])

    def __bool__(self) -> bool:
        return bool(self.count()) if self.kind == LIST else self.plain()

    def use(self) -> None:
        """An iterator can be read only once."""
        if self.is_iterator:
            if not current().searching:
                self.plain()
            ledger().simulation.replace([(self, unfollowed("reading an iterator a second time"))])

    def __iter__(self) -> Iterator[object]:
        self.use()
        if self.axis:
            return iter([method("operator.getitem", self, k) for k in range(self.rest[0])])
        return RowCursor(self)

    def __hash__(self) -> int:
        return id(self)


def altered(population: Population, **changes: Any) -> Population:
    """A new population. `dataclasses.replace` would take this for a list."""
    own: dict[str, Any] = {"aliases": [], "is_iterator": False}
    return Population(**vars(population) | own | changes)


def view_of(base: Population, made: Any) -> Population:
    """An array that shares its memory with another."""
    view = altered(made, aliases=base.aliases)
    base.aliases.extend([view] if base.aliases else [base, view])
    return view


class RowCursor(Fixed):
    """An iterator over a population. Only a loop can use it, which is then a loop of trials."""

    def __init__(self, population: Population) -> None:
        self.population = population

    def __iter__(self) -> "RowCursor":
        return self

    def __next__(self) -> object:
        return ledger().item_of(self.population, self)


def _special(name: str) -> Callable[..., object]:
    def apply(self: Population, *others: Any) -> object:
        if others and is_unknown(others[0]) and not name.endswith("item"):
            return others[0].plain() if name in _IN_PLACE else NotImplemented
        return method(f"operator.{name}", self, *others)

    return apply


_IN_PLACE = [f"i{name}" for name in ARITHMETIC]
define(Population, [*ARITHMETIC, *reflections(ARITHMETIC), *_IN_PLACE, *COMPARISONS], _special)
define(Population, ["neg", "abs", "invert", "getitem", "setitem", "contains"], _special)


def _one(item: object) -> int:
    return 1


def paired(populations: Sequence[Population]) -> list[tuple[Strand, ...]]:
    """The strands that lie side by side."""
    layouts = {tuple((x.rows, x.order) for x in own.strands) for own in populations}
    if len(layouts) > 1:
        unfollowed("pairing results that are not in the same order of trials").plain()
    return list(zip(*(own.strands for own in populations), strict=True))


def mapped(function: Callable[..., object], *operands: object) -> Population:
    """A function of the items of some populations, and of constants, which must not change."""
    populations = [x for x in operands if type(x) is Population]
    strands = []
    for beside in paired(populations):
        items = iter(beside)
        given = [next(items).item if type(x) is Population else x for x in operands]
        strands.append(
            beside[0]._replace(
                item=formula(function, *given),
                trials=frozenset[Trials]().union(*(x.trials for x in beside)),
                is_exact=all(x.is_exact for x in beside),
            )
        )
    made = altered(populations[0], strands=tuple(strands), is_reversed=None)
    return along_one_axis(made) if populations[1:] and not made.rest else made


def along_one_axis(population: Population) -> Population:
    """Once the cells of a row have been combined, its axis is no repetition of the trials."""

    def own(trials: Trials) -> Trials:
        is_axis = trials.repetition is not None and trials.repetition.is_axis
        return trials._replace(repetition=trials.repetition.outer) if is_axis else trials  # type: ignore[union-attr]

    strands = (x._replace(trials=frozenset(map(own, x.trials))) for x in population.strands)
    return altered(population, strands=tuple(strands))


def _kept(item: object, test: object) -> object:
    return item if test else ABSENT


def filtered(population: Population, mask: Population) -> Population:
    pairs = zip(mapped(_kept, population, mask).strands, mask.strands, strict=True)
    strands = (own._replace(order=(own.order, test.item), is_full=False) for own, test in pairs)
    return altered(population, strands=tuple(strands))


def _nth(items: Any, place: int) -> object:
    return items[place] if place < len(items) else ABSENT


def spread(strand: Strand, most: int, key: Hashable = None) -> Strand:
    """From rows of up to so many items to rows of one: that at a place which is taken at random.

    The new rows are not independent. But totals have the same means, and the same limits.
    """
    if most == 1:
        return strand._replace(item=formula(_nth, strand.item, 0))
    memo, order = ledger().memo, (strand.order, key, most)
    if (Drawn, order) not in memo:
        memo[Drawn, order] = Drawn(lambda: current().pick(most))
    item: ItemFormula = formula(_nth, strand.item, column(memo[Drawn, order]))
    return strand._replace(item=item, rows=strand.rows * most, order=order)


def flattened(population: Population) -> Population:
    """All the cells of an array."""
    strands, key = population.strands, (population.axis, population.rest)
    for depth, most in enumerate(population.rest):
        strands = tuple(spread(strand, most, (key, depth)) for strand in strands)
    made = Population(strands, population.kind)
    return along_one_axis(made) if population.rest else made


def part_of(population: Population, part: slice) -> object:
    """A slice along the trials. It stays as it is when they grow, so it has means but no limits."""
    (strand, *more), size = population.strands, population.fixed_size()
    if part == slice(None):
        return altered(population)
    if more or size is None or strand.order is not None:
        return no_value(SOME_RESULTS)
    places = range(size)[part]
    if not places:
        return []
    is_most = math.isclose(len(places), size, rel_tol=1e-2)
    trials = frozenset(x._replace(size=len(places), can_grow=is_most) for x in strand.trials)
    return altered(
        population, strands=(strand._replace(rows=len(places), trials=trials, order=places),)
    )
