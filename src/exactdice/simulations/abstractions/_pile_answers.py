"""The native functions that a pile understands, and its `Counter`."""

import math
import operator
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from typing import Any, NoReturn

from exactdice.simulations.abstractions._atoms import are_atoms, has_no_ties
from exactdice.simulations.abstractions._cards import frozen_multiset, possible_values
from exactdice.simulations.abstractions._label_collections import gathered
from exactdice.simulations.abstractions._lazy import Lazy, Options
from exactdice.simulations.abstractions._pile_totals import extreme, members_of, total, truths
from exactdice.simulations.abstractions._pile_tuples import tuple_of
from exactdice.simulations.abstractions._piles import ANSWERS, Pile
from exactdice.simulations.abstractions._sets import Set
from exactdice.simulations.core import WHOLE, Site, current
from exactdice.simulations.snapshots import Freezer, Thawer

_Answer = Callable[[Pile, Sequence[Any], Options], object]


class Frequencies(Lazy):
    """The `Counter` of a pile. Its keys are in no order, since `site` does not keep the pile's."""

    is_partial = True
    plain_type = Counter
    methods = frozenset({"get", "values", "most_common", "total"})

    def __init__(self, items: list[object], site: Site) -> None:
        self.counts, self.site = Counter(items), site

    def plain(self) -> NoReturn:
        self.site.keep()

    def frozen(self, freezer: Freezer, site: Site) -> Hashable:
        freezer.see(self)
        return _thawed, frozen_multiset(freezer, list(self.counts.elements())), self.site

    def answer(self, name: str, arguments: Sequence[object], options: Options) -> object:
        keys = Pile(list(self.counts), forgotten=self.site)
        return (
            keys.answer(name, arguments, options)
            if name in ("sorted", "max", "min", "sum")
            else NotImplemented
        )

    def __len__(self) -> int:
        return len(self.counts)

    def __bool__(self) -> bool:
        return bool(self.counts)

    def __getitem__(self, key: object) -> int:
        return self.counts[key]

    def __contains__(self, key: object) -> bool:
        return key in self.counts

    def get(self, key: object, default: object = None, /) -> object:
        return self.counts.get(key, default)

    def total(self) -> int:
        return self.counts.total()

    def values(self) -> Pile:
        return Pile(list(self.counts.values()), forgotten=self.site)

    def most_common(self, n: int | None = None) -> list[tuple[object, int]]:
        ranked = sorted(self.counts.items(), key=operator.itemgetter(1), reverse=True)
        counts = [count for _, count in ranked[: None if n is None else n + 1]]
        return ranked[:n] if len(set(counts)) == len(counts) and (n or 0) >= 0 else self.plain()


def _thawed(thawer: Thawer, items: tuple[Hashable, ...], site: Site) -> Frequencies:
    made: Frequencies = thawer.new(Frequencies([], site))
    made.counts.update(thawer.all(items))
    return made


def _alone(function: Callable[[Pile, Site], object]) -> _Answer:
    """The answer to a call that has no other argument. `function` gives None to decline."""

    def answer(pile: Pile, arguments: Sequence[object], options: Options) -> object:
        found = None if arguments or options else function(pile, current().site_here().aspect(Pile))
        return NotImplemented if found is None else found

    return answer


def _ranking(function: Callable[..., object]) -> _Answer:
    def answer(pile: Pile, arguments: Sequence[object], options: Options) -> object:
        if arguments or options.get("key") is not None:
            return NotImplemented
        site = current().site_here().aspect(Pile)
        if function is not sorted and (found := extreme(pile, function is max, site)) is not None:
            return found
        if function is sorted and not options and (labels := gathered(list, pile)) is not None:
            return labels
        return function(pile.in_any_order(), **options)

    return answer


def _counter(pile: Pile, site: Site) -> object:
    if site.level is WHOLE or pile.is_decided() or not has_no_ties(values := pile.contents()):
        return None
    return Frequencies(values, site)


def _product(pile: Pile, site: Site) -> object:
    is_whole = {int}.issuperset(map(type, possible_values(pile.entries())))
    return math.prod(pile.contents()) if is_whole else None


def _truth(function: Callable[[list[bool]], bool]) -> _Answer:
    return _alone(lambda pile, _: function(truths(pile)) if are_atoms(pile.entries()) else None)


ANSWERS.update(
    {
        "sum": _alone(total),
        "math.prod": _alone(_product),
        "tuple": _alone(tuple_of),
        "list": _alone(lambda pile, _: pile.copy()),
        "set": _alone(lambda pile, site: members_of(pile, Set, site)),
        "collections.Counter": _alone(_counter),
        **{function.__name__: _ranking(function) for function in (sorted, max, min)},
        **{function.__name__: _truth(function) for function in (any, all)},
    }
)
