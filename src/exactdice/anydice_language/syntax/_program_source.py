"""A program's text, and errors that point into it."""

import re

from exactdice.arithmetic import visible
from exactdice.errors import ExactDiceError, LimitError, NotationError

MOST_CHARACTERS = 300_000
_CONTEXT = 50  # Characters shown on each side of a caret.
_LINE_ENDING = re.compile("\r\n?|[\x85\u2028\u2029]")


class Source:
    """A program. In `text`, every line ending is a line feed."""

    def __init__(self, text: str) -> None:
        if len(text) > MOST_CHARACTERS:
            raise LimitError(
                f"the program has {len(text):,} characters, and the limit is {MOST_CHARACTERS:,}",
                remedy="split it into several",
            )
        self.text = _LINE_ENDING.sub("\n", text.removeprefix("\ufeff"))

    def error(self, place: int, cause: str, remedy: str = "") -> ExactDiceError:
        """A `NotationError` with a caret under `place`."""
        return self.pointing(NotationError(cause, remedy=remedy), place)

    def pointing(self, error: ExactDiceError, place: int) -> ExactDiceError:
        """The error, with the line and a caret after its message and in its `excerpt`.

        An error that already points somewhere is left as it is, so the innermost place wins.
        """
        if hasattr(error, "excerpt"):
            return error
        before = self.text[self.text.rfind("\n", 0, place) + 1 : place].lstrip()
        after = self.text[place : place + _CONTEXT + 1].partition("\n")[0]
        number = self.text.count("\n", 0, place) + 1
        left = f"  line {number}: {'...' * (len(before) > _CONTEXT)}{visible(before[-_CONTEXT:])}"
        right = visible(after[:_CONTEXT]) + "..." * (len(after) > _CONTEXT)
        excerpt = vars(error)["excerpt"] = f"\n{left}{right}\n{' ' * len(left)}^"
        error.args = (str(error) + excerpt,)
        return error
