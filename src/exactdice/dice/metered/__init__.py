"""Operations on whole-number dice that draw on a budget of steps, for text that is not trusted.

The limits on memory and states bound one operation. A budget bounds any number of them together.
"""

from exactdice.dice.metered._budget import Budget, long_steps
from exactdice.dice.metered._die_sizes import outcome_count, power_outcome_bits, roll_count
from exactdice.dice.metered._metered_pools import (
    explosion,
    kept,
    listed_rolls,
    ranked,
    require_partial_sums,
    sweep_steps,
)
from exactdice.dice.metered._metered_results import (
    combined,
    compared,
    extreme,
    in_order,
    is_long,
    listed,
    mixed,
    reduced,
)
from exactdice.dice.metered._metered_sums import repeated, rolled_number, scaled, summed
