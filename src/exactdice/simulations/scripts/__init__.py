"""Whole scripts: finding their loops of trials, and what one trial adds to each tally."""

from exactdice.simulations.scripts._finder import Finder, SolvedLoop
