"""`RunningResults`: what a total or a mean stood at after each trial. Only the last is a figure."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any

from exactdice.simulations.abstractions import Options, Unknown, define, is_lazy, operation
from exactdice.simulations.core import Site
from exactdice.simulations.runtime import arithmetic
from exactdice.simulations.samples._ledger import no_value
from exactdice.simulations.snapshots import Freezer, Same, is_array


class RunningResults(Unknown):
    knows_parts = True

    def __init__(self, last: object, is_an_array: bool) -> None:
        self.cause = no_value("it is a running value, which turns on the order of trials").cause
        self.last, self.is_an_array = last, is_an_array

    def frozen(self, freezer: Freezer, site: Site) -> Hashable:
        return Same(self)

    def attribute(self, name: str) -> object:
        return self.plain()  # A method may change which is last.

    def answer(self, name: str, arguments: Sequence[object], options: Options) -> object:
        if name == "numpy.array" and not (arguments or options):
            return RunningResults(self.last, True)
        return super().answer(name, arguments, options)

    def __getitem__(self, place: object) -> object:
        return self.last if type(place) is int and place == -1 else self.derived()


def _elementwise(name: str) -> Callable[..., object]:
    function = arithmetic(operation(name.removeprefix("r")))

    def apply(self: RunningResults, other: Any) -> object:
        if type(other) is range or (is_array(other) and other.ndim == 1):
            other = other[-1]
        if not self.is_an_array or is_lazy(other) or hasattr(other, "__len__"):
            return self.derived()
        return RunningResults(function(*(self.last, other)[:: -1 if name[0] == "r" else 1]), True)

    return apply


define(RunningResults, ["mul", "rmul", "truediv"], _elementwise)
