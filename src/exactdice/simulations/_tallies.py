"""`tallies`, and what `exactdice solve` asks of a script."""

import ast
import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from exactdice.errors import InputError
from exactdice.simulations._exact import definition_of
from exactdice.simulations.core import Place
from exactdice.simulations.loading import Module, Simulation
from exactdice.simulations.lowering import Definition
from exactdice.simulations.runtime import Function, Program
from exactdice.simulations.scripts import Finder, SolvedLoop
from exactdice.simulations.solving import attempted, solved


class ScriptSolution(NamedTuple):
    loops: list[SolvedLoop]
    draws: list[tuple[Place, str, list[str]]]
    """(line, function, ranges) for each draw that a run has made."""
    roundings: list[Place]
    """The lines at which Python's rounding of floats has changed a decision."""


def tallies(
    simulate: Callable[..., object] | os.PathLike[str],
    /,
    *args: object,
    progress: bool = False,
    **kwargs: object,
) -> list[dict[str, Any]]:
    """What one trial adds to each tally of a script, or of a function that runs its own trials.

    There is one dict for each time that a loop of trials runs. It maps each tally's name to a
    distribution. The code is run, but prints nothing. Trials that depend on each other are a
    `SimulationError`.

    >>> import random
    >>> from exactdice import tallies
    >>> def estimate(games):
    ...     wins = 0
    ...     for _ in range(games):
    ...         if random.randint(1, 6) + random.randint(1, 6) == 7:
    ...             wins += 1
    ...     return wins / games
    >>> tallies(estimate, 100_000)
    [{'wins': Die({0: 5, 1: 1})}]
    """
    if isinstance(simulate, os.PathLike):
        if args or kwargs:
            raise TypeError("a script takes no arguments")
        return [loop.tallies for loop in solve_script(Path(simulate), progress).loops]
    if not callable(simulate):
        raise TypeError('tallies takes a function, or a path: tallies(pathlib.Path("craps.py"))')

    def work(simulation: Simulation) -> list[SolvedLoop]:
        return Finder(simulation, progress).run(simulation.call_on_copies(simulate, args, kwargs))

    return [loop.tallies for loop in _solution(work, definition_of(simulate)).loops]


def solve_script(path: Path, progress: bool = False) -> ScriptSolution:
    def work(simulation: Simulation) -> list[SolvedLoop]:
        return Finder(simulation, progress).run(
            simulation.first_frame(simulation.script(path), (), {})
        )

    return _solution(work, Place(str(path), 1))


def solve_call(path: Path, text: str, progress: bool = False) -> ScriptSolution:
    """The distribution of an expression such as "play(5)", given the script's definitions."""
    try:
        node = ast.parse(f"lambda: ({text.strip()}\n)", mode="eval").body
    except (SyntaxError, ValueError):
        raise InputError(
            f"{text!r} is not a Python call", remedy='write it like "play(5)"'
        ) from None
    assert isinstance(node, ast.Lambda)
    if isinstance(node.body, ast.Name):
        return solve_call(path, f"{text.strip()}()", progress)

    def work(simulation: Simulation) -> list[SolvedLoop]:
        script, machine = simulation.script(path, "<script>", shares_all=True), simulation.machine
        Finder(simulation, progress).define(script)
        assert isinstance(script.program.namespace, Module)
        module = simulation.module_of(script.program.namespace.names, "--call")
        call = Function(Program(Definition(node, "<lambda>"), module, machine.root))
        result = solved(simulation, simulation.first_frame(call, (), {}), progress)
        return [SolvedLoop(simulation.place, {text.strip(): result}, [])]

    return _solution(work, Place(str(path), 1))


def _solution(work: Callable[[Simulation], list[SolvedLoop]], place: Place) -> ScriptSolution:
    def noted(simulation: Simulation) -> ScriptSolution:
        machine = simulation.machine
        machine.draws = {}
        loops = work(simulation)
        draws = sorted((at, name, list(ranges)) for (at, name), ranges in machine.draws.items())
        return ScriptSolution(loops, draws, sorted(machine.roundings))

    return attempted(noted, place, has_trials=True, distributions=_distributions)


def _distributions(solution: ScriptSolution) -> Iterator[object]:
    for loop in solution.loops:
        for name in sorted(loop.tallies):
            yield from (name, loop.tallies[name])
