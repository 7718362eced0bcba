"""How the parts of the audit look in a terminal, in Markdown and in LaTeX."""

import re
import textwrap
from abc import ABC, abstractmethod
from collections.abc import Sequence
from itertools import zip_longest

from exactdice.audit._audit_rows import AuditRow
from exactdice.audit._value_text import for_reading
from exactdice.rendering import escape, render_table

StatusCounts = Sequence[tuple[int, str, str]]
"""How many rows have a status, the status, and its meaning."""

_HEADER = ("printed", "status", "exact")
_WRONG = "WRONG"


def _cells(row: AuditRow) -> tuple[str, ...]:
    return row.claim, row.printed, _WRONG if row.status == "wrong" else row.status, for_reading(row)


class AuditStyle(ABC):
    """Each method gives one block of the document."""

    @abstractmethod
    def heading(self, text: str) -> str: ...
    @abstractmethod
    def paragraph(self, text: str) -> str: ...
    @abstractmethod
    def table(self, title: str, rows: Sequence[AuditRow]) -> str: ...
    @abstractmethod
    def status_counts(self, counts: StatusCounts) -> str: ...

    def note(self, text: str) -> str:
        return self.paragraph(text)


class _Terminal(AuditStyle):
    """Fixed columns that wrap, with a mark in the margin beside each wrong figure."""

    _WIDTHS = (36, 18, 9, 31)
    _MARGIN, _MARK = "  ", "> "
    _LINE = len(_MARGIN) + sum(_WIDTHS) + len(_WIDTHS) - 1

    def heading(self, text: str) -> str:
        return f"\n{text}\n{'=' * self._LINE}"

    def paragraph(self, text: str) -> str:
        return textwrap.fill(text, self._LINE)

    def note(self, text: str) -> str:
        return textwrap.indent(textwrap.fill(text, self._LINE - len(self._MARGIN)), self._MARGIN)

    def table(self, title: str, rows: Sequence[AuditRow]) -> str:
        lines = self._lines((title, *_HEADER), self._MARGIN)
        lines.append(self._MARGIN + " ".join("-" * width for width in self._WIDTHS))
        for row in rows:
            lines += self._lines(_cells(row), self._MARK if row.status == "wrong" else self._MARGIN)
        return "\n".join(lines)

    def status_counts(self, counts: StatusCounts) -> str:
        return "\n".join(f"{count:5} {status:10} {meaning}" for count, status, meaning in counts)

    def _lines(self, cells: Sequence[str], margin: str) -> list[str]:
        columns = map(self._wrapped, cells, self._WIDTHS)
        lines = []
        for parts in zip_longest(*columns, fillvalue=""):
            lines.append((margin + " ".join(map(str.ljust, parts, self._WIDTHS))).rstrip())
            margin = self._MARGIN
        return lines

    @staticmethod
    def _wrapped(cell: str, width: int) -> list[str]:
        """A cell's lines. A decimal stays with its sign, which a no-break space sees to."""
        joined = cell.replace("≈ ", "≈\xa0")
        lines = textwrap.wrap(joined, width, subsequent_indent="  ", break_on_hyphens=False)
        return [line.replace("\xa0", " ") for line in lines]


class _MarkdownAudit(AuditStyle):
    def heading(self, text: str) -> str:
        return f"## {escape(text, 'markdown')}"

    def paragraph(self, text: str) -> str:
        return escape(text, "markdown")

    def table(self, title: str, rows: Sequence[AuditRow]) -> str:
        bold = "**wrong**"
        room = _WRONG.ljust(len(bold))  # Cells are escaped, so the stars go in afterwards.
        cells = [[room if cell == _WRONG else cell for cell in _cells(row)] for row in rows]
        return render_table((title, *_HEADER), cells, "markdown").replace(room, bold)

    def status_counts(self, counts: StatusCounts) -> str:
        return render_table(("rows", "status", "meaning"), counts, "markdown")


class _LatexAudit(AuditStyle):
    """A fragment that needs no package. Columns wrap, to fit any width of text."""

    _COLUMNS = "".join(rf"p{{{share}\linewidth}}" for share in (0.25, 0.21, 0.11, 0.31))

    def heading(self, text: str) -> str:
        return rf"\section*{{{escape(text, 'latex')}}}"

    def paragraph(self, text: str) -> str:
        return r"\noindent " + escape(text, "latex")

    def table(self, title: str, rows: Sequence[AuditRow]) -> str:
        table = render_table((title, *_HEADER), [_cells(row) for row in rows], "latex")
        table = table.replace("{llll}", "{@{}" + self._COLUMNS + "@{}}", 1)
        table = re.sub(r"(?<=\d{10})/", r"/\\allowbreak{}", table)
        return self._set_apart(table.replace(_WRONG, r"\textbf{wrong}"))

    def status_counts(self, counts: StatusCounts) -> str:
        return self._set_apart(render_table(("rows", "status", "meaning"), counts, "latex"))

    @staticmethod
    def _set_apart(table: str) -> str:
        return f"\\begin{{flushleft}}\\scriptsize\n{table}\n\\end{{flushleft}}"


LAYOUTS: dict[str, AuditStyle] = {
    "text": _Terminal(),
    "markdown": _MarkdownAudit(),
    "latex": _LatexAudit(),
}
