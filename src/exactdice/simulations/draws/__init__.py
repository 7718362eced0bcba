"""The ideal draws. Each is recognised by the object that is called, whatever its name."""

from exactdice.simulations.draws._batches import Batch, batch_of
from exactdice.simulations.draws._choosing import LONGEST_LIST, exact_weights
from exactdice.simulations.draws._dealers import OWN_SEED, Dealer, Draw, Drew, Maker, Wait
from exactdice.simulations.draws._recognition import MODULES, global_streams, modelled, stream_of
from exactdice.simulations.draws._scipy_draws import SCIPY_LAWS, scipy_law
