"""`Lazy`: the one protocol of a value that stands for a plain one, of which less is decided.

Every use that a subclass does not follow comes down to `plain`, so it need define only what it can
do better. `plain` decides the rest, or raises a `Refinement` so that the next search keeps it.
"""

import copy
import math
import operator
import re
import sys
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, NoReturn

from exactdice.functions import fractions_is_asking
from exactdice.simulations.core import Site, current, not_covered
from exactdice.simulations.snapshots import Freezer, SelfFreezing

ARITHMETIC = ("add", "sub", "mul", "truediv", "floordiv", "mod", "pow", "matmul")
BITWISE = ("and", "or", "xor", "lshift", "rshift")
ORDERINGS = ("lt", "le", "gt", "ge")
COMPARISONS = (*ORDERINGS, "eq", "ne")
_WIDTH = re.compile(r"(?:.?([<>^])|.?=)?[-+ ]?z?#?0?(\d*)")
FIRST_MARK = 0xF0000
Options = dict[str, Any]


class Answering:
    """A value that understands some native functions of itself."""

    __slots__ = ()

    def answer(self, name: str, arguments: Sequence[object], options: Options) -> object:
        """`name(self, *arguments, **options)`, such as "sum" or "numpy.sum", or NotImplemented."""
        return NotImplemented


class Lazy(Answering, SelfFreezing):
    __slots__ = ()
    __array_ufunc__: object = None  # NumPy then leaves its operators to ours.
    plain_type: type
    methods: frozenset[str] = frozenset()
    """The attributes of the plain type that this has its own version of."""
    is_partial = False
    """Whether a guess has left out some of it, which only a new search can bring back."""
    aliases: Sequence["Lazy"] = ()
    """The values that change with it, as the views of an array do."""

    def plain(self) -> Any:
        raise NotImplementedError

    def refine(self) -> NoReturn:
        """Native code has refused it. See that the next search has a plain value in its place."""
        self.plain()
        raise not_covered(f"this use of a drawn {self.plain_type.__name__}")

    def example(self) -> object:
        """A plain value that raises whatever this would, in an operation that tests only types."""
        self.refine()

    def attribute(self, name: str) -> object:
        """What the user's code gets for an attribute."""
        if name in self.methods:
            return getattr(self, name)
        if not hasattr(self.plain_type, name):
            raise AttributeError(f"{self.plain_type.__name__!r} object has no attribute {name!r}")
        return getattr(self.plain(), name)

    def frozen(self, freezer: Freezer, site: Site) -> Hashable:
        return freezer.by_form(self, site)

    def can_be_hidden(self) -> bool:
        """Whether making its text is sure to raise nothing and to change nothing."""
        return True

    def text(self, function: Callable[..., str], spec: str = "") -> str:
        hidden = current().hidden
        if hidden is None or not self.can_be_hidden():
            return function(self.plain(), spec) if function is format else function(self.plain())
        if current().keeps_text():
            return self.in_transcript(function, spec)
        hidden.append(self)
        return format(self.example(), spec) if spec else ""

    def in_transcript(self, function: Callable[..., str], spec: str) -> str:
        """Its text, with a mark. By default it has no exact value, and is a question mark."""
        align, width = _WIDTH.match(spec).groups("")  # type: ignore[union-attr]
        return mark(self, format("?", f"{align or '>'}{width}"))

    def described(self, show: Callable[[object], str]) -> str:
        """What a state knows of it, for the working. `show` describes a part."""
        return ""

    def addend(self) -> object:
        """The plain number that it adds to a tally."""
        return self.plain()

    def __str__(self) -> str:
        return self.text(str)

    def __repr__(self) -> str:
        return self.text(repr)

    def __format__(self, spec: str) -> str:
        return self.text(format, spec)

    def __deepcopy__(self, memo: dict[int, object]) -> object:
        return copy.deepcopy(self.plain(), memo) if self.can_change else self

    def __copy__(self) -> object:
        return copy.copy(self.plain()) if self.can_change else self

    @property
    def __sympy__(self) -> NoReturn:
        """SymPy asks this first. It then leaves its operators to ours, and makes no float of us."""
        raise sys.modules["sympy"].SympifyError("a value of a simulation")

    if not TYPE_CHECKING:

        @property
        def __class__(self):
            """`isinstance` reads this. `Fraction` is told the truth, and so defers to us."""
            return type(self) if fractions_is_asking() else self.plain_type

        def __getattr__(self, name):
            if name.startswith("_") or name == "plain_type":
                raise AttributeError(name)
            return self.attribute(name)


class Shown(NamedTuple):
    """A lazy value in some text, and the character that its mark has replaced."""

    value: Lazy
    character: str


def mark(value: Lazy, text: str) -> str:
    """The text of a value, with a private character in place of its first. See `Marked`."""
    shown, place = current().hidden, len(text) - len(text.lstrip())
    assert shown is not None
    if place == len(text):
        return text
    shown.append(Shown(value, text[place]))
    return f"{text[:place]}{chr(FIRST_MARK + len(shown) - 1)}{text[place + 1 :]}"


def is_lazy(value: object) -> bool:
    return issubclass(type(value), Lazy)


def plain_type_of(value: object) -> type:
    """What `type` would say of the plain value."""
    kind = type(value)
    if issubclass(kind, (Answering, SelfFreezing)) or "plain_type" in vars(kind):
        found: type = getattr(value, "plain_type", kind)
        return found
    return kind


def example_of(value: Any) -> Any:
    """A value with an example in place of each lazy part."""
    if type(value) in (list, tuple):
        return type(value)(map(example_of, value))
    return value.example() if is_lazy(value) else value


def operation(name: str) -> Callable[..., Any]:
    """The function of a special method, such as "add"."""
    found: Callable[..., Any] = _FUNCTIONS.get(name) or getattr(operator, f"__{name}__")
    return found


def define(
    kind: type, names: Iterable[str], method: Callable[[str], Callable[..., object]]
) -> None:
    """Give a class `method(name)` as each special method that it does not define itself."""
    for name in names:
        if vars(kind).get(f"__{name}__") is None:
            setattr(kind, f"__{name}__", method(name))


def reflections(names: Iterable[str]) -> list[str]:
    return [f"r{name}" for name in names]


def _on_plain(name: str) -> Callable[..., object]:
    if name in _REFLECTED:
        function = operation(name[1:])
        return lambda self, other: function(other, self.plain())
    function = operation(name)
    return lambda self, *others: function(self.plain(), *others)


_FUNCTIONS: dict[str, Callable[..., object]] = {
    function.__name__: function
    for function in (bool, int, float, complex, hash, len, iter, reversed, divmod, round)
} | {"floor": math.floor, "ceil": math.ceil, "trunc": math.trunc}
_REFLECTED = reflections([*ARITHMETIC, *BITWISE, "divmod"])
define(Lazy, [*ARITHMETIC, *BITWISE, *COMPARISONS, *_REFLECTED, *_FUNCTIONS], _on_plain)
define(Lazy, ["neg", "pos", "abs", "invert", "getitem", "setitem", "delitem"], _on_plain)
define(Lazy, ["contains", "index"], _on_plain)
