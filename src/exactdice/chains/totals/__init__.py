"""The distribution of a chain's steps, or of its total reward."""

from exactdice.chains.totals._linear import Linear, as_linear, filled, is_numeric, linear_parts
from exactdice.chains.totals._potentials import Gains, falling_nodes, potentials
from exactdice.chains.totals._running_sums import RunningSum
from exactdice.chains.totals._total_laws import FallingTotal, Total, total_of
