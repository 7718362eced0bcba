"""Functions: their scope and depth, their calls on dice, and those that are built in."""

from exactdice.anydice_language.calls._built_ins import LIBRARY
from exactdice.anydice_language.calls._dynamic_scope import Uses
from exactdice.anydice_language.calls._function_calls import call, evaluated, names_read
from exactdice.anydice_language.calls._run_state import (
    DefinedFunction,
    Expression,
    RunState,
    Statement,
    Variables,
)
