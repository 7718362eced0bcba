"""Loading the user's functions, objects and files into a machine, as copies."""

from exactdice.simulations.loading._command_line import GIVE_ARGUMENTS
from exactdice.simulations.loading._loaded_simulation import Simulation
from exactdice.simulations.loading._modules import Module, ModuleView
