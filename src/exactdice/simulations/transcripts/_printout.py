"""`Printout`: the lines that a script prints, each with the exact figures that it shows."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any, NamedTuple

from exactdice.simulations.abstractions import Cause, Lazy, Marked, is_unknown
from exactdice.simulations.core import Place, current
from exactdice.simulations.samples import SOME_RESULTS, SampleFigure, no_value
from exactdice.simulations.scripts import Prompts, Replies


class Printed(NamedTuple):
    """`kind` is "mean" or "limit"; or it is "?", and the `cause` says why there is no value."""

    kind: str
    value: Any
    cause: Cause | None = None
    is_rounded: bool = False
    """Whether the script's rounding has taken it far from its exact value."""


class PrintedLine(NamedTuple):
    text: str = ""
    figures: tuple[Printed, ...] = ()


def _printed(value: Lazy) -> Printed:
    found: Any = value.value() if type(value) is SampleFigure else value
    if type(found) is tuple:
        kind, exact = found
        is_rounded = type(value) is SampleFigure and value.is_coarsely_rounded()
        return Printed(kind, Fraction(exact) if type(exact) is int else exact, None, is_rounded)
    return Printed("?", None, (found if is_unknown(found) else no_value(SOME_RESULTS)).cause)


class Printout(Prompts):
    """`on_line` is called whenever there may be a new line."""

    def __init__(self, replies: Replies, on_line: Callable[[], None]) -> None:
        super().__init__(replies)
        self.lines: list[PrintedLine] = []
        self._open, self._on_line = PrintedLine(), on_line
        self.in_trials: dict[Place, None] = {}
        """The lines at which the trials that are being solved print."""

    def position(self) -> tuple[int, PrintedLine, object]:
        return len(self.lines), self._open, super().position()

    def go_back(self, position: Any) -> None:
        count, self._open, rest = position
        del self.lines[count:]
        super().go_back(rest)

    def write(self, text: Any) -> None:
        parts: list[tuple[str, list[Any]]] = [("?", [text])]
        if type(text) is Marked:
            parts = text.lines()
        elif isinstance(text, str):
            parts = [(part, []) for part in text.split("\n")]
        lines = [PrintedLine(own, tuple(map(_printed, values))) for own, values in parts]
        first = PrintedLine(self._open.text + lines[0].text, self._open.figures + lines[0].figures)
        *whole, self._open = first, *lines[1:]
        self.lines += whole
        self._on_line()

    def skip_output(self) -> None:
        self.in_trials[current().place()] = None

    def remark(self, text: str, cause: Cause | None = None) -> None:
        """A line of our own. With a `cause`, it stands for figures that have no value."""
        self.lines.append(
            PrintedLine(f"[{text}]", () if cause is None else (Printed("?", None, cause),))
        )

    def close(self) -> None:
        self.lines += [self._open] * bool(self._open.text)
        self._open = PrintedLine()
