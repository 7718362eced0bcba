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
from exactdice.functions._bytecode import Tripwire
from exactdice.functions._libraries import REWINDING, draws_without_trace, may_draw
from exactdice.functions._reach import ATOMS, Reach

_GUARD: ContextVar["Guard | None"] = ContextVar("exactdice_guard", default=None)
current_guard = _GUARD.get
"""The guard of the user's function that is running. It covers all that the function calls."""

_UNGUARDED = nullcontext()
_DRAWS = frozenset(dir(random.Random)).difference(dir(object)) | {"integers", "permutation", "rvs"}


def guarded(f: object, *arguments: Collection[Any]) -> AbstractContextManager[object]:
    """A block in which `f` is called on some of these values, and must not draw.

    `f` may be several functions in a tuple, or be no function at all.
    """
    if current_guard() is not None or not (callable(f) or type(f) is tuple) or _is_ours(f):
        return _UNGUARDED
    return Guard(reach_of(f, *arguments))


def _is_ours(f: object) -> bool:
    """Whether it is one of our own functions. A user's that it wraps has been guarded already."""
    return type(f) is FunctionType and str(f.__globals__.get("__name__")).startswith("exactdice.")


def reach_of(f: object, *arguments: Collection[Any]) -> Reach:
    """As much of what `f` can reach as may hold code or generators.

    A long table of plain data is only sampled, so that a loop which fills one stays linear.
    """
    roots = [f, *(list(x) for x in arguments if not ATOMS.issuperset(map(type, x)))]
    reach = Reach(roots, glance=True)
    if reach.abridged and (
        reach.generators
        or not _DRAWS.isdisjoint(reach.attributes)
        or any(
            _is_table_of_functions(node.value, node.leads_to, reach)
            for node in reach.nodes.values()
        )
    ):
        return Reach(roots)
    return reach


def _is_table_of_functions(value: object, parts: list[Any], reach: Reach) -> bool:
    if not isinstance(value, (list, tuple, dict, set)):
        return False
    pairs = [x for part in parts if type(part) is tuple for x in part]
    return any(callable(x) and x is not type(value) for x in (*parts, *pairs))


class Guard:
    """The watch over one operation. In a `with` block the function may be called."""

    def __init__(self, reach: Reach) -> None:
        self._watched = list(reach.generators.values())
        if reach.abridged or reach.imports_unread or any(may_draw(*x[:2]) for x in reach.natives):
            self._watched += _global_generators()
        sources = {x for x in reach.natives if draws_without_trace(x.module, x.name)}
        rewinding = REWINDING & reach.attributes if self._watched else set()
        stateless = any(isinstance(x, random.SystemRandom) for x, _ in self._watched)
        self._wire = None
        if sources or rewinding or stateless or reach.imports_unread:
            # Naming a class of `random` is no draw, and its calls are seen.
            names = {x.alias for x in sources if x.name not in ("Random", "SystemRandom")}
            self._wire = Tripwire(reach.codes, names | {f".{x}" for x in rewinding}, draws=True)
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
        source = self._source or (self._wire.tripped.lstrip(".") if self._wire else "")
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
