"""Our own small functions, which run as simulated code so that a run can stop inside them."""

import ast
from fractions import Fraction
from typing import Any

from exactdice.simulations.abstractions import (
    Count,
    is_float,
    is_unrounded,
)
from exactdice.simulations.core import SUMMARY, Place, Settings, Site, current
from exactdice.simulations.draws import Draw, Wait
from exactdice.simulations.lowering import Code, Definition, FileLowering, lowered
from exactdice.simulations.runtime._callables import Function
from exactdice.simulations.runtime._programs import Frame, Namespace, Program
from exactdice.simulations.snapshots import Cell

_SOURCE = ast.parse("""
def start(function, arguments, options):
    return function(*arguments, **options)

def adding(total, call):
    return total + call()

def dropping(call):
    call()

def waiting(counted, needed, fails, weights, zero):
    while needed:
        if fails(weights):
            counted += 1
        else:
            needed -= 1
    return zero + counted
""")
_CODES = {
    definition: lowered(definition, FileLowering("", Settings(), is_script=False))
    for definition in (
        Definition(x, x.name) for x in _SOURCE.body if isinstance(x, ast.FunctionDef)
    )
}
_FAILS = Draw("weighted", lambda weights: current().weighted(weights))


class Prelude(Namespace):
    name = ""

    def __init__(self, root: Site) -> None:
        self.start, self.adding, self.dropping, self.waiting = (
            Program(x, self, root) for x in _CODES
        )

    def lowered(self, definition: Definition) -> Code:
        return _CODES[definition]

    def cell(self, name: str) -> Cell:
        raise NotImplementedError

    def place(self, line: int) -> Place | None:
        return None

    def wait(self, draw: Wait) -> tuple[Function, list[object]]:
        """The call that makes a draw which needs a loop."""
        return Function(self.waiting), [
            draw.first,
            draw.successes,
            _FAILS,
            draw.weights,
            draw.kind(0),
        ]

    def without_tail_calls(self, frames: list[Frame]) -> list[Frame]:
        """The frames, without those that only pass on a result, drop it, or add a number to it."""
        merged: list[Frame] = []
        for frame in frames[:-1]:
            tail = None if frame.owner is not None else frame.program.spot(frame.pc, True).tail
            last = merged[-1].program if merged else None
            if tail is None or not (tail.addend is None or _can_regroup(frame.values[tail.addend])):
                merged.append(frame)
            elif tail.dropped:
                merged += [] if last is self.dropping else [self._waiting_frame(self.dropping)]
            elif tail.addend is not None:
                total = frame.values[tail.addend] + (
                    merged.pop().values[0] if last is self.adding else 0
                )
                merged.append(self._waiting_frame(self.adding, total))
        return [*merged, frames[-1]]

    def _waiting_frame(self, program: Program, *given: object) -> Frame:
        program.code.levels[0] = SUMMARY
        frame = Frame(program, [*given, *program.blank[len(given) :]])
        frame.is_waiting = True
        return frame


def _can_regroup(value: Any) -> bool:
    """Whether sums of such numbers are the same in any order."""
    is_exact = issubclass(type(value), (Count, Fraction)) or type(value).__name__ in (
        "int",
        "int64",
    )
    return is_exact or (is_float(value) and is_unrounded(value))
