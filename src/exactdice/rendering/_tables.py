"""Rows of cells as a table in each style."""

import unicodedata
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from exactdice.arithmetic import Exact, brief, is_sympy
from exactdice.rendering._decimals import Bounds, Rounded
from exactdice.rendering._escape import TABLE_STYLES, check_style, escape
from exactdice.rendering._exact_text import as_rational, exact_text, unreduced_text

_JSON_INTEGERS = 2**53  # Larger ones lose digits in most readers of JSON.


class Shortened(NamedTuple):
    """A cell for an exact value that keeps only its ends if it is a long fraction."""

    value: Exact


class Unreduced(NamedTuple):
    """A cell for a fraction that is not to be put in lowest terms."""

    top: int
    bottom: int

    def standalone(self, style: str) -> str:
        return unreduced_text(self.top, self.bottom, style)


_FIGURES = (Rounded, Bounds, Unreduced)
Cell: TypeAlias = str | int | Exact | Rounded | Bounds | Unreduced | Shortened | None
"""A label (`str`), an exact number or formula, a decimal or two, or nothing."""


def outcome_cell(outcome: object) -> Cell:
    """Any outcome of a die as a cell: a number or a formula as itself, the rest as a label."""
    return outcome if type(outcome) in (int, Fraction) or is_sympy(outcome) else label_text(outcome)


def numbered_apart(names: Iterable[str]) -> list[str]:
    """The names, with a number after each that an earlier one has. JSON would keep only one.

    >>> numbered_apart(["a", "b", "a"])
    ['a', 'b', 'a (2)']
    """
    kept: dict[str, None] = {}
    counts: dict[str, int] = {}
    for given in names:
        name = given
        while name in kept:
            counts[given] = counts.get(given, 1) + 1
            name = f"{given} ({counts[given]})"
        kept[name] = None
    return list(kept)


def label_text(label: object) -> str:
    """Any name or outcome as a reader would write it. It never raises."""
    try:
        if type(label) is tuple:
            parts = [str(part) for part in label]
            return f"({', '.join(parts)}{',' * (len(parts) == 1)})"
        return str(label)
    except Exception:
        return brief(label)


def render_table(header: Sequence[str], rows: Iterable[Sequence[Cell]], style: str) -> str:
    """A table, with no line ending after its last line.

    Columns that hold numbers are set to the right. JSON is a list of objects keyed by the header,
    in which every cell is a string, other than an `int` that any reader can hold, and `None`.
    """
    check_style(style, TABLE_STYLES)
    if style == "json":
        return _json(header, rows)
    lines = [[escape(name, style) for name in header]]
    right = [False] * len(header)
    for row in rows:
        lines.append([_cell(cell, style) for cell in row])
        right = [known or _is_number(cell) for known, cell in zip(right, row, strict=True)]
    writers = {"text": _text, "markdown": _markdown, "latex": _latex, "html": _html}
    return _csv(lines) if style == "csv" else writers[style](lines, right)


def _is_number(cell: Cell) -> bool:
    if isinstance(cell, Shortened):
        cell = cell.value
    return isinstance(cell, _FIGURES) or (type(cell) is not bool and as_rational(cell) is not None)


def _cell(cell: Cell, style: str) -> str:
    if cell is None:
        return ""
    if isinstance(cell, (str, bool)):
        return escape(str(cell), style)
    if isinstance(cell, _FIGURES):
        text = cell.standalone(style)
    elif isinstance(cell, Shortened):
        text = exact_text(cell.value, style, full=False)
    else:
        text = exact_text(cell, style)
    return f"${text}$" if style == "latex" else text


def _width(text: str) -> int:
    """The columns that text takes in a terminal."""
    if text.isascii():
        return len(text)
    visible = (c for c in text if unicodedata.category(c) not in ("Mn", "Me", "Cf"))
    return sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in visible)


def _aligned(lines: list[list[str]], right: list[bool], least: int = 1) -> list[list[str]]:
    """The cells padded to their columns' widths, with a line of dashes below the header."""
    widths = [max(least, *map(_width, column)) for column in zip(*lines, strict=True)]

    def pad(text: str, width: int, to_right: bool) -> str:
        spaces = " " * (width - _width(text))
        return spaces + text if to_right else text + spaces

    head, *body = (list(map(pad, line, widths, right)) for line in lines)
    return [head, ["-" * width for width in widths], *body]


def _text(lines: list[list[str]], right: list[bool]) -> str:
    return "\n".join("  ".join(line).rstrip() for line in _aligned(lines, right))


def _markdown(lines: list[list[str]], right: list[bool]) -> str:
    lines = _aligned(lines, right, least=3)
    lines[1] = [rule[:-1] + "-:"[r] for rule, r in zip(lines[1], right, strict=True)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _latex(lines: list[list[str]], right: list[bool]) -> str:
    # Stacked fractions in neighbouring rows would touch.
    gap = "[3pt]" if any(r"\frac" in cell for line in lines for cell in line) else ""
    head, *body = (" & ".join(line) + r" \\" for line in lines)
    start = rf"\begin{{tabular}}{{{''.join('lr'[r] for r in right)}}}"
    rule = r"\hline" + r"\noalign{\smallskip}" * bool(gap)
    rows = (row + gap for row in body)
    return "\n".join([start, r"\hline", head, rule, *rows, r"\hline", r"\end{tabular}"])


def _html(lines: list[list[str]], right: list[bool]) -> str:
    def row(line: list[str], tag: str) -> str:
        cells = (
            f'<{tag} style="text-align:{"right" if r else "left"}">{text}</{tag}>'
            for text, r in zip(line, right, strict=True)
        )
        return f"<tr>{''.join(cells)}</tr>"

    head, body = f"<thead>{row(lines[0], 'th')}</thead>", (row(line, "td") for line in lines[1:])
    return "\n".join(["<table>", head, "<tbody>", *body, "</tbody>", "</table>"])


def _csv(lines: list[list[str]]) -> str:
    def field(text: str) -> str:
        # Semicolons and tabs too: a spreadsheet that splits on them would start a new cell there.
        special = any(c in text for c in ',;"\t\r\n')
        return '"' + text.replace('"', '""') + '"' if special else text

    return "\n".join(",".join(map(field, line)) for line in lines)


def _json(header: Sequence[str], rows: Iterable[Sequence[Cell]]) -> str:
    import json

    def value(cell: Cell) -> object:
        if cell is None or (isinstance(cell, int) and abs(cell) < _JSON_INTEGERS):
            return cell
        return _cell(cell, "json")

    objects = [json.dumps(dict(zip(header, map(value, row), strict=True))) for row in rows]
    return "[\n  " + ",\n  ".join(objects) + "\n]" if objects else "[]"
