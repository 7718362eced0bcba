"""`Die`, and the algorithms on finitely many outcomes."""

from exactdice.dice.finite._comparisons import extreme_weights, of_signs
from exactdice.dice.finite._die import Die, Distribution, Finite, Result, Rolled, die_of, rolled
from exactdice.dice.finite._die_display import in_parts
from exactdice.dice.finite._die_functions import P, apply, d, difference_sign, joint, require_rolls
from exactdice.dice.finite._die_queries import raw_moment
from exactdice.dice.finite._operations import added, dice_counts, require_powers, sum_of_rolls
from exactdice.dice.finite._rerolls import (
    SET_TIMES,
    EndlessError,
    conditioned,
    exploded,
    rerolled,
    restricted,
)
from exactdice.dice.finite._vectors import part_reader
