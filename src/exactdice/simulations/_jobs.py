"""`Job`: a script, a call in one, or a function, with what it is given, and ways to solve it."""

import ast
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from exactdice.errors import InputError
from exactdice.simulations._exact import definition_of
from exactdice.simulations.abstractions import Options
from exactdice.simulations.core import Place
from exactdice.simulations.loading import Module, Simulation
from exactdice.simulations.lowering import Definition
from exactdice.simulations.runtime import Frame, Function, Program
from exactdice.simulations.scripts import Finder, Prompts, Replies, SolvedLoop, uncalled_games
from exactdice.simulations.solving import attempted, solved
from exactdice.simulations.transcripts import Listener, OneTrial, Transcriber, Transcript, finished


class ScriptSolution(NamedTuple):
    loops: list[SolvedLoop]
    transcript: Transcript | None
    draws: list[tuple[Place, str, list[str]]]
    """(line, function, ranges) for each draw that a run has made."""
    roundings: list[Place]
    """The lines at which Python's rounding of floats has changed a decision."""


@dataclass(frozen=True)
class Job:
    """With a path, `call` is an expression to solve in place of the script's top level."""

    subject: Path | Callable[..., object]
    arguments: Sequence[object] = ()
    options: Options = field(default_factory=dict)
    call: str | None = None
    replies: Replies | None = None
    words: Sequence[str] | None = None
    progress: bool = False

    def tallies(self) -> ScriptSolution:
        def work(simulation: Simulation) -> list[SolvedLoop]:
            first = self._first_frame(simulation)
            return Finder(simulation, self.progress, self._prompts()).run(first)

        return self._solution(work)

    def distribution(self) -> ScriptSolution:
        """That of what the call returns."""

        def work(simulation: Simulation) -> list[SolvedLoop]:
            result = solved(simulation, self._first_frame(simulation), self.progress)
            return [SolvedLoop(simulation.place, {self._expression()[0]: result}, [])]

        return self._solution(work)

    def transcript(self, listener: Listener | None = None) -> ScriptSolution | None:
        """It is None for a call that makes one trial."""

        def work(simulation: Simulation) -> Transcript:
            first, replies = self._first_frame(simulation), self.replies or Replies()
            is_call = self.call is not None
            run = Transcriber(simulation, self.progress, replies, listener, needs_trials=is_call)
            run.transcribe(first)
            if is_call and not run.ledger.has_samples:
                raise OneTrial
            return finished(run)

        try:
            return self._solution(work)
        except OneTrial:
            return None

    def uncalled(self) -> dict[str, list[str]]:
        """The functions of a script that draw and that nothing calls, with what each needs."""
        assert isinstance(self.subject, Path)
        found: dict[str, list[str]] = {}

        def work(simulation: Simulation) -> list[SolvedLoop]:
            found.update(uncalled_games(self._defined(simulation)))
            return []

        self._solution(work)
        return found

    def _prompts(self) -> Prompts | None:
        return None if self.replies is None else Prompts(self.replies)

    def _expression(self) -> tuple[str, ast.Lambda]:
        text = (self.call or "").strip()
        text += "()" * text.isidentifier()
        try:
            node = ast.parse(f"lambda: ({text}\n)", mode="eval").body
        except (SyntaxError, ValueError):
            node = None
        if not isinstance(node, ast.Lambda):
            raise InputError(
                f"{self.call!r} is not a Python call", remedy='write it like "play(5)"'
            )
        return text, node

    def _defined(self, simulation: Simulation) -> Function:
        assert isinstance(self.subject, Path)
        script = simulation.script(self.subject, "<script>", shares_all=True)
        Finder(simulation, self.progress, self._prompts()).define(script)
        return script

    def _first_frame(self, simulation: Simulation) -> Frame:
        if not isinstance(self.subject, Path):
            return simulation.call_on_copies(self.subject, self.arguments, self.options)
        if self.call is None:
            return simulation.first_frame(simulation.script(self.subject), (), {})
        definition, script = (
            Definition(self._expression()[1], "<lambda>"),
            self._defined(simulation),
        )
        assert isinstance(script.program.namespace, Module)
        module = simulation.module_of(script.program.namespace.names, "--call")
        call = Function(Program(definition, module, simulation.machine.root))
        return simulation.first_frame(call, (), {})

    def _solution(self, work: Callable[[Simulation], Any]) -> ScriptSolution:
        subject = self.subject
        place = Place(str(subject), 1) if isinstance(subject, Path) else definition_of(subject)

        def noted(simulation: Simulation) -> ScriptSolution:
            machine = simulation.machine
            machine.draws = {}
            simulation.give_arguments(place.file, self.words)
            found = work(simulation)
            draws = [(at, name, list(ranges)) for (at, name), ranges in machine.draws.items()]
            draws.sort(key=lambda draw: (draw[0].order(), draw[1]))
            loops, transcript = ([], found) if isinstance(found, Transcript) else (found, None)
            return ScriptSolution(
                loops, transcript, draws, sorted(machine.roundings, key=Place.order)
            )

        return attempted(noted, place, has_trials=True, distributions=_distributions)


def _distributions(solution: ScriptSolution) -> Iterator[object]:
    """What must not depend on the order of a set. The order of the printed figures may."""
    tables: Iterable[dict[str, Any]] = (loop.tallies for loop in solution.loops)
    if (transcript := solution.transcript) is not None:
        yield sorted(str(transcript).splitlines())
        tables = [transcript.histograms]
    for table in tables:
        for name in sorted(table):
            yield from (name, table[name])
