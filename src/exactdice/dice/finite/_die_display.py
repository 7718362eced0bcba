"""A die as a short `repr`, and as a table in a notebook."""

from collections.abc import Sequence
from typing import Any

from exactdice.arithmetic import INTEGERS, brief, brief_literal
from exactdice.dice.shared import Vector, Weights, as_vector, names_in
from exactdice.rendering import distribution_html

_REPR_OUTCOMES = 12
_REPR_LENGTH = 400
_ROWS = 40


def die_repr(weights: Weights, outcomes: Sequence[Any]) -> str:
    """The call that makes the die, or for a large one its size and range."""
    if len(outcomes) <= _REPR_OUTCOMES and weights.ring.bits(weights.total) < 4000:
        of, total, ring = weights.in_lowest_terms()
        shown = of if ring is INTEGERS else {x: ring.value(w, total) for x, w in of.items()}
        pairs = ", ".join(f"{brief_literal(x)}: {brief(shown[x])}" for x in outcomes)
        if len(pairs) <= _REPR_LENGTH:
            return f"Die({{{pairs}}})"
    first, last = brief(outcomes[0])[:80], brief(outcomes[-1])[:80]
    return f"<Die: {len(outcomes):,} outcomes, from {first} to {last}>"


def in_parts(outcomes: Sequence[Any]) -> tuple[tuple[str, ...], dict[Any, tuple[Any, ...]]] | None:
    """If the outcomes are vectors: the names of their parts, and each one's counts, ascending."""
    if not all(type(x) is Vector or (type(x) is int and x == 0) for x in outcomes):
        return None
    names = names_in(map(as_vector, outcomes))
    counts = {x: tuple(as_vector(x)[name] for name in names) for x in outcomes}
    return (names, dict(sorted(counts.items(), key=lambda pair: pair[1]))) if names else None


def die_html(weights: Weights, outcomes: Sequence[Any]) -> str:
    """Every outcome of a small die; the likeliest stretch of a large one."""
    weight_of, total, ring = weights
    names, counts = in_parts(outcomes) or ((), {})
    shown, note = list(counts) or outcomes, None
    if len(outcomes) > _ROWS:
        mode = (
            max(outcomes, key=weights.integers().__getitem__) if ring is INTEGERS else outcomes[0]
        )
        start = min(max(outcomes.index(mode) - _ROWS // 2, 0), len(outcomes) - _ROWS)
        shown = outcomes[start : start + _ROWS]
        if names:  # Vectors lie in no one stretch.
            likeliest = outcomes
            if ring is INTEGERS:
                likeliest = sorted(outcomes, key=weights.integers().__getitem__, reverse=True)
            shown = sorted(likeliest[:_ROWS], key=counts.__getitem__)
        note = f"{_ROWS} of {len(outcomes):,} outcomes are shown. items() gives them all."
    rows = [(counts.get(x, x), ring.value(weight_of[x], total)) for x in shown]
    return distribution_html(rows, note, names)
