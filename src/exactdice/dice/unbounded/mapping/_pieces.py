"""A user's function on all the outcomes of a law, as finitely many pieces.

On each piece the function is constant or linear. Short pieces take plain calls, so there it may do
anything. The others are found with a `SymbolicInt`, and checked against plain calls, which shows up
a function that remembers its calls.
"""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

from exactdice.arithmetic import Weight, brief
from exactdice.dice.finite import Distribution
from exactdice.dice.unbounded.laws import Law
from exactdice.dice.unbounded.mapping._plus_dice import PlusDice
from exactdice.dice.unbounded.mapping._progressions import (
    INDEX,
    MOST_PERIOD,
    Narrowing,
    Progression,
    unfollowable,
)
from exactdice.functions import (
    ROUNDING,
    Follower,
    SymbolicInt,
    Unfollowable,
    holds_stand_in,
    is_stand_in,
)
from exactdice.kernels.series import Sections
from exactdice.limits import require_memory, table_bytes

_SHORT = 256
_PLACES_CHECKED = (0, 1, 2, 3, 17, 258, 4099, 1_000_003)


class Affine(NamedTuple):
    """The result `slope * i + offset` at the index i, plus a roll of any `dice`."""

    slope: int | Fraction
    offset: int | Fraction
    dice: Distribution | None = None


class Side:
    """The outcomes `origin + stride * i`, for i from `first`, each with the law's chance of i."""

    def __init__(self, law: Law, origin: int, stride: int, first: int) -> None:
        self.law, self.origin, self.stride = law, origin, stride
        last = law.grid().last
        self.indexes = Progression(first, 1, None if last is None else last + 1 - first)

    def outcome(self, index: int) -> int:
        return self.origin + self.stride * index

    @cached_property
    def sections(self) -> Sections:
        return Sections(self.law.series())

    def chance(self, indexes: Progression) -> tuple[Weight, Weight]:
        """The chance of some indexes, as a numerator and a denominator."""
        start, step, size = indexes
        if size is not None:
            (a, b), (c, d) = (
                self.chance(Progression(i, step, None)) for i in (start, indexes.at(size))
            )
            return a * d - c * b, b * d
        if step == 1:
            top, bottom = self.law.at_most(start - 1)
            return bottom - top, bottom
        (top, scale), polys = self.sections.top(start, step), self.law.series().polys
        return polys.at_one(top), polys.at_one(self.sections.bottom(step)) * scale

    def possible(self, indexes: Progression) -> Iterator[tuple[int, tuple[Weight, Weight]]]:
        """Those of finitely many indexes that can happen, each with its chance."""
        assert indexes.size is not None
        require_memory(table_bytes(indexes.size, indexes.size), "listing these outcomes")
        if (end := indexes.at(indexes.size - 1) + 1) <= 32 * indexes.size:
            self.law.running_totals(end)
        chances = ((i, self.law.exactly(i)) for i in range(indexes.start, end, indexes.step))
        return (pair for pair in chances if pair[1][0])

    def trimmed(self, indexes: Progression) -> Progression:
        """Endlessly many indexes from the first that can happen, to the last if there is one."""
        top, bottom, polys = self.sections.section(indexes.start, indexes.step)
        if not top:
            return indexes._replace(size=0)
        size = None if polys.degree(polys.gcd(top, bottom)) < polys.degree(bottom) else 1
        size = size and polys.degree(top) - polys.degree(bottom) + 1
        return indexes._replace(size=size).rest(min(polys.terms(top)))


class Piece(NamedTuple):
    """Some indexes, their chance, which is not 0, and the result on them."""

    indexes: Progression
    chance: tuple[Weight, Weight]
    result: Any
    """An `Affine` only if the indexes are endless."""


def pieces(f: Callable[[Any], Any], side: Side) -> list[Piece]:
    """Every outcome of a side that can happen, in one piece each."""
    waiting, found, runs = [side.indexes], list[Piece](), 0
    follower = Follower(f)
    while waiting:
        indexes = waiting.pop()
        if indexes.size is None or indexes.size > _SHORT:
            if (runs := runs + 1) > 2 * MOST_PERIOD:
                raise unfollowable(f"splits the outcomes into over {2 * MOST_PERIOD:,} cases")
            run = Narrowing(indexes)
            result = _followed(follower, side, run)
            run.refusal = run.refusal or _disagreement(f, side, run.indexes, result)
            if run.endless and indexes.size is None:
                raise unfollowable(run.refusal)
            if not run.endless:
                waiting += run.set_aside
                indexes = run.indexes
            if not run.refusal and not (type(result) is Affine and indexes.size):
                if (chance := side.chance(indexes))[0]:
                    found.append(Piece(indexes, chance, result))
                    size = table_bytes(len(found) + len(waiting), side.law.ring.bits(chance[1]))
                    require_memory(8 * size, "listing these cases", "Use smaller constants")
                continue
            if indexes.size is None and (indexes := side.trimmed(indexes)).size is None:
                f(side.outcome(indexes.start))  # An error of the function's own is raised as it is.
                raise unfollowable(run.refusal)
        for index, chance in side.possible(indexes) if indexes.size else ():
            found.append(Piece(Progression(index, 1, 1), chance, f(side.outcome(index))))
    return found


def _followed(follower: Follower, side: Side, run: Narrowing) -> Any:
    """The result on the indexes that the run ends with, unless it ends with a refusal."""
    try:
        result = follower(run, SymbolicInt(run, side.origin, {INDEX: side.stride}))
        number, dice = (result.number, result.dice) if type(result) is PlusDice else (result, None)
        if type(number) is SymbolicInt:
            number.require_oracle(run)
            result = Affine(number.terms[INDEX], number.constant, dice)
        elif is_stand_in(result):
            run.refuse(ROUNDING)
        elif holds_stand_in(result):
            run.refuse("returns the outcome inside a tuple or another container")
    except Unfollowable:
        if not run.refusal:  # It belongs to a function that has called this one.
            raise
        return None
    except Exception as error:
        run.refusal = run.refusal or f"needs a plain int, or it raises {type(error).__name__}"
        return None
    finally:
        run.over = True
    return result


def _disagreement(f: Callable[[Any], Any], side: Side, indexes: Progression, result: Any) -> str:
    """What plain calls show to be wrong with a result, if anything."""
    first, gap = side.outcome(indexes.start), side.stride * indexes.step
    dice = result.dice if type(result) is Affine else result
    # Dice may be slow to make and to compare.
    for place in _PLACES_CHECKED[: 2 if isinstance(dice, Distribution) else None]:
        if indexes.size is None or place < indexes.size:
            outcome, expected = first + gap * place, result
            if type(result) is Affine:
                expected = result.slope * indexes.at(place) + result.offset
                expected = expected if dice is None else expected + dice
            try:
                plain = f(outcome)
            except Exception as error:
                return f"raises {type(error).__name__} for {brief(outcome)}"
            alike = isinstance(plain, Distribution) == isinstance(expected, Distribution)
            if holds_stand_in(plain) or not (alike and (plain is expected or plain == expected)):
                return (
                    f"gives another result for a plain {brief(outcome)}, so it remembers its calls"
                )
    return ""
