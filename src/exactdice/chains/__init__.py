"""Markov chains that are described by one step, and solved exactly."""

from exactdice.chains._by_node import ByNode
from exactdice.chains._chain import Chain, chain_of, ends_of, origin_of
from exactdice.chains._origins import Origin
from exactdice.chains.joint import Joint, result_of, totals_by_ending
from exactdice.chains.totals import Linear
from exactdice.models import Step

__all__ = ["Chain", "Joint", "Step"]
