"""A loop that goes on until a tally reaches a bound, as in `while hits < 100`.

The number T of passes is then a stopping time. By Wald's identity, E[sum of T gains] = E[T] E[gain]
for every tally. If the counter rises by 0 or by one fixed step, it stops at a known value, which
gives E[T]. Otherwise it overshoots, and only the ratios of tallies are known, in the limit.
"""

import math
import operator
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import NamedTuple

from exactdice.simulations.lowering import Code, Loop, nodes
from exactdice.simulations.scripts._running_values import Expression

_LARGEST_EXACT_DENOMINATOR = 2**20


class Exit(NamedTuple):
    """A branch, one arm of which leaves the loop."""

    when: bool
    """The truth on which it leaves."""
    leaving: int
    staying: int
    is_last: bool
    """Whether the rest of a pass does nothing."""
    is_first: bool
    """Whether nothing comes before it."""


class StopRule(NamedTuple):
    exit: Exit
    test: Expression

    def leaves(self, gap: Fraction) -> bool:
        """`gap` is the left side of the test less its right."""
        test: Callable[[Fraction, int], bool] = self.test.function
        return test(gap, 0) == self.exit.when


class Stopping(NamedTuple):
    """How a loop ends. `passes` is their mean number, or None if the bound is unknown."""

    passes: Fraction | None
    is_exact: bool
    is_fixed: bool
    """Whether every pass adds the same to the counter."""
    is_regular: bool
    """Whether the counter stops at a known value."""
    bound: Fraction = Fraction(0)
    """How far the counter has to go."""


def exit_at(code: Code, pc: int, loop: Loop) -> Exit | None:
    branch = code.nodes[pc]
    if not isinstance(branch, nodes.Branch) or loop not in branch.loops:
        return None
    arms = {branch.when: branch.to.pc, not branch.when: pc + 1}
    rests = {truth: _rest_of_pass(code, start, loop) for truth, start in arms.items()}
    stays = {truth: any(_ends_pass(x, loop) for x in rest) for truth, rest in rests.items()}
    if stays[True] == stays[False]:
        return None
    idle = (nodes.Jump, nodes.LoopMark, nodes.RegionEnd)
    is_last = all(x.shown or isinstance(x, idle) for x in rests[stays[True]])
    before = code.nodes[loop.top.pc : pc]
    is_first = all(x.line == branch.line or isinstance(x, idle) for x in before)
    return Exit(stays[False], arms[stays[False]], arms[stays[True]], is_last, is_first)


def _ends_pass(node: nodes.Node, loop: Loop) -> bool:
    return isinstance(node, nodes.PassEnd) and node.loop is loop


def _rest_of_pass(code: Code, start: int, loop: Loop) -> list[nodes.Node]:
    """The nodes of the loop that can run from `start` on, before the next pass."""
    reached = [start]
    for pc in reached:  # The list grows as it is read.
        if loop in (node := code.nodes[pc]).loops and not _ends_pass(node, loop):
            following = [x.pc for x in node.jumps()] + [pc + 1] * node.falls_through
            reached += [x for x in following if x not in reached]
    return [code.nodes[pc] for pc in reached if loop in code.nodes[pc].loops]


def stopping(
    rule: StopRule, gap: Fraction | None, gains: Mapping[Fraction, Fraction], *, is_prompt: bool
) -> Stopping | None:
    """`gains` has the chance of each amount that a pass adds to `gap`. None if it may not end.

    The rule `is_prompt` if it is tested after every gain.
    """
    steps = [gain for gain in gains if gain]
    if not steps or min(steps) < 0 < max(steps):
        return None
    mean = sum(gain * chance for gain, chance in gains.items())
    step, is_fixed = min(steps, key=abs), len(gains) == 1
    is_regular = len(steps) == 1 and (is_prompt or is_fixed or rule.exit.is_first)
    if not is_regular and rule.test.function in (operator.eq, operator.ne):
        return None
    is_exact = is_regular and (rule.exit.is_last if is_prompt else rule.exit.is_first)
    if gap is None:
        return Stopping(None, is_exact, is_fixed, is_regular)
    near = max(math.floor(-gap / step), 1)
    count = next((k for k in (1, near, near + 1) if rule.leaves(gap + k * step)), None)
    if count is None or (rule.exit.is_first and not is_prompt and rule.leaves(gap)):
        return None
    is_exact &= not any(_LARGEST_EXACT_DENOMINATOR % x.denominator for x in (step, gap))
    return Stopping(count * step / mean, is_exact, is_fixed, is_regular, abs(count * step))
