"""Backward induction across a game's components: each is bounded, solved, or found to be a trap."""

from exactdice._progress import progress_bar
from exactdice.arithmetic import brief
from exactdice.decisions._exact_values import ExactValues
from exactdice.decisions._move_equations import MoveEquations
from exactdice.decisions._positions import BOTH
from exactdice.decisions._strategy_iteration import Solved
from exactdice.decisions._traps import UNDEFINED, Traps
from exactdice.decisions._value_bounds import ValueBounds
from exactdice.errors import InputError
from exactdice.kernels.graphs import components_from
from exactdice.models import Model

_NODES_BETWEEN_REPORTS = 1000


def settle_all(
    equations: MoveEquations, traps: Traps, values: ExactValues, bounds: ValueBounds | None
) -> None:
    """Find the traps, and bounds on all other nodes or, with no `bounds`, their exact values."""
    model, count = equations.model, len(equations.model.states)
    hidden, payoffs = BOTH in model.players, model.payoffs
    done = next_report = 0
    label = "solving (exact)" if bounds is None else "solving (bounds)"
    with progress_bar(model.progress, label, "states", count - 1) as report:
        for members in components_from([0], model.successors, count):
            if (done := done + len(members)) > next_report:
                report(done - 1)
                next_report = done + _NODES_BETWEEN_REPORTS
            node = members[0]
            loop = len(members) > 1 or (node not in payoffs and node in model.successors(node))
            if loop and hidden:
                _refuse_hidden_choices(model, members)
            if bounds is not None and not (loop or traps.signs):
                bounds.settle_node(node)
                continue
            waiting = [members]
            while waiting:  # Each trap that is found splits what is left.
                part = waiting.pop()
                parts = traps.finite_parts(part) if traps.signs else [part]
                if list(map(len, parts)) != [len(part)]:
                    waiting += reversed(parts)
                elif not _settled(parts[0], equations, traps, values, bounds):
                    waiting.append(part)
            if traps.signs:
                traps.spoil(members)
        report(count - 1)


def _settled(
    members: list[int],
    equations: MoveEquations,
    traps: Traps,
    values: ExactValues,
    bounds: ValueBounds | None,
) -> bool:
    """Settle a component of the allowed moves, or else mark some traps in it."""
    node, allowed = members[0], traps.allowed
    if len(members) == 1 and node not in equations.targets(allowed(node)):
        if bounds is None:
            values.solve_node(node, allowed(node))
        else:
            bounds.settle_node(node)
        return True
    if bounds is not None and bounds.settle_loop(members):
        return True
    moves = {n: allowed(n) if bounds is None else bounds.likeliest_first(n) for n in members}
    targets = equations.targets(move for numbers in moves.values() for move in numbers)
    values.solve(set(targets).difference(members))
    if (trouble := values.solve_loop(moves)) is not None:
        error, verdict = trouble
        traps.errors.update(dict.fromkeys(members, error))
        if not isinstance(verdict, Solved):
            traps.signs.update(verdict or dict.fromkeys(members, UNDEFINED))
            return False
    if bounds is not None:
        for member in members:
            bounds.put(member, *values.ratios[member])
    return True


def _refuse_hidden_choices(model: Model, loop: list[int]) -> None:
    for node in sorted(loop):
        if model.players[node] == BOTH:
            raise InputError(
                f"the Simultaneous choice in the state {brief(model.states[node])} lies on a loop, "
                "so the game's value can be irrational, and no fraction would hold it",
                remedy="count the rounds in the state and end the game after so many, which "
                "changes the answer",
            )
