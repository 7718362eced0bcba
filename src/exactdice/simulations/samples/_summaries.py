"""Summaries of a flat population: totals, spreads, order statistics and counts."""

import copy
import operator
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from typing import Any

from exactdice.dice import Die, Unbounded, ascending, extremes_of
from exactdice.simulations.abstractions import (
    exact_number,
    has_own_order,
    is_atom,
    is_lazy,
    is_unknown,
    plain_type_of,
)
from exactdice.simulations.samples._asymptotics import HALF, tending_to
from exactdice.simulations.samples._endless_counts import EndlessCounts
from exactdice.simulations.samples._figure_arrays import FigureArray, FigureSeries
from exactdice.simulations.samples._item_laws import ItemLaw
from exactdice.simulations.samples._ledger import ledger, no_value, unfollowed
from exactdice.simulations.samples._meanings import OF_POPULATIONS
from exactdice.simulations.samples._populations import ARRAY, SERIES, Population, altered, mapped
from exactdice.simulations.samples._rankings import TIED_RESULTS
from exactdice.simulations.samples._result_keys import ResultSet
from exactdice.simulations.samples._sample_figures import RARE, SURE_TO_BE_SEEN, SampleFigure

_RECORD = "it is the most extreme result of one run"
_means = OF_POPULATIONS.of


def _law(population: Population) -> ItemLaw:
    law = population.law()
    return law if law.count else no_value("no trial gives such a result").plain()


def _settled(population: Population, value: Any, kind: type | None = None) -> SampleFigure:
    kind = kind or plain_type_of(value)
    if (number := None if kind.__name__.startswith("bool") else exact_number(value)) is not None:
        value, kind = Fraction(number), float if issubclass(kind, (float, Fraction)) else int
    return SampleFigure(tending_to(value, population.trials(), is_settled=True), kind)


def total_of(population: Population) -> Any:
    law, size = population.law(), population.fixed_size()
    if size and law.is_exact and law.kind() is int and law.product is None and _is_sure(law.law):
        return int(size * law.mean())
    return population.total(law.count * law.mean(), law, law.kind()) if law.count else 0


def _is_sure(law: object) -> bool:
    return type(law) is Die and len(law.outcomes()) == 1


@_means("statistics.mean statistics.fmean")
def mean_of(population: Population) -> Any:
    law = _law(population)
    own = tending_to(law.mean(), population.trials())
    is_exact = law.is_exact and population.fixed_size() is not None
    return SampleFigure(replace(own, mean=law.mean()) if is_exact else own)


@_means("statistics.variance statistics.pvariance")
def variance_of(population: Population, mean: Any = None) -> object:
    if mean is not None and type(mean) is not SampleFigure:
        return NotImplemented
    law = _law(population)
    if mean is not None and mean.statistic.limit != law.mean():
        return NotImplemented
    law.mean()
    return SampleFigure(tending_to(law.whole_law().variance(), population.trials()))


@_means("statistics.stdev statistics.pstdev")
def deviation_of(population: Population, mean: object = None) -> object:
    variance = variance_of(population, mean)
    return variance if variance is NotImplemented else operator.pow(variance, HALF)


def _in_order(law: ItemLaw) -> Die | Unbounded:
    values = law.values.values()
    if not law.is_numeric() and not all(type(x) is str or _is_plain_tuple(x) for x in values):
        unfollowed("putting these results in order").plain()
    return law.whole_law()


def _is_plain_tuple(value: object) -> bool:
    return type(value) is tuple and is_atom(value) and not has_own_order(value)


def quantile_of(population: Population, share: Any, kind: type | None = None) -> object:
    """Where the distribution function is level at `share`, the quantile of a run never settles."""
    if is_lazy(share) or (share := exact_number(share)) is None or not 0 <= share <= 1:
        return unfollowed("this quantile")
    if share in (0, 1):
        return extreme_of(population, is_largest=bool(share))
    law = _law(population)
    value = _in_order(law).quantile(share)
    if law.law.cdf(value) == share:
        return no_value(f"a share of just {share} is at or below {value}, so it never settles")
    return _settled(population, law.value(value), kind)


def order_statistic(population: Population, place: int, size: int) -> object:
    """It is the quantile at place / size, and that at (place + 1) / size, if those agree."""
    if place in (0, size - 1):
        return extreme_of(population, is_largest=bool(place))
    low, high = (quantile_of(population, Fraction(k, size)) for k in (place, place + 1))
    if type(low) is not SampleFigure or type(high) is not SampleFigure:
        return high if type(low) is SampleFigure else low
    is_inside = SURE_TO_BE_SEEN <= place < size - SURE_TO_BE_SEEN
    is_same = low.statistic.limit == high.statistic.limit
    return low if is_inside and is_same else no_value("it turns on which quantile is meant")


@_means("statistics.median statistics.median_low statistics.median_high")
def median_of(population: Population) -> object:
    return quantile_of(population, HALF)


@_means("statistics.quantiles")
def _quantiles(population: Population, *, n: int = 4, method: str = "") -> object:
    return [quantile_of(population, Fraction(k, n), float) for k in range(1, n)]


def extreme_of(population: Population, *, is_largest: bool) -> object:
    law = _law(population)
    own = _in_order(law)
    ends = (
        extremes_of(own)
        if isinstance(own, Unbounded)
        else (min(own.outcomes()), max(own.outcomes()))
    )
    if (end := ends[is_largest]) is None or law.count * own.prob(end) < SURE_TO_BE_SEEN:
        return no_value(_RECORD)
    return _settled(population, law.value(end))


@_means("statistics.mode")
def mode_of(population: Population) -> object:
    law = _law(population)
    first, *others = law.whole_law().modes()
    if others:
        return no_value(TIED_RESULTS)
    return _settled(population, law.value(first))


def _is(item: object, value: object) -> int:
    return 1 if item is value or item == value else 0


def truth(item: object) -> int:
    return 1 if item else 0


@_means("list.count")
def count_of(population: Population, value: object) -> object:
    if not is_atom(value) and type(value) is not SampleFigure:
        value = copy.deepcopy(value)
    return total_of(mapped(_is, population, value))


def is_seen(flags: Population) -> object:
    """Whether any of some zeros and ones is a one."""
    law = flags.law()
    expected = law.count * law.mean()
    if 0 < expected < SURE_TO_BE_SEEN:
        return no_value(RARE)
    return _settled(flags, bool(expected))


@_means("operator.contains")
def _contains(population: Population, value: object) -> object:
    is_flat = not population.rest and population.kind != SERIES  # That would test its index.
    return is_seen(mapped(_is, population, value)) if is_flat else NotImplemented


def under_a_key(count: Any) -> Any:
    if type(count) is not SampleFigure:
        return count
    return SampleFigure(replace(count.statistic, is_key=True), count.plain_type)


def counts_of(population: Population, kind: type = Counter) -> Any:
    """Each result, in order, with the number of times that it comes up."""
    law = population.law()
    if not law.count:
        return kind()

    def figure(chance: Any) -> Any:
        return under_a_key(population.total(law.count * chance, law, int))

    if isinstance(own := law.whole_law(), Unbounded):
        return EndlessCounts(own, law.count, figure, kind)
    chances = dict(own.items())
    return kind({law.value(x): figure(chances[x]) for x in ascending(chances) or chances})


@_means("collections.Counter")
def _counter(population: Population) -> object:
    return NotImplemented if population.rest else counts_of(population)


@_means("set frozenset")
def _members(population: Population) -> object:
    return NotImplemented if population.rest else ResultSet(counts_of(population, dict))


def unique_of(population: Population, *, return_counts: bool = False) -> object:
    counts = counts_of(population, dict)
    keys = FigureArray(counts.keys())
    keys.counts = counts
    return (keys, FigureArray(counts.values())) if return_counts else keys


def bincount_of(population: Population, *, minlength: int = 0) -> object:
    """With no upper end, a last cell that has no value stands for the rest."""
    counts = counts_of(population, dict)
    later = []
    if type(counts) is EndlessCounts:
        *pairs, (rest, _) = counts.items()
        counts, later = dict(pairs), [rest.derived()]
    if later and minlength > max(counts):
        return NotImplemented
    if min(counts, default=0) < 0 or population.law().kind() is not int:
        return NotImplemented
    made = FigureArray(counts.get(k, 0) for k in range(max(max(counts, default=-1) + 1, minlength)))
    made.is_whole = True
    list.extend(made, later)
    return made


@_means("pandas.value_counts")
def _value_counts(population: Population, normalize: bool = False, sort: bool = True) -> object:
    counts = counts_of(population)
    pairs: Any = ledger().apply("most_common", [counts], {}) if sort else list(counts.items())
    if normalize:
        pairs = [(key, figure / population.count()) for key, figure in pairs]
    return FigureSeries.of(pairs, "proportion" if normalize else "count")


@_means("statistics.covariance")
def covariance_of(a: Any, b: Any) -> Any:
    """Cov(X, Y) = E[XY] - E[X] E[Y]."""
    if type(a) is not Population or type(b) is not Population:
        return NotImplemented
    product: Any = ledger().apply("operator.mul", [altered(a, kind=ARRAY), b], {})
    return mean_of(product) - mean_of(a) * mean_of(b)


@_means("statistics.correlation")
def correlation_of(a: Any, b: Any) -> Any:
    if (found := covariance_of(a, b)) is NotImplemented or is_unknown(found):
        return found
    return found / operator.mul(variance_of(a), variance_of(b)) ** HALF


def _negated(test: Callable[[Population], Any], population: Population) -> object:
    found = test(population)
    return found if is_unknown(found) else _settled(population, not found.statistic.limit)


def _falsity(item: object) -> int:
    return 0 if item else 1


FLAT_SUMMARIES: dict[str, Callable[..., object]] = {
    "sum": total_of,
    "mean": mean_of,
    "average": mean_of,
    "var": variance_of,
    "std": deviation_of,
    "median": lambda population: quantile_of(population, HALF, float),
    "max": lambda population: extreme_of(population, is_largest=True),
    "min": lambda population: extreme_of(population, is_largest=False),
    "count_nonzero": lambda population: total_of(mapped(truth, population)),
    "any": lambda population: is_seen(mapped(truth, population)),
    "all": lambda population: _negated(is_seen, mapped(_falsity, population)),
}
"""NumPy's reductions along the trials. Python's own functions of these names mean the same."""
