"""`exactdice anydice`: the outputs of an AnyDice program."""

import json
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from fractions import Fraction
from pathlib import Path

from exactdice.anydice_language import Output, anydice
from exactdice.cli._console import RIGHT, remark, say
from exactdice.cli._listings import add_listing_options, listed, plotted, read_quantile
from exactdice.errors import InputError
from exactdice.rendering import escape, numbered_apart

_MOST_NAMED = 3


def add_arguments(command: ArgumentParser) -> None:
    command.add_argument("program", metavar="PROGRAM", help="a text file, or - for standard input")
    command.add_argument(
        "--uncut", action="store_true", help="let the built-in explode go on without end"
    )
    command.add_argument(
        "--encoding", metavar="NAME", help="the file's encoding, if not Unicode or Windows-1252"
    )
    add_listing_options(command)


def run(arguments: Namespace) -> int:
    quantile = read_quantile(arguments.quantile)
    piped = arguments.program == "-" and sys.stdin is not None
    source = sys.stdin.buffer.read() if piped else Path(arguments.program)
    outputs = anydice(source, cut=not arguments.uncut, encoding=arguments.encoding)
    names = numbered_apart(output.name for output in outputs)
    outputs = [output._replace(name=name) for output, name in zip(outputs, names, strict=True)]
    if arguments.plot is not None:
        rolls = {name: die for name, die, _ in outputs if die is not None}
        if not rolls:
            raise InputError("every output is empty", remedy="leave out --plot")
        plotted(rolls, quantile, arguments.plot)
    say(_written(outputs, quantile, arguments.format))
    if truncated := _names(output for output in outputs if output.truncated):
        uncut = "" if arguments.uncut else "use --uncut for the built-in explode, or "
        remark(f"a depth truncated {truncated}: {uncut}set a greater depth in the program")
    if arguments.format == "csv" and (empty := _names(o for o in outputs if o.die is None)):
        remark(f"there are no rows for what is empty: {empty}")
    return RIGHT


def _names(outputs: Iterable[Output]) -> str:
    names = [f'"{escape(output.name, "text")}"' for output in outputs]
    more = len(names) - _MOST_NAMED
    return ", ".join(names[:_MOST_NAMED]) + f" and {more:,} more" * (more > 0)


def _written(outputs: list[Output], quantile: Fraction, style: str) -> str:
    """Each output as `show` prints one roll. A program may have too many to set side by side."""
    options = Namespace(format=style, plot=None)
    texts = ["" if x is None else listed({name: x}, quantile, options) for name, x, _ in outputs]
    if style == "csv":
        tables = [text.split("\n", 1) for text in texts if text]
        return "\n".join([*(header for header, _ in tables[:1]), *(rows for _, rows in tables)])
    if style == "json":
        rolls = [
            (json.loads(text)[0] if text else {"roll": name, "outcomes": []}) | {"truncated": cut}
            for (name, _, cut), text in zip(outputs, texts, strict=True)
        ]
        return json.dumps(rolls, indent=2)
    parts = []
    for output, text in zip(outputs, texts, strict=True):
        parts.append(text or escape(f"The result of {output.name} is empty.", style))
        if output.truncated:
            parts.append(escape(f"A depth truncated the result of {output.name}.", style))
    return "\n\n".join(parts)
