"""Calling a function on stand-ins, with a watch on the tests that Python hides from them."""

from collections.abc import Callable
from typing import Any

from exactdice.functions._bytecode import hides_from_stand_ins
from exactdice.functions._libraries import reads_types_natively
from exactdice.functions._stand_ins import Oracle, is_stand_in
from exactdice.functions._survey import surveyed
from exactdice.functions._tripwire import Tripwire

_IDENTITY = ("type", "id", "is_", "is_not")
_DEEDS = {
    "is": "tests the outcome's identity with `is`, where == would do",
    "except": "catches the error of code that needs a plain int",
    "library": "hands the outcome to a library that needs a plain int",
}


def _called(f: Callable[..., Any], first: Any, *others: Any) -> Any:
    """The plain form of call is one in which `searched` can read an `f` such as `table.get`."""
    return f(first, *others) if others else f(first)


class Follower:
    """Calls of `f` on stand-ins. `type`, `id` and `is` call no method, so they are traced."""

    def __init__(self, f: Callable[..., Any]) -> None:
        self._f, reach = f, surveyed(f)
        self._codes = reach.codes
        tools = [x for x in reach.natives if x.name in _IDENTITY]
        self._names = {x.alias: x.name for x in tools if x.module in ("builtins", "_operator")}
        is_handed_on = any(reads_types_natively(x.module) for x in reach.natives)
        self._traced = bool(self._names) or is_handed_on or hides_from_stand_ins(reach.operations)

    def __call__(self, oracle: Oracle, *arguments: Any) -> Any:
        """The result, unless the oracle has a refusal, which the function may have caught."""
        if self._traced:
            with Tripwire(self._codes, self._names, is_stand_in=is_stand_in) as wire:
                result = _called(self._f, *arguments)
            if wire.tripped in self._names:
                oracle.refuse(
                    f"calls {self._names[wire.tripped]}(), where isinstance or == would do"
                )
            if wire.tripped:
                oracle.refuse(_DEEDS[wire.tripped])
        else:
            result = _called(self._f, *arguments)
        if oracle.refusal:
            oracle.refuse(oracle.refusal)
        return result
