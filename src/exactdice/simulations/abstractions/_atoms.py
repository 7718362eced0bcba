"""Atoms: values that cannot change, and of which any equal one of the same kind will do."""

from collections.abc import Hashable, Iterable
from enum import Enum
from fractions import Fraction
from itertools import groupby
from types import WrapperDescriptorType
from typing import Any

from exactdice.simulations.abstractions._floats import Tagged
from exactdice.simulations.core import current
from exactdice.simulations.snapshots import is_numpy_scalar

_FLAT = frozenset({int, str})
_COMPARISONS = ("__eq__", "__lt__", "__gt__")
_SIMPLE = frozenset({int, str, bool, type(None), Fraction, bytes})


class Atom:
    """The base of our own atoms."""

    __slots__ = ()


def is_atom(value: Any) -> bool:
    kind = type(value)
    if kind in _SIMPLE:
        return True
    if issubclass(kind, tuple) and not issubclass(kind, Enum):
        is_plain = kind is tuple or not (_compares_itself(kind) or kind.__dictoffset__)
        return (
            is_plain
            and kind.__qualname__ not in current().identified
            and all(map(is_atom, tuple.__iter__(value)))
        )
    if issubclass(kind, float):
        return (kind is float or issubclass(kind, Tagged) or is_numpy_scalar(kind)) and bool(
            value == value
        )
    return issubclass(kind, (Enum, Atom)) or is_numpy_scalar(kind)


def _compares_itself(kind: type) -> bool:
    return any(type(getattr(kind, x)) is not WrapperDescriptorType for x in _COMPARISONS)


def has_own_order(atom: Any) -> bool:
    """Whether the user's code compares it, so that it may tie with another, or beat in a ring."""
    if issubclass(type(atom), Enum) and _compares_itself(type(atom)):
        return True
    return issubclass(type(atom), tuple) and any(map(has_own_order, tuple.__iter__(atom)))


def are_atoms(values: Iterable[object]) -> bool:
    return all(map(is_atom, values))


def identity(value: Any) -> Hashable:
    """A key that is the same for values that nothing tells apart."""
    kind = type(value)
    if kind is int or kind is str:
        return value  # type: ignore[no-any-return]
    if kind is tuple and _FLAT.issuperset(map(type, value)) and not current().identified:
        return (value,)
    if (kind.__base__ is object and kind.__dictoffset__) or not is_atom(value):
        return None, id(value)
    if issubclass(kind, tuple):
        return kind, tuple(map(identity, tuple.__iter__(value)))
    key: tuple[object, ...] = kind, value, value.exact if issubclass(kind, Tagged) else None
    return key


def grouped(values: Iterable[object]) -> list[list[Any]]:
    groups: dict[Hashable, list[object]] = {}
    for _, same in groupby(values, id):
        stretch = list(same)
        groups.setdefault(identity(stretch[0]), []).extend(stretch)
    return list(groups.values())


def has_no_ties(values: list[object]) -> bool:
    """Whether these are atoms whose sorted order does not depend on the order that they are in."""
    if _FLAT.issuperset(map(type, values)):
        return True
    is_plain = are_atoms(values) and not any(map(has_own_order, values))
    return is_plain and len({*values}) == len(grouped(values))
