"""The oracle for an unbounded die: the indexes that one call of a function stands for.

The outcome is linear in an index that ranges over a progression. When a comparison or a remainder
does not come out alike for all of them, the progression is narrowed to a part on which it does, and
the other parts are set aside for calls of their own.
"""

import math
import operator
from fractions import Fraction
from typing import Any, NamedTuple, NoReturn

from exactdice.dice.finite import Distribution
from exactdice.dice.unbounded.mapping._plus_dice import PlusDice
from exactdice.errors import InputError
from exactdice.functions import Comparison, Oracle, SymbolicInt

INDEX = "index"
MOST_SPLITS = 20_000
MOST_PERIOD = 100_000

_LOOPING = "as a loop does that runs longer the larger the outcome is"
_REMEDY = (
    "On an unbounded die it may compare the outcome with constants, add them, multiply by them, "
    "and take // and % by them. Anything else needs a branch with finitely many outcomes, as in "
    "f(n) if 0 <= n <= 100 else 0, or a cut such as x.clip(0, 100), which changes the answer"
)


class Progression(NamedTuple):
    """`size` indexes, or endlessly many, from `start` and `step` apart."""

    start: int
    step: int
    size: int | None

    def at(self, place: int) -> int:
        return self.start + self.step * place

    def rest(self, place: int) -> "Progression":
        """All but the first `place` indexes."""
        return Progression(self.at(place), self.step, self.size and self.size - place)


class Narrowing(Oracle):
    """One call of the function: the indexes that it still stands for, and those set aside."""

    def __init__(self, indexes: Progression) -> None:
        self.indexes, self.set_aside = indexes, list[Progression]()
        self.endless, self._splits = False, 0
        self.over = False  # Set once the function has returned, as it may have kept the outcome.

    def holds(self, test: Comparison, number: SymbolicInt) -> bool:
        slope, offset = number.terms[INDEX], number.constant
        start, step, size = indexes = self.indexes
        if size != 1:
            root, rest = divmod(-(slope * start + offset), slope * step)
            if test not in (operator.eq, operator.ne):
                self.cut(root + bool(rest or test(0, 0) != test(slope, 0)))
            elif not rest and root + 1 == size:
                self.keep(indexes._replace(size=root), indexes.rest(root))
            elif not rest:
                self.cut(root + 1)
        return test(slope * self.indexes.start + offset, 0)

    def remainder(self, number: SymbolicInt, divisor: int | Fraction) -> Any:
        slope, offset = number.terms[INDEX], number.constant
        start, step, size = indexes = self.indexes
        quotient, rest = divmod(slope * start + offset, divisor)
        if size and quotient == math.floor(
            Fraction(slope * indexes.at(size - 1) + offset, divisor)
        ):
            return SymbolicInt(self, offset - quotient * divisor, number.terms, Fraction)
        if (period := Fraction(slope * step, divisor).denominator) > 1:
            self.thin(period)
        return rest

    def plus(self, number: SymbolicInt, other: object) -> Any:
        if type(other) is PlusDice:
            return other + number
        return PlusDice(number, other) if isinstance(other, Distribution) else NotImplemented

    def refuse(self, deed: str, *, endless: bool = False) -> NoReturn:
        """`endless` says that the function went on splitting."""
        if self.over:
            raise unfollowable("keeps the outcome for use after it has returned")
        self.endless = self.endless if self.refusal else endless
        super().refuse(deed)

    def keep(self, kept: Progression, *others: Progression) -> None:
        self._splits += 1
        if self._splits > MOST_SPLITS or self.over:
            deed = f"compares the outcome with over {MOST_SPLITS:,} numbers in turn, {_LOOPING}"
            self.refuse(deed, endless=True)
        self.indexes = kept
        self.set_aside += others

    def cut(self, place: int) -> None:
        """Set the first `place` indexes aside, unless that is none or all of them."""
        indexes = self.indexes
        if place > 0 and (indexes.size is None or place < indexes.size):
            self.keep(indexes.rest(place), indexes._replace(size=place))

    def thin(self, period: int) -> None:
        """Keep every `period`-th index, and set each other residue class aside."""
        start, step, size = self.indexes
        classes = period if size is None else min(period, size)
        if step * classes > MOST_PERIOD:
            deed = f"takes // or % by more than {MOST_PERIOD:,} in all, which is the limit"
            self.refuse(deed + f", {_LOOPING}" * (step > period), endless=True)
        self.keep(
            *(
                Progression(start + step * r, step * period, size and -((r - size) // period))
                for r in range(classes)
            )
        )


def unfollowable(deed: str) -> InputError:
    cause = f"this function cannot be followed for every outcome at once: it {deed}"
    return InputError(cause, remedy=_REMEDY)
