"""Judging one figure against an exact value."""

from exactdice.checking.verdicts._check import check
from exactdice.checking.verdicts._forms import judge_text
from exactdice.checking.verdicts._sampling import simulation, simulation_of
from exactdice.checking.verdicts._verdict import Verdict, clipped
