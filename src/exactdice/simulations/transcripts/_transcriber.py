"""`Transcriber`: it runs a script on the ideal sample, and keeps what that prints."""

from collections.abc import Callable, Sequence
from typing import Any

from exactdice.errors import ExactDiceError
from exactdice.simulations.abstractions import (
    OUTPUT,
    Cause,
    Options,
    Provenance,
    Sink,
    Undecided,
    continuous,
    is_unknown,
)
from exactdice.simulations.core import Signal, listed_lines
from exactdice.simulations.draws import Drew, batch_of
from exactdice.simulations.loading import GIVE_ARGUMENTS, Simulation
from exactdice.simulations.lowering import Op, nodes
from exactdice.simulations.runtime import BUILTINS, Frame, require_no_short_cut
from exactdice.simulations.samples import (
    SOME_RESULTS,
    Population,
    Repetition,
    RowCursor,
    SampledTrial,
    SampleLedger,
    SeededStream,
    drawn_at_once,
    no_value,
)
from exactdice.simulations.scripts import (
    LONG_LOOP,
    Effects,
    Entry,
    ExtendedResults,
    Finder,
    LeftOver,
    Replies,
    SolvedLoop,
    Trial,
    Unsolved,
)
from exactdice.simulations.snapshots import Cell
from exactdice.simulations.transcripts._output_calls import histograms, show
from exactdice.simulations.transcripts._printout import PrintedLine, Printout

Listener = Callable[[Sequence[PrintedLine]], None]
"""It is given the lines so far, once they will not be taken back."""


class ReadsResults(Signal):
    """A loop has begun to read a population, and so is a loop of trials."""

    def __init__(self, entry: Entry) -> None:
        self.entry = entry


class OneTrial(Signal):
    """A call has drawn, and not in a long loop."""


class _ScriptLedger(SampleLedger):
    def __init__(self, transcriber: "Transcriber") -> None:
        super().__init__(transcriber.simulation)
        self._transcriber = transcriber

    def item_of(self, population: Any, index: object) -> object:
        own = self._transcriber
        if self.machine.searching:
            return own.read_outside_trials(population, index)
        is_trial = own.current is not None and self.machine.stop is own.current.loop
        return (
            own.current.item_of(population, index)
            if own.current and is_trial
            else population.plain()
        )

    def call(self, callee: Any, arguments: Sequence[Any], options: Options) -> object:
        if type(callee) is not Sink:
            return super().call(callee, arguments, options)
        own = self._transcriber
        for law in histograms(callee.name, arguments, options):
            own.plotted(law, options.get("label"))
        return OUTPUT if show(callee.name, arguments, options, own.printout) else NotImplemented


class Transcriber(Finder):
    """With `needs_trials`, it raises `OneTrial` unless its first draw is one of many."""

    def __init__(
        self,
        simulation: Simulation,
        progress: bool,
        replies: Replies,
        listener: Listener | None = None,
        *,
        needs_trials: bool = False,
    ) -> None:
        self.printout = Printout(replies, self._pass_on)
        super().__init__(simulation, progress, self.printout)
        self.ledger = self.machine.overloads = _ScriptLedger(self)
        self.machine.supposes_passes = False
        self.current: SampledTrial | None = None
        self.histograms: dict[str, Any] = {}
        self.failure: ExactDiceError | None = None
        """What has stopped the script before its end."""
        self._listener, self._needs_trials = listener, needs_trials
        self._extended: list[object] = []
        self._stream = SeededStream()

    def transcribe(self, first: Frame) -> None:
        try:
            if (result := self.run_to_end(first)) is not None:
                BUILTINS["print"](result)
        except Undecided as undecided:
            self.failure = undecided.error(self.machine.place())
        except ExactDiceError as error:
            self.failure = error
        self.printout.close()
        if self.failure is not None:
            cause = Cause(self.failure.cause, self.failure.remedy, None, Provenance.UNSOLVED)
            self.printout.remark("The script goes no further.", cause)
        for is_tie, words in _DECISIONS.items():
            if places := [place for place, tie in self.ledger.decided.items() if tie is is_tie]:
                self.printout.remark(words.format(listed_lines(places)))

    def _pass_on(self) -> None:
        if self._listener is not None and not self.machine.orders_read:
            starts = [x.position[0] for x in self.running() if not x.is_passed_over]
            self._listener(self.printout.lines[: min(starts, default=None)])

    def plotted(self, law: Any, label: object) -> None:
        name = self.machine.place().in_file() + f", {label}" * (type(label) is str)
        if is_unknown(law):
            return self.printout.remark(f"The histogram at {name}.", law.cause)
        while self.histograms.get(name, law) != law:
            name += "'"
        self.histograms[name] = law
        return self.printout.remark(f"The histogram at {name}.")

    def read_outside_trials(self, population: Population, index: Any) -> object:
        frame, size = self.machine.frames[-1], population.fixed_size()
        node = frame.program.code.nodes[frame.pc]
        if type(index) is RowCursor:
            is_loop = type(node) is nodes.Advance and frame.values[node.source] is index
            if not is_loop or self.machine.atomic or frame.program.code.is_generator:
                population.plain()
            for own in frame.program.code.nodes:
                if type(own) is nodes.Apply and own.op is Op.FOLD and own.loops == node.loops:
                    require_no_short_cut(*(frame.values[x] for x in own.operands[::3]))
            raise ReadsResults(self.entry(node.loops[-1], sum(x.rows for x in population.strands)))
        for entry in reversed(self.running()):
            if entry.passes == size and not (entry.is_passed_over or self.machine.atomic):
                raise ReadsResults(entry)
        return index.derived() if is_unknown(index) else no_value(SOME_RESULTS)

    def after_error(self, error: BaseException) -> list[Frame]:
        if type(error) is ReadsResults:
            outer = [x for x in self.running() if x is not error.entry]
            return self.solved(error.entry, outer, 0)
        if isinstance(error, (IndexError, ValueError)) and self.lacks_arguments():
            raise self.machine.failure[1].error("the script needs arguments", GIVE_ARGUMENTS)
        return super().after_error(error)

    def lacks_arguments(self) -> bool:
        return self.simulation.command_line.is_read and not self.ledger.has_samples

    def after_draw(self, drew: Drew, batch: int = 0) -> list[Frame]:
        try:
            found = batch_of(drew)
        except Undecided:
            found = None
        batch = max(found.shape) if found else 0
        if (
            self._needs_trials
            and max([batch, *(x.passes or 0 for x in self.running())]) < LONG_LOOP
        ):
            raise OneTrial
        self._needs_trials, self._batch = False, batch
        return super().after_draw(drew, batch)

    def passed_over(self, drew: Drew) -> list[Frame]:
        unknown: Any = next(
            (x for x in (*drew.arguments, *drew.options.values()) if is_unknown(x)), None
        )
        if not drew.is_resumable or not (
            self._batch or drew.draw.is_continuous or unknown is not None
        ):
            return super().passed_over(drew)
        if drew.draw.is_continuous:
            made: object = continuous(drew.draw.__name__)
        elif unknown is not None:
            if drew.shuffled is not None:
                return super().passed_over(drew)
            made = unknown.derived()
        else:
            (streams := self.machine.streams).use_fresh()
            stream, streams.used, self.ledger.has_samples = (
                self._stream_of({*streams.used}),
                (),
                True,
            )
            self._pass_on()
            made = drawn_at_once(drew, _repetition(self.running()), stream)
            self.found.append(SolvedLoop(drew.place, {}, [], self._batch))
        self.machine.deliver(made)
        return self.machine.frames.copy()

    def _stream_of(self, seeds: set[str]) -> SeededStream:
        if seeds:
            self._stream = SeededStream(frozenset(seeds), self._stream.number + 1)
        return self._stream

    def solved(self, entry: Entry, outer: list[Entry], inner: float) -> list[Frame]:
        self._extended, self.ledger.has_samples = [], True
        while True:
            try:
                return super().solved(entry, outer, inner)
            except ExtendedResults as extended:
                self._extended.append(extended.results)

    def trial(self, entry: Entry, frame: Frame, outer: list[Entry]) -> Trial:
        cause = no_value(SOME_RESULTS).cause
        blanks = [(results, list[object]()) for results in self._extended]
        self.simulation.replace([(x, LeftOver(cause, Cell("", blank))) for x, blank in blanks])
        earlier: dict[int, Any] = {id(blank): results for results, blank in blanks}
        self._pass_on()
        self.printout.in_trials.clear()
        self.current = SampledTrial(
            self.simulation, frame, entry, _repetition(outer), earlier, self.progress
        )
        return self.current

    def repeats(self, entry: Entry, trial: Trial) -> bool:
        """A loop that prints the figures of the longer loop inside it is run pass by pass."""
        if trial.has_tallies and self.printout.in_trials and self.may_put_off(entry):
            entry.is_untried = True
        return entry.is_untried or not trial.has_tallies

    def leave(self, trial: Trial) -> None:
        assert isinstance(trial, SampledTrial)
        trial.passes.source.stream = self._stream_of(trial.marks.seeds)
        super().leave(trial)
        if self.printout.in_trials:
            where = listed_lines(self.printout.in_trials)
            self.printout.remark(f"What each trial prints, at {where}, is left out.")

    def leave_out(self, unsolved: Unsolved) -> None:
        self.unsolved.append(unsolved)

    def skip(self, error: Undecided, node: Any, effects: Effects, frame: Frame) -> None:
        super().skip(error, node, effects, frame)
        if effects.prints:
            self.printout.close()
            where = frame.program.namespace.place(node.lineno) or self.machine.place()
            self.printout.remark(f"What {where.in_file()} prints is left out.", error.value.cause)


_DECISIONS = {
    False: "The limits of figures decide what happens at {}.",
    True: "Figures with the same limit are sorted at {}, and a run may put them in any order.",
}


def _repetition(outer: Sequence[Entry]) -> Repetition | None:
    """The innermost loop round some trials whose passes may be alike."""
    entry = next((x for x in reversed(outer) if x.is_untried or x.failure), None)
    return None if entry is None else Repetition(entry.place, entry.failure)
