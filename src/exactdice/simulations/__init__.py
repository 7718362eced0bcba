"""A front end for simulations: Python that draws with `random`, turned into states and moves."""

from exactdice.simulations._exact import exact, exact_without
from exactdice.simulations._jobs import Job, ScriptSolution
from exactdice.simulations._tallies import tallies
from exactdice.simulations._transcript import transcript
from exactdice.simulations.scripts import NothingDrawn, Replies
from exactdice.simulations.transcripts import (
    Margins,
    PrintedLine,
    Transcript,
    lines_of,
    margin_of,
)

__all__ = ["Transcript", "exact", "tallies", "transcript"]
