"""What a run returns, as an outcome of a die."""

from collections import Counter, deque
from dataclasses import dataclass
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from typing import Any

from exactdice.arithmetic import is_sympy, whole_if_possible
from exactdice.dice import ascending, canonical
from exactdice.simulations.abstractions import (
    Count,
    Drifted,
    Frequencies,
    is_float,
    is_lazy,
    is_set,
    plain_type_of,
    required_exact,
)
from exactdice.simulations.core import Refusal
from exactdice.simulations.loading import Simulation
from exactdice.simulations.snapshots import form_of, is_array


@dataclass(frozen=True)
class Slot:
    """The place of a count in an outcome. `number` is its register in the final state."""

    number: int


def outcome(value: Any, simulation: Simulation, counts: list[Count] | None) -> Any:
    """A hashable value of the user's own types. Each count in it is added to `counts`."""
    kind = type(value)
    if kind in (int, bool, str, bytes, type(None)):
        return value
    if kind is Drifted:
        return outcome(value.exact, simulation, counts)
    if issubclass(kind, Count):
        if counts is None:
            return value.plain()
        counts.append(value)
        return Slot(len(counts) - 1)
    if kind is Frequencies:
        return outcome(value.counts, simulation, counts)
    if is_lazy(value):
        return outcome(value.plain(), simulation, counts)
    original = simulation.mirror.originals.get(kind, kind)
    if issubclass(kind, Enum):
        return (
            original(outcome(value.value, simulation, None))
            if value.name not in original.__members__
            else original[value.name]
        )
    if kind.__name__ in ("bool", "bool_"):
        return bool(value)
    if is_sympy(value):
        return canonical(value)
    if (
        number := Fraction(value)
        if kind is Decimal and value.is_finite()
        else required_exact(value)
    ) is not None:
        return whole_if_possible(Fraction(number))
    if issubclass(kind, str):
        return str.__str__(value)[:] if kind is str else "".join(str.__iter__(value))
    if is_set(value):
        return frozenset(outcome(part, simulation, None) for part in value.members())
    if issubclass(kind, dict):
        pairs = {outcome(key, simulation, None): x for key, x in value.items()}
        keys = (kind is Counter and ascending(pairs)) or pairs  # Counters are equal in any order.
        return tuple((key, outcome(pairs[key], simulation, counts)) for key in keys)
    if issubclass(kind, (tuple, list, range, deque)) or (is_array(value) and value.ndim):
        parts = [outcome(part, simulation, counts) for part in value]
        return tuple.__new__(original if hasattr(kind, "_fields") else tuple, parts)
    if is_array(value):
        return outcome(value[()], simulation, counts)
    if (
        original is not kind
        and (form := form_of(kind))
        and original.__hash__ not in (None, object.__hash__)
    ):
        detail, core, _, fields = form.apart(value)
        made = form.start(original, detail, core)
        form.fill(
            made, [], {name: outcome(part, simulation, None) for name, part in fields.items()}
        )
        return made
    what = value if is_float(value) else f"a {plain_type_of(value).__name__}"
    raise Refusal(
        f"the result is {what}, which is no outcome",
        "Return a number, a string, or a tuple of those",
    )
