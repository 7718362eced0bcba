"""What a script shows other than by `print`: streams, logs, displays and histograms."""

import operator
from collections.abc import Sequence
from typing import Any

from exactdice.simulations.abstractions import (
    DISPLAYS,
    HISTOGRAMS,
    MESSAGES,
    TERMINAL,
    Marked,
    Options,
    Sink,
    Undecided,
    as_text,
    is_lazy,
    is_unknown,
)
from exactdice.simulations.runtime import BUILTINS, arithmetic
from exactdice.simulations.samples import Population, flattened, law_of_bars, unfollowed
from exactdice.simulations.transcripts._printout import Printout

_formatted, _print = arithmetic(operator.mod), BUILTINS["print"]


def show(name: str, arguments: Sequence[Any], options: Options, printout: Printout) -> bool:
    """Whether a call of an output function has been put in the printout."""
    if name == "write" and len(arguments) == 1:
        printout.write(arguments[0])
    elif name == "writelines" and len(arguments) == 1:
        for text in arguments[0]:
            printout.write(text)
    elif name == "savetxt" and arguments[:1] and arguments[0] is TERMINAL:
        _print(*arguments[1:2])
    elif name == "print":
        _print(*arguments, sep=options.get("sep"), end=options.get("end"))
    elif name in DISPLAYS:
        for value in arguments if name == "display" else arguments[:1]:
            if value is not None and not isinstance(value, Sink):
                _print(
                    value
                    if is_unknown(value) and type(value) is not Marked
                    else as_text(repr, value)
                )
    elif name in MESSAGES and arguments:
        text = _formatted(arguments[0], tuple(arguments[1:])) if arguments[1:] else arguments[0]
        if not is_lazy(text):  # A message that shows no figure is left to the log.
            return False
        _print(text)
    else:
        return False
    return True


def histograms(name: str, arguments: Sequence[Any], options: Options) -> list[Any]:
    """The distribution of each population that a call plots, or an unknown that says why not."""
    if name in ("bar", "barh"):
        labels, heights = [*arguments, *map(options.get, ("x", "height")[len(arguments) :])][:2]
        return [] if (law := law_of_bars(labels, heights)) is None else [law]
    if name not in HISTOGRAMS:
        return []
    if is_lazy(options.get("weights")):
        return [unfollowed("a histogram with drawn weights")]
    given: list[Any] = [*arguments[:1], options.get("x"), options.get("data")]
    parts = [x for own in given for x in (own if type(own) in (list, tuple) else [own])]
    return [_law(x) for x in parts if type(x) is Population or is_unknown(x)]


def _law(population: Any) -> object:
    try:
        return population if is_unknown(population) else flattened(population).law().whole_law()
    except Undecided as undecided:
        return undecided.value
