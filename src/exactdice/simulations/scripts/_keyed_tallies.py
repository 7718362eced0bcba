"""What stands, during one trial, for a dict that gains keys."""

from collections import Counter
from typing import Any

from exactdice.simulations.abstractions import Count, FrozenSet, exact_number
from exactdice.simulations.core import Signal
from exactdice.simulations.scripts._carried import Carried, Tally, is_addend
from exactdice.simulations.scripts._tally_names import key_text
from exactdice.simulations.snapshots import Cell, Fixed


class NestedTallies(Signal):
    """A cell holds tallies of its own, as in `defaultdict(list)`. `blank` is how it starts."""

    def __init__(self, name: str, key: object, blank: object) -> None:
        self.name, self.key, self.blank = name, key, blank


def _is_count(key: object) -> bool:
    return issubclass(type(key), Count)


def _is_blank(value: Any) -> bool:
    """Whether it is a list or a dict with nothing in it but zeros."""
    items = value.values() if issubclass(type(value), dict) else value
    return issubclass(type(value), (list, dict)) and all(exact_number(x) == 0 for x in items)


class KeysAsked(Fixed):
    """What trials have asked of which keys exist: `keys` is 0, 1, or 2 for several in one trial."""

    def __init__(self) -> None:
        self.keys = 0
        self.lists: set[str] = set()
        """The dicts in which a new key has been seen to get a list."""

    def add(self, is_other: bool) -> None:
        self.keys = max(self.keys, 1 + is_other)


class KeyedTallies(Carried):
    """A dict that gains keys. Whether an earlier trial has made a key is taken to be `_present`.

    That is a pair: for the first key that a trial asks about, and for any other.
    `store.value` has the cells that this trial has set, and `store.loose` the (key, gain) of those
    whose keys are counts. `_inner` has the cells that are containers, by key.
    """

    methods = frozenset({"get", "setdefault", "update", "keys"})

    def __init__(
        self,
        name: str,
        old: dict[object, object],
        present: tuple[bool, bool],
        asked: KeysAsked,
        inner: dict[object, Cell],
    ) -> None:
        self.name = name
        self._inner = tuple(inner.items())
        self.store: Any = Cell(name, {})
        self._present, self._asked = present, asked
        vars(self.store).update(loose=(), absent=(), made=(), first=None)
        self._known = FrozenSet(old)
        self._factory = getattr(
            old, "default_factory", int if hasattr(old, "__missing__") else None
        )
        self._is_counter = isinstance(old, Counter)

    def cell_name(self, key: object) -> str:
        if _is_count(key):
            return f"{self.name}[...]"
        return f"{self.name}[{key_text(key)}]"

    def __contains__(self, key: Any) -> bool:
        if not _is_count(key) and any(
            key in keys for keys in (self._known, self.store.value, vars(self.store)["made"])
        ):
            return True
        if _is_count(key) and vars(self.store)["loose"]:
            return key.plain() if vars(self.store)["loose"][-1][0] is not key else True
        own, name = vars(self.store), self.cell_name(key)
        own["first"] = own["first"] or name
        self._asked.add(is_other := own["first"] != name)
        own["absent"] += () if self._present[is_other] else (name,)
        return bool(self._present[is_other])

    def __getitem__(self, key: object) -> Any:
        if self._factory is None and key not in self:
            raise KeyError(key)
        if self._factory not in (None, int, float) and _is_blank(blank := self._factory()):
            return self._nested(key, blank)
        return self._nested(key, []) if self.name in self._asked.lists else self.get(key, 0)

    def _nested(self, key: object, blank: object) -> Any:
        if key in self.store.value:
            self.plain()
        if (cell := dict(self._inner).get(key)) is None:
            raise NestedTallies(self.name, key, blank)
        vars(self.store)["made"] += (key,) * (key not in vars(self.store)["made"])
        return cell.value

    def get(self, key: object, default: object = None) -> Any:
        if not _is_count(key) and key in self.store.value:
            return self.store.value[key]
        if _is_count(key):
            vars(self.store)["last"] = key
        return Tally(self.cell_name(key)) if default == 0 or key in self else default

    def setdefault(self, key: object, default: object = None) -> object:
        if _is_blank(default):
            return self._nested(key, default)
        if key not in self:
            self[key] = default
        return self[key]

    def update(self, keys: Any) -> None:
        if not self._is_counter:
            self.plain()
        for key, gain in keys.items() if isinstance(keys, dict) else ((k, 1) for k in keys):
            self[key] += gain

    def __iadd__(self, counts: object) -> "KeyedTallies":
        self.update(counts)
        return self

    def keys(self) -> "KeyedTallies":
        return self

    def __setitem__(self, key: Any, value: object) -> None:
        name, own = self.cell_name(key), vars(self.store)
        if type(value) is list and name in own["absent"] and self.name in self._asked.lists:
            own["absent"] = tuple(other for other in own["absent"] if other != name)
            self._nested(key, []).extend(value)
            return
        if self._inner:
            self.plain()
        if is_addend(value) and name in own["absent"]:
            value, own["last"] = Tally(name, value), key
        own["absent"] = tuple(other for other in own["absent"] if other != name)
        if not _is_count(key):
            self.store.value[key] = value
        elif type(value) is Tally and value.name == name and _same(own.pop("last", None), key):
            own["loose"] += ((key, value.added),)
        else:
            key.plain()


def _same(a: Any, b: Count) -> bool:
    return _is_count(a) and (a.constant, a.terms) == (b.constant, b.terms)
