"""The law of a call, from a search of its own. So each argument is solved once, as in Hansei."""

from collections.abc import Hashable
from fractions import Fraction
from typing import Any

from exactdice.dice import Die
from exactdice.errors import ExactDiceError
from exactdice.kernels.finite import whole_weights
from exactdice.simulations.abstractions import Candidates, Count, PendingDraw, draw_of, is_atom
from exactdice.simulations.core import Abstraction, Unsummarised
from exactdice.simulations.loading import Simulation
from exactdice.simulations.runtime import Frame
from exactdice.simulations.solving._distributions import distribution
from exactdice.simulations.solving._outcomes_of_runs import outcome
from exactdice.simulations.solving._search import Search

_DEEPEST, _MOST_WAITING = 30, 600


class _NoLaw(Exception):
    pass


class _Call(Search):
    """An ending is (the number of a law, 0), or (-1, a count)."""

    takes_lazy_result = True

    def __init__(self, simulation: Simulation, start: Any, depth: int) -> None:
        super().__init__(simulation, start, False)
        self.laws: dict[PendingDraw, int] = {}
        self.nesting = depth

    def result(self, value: Any, frames: list[Frame], counts: list[Count]) -> object:
        if type(value) is Count and value.plain_type is int:
            return -1, outcome(value, self.simulation, counts)
        if type(value) is not Candidates and not is_atom(value):
            raise _NoLaw
        pairs = value.law().items() if type(value) is Candidates else [(value, 1)]
        return self.laws.setdefault(PendingDraw(*zip(*pairs, strict=True)), len(self.laws)), 0

    def summarise(self, call: Unsummarised) -> int:
        if self.nesting == _DEEPEST:
            raise call
        return _solve(self.simulation, call, self.nesting + 1)

    def law(self) -> tuple[tuple[object, ...], list[int], int]:
        endings, laws = distribution(self.explore()), list(self.laws)
        if type(endings) is not Die or any(type(x) is not Fraction for _, x in endings.items()):
            raise _NoLaw
        parts = [laws[n] if n >= 0 else PendingDraw([x], [1]) for (n, x), _ in endings.items()]
        shares = whole_weights(
            [x / sum(p.weights) for (_, x), p in zip(endings.items(), parts, strict=True)]
        )
        found = draw_of(
            (value, share * weight)
            for part, share in zip(parts, shares, strict=True)
            for value, weight in zip(part.values, part.weights, strict=True)
        )
        law = found if type(found) is PendingDraw else PendingDraw([found], [1])
        weights = whole_weights(
            [Fraction(x, total) for total in [sum(law.weights)] for x in law.weights]
        )
        return law.values, weights, sum(weights)


def _solve(simulation: Simulation, call: Unsummarised, depth: int) -> int:
    key: Hashable
    (key, start), summaries = call.start, simulation.machine.heap.summaries
    summaries[key] = None
    try:
        law = (search := _Call(simulation, start, depth)).law()
    except (ExactDiceError, _NoLaw):  # The caller may catch what it raises, or need less of it.
        simulation.settings.give_up(Abstraction.SUMMARIES, call.function)
    finally:
        del summaries[key]
    summaries[key] = law
    return search.budget.spent


def solve_calls(simulation: Simulation, call: Unsummarised) -> int:
    """One that is deep in others is solved first, so that Python's own stack stays short."""
    waiting, work = [call], 0
    while waiting:
        try:
            work += _solve(simulation, waiting[-1], 0)
            waiting.pop()
        except Unsummarised as deeper:
            if len(waiting) * _DEEPEST > _MOST_WAITING:
                simulation.settings.give_up(Abstraction.SUMMARIES, deeper.function)
            waiting.append(deeper)
    return work
