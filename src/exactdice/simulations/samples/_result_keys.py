"""The different results of some trials, as the keys of their counts.

Every possible key is listed, so that a sum over the entries is exact. But a run may lack a rare
one, so what turns on just which keys there are is a figure, or has no value.
"""

import gc
from collections.abc import Callable, Hashable, Iterator, Sequence
from fractions import Fraction
from typing import Any, NoReturn

from exactdice.simulations.abstractions import Lazy, Options
from exactdice.simulations.core import Site
from exactdice.simulations.samples._asymptotics import tending_to
from exactdice.simulations.samples._endless_counts import EndlessCounts, LaterKeys
from exactdice.simulations.samples._figure_arrays import FigureArray
from exactdice.simulations.samples._ledger import ledger, no_value, note_decision, unfollowed
from exactdice.simulations.samples._sample_figures import RARE, SURE_TO_BE_SEEN, SampleFigure
from exactdice.simulations.snapshots import Freezer, Same

_KEYS, _VALUES, _ITEMS = (type(getattr({}, name)()) for name in ("keys", "values", "items"))
_OF_ALL = {"mean", "fmean", "average", "median", "var", "std", "stdev", "pstdev", "variance"}


class ResultSet(Lazy):
    """`set(results)`."""

    plain_type = set

    def __init__(self, counts: Any) -> None:
        self.counts = counts

    def plain(self) -> NoReturn:
        unfollowed("this use of the set of results").plain()

    def frozen(self, freezer: Freezer, site: Site) -> Hashable:
        return Same(self)

    def answer(self, name: str, arguments: Sequence[object], options: Options) -> object:
        return ledger().apply(name, [self, *arguments], options)

    def in_transcript(self, function: Callable[..., str], spec: str) -> str:
        keys = ", ".join(map(repr, self))
        return format(no_value(RARE)) if has_rare_keys(self.counts) else f"{{{keys}}}"

    def __iter__(self) -> Iterator[object]:
        return iter(list(self.counts))


class KeyList(list[Any]):
    """The keys of some `counts`, in an order."""

    counts: Any
    is_sorted = True
    """If not, a run has them in the order in which they first came up."""
    plain_type = list

    def __getitem__(self, place: Any) -> Any:
        """The place of a key is known only if no rare one is passed on the way to it."""
        every = range(len(self))
        places = every[place] if type(place) is slice else [every[place]]
        start = place.start or 0 if type(place) is slice else place
        passed = (
            every[min(places, default=0) :] if start < 0 else every[: max(places, default=0) + 1]
        )
        keys = (list.__getitem__(self, k) for k in passed)
        is_known = len(places) == len(self) or not any(_is_rare(self.counts[x]) for x in keys)
        if not (self.is_sorted or len(places) == len(self)):
            return no_value("it turns on which result came up first")
        return list.__getitem__(self, place) if is_known else no_value(RARE)


def _is_count(value: object) -> bool:
    return type(value) is SampleFigure and value.statistic.is_key


def _is_rare(count: Any) -> bool:
    return _is_count(count) and (count.statistic.limit or 0) < SURE_TO_BE_SEEN


def has_rare_keys(counts: Any) -> bool:
    return type(counts) is EndlessCounts or any(map(_is_rare, counts.values()))


def _counts_of(value: Any) -> Any:
    """The counts by key that a value is, or is a view of, or None."""
    if type(value) in (_KEYS, _VALUES, _ITEMS):
        (value,) = gc.get_referents(value)
    elif issubclass(type(value), (ResultSet, KeyList, FigureArray)):
        return vars(value).get("counts")
    is_counted = issubclass(type(value), dict) and any(map(_is_count, value.values()))
    return value if is_counted or type(value) is EndlessCounts else None


def note_key(key: object, counts: Any) -> None:
    """`key in counts` is taken to be true of any that is possible."""
    if issubclass(type(counts), dict) and key in counts and _is_rare(counts[key]):
        note_decision(is_close=True)


def of_keys(name: str, values: Any, usual: Callable[[Any], Any]) -> object:
    """A function of such counts, or of their keys or values. It is otherwise NotImplemented."""
    if (counts := _counts_of(values)) is None:
        return NotImplemented
    name, is_rare = name.rpartition(".")[2], has_rare_keys(counts)
    if name == "len" and all(map(_is_count, figures := list(counts.values()))):
        size = tending_to(Fraction(len(figures)), figures[0].statistic.trials, is_settled=True)
        return no_value(RARE) if is_rare else SampleFigure(size, int)
    if is_rare and (name in _OF_ALL or (name == "min" and type(values) is _VALUES)):
        return no_value(RARE)
    if type(values) in (_VALUES, _ITEMS) or name not in ("sorted", "list", "min", "max"):
        return NotImplemented
    found = usual(list(iter(values)))
    if type(found) is list:
        keys = KeyList(found)
        keys.counts, keys.is_sorted = (
            counts,
            name == "sorted" or not issubclass(type(values), (dict, _KEYS)),
        )
        return keys if is_rare or not keys.is_sorted else found
    is_known = type(found) is not LaterKeys and not _is_rare(counts.get(found))
    return found if is_known else no_value(RARE)
