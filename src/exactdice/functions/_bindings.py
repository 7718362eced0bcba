"""`EarlyBound`: a function that goes on seeing what it reads as it was, for work that is put off.

It records all that the function can reach. If any of that has changed when the function is next
needed, a replica is made from the record. The user's own objects are never touched.
"""

from collections.abc import Callable, Iterable
from types import CellType, FunctionType
from typing import Any

from exactdice.errors import InputError
from exactdice.functions._anatomy import Contents, NoReplicaError, Pickled, Variable
from exactdice.functions._reach import Reach, Reached
from exactdice.functions._replicas import Past, Replica, same_contents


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
            if id(self._start) in replica.stale:
                raise self._lost()
            try:
                self.function = replica.of(self.function)
            except NoReplicaError:
                raise self._lost() from None
            if not _only_global_data(past, replica):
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
        """A function pickles by its name, so the data in the globals that it reads go with it."""
        self.refresh()
        data = {key: _as_data(node.contents) for key, node in self._globals().items()}
        return _unpickled, (self._pickled, self._start, data)

    def _globals(self) -> dict[tuple[str, str], Reached]:
        return {
            (str(node.value.namespace.get("__name__")), node.value.name): node
            for node in self._mutable
            if type(node.value) is Variable
        }


def _unpickled(
    function: Callable[..., Any], start: object, data: dict[tuple[str, str], bytes | None]
) -> EarlyBound:
    import pickle

    bound = EarlyBound(function, start)
    for key, node in bound._globals().items():
        if (pickled := data.get(key)) and pickled != _as_data(node.contents):
            node.contents.named.update(pickle.loads(pickled))
    return bound


def _as_data(variable: Contents) -> bytes | None:
    """A variable as a pickle, if it holds plain data, whose copy is as good as itself."""
    reach = Reach(variable.named.values())
    plain = not reach.generators and not any(map(callable, variable.named.values()))
    if plain and all(map(_is_data, reach.nodes.values())):
        pickled = Pickled().contents(variable.named).items[0]
        return pickled if type(pickled) is bytes else None
    return None


def _is_data(node: Reached) -> bool:
    kind = type(node.value)
    is_collection = issubclass(kind, (tuple, list, dict, set, frozenset))
    return is_collection or type(node.anatomy) is Pickled or hasattr(kind, "_held")


def _only_global_data(past: Past, replica: Replica) -> bool:
    """Whether the function as it is, with the data of its globals, is the function as it was."""

    def is_carried(node: Reached) -> bool:
        if type(node.value) is Variable:
            return id(node.value) not in past.changed or _as_data(node.contents) is not None
        if type(node.value) is FunctionType:
            return replica.stale.keys().isdisjoint(map(id, node.contents.items))
        return _is_data(node)

    return all(map(is_carried, replica.stale.values()))


def _is_variable(node: Reached) -> bool:
    return type(node.value) in (Variable, CellType)


def _described(node: Reached) -> str:
    name = node.name.lstrip(".")
    return f"`{name}`" if name else f"a {type(node.value).__name__}"
