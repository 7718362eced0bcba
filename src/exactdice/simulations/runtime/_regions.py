"""Parts of a function that are run apart, on a copy of its frame, to see what they do."""

from collections.abc import Callable, Hashable
from fractions import Fraction

from exactdice.arithmetic import is_formula
from exactdice.errors import ExactDiceError
from exactdice.simulations.abstractions import (
    PendingDraw,
    Pile,
    Row,
    Uniform,
    are_atoms,
    decided,
    draw_of,
    identity,
    is_atom,
    mapped,
    plain_type_of,
    put_off,
    without_skips,
)
from exactdice.simulations.core import WHOLE, Abstraction, Overrun, Refusal, Site
from exactdice.simulations.draws import LONGEST_LIST, exact_weights
from exactdice.simulations.lowering import nodes, registers_in
from exactdice.simulations.runtime._machine import Machine
from exactdice.simulations.runtime._programs import Frame, Program
from exactdice.simulations.snapshots import Freezer

_MOST_RUNS, _MOST_CHOICES = 3000, 24


def _copy(frame: Frame, pc: int, region: nodes.JumpTarget) -> Frame:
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
            machine.nested(copy := _copy(frame, start, join))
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


def read_by_pass(program: Program, pc: int) -> list[int]:
    """The registers from outside that one pass of the comprehension at `pc` reads."""
    every, like = program.code.nodes, program.code.nodes[pc]
    assert isinstance(like, nodes.LikePasses)
    ends = [
        i for i, x in enumerate(every) if isinstance(x, nodes.RegionEnd) and x.name is like.start
    ]
    read = {register for node in every[like.start.pc : ends[0] + 1] for register in node.reads()}
    return [register for register in registers_in(program.liveness.before[pc]) if register in read]


def like_passes(machine: Machine, like: nodes.LikePasses, read: list[int]) -> object:
    """The list of a comprehension whose passes are independent, or None if it needs its loop.

    One pass is run on every sequence of choices. If it changes anything, or gives anything but
    atoms, the comprehension is a loop from then on.
    """
    frame, site = machine.frames[-1], machine.site_here()
    source = frame.values[like.source]
    if site.level is WHOLE or machine.searching or machine.gap is not None:
        return None
    if type(source) is Row and source.is_lazy() and Uniform not in map(type, source.items.slots):
        source = source.items
    if type(source) is range:
        if not (like.repeats and source[1:] and not source[LONGEST_LIST:]):
            return None
    elif type(source) is not Pile or source.is_decided():
        return None
    if not machine.settings.allows(Abstraction.PILES):
        return None
    if machine.streams.fresh:
        machine.streams.use_fresh()
    for register in read:
        frame.values[register] = decided(frame.values[register])
    held = [frame.values[register] for register in read]
    try:
        surroundings = Freezer(machine.heap).snapshot(held)
    except Refusal:
        site.keep(WHOLE)
    laws: dict[Hashable, object] = site.memo.setdefault(surroundings, {})
    # Deciding the items may decide a lazy value that a pass reads.
    may_change = type(source) is Pile and not are_atoms(held)

    def is_unchanged() -> bool:
        return Freezer(machine.heap).snapshot(held) == surroundings

    def law(item: object) -> object:
        if not is_atom(item) or (may_change and not is_unchanged()):
            site.keep(WHOLE)
        if (key := identity(item)) not in laws:
            laws[key] = _law(machine, like, item, site, is_unchanged)
        return laws[key]

    if type(source) is Pile:
        return mapped(source, law, site)
    pile = without_skips(Pile([law(0)] * len(source), shuffled=True))
    return pile if PendingDraw in map(type, pile.slots) else pile.slots


def _law(
    machine: Machine,
    like: nodes.LikePasses,
    item: object,
    site: Site,
    is_unchanged: Callable[[], bool],
) -> object:
    frame = machine.frames[-1]

    def one_pass() -> object:
        copy = _copy(frame, like.start.pc, like.start)
        copy.values[like.item] = item
        return machine.nested(copy)

    values: list[object] = []
    chances: list[object] = []
    rescue, machine.rescue, ways = machine.rescue, None, machine.apart(one_pass)
    try:
        for value, top, bottom in ways:
            is_long = (
                len(values) > _MOST_RUNS or machine.made > _MOST_CHOICES or machine.gap is not None
            )
            if is_long or not is_atom(value) or machine.closable or not is_unchanged():
                site.keep(WHOLE)
            values.append(value)
            chances.append(
                top / bottom if is_formula(top) or is_formula(bottom) else Fraction(top, bottom)
            )
    except ExactDiceError:
        raise
    except (Exception, SystemExit, Overrun, Refusal):
        site.keep(WHOLE)
    finally:
        ways.close()
        machine.rescue = rescue
    return draw_of(zip(values, exact_weights(chances), strict=True))
