"""The text as it was typed, and errors that point into it."""

import re
import string
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from exactdice.arithmetic import brief, visible
from exactdice.errors import ExactDiceError, InputError, LimitError, NotationError

DIALECTS = ("roll20", "foundry")
MOST_CHARACTERS = 10_000
MOST_DEPTH = 50
CHANGES = ", but that changes the question"
"""The end of every remedy that suggests a cut or another roll."""

_Error = TypeVar("_Error", bound=ExactDiceError)
_CONTEXT = 36  # Characters shown on each side of a caret.
_COMMAND = re.compile(r"\s*/r(?:oll)?(?![a-ce-z])")
# One character for one, so that a place in the plain text is the same place in the typed text.
_FULL_WIDTH = {code + 0xFEE0: chr(code).lower() for code in range(0x21, 0x7F)}
_PLAIN = _FULL_WIDTH | str.maketrans(
    string.ascii_uppercase + "×·⋅∗÷⁄∕−–‐‑⩾⩽", string.ascii_lowercase + "****///----≥≤"
)


class NotationText:
    """Notation in a dialect. `plain` is `typed` in lower case, with one spelling for each sign."""

    def __init__(self, text: str, dialect: str | None) -> None:
        if not isinstance(text, str):
            raise TypeError(f"notation must be a string, such as '3d6', not {brief(text)}")
        self.typed, self.dialect = text.removeprefix("\ufeff"), _known(dialect)
        if len(text) > MOST_CHARACTERS:
            raise NotationError(
                f"the notation has {len(text):,} characters, and the limit is {MOST_CHARACTERS:,}",
                remedy="build so long a roll in Python",
            )
        self.plain = self.typed.translate(_PLAIN)
        if command := _COMMAND.match(self.plain):
            self.plain = " " * command.end() + self.plain[command.end() :]
        if not self.plain.strip():
            raise NotationError("the notation is empty", remedy="write a roll, such as 3d6 + 2")
        depth = 0
        for bracket in re.finditer(r"[(){}]", self.plain):
            depth += 1 if bracket[0] in "({" else -1
            if depth > MOST_DEPTH:
                cause = f"brackets may be nested {MOST_DEPTH} deep at most"
                raise self.error(bracket.start(), cause, "leave some out")

    def error(self, place: int, cause: str, remedy: str = "") -> NotationError:
        """An error that shows the text with a caret under `place`."""
        return self._pointing(NotationError(cause, remedy=remedy), place)

    @contextmanager
    def at(self, place: int) -> Iterator[None]:
        """Point at `place` if the library refuses the work inside the block."""
        try:
            yield
        except InputError as error:
            raise self.error(place, error.cause, error.remedy) from None
        except LimitError as error:
            raise error if hasattr(error, "excerpt") else self._pointing(error, place) from None

    def quote(self, start: int, end: int) -> str:
        """A part of the text, short enough for a message."""
        part = visible(self.typed[start:end].strip())
        return part if len(part) <= 2 * _CONTEXT else f"{part[:_CONTEXT]}...{part[-_CONTEXT:]}"

    def _pointing(self, error: _Error, place: int) -> _Error:
        """The error, with the caret's two lines after its message and in its `excerpt`."""
        start, end = max(place - _CONTEXT, 0), place + _CONTEXT
        before = "..." * (start > 0) + visible(self.typed[start:place])
        after = visible(self.typed[place:end]) + "..." * (end < len(self.typed))
        excerpt = vars(error)["excerpt"] = f"\n  {before}{after}\n  {' ' * len(before)}^"
        error.args = (str(error) + excerpt,)
        return error


def span(node: Any) -> tuple[int, int]:
    """Where a token or a subtree starts and ends."""
    where = node if isinstance(node, str) else node.meta
    return getattr(where, "start_pos", 0), getattr(where, "end_pos", 0)


def _known(dialect: str | None) -> str | None:
    if dialect is None:
        return None
    if not isinstance(dialect, str):
        raise TypeError(f"dialect must be a string, such as 'roll20', not {brief(dialect)}")
    if dialect.lower() not in DIALECTS:
        raise InputError(
            f"there is no dialect {brief(dialect)}", remedy="use 'roll20' or 'foundry'"
        )
    return dialect.lower()
