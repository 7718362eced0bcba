"""Running lowered code: frames on a stack of our own, and the one gate to native code."""

from exactdice.simulations.runtime._attributes import Settable, get_attribute
from exactdice.simulations.runtime._builtin_models import BUILTINS
from exactdice.simulations.runtime._caches import Cached
from exactdice.simulations.runtime._callables import Function, Generator
from exactdice.simulations.runtime._catalogue import (
    AS_IS,
    SILENT,
    Unmodelled,
    name_of,
    native,
    progress_bar,
)
from exactdice.simulations.runtime._fusion import require_no_short_cut
from exactdice.simulations.runtime._gate import CLASS_MODELS, Native, call_natively
from exactdice.simulations.runtime._iteration import Counting
from exactdice.simulations.runtime._linking import Entered, link
from exactdice.simulations.runtime._machine import Machine, Overloads
from exactdice.simulations.runtime._op_table import ARITHMETIC, OPERATIONS
from exactdice.simulations.runtime._operators import arithmetic
from exactdice.simulations.runtime._programs import UNBOUND, Frame, Namespace, Program
from exactdice.simulations.runtime._statements import require_followable
