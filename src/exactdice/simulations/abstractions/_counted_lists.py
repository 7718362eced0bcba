"""`range(count)` for a count with no bound, and the list of so many like draws."""

from collections.abc import Hashable, Iterable, Sequence
from typing import Any, NoReturn

from exactdice.models import Compound
from exactdice.simulations.abstractions._cards import PendingDraw
from exactdice.simulations.abstractions._counts import Count, Register, count_of
from exactdice.simulations.abstractions._lazy import Lazy, Options
from exactdice.simulations.abstractions._pile_totals import SKIP, sum_of_draws
from exactdice.simulations.core import WHOLE, Abstraction, Site, current
from exactdice.simulations.snapshots import Freezer


class CountedRange(Lazy):
    """Only its length is known, which is 0 or more."""

    plain_type = range

    def __init__(self, length: Count) -> None:
        self.length = length

    def plain(self) -> NoReturn:
        self.length.plain()

    def frozen(self, freezer: Freezer, site: Site) -> Hashable:
        self.plain()


def counted_range(ends: Sequence[Any]) -> CountedRange | None:
    if not current().settings.allows(Abstraction.COMPOUNDS) or len(ends) not in (1, 2):
        return None
    if not all(type(x) is int or (type(x) is Count and x.plain_type is int) for x in ends):
        return None
    length = ends[0] if len(ends) == 1 else ends[1] - ends[0]
    if type(length) is not Count or {*length.terms.values()} != {1}:
        return None
    return CountedRange(length) if length >= 0 else None


class CountedList(Lazy):
    """Only its length or its sum can be read, in the run that has made it."""

    plain_type, can_change = list, True

    def __init__(self, length: Any, law: Any, site: Site) -> None:
        self.length, self.law, self.site = length, law, site
        self._totals: dict[str, object] = {}

    def plain(self) -> NoReturn:
        self.site.keep(WHOLE)

    def frozen(self, freezer: Freezer, site: Site) -> Hashable:
        self.plain()

    def answer(self, name: str, arguments: Sequence[object], options: Options) -> object:
        is_filtered = any(value is SKIP for value, _ in self._pairs())
        if name == "len" and not (is_filtered or arguments or options):
            return self.length
        if arguments or options or name not in ("len", "sum") or self._totals.keys() - {name}:
            self.plain()
        if not self._totals:
            self._totals[name] = self._summed(name)
        return self._totals[name]

    def _pairs(self) -> Iterable[tuple[Any, Any]]:
        law = self.law
        return zip(law.values, law.weights, strict=True) if type(law) is PendingDraw else [(law, 1)]

    def _summed(self, name: str) -> object:
        length, run, weights = self.length, current(), dict[int, int]()
        for value, weight in self._pairs():
            value = 0 if value is SKIP else 1 if name == "len" else value
            if type(value) not in (int, bool) or type(weight) is not int:
                self.plain()
            weights[int(value)] = weights.get(int(value), 0) + weight
        law = PendingDraw(weights, weights.values())
        if len(weights) == 1:
            return length * min(weights)
        if type(length) is int:
            return sum_of_draws(self.site, law, length)
        if any(type(x.number) is not int for x in length.terms):
            self.plain()
        run.compounds += 1
        drawn, use = tuple(weights.items()), (self.site, run.compounds)
        terms = {
            Register(Compound(x.number, drawn, use), 1, min(weights) >= 0, x.sites): 1
            for x in length.terms
        }
        first = sum_of_draws(self.site, law, length.constant) if length.constant else 0
        return count_of(first, terms)
