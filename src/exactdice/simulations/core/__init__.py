"""What every part of a simulation shares: signals, settings, sites, and the choices of a run."""

from exactdice.simulations.core._run import RUN, Console, Run, Streams, current
from exactdice.simulations.core._settings import FOR_LARGE_GAMES, Abstraction, Settings
from exactdice.simulations.core._signals import (
    Overrun,
    Place,
    Refinement,
    Refusal,
    Signal,
    StartOver,
    Suspend,
    Unsummarised,
    listed_lines,
    not_covered,
)
from exactdice.simulations.core._sites import (
    MULTISET,
    SUMMARY,
    WHOLE,
    Fact,
    Site,
    SiteLevel,
    keep_further,
    keep_residue,
    keep_whole,
)
