"""Python's operators, where they must know about lazy values and exact floats."""

import operator
from collections import Counter
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from exactdice.arithmetic import is_sympy, to_sympy
from exactdice.functions import in_range
from exactdice.limits import require_memory
from exactdice.simulations.abstractions import (
    Count,
    Label,
    Row,
    Tagged,
    as_text,
    exact_number,
    for_library,
    identity,
    is_atom,
    is_float,
    is_lazy,
    is_set,
    is_unknown,
    note_rounding,
    percent_formatted,
    plain_type_of,
    required_exact,
    with_exact,
    wrapped_set,
)
from exactdice.simulations.core import Abstraction, Refusal, current, not_covered
from exactdice.simulations.draws import Dealer
from exactdice.simulations.snapshots import is_array, is_value

Binary = Callable[[Any, Any], object]
_SETTLED = frozenset({int, bool, str, list, tuple, Fraction, Count})
_SEQUENCES = (list, tuple, str, bytes)
_KEYS: type = type({}.keys())
_MANY_CONSTANTS = 10_000
_SMALLER = "Use smaller numbers"


def arithmetic(function: Binary, in_place: Binary | None = None) -> Binary:
    """`function`, or with `in_place` its augmented form."""
    guard, native = _GUARDS.get(function), in_place or function

    def operate(a: object, b: object) -> object:
        if guard and (found := guard(a, b, in_place is not None)) is not NotImplemented:
            return found
        if in_place and is_array(a) and not is_unknown(b):
            b = for_library(b)
        result = native(a, b)
        kind = type(result)
        if kind in _SETTLED:
            return result
        if issubclass(kind, float):
            is_plain = all(is_value(x) or issubclass(type(x), Tagged) for x in (a, b))
            return with_exact(function, result, a, b) if is_plain else result  # type: ignore[arg-type]
        if (is_float(a) or is_float(b)) and is_sympy(result):
            return function(*(to_sympy(required_exact(x)) if is_float(x) else x for x in (a, b)))
        return wrapped_set(result) if kind is set else result

    return operate


def _adding(a: object, b: Any, in_place: bool) -> object:
    """A plain list would let a lazy one make a new list of the two."""
    if in_place and type(a) is list and is_lazy(b):
        a.extend(b)
        return a
    return NotImplemented


def _repeating(a: Any, b: Any, in_place: bool) -> object:
    for items, times in ((a, b), (b, a)):
        if type(items) in _SEQUENCES and type(times) is int:
            require_memory(len(items) * times * 8, f"this {type(items).__name__}", _SMALLER)
    return NotImplemented


def _raising(a: object, b: object, in_place: bool) -> object:
    if type(a) is int and type(b) is int and abs(a) > 1:
        require_memory(a.bit_length() * b, "this power", _SMALLER)
    return NotImplemented


def _shifting(a: object, b: object, in_place: bool) -> object:
    return _raising(2, b, in_place)


def _formatting(a: object, b: object, in_place: bool) -> object:
    if type(a) is not str:
        return NotImplemented
    return as_text(percent_formatted if current().keeps_text() else operator.mod, a, b)


_GUARDS: dict[object, Callable[[Any, Any, bool], object]] = {
    operator.add: _adding,
    operator.mul: _repeating,
    operator.pow: _raising,
    operator.lshift: _shifting,
    operator.mod: _formatting,
}


def unary(function: Callable[[Any], Any]) -> Callable[[object], object]:
    def operate(value: object, /) -> object:
        result = function(value)
        return with_exact(function, result, value) if is_float(value) else result

    return operate


def comparison(test: Binary) -> Binary:
    def compare(a: object, b: object) -> object:
        result = test(a, b)
        if (
            type(result) is not bool
            and is_sympy(result)
            and getattr(result, "is_Relational", False)
        ):
            raise not_covered(
                "a comparison of a symbol with a number", "Compare it only with random()"
            )
        is_noted = (is_float(a) or is_float(b)) and current().draws is not None
        if is_noted and None not in (exact := (exact_number(a), exact_number(b))):
            note_rounding(result, test(*exact))
        return result

    return compare


def contains(item: Any, container: Any) -> bool:
    if type(item) is Label and (type(container) in (list, tuple, range) or is_set(container)):
        constants = container.members() if is_set(container) else container
        if type(constants) is range and constants[_MANY_CONSTANTS:]:
            item.plain()
        if constants and not any(map(is_lazy, constants)):
            return item.is_among(constants)
    if issubclass(type(item), Count):
        kind = type(container)
        if kind is range and item.plain_type is int:
            return in_range(item, container)
        if is_set(container):
            return not item.is_outside(container.members())
        if kind in (dict, Counter, _KEYS) or (
            kind in (list, tuple) and {int}.issuperset(map(type, container))
        ):
            return not item.is_outside(container)
    return (for_library(item) if is_array(container) else item) in container


def get_item(container: Any, key: Any) -> object:
    if is_array(container):
        return container[for_library(key)]
    if (
        issubclass(type(key), Count)
        and type(container) in (dict, Counter)
        and key.is_outside(container)
    ):
        if type(container) is dict:
            raise KeyError(key)
        return 0
    return container[key]


def set_item(container: Any, key: object, value: object) -> None:
    if is_array(container):
        key, value = for_library(key), for_library(value)
    container[key] = value


def is_same(a: Any, b: Any) -> object:
    """`a is b`. The states keep no identity for values that cannot change, until it is asked."""
    if is_unknown(a) or is_unknown(b):
        return (a if is_unknown(a) else b).derived()
    if a is None or b is None:
        return a is b
    kind, run = plain_type_of(a), current()
    if kind is not plain_type_of(b):
        return False
    if is_lazy(a) or is_lazy(b):
        if a is not b and not (a if is_lazy(a) else b).can_change:
            for_library([a, b])
        return (a.items if type(a) is Row else a) is (b.items if type(b) is Row else b)
    if kind is Dealer:
        raise not_covered("`is` on two generators", "Keep a name or a number beside each")
    if issubclass(kind, tuple) and not (kind.__qualname__ in run.identified or kind.__dictoffset__):
        if not (is_atom(a) and is_atom(b)) or identity(a) == identity(b):
            run.settings.give_up(Abstraction.INTERNING, kind.__qualname__)
    elif a is not b and is_value(kind(a) if kind is float else a) and a == b:
        raise Refusal(
            f"`is` compares two equal values of type {kind.__name__}, which Python may or may not "
            "have made one object",
            "Write == in its place",
        )
    return a is b
