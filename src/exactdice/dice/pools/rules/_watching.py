"""Watching one call of a rule, for what its arguments and its result cannot show."""

import dis
import gc
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from itertools import pairwise
from operator import is_, is_not
from types import CodeType, FrameType
from typing import Any

_OWN = ("exactdice.dice.", "exactdice.arithmetic.", "fractions")
_IDENTITY: dict[str, object] = {"type": type, "id": id, "is_": is_, "is_not": is_not}


@contextmanager
def watched(suspect: Callable[[FrameType, str], bool]) -> Iterator[list[str]]:
    """The events of `sys.settrace`, in this thread, for which `suspect(frame, event)` holds."""
    found: list[str] = []

    def watch(frame: FrameType, event: str, _: object) -> Any:
        frame.f_trace_lines = False
        if suspect(frame, event):
            found.append(event)
        return watch

    before, collecting = sys.gettrace(), gc.isenabled()
    gc.disable()  # Finalizers would be taken for the rule's own code.
    sys.settrace(watch)
    try:
        yield found
    finally:
        sys.settrace(before)
        if collecting:
            gc.enable()


def tells_types_apart(frame: FrameType, event: str) -> bool:
    """Whether code could treat a stand-in unlike a number, and call none of the stand-in's methods.

    It would have to test identity, ask for a type, or catch the error of a built-in function.
    """
    module = str(frame.f_globals.get("__name__"))
    if event == "return" or module.startswith(_OWN) or module == "contextlib":
        return False
    code = frame.f_code
    if event == "exception" or _tests_identity(code):
        return True
    values = [*frame.f_locals.values(), *map(frame.f_globals.get, code.co_names)]
    return any(value is tool for value in values for tool in _IDENTITY.values())


@lru_cache(256)
def _tests_identity(code: CodeType) -> bool:
    """Whether code names `type` or the like, or uses `is` on anything but None."""
    return not _IDENTITY.keys().isdisjoint(code.co_names) or any(
        test.opname == "IS_OP" and (operand.opname, operand.argval) != ("LOAD_CONST", None)
        for operand, test in pairwise(dis.get_instructions(code))
    )


def takes_entropy(frame: FrameType, event: str) -> bool:
    """Whether this is a draw from the operating system, or the start of an unseeded generator."""
    if event != "call" or frame.f_globals.get("__name__") != "random":
        return False
    name = frame.f_code.co_qualname
    unseeded = name == "Random.seed" and frame.f_locals["a"] is None
    return unseeded or name in ("SystemRandom.random", "SystemRandom.getrandbits")
