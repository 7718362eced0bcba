"""`Log` and `Text`: a list or a string that only grows, kept as its length, tail and totals."""

from collections.abc import Collection, Hashable, Iterable, Sequence
from typing import Any, NoReturn

from exactdice.simulations.abstractions._atoms import are_atoms, has_own_order, is_atom
from exactdice.simulations.abstractions._counts import Count
from exactdice.simulations.abstractions._drawn_labels import Label, are_labels
from exactdice.simulations.abstractions._drift import regrouped_sum
from exactdice.simulations.abstractions._floats import exact_number
from exactdice.simulations.abstractions._label_collections import with_members
from exactdice.simulations.abstractions._lazy import Lazy, Options, is_lazy, plain_type_of
from exactdice.simulations.abstractions._opaque import TOTAL_METHODS, Opaque, opaque_site, put_off
from exactdice.simulations.core import MULTISET, WHOLE, Abstraction, Fact, Refinement, Site, current
from exactdice.simulations.snapshots import FLAT, Freezer, Thawer, constant

_LONGEST_TAIL, _MOST_FACTS = 24, 4
_LENGTH = "length", None


class Summary(Lazy):
    """`tail` is the last items. `facts` has the site's facts about all before them, the head.

    The facts are its "length", "sum", "members" and "types", the "count" of a value, and whether a
    word began in it, which is "holds".
    """

    is_partial = True

    def __init__(self, site: Site, tail: Any, facts: dict[Fact, Any]) -> None:
        self.site, self.tail, self.facts = site, tail, facts

    def plain(self) -> NoReturn:
        self.site.keep(WHOLE)

    def frozen(self, freezer: Freezer, site: Site) -> Hashable:
        return frozen_summary(freezer, self, self.site)

    def answer(self, name: str, arguments: Sequence[object], options: Options) -> object:
        return self.length() if name == "len" and not arguments else NotImplemented

    def length(self) -> Any:
        return self.facts[_LENGTH] + len(self.tail)

    def __len__(self) -> int:
        return int(self.length())

    def __bool__(self) -> bool:
        return bool(self.tail or self.length() > 0)

    def fact(self, name: str, argument: Hashable = None) -> Any:
        if not is_atom(argument) or (
            (name, argument) not in self.facts and len(self.site.facts) >= _MOST_FACTS
        ):
            self.site.keep(MULTISET)
        if (name, argument) not in self.facts:
            raise Refinement(
                lambda: setattr(self.site, "facts", (*self.site.facts, (name, argument)))
            )
        return self.facts[name, argument]

    def _keep_tail(self, count: int) -> NoReturn:
        if count > _LONGEST_TAIL:
            self.plain()
        raise Refinement(lambda: setattr(self.site, "tail", count))

    def last(self, count: int) -> Any:
        """The tail, which has the last `count` items if there are so many."""
        return self._keep_tail(count) if count > max(self.site.tail, len(self.tail)) else self.tail

    def __getitem__(self, index: object) -> object:
        if type(index) is not slice:
            return self.last(-(place := self._from_end(index)))[place]
        if index.step is not None or index.start is None:
            self.plain()
        ends = [self._from_end(end) for end in (index.start, index.stop) if end is not None]
        return self.last(-min(ends))[slice(*[*ends, None][:2])]

    def _from_end(self, index: object) -> int:
        if type(index) is Count:  # As in log[len(log) - 1].
            index = index - self.length()
            if type(index) is not int or self.length() + index < 0:
                self.plain()
        return index if type(index) is int and index < 0 else self.plain()

    def __eq__(self, other: object) -> bool:
        if other is None or (type(other) is self.plain_type and not other):
            return other is not None and not self
        return self.plain()

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        self.plain()


class Log(Summary):
    plain_type, can_change = list, True
    methods = frozenset({"append", "extend", "count"})

    def attribute(self, name: str) -> object:
        return (
            self.site.keep(MULTISET)
            if name in ("sort", "remove", "copy")
            else super().attribute(name)
        )

    def example(self) -> object:
        kinds = [*sorted(self.fact("types"), key=str), *map(plain_type_of, self.tail)]
        if not set(kinds) <= {int, bool, float, str}:
            self.plain()
        return [kind(1) for kind in kinds]

    def answer(self, name: str, arguments: Sequence[Any], options: Options) -> object:
        if name == "sum" and not (arguments or options):
            return _summed(self.fact("sum"), self.tail, self.site)
        is_symmetric = current().settings.allows(Abstraction.SYMMETRY)
        if name == "set" and is_symmetric and not arguments and is_lazy(found := self._members()):
            return found
        if name in _OF_MEMBERS and not (arguments or options):
            return _OF_MEMBERS[name](self.members())
        return super().answer(name, arguments, options)

    def append(self, value: object, /) -> None:
        self.tail.append(value)

    def extend(self, values: Iterable[object], /) -> None:
        self.tail.extend(values)

    def __iadd__(self, values: Iterable[object]) -> "Log":
        self.extend(values)
        return self

    def __imul__(self, times: object) -> NoReturn:
        self.plain()

    def __add__(self, other: Iterable[object]) -> "Log":
        return (
            Log(self.site, self.tail + other, self.facts) if type(other) is list else self.plain()
        )

    def _members(self) -> Any:
        return _members(self.fact("members"), self.tail, self.site)

    def members(self) -> list[object]:
        return list(self._members())

    def count(self, value: Hashable, /) -> object:
        return self.fact("count", value) + self.tail.count(value)

    def __contains__(self, value: object) -> bool:
        members = self._members()
        return value in (members if is_lazy(members) else list(members))

    def __iter__(self) -> NoReturn:
        self.site.keep(MULTISET)


_OF_MEMBERS: dict[str, Any] = {"max": max, "min": min, "any": any, "all": all}


class Text(Summary):
    plain_type = str
    methods = frozenset({"endswith", "count"})

    def example(self) -> object:
        return ""

    def attribute(self, name: str) -> object:
        site = opaque_site() if name in TOTAL_METHODS else None
        return super().attribute(name) if site is None else put_off(str, site, ()).attribute(name)

    def __add__(self, other: object) -> "Text":
        return (
            Text(self.site, self.tail + other, self.facts) if type(other) is str else self.plain()
        )

    def endswith(self, ending: Any, /, *ends: object) -> bool:
        words = ending if type(ending) is tuple else [ending]
        if ends or not {str}.issuperset(map(type, words)):
            self.plain()
        return bool(self.last(max(map(len, words), default=0)).endswith(ending))

    def count(self, word: str, /, *ends: object) -> object:
        if ends or type(word) is not str or len(word) != 1:
            self.plain()
        return self.fact("count", word) + self.tail.count(word)

    def __contains__(self, word: str) -> bool:
        if type(word) is not str:
            self.plain()
        if len(word) - 1 > self.site.tail:
            self._keep_tail(len(word) - 1)
        return bool(self.fact("holds", word) or word in self.tail)


def can_be_logged(items: Iterable[object]) -> bool:
    return all(is_atom(item) or type(item) in (Opaque, Label) for item in items)


def _summed(total: object, items: Iterable[object], site: Site) -> object:
    for item in items:
        if exact_number(item) is None or _is_narrow(item):
            site.keep(WHOLE)
        if (total := regrouped_sum(total, item, site.aspect("sum"))) is None:
            site.keep(WHOLE)
    return total


def _is_narrow(number: Any) -> bool:
    """Whether it is one of NumPy's small types, whose sums overflow or round in their own way."""
    return hasattr(number, "dtype") and number.dtype.kind != "b" and number.dtype.itemsize != 8


def _members(known: Collection[object], items: Sequence[object], site: Site) -> Any:
    """Only values that equal no other kind, so that it does not matter which came first."""
    if is_lazy(known) or are_labels(items):
        return with_members(known, items)
    is_flat = all(
        type(x) in FLAT or (type(x) is tuple and FLAT.issuperset(map(type, x))) for x in items
    )
    kinds = {*map(type, (*known, *items))}
    is_alike = (
        are_atoms(items) and len(kinds) == 1 and not issubclass(next(iter(kinds)), (tuple, float))
    )
    if any(map(has_own_order, items)) or not (is_alike or (is_flat and kinds <= {*FLAT, tuple})):
        site.keep(MULTISET)
    return frozenset([*known, *items])


def frozen_summary(freezer: Freezer, value: Any, site: Site) -> Hashable:
    """The tail that the site keeps of a list, a string or a `Summary`, and the facts."""
    items, old = (value, {}) if type(value) in (list, str) else (value.tail, value.facts)
    if type(items) is list:
        if not can_be_logged(items):
            site.keep(WHOLE)
        freezer.see(value)
    cut = max(len(items) - site.tail, 0)
    head, facts = items[:cut], []
    for key in (_LENGTH, *site.facts):
        name, argument = key
        if name == "length":
            fact = old.get(key, 0) + cut
        elif name == "holds":
            fact = old.get(key, False) or 0 <= items.find(argument) < cut
        elif name == "sum":
            fact = _summed(old.get(key, 0), head, site)
        elif name == "count":
            fact = old.get(key, 0) + head.count(argument)
        elif name == "types":
            fact = frozenset([*old.get(key, ()), *map(plain_type_of, head)])
        else:
            fact = _members(old.get(key, ()), head, site)
        is_set = type(fact) is frozenset
        facts.append(
            (constant, frozenset(map(type, fact)), fact)
            if is_set
            else freezer.value(fact, site.aspect(key))
        )
    tail = freezer.items(items[cut:], freezer.heap.root) if type(items) is list else items[cut:]
    return _thawed, site, tuple(facts), tail


def _thawed(thawer: Thawer, site: Site, facts: tuple[Hashable, ...], tail: Any) -> Summary:
    made: Summary = Text(site, tail, {}) if type(tail) is str else thawer.new(Log(site, [], {}))
    made.facts = dict(zip((_LENGTH, *site.facts), thawer.all(facts), strict=True))
    if type(made) is Log:
        made.tail = thawer.all(tail)
    return made
