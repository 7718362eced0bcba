"""The search through a simulation's states, and the distribution that it gives."""

from exactdice.simulations.solving._attempts import attempted, refined, solved
from exactdice.simulations.solving._distributions import distribution
from exactdice.simulations.solving._failures import failed
from exactdice.simulations.solving._outcomes_of_runs import Slot, outcome
from exactdice.simulations.solving._search import Cases, Ending, Search
