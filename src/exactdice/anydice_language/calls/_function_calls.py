"""Calls of a program's functions: their depth, their variables, and the results already known."""

from collections.abc import Hashable
from difflib import get_close_matches
from typing import Any

from exactdice.anydice_language.calls._built_ins import LIBRARY
from exactdice.anydice_language.calls._dynamic_scope import Uses, outer_names
from exactdice.anydice_language.calls._outcome_expansion import Expansion, coerced
from exactdice.anydice_language.calls._run_state import (
    DefinedFunction,
    Expression,
    RunState,
    Variables,
)
from exactdice.anydice_language.values import EMPTY, DiceGroup, Rolled, Value
from exactdice.errors import LimitError, NotationError

MOST_CALLS = 10_000
"""The most calls that may be in progress at once."""
_MOST_FRAMES = 400  # Of Python's usual 1,000, which the caller and the engine need too.
_CALL_STEPS = 25
_INT = frozenset({int})


class _Postponed(Exception):
    """A call that Python's stack has no room for. `evaluated` makes it, and then starts again."""

    def __init__(self, depth: int, *call: Any) -> None:
        self.depth, self.call = depth, call


def evaluated(machine: RunState, expression: Expression, variables: Variables) -> Value:
    """The value of an expression outside any function, however deep its calls go.

    A call's result is remembered, so the second try passes the place where the first one stopped.
    """
    waiting: list[_Postponed] = []
    while True:
        machine.depth, machine.frames = waiting[-1].depth if waiting else 0, 0
        try:
            if not waiting:
                return expression(variables)
            call(machine, *waiting[-1].call)
            waiting.pop()
        except _Postponed as postponed:
            waiting.append(postponed.with_traceback(None))


def names_read(machine: RunState, uses: Uses) -> tuple[str, ...]:
    """The variables that some code may take from outside, with the functions defined so far."""
    machine.work.spend(len(machine.functions))
    return outer_names(machine.work, uses, {s: f.uses for s, f in machine.functions.items()})


def call(machine: RunState, signature: str, arguments: list[Value], variables: Variables) -> Value:
    """The result of a function of the program's."""
    function = machine.functions.get(signature)
    if function is None:
        raise _unknown(machine, signature)
    work, depth = machine.work, machine.depth
    room = machine.function_depth - depth
    if room <= 0:
        machine.cuts += 1
        machine.deepest = max(machine.deepest, depth + 1)
        return EMPTY
    names = machine.outer_names.get(signature)
    if names is None:
        names = machine.outer_names[signature] = names_read(machine, function.uses)
    places = coerced(work, function.kinds, arguments)
    inputs = (*arguments, *map(variables.get, names)) if names else tuple(arguments)
    steps, plain, known = _CALL_STEPS, True, True
    for value in inputs:
        if type(value) is int:
            continue
        if type(value) is tuple:
            steps += len(value) * work.per_number
            if not _INT.issuperset(map(type, value)):
                plain = known = False
        elif type(value) is Rolled:
            plain = False
        elif type(value) is not DiceGroup and value is not None:
            plain = known = False
    work.spend(steps + len(inputs))

    # A result holds wherever there is room for the calls that it made. If it ran out of room, it
    # holds for that much room only.
    key: Hashable = (signature, inputs)
    if known:
        found = machine.results.get(key)
        if (found is None and machine.cuts) or (found is not None and found[1] > room):
            found = machine.results.get((key, room))
        if found is not None:
            machine.deepest = max(machine.deepest, depth + found[1])
            machine.cuts += found[2]
            return found[0]
    work.left -= 3 * _CALL_STEPS
    own = _taken(names, variables) if names else {}
    if depth >= MOST_CALLS:
        cause = f"functions call each other more than {MOST_CALLS:,} deep, which is the limit"
        raise LimitError(cause, remedy='set a lower "maximum function depth", or use a loop')
    if machine.frames and machine.frames + function.frames > _MOST_FRAMES and known:
        if not plain:
            arguments = [_settled(value) for value in arguments]
            own = {name: _settled(value) for name, value in own.items()}
            return call(machine, signature, arguments, own)
        raise _Postponed(depth, signature, arguments, own)

    cuts, deepest = machine.cuts, machine.deepest
    machine.depth = machine.deepest = depth + 1
    machine.frames += function.frames
    try:
        for place, name in enumerate(function.parameters):
            own[name] = arguments[place]
        if places:
            result: Value | None = _expanded(machine, function, names, places, own, plain)
        else:
            work.spend(function.steps)
            result = function.body(own)
        height = machine.deepest - depth
    finally:
        machine.depth = depth
        machine.frames -= function.frames
        if deepest > machine.deepest:
            machine.deepest = deepest
    if result is None:
        result = EMPTY
    if known:
        machine.results[key if height <= room else (key, room)] = (
            result,
            height,
            machine.cuts > cuts,
        )
    return result


def _taken(names: tuple[str, ...], variables: Variables) -> Variables:
    return {name: variables[name] for name in names if name in variables}


def _expanded(
    machine: RunState,
    function: DefinedFunction,
    names: tuple[str, ...],
    places: list[int],
    own: Variables,
    plain: bool,
) -> DiceGroup:
    """The result of a call in which the parameters at some `places` run over dice's outcomes."""
    body, writes = function.body, function.uses.writes
    fixed = {
        name: own[name]
        for place, name in enumerate(function.parameters)
        if name in writes and place not in places
    }

    def afresh(variables: Variables) -> Value | None:
        variables.update(fixed)
        return body(variables)

    kinds = {function.parameters[place]: function.kinds[place] for place in places}
    expansion = Expansion(machine, afresh if fixed else body, function.steps, own, kinds)
    # What one outcome's run assigns is still there in the next, so the order can matter.
    in_order = not writes.isdisjoint(names)
    return expansion.mixture(in_order=in_order, lazily=plain, merges=function.uses.merges)


def _settled(value: Value) -> Value:
    return value.listed() if isinstance(value, Rolled) else value


def _unknown(machine: RunState, signature: str) -> NotationError:
    close = get_close_matches(signature[:200], [*LIBRARY, *machine.functions][:500], n=1)
    remedy = "define it before this is run" + "".join(f", or call [{s[:200]}]" for s in close)
    return NotationError(f"there is no function [{signature[:200]}]", remedy=remedy)
