"""Following a sum of counts that some loops raise and later or earlier ones lower.

A run is cut into phases, whose loops alternately raise and lower the sum. Once the node at which
each phase begins has been guessed, the phases are independent, and their moves may be made in any
order. So a phase that lowers moves while the sum is positive, and one that raises moves otherwise.
That keeps the sum bounded until one kind is used up, and from then on it can be capped.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from exactdice.arithmetic import INTEGERS
from exactdice.chains.joint._counted import Counted
from exactdice.chains.totals import Gains, RunningSum, falling_nodes, potentials
from exactdice.errors import InputError
from exactdice.kernels.graphs import components
from exactdice.limits import require_states
from exactdice.models import Model, Transitions, ancestors


class _State(NamedTuple):
    phases: tuple[tuple[int, int | None], ...]
    """For each unfinished phase, its node, and the node at which the next phase begins."""
    end: int
    """The run's final node, or 0 until the last phase has finished."""
    sum: Any


_WRONG_GUESS = _State((), 0, 0)


def interleaved(
    counted: Counted, running: RunningSum, cuts: Sequence[Fraction]
) -> tuple[Counted, dict[int, tuple[int, Any]]]:
    """The same runs and, at each new end, the old end and the sum, exact from cut to cut.

    No reward is a die.
    """
    chain, phase = counted.chain, _phases(counted.chain, running)
    top, bottom = max(cuts) + _margin(running, phase, 0), min(cuts) - _margin(running, phase, 1)

    def state_of(phases: tuple[tuple[int, int | None], ...], end: int, total: Any) -> _State:
        kinds = {phase[node] % 2 for node, _ in phases}
        total = total if 1 in kinds else min(total, top)
        return _State(phases, end, total if 0 in kinds else max(total, bottom))

    def rule(state: _State) -> Transitions | None:
        phases, end, total = state
        if not phases:
            return None
        place = next((i for i, (n, _) in enumerate(phases) if phase[n] % 2 == (total > 0)), 0)
        before, (node, goal), after = phases[:place], phases[place], phases[place + 1 :]
        if not (moves := chain.moves(node)):
            following = state_of(before, node, total) if goal is None else _WRONG_GUESS
            return Transitions([(following, 1, 0)], 1, INTEGERS)
        move, edges = chain.transitions(moves[0]), []
        for target, weight, reward in move.edges:
            now = total + running.part.gain(reward) if target in running.live else total
            own = () if target == goal else ((target, goal),)
            is_right = target == goal or phase[target] == phase[node]
            following = state_of(before + own + after, end, now) if is_right else _WRONG_GUESS
            edges.append((following, weight, reward))
        return move._replace(edges=edges)

    starts: list[Any] = []
    for entries in _guesses(chain, phase):
        starts.append((_State(tuple(zip(entries, [*entries[1:], None], strict=True)), 0, 0), 1, 0))
        require_states(len(starts), "this condition")
    model = Model(
        Transitions(starts, len(starts), INTEGERS),
        rule,
        chain.wording,
        label=lambda state: chain.label(state.phases[0][0] if state.phases else state.end),
    ).explore()
    ends = {
        node: (state.end, state.sum)
        for state, node in model.nodes.items()
        if not state.phases and state.end in counted.results
    }
    return Counted(model, {n: counted.results[end] for n, (end, _) in ends.items()}, False), ends


def _phases(chain: Model, running: RunningSum) -> list[int]:
    """Each node's phase, which no move lowers. It is even on rising loops, odd on falling ones."""
    falling, rising = (falling_nodes(_times(running.edges, s), running.order) for s in (1, -1))
    if falling is None or rising is None:
        raise InputError(
            "this condition compares a sum of counts that one loop can both raise and lower, and "
            "its chances need not be fractions",
            remedy="compare each count with a constant",
        )
    phase = [0] * len(chain.states)
    for members in components([chain.successors(node) for node in range(len(phase))])[::-1]:
        number = max(phase[node] for node in members)
        number += members[0] in (rising if number % 2 else falling)
        for node in members:
            for target in (node, *chain.successors(node)):
                phase[target] = max(phase[target], number)
    return phase


def _times(edges: Gains, factor: int) -> Gains:
    return [[(target, factor * gain, None) for target, gain, _ in row] for row in edges]


def _margin(running: RunningSum, phase: list[int], parity: int) -> int:
    """More than the even phases together can lower the sum, or the odd ones can raise it."""
    edges = [row if phase[n] % 2 == parity else [] for n, row in enumerate(running.edges)]
    h = potentials(_times(edges, 1 - 2 * parity), running.order)
    assert h is not None
    return 1 + (max(h) - min(h)) * (max(phase) // 2 + 1)


def _guesses(chain: Model, phase: list[int]) -> Iterator[tuple[int, ...]]:
    """Every list of nodes at which the phases of one run might begin."""
    entries = {t for n, own in enumerate(phase) for t in chain.successors(n) if phase[t] > own}
    sources = {entry: ancestors(chain, [entry]) for entry in sorted(entries)}
    waiting: list[tuple[int, ...]] = [(0,)]
    while waiting:
        yield (guess := waiting.pop())
        last = guess[-1]
        waiting += [(*guess, e) for e in sources if phase[e] > phase[last] and last in sources[e]]
