"""The search through one trial, where what it stores is kept for the code after the loop."""

from collections.abc import Hashable
from typing import Any

from exactdice.simulations.abstractions import Count, Quadratic, Undecided, plain_type_of
from exactdice.simulations.runtime import Frame
from exactdice.simulations.samples._item_laws import mean_product
from exactdice.simulations.samples._row_sources import SolvedTrials
from exactdice.simulations.scripts import Carried, Marks, Passes, Recording
from exactdice.simulations.snapshots import Cell, Snapshot
from exactdice.simulations.solving import distribution, outcome

_ROW, _PRODUCTS = "?row", "?products"


class SampledPasses(Passes):
    """`carried` holds the rows from which this trial's items came, if they are kept."""

    def __init__(
        self, marks: Marks, start: Snapshot, progress: bool, source: SolvedTrials, carried: Cell
    ) -> None:
        super().__init__(marks, start, progress)
        self.source, self._carried = source, carried
        self.floats: set[str] = set()
        """The tallies that may gain a float."""
        self.lengths: dict[str, list[int]] = {}
        """For each list, how many items it gains in each run."""
        self.products: dict[str, Any] = {}
        """The mean of the product of counts that each tally gains."""
        self._row: dict[Hashable, object] = {}
        self._products: list[tuple[object, ...]] = []

    def result(self, value: object, frames: list[Frame], counts: list[Count]) -> object:
        self._row, self._products = {}, []
        parts: Any = super().result(value, frames, counts)
        rows: Any = self._carried.value
        row = {key: x for own in rows for key, x in own.items()} | self._row
        frozen = self.source.frozen_row(row, self.heap, counts) if row else ()
        return *parts, (_PRODUCTS, tuple(self._products)), (_ROW, frozen)

    def gain(self, name: str, added: Any, counts: list[Count], *, is_keyed: bool) -> object:
        if plain_type_of(added) is not int and not plain_type_of(added).__name__.startswith(
            ("int", "bool")
        ):
            self.floats.add(name)
        if type(added) is Quadratic and not is_keyed:
            self._products.append((name, outcome((added.a, added.b), self.simulation, counts)))
            self.products[name], added = None, added.rest
        return super().gain(name, added, counts, is_keyed=is_keyed)

    def listed(self, name: str, items: tuple[object, ...], counts: list[Count]) -> object:
        for item in items:
            if issubclass(type(item), (Carried, Recording)):
                raise Undecided(item)  # type: ignore[arg-type]
        self._row[self.source, name] = items
        self.lengths.setdefault(name, []).append(len(items))
        return (None,) * len(items)

    def tallies(self) -> dict[str, Any]:
        found = super().tallies()
        for name in self.products:
            pair = self.law_of([_PRODUCTS], lambda pairs: dict(pairs).get(name, (0, 0)))  # noqa: B023
            self.products[name] = mean_product(pair)
        self.source.fill(self, distribution(self, _row_part), _row_part)
        return found


def _row_part(ending: Any) -> object:
    return ending[-1][1]
