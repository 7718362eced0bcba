"""Whole scripts: finding their loops of trials, and what one of them adds to each tally."""

from exactdice.simulations.scripts._carried import (
    ONE_TRIAL,
    Appended,
    Carried,
    ExtendedResults,
    Joined,
    LeftOver,
    Tally,
    TallyArray,
    TrialNumber,
    trial_number,
)
from exactdice.simulations.scripts._changes import Changes, left_over
from exactdice.simulations.scripts._effects import Effects, Surroundings
from exactdice.simulations.scripts._finder import (
    LONG_LOOP,
    Entry,
    Finder,
    NothingDrawn,
    SolvedLoop,
    Unsolved,
)
from exactdice.simulations.scripts._keyed_tallies import KeyedTallies
from exactdice.simulations.scripts._marks import Mark, Marks
from exactdice.simulations.scripts._passes import Passes
from exactdice.simulations.scripts._prompts import Prompts, Replies
from exactdice.simulations.scripts._running_values import Recording, TallyRead, evaluated
from exactdice.simulations.scripts._stop_rules import Stopping
from exactdice.simulations.scripts._trial import Trial
from exactdice.simulations.scripts._uncalled_games import uncalled_games
