"""What a notebook displays: tidy tables, with whatever is huge shortened."""

from collections.abc import Sequence
from typing import Any

from exactdice.arithmetic import Exact, is_sympy
from exactdice.rendering._decimals import percentage
from exactdice.rendering._escape import escape
from exactdice.rendering._exact_text import as_rational, exact_text
from exactdice.rendering._tables import Cell, Shortened, outcome_cell, render_table

_MOST_CHARACTERS = 300


def distribution_html(
    rows: Sequence[tuple[Any, Exact]], omitted: str | None, parts: Sequence[str] = ()
) -> str:
    """Outcomes with their probabilities, as fractions and percentages, and a closing note.

    With the names of `parts`, each outcome is a tuple that fills a column for each.
    """
    header = [*(parts or ["outcome"]), "probability"]
    cells = [[*map(outcome_cell, x if parts else [x]), probability] for x, probability in rows]
    numbers = [as_rational(probability) for _, probability in rows]
    if any(number is not None for number in numbers):
        header.append("percent")
        for row, number in zip(cells, numbers, strict=True):
            row.append(None if number is None else percentage(number))
    return notebook_html(header, cells, omitted)


def notebook_html(header: Sequence[str], rows: Sequence[Sequence[Cell]], note: str | None) -> str:
    """An HTML table whose long cells are shortened, above an optional note."""
    table = render_table(header, [[_short(cell) for cell in row] for row in rows], "html")
    return table if note is None else f"{table}\n<p>{escape(note, 'html')}</p>"


def _short(cell: Cell) -> Cell:
    if type(cell) is not bool and as_rational(cell) is not None:
        return Shortened(cell)
    if is_sympy(cell):
        cell = exact_text(cell, "text")
    if isinstance(cell, str) and len(cell) > _MOST_CHARACTERS:
        return f"{cell[:_MOST_CHARACTERS]}… ({len(cell):,} characters)"
    return cell
