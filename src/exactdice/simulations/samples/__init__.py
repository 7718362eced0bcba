"""The ideal sample: what a script's trials leave, as figures and populations with exact laws."""

from exactdice.simulations.samples._asymptotics import Repetition
from exactdice.simulations.samples._bars import law_of_bars
from exactdice.simulations.samples._drawn_arrays import drawn_at_once
from exactdice.simulations.samples._figure_arrays import FigureArray
from exactdice.simulations.samples._ledger import no_value, unfollowed
from exactdice.simulations.samples._populations import (
    SOME_RESULTS,
    Population,
    RowCursor,
    flattened,
)
from exactdice.simulations.samples._row_sources import SeededStream
from exactdice.simulations.samples._sample_figures import SampleFigure
from exactdice.simulations.samples._sample_ledger import SampleLedger
from exactdice.simulations.samples._sampled_trial import SampledTrial
