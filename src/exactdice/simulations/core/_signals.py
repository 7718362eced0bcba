"""The exceptions that steer a run. None is an `Exception`, so simulated code cannot catch one."""

from collections.abc import Callable
from typing import NamedTuple

from exactdice.errors import SimulationError


class Place(NamedTuple):
    """A line of the user's source."""

    file: str
    line: int
    text: str = ""

    def __str__(self) -> str:
        return f"{self.file}, line {self.line}"

    def error(self, reason: str, remedy: str) -> SimulationError:
        quoted = f" (`{self.text}`)" if self.text else ""
        return SimulationError(f"{self}{quoted}: {reason}", remedy=remedy)


class Signal(BaseException):
    """The base of them all."""


class Refusal(Signal):
    """What cannot be done exactly. It reaches the caller as a `SimulationError`.

    Without a `place`, it gets that of the line that is running.
    """

    def __init__(self, reason: str, remedy: str, place: Place | None = None) -> None:
        self.reason, self.remedy, self.place = reason, remedy, place

    def error(self, otherwise: Place) -> SimulationError:
        return (self.place or otherwise).error(self.reason, self.remedy)


def not_covered(what: str, remedy: str = "Write it with plain functions and loops") -> Refusal:
    return Refusal(f"{what} is not covered", remedy)


class Refinement(Signal):
    """The code reads something that the states leave out. After `apply`, search again."""

    def __init__(self, apply: Callable[[], None] = lambda: None) -> None:
        self.apply = apply


class StartOver(Signal):
    """The `Settings` have changed, so the code must be lowered and run afresh."""


class Suspend(Signal):
    """Stop here, and make a state of the frames as they stand."""


class Overrun(Signal):
    """One run has used up the budget of work, in a loop or in recursion."""

    def __init__(self, *, recursion: bool = False) -> None:
        self.recursion = recursion
        self.place: Place | None = None
