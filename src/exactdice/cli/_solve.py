"""`exactdice solve`: the exact answer of a Python simulation."""

import json
from argparse import ArgumentParser, Namespace
from collections import Counter
from pathlib import Path
from typing import Any

from exactdice.arithmetic import brief, is_number
from exactdice.cli._console import RIGHT, is_terminal, remark, say
from exactdice.cli._listings import add_listing_options, exact_cell, listed, plotted, read_quantile
from exactdice.dice import Die, Unbounded, weights_of
from exactdice.errors import InputError
from exactdice.rendering import escape, percentage, render_table, significant

_MOST_LISTED, _MOST_RANGES = 3, 4


def add_arguments(command: ArgumentParser) -> None:
    command.add_argument(
        "script", type=Path, help="a Python file. Its code is run, so give only one that you trust"
    )
    command.add_argument(
        "--call", metavar="CALL", help='solve one call, such as "play(5)", and not the trials'
    )
    add_listing_options(command)


def run(arguments: Namespace) -> int:
    from exactdice.simulations import solve_call, solve_script

    quantile, style = read_quantile(arguments.quantile), arguments.format
    if arguments.call is None:
        loops, draws, roundings = solve_script(arguments.script, is_terminal())
    else:
        loops, draws, roundings = solve_call(arguments.script, arguments.call, is_terminal())
    repeated = Counter(name for loop in loops for name in loop.tallies)
    results: dict[str, Any] = {}
    for number, loop in enumerate(loops, 1):
        for name, result in loop.tallies.items():
            results |= _columns(f"{name} (loop {number})" if repeated[name] > 1 else name, result)
    if left_out := sorted({name for loop in loops for name in loop.left_out}):
        remark(f"Left out, since trials do more than add to them: {', '.join(left_out)}")
    if roundings:
        places = ", ".join(f"{Path(at.file).name}:{at.line}" for at in roundings)
        remark(f"Python's rounding of floats changes a decision, and is followed, at {places}")
    if not results:
        raise InputError("the trials keep no tally", remedy="solve one trial, with --call")
    numbers = {name: x for name, x in results.items() if _is_numeric(x)}
    if arguments.plot is not None:
        plotted(results, quantile, arguments.plot)
    others = {name: x for name, x in results.items() if name not in numbers}
    lines = [[f"{Path(at.file).name}:{at.line}", name, _ranges(seen)] for at, name, seen in draws]
    options = Namespace(format=style, plot=None)
    if style in ("csv", "json"):
        say(_data(numbers, others, quantile, options))
        remark(*(f"{where}: {name} draws {values}" for where, name, values in lines))
        return RIGHT
    parts = [render_table(["line", "draw", "from"], lines, style)] if lines else []
    means = [[n, exact_cell(x.mean(), style), significant(x.mean(), 6)] for n, x in numbers.items()]
    if means:
        parts.append(render_table(["tally", "mean per trial", "decimal"], means, style))
    cells = {
        n for n, x in numbers.items() if "[" in n and len(numbers) > _MOST_LISTED and _is_flag(x)
    }
    for name, result in numbers.items():
        if name not in cells:  # The mean of a histogram's cell is its whole distribution.
            parts.append(_listed(name, result, quantile, options))
    parts += [
        render_table([name, "probability", "percent"], _rows(x, style), style)
        for name, x in others.items()
    ]
    say("\n\n".join(parts))
    return RIGHT


def _columns(name: str, result: Any) -> dict[str, Any]:
    """A result as dice that can be listed. A `Joint` is listed part by part."""
    if not isinstance(result, (Die, Unbounded)):
        parts: dict[str, Any] = {}
        if (none := result.prob(lambda items: items == ())) != 0:  # Only some trials append.
            parts[f"{name}, whether a trial adds to it"] = Die({0: none, 1: 1 - none})
            return parts | _columns(f"{name}, if it does", result.given(lambda items: items != ()))
        try:
            while True:
                parts[f"{name}[{len(parts)}]"] = result.marginal(len(parts))
        except InputError:
            if not parts:
                raise
        return {k: v for part, x in parts.items() for k, v in _columns(part, x).items()}
    flags = type(result) is Die and all(type(x) is bool for x in weights_of(result).of)
    return {name: result.map(int) if flags else result}


def _is_numeric(result: Any) -> bool:
    return type(result) is not Die or all(map(is_number, weights_of(result).of))


def _is_flag(result: Any) -> bool:
    return type(result) is Die and weights_of(result).of.keys() <= {0, 1}


def _listed(name: str, result: Any, quantile: Any, options: Namespace) -> str:
    try:
        return listed({name: result}, quantile, options)
    except InputError as error:  # A total that both rises and falls has only its moments.
        return escape(f"{name} has no listing: {error.cause}.", options.format)


def _rows(result: Die, style: str) -> list[list[Any]]:
    weights, total, ring = weights_of(result)
    chances = [(x, ring.value(weight, total)) for x, weight in weights.items()]
    return [
        [x if type(x) is str else brief(x), exact_cell(p, style), percentage(p)] for x, p in chances
    ]


def _data(
    numbers: dict[str, Any], others: dict[str, Die], quantile: Any, options: Namespace
) -> str:
    """One table or list, as `show` writes it. Outcomes that are not numbers have no summary."""
    rows = {name: _rows(result, options.format) for name, result in others.items()}
    header = ["outcome", "probability", "percent"]
    if options.format == "json":
        rolls = [json.loads(listed({n: x}, quantile, options))[0] for n, x in numbers.items()]
        rolls += [
            {"roll": n, "outcomes": json.loads(render_table(header, r, "json"))}
            for n, r in rows.items()
        ]
        return json.dumps(rolls, indent=2)
    tables = [listed({n: x}, quantile, options).split("\n", 1) for n, x in numbers.items()]
    blank = [""] * (tables[0][0].count(",") - 3 if tables else 0)
    if rest := [[name, *row, *blank] for name, own in rows.items() for row in own]:
        tables.append(render_table(["roll", *header, *blank], rest, "csv").split("\n", 1))
    return "\n".join([tables[0][0], *(body for _, body in tables)])


def _ranges(seen: list[str]) -> str:
    return "; ".join(seen[:_MOST_RANGES]) + "; ..." * (len(seen) > _MOST_RANGES)
