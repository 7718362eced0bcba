"""The count of some faces in a pool whose dice may be unbounded."""

import operator
from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from typing import Any, cast

from exactdice.dice.finite import Die, Distribution, die_of
from exactdice.dice.pools._parts import Kept, Part, Rolls, face_counts, has_unbounded
from exactdice.dice.pools.methods import _statistics
from exactdice.dice.shared import chosen, refuse_numerals
from exactdice.dice.unbounded import Unbounded
from exactdice.errors import InputError


def pool_count(parts: Sequence[Part], which: Any) -> Die:
    """How many dice show a face, one of some faces, or a face for which a predicate holds."""
    endless = [part for part in parts if has_unbounded(part)]
    if not endless:
        return die_of(_statistics.count(parts, which))
    test = counted(parts, which)
    finite = die_of(_statistics.count([part for part in parts if not has_unbounded(part)], test))
    return reduce(operator.add, [_of_unbounded(part, test) for part in endless], finite)


def counted(parts: Sequence[Part], which: Any) -> Callable[[Any], Any]:
    """The test for the faces that `pool_count` counts."""
    if not any(map(has_unbounded, parts)):
        return chosen(face_counts(parts), which).__contains__
    if callable(which):
        return cast("Callable[[Any], Any]", which)
    faces = list(which) if isinstance(which, Iterable) and not isinstance(which, str) else [which]
    refuse_numerals(faces, [0])
    return faces.__contains__


def _of_unbounded(part: Part, test: Callable[[Any], Any]) -> Die:
    """A keep is counted with its dice capped where all higher totals count alike."""
    if isinstance(part, Rolls):
        return part.size @ Die(part.die.map(lambda total: 1 if test(total) else 0))
    assert isinstance(part, Kept)
    rolls, *others = part.parts
    if not others and isinstance(rolls, Rolls):
        die = rolls.die
        for side in (test, lambda total: not test(total)):
            if not die.prob(side):
                return Die([0 if side is test else part.size])
            if isinstance(some := die.given(side), Die):
                cap = _next_outcome(die, some.outcomes()[-1])
                capped = part._replace(parts=(Rolls(die.capped(cap), rolls.size),))
                return die_of(_statistics.count([capped], test))
    raise InputError(
        "kept unbounded dice are counted exactly when they are identical, and all totals past some "
        "point count alike",
        remedy="Otherwise cap them first, as in x.capped(100), which changes the answer",
    )


def _next_outcome(die: Distribution, last: int) -> int:
    """The least outcome above `last`, or else `last`."""

    def beyond(total: int) -> bool:
        return total > last

    if not die.prob(beyond):
        return last
    rest = die.given(beyond)
    return cast(int, rest._ends()[0] if isinstance(rest, Unbounded) else Die(rest).outcomes()[0])
