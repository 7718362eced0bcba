"""The order of a set. For numbers it follows from how the set was built, which is its history.

For anything else it changes from one process to the next. An order is then supposed, and the
simulation is solved again under others.
"""

import ast
import functools
import itertools
import random
from collections.abc import Callable, Collection, Hashable
from dataclasses import dataclass
from enum import Enum
from numbers import Number
from typing import Any

from exactdice.simulations.core import Refusal, current
from exactdice.simulations.snapshots import Fixed, is_numpy_scalar, parts_of

_LONGEST_HISTORY = 200
_DEEPEST_RANK = 3
_FEW_MEMBERS, _MORE_ORDERS = 4, 19
IN_PLACE = (
    "add",
    "update",
    "intersection_update",
    "difference_update",
    "symmetric_difference_update",
)


@dataclass(frozen=True)
class History(Fixed):
    """The set that `before.method(argument)` leaves or gives. With no `before`, an empty one."""

    method: str = ""
    before: "History | None" = None
    argument: Any = None
    length: int = 0

    def then(self, method: str, argument: Hashable = None) -> "History | None":
        if method == "discard":  # The order of removals leaves no trace.
            if self.method == method and self.before is not None:
                return History(method, self.before, self.argument | {argument}, self.length)
            argument = frozenset([argument])
        length = self.length + 1 + (argument.length if type(argument) is History else 0)
        return History(method, self, argument, length) if length < _LONGEST_HISTORY else None

    def replayed(self) -> Any:
        method, argument = self.method, self.argument
        if self.before is None:
            return set() if argument is None else _display(argument, method == "looped over")()
        made = self.before.replayed()
        if method == "discard":
            for member in argument:
                made.discard(member)
        elif method == "pop":
            made.pop()
        elif method == "from_keys":
            made.update(dict.fromkeys(argument))
        else:
            result = getattr(made, method)(
                argument.replayed() if type(argument) is History else argument
            )
            return made if method in IN_PLACE else result
        return made


@functools.lru_cache(maxsize=256)
def _display(constants: tuple[Any, ...], is_looped_over: bool) -> Callable[[], object]:
    """Python builds a set of constants in a way of its own, so it is asked to."""
    tree: Any = ast.parse("[x for x in {0}]" if is_looped_over else "{0}", mode="eval")
    display = tree.body.generators[0].iter if is_looped_over else tree.body
    display.elts = [ast.Constant(value) for value in constants]
    code = compile(ast.fix_missing_locations(tree), "", "eval")
    return lambda: eval(code, {})


def has_steady_hash(value: Any) -> bool:
    kind = type(value)
    if kind is int:
        return True
    if issubclass(kind, (tuple, frozenset)):
        base: Any = tuple if issubclass(kind, tuple) else frozenset
        return kind.__hash__ is base.__hash__ and all(map(has_steady_hash, base.__iter__(value)))
    is_number = issubclass(kind, Number) or (is_numpy_scalar(kind) and value.dtype.kind == "b")
    return is_number and not issubclass(kind, Enum) and bool(value == value)


def supposed_order(members: Collection[object]) -> list[Any]:
    """Every order of a few. Of more, each member first, then the reverse, then some shuffles."""
    run = current()
    ranks = [_rank(member, _DEEPEST_RANK) for member in members]
    if len(set(ranks)) < len(ranks):
        raise Refusal(
            "the order of a set of like objects is read, and Python does not fix it",
            "Keep them in a list",
        )
    order = [member for _, member in sorted(zip(ranks, members, strict=True), key=lambda x: x[0])]
    run.orders_read[run.place()] = None
    size, number = len(order), run.settings.hash_order
    if size <= _FEW_MEMBERS:
        every = list(itertools.permutations(order))
        run.orders_needed = max(run.orders_needed, len(every))
        return list(every[number % len(every)])
    run.orders_needed = max(run.orders_needed, size + _MORE_ORDERS)
    if number > size:
        return random.Random(number).sample(order, size)
    return order[::-1] if number == size else order[number:] + order[:number]


def _rank(value: Any, depth: int) -> tuple[str, Any]:
    """A key for sorting that is the same in every run."""
    kind = type(value)
    if issubclass(kind, Enum):
        return f"enum {kind.__name__}", value.name
    if issubclass(kind, (str, bytes)) or (has_steady_hash(value) and hasattr(kind, "__float__")):
        return ("text" if issubclass(kind, str) else "bytes" if kind is bytes else "number"), value
    if (
        not issubclass(kind, (tuple, frozenset))
        and (serial := current().serial_number(value)) is not None
    ):
        return "object", serial
    parts = parts_of(value) if depth else None
    held = [*parts.core, *parts.items, *parts.attributes.values()] if parts else []
    ranks = [_rank(part, depth - 1) for part in held if type(part) is not History]
    return f"a {kind.__name__}", tuple(sorted(ranks) if issubclass(kind, frozenset) else ranks)
