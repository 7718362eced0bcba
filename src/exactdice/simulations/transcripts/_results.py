"""`Transcript`, and what the end of a script's run makes of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from exactdice.errors import ExactDiceError, SimulationError
from exactdice.simulations.abstractions import Cause, Provenance, Undecided, Unknown
from exactdice.simulations.loading import GIVE_ARGUMENTS
from exactdice.simulations.transcripts._margins import Margins
from exactdice.simulations.transcripts._printout import PrintedLine
from exactdice.simulations.transcripts._transcriber import Transcriber


@dataclass(frozen=True, init=False, eq=False, repr=False)
class Transcript:
    """What a script prints, with each figure made exact. `transcript` makes one.

    `values` has the figures in the order printed, with None for one that has no exact value.
    `histograms` has the distribution of each that the script plots. `errors` says why any figure
    that may have an exact value was not solved.

    >>> import random
    >>> from exactdice import transcript
    >>> def estimate():
    ...     rolls = [random.randint(1, 6) for _ in range(1000)]
    ...     print(rolls[0], rolls.count(6))
    >>> found = transcript(estimate)
    >>> found.values, found.histograms, found.errors
    ((None, Fraction(500, 3)), {}, ())
    """

    _lines: tuple[PrintedLine, ...]
    histograms: dict[str, Any]
    errors: tuple[ExactDiceError, ...]
    values: tuple[Any, ...]

    def __init__(
        self,
        lines: Sequence[PrintedLine],
        histograms: dict[str, Any],
        errors: Sequence[ExactDiceError],
    ) -> None:
        values = tuple(x.value for line in lines for x in line.figures)
        vars(self).update(
            _lines=tuple(lines), histograms=histograms, errors=tuple(errors), values=values
        )

    def __str__(self) -> str:
        return "\n".join(map(Margins().text_of, self._lines))

    __repr__ = __str__


def lines_of(transcript: Transcript) -> Sequence[PrintedLine]:
    return transcript._lines


def finished(run: Transcriber) -> Transcript:
    """If no figure has been solved, the first error is raised."""
    figures = [figure for line in run.printout.lines for figure in line.figures]
    causes = dict.fromkeys(figure.cause for figure in figures if figure.cause is not None)
    errors = [error for cause in causes if (error := _error_of(cause, run)) is not None]
    errors = list({str(error): error for error in errors}.values())
    if not (run.histograms or any(figure.cause is None for figure in figures)):
        for error in [*errors, *(x.error for x in run.unsolved if run.matters(x))]:
            raise error
        if not run.found and not run.strays and run.lacks_arguments():
            raise run.simulation.place.error("the script ends before it draws", GIVE_ARGUMENTS)
        if not run.found:
            raise run.no_trials()
    return Transcript(run.printout.lines, run.histograms, errors)


def _error_of(cause: Cause, run: Transcriber) -> ExactDiceError | None:
    """None for what belongs to one run, as a game that is shown before the trials does."""
    if cause.provenance in (Provenance.ONE_RUN, Provenance.STRAY_DRAW):
        return None
    for unsolved in run.unsolved:
        if unsolved.cause is cause and cause.provenance is Provenance.UNSOLVED:
            return None if unsolved.is_one_game and not run.matters(unsolved) else unsolved.error
    if run.failure is not None and cause.reason == run.failure.cause:
        return run.failure
    error: SimulationError = Undecided(Unknown(cause)).error(run.simulation.place)
    return error
