"""`exactdice show`: rolls side by side, or the answers to questions."""

from argparse import ArgumentParser, Namespace
from typing import Any

from exactdice.cli._console import RIGHT, remark, say, tracked
from exactdice.cli._listings import add_listing_options, exact_cell, listed, read_quantile
from exactdice.errors import InputError
from exactdice.notation import is_roll, numeric, read
from exactdice.rendering import render_table, significant
from exactdice.writing import cite

_QUOTE = 'put notation that has spaces in quotes, as in "3d6 + 2"'


def add_arguments(command: ArgumentParser) -> None:
    command.add_argument(
        "notation",
        nargs="+",
        type=str.strip,
        help='a roll such as "4d6kh3 + 2", or a question such as "P(3d6 >= 12)"',
    )
    add_dialect(command)
    add_listing_options(command)


def add_dialect(command: ArgumentParser) -> None:
    command.add_argument(
        "--dialect",
        type=str.lower,
        choices=("roll20", "foundry"),
        help="read the notation as that tool does",
    )


def run(arguments: Namespace) -> int:
    labels = list(dict.fromkeys(arguments.notation))
    if any(label in ("+", "-", "*", "/", "=") for label in labels):
        raise InputError(_QUOTE)
    quantile = read_quantile(arguments.quantile)
    with tracked(labels, "computing", "rolls") as waiting:
        answers = {label: read(label, arguments.dialect) for label in waiting}
    values = {label: numeric(answer.value) for label, answer in answers.items()}
    numbers = [label for label, value in values.items() if not is_roll(value)]
    if numbers and (len(numbers) < len(values) or arguments.plot is not None):
        cause = f"{numbers[0]} is a number, which cannot be plotted or stand beside a roll"
        raise InputError(cause, remedy=f"show it by itself, and {_QUOTE}")
    say(_answers(values, arguments.format) if numbers else listed(values, quantile, arguments))
    remark(*(note for answer in answers.values() for note in answer.notes))
    return RIGHT


def _answers(numbers: dict[str, Any], style: str) -> str:
    if len(numbers) == 1 and style not in ("csv", "json"):
        cited = cite(*numbers.values(), style=style)
        return f"${cited}$" if style == "latex" else cited
    rows = [[label, exact_cell(n, style), significant(n, 6)] for label, n in numbers.items()]
    return render_table(["question", "exact", "decimal"], rows, style)
