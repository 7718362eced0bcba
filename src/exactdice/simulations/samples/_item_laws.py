"""The exact distribution of an item that is taken at random from a population."""

from collections.abc import Hashable, Sequence
from fractions import Fraction
from operator import itemgetter
from typing import Any, NamedTuple

from exactdice.dice import Die, Unbounded
from exactdice.errors import ExactDiceError, InputError
from exactdice.simulations.abstractions import (
    Count,
    Quadratic,
    Undecided,
    Unknown,
    is_lazy,
    plain_type_of,
)
from exactdice.simulations.core import Refusal
from exactdice.simulations.runtime import Frame
from exactdice.simulations.samples._asymptotics import Trials
from exactdice.simulations.samples._item_formulas import ABSENT, Drawing, ItemFormula, Schedule
from exactdice.simulations.samples._ledger import ledger, unfollowed, unsolved
from exactdice.simulations.samples._sample_figures import SampleFigure
from exactdice.simulations.snapshots import Freezer, Heap
from exactdice.simulations.solving import Search, distribution, outcome, refined


class Strand(NamedTuple):
    """Some independent rows, each with one item or none."""

    item: ItemFormula
    rows: Any
    """Their number, or its mean."""
    trials: frozenset[Trials]
    order: Hashable = None
    """Strands can be paired if they have the same, and as many rows. None is the plain order."""
    is_full: bool = True
    """Whether the number of rows is fixed, and each has an item."""
    is_exact: bool = True
    """Whether its totals have exact means, and not just limits."""


class ItemLaw(NamedTuple):
    count: Any
    """The mean number of items."""
    law: Any
    """That of an item. For a product of counts, it is that of the rest."""
    product: Any
    """The mean of that product, or None."""
    values: dict[Hashable, Any]
    """The script's own value for each outcome that is no count."""
    kinds: set[type]
    is_exact: bool

    def value(self, outcome: Any) -> object:
        return self.values[outcome] if outcome in self.values else self.kind()(outcome)

    def kind(self) -> type:
        return float if any(issubclass(kind, (float, Fraction)) for kind in self.kinds) else int

    def is_numeric(self) -> bool:
        return all(hasattr(x, "__float__") and not hasattr(x, "__len__") for x in self.kinds)

    def whole_law(self) -> Die | Unbounded:
        if self.product is not None or not isinstance(self.law, (Die, Unbounded)):
            unfollowed("this summary of counts with no bound").plain()
        return self.law

    def mean(self) -> Any:
        if not self.is_numeric():
            unfollowed("adding up results that are not numbers").plain()
        return self.law.mean() + (self.product or 0)


def mean_product(pair: Any) -> Any:
    """E[XY] = Cov(X, Y) + E[X] E[Y]."""
    return pair.covariance(0, 1) + pair.marginal(0).mean() * pair.marginal(1).mean()


class _Items(Search):
    """An ending is (whether there is an item, the item, and the two factors of its product)."""

    values: dict[Hashable, Any]
    kinds: set[type]
    has_products = has_gaps = False

    def result(self, value: Any, frames: list[Frame], counts: list[Count]) -> object:
        if value is ABSENT:
            self.has_gaps = True
            return 0, 0, 0, 0
        self.kinds.add(plain_type_of(value))
        value = value.addend() if type(value) is SampleFigure else value
        if type(value) is Quadratic:
            self.has_products = True
            return 1, *outcome((value.rest, value.a, value.b), self.simulation, counts)
        key = outcome(value, self.simulation, counts)
        key = int(key) if type(key) is bool else key
        if not counts and key not in self.values:
            self.values[key] = value.plain() if is_lazy(value) and value.can_change else value
        return 1, key, 0, 0

    def law(self, rows: Any, is_exact: bool) -> ItemLaw:
        self.values, self.kinds = {}, set()
        self.explore()
        share, law = (
            Fraction(1),
            distribution(self, itemgetter(0, 1) if self.has_gaps else itemgetter(1)),
        )
        if self.has_gaps:
            share = law.marginal(0).mean()
            law = law.given(lambda pair: pair[0] == 1).marginal(1) if share else Die([0])
        product = (
            mean_product(distribution(self, itemgetter(2, 3))) / share
            if self.has_products
            else None
        )
        is_exact &= not ledger().reads_limits
        return ItemLaw(rows * share, law, product, self.values, self.kinds, is_exact)


def law_of(strands: Sequence[Strand]) -> ItemLaw:
    """If it cannot be found, `Undecided` says why."""
    memo, key = ledger().memo, (ItemLaw, *strands)
    if key not in memo:
        had_read = ledger().reads_limits
        memo[key] = _searched(strands)
        ledger().reads_limits = had_read
    found: ItemLaw | Unknown = memo[key]
    return found if isinstance(found, ItemLaw) else found.plain()


def _searched(strands: Sequence[Strand]) -> ItemLaw | Unknown:
    book, rows = ledger(), [strand.rows for strand in strands]
    machine, place = book.simulation.machine, book.simulation.machine.place()
    drawing = Drawing([Schedule([strand.item]) for strand in strands], rows, itemgetter(0))
    is_exact, book.reads_limits = all(strand.is_exact for strand in strands), False
    with machine.set_aside(heap := Heap(machine.root)):
        machine.returned = place
        start = Freezer(heap).snapshot([drawing.frame(machine)])
        searches: list[_Items] = []

        def search() -> ItemLaw:
            searches[:] = [_Items(book.simulation, start, False)]
            searches[0].place = place
            return searches[0].law(sum(rows), is_exact)

        try:
            return refined(search)
        except InputError as error:
            return unsolved(place.error(error.cause, error.remedy))
        except Refusal as refusal:
            return unsolved(refusal.error(place))
        except ExactDiceError as error:
            failure = searches[0].failure
            return failure.value.derived() if isinstance(failure, Undecided) else unsolved(error)
