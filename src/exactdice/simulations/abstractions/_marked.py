"""`Marked`: text that a script has made, which remembers the lazy values that it shows.

The first character of each is replaced by a private one, so the text keeps its width wherever it
is padded, cut or joined.
"""

import math
import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from exactdice.simulations.abstractions._lazy import FIRST_MARK, Lazy, Options, Shown, is_lazy, mark
from exactdice.simulations.abstractions._unknowns import Cause, Unknown, is_unknown
from exactdice.simulations.core import current

_PRIVATE = re.compile("[\U000f0000-\U0010ffff]")
_LAYOUT = """center expandtabs format join ljust lower lstrip replace rjust rstrip strip upper
zfill""".split()  # noqa: SIM905
_CONVERSION = re.compile(r"%(?:\(([^)]*)\))?([-+ #0]*)(\d*)(\.\d+)?[hlL]?(.)", re.DOTALL)
_IS_TEXT = Cause("the script reads the text of a figure", "Use the number itself")


def marking(function: Callable[..., object], *arguments: object, **options: object) -> object:
    """Call a function that only makes text. It gives a `Marked` if that shows any lazy value."""
    run, shown = current(), list[Any]()
    if run.hidden is not None:
        return function(*arguments, **options)
    run.hidden = shown
    try:
        text = function(*arguments, **options)
    finally:
        run.hidden = None
    return Marked(text, tuple(shown)) if shown and isinstance(text, str) else text


class Marked(Unknown):
    def __init__(self, marked: str, shown: tuple[Shown, ...]) -> None:
        self.cause, self.marked, self.shown = _IS_TEXT, marked, shown

    def _each(self, text: str, replace: Callable[[Shown], str]) -> str:
        def one(found: re.Match[str]) -> str:
            number = ord(found[0]) - FIRST_MARK
            return replace(self.shown[number]) if number < len(self.shown) else found[0]

        return _PRIVATE.sub(one, text)

    def lines(self) -> list[tuple[str, list[Lazy]]]:
        """The parts between its line ends, each with the values that it shows."""
        return [
            (self._each(line, lambda x: x.character), [x.value for x in self._shown_in(line)])
            for line in self.marked.split("\n")
        ]

    def _shown_in(self, text: str) -> list[Shown]:
        numbers = (ord(character) - FIRST_MARK for character in _PRIVATE.findall(text))
        return [self.shown[number] for number in numbers if number < len(self.shown)]

    def in_transcript(self, function: Callable[..., str], spec: str) -> str:
        text = self._each(self.marked, lambda shown: mark(*shown))
        return f"'{text}'" if function is repr else format(text, spec)

    def laid_out(self, name: str, /, *arguments: Any, **options: object) -> object:
        if not current().keeps_text():
            return self.derived()

        def work() -> object:
            given = [x if name == "format" else _as_str(x) for x in arguments]
            return getattr(str(self), name)(*given, **options)

        return marking(work)

    def attribute(self, name: str) -> object:
        return _Layout(self, name) if name in _LAYOUT else self.derived()

    def answer(self, name: str, arguments: Sequence[Any], options: Options) -> object:
        if name == "len":
            return len(self.marked)
        (text, values), *more = self.lines()
        if name in ("float", "int") and len(values) == 1 and not more:
            read_back = getattr(type(values[0]), "read_back", None)
            return read_back(values[0], text, name) if read_back else values[0]
        return super().answer(name, arguments, options)

    def __add__(self, other: object) -> object:
        return self.laid_out("__add__", other) if _is_text(other) else self.derived()

    def __radd__(self, other: object) -> object:
        if not (_is_text(other) and current().keeps_text()):
            return self.derived()
        return marking(lambda: f"{other}{self}")

    def __getitem__(self, part: object) -> object:
        return self.laid_out("__getitem__", part) if type(part) is slice else self.derived()


class _Layout(NamedTuple):
    text: Marked
    name: str

    def __call__(self, *arguments: object, **options: object) -> object:
        return self.text.laid_out(self.name, *arguments, **options)


def _is_text(value: object) -> bool:
    return type(value) is str or is_unknown(value)


def _as_str(value: Any) -> object:
    if type(value) in (list, tuple):
        return list(map(_as_str, value))
    return str(value) if is_unknown(value) else value


def percent_formatted(template: str, values: Any) -> str:
    """`template % values`. Python would turn a lazy number into a plain one, and so lose it."""
    is_named = isinstance(values, dict) and "%(" in template
    given = [*values.values()] if is_named else [*values] if type(values) is tuple else [values]
    if not any(map(is_lazy, given)):
        return template % values  # type: ignore[no-any-return]
    waiting = iter(given)

    def converted(found: re.Match[str]) -> str:
        key, flags, width, places, kind = found.groups("")
        if kind == "%":
            return "%"
        value: Any = values[key] if is_named else next(waiting, waiting)
        if value is waiting:
            raise TypeError("not enough arguments for format string")
        if not is_lazy(value) or kind in "sra":
            return f"%{flags}{width}{places}{kind}" % (value,)
        sign = "+" if "+" in flags else " " * (" " in flags)
        align, zero = ("<", "") if "-" in flags else ("", "0" * ("0" in flags))
        if kind in "diu":
            value, places, kind = (value if is_unknown(value) else math.trunc(value)), "", "d"
        return format(value, f"{align}{sign}{zero}{width}{places}{kind}")

    return _CONVERSION.sub(converted, template)
