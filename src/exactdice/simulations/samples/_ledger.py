"""What the values of a sample may ask of the script that is being run, and how they give up."""

from collections.abc import Hashable, MutableMapping, Sequence
from typing import Any, Protocol

from exactdice.errors import ExactDiceError
from exactdice.simulations.abstractions import Cause, Options, Provenance, Unknown
from exactdice.simulations.core import Place, current
from exactdice.simulations.loading import Simulation
from exactdice.simulations.scripts import ONE_TRIAL


class Ledger(Protocol):
    simulation: Simulation
    memo: dict[Hashable, Any]
    """The formulas that have been made, and their laws."""
    populations: MutableMapping[int, Any]
    """Those that exist, by id."""
    reads_limits: bool
    """Whether the search that is under way has used a limit in place of a figure."""
    is_sorting: bool
    """Whether figures with one limit may be put in any order."""
    decided: dict[Place, bool]
    """The lines at which limits have decided something, and whether some were tied."""
    was_close: bool
    """Whether a run could well have decided one the other way. Means are then of no account."""

    def apply(self, name: str, arguments: Sequence[Any], options: Options) -> object:
        """A library's function, such as "numpy.mean", or NotImplemented."""

    def item_of(self, population: Any, index: object) -> object:
        """What a loop reads of a population: by `index`, or through a cursor if that is given."""


def ledger() -> Ledger:
    found: Ledger = getattr(current(), "overloads")  # noqa: B009
    return found


def note_decision(*, is_tie: bool = False, is_close: bool = False) -> None:
    book, run = ledger(), current()
    if run.hidden is None:
        place = run.place()
        book.decided[place] = book.decided.get(place, False) or is_tie
        book.was_close |= is_close


def no_value(reason: str) -> Unknown:
    """A figure that has neither an exact mean nor a limit."""
    return Unknown(Cause(reason, ONE_TRIAL, None, Provenance.ONE_RUN))


def unfollowed(what: str) -> Unknown:
    """A figure that may have one, which is not found."""
    remedy = "Keep a tally of it in the loop of trials"
    return Unknown(Cause(f"{what} is not followed", remedy, current().place()))


def unsolved(error: ExactDiceError) -> Unknown:
    return Unknown(Cause(error.cause, error.remedy, current().place(), Provenance.UNSOLVED))
