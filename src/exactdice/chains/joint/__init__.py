"""`Joint`: a result that is made of a chain's ending and its counts."""

from exactdice.chains.joint._joint import Joint, result_of, totals_by_ending
