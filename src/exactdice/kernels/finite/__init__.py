"""Algorithms on finitely many outcomes: sums, keeps, patterns, sweeps and folds."""

from exactdice.kernels.finite._binomial import confidence_interval, likely_counts
from exactdice.kernels.finite._deals import hand_sum, hypergeometric
from exactdice.kernels.finite._draw_weights import (
    binomial_weight,
    first_in_hand,
    hand_shares,
    mixed_draw,
    whole_weights,
)
from exactdice.kernels.finite._folds import fold_identical, fold_layers, hashable
from exactdice.kernels.finite._keeps import highest_sum, lowest_sum, swept_sum
from exactdice.kernels.finite._kinds_in_hand import kinds_in_hand
from exactdice.kernels.finite._kronecker import Packing
from exactdice.kernels.finite._layers import Layers, Memo
from exactdice.kernels.finite._listing import identical_rolls, swept_rolls
from exactdice.kernels.finite._machines import Transition, machine_weights
from exactdice.kernels.finite._middles import middle_sum, two_positions
from exactdice.kernels.finite._occupancy import occupancy
from exactdice.kernels.finite._patterns import best_sets, largest_sets, longest_runs, set_sizes
from exactdice.kernels.finite._products import product_weights
from exactdice.kernels.finite._sums import (
    compound_sum,
    convolution,
    convolution_power,
    geometric_sum,
)
from exactdice.kernels.finite._sweep import (
    Hands,
    IdenticalDice,
    NestedDice,
    Position,
    Sweepable,
)
