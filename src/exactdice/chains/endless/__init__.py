"""The questions that only some states decide, so that a chain may have endlessly many."""

from exactdice.chains.endless._chance_bounds import chance_bounds
from exactdice.chains.endless._many_steps import ManySteps, is_small, is_worth_solving
