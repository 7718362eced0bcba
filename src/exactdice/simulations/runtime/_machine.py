"""`Machine`: runs frames, on a stack of its own, so that a run can stop at any loop or draw."""

from collections import abc
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Protocol

from exactdice.errors import ExactDiceError, LimitError
from exactdice.limits import state_limit
from exactdice.simulations.abstractions import Named, Options, Undecided, decided, is_atom, is_lazy
from exactdice.simulations.core import (
    SUMMARY,
    Abstraction,
    Overrun,
    Place,
    Refinement,
    Refusal,
    Run,
    Settings,
    Signal,
    Site,
    StartOver,
    Suspend,
    Unsummarised,
)
from exactdice.simulations.lowering import Definition, Loop, nodes
from exactdice.simulations.runtime._callables import Function, Generator
from exactdice.simulations.runtime._label_operands import table_for
from exactdice.simulations.runtime._placeholders import placeholder, refine_operands
from exactdice.simulations.runtime._prelude import Prelude
from exactdice.simulations.runtime._programs import SWITCH, Frame, Namespace, Program, Step
from exactdice.simulations.snapshots import Heap, watch

_DEEPEST = 3000
_PASSES_PER_STATE = 1000  # A loop that draws nothing is still stopped this often, to see it repeat.
_PASSES_WORTH_SAVING = 40
_WIDTH_WORTH_MERGING = 36
_STEPS_PER_STATE = 5  # Of the limit on states, for a run that cannot stop.
_APART = {"script", "made", "top", "bottom", "width", "chance_done", "passes", "calls", "gap"}
_APART |= {"replaced", "exposed", "entered", "closable", "atomic", "at_random"}
_APART |= {"lots", "compounds", "scalarsets"}


class Overloads(Protocol):
    """What Python's own operations mean for the values that a script's trials have left."""

    def call(self, callee: object, arguments: Sequence[object], options: Options) -> object:
        """The result of a native call, or NotImplemented to make it as usual."""

    def note_membership(self, item: object, container: object) -> None:
        """`in` is about to be applied, outside the trials."""

    def retry(self, node: nodes.Node, values: list[Any]) -> bool:
        """Do the work of a node that such a value has cut short, if that can be done."""


class Machine(Run):
    """`link` makes the steps of a program. `start` is the place to name when no line is running."""

    def __init__(
        self, settings: Settings, start: Place, link: Callable[["Machine", Program], list[Step]]
    ) -> None:
        super().__init__(settings)
        self.start, self._link = start, link
        self.root.hints["counted"] = SUMMARY  # As our own iterators and loops call a count.
        self.heap = Heap(self.root)
        self.heap.adopt(self.streams, self.root)
        self.prelude = Prelude(self.root)
        self.frames: list[Frame] = []
        self.floor = 0
        """How many frames wait for native code, which has called the next one."""
        self.result: object = None
        self.failure: tuple[BaseException | None, Place] = None, start
        """The last exception, and where it was raised."""
        self.returned = start
        """Where the outermost function has returned."""
        self.is_starting = False
        """Whether this run is from the first state."""
        self.has_closers = False
        """Whether any generator can pause where being dropped would run some of its code."""
        self.stop: Loop | None = None
        """The loop at whose next pass a trial ends."""
        self.rescue: Callable[[Signal], bool] | None = None
        """In a script, it may pass over the statement that a signal has cut short."""
        self.overloads: Overloads | None = None
        self.entries: dict[Loop, Any] = {}
        """In a script, how things stood at the first pass of each loop that is running."""
        self._programs: dict[Definition, Program] = {}
        self._linked: list[Program] = []
        self._most_steps = max(_STEPS_PER_STATE * state_limit(), _PASSES_PER_STATE)

    def begin(self) -> None:
        super().begin()
        self.calls = 0
        self.entered: dict[Loop, int] = {}
        """How many choices had been made when each `for` loop began."""
        self.closable: list[Generator] = []
        """The generators that have paused where being dropped would run some of their code."""

    def place(self) -> Place:
        return next(filter(None, map(Frame.place, reversed(self.frames))), self.returned)

    def site_here(self) -> Site:
        frame = self.frames[-1] if self.frames else None
        return self.root.aspect(frame and (frame.program, frame.pc))

    def is_in(self, function: str) -> bool:
        return any(frame.program.name == function for frame in self.frames)

    def serial_number(self, value: object) -> int | None:
        return id(value) if id(value) in self.heap.kept else None

    def program_of(self, definition: Definition, namespace: Namespace) -> Program:
        if (program := self._programs.get(definition)) is None:
            program = self._programs[definition] = Program(definition, namespace, self.root)
        return program

    def link(self, program: Program) -> None:
        if not program.steps:
            program.steps = self._link(self, program)
            self._linked.append(program)
            is_allowed = self.settings.allows(Abstraction.SUMMARIES, program.key)
            program.is_summarised = is_allowed and program.key in self.settings.repeated
            pauses = (node for node in program.code.nodes if isinstance(node, nodes.Yield))
            self.has_closers |= any(node.handler and node.handler.on_close for node in pauses)
            if "tuple" in self.identified:
                for value in program.blank:
                    self.heap.adopt(value, self.root)

    def wake_lazy_integers(self) -> None:
        """Between two states. The steps that take them are slower, and so are made only now."""
        if self.settings.wake(Abstraction.LAZY_INTEGERS):
            for program in self._linked:
                program.steps[:] = self._link(self, program)

    def frame_for(
        self, function: Function, arguments: Sequence[object], options: Options | None
    ) -> Frame:
        program = function.program
        if not program.steps:
            self.link(program)
        if options or len(arguments) != program.arity:
            arguments = function.bound(arguments, options)
        return Frame(program, [*arguments, *function.cells, *program.blank[program.code.given :]])

    def push(self, frame: Frame) -> int:
        self.calls += 1
        if len(self.frames) > _DEEPEST or self.calls > self._most_steps:
            raise Overrun(recursion=True)
        self.frames.append(frame)
        return SWITCH

    def give_back(self, value: object) -> int:
        """The top frame returns."""
        frames = self.frames
        if frames[-1].owner is not None or self.closable:
            value = decided(value)
        frame = frames.pop()
        if (owner := frame.owner) is not None:
            if type(owner) is Generator:
                owner.is_running, owner.result = False, value
                if len(frames) > self.floor:
                    frames[-1].pc = frames[-1].program.code.nodes[frames[-1].pc].jumps()[0].pc
                    return SWITCH
            elif value is not None:
                raise TypeError("__init__() should return None")
            else:
                value = owner
        is_last = len(frames) < 3 and not self.atomic
        if is_last and (
            not frames
            or frames[0].program.namespace is frames[-1].program.namespace is self.prelude
        ):
            self._leave(frame, value)
        return self.deliver(value)

    def deliver(self, value: object) -> int:
        """Give a value to the node that waits for it, or to native code."""
        if len(self.frames) > self.floor:
            caller = self.frames[-1]
            caller.values[caller.program.targets[caller.pc]] = value
            caller.pc += 1
        else:
            self.result = value
        return SWITCH

    def _leave(self, frame: Frame, value: object) -> None:
        """The outermost function drops its variables, too late to change a result that is fixed."""
        self.returned = frame.place() or self.returned
        if self.closable and _is_fixed(value):
            held = set(map(id, frame.variables().values()))
            self.closable = [x for x in self.closable if id(x) not in held]

    def require_no_generator_dropped(self, is_held: Callable[[object], bool]) -> None:
        for generator in self.closable:
            if generator.runs_on_close() and not is_held(generator):
                assert generator.frame is not None
                raise Refusal(
                    "a generator is dropped while it waits inside `try` or `with`, and the moment "
                    "at which Python would close it is not followed",
                    "Run it to its end, or call its `close`",
                    generator.frame.place(),
                )

    def resume(self, frames: list[Frame]) -> object:
        """Run these frames to a result, which may be a lazy integer, or until `Suspend`."""
        self.frames[:], self.floor, self.atomic, self.hidden = frames, 0, 0, None
        for frame in frames:
            if not frame.program.steps:
                self.link(frame.program)
        try:
            return self._execute()
        except Suspend:
            for frame in self.frames if self.lots else ():
                values, is_waiting = frame.values, frame is not self.frames[-1]
                for register in frame.program.spot(frame.pc, is_waiting).registers:
                    values[register] = decided(values[register])
            raise

    def called(self, function: Function, arguments: Sequence[object], options: Options) -> object:
        frame = self.frame_for(function, arguments, options)
        return Generator(frame) if function.program.code.is_generator else self.nested(frame)

    def nested(self, frame: Frame, thrown: BaseException | None = None) -> object:
        """Run a frame for native code."""
        floor, hidden = self.floor, self.hidden
        self.floor, self.hidden = len(self.frames), None
        self.atomic += 1
        try:
            self.push(frame)
            if thrown is not None:
                self._unwind(thrown)
            return decided(self._execute())
        finally:
            self.drop_frames(self.floor)
            self.floor, self.hidden = floor, hidden
            self.atomic -= 1

    def drop_frames(self, depth: int) -> None:
        while len(self.frames) > depth:
            if type(owner := self.frames.pop().owner) is Generator:
                owner.is_running = False

    def _execute(self) -> object:
        frames, floor = self.frames, self.floor
        while len(frames) > floor:
            frame = frames[-1]
            steps, values, pc = frame.program.steps, frame.values, frame.pc
            try:
                while pc >= 0:
                    frame.pc = pc
                    pc = steps[pc](values)
            except Suspend:
                raise
            except BaseException as error:
                self._recover(error)
        return self.result

    def _recover(self, error: BaseException) -> None:
        """Go on from an exception if the code can, and otherwise raise it."""
        frame = self.frames[-1]
        node, is_new = frame.program.code.nodes[frame.pc], self.failure[0] is not error
        if is_new:
            self.failure = error, self.place()
        if type(error) is Named and self.can_stop():
            pair = table_for(error, node, frame.values)
            if pair and id(pair[0]) not in self.heap.kept:
                self.replaced[id(pair[0])] = pair
                raise Suspend
        try:
            if isinstance(error, RecursionError):
                raise Overrun(recursion=True) from None
            if isinstance(error, MemoryError):
                raise LimitError(
                    f"{self.place()}: this needs more memory than there is",
                    remedy="Use smaller numbers",
                ) from None
            if isinstance(error, Signal):
                is_open = isinstance(error, Undecided if self.searching else Refinement)
                if is_open and self.overloads and self.overloads.retry(node, frame.values):
                    frame.pc += 1
                    return
                if (value := placeholder(error, node, frame.values)) is None:
                    raise error
                if node.target is not None:
                    frame.values[node.target] = value
                frame.pc += 1
                return
            if isinstance(error, (ExactDiceError, KeyboardInterrupt)):
                raise error
            if is_new and isinstance(error, TypeError) and type(node) is not nodes.Raise:
                refine_operands(node, frame.values)
        except Signal as signal:
            if isinstance(signal, (Refusal, Overrun)) and signal.place is None:
                signal.place = self.place()
            if self.rescue is not None and self.rescue(signal):
                return
            raise
        self._unwind(error)

    def _unwind(self, error: BaseException) -> None:
        frames = self.frames
        while len(frames) > self.floor:
            frame = frames[-1]
            handler = frame.program.code.nodes[frame.pc].handler
            if handler is not None and frame.region is None:
                frame.values[handler.target], frame.pc = (
                    error.with_traceback(None),
                    handler.start.pc,
                )
                return
            if type(frame.owner) is Generator and isinstance(error, StopIteration):
                error = RuntimeError("generator raised StopIteration")
                self.failure = error, self.failure[1]
            self.drop_frames(len(frames) - 1)
        raise error

    def at_loop_head(self, loop: Loop) -> None:
        """Before each pass of a loop, where runs that have drawn can merge."""
        self.passes = passes = self.passes + 1
        if self.atomic or self.searching or self.gap is not None:
            if passes > self._most_steps:
                raise Overrun
        elif (
            self.made
            > (self.entered.get(loop, 0) if passes < _PASSES_WORTH_SAVING or self.lots else 0)
            or passes > _PASSES_PER_STATE
            or (loop.is_while and self.is_starting)
        ):
            raise Suspend

    def stops_before_draw(self, arguments: Sequence[object]) -> bool:
        """Whether runs should merge before the next draw, or the work so far be kept."""
        if self.atomic or self.searching or self.gap is not None:
            return False
        if self.is_starting or self.passes + self.calls > _PASSES_WORTH_SAVING:
            return True
        if not self.made:
            return False
        last: Any = arguments[-1] if arguments else None  # For a guess at the number of ways.
        ways = (
            last - 1 if type(last) is int else len(last) if type(last) in (list, tuple, str) else 2
        )
        return self.width * max(ways, 2) > _WIDTH_WORTH_MERGING

    def apart(
        self, work: Callable[[], object]
    ) -> abc.Generator[tuple[object, Any, Any], None, None]:
        """(result, top, bottom) for each way that `work` can go, leaving this run as it is."""
        saved = {name: getattr(self, name) for name in _APART}
        try:
            self.atomic, self.at_random = self.atomic + 1, None
            for _ in self.every_script():
                yield work(), self.top, self.bottom
        finally:
            vars(self).update(saved)

    @contextmanager
    def set_aside(self, heap: Heap) -> Iterator[None]:
        """Leave this run as it is, while another search is made on a heap of its own."""
        saved, frames = dict(vars(self)), self.frames.copy()
        self.heap, self.searching, self.stop, self.rescue = heap, False, None, None
        self.at_random = None
        try:
            yield
        finally:
            vars(self).update(saved, orders_needed=self.orders_needed, has_closers=self.has_closers)
            self.frames[:] = frames

    def leaves_alone(self, work: Callable[[], object], held: Sequence[object]) -> bool:
        hidden, rescue = self.hidden, self.rescue
        self.atomic, self.rescue = self.atomic + 1, None
        try:
            is_unchanged, made = watch(self.heap, held), self.made
            work()
            return self.made == made and is_unchanged()
        except (Refinement, StartOver, Unsummarised, ExactDiceError, KeyboardInterrupt):
            raise
        except BaseException:
            return False
        finally:
            self.hidden, self.atomic, self.rescue = hidden, self.atomic - 1, rescue


def _is_fixed(value: Any) -> bool:
    if type(value) is tuple:
        return all(map(_is_fixed, value))
    return not value.can_change if is_lazy(value) else is_atom(value)
