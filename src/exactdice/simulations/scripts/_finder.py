"""Running a script up to each loop of trials, solving one trial, and going on after the loop."""

import ast
from typing import Any, NamedTuple

from exactdice.errors import ExactDiceError, LimitError, SimulationError
from exactdice.simulations.abstractions import Cause, Pile, Provenance, Undecided, Unknown
from exactdice.simulations.core import Overrun, Place, Refinement, Refusal, StartOver, not_covered
from exactdice.simulations.draws import Drew
from exactdice.simulations.loading import Simulation
from exactdice.simulations.lowering import Loop
from exactdice.simulations.runtime import Entered, Frame, Function
from exactdice.simulations.scripts._carried import ONE_TRIAL, PackOrder
from exactdice.simulations.scripts._effects import Effects, Surroundings, changed_by
from exactdice.simulations.scripts._skipping import in_a_trial, rescuer
from exactdice.simulations.scripts._trial import Trial
from exactdice.simulations.snapshots import Freezer, Replaced, Snapshot, Thawer
from exactdice.simulations.solving import failed

_SOME_TRIALS, _MANY_TRIALS, _LONGER_THAN_A_GAME = 20, 100, 1000
_MOST_STRAY_DRAWS = 60
_STRAY = "this draw is in no loop of trials"
_LEFT_OUT = Cause(
    "this was set by a statement of the script that draws or reads input",
    "Set it inside the function, or give it as an argument",
)


class SolvedLoop(NamedTuple):
    """A loop of trials that has run, and the distribution of what one trial adds to each tally."""

    place: Place
    tallies: dict[str, Any]
    left_out: tuple[str, ...] = ()
    """What the trials change, but not by adding to it."""


class _Entry(NamedTuple):
    loop: Loop
    passes: float
    state: Snapshot | Refusal


class Finder:
    def __init__(self, simulation: Simulation, progress: bool) -> None:
        self.simulation, self.machine, self.progress = simulation, simulation.machine, progress
        self.machine.searching, self.machine.rescue = True, rescuer(self.machine, self._skipped)
        self._found: list[SolvedLoop] = []
        self._strays: list[Refusal] = []
        """The draws outside any loop of trials, as when a script first shows one game."""
        self._entries: dict[Loop, _Entry] = {}
        self._top_level: list[ast.stmt] | None = None
        """The statements of a script that is run only for its definitions."""
        self._doubt: Refusal | None = None
        """Why no more loops can be trusted: a statement that changes something was left out."""

    def _skipped(self, error: Undecided | Drew, node: ast.stmt, frame: Frame) -> Unknown | None:
        names = Surroundings.of_frame(frame)
        if self._top_level is not None:
            return (
                self._left_out(changed_by(node, names), error) if node in self._top_level else None
            )
        if isinstance(error, Drew):
            return None
        if not self.machine.searching:
            return in_a_trial(error, node, frame)
        effects, provenance = Effects(node, names), error.value.cause.provenance
        is_stray = provenance is Provenance.STRAY_DRAW
        if effects.jumps:
            if is_stray or not (
                effects.returns and Effects(frame.program.definition.node, names).draws
            ):
                return None  # The loop round this statement, or the call, is left out.
            effects.jumps = not effects.is_guard  # Trials are reached only if a guard is passed.
        asks_again = type(node) is ast.While and self._found and provenance is Provenance.INPUT
        doubt = Refusal(error.reason, error.remedy, error.place)
        if effects.draws and not is_stray and not asks_again:
            raise doubt
        if effects.writes or effects.jumps:
            self._doubt = self._doubt or doubt
        return error.value.derived()

    def run(self, first: Frame) -> list[SolvedLoop]:
        """Run a frame. Each time that it reaches a draw, a loop round that must be of trials."""
        machine, frames = self.machine, [first]
        while frames:
            try:
                machine.resume(frames)
                break
            except Entered as entered:
                frames = machine.frames.copy()
                try:
                    state: Snapshot | Refusal = self._state(frames, {})
                except Refusal as refusal:
                    state = Refusal(refusal.reason, refusal.remedy, machine.place())
                self._entries[entered.loop] = _Entry(entered.loop, entered.passes, state)
            except Drew as drew:
                if self._doubt is not None:
                    raise self._doubt from None
                loops = [x for own in machine.frames for x in own.program.code.nodes[own.pc].loops]
                entries = [self._entries[loop] for loop in loops if loop in self._entries]
                frames = self._solved(entries) if entries else self._passed_over(drew)
            except SystemExit:
                break
            except (ExactDiceError, KeyboardInterrupt, StartOver):
                raise
            except BaseException as error:
                raise self._error(error) from None
        if not self._found:
            nothing = Refusal("no loop of trials draws anything", ONE_TRIAL, self.simulation.place)
            raise self._doubt or [*self._strays, nothing][0]
        return self._found

    def _error(self, error: BaseException) -> ExactDiceError:
        if isinstance(error, Refinement):
            error = not_covered("this use, outside the trials, of what a draw has left", ONE_TRIAL)
        if isinstance(error, Overrun) and not error.recursion:
            return LimitError(
                f"{error.place}: a loop goes on too long, or for ever", remedy=ONE_TRIAL
            )
        return failed(error, self.machine)

    def _left_out(self, changed: list[object], error: Undecided | Drew) -> Unknown:
        """Put unknowns in place of the objects that a statement, left out, would have changed."""
        simulation, unknown = self.simulation, Unknown(_LEFT_OUT)
        simulation.renew_heap()
        if type(pack := getattr(error, "shuffled", None)) is list:
            simulation.base.replace(pack, _unordered(pack))
        for value in changed:
            simulation.base.replace(value, unknown)
        return unknown

    def _state(self, frames: list[Frame], replaced: Replaced) -> Snapshot:
        for frame in frames:
            frame.is_waiting = frame is not frames[-1]
        return Freezer(self.simulation.base, replaced | self.machine.exposed).snapshot(frames)

    def _with_replaced(self, frames: list[Frame], replaced: Replaced) -> list[Frame]:
        return (
            Thawer().roots(self._state(frames, replaced), self.simulation.base)
            if replaced
            else frames
        )

    def _passed_over(self, drew: Drew) -> list[Frame]:
        """The frames after a draw outside the trials, which no trial may read."""
        self._strays.append(Refusal(_STRAY, ONE_TRIAL, drew.place))
        pack, machine = drew.shuffled, self.machine
        is_known = pack is None or type(pack) in (list, Pile)
        if not drew.is_resumable or not is_known or len(self._strays) > _MOST_STRAY_DRAWS:
            raise self._strays[-1]
        machine.deliver(
            Unknown(Cause(_STRAY, ONE_TRIAL, drew.place, Provenance.STRAY_DRAW))
            if pack is None
            else None
        )
        return self._with_replaced(
            machine.frames.copy(), {} if pack is None else {id(pack): (pack, _unordered(pack))}
        )

    def define(self, script: Function) -> None:
        """Run a script for its definitions, leaving out each top-level statement that draws."""
        node = script.program.definition.node
        self._top_level = node.body if isinstance(node, ast.Module) else []
        try:
            script()
        except (ExactDiceError, KeyboardInterrupt, StartOver):
            raise
        except SystemExit:
            pass
        except BaseException as error:
            raise self._error(error) from None
        self.machine.searching, self.machine.rescue = False, None
        self.machine.streams.used = ()
        self.simulation.renew_heap()

    def _solved(self, entries: list[_Entry]) -> list[Frame]:
        """Try the outermost long loop, and then any inside it that a sweep could be over."""
        longest = max(entry.passes for entry in entries)
        least = _SOME_TRIALS if _MANY_TRIALS <= longest < _LONGER_THAN_A_GAME else _MANY_TRIALS
        long = [entry for entry in entries if entry.passes >= least]
        errors: list[BaseException] = []
        for entry in (tried := long or entries):
            if isinstance(entry.state, Refusal):
                raise entry.state
            self.machine.begin()
            frames: list[Frame] = Thawer().roots(entry.state, self.simulation.base)
            trial = Trial(self.simulation, frames[-1], entry.loop, self.progress)
            try:
                tallies = trial.solve()
            except Refusal as refusal:
                errors.append(refusal.error(trial.place))
            except SimulationError as error:
                errors.append(error)
            else:
                self.machine.begin()
                if trial.has_tallies or entry is tried[-1]:
                    self._found.append(
                        SolvedLoop(trial.place, tallies, (*sorted(trial.marks.left_out),))
                    )
                    return self._with_replaced(frames, trial.replaced)
                self._entries.pop(entry.loop)  # It only repeats the experiment.
                continue
            self._entries.pop(entry.loop)
            if not trial.is_sweep:
                break
        raise errors[-1]


def _unordered(pack: Any) -> Pile:
    """A list whose order may not be read until it is shuffled again."""
    cards = list(pack) if type(pack) is list else pack.contents()
    return Pile(cards, forgotten=PackOrder("the shuffled list", {}))
