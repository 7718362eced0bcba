"""`exactdice solve`: the exact answer of a Python simulation."""

import sys
import textwrap
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import takewhile
from pathlib import Path
from typing import TYPE_CHECKING, Any

from exactdice.cli._console import BAD_INPUT, RIGHT, is_terminal, message, remark, say
from exactdice.cli._listings import add_listing_options, plotted, read_quantile
from exactdice.cli._tally_listings import WIDTH, listing, named_dice
from exactdice.errors import ExactDiceError, InputError, LimitError, SimulationError
from exactdice.rendering import render_table

if TYPE_CHECKING:
    from exactdice.simulations import Job, PrintedLine, ScriptSolution

_MOST_RANGES = 4


def add_arguments(command: ArgumentParser) -> None:
    command.epilog = "What follows -- is given to the script, as its own arguments."
    command.add_argument(
        "script",
        type=Path,
        help="a Python file or a notebook. Its code is run, so give only one that you trust",
    )
    command.add_argument(
        "--input",
        metavar="TEXT",
        action="append",
        default=[],
        help="the next answer to input(). Lines that are piped in come after these",
    )
    command.add_argument(
        "--tallies", action="store_true", help="also list what one trial adds to each tally"
    )
    command.add_argument(
        "--call", metavar="CALL", help='solve one call, such as "play(5)", and not the whole script'
    )
    add_listing_options(command)


def _answers(given: Sequence[str]) -> Iterator[str]:
    yield from (text.removeprefix(" ") if text.startswith(" -") else text for text in given)
    with suppress(OSError):
        if sys.stdin is not None and not sys.stdin.isatty():
            yield from (line.rstrip("\r\n") for line in sys.stdin)


def run(arguments: Namespace) -> int:
    from exactdice.simulations import Job, NothingDrawn, Replies

    arguments.quantile, replies = (
        read_quantile(arguments.quantile),
        Replies(_answers(arguments.input)),
    )
    job = Job(arguments.script, (), {}, arguments.call, replies, arguments.passed_on, is_terminal())
    try:
        return _Report(arguments).of(job)
    except NothingDrawn:
        if not (games := job.uncalled()):
            raise
    calls = [f"{name}({', '.join(needs)})" for name, needs in games.items()]
    if len(games) > 1 or any(games.values()):
        raise SimulationError(
            f"{arguments.script} only defines functions",
            remedy="name one, with values for its arguments: "
            + " or ".join(f'--call "{x}"' for x in calls),
        )
    remark(f"The script only defines functions, so this is {calls[0]}")
    return _Report(arguments).of(replace(job, call=calls[0]))


class _Report:
    def __init__(self, arguments: Namespace) -> None:
        from exactdice.simulations import Margins

        self._arguments, self._style, self._margins = arguments, arguments.format, Margins()
        self._said: list[PrintedLine] = []
        self._has_begun = False

    def of(self, job: "Job") -> int:
        solution, is_data = None, self._style in ("csv", "json")
        if job.call is not None and self._arguments.tallies and not is_data:
            with suppress(LimitError):  # It may run its own trials.
                solution = job.distribution()
        if solution is None and not is_data:
            solution = job.transcript(self._stream if self._style == "text" else None)
            if solution is not None:
                return self._transcript(job, solution)
        if solution is None:
            unread = replace(job, words=job.words or None)
            solution = unread.tallies() if job.call is None else job.distribution()
        if not (results := self._tallies(solution)):
            raise InputError("the trials keep no tally", remedy="solve one trial, with --call")
        self._plot(results)
        self._draws(solution)
        self._say(listing(results, self._arguments.quantile, self._style))
        return RIGHT

    def _say(self, text: str) -> None:
        say("\n" * self._has_begun + text if text else "")
        self._has_begun |= bool(text)

    def _stream(self, lines: Sequence["PrintedLine"]) -> None:
        """Print what is new. A script that is started again may come to print other lines."""
        same = len(self._said) if lines[: len(self._said)] == self._said else None
        if same is None:
            pairs = zip(lines, self._said, strict=False)
            same = sum(1 for _ in takewhile(lambda pair: pair[0].text == pair[1].text, pairs))
        if new := lines[same:]:
            self._said[same:], self._has_begun = new, True
            say("\n".join(map(self._margins.text_of, new)) or " ")

    def _transcript(self, job: "Job", solution: "ScriptSolution") -> int:
        from exactdice.simulations import lines_of, margin_of

        transcript, quantile = solution.transcript, self._arguments.quantile
        assert transcript is not None
        if self._style == "text":
            self._stream(lines_of(transcript))
        elif rows := [
            [x.text, margin_of(x.figures)] for x in lines_of(transcript) if x.text.strip()
        ]:
            self._say(render_table(["output", "exact"], rows, self._style))
        self._draws(solution)
        errors, results = list(transcript.errors), named_dice([transcript.histograms])
        self._say(listing(results, quantile, self._style, of_trials=False))
        has_nothing = not results and all(value is None for value in transcript.values)
        if self._arguments.tallies or has_nothing or (self._arguments.plot and not results):
            try:
                found = self._tallies(job.tallies())
            except ExactDiceError as error:
                errors.append(error)
            else:
                results = results or found
                if self._arguments.tallies or has_nothing:
                    self._say(listing(found, quantile, self._style))
        self._plot(results)
        remark(*map(message, errors))
        return BAD_INPUT if errors else RIGHT

    def _tallies(self, solution: "ScriptSolution") -> dict[str, Any]:
        if left_out := sorted({name for loop in solution.loops for name in loop.left_out}):
            remark(f"Left out, since trials do more than add to them: {', '.join(left_out)}")
        return named_dice([loop.tallies for loop in solution.loops])

    def _plot(self, results: dict[str, Any]) -> None:
        if self._arguments.plot is not None:
            if not results:
                raise InputError(
                    "the script has no histogram or tally to draw", remedy="leave out --plot"
                )
            plotted(results, self._arguments.quantile, self._arguments.plot)

    def _draws(self, solution: "ScriptSolution") -> None:
        if solution.roundings:
            places = ", ".join(map(_where, solution.roundings))
            remark(f"Python's rounding of floats changes a decision, and is followed, at {places}")
        rows = [[_where(at), name, _ranges(seen)] for at, name, seen in solution.draws]
        if self._style in ("csv", "json"):
            remark(*(f"{where}: {name} draws {values}" for where, name, values in rows))
        elif rows:
            room = WIDTH - 4 - sum(max(len(row[k]) for row in rows) for k in (0, 1))
            rows = [
                [*row[:2], textwrap.shorten(row[2], max(room, 20), placeholder=" ...")]
                for row in rows
            ]
            self._say(render_table(["line", "draw", "from"], rows, self._style))


def _where(at: Any) -> str:
    return Path(at.file).name + f", cell {at.cell}" * bool(at.cell) + f":{at.line}"


def _ranges(seen: list[str]) -> str:
    return "; ".join(seen[:_MOST_RANGES]) + "; ..." * (len(seen) > _MOST_RANGES)
