"""The methods that give a statistic of some parts: the sweep, and the quicker ways round it."""

from exactdice.dice.pools.methods._face_counts import counted, pool_count
from exactdice.dice.pools.methods._pool_sums import pool_sum
from exactdice.dice.pools.methods._pool_sweep import Sweep
from exactdice.dice.pools.methods._statistics import (
    best_set,
    count,
    folded,
    identical,
    largest_set,
    longest_run,
    require_listable,
    roll_count,
    rolls,
    sets,
)
