"""Running a script up to each loop of trials, solving one trial, and going on after the loop.

At a draw, the trials are the outermost loop round it whose passes are alike and independent, and
add to a tally. Any loop outside that one is run pass by pass. One that cannot be solved is left
out, and so is whatever depends on it.
"""

import ast
import math
from dataclasses import dataclass
from typing import Any, NamedTuple

from exactdice.errors import ExactDiceError, LimitError, SimulationError
from exactdice.limits import limits, state_limit
from exactdice.simulations.abstractions import Cause, Pile, Provenance, Undecided, Unknown
from exactdice.simulations.core import (
    Abstraction,
    Overrun,
    Place,
    Refinement,
    Refusal,
    StartOver,
    not_covered,
)
from exactdice.simulations.draws import Drew
from exactdice.simulations.loading import Simulation
from exactdice.simulations.lowering import Loop
from exactdice.simulations.runtime import Entered, Frame, Function
from exactdice.simulations.scripts._carried import ONE_TRIAL
from exactdice.simulations.scripts._changes import Changes, unordered
from exactdice.simulations.scripts._effects import Effects, Surroundings, gathered_by
from exactdice.simulations.scripts._prompts import Prompts
from exactdice.simulations.scripts._skipping import in_a_trial, rescuer
from exactdice.simulations.scripts._trial import Trial
from exactdice.simulations.snapshots import Freezer, Replaced, Snapshot, Thawer
from exactdice.simulations.solving import failed

# These bound the cost. A pass that holds a loop so long, and so much longer than its own, is only
# solved whole if a figure needs that, and past the third bound only far enough to see if it sweeps.
LONG_LOOP, _MUCH_LONGER, _HOPELESS_LOOP = 1000, 10, 5000
_STATES_FOR_A_GLANCE, _STATES_AFTER_A_LIMIT = 300, 10_000
_OPEN_PASSES = 99
_MOST_LOOPS, _MOST_STRAY_DRAWS = 20_000, 60
_STRAY = "this draw is in no loop of trials"
_LEFT_OUT = Cause(
    "this was set by a statement of the script that draws or reads input",
    "Set it inside the function, or give it as an argument",
)


class SolvedLoop(NamedTuple):
    """A loop of trials that has run, and the distribution of what one trial adds to each tally."""

    place: Place
    tallies: dict[str, Any]
    left_out: list[str]
    """What gathers results, in or after the loop, and has no distribution here."""
    passes: float = 0


@dataclass
class Entry:
    """A loop that is running, as it stood at its first pass."""

    loop: Loop
    place: Place
    passes: float | None
    state: Snapshot | Refusal
    position: Any
    """How far the script's input and output had come."""
    is_passed_over: bool = False
    """Whether it is being run pass by pass."""
    is_untried: bool = False
    """Whether that is only to save work, so that it may yet be the trials."""
    failure: Cause | None = None
    """Why it was not solved, if its passes may be alike all the same."""


class Unsolved(NamedTuple):
    error: ExactDiceError
    passes: float
    cause: Cause
    is_one_game: bool = False
    """Whether its passes seem to be the turns of a game."""


class NothingDrawn(SimulationError):
    """A script has run to its end, and has reached no draw."""


class Finder:
    def __init__(self, simulation: Simulation, progress: bool, console: Prompts | None) -> None:
        self.console = simulation.machine.console = console
        self.simulation, self.machine, self.progress = simulation, simulation.machine, progress
        self.machine.searching, self.machine.rescue = True, rescuer(self.machine, self._skipped)
        self.found: list[SolvedLoop] = []
        self.unsolved: list[Unsolved] = []
        self.strays: list[Refusal] = []
        """The draws outside any loop of trials, as when a script first shows one game."""
        self._too_large: set[Loop] = set()
        self._top_level: list[ast.stmt] | None = None
        """The statements of a script that is run only for its definitions."""

    def run(self, first: Frame) -> list[SolvedLoop]:
        self.run_to_end(first)
        for unsolved in filter(self.matters, self.unsolved):
            raise unsolved.error
        if not self.found:
            raise self.no_trials()
        self.found[0].left_out.extend(
            f"the loop at {x.cause.place.in_file()}" for x in self.unsolved if x.cause.place
        )
        return self.found

    def no_trials(self) -> SimulationError:
        place = self.simulation.place
        if self.strays:
            return self.strays[0].error(place)
        return NothingDrawn(f"{place}: no loop of trials draws anything", remedy=ONE_TRIAL)

    def matters(self, unsolved: Unsolved) -> bool:
        """Whether a loop could have been the trials, and not just a game that is shown."""
        longest = max((loop.passes for loop in self.found), default=0)
        return isinstance(unsolved.error, LimitError) or unsolved.passes >= longest

    def run_to_end(self, first: Frame) -> object:
        """What a frame returns. At each draw that it reaches, the trials are found."""
        machine, frames = self.machine, [first]
        while frames:
            try:
                return machine.resume(frames)
            except Entered as entered:
                frames = machine.frames.copy()
                machine.entries[entered.loop] = self.entry(entered.loop, entered.passes)
            except Drew as drew:
                frames = self.after_draw(drew)
            except SystemExit:
                break
            except (ExactDiceError, KeyboardInterrupt, StartOver):
                raise
            except BaseException as error:
                frames = self.after_error(error)
        return None

    def entry(self, loop: Loop, passes: float | None) -> Entry:
        machine = self.machine
        try:
            state: Snapshot | Refusal = self._state(machine.frames, {})
        except Refusal as refusal:
            state = Refusal(refusal.reason, refusal.remedy, machine.place())
        place = machine.frames[-1].program.namespace.place(loop.line) or machine.place()
        return Entry(loop, place, passes, state, self.console and self.console.position())

    def running(self) -> list[Entry]:
        """The loops that are running and could be trials, the outermost first."""
        entries = self.machine.entries
        loops = [x for own in self.machine.frames for x in own.program.code.nodes[own.pc].loops]
        return [entries[loop] for loop in dict.fromkeys(loops) if loop in entries]

    def frames_at(self, entry: Entry) -> list[Frame]:
        """Go back to the first pass of a loop."""
        if isinstance(entry.state, Refusal):
            raise entry.state
        self.machine.begin()
        if self.console is not None:
            self.console.go_back(entry.position)
        self.machine.frames[:], self.machine.floor = (
            Thawer().roots(entry.state, self.simulation.base),
            0,
        )
        return self.machine.frames.copy()

    def after_error(self, error: BaseException) -> list[Frame]:
        if isinstance(error, Refinement):
            error = not_covered("this use, outside the trials, of what a draw has left", ONE_TRIAL)
        if isinstance(error, Overrun) and not error.recursion:
            raise LimitError(
                f"{error.place}: a loop goes on too long, or for ever", remedy=ONE_TRIAL
            )
        raise failed(error, self.machine) from None

    def after_draw(self, drew: Drew, batch: int = 0) -> list[Frame]:
        """The frames to go on with. `batch` is the length of the draw, if it may be the trials."""
        entries = self.running()
        for depth, entry in enumerate(entries):
            lengths = [batch, *(x.passes or 0 for x in entries[depth + 1 :])]
            if not (entry.is_passed_over or self._is_put_off(entry, max(lengths))):
                return self.solved(entry, entries[:depth], max(lengths))
        return self.passed_over(drew)

    def _is_put_off(self, entry: Entry, inner: float) -> bool:
        inner = LONG_LOOP if inner == math.inf else inner
        if inner >= LONG_LOOP and inner > _MUCH_LONGER * (entry.passes or 0):
            entry.is_passed_over = entry.is_untried = self.may_put_off(entry)
        return entry.is_passed_over

    def may_put_off(self, entry: Entry) -> bool:
        return self.simulation.settings.allows(Abstraction.INNER_TRIALS, entry.place)

    def trial(self, entry: Entry, frame: Frame, outer: list[Entry]) -> Trial:
        return Trial(self.simulation, frame, entry.loop, self.progress)

    def repeats(self, entry: Entry, trial: Trial) -> bool:
        """Whether a loop that has been solved only repeats the experiment that is inside it."""
        return not trial.has_tallies

    def solved(self, entry: Entry, outer: list[Entry], inner: float) -> list[Frame]:
        """The frames after a loop or, if the trials must be inside it, at its first pass."""
        if len(self.found) > _MOST_LOOPS:
            raise LimitError(f"{entry.place}: the trials are run too many times", remedy=ONE_TRIAL)
        frames = self.frames_at(entry)
        trial = self.trial(entry, frames[-1], outer)
        passes, most = entry.passes or _OPEN_PASSES, self._most_states(entry, inner)
        try:
            with limits(states=most):
                tallies = trial.solve()
        except Refusal as refusal:
            error: ExactDiceError = refusal.error(trial.place)
        except ExactDiceError as raised:
            error = self._noted(raised, entry, most)
        else:
            if inner <= passes or not self.repeats(entry, trial):
                self.machine.begin()
                self.machine.frames[:] = frames
                self.leave(trial)
                left_out = sorted(trial.marks.left_out)
                self.found.append(SolvedLoop(trial.place, tallies, left_out, passes))
                return self.with_replaced(frames, trial.replaced)
            entry.is_passed_over = True
            return self.frames_at(entry)
        cause = Cause(error.cause, error.remedy, entry.place, Provenance.UNSOLVED)
        is_sweep = trial.is_sweep and passes <= LONG_LOOP
        is_sweep = inner > 1 and (is_sweep or (trial.passes_differ and entry.loop.is_while))
        if is_sweep or passes < inner < math.inf:
            entry.is_passed_over, entry.failure = True, None if trial.passes_differ else cause
            return self.frames_at(entry)
        is_one_game = (trial.passes_differ or entry.loop.is_while) and passes <= _OPEN_PASSES
        self.leave_out(Unsolved(error, entry.passes or 0, cause, is_one_game))
        self.frames_at(entry)
        self.machine.frames[-1].pc = entry.loop.top.pc  # That is in no statement of its body.
        assert self.machine.rescue is not None
        if not self.machine.rescue(Undecided(Unknown(cause))):
            raise error
        return self.machine.frames.copy()

    def leave(self, trial: Trial) -> None:
        trial.leave()

    def _most_states(self, entry: Entry, inner: float) -> int:
        if inner > max(_HOPELESS_LOOP, entry.passes or 0):
            return min(state_limit(), _STATES_FOR_A_GLANCE)
        return min(
            state_limit(), _STATES_AFTER_A_LIMIT if entry.loop in self._too_large else 10**18
        )

    def _noted(self, error: ExactDiceError, entry: Entry, most: int) -> ExactDiceError:
        if isinstance(error, LimitError) and most == state_limit():
            if not self.simulation.settings.allows(Abstraction.SET_ORDERS):
                raise error  # There is another way to solve it.
            self._too_large.add(entry.loop)
        return error

    def leave_out(self, unsolved: Unsolved) -> None:
        self.unsolved.append(unsolved)
        if self.matters(unsolved) and (
            self.found or not isinstance(unsolved.error, SimulationError)
        ):
            raise unsolved.error

    def _skipped(self, error: Undecided | Drew, node: ast.stmt, frame: Frame) -> Unknown | None:
        names = Surroundings.of_frame(frame)
        if self._top_level is not None:
            if node not in self._top_level:
                return None
            Changes(node, names).forget(_LEFT_OUT, self.simulation)
            return Unknown(_LEFT_OUT)
        if isinstance(error, Drew):
            if error.is_resumable or not all(x.is_passed_over for x in self.running()):
                return None
            error = Undecided(self._stray(error))
        if not self.machine.searching:
            return in_a_trial(error, node, frame)
        effects, cause = Effects(node, names), error.value.cause
        is_given = cause.provenance in (Provenance.INPUT, Provenance.OTHER)
        # Trials are reached only if a guard on the input is passed.
        is_guard = (
            effects.is_guard and is_given and Effects(frame.program.definition.node, names).draws
        )
        if effects.jumps and not is_guard:
            return None  # The loop round this statement, or the call, is left out.
        self.skip(error, node, effects, frame)
        Changes(node, names).forget(cause, self.simulation)
        return error.value.derived()

    def skip(self, error: Undecided, node: ast.stmt, effects: Effects, frame: Frame) -> None:
        """Take note of a statement that is being left out."""
        cause = error.value.cause
        is_known = cause.provenance in (Provenance.STRAY_DRAW, Provenance.UNSOLVED)
        asks_again = type(node) is ast.While and self.found and cause.provenance is Provenance.INPUT
        if effects.draws and not (is_known or asks_again):
            self.leave_out(Unsolved(error.error(self.machine.place()), math.inf, cause))
        if self.found:
            known = self.found[-1].left_out
            known += [name for name in gathered_by(node) if name not in known]

    def _state(self, frames: list[Frame], replaced: Replaced) -> Snapshot:
        for frame in frames:
            frame.is_waiting = frame is not frames[-1]
        return Freezer(self.simulation.base, replaced | self.machine.exposed).snapshot(frames)

    def with_replaced(self, frames: list[Frame], replaced: Replaced) -> list[Frame]:
        if not replaced:
            return frames
        return Thawer().roots(self._state(frames, replaced), self.simulation.base)

    def _stray(self, drew: Drew) -> Unknown:
        self.strays.append(Refusal(_STRAY, ONE_TRIAL, drew.place))
        return Unknown(Cause(_STRAY, ONE_TRIAL, drew.place, Provenance.STRAY_DRAW))

    def passed_over(self, drew: Drew) -> list[Frame]:
        """The frames after a draw outside the trials, which no trial may read."""
        pack, machine, unknown = drew.shuffled, self.machine, self._stray(drew)
        is_known = pack is None or type(pack) in (list, Pile)
        if drew.is_resumable and is_known and len(self.strays) <= _MOST_STRAY_DRAWS:
            machine.deliver(unknown if pack is None else None)
            replaced: Replaced = (
                {} if pack is None else {id(pack): (pack, unordered(pack, unknown.cause))}
            )
            return self.with_replaced(machine.frames.copy(), replaced)
        assert machine.rescue is not None
        if not machine.rescue(Undecided(unknown)):
            raise self.strays[-1]
        return machine.frames.copy()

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
            self.after_error(error)
        self.machine.searching, self.machine.rescue, self.machine.console = False, None, None
        self.machine.streams.used = ()
        self.simulation.renew_heap()
