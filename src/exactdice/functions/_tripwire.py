"""`Tripwire`: a trace of what a user's function really does, where its names leave a doubt."""

import random
import sys
from collections.abc import Callable, Collection
from contextvars import ContextVar
from fractions import Fraction
from types import CodeType, FrameType, ModuleType
from typing import Any, Self

from exactdice.functions._bytecode import Instruction, module_of, steps_of, value_of
from exactdice.functions._libraries import SAMPLERS, is_generator, is_library, reads_types_natively

_MOST_WATCHED = 256
_MAKING = ("__init__", "seed", "__reduce__", "__getstate__", "getstate", "__setstate__", "setstate")


class Tripwire:
    """Inside a `with` block, it notes what some code really does. That slows every call.

    `tripped` becomes the first of `names` to be loaded, where a name with a leading dot is an
    attribute, or of the `methods` of a generator. With `draws`, it may be a library's function
    that draws. With `is_stand_in`, it may be "is", "except" or "library": a test that a stand-in
    cannot notice.
    """

    def __init__(
        self,
        codes: Collection[CodeType],
        names: Collection[str],
        *,
        methods: Collection[str] = (),
        draws: bool = False,
        is_stand_in: Callable[[object], bool] | None = None,
    ) -> None:
        self.tripped = ""
        self._names, self._draws, self._is_stand_in = names, draws, is_stand_in
        self._methods = {f".{name}" for name in methods}
        words = {name.lstrip(".") for name in (*names, *methods)}
        self._codes = {id(x): x for x in codes if is_stand_in or not words.isdisjoint(_names_in(x))}
        self._wanted: dict[int, set[int]] = {}
        self._made: list[tuple[random.Random, object]] = []  # New generators, with their states.

    def drawn_from(self) -> str:
        if any(generator.getstate() != state for generator, state in self._made):
            self._trip("a new random.Random")
        return self.tripped.lstrip(".")

    def __enter__(self) -> Self:
        self._before, self._token = sys.gettrace(), _ARMED.set((*_ARMED.get(), self))
        sys._getframe().f_trace_opcodes = True  # Python 3.12 must hear of this before `settrace`.
        sys.settrace(_on_call)
        return self

    def __exit__(self, *_: object) -> None:
        sys.settrace(self._before)
        _ARMED.reset(self._token)

    def _trip(self, cause: str) -> None:
        self.tripped = self.tripped or cause

    def _watch(self, generator: random.Random) -> None:
        if len(self._made) == _MOST_WATCHED:  # The first and the newest are the likeliest to live.
            self.drawn_from()
            del self._made[_MOST_WATCHED // 4 : -_MOST_WATCHED // 4]
        self._made.append((generator, generator.getstate()))

    def _release(self, generator: object) -> None:
        """Stop watching one whose state is about to be set."""
        made = self._made
        if made and made[-1][0] is generator and made[-1][0].getstate() != made.pop()[1]:
            self._trip("a new random.Random")

    def _offsets(self, code: CodeType) -> set[int]:
        """Where in some code there is anything to see."""
        if id(code) not in self._wanted:
            self._wanted[id(code)] = {
                i for i, step in enumerate(steps_of(code)) if self._wants(step)
            }
        return self._wanted[id(code)]

    def _wants(self, step: Instruction) -> bool:
        is_test = bool(self._is_stand_in) and step.value.opname == "IS_OP"
        return is_test or any(x in self._names or x in self._methods for x in step.names)

    def _see(self, frame: FrameType, event: str, detail: Any) -> None:
        if event == "opcode":
            step = steps_of(frame.f_code)[frame.f_lasti]
            for name in step.names:
                if name in self._names or (name in self._methods and _may_be_drawing(step, frame)):
                    self._trip(name)
            if self._is_stand_in and step.value.opname == "IS_OP" and self._hides(step, frame):
                self._trip("is")
        elif (
            event == "exception"
            and self._is_stand_in
            and issubclass(detail[0], (TypeError, AttributeError))
        ):
            self._trip("except")

    def _hides(self, step: Instruction, frame: FrameType) -> bool:
        """Whether an `is` may set a stand-in against a number, or against another."""
        assert self._is_stand_in
        known = []
        for operand in step.value.operands:
            try:
                known.append(value := value_of(operand, frame))
            except (LookupError, AttributeError, TypeError):
                continue
            if not self._is_stand_in(value) and type(value) not in (int, float, Fraction):
                return False
        return len(known) < 2 or any(map(self._is_stand_in, known))


_ARMED: ContextVar[tuple[Tripwire, ...]] = ContextVar("exactdice_tripwires", default=())


def _may_be_drawing(step: Instruction, frame: FrameType) -> bool:
    """Whether an attribute may be that of a generator, or of a module of them."""
    try:
        owner = value_of(step.value.operands[0], frame)
    except (LookupError, AttributeError, TypeError):
        return True
    return is_generator(type(owner)) or isinstance(owner, ModuleType)


def _on_call(frame: FrameType, _event: str, _detail: object) -> Any:
    code, armed = frame.f_code, _ARMED.get()
    if wires := [wire for wire in armed if id(code) in wire._codes]:
        frame.f_trace = step = _stepper(code, wires)
        frame.f_trace_lines, frame.f_trace_opcodes = False, True
        return step
    module = module_of(frame)
    if frame.f_globals is vars(random) or (code.co_name in SAMPLERS and is_library(module)):
        return _on_draw(frame, [wire for wire in armed if wire._draws])
    if reads_types_natively(module):
        for wire in armed:
            if wire._is_stand_in and any(map(wire._is_stand_in, frame.f_locals.values())):
                wire._trip("library")
    return None


def _on_draw(frame: FrameType, wires: list[Tripwire]) -> Any:
    """Other libraries draw for their own ends, as SymPy does to factorize."""
    caller, code = frame.f_back, frame.f_code
    while caller and module_of(caller) in ("random", "secrets", "copy"):
        caller = caller.f_back
    if caller is None or is_library(module_of(caller)) or module_of(frame).startswith("exactdice."):
        return None
    if frame.f_globals is not vars(random) or code.co_name not in _MAKING:
        for wire in wires:
            wire._trip(f"{module_of(frame).partition('.')[0]}.{code.co_qualname}")
        return None

    if code.co_name not in ("seed", "setstate"):
        return None
    for wire in wires:
        wire._release(frame.f_locals["self"])

    def on_return(frame: FrameType, event: str, _detail: object) -> Any:
        generator = frame.f_locals["self"]
        if event == "return" and not isinstance(generator, random.SystemRandom):
            for wire in wires:
                wire._watch(generator)
        return on_return

    return on_return


def _stepper(code: CodeType, wires: list[Tripwire]) -> Callable[[FrameType, str, Any], Any]:
    wanted = set().union(*(wire._offsets(code) for wire in wires))

    def on_step(frame: FrameType, event: str, detail: Any) -> Any:
        if frame.f_lasti in wanted or event != "opcode":
            for wire in wires:
                wire._see(frame, event, detail)
        return on_step

    return on_step


def _names_in(code: CodeType) -> tuple[str, ...]:
    return *code.co_names, *code.co_varnames, *code.co_freevars
