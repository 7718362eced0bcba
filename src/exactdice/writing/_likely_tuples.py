"""The likely tuples of a `Joint`, which has endlessly many, for tables and pictures."""

import math
from fractions import Fraction
from itertools import product
from typing import Any

from exactdice.arithmetic import Exact
from exactdice.chains import Joint
from exactdice.dice import symbols_of
from exactdice.errors import InputError
from exactdice.writing._columns import columns, named, reach, start_for, stop_for

REMAINDER = "any other"
"""The label of the last row of a table, which holds the tuples that are not listed."""

_MOST_TUPLES = 2500  # Each is a question of its own.
_SHOWN = Fraction(99, 100)


def likely_tuples(joint: Joint) -> dict[tuple[Any, ...], Exact]:
    """The chance of each possible tuple in which no count lies past its own 99% quantile."""
    sizes = {len(x) if isinstance(x, tuple) else 0 for x in joint._counted.results.values()}
    if 0 in sizes:
        joint.marginal(0)  # It says what to do about a result that is no tuple.
    if len(sizes) > 1:
        raise InputError("the results differ in length", remedy="return the same parts every time")
    parts = [_likely(joint.marginal(place)) for place in range(*sizes)]
    _require_few(math.prod(map(len, parts)))
    return {outcome: chance for outcome in product(*parts) if (chance := joint.prob(outcome))}


def _likely(part: Any) -> list[Any]:
    """A part's outcomes, without any tails."""
    if isinstance(part, Joint):
        raise InputError("a part is itself a tuple with a count", remedy="return one flat tuple")
    if symbols_of(part):
        raise InputError("symbols leave open where to stop", remedy="give them values with subs")
    dice = [x for _, x in named(part)]
    stop = stop_for(dice, None, _SHOWN)
    start = start_for(dice, stop, _SHOWN)
    _require_few(0 if stop is None else reach(dice, start, stop))
    return columns(dice, "probability", start, stop).outcomes


def _require_few(tuples: int) -> None:
    if tuples > _MOST_TUPLES:
        raise InputError(
            f"this would need over {_MOST_TUPLES:,} cells",
            remedy="narrow the counts with given, or show each marginal by itself",
        )
