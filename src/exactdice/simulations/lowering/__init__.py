"""The user's source, lowered to typed nodes that drop nothing. `nodes` says what a program is."""

from exactdice.simulations.lowering import _nodes as nodes
from exactdice.simulations.lowering._dataflow import (
    Liveness,
    TailCall,
    live_contents,
    live_registers,
    registers_in,
    tail_of,
)
from exactdice.simulations.lowering._emitter import FileLowering
from exactdice.simulations.lowering._function_source import source_of
from exactdice.simulations.lowering._name_scopes import Comprehension, dotted, names_in, parameters
from exactdice.simulations.lowering._nodes import Binding, Code, Definition, Loop, Op
from exactdice.simulations.lowering._optional_passes import Fold
from exactdice.simulations.lowering._statement_lowering import lowered
