"""`EarlyBound`: a function that goes on seeing what it reads as it was, for work that is put off.

It records all that the function can reach. If any of that has changed when the function is next
needed, a replica is made from the record. The user's own objects are never touched.
"""

from collections.abc import Callable, Iterable
from itertools import islice
from types import CellType, FunctionType
from typing import Any

from exactdice.errors import InputError
from exactdice.functions._anatomy import Contents, NoReplicaError, Pickled, Variable
from exactdice.functions._reach import Reach, Reached
from exactdice.functions._replicas import Past, Replica, same_contents

_MOST_MEMOS = 1000
_MEMOS: dict[int, tuple[int, int]] = {}
"""By a dict's id, the least and the last of the sizes through which users' functions took it."""


class EarlyBound:
    """`function` is the one that was given, or after `refresh` a replica of it as it was then.

    `start` is a value that it will be called on. No replica can stand for that.
    """

    def __init__(self, function: Callable[..., Any], start: object = None) -> None:
        self.function, self._start = function, start
        self._pickled = function  # A replica of a function has no name to be pickled by.
        self._twofold: dict[int, object] = {}  # The objects that have replicas, and those replicas.
        self._changed = ""
        self._awaited: list[tuple[dict[str, Any], dict[str, Any], str]] = []
        """(globals, their replica, name) for each name that was unbound when a replica was made."""
        self._record()
        self._scopes: dict[int, dict[str, Any]] = {}
        if any(_is_variable(node) and not node.contents.named for node in self._mutable):
            # What is bound later may be a function that reads variables which are bound now.
            scopes = {id(x.namespace): x.namespace for x in self.reach.variables.values()}
            self._scopes = {key: dict(scope) for key, scope in scopes.items()}

    def _record(self) -> None:
        self.reach = Reach([self.function, self._start])
        self._mutable = [node for node in self.reach.nodes.values() if node.anatomy.mutable]

    def _differing(self) -> list[Reached]:
        return [
            x for x in self._mutable if not same_contents(x.contents, x.anatomy.contents(x.value))
        ]

    def refresh(self) -> None:
        """Make `function` see what it saw before, whatever the caller has done meanwhile."""
        for scope, copy, name in self._awaited:
            if name in scope:
                copy.setdefault(name, scope[name])
        if not self._differing():
            return
        past = Past([self.function, self._start], self.reach, self._scopes)
        if past.changed:
            self._changed, replica = _described(past.nodes[past.changed[0]]), Replica(past)
            try:
                if id(self._start) in replica.stale:
                    raise NoReplicaError
                self.function = replica.of(self.function)
            except NoReplicaError:
                if not all(_has_grown_as_a_memo(past.nodes[key]) for key in past.changed):
                    raise self._lost() from None
                self._record()
                return
            if not _only_global_data(past, replica, self._pickled):
                self._pickled = self.function
            self._awaited += [
                (x.namespace, replica.globals(x.namespace), x.name)
                for x in past.variables.values()
                if id(x) in past.nodes and not past.nodes[id(x)].contents.named
            ]
            pairs = ((replica.stale[key].value, copy) for key, copy in replica.copies.items())
            self._twofold |= {id(x): x for pair in pairs for x in pair}
        self._record()

    def accept_changes(self) -> None:
        """After the function's own calls, which may have added to a memo."""
        if differing := self._differing():
            for node in filter(_is_variable, differing):
                if node.contents.named and node.name.split(".")[-1] not in self.reach.assigned:
                    raise InputError(
                        f"{_described(node)} was bound again while a function that reads it ran",
                        remedy="give the function its value, as in lambda state, k=k: ...",
                    )
            for node in differing:
                _note_growth(node)
            self._record()

    def require_apart(self, states: Iterable[Any]) -> None:
        """Refuse states that hold an object of which there are now two."""
        if self._twofold and not self._twofold.keys().isdisjoint(Reach(states).nodes):
            raise self._lost()

    def _lost(self) -> InputError:
        return InputError(
            f"{self._changed} has changed since a function that reads it was given, and that "
            "function cannot be run as it was",
            remedy="ask the questions before the change, or make the chain or game after it",
        )

    def __reduce__(self) -> tuple[Any, ...]:
        """A function pickles by its name, so the globals and classes that it reads go with it."""
        self.refresh()
        data = {key: _carried(node) for key, node in self._namespaces().items()}
        return _unpickled, (self._pickled, self._start, data)

    def _namespaces(self) -> dict[tuple[str, str], Reached]:
        found = {}
        for node in self._mutable:
            if type(node.value) is Variable:
                found[str(node.value.namespace.get("__name__")), node.value.name] = node
            elif isinstance(node.value, type):
                found[node.value.__module__, f"class {node.value.__qualname__}"] = node
        return found


def _unpickled(
    function: Callable[..., Any], start: object, data: dict[tuple[str, str], dict[str, Any]]
) -> EarlyBound:
    bound = EarlyBound(function, start)
    for key, node in bound._namespaces().items():
        here = node.contents.named
        for name, value in data.get(key, {}).items():
            if name not in here or _pickle(value) != _pickle(here[name]):
                here[name] = value
    return bound


def _carried(node: Reached) -> dict[str, Any]:
    """The values of a variable or of a class's attributes that can be pickled."""
    named = node.contents.named.items()
    return {name: x for name, x in named if not name.startswith("__") and _pickle(x)}


def _pickle(value: object) -> bytes | None:
    pickled = Pickled().contents(value).items[0]
    return pickled if type(pickled) is bytes else None


def _note_growth(node: Reached) -> None:
    if isinstance(node.value, dict):
        if len(_MEMOS) > _MOST_MEMOS:
            del _MEMOS[next(iter(_MEMOS))]
        before = len(node.contents.items) // 2
        least, last = _MEMOS.get(id(node.value), (before, before))
        _MEMOS[id(node.value)] = least if last == before else before, len(node.value)


def _has_grown_as_a_memo(node: Reached) -> bool:
    """Whether it is a dict that has only gained entries, all in the calls of users' functions."""
    if not isinstance(node.value, dict) or id(node.value) not in _MEMOS:
        return False
    (least, last), size = _MEMOS[id(node.value)], len(node.contents.items) // 2
    kept = [type(node.value), *islice(node.value, size), *islice(node.value.values(), size)]
    is_kept = same_contents(node.contents, Contents(node.contents.named, kept))
    return is_kept and least <= size and last == len(node.value)


def _only_global_data(past: Past, replica: Replica, function: object) -> bool:
    """Whether the function as it is, with the data of its globals, is the function as it was."""

    def is_carried(node: Reached) -> bool:
        if type(node.value) is Variable or isinstance(node.value, type):
            now = node.anatomy.contents(node.value).named
            changed = {name for name, x in node.contents.named.items() if now.get(name) is not x}
            return changed <= _carried(node).keys()
        if type(node.value) is FunctionType:
            return replica.stale.keys().isdisjoint(map(id, node.contents.items))
        return type(node.value) is not CellType

    return type(function) is FunctionType and all(map(is_carried, replica.stale.values()))


def _is_variable(node: Reached) -> bool:
    return type(node.value) in (Variable, CellType)


def _described(node: Reached) -> str:
    name = node.name.lstrip(".")
    return f"`{name}`" if name else f"a {type(node.value).__name__}"
