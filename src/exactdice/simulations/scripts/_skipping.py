"""Leaving out a statement of a script that depends on an unknown, where nothing is lost by that."""

import ast
from collections.abc import Callable
from typing import Any

from exactdice.simulations.abstractions import Provenance, Undecided, Unknown
from exactdice.simulations.core import Signal
from exactdice.simulations.draws import Drew
from exactdice.simulations.lowering import Op, names_in, nodes
from exactdice.simulations.runtime import Frame, Machine
from exactdice.simulations.scripts._carried import Carried, TrialNumber
from exactdice.simulations.scripts._effects import Surroundings, is_record, sampled
from exactdice.simulations.scripts._marks import Numbered
from exactdice.simulations.snapshots import Cell, is_array

Decide = Callable[[Undecided | Drew, ast.stmt, Frame], Unknown | None]
"""What a statement's variables are given if it is left out, or None to try the one round it."""


def rescuer(machine: Machine, decide: Decide) -> Callable[[Signal], bool]:
    def rescue(signal: Signal) -> bool:
        if not isinstance(signal, (Undecided, Drew)):
            return False
        for depth in reversed(range(machine.floor, len(machine.frames))):
            frame = machine.frames[depth]
            for span in frame.program.code.statements:  # An inner one comes first.
                is_running = span.start <= frame.pc < span.end
                if is_running and (unknown := decide(signal, span.node, frame)) is not None:
                    machine.drop_frames(depth + 1)
                    _assign(frame, span.node, unknown)
                    frame.pc = span.end
                    if isinstance(span.node, ast.Return):
                        machine.give_back(unknown)
                    return True
        return False

    return rescue


def _assign(frame: Frame, node: ast.stmt, unknown: Unknown) -> None:
    code, program = frame.program.code, frame.program
    scope = program.namespace.lowering.scopes.of(program.definition.node)
    for name in names_in([node], ast.Store):
        binding = None if name in scope.globals else code.variables.get(name)
        if binding is None and name in scope.bound | scope.globals:
            program.namespace.cell(name).value = unknown
        elif binding is not None and not binding.in_cell:
            frame.values[binding.register] = unknown
        elif binding is not None and type(cell := frame.values[binding.register]) is Cell:
            cell.value = unknown


def _is_even(cells: Any) -> bool:
    """Whether a list has one number throughout, as if it were ready for the trials to fill."""
    items = cells.tolist() if is_array(cells) else cells
    is_flat = type(items) is list and {int, float}.issuperset(map(type, items))
    return is_flat and len(set(items)) == 1


def in_a_trial(error: Undecided, node: ast.stmt, frame: Frame) -> Unknown | None:
    """A trial may keep a record, and may use its number to fill a list or to take samples."""
    names, running = Surroundings.of_frame(frame), frame.program.code.nodes[frame.pc]
    if is_record(node, names):
        return error.value.derived()
    if isinstance(running, nodes.Apply) and running.op in (Op.SET_ITEM, Op.GET_ITEM):
        holder, key = (frame.values[register] for register in running.operands[:2])
        stores = running.op is Op.SET_ITEM or (
            isinstance(node, ast.AugAssign)
            and names.value_of(getattr(node.target, "value", None)) is holder
        )
        stores |= _is_even(holder)
        is_new = running.op is Op.SET_ITEM and type(holder) is dict and not holder
        if (
            stores
            and type(key) is TrialNumber
            and (type(holder) is list or is_array(holder) or is_new)
        ):
            raise Numbered(holder, "filled")
    if error.value.cause.provenance is not Provenance.TRIAL_NUMBER or not (
        lists := sampled(node, names)
    ):
        return None
    for values in lists:
        if type(values) is not Carried:
            raise Numbered(values, "sampled")
    return error.value.derived()
