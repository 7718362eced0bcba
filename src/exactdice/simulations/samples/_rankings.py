"""`Ranking`: entries in the order of their figures. A run may put those that tie in any order."""

from collections.abc import Iterable
from typing import Any

from exactdice.simulations.samples._ledger import no_value
from exactdice.simulations.samples._sample_figures import SampleFigure

TIED_RESULTS = "it turns on which of some equally likely results came up most"


class Ranking(list[Any]):
    plain_type = list

    def __getitem__(self, place: Any) -> Any:
        every = range(len(self))
        taken = every[place] if type(place) is slice else [every[place]]
        inside, outside = set[object](), set[object]()
        for k, entry in enumerate(self):
            (inside if k in taken else outside).add(_limits(entry))
        return no_value(TIED_RESULTS) if inside & outside else list.__getitem__(self, place)


def _limits(entry: object) -> tuple[object, ...]:
    parts = entry if isinstance(entry, (tuple, list)) else ()
    return tuple(x.statistic.limit for x in parts if type(x) is SampleFigure)


def ranking(entries: Iterable[Any]) -> list[Any]:
    """A figure that stands alone is no longer linear, since its place has chosen it."""
    entries = [x.without_mean() if type(x) is SampleFigure else x for x in entries]
    limits = list(map(_limits, entries))
    return Ranking(entries) if all(limits) and len(set(limits)) < len(limits) else entries
