"""One call of a user's function on an unknown, and the indexes that the call stands for."""

from typing import NamedTuple, NoReturn

from exactdice.errors import InputError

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


class Unfollowable(BaseException):
    """Ends a run. `except Exception` lets it pass, and a run remembers it even if it is caught."""


class Run:
    """One call of the function: the indexes that it still stands for, and those set aside."""

    def __init__(self, indexes: Progression) -> None:
        self.indexes, self.set_aside = indexes, list[Progression]()
        self.refusal, self.endless, self._splits = "", False, 0
        self.equality_tests = 0
        self.over = False  # Set once the function has returned, as it may have kept the unknown.

    def refuse(self, deed: str, *, endless: bool = False) -> NoReturn:
        """`deed` completes "the function ...". `endless` says that it went on splitting."""
        if self.over:
            raise unfollowable("keeps the outcome for use after it has returned")
        if not self.refusal:
            self.refusal, self.endless = deed, endless
        raise Unfollowable(deed)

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
