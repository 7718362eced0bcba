"""The user's functions and generators. Native code can call them too, but no run stops there."""

import types
from collections.abc import Hashable, Sequence
from typing import Any, NoReturn, Protocol, cast

from exactdice.simulations.abstractions import Options, is_lazy
from exactdice.simulations.core import Site, current, not_covered
from exactdice.simulations.lowering import nodes
from exactdice.simulations.runtime._programs import Frame, Program
from exactdice.simulations.snapshots import Freezer, SelfFreezing, Thawer

_TEXT_METHODS = ("__str__", "__repr__", "__format__")
_TYPED_METHODS = ("__bool__", "__hash__", "__len__", "__int__", "__float__", "__index__")


class _Runner(Protocol):
    closable: list["Generator"]

    def called(
        self, function: "Function", arguments: Sequence[object], options: Options
    ) -> object: ...

    def nested(self, frame: Frame, thrown: BaseException | None = None) -> object: ...


def _runner() -> _Runner:
    return cast(_Runner, current())


class Function:
    __slots__ = ("__dict__", "cells", "defaults", "named", "program")
    plain_type = types.FunctionType

    def __init__(
        self,
        program: Program,
        cells: tuple[object, ...] = (),
        defaults: tuple[object, ...] = (),
        named: Options | None = None,
    ) -> None:
        self.program, self.cells, self.defaults, self.named = program, cells, defaults, named

    def bound(self, arguments: Sequence[object], options: Options | None) -> Sequence[object]:
        """The value of each parameter."""
        binder = self.program.binder
        binder.__defaults__, binder.__kwdefaults__ = self.defaults, self.named
        values: Sequence[object] = binder(*arguments, **options or {})
        return values

    def __call__(self, /, *arguments: object, **options: object) -> Any:
        result: Any = _runner().called(self, arguments, options)
        if is_lazy(result):  # Python holds these special methods to a type.
            if self.program.name in _TEXT_METHODS:
                return str(result)
            return result.plain() if self.program.name in _TYPED_METHODS else result
        return result

    def __get__(self, instance: object, owner: object = None) -> object:
        return self if instance is None else types.MethodType(self, instance)

    def __getattr__(self, name: str) -> object:
        if name in ("__name__", "__qualname__"):
            return self.program.name if name == "__name__" else self.program.definition.qualname
        raise AttributeError(f"'function' object has no attribute {name!r}")

    def __copy__(self, memo: object = None) -> "Function":
        return self

    __deepcopy__ = __copy__


class Generator(SelfFreezing):
    """While it runs its frame is on the stack, and once it has ended it has none."""

    __slots__ = ("frame", "is_running", "result")
    plain_type, can_change = types.GeneratorType, True

    def __init__(self, frame: Frame | None) -> None:
        self.frame, self.is_running = frame, False
        self.result: object = None

    def _pause(self) -> nodes.Node | None:
        frame = self.frame
        return frame.program.code.nodes[frame.pc] if frame and frame.is_waiting else None

    def runs_on_close(self) -> bool:
        """Whether any of its code would run if it were dropped now."""
        return (pause := self._pause()) is not None and bool(
            pause.handler and pause.handler.on_close
        )

    def resumed(self, sent: object = None, *, moves_on: bool = True) -> Frame | None:
        """Its frame, ready to run, or None if it has ended."""
        if self.is_running:
            raise ValueError("generator already executing")
        pause = self._pause()
        if (sent is not None or not moves_on) and getattr(pause, "delegating", False):
            raise not_covered("`send`, `throw` or `close` during a `yield from`")
        if (frame := self.frame) is None:
            return None
        if pause is None and sent is not None:
            raise TypeError("can't send non-None value to a just-started generator")
        if pause is not None and moves_on:
            frame.values[frame.program.targets[frame.pc]] = sent
            frame.pc += 1
        self.frame, self.is_running, frame.owner = None, True, self
        return frame

    def _run(self, frame: Frame | None, thrown: BaseException | None = None) -> object:
        if frame is None:
            raise StopIteration
        value = _runner().nested(frame, thrown)
        if self.frame is None:
            raise StopIteration(*[value] * (value is not None))
        return value

    def send(self, value: object, /) -> object:
        return self._run(self.resumed(value))

    def throw(self, error: Any, value: object = None, trace: object = None, /) -> object:
        if not isinstance(error, BaseException):
            error = (
                value if isinstance(value, BaseException) else error(*[value] * (value is not None))
            )
        if self._pause() is None and not self.is_running:
            self.frame = None
            raise error
        return self._run(self.resumed(moves_on=False), error)

    def close(self) -> None:
        if not (self.runs_on_close() or self.is_running):
            self.frame = None
            return
        try:
            self.throw(GeneratorExit())
        except (GeneratorExit, StopIteration):
            return
        raise RuntimeError("generator ignored GeneratorExit")

    def __iter__(self) -> "Generator":
        return self

    def __next__(self) -> object:
        return self._run(self.resumed())

    def __reduce_ex__(self, protocol: object) -> NoReturn:
        raise TypeError("cannot pickle 'generator' object")

    def frozen(self, freezer: Freezer, site: Site) -> Hashable:
        freezer.see(self)
        return (
            _thawed,
            freezer.value(self.frame, site),
            self.is_running,
            freezer.value(self.result, site),
        )


def _thawed(thawer: Thawer, frame: Hashable, is_running: bool, result: Hashable) -> Generator:
    made: Generator = thawer.new(Generator(None))
    made.frame, made.is_running, made.result = thawer.one(frame), is_running, thawer.one(result)
    if made.runs_on_close():
        _runner().closable.append(made)
    return made
