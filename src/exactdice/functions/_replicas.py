"""Making objects anew as they were, where they have changed since a `Reach` recorded them."""

from collections.abc import Iterable
from functools import cached_property
from operator import is_
from types import CellType
from typing import Any

from exactdice.functions._anatomy import Anatomy, Contents, NoReplicaError, Variable
from exactdice.functions._reach import ATOMS, Reach, Reached

_OPTIONAL = ("getattr", "hasattr", "vars", "dir", "AttributeError")


def same_contents(then: Contents, now: Contents) -> bool:
    return (
        then.named.keys() == now.named.keys()
        and _same_items(list(then.named.values()), [now.named[name] for name in then.named])
        and _same_items(then.items, now.items)
    )


def _same_items(then: Any, now: Any) -> bool:
    return len(then) == len(now) and (all(map(is_, then, now)) or all(map(_alike, then, now)))


def _alike(a: object, b: object) -> bool:
    return a is b or (type(a) is type(b) and type(a) in ATOMS and a == b)


class Past(Reach):
    """What the same values led to when `record` was made. A name unbound then is read now."""

    def __init__(
        self, roots: Iterable[Any], record: Reach, scopes: dict[int, dict[str, Any]]
    ) -> None:
        """`scopes` has copies from that time of some modules' variables, by the originals' ids."""
        self._record, self._scopes = record, scopes
        self._asks_for_attributes = any(x.name in _OPTIONAL for x in record.findings.natives)
        self.changed: list[int] = []
        super().__init__(roots, variables=record.variables)

    def contents(self, value: Any, anatomy: Anatomy) -> Contents:
        now = anatomy.contents(value)
        if id(value) in self._record.nodes and anatomy.mutable:
            then = self._record.nodes[id(value)].contents
        elif type(value) is Variable and value.name in self._scopes.get(id(value.namespace), ()):
            then = Contents({value.name: self._scopes[id(value.namespace)][value.name]})
        else:
            return now
        # A name that was unbound is read now, unless the function can do without it.
        is_optional = self._asks_for_attributes and type(value) not in (Variable, CellType)
        fresh = {
            k: x for k, x in now.named.items() if not (is_optional or _hides_default(value, k))
        }
        then = Contents(fresh | then.named, then.items)
        if not same_contents(then, now):
            self.changed.append(id(value))
        return then


def _hides_default(value: object, name: str) -> bool:
    """Whether an attribute takes the place of one that the object's class gives."""
    if type(value) is Variable:
        return False
    kinds = value.__mro__[1:] if isinstance(value, type) else type(value).__mro__
    defaults = [vars(kind)[x] for kind in kinds for x in (name, "__getattr__") if x in vars(kind)]
    return any(type(x) is not cached_property and not hasattr(x, "__set__") for x in defaults)


class Replica:
    """Copies of the objects that have changed, and of all that lead to them: the `stale` ones."""

    def __init__(self, past: Past) -> None:
        self._nodes = past.nodes
        holders: dict[int, list[int]] = {}
        for key, node in past.nodes.items():
            for part in node.leads_to:
                holders.setdefault(id(part), []).append(key)
        # The readers and writers of a global must all use one copy of it.
        assigned = (x for x in past.variables.values() if x.name in past.assigned)
        waiting = [*past.changed, *(id(x) for x in assigned if id(x) in past.nodes)]
        self.stale: dict[int, Reached] = {}
        while waiting:
            if (key := waiting.pop()) not in self.stale:
                self.stale[key] = past.nodes[key]
                waiting += holders.get(key, ())
        self.copies: dict[int, Any] = {}
        self._globals: dict[int, dict[str, Any]] = {}

    def of(self, root: Any) -> Any:
        """What stands for `root`, once every stale object has its replica."""
        try:
            for node in self.stale.values():
                self(node.value)
            # A key is hashed when its dict is filled, so collections come last.
            for node in sorted(self.stale.values(), key=lambda x: isinstance(x.value, (dict, set))):
                node.anatomy.finish(self.copies[id(node.value)], node.contents, self)
        except (TypeError, AttributeError, RecursionError) as error:
            raise NoReplicaError from error
        return self(root)

    def __call__(self, value: Any) -> Any:
        if (node := self.stale.get(id(value))) is None:
            return value
        if id(value) not in self.copies:
            self.copies[id(value)] = node.anatomy.start(value, node.contents, self)
        return self.copies[id(value)]

    def globals(self, namespace: dict[str, Any]) -> dict[str, Any]:
        if id(namespace) not in self._globals:
            self._globals[id(namespace)] = dict(namespace)
        return self._globals[id(namespace)]
