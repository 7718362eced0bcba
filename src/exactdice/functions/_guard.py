"""`Guard`: no function that we are given may draw at random.

A draw either moves a generator that the function can reach, whose state is compared before and
after an operation, or it comes from a source with no state to compare, as a new generator does.
Only a function that names such a source is traced.
"""

import random
import sys
from collections.abc import Collection
from contextlib import AbstractContextManager, nullcontext
from contextvars import ContextVar
from types import FunctionType
from typing import Any

from exactdice.errors import InputError
from exactdice.functions._libraries import REWINDING, SAMPLERS, draws_without_trace, may_draw
from exactdice.functions._reach import Findings, are_inert
from exactdice.functions._survey import is_closed, surveyed
from exactdice.functions._tripwire import Tripwire

_GUARD: ContextVar["Guard | None"] = ContextVar("exactdice_guard", default=None)
current_guard = _GUARD.get
"""The guard of the user's function that is running. It covers all that the function calls."""

_UNGUARDED = nullcontext()
_SEEN_WHEN_USED = ("Random", "SystemRandom", "Generator")  # Naming one of these is no draw.


def guarded(f: object, *arguments: Collection[Any]) -> AbstractContextManager[object]:
    """A block in which `f` is called on some of these values, and must not draw.

    `f` may be several functions in a tuple, or be no function at all.
    """
    if current_guard() is not None or not (callable(f) or type(f) is tuple) or _is_ours(f):
        return _UNGUARDED
    if is_closed(f) and all(map(are_inert, arguments)):
        return Guard(None)
    return Guard(surveyed(f, *arguments))


def _is_ours(f: object) -> bool:
    """Whether it is one of our own functions. A user's that it wraps has been guarded already."""
    return type(f) is FunctionType and str(f.__globals__.get("__name__")).startswith("exactdice.")


class Guard:
    """The watch over one operation. In a `with` block the function may be called."""

    def __init__(self, found: Findings | None) -> None:
        """With no findings, only our own draws are refused."""
        self._watched: list[tuple[Any, str]] = []
        self._wire = None
        if found is not None:
            self._watched += found.generators.values()
            if (
                found.is_partial
                or found.has_unread_code
                or any(may_draw(x.module, x.name) for x in found.natives)
            ):
                self._watched += _global_generators()
            self._wire = _wire(found, [generator for generator, _ in self._watched])
        self._states = [_state(generator) for generator, _ in self._watched]
        self._source = ""
        self._tokens: list[Any] = []

    def begin(self) -> None:
        """The function is about to be called."""
        self._tokens.append(_GUARD.set(self))
        if self._wire and len(self._tokens) == 1:
            self._wire.__enter__()

    def pause(self) -> None:
        _GUARD.reset(self._tokens.pop())
        if self._wire and not self._tokens:
            self._wire.__exit__()

    def check(self) -> None:
        """Refuse the function if it has drawn."""
        source = self._source or (self._wire.drawn_from() if self._wire else "")
        for (generator, name), before in zip(self._watched, self._states, strict=True):
            if not source and _state(generator) != before:
                source = name or "a generator"
        if source:
            raise _drawing(source) from None

    def __enter__(self) -> None:
        self.begin()

    def __exit__(self, _kind: object, error: BaseException | None, _trace: object) -> None:
        self.pause()
        if error is None or isinstance(error, Exception):  # A draw may be the error's true cause.
            self.check()


def _wire(found: Findings, watched: list[Any]) -> Tripwire | None:
    """The trace for the draws that would leave no mark on the watched generators."""
    sources = {x for x in found.natives if draws_without_trace(x.module, x.name)}
    methods = REWINDING & found.attributes if watched else set()
    called = found.attributes | {x.name for x in found.natives}
    stateless = any(isinstance(x, random.SystemRandom) for x in watched)
    stateless |= bool(found.generators) and any(x.module == "copy" for x in found.natives)
    if not (sources or methods or stateless or found.has_unread_code or SAMPLERS & called):
        return None
    names = {x.alias for x in sources if x.name not in _SEEN_WHEN_USED}
    return Tripwire(found.codes, names, methods=methods, draws=True)


def refuse_if_guarded(source: str) -> None:
    """For one of our own draws, which a function that we were given may not make."""
    if (guard := current_guard()) is not None:
        guard._source = source  # The function may catch the error.
        raise _drawing(source)


def _drawing(source: str) -> InputError:
    return InputError(
        f"this function draws at random, from {source}, so each run would give another answer",
        remedy="Return a die in place of the draw, as in `total + d(6)`, or give the whole "
        "simulation to exact",
    )


def _global_generators() -> list[tuple[Any, str]]:
    modules = [name for name in ("random", "numpy.random") if name in sys.modules]
    return [(sys.modules[name].random.__self__, name) for name in modules]


def _state(generator: Any) -> object:
    if isinstance(generator, random.Random):
        return None if isinstance(generator, random.SystemRandom) else generator.getstate()
    if hasattr(generator, "get_state"):
        return _comparable(generator.get_state(legacy=False))
    return _comparable(getattr(generator, "bit_generator", generator).state)


def _comparable(state: Any) -> object:
    """A state of NumPy's, with its arrays as bytes."""
    if isinstance(state, dict):
        return [_comparable(part) for part in state.values()]
    return state.tobytes() if hasattr(state, "tobytes") else state
