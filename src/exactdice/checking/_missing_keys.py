"""Telling a None that a function means from the None of a lookup that failed.

`chances.get` answers None for a label that it lacks, and so does any function built on it. That is
no request to pass over the row. A lookup hashes its key, and one that succeeds finds it equal to
another. So the function is given a label that notes both.
"""

from collections.abc import Callable, Container
from fractions import Fraction
from typing import Any


def is_missing(function: Callable[[Any], object], label: int | Fraction | str) -> bool:
    """Whether the function, which gives None for this label, looks it up and never finds it.

    >>> is_missing({1: 5}.get, 2), is_missing({2: None}.get, 2), is_missing(lambda n: None, 2)
    (True, False, False)
    """
    owner = getattr(function, "__self__", None)
    if getattr(function, "__name__", "") == "get" and isinstance(owner, Container):
        return label not in owner  # It may not hash, as a pandas Series does not.
    events: set[str] = set()

    def hashed(_: object) -> int:
        events.add("sought")
        return hash(label)

    def equals(_: object, other: object) -> bool:
        if is_equal := bool(label == other):
            events.add("found")
        return is_equal

    watched = type("Label", (type(label),), {"__hash__": hashed, "__eq__": equals})
    try:
        # A cache misses too, but only the first time.
        answers = [function(watched(label)) for _ in range(2)]
    except Exception:  # It tells the two types of label apart, so it is no plain lookup.
        return False
    return events == {"sought"} and all(answer is None for answer in answers)
