"""What a running program shares: its settings, its functions, and the cuts that depths made."""

from collections.abc import Callable, Hashable
from typing import Any, NamedTuple, TypeAlias

from exactdice.anydice_language.calls._dynamic_scope import Uses
from exactdice.anydice_language.syntax import Source
from exactdice.anydice_language.values import Value, Work

Variables: TypeAlias = dict[str, Any]
Expression: TypeAlias = Callable[[Variables], Value]
Statement: TypeAlias = Callable[[Variables], Value | None]
"""A statement gives the function's result if it reaches one, and otherwise None."""


class DefinedFunction(NamedTuple):
    """A function of the program's. One run of it takes `steps`, and Python `frames` at most."""

    parameters: tuple[str, ...]
    kinds: str
    body: Statement
    steps: int
    uses: Uses
    frames: int


class RunState:
    """The state of one run of a program."""

    def __init__(self, source: Source, work: Work, cut: bool) -> None:
        self.source, self.work = source, work
        self.cut = cut
        """Whether the explode depth applies at all."""
        self.descending, self.explode_depth, self.function_depth = True, 2, 10
        self.functions: dict[str, DefinedFunction] = {}
        self.literals: dict[Expression, int] = {}
        """The expressions that are written as a number, which need not be run to be read."""
        self.outer_names: dict[str, tuple[str, ...]] = {}
        """For each function, the callers' variables that it may read, once they are worked out."""
        self.results: dict[Hashable, tuple[Value, int, bool]] = {}
        """For each call so far: its result, how many calls deep it went, and if it was cut."""
        self.read_whole: set[Hashable] = set()
        """Each function's body, with some pools, where it proved quicker to list the rolls."""
        self.depth = self.deepest = self.frames = 0
        """The calls in progress, the most since the last began, and the Python frames they take."""
        self.cuts = 0
        """This grows whenever a depth cuts something off."""
