"""A front end for simulations: Python that draws with `random`, turned into states and moves."""

from exactdice.simulations._exact import exact, exact_without
from exactdice.simulations._tallies import solve_call, solve_script, tallies

__all__ = ["exact", "tallies"]
