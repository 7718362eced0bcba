"""The ideal draws. Each is recognised by the object that is called, whatever its name."""

from exactdice.simulations.draws._choosing import LONGEST_LIST, exact_weights
from exactdice.simulations.draws._dealers import Dealer, Draw, Drew, Maker, Wait
from exactdice.simulations.draws._recognition import MODULES, global_streams, modelled, stream_of
