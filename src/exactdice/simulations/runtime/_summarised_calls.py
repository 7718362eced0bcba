"""A call that changes nothing, as one draw from the law of its result."""

from collections.abc import Hashable, Sequence
from typing import Any

from exactdice.simulations.abstractions import Options, is_lazy, lazy_integer
from exactdice.simulations.core import Abstraction, Refusal, Site, Suspend, Unsummarised, current
from exactdice.simulations.runtime._callables import Function
from exactdice.simulations.runtime._machine import Machine
from exactdice.simulations.snapshots import Fixed, Freezer, Snapshot


class _HasLazyValue(Exception):
    pass


class _PlainFreezer(Freezer):
    def value(self, value: object, site: Site) -> Hashable:
        if is_lazy(value):
            raise _HasLazyValue
        return super().value(value, site)


def _snapshot(held: Sequence[object], objects: list[object] | None = None) -> Snapshot | None:
    """Of all that a call can reach, which goes into `objects`. It is None unless all is decided."""
    machine: Any = current()
    freezer = _PlainFreezer(machine.heap)
    freezer.objects = [] if objects is None else objects
    try:
        return freezer.snapshot(held)
    except (_HasLazyValue, Refusal):
        return None


class _Unchanged(Fixed):
    """The check, at the end of a call, that all is as it was, and each object in its place."""

    def __init__(self, before: Snapshot | None) -> None:
        self.before = before

    def __call__(self, function: Function, *given: object) -> None:
        if _snapshot((function, *given)) != self.before or self.before is None:
            current().settings.give_up(Abstraction.SUMMARIES, function.program.key)


def summarised(
    machine: Machine, function: Function, arguments: Sequence[object], options: Options
) -> object:
    """The result, or NotImplemented if the call must be made."""
    if machine.searching or machine.gap is not None or machine.streams.fresh:
        return NotImplemented
    call, objects = (function, tuple(arguments), dict(options)), list[object]()
    if (key := _snapshot(call, objects)) is None:
        return NotImplemented
    if key not in machine.heap.summaries:
        given = [*call, parts := tuple(objects), _Unchanged(_snapshot((*call, parts)))]
        frame = machine.frame_for(Function(machine.prelude.keeping), given, None)
        raise Unsummarised((key, Freezer(machine.heap).snapshot([frame])), function.program.key)
    if (law := machine.heap.summaries[key]) is None:  # It is being solved.
        return NotImplemented
    values, weights, total = law
    if machine.settings.allows(Abstraction.LAZY_INTEGERS) and {int}.issuperset(map(type, values)):
        return lazy_integer(values, weights) if values[1:] else values[0]
    if values[1:] and machine.made and machine.stops_before_draw([values]):
        raise Suspend
    return values[machine.among(weights, total)]
