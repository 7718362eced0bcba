"""What a program is: a list of these nodes, on numbered registers.

A register holds a variable, a temporary value, a constant, or the cell of a shared variable. Each
node says which registers it `reads`, and writes at most its `target`.
"""

import ast
from dataclasses import KW_ONLY, dataclass, field
from enum import Enum, auto

from exactdice.simulations.core import SiteLevel


class Op(Enum):
    """What `Apply` does with its operands. Each has one meaning in the runtime."""

    # Python's operators.
    ADD = auto()
    SUB = auto()
    MUL = auto()
    DIV = auto()
    FLOORDIV = auto()
    MOD = auto()
    POW = auto()
    MATMUL = auto()
    AND = auto()
    OR = auto()
    XOR = auto()
    LSHIFT = auto()
    RSHIFT = auto()
    NEG = auto()
    POS = auto()
    INVERT = auto()
    NOT = auto()
    EQ = auto()
    NE = auto()
    LT = auto()
    LE = auto()
    GT = auto()
    GE = auto()
    IS = auto()
    IS_NOT = auto()
    IN = auto()
    NOT_IN = auto()
    GET_ITEM = auto()
    SET_ITEM = auto()
    DEL_ITEM = auto()
    GET_ATTR = auto()
    SET_ATTR = auto()
    DEL_ATTR = auto()
    # Displays, unpacking and text.
    TUPLE = auto()
    LIST = auto()
    SET = auto()
    DICT = auto()
    SLICE = auto()
    TO_TUPLE = auto()
    TO_SET = auto()
    SET_DISPLAY = auto()
    APPEND = auto()
    EXTEND = auto()
    SET_ADD = auto()
    SET_UPDATE = auto()
    DICT_UPDATE = auto()
    KEYWORDS = auto()
    ITER = auto()
    UNPACK = auto()
    FORMAT = auto()
    CONCAT = auto()
    # The parts of statements.
    CATCHES = auto()
    ENTER = auto()
    EXIT = auto()
    TYPE = auto()
    DELEGATED = auto()
    CLASS = auto()
    CLASS_NAME = auto()
    SUPER = auto()
    IMPORT = auto()
    IMPORT_NAME = auto()
    EXPORTS = auto()
    BUILTIN = auto()
    MATCH_SEQUENCE = auto()
    MATCH_MAPPING = auto()
    MATCH_CLASS = auto()
    # Fusion, and the search for a script's trials.
    FUSES = auto()
    FOLD = auto()
    FOLD_ALL = auto()
    FOLDED = auto()
    PASSES = auto()
    DISTANCE = auto()
    BEGINS = auto()


@dataclass(eq=False)
class JumpTarget:
    pc: int = -1


@dataclass(eq=False)
class Handler:
    """Where an exception goes, and the register that it is put in."""

    start: JumpTarget
    target: int
    on_close: bool
    """Whether it, or one further out, would run if a generator were closed here."""


@dataclass(eq=False)
class Loop:
    """A loop. The fields after `is_while` serve the search for a script's trials."""

    node: ast.AST
    line: int
    is_while: bool
    done: JumpTarget = field(default_factory=JumpTarget)
    top: JumpTarget = field(default_factory=JumpTarget)
    index: tuple[str, ...] = ()
    """The loop's variables, or the counter in a `while` loop's test."""
    own: tuple[int, ...] = ()
    """The registers that run the loop."""
    stored: tuple[str, ...] = ()
    registers: dict[str, "Binding"] = field(default_factory=dict)
    """Where each name is kept, as seen from inside the loop."""


@dataclass(frozen=True)
class Binding:
    """Where a name is kept: in a register, or in the cell that the register holds."""

    register: int
    in_cell: bool


@dataclass(eq=False)
class Node:
    _: KW_ONLY
    target: int | None = None
    line: int = 0
    handler: Handler | None = None
    loops: tuple[Loop, ...] = ()
    """The loops that it is in, the outermost first."""
    shown: bool = False
    """Whether its result seems to be only printed. That is a guess, and decides no result."""

    falls_through = True

    def reads(self) -> tuple[int, ...]:
        return ()

    def jumps(self) -> tuple[JumpTarget, ...]:
        return ()


@dataclass(eq=False)
class _Reading(Node):
    source: int

    def reads(self) -> tuple[int, ...]:
        return (self.source,)


class Copy(_Reading):
    """`target = source`."""


class CheckBound(_Reading):
    """Raise `UnboundLocalError` if a variable has no value."""


class Unbind(Node):
    """`del target`."""


@dataclass(eq=False)
class Apply(Node):
    """`target = op(*operands)`, or with `in_place` the augmented form of that operator."""

    op: Op
    operands: tuple[int, ...]
    in_place: bool = False

    def reads(self) -> tuple[int, ...]:
        return self.operands


@dataclass(eq=False)
class Invoke(Node):
    """A call. The last arguments have `keywords`. With `spread` they are a list and a dict."""

    callee: int
    arguments: tuple[int, ...]
    keywords: tuple[str, ...] = ()
    spread: bool = False

    def reads(self) -> tuple[int, ...]:
        return self.callee, *self.arguments


@dataclass(eq=False)
class NewCell(Node):
    """A cell for a shared variable, which holds `source` if there is one."""

    name: str
    source: int | None

    def reads(self) -> tuple[int, ...]:
        return () if self.source is None else (self.source,)


class LoadCell(_Reading):
    """`target` is what the cell in `source` holds."""


@dataclass(eq=False)
class StoreCell(Node):
    """With no `source`, it empties the cell."""

    cell: int
    source: int | None

    def reads(self) -> tuple[int, ...]:
        return (self.cell,) if self.source is None else (self.cell, self.source)


@dataclass(eq=False)
class Definition:
    """A function, a class body or a module, before it is lowered."""

    node: ast.FunctionDef | ast.Lambda | ast.ClassDef | ast.Module
    qualname: str
    free: tuple[str, ...] = ()
    """The variables that it takes from enclosing functions."""
    owner: str = ""
    """The class whose private names it uses."""
    shares_all: bool = False
    """Whether it is a module that others import, so that all its variables are global."""


@dataclass(eq=False)
class Close(Node):
    """Make a function from its cells, a tuple of defaults, and a dict of keyword defaults."""

    definition: Definition
    cells: tuple[int, ...]
    defaults: int
    keyword_defaults: int

    def reads(self) -> tuple[int, ...]:
        return *self.cells, self.defaults, self.keyword_defaults


@dataclass(eq=False)
class Jump(Node):
    to: JumpTarget
    falls_through = False

    def jumps(self) -> tuple[JumpTarget, ...]:
        return (self.to,)


@dataclass(eq=False)
class Branch(_Reading):
    """Jump if the truth of `source` is `when`. Where both arms only print, they meet at `join`."""

    when: bool
    to: JumpTarget
    join: JumpTarget | None = None

    def jumps(self) -> tuple[JumpTarget, ...]:
        return (self.to,)


@dataclass(eq=False)
class Advance(_Reading):
    """`target` is the next item of the iterator in `source`. If there is none, jump."""

    exhausted: JumpTarget

    def jumps(self) -> tuple[JumpTarget, ...]:
        return (self.exhausted,)


class Return(_Reading):
    falls_through = False


@dataclass(eq=False)
class Raise(_Reading):
    cause: int | None = None
    falls_through = False

    def reads(self) -> tuple[int, ...]:
        return (self.source,) if self.cause is None else (self.source, self.cause)


@dataclass(eq=False)
class Yield(_Reading):
    """`target` is what is sent. A generator that is `delegating` is in a `yield from`."""

    delegating: bool = False


@dataclass(eq=False)
class Uncovered(Node):
    """Syntax outside the subset. It is refused if it is reached."""

    what: str
    falls_through = False


@dataclass(eq=False)
class LoopMark(Node):
    """It does nothing to the program. Its subclasses tell the runtime where a loop stands."""

    loop: Loop


class LoopEntry(LoopMark):
    """A `for` loop, or in a script any loop, is about to begin."""


class LoopHead(LoopMark):
    """Between two passes, where runs may stop and merge."""


class PassEnd(LoopMark):
    """In a script, where a trial ends. In a `while` loop, that is after the test."""


class PassStart(LoopMark):
    """In a script, where a trial begins. `target` has the number of passes, and is then cleared."""

    def reads(self) -> tuple[int, ...]:
        return () if self.target is None else (self.target,)


class SinkUse(Enum):
    """What a pass does with its sink."""

    ADDS = auto()
    APPENDS = auto()
    CELLS = auto()
    """It reads and writes only the cell at its index, of which it makes no other use."""


@dataclass(eq=False)
class LikePasses(_Reading):
    """Try to make a comprehension's list at once, and then jump to `done`.

    One pass starts at `start` with its item in `item`, and ends at a `RegionEnd`. `repeats` says
    that it calls something, and ignores its item; `lists`, that it calls something, for a list.
    """

    item: int
    start: JumpTarget
    done: JumpTarget
    repeats: bool
    lists: bool = False
    sink: int | None = None
    """Of a `for` statement, the one variable that it changes."""
    use: SinkUse | None = None

    def jumps(self) -> tuple[JumpTarget, ...]:
        return (self.done,)


@dataclass(eq=False)
class RegionEnd(Node):
    """Where the region of this `name` ends when it is run apart. Otherwise it does nothing."""

    name: JumpTarget
    source: int | None = None

    def reads(self) -> tuple[int, ...]:
        return () if self.source is None else (self.source,)


@dataclass
class StatementSpan:
    """The nodes of one statement of a script, which may have to be passed over."""

    node: ast.stmt
    start: int
    end: int


@dataclass(eq=False)
class Code:
    """A lowered function. Its first registers are its parameters, and then its free variables."""

    nodes: list[Node] = field(default_factory=list)
    names: list[str] = field(default_factory=list)
    """The user's name for each register, or ""."""
    constants: dict[int, object] = field(default_factory=dict)
    globals: dict[int, str] = field(default_factory=dict)
    """The registers that hold the cells of global variables."""
    variables: dict[str, Binding] = field(default_factory=dict)
    given: int = 0
    is_generator: bool = False
    hints: dict[str, SiteLevel] = field(default_factory=dict)
    """A guess at how much to keep of each name that the code adds to."""
    levels: dict[int, SiteLevel] = field(default_factory=dict)
    """The same for temporary registers."""
    statements: list[StatementSpan] = field(default_factory=list)
