"""Pictures of distributions, values, chains, cycles and tables of chances.

They need the `plot` extra. Each function draws on `ax=`, or on a new figure, and returns the
Matplotlib axes.
"""

from exactdice.plot._chain_plot import chain
from exactdice.plot._cycle_plot import cycle
from exactdice.plot._distribution_plot import distribution
from exactdice.plot._joint_plot import joint
from exactdice.plot._matrix_plot import matrix
from exactdice.plot._value_plot import values

__all__ = ["chain", "cycle", "distribution", "joint", "matrix", "values"]
