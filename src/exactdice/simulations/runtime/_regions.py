"""Parts of a function that are run apart, on a copy of its frame, to see what they do."""

from exactdice.simulations.abstractions import decided, plain_type_of, put_off
from exactdice.simulations.core import Site
from exactdice.simulations.lowering import nodes, registers_in
from exactdice.simulations.runtime._machine import Machine
from exactdice.simulations.runtime._programs import Frame


def region_frame(frame: Frame, pc: int, region: nodes.JumpTarget) -> Frame:
    made = Frame(frame.program, frame.values.copy(), pc)
    made.region = region
    return made


def arms_are_idle(machine: Machine, branch: nodes.Branch, site: Site) -> bool:
    """Whether neither way from a branch does anything, so that its test need not be decided.

    Each may give a plain value, of one type. That is then put off.
    """
    frame, join = machine.frames[-1], branch.join
    assert join is not None
    live = frame.program.liveness.before
    later = registers_in(live[join.pc])

    kinds: dict[int, type] = {}
    for register in registers_in(live[frame.pc]):
        frame.values[register] = decided(frame.values[register])

    def run_both() -> None:
        for start in (frame.pc + 1, branch.to.pc):
            machine.nested(copy := region_frame(frame, start, join))
            for register in later:
                if (value := copy.values[register]) is not frame.values[register]:
                    kind = kinds.setdefault(register, plain_type_of(value))
                    is_plain = kind is plain_type_of(value) and kind in (str, int, float, bool)
                    if frame.program.code.names[register] or not is_plain:
                        raise ValueError

    if not machine.leaves_alone(run_both, [frame.values[x] for x in registers_in(live[frame.pc])]):
        return False
    for register, kind in kinds.items():
        frame.values[register] = put_off(kind, site, [frame.values[branch.source]])
    return True
