"""A printed line with its margin, which has the exact value of each figure."""

import re
import textwrap
from collections.abc import Iterable

from exactdice.arithmetic import is_number, is_sympy
from exactdice.rendering import exact_text
from exactdice.simulations.abstractions import Cause, Provenance
from exactdice.simulations.transcripts._printout import Printed, PrintedLine

_MARGIN, _WIDTH, _LONGEST_VALUE = 42, 100, 1000
_FILE = re.compile(r"^.*?, (?=(cell \d+, )?line \d)")


def reason_of(cause: Cause) -> str:
    """It names its line, but not its file."""
    if cause.provenance is Provenance.UNSOLVED:
        return _FILE.sub("", cause.reason)
    return f"{cause.place.in_file()}: {cause.reason}" if cause.place else cause.reason


def _value_text(value: object) -> str:
    is_exact = (is_number(value) and type(value) is not bool) or is_sympy(value)
    if not is_exact:
        return repr(value)
    text = exact_text(value, "text")
    return text if len(text) <= _LONGEST_VALUE else exact_text(value, "text", full=False)


def margin_of(figures: Iterable[Printed]) -> str:
    """A word that would be repeated is given once, and so is a reason."""
    parts: list[str] = []
    last = None
    for kind, value, cause, is_rounded in figures:
        if cause is None:
            parts.append(
                f"{kind} " * (kind != last) + _value_text(value) + " before rounding" * is_rounded
            )
        elif (reason := f"? {reason_of(cause)}") not in parts:
            parts.append(reason)
        last = kind
    return ", ".join(parts)


class Margins:
    """It sets lines in turn. A reason that the last line has given is not given again."""

    def __init__(self) -> None:
        self._last = ""

    def text_of(self, line: PrintedLine) -> str:
        text, margin = line.text.rstrip("\r"), margin_of(line.figures)
        margin, self._last = (
            "? as above" if margin == self._last and margin[:1] == "?" else margin,
            margin,
        )
        if not margin:
            return text
        text = text.expandtabs().rstrip()
        start = max(len(text) + 2, _MARGIN)
        if start + len(margin) <= _WIDTH:
            return text.ljust(start) + margin
        indent = _MARGIN if max(map(len, margin.split())) + len("limit ") <= _WIDTH - _MARGIN else 4
        bound = re.sub(r"\b(mean|limit) ", "\\1\0", margin)
        rows = textwrap.wrap(bound, _WIDTH - indent, break_long_words=False, break_on_hyphens=False)
        lines = [" " * indent + row.replace("\0", " ") for row in rows]
        lines[:1] = [text + lines[0][len(text) :]] if start == indent else [text, lines[0]]
        return "\n".join(lines)
