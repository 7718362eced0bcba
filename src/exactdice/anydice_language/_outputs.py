"""`anydice`, and the outputs that it gives."""

import os
from typing import NamedTuple

from exactdice._decoding import read_text
from exactdice.arithmetic import brief
from exactdice.dice import Distribution


class Output(NamedTuple):
    """One `output` of an AnyDice program.

    `die` is `None` for an empty result. `truncated` says that the explode depth or the maximum
    function depth cut off something that went into it. If it is false, no depth changed the result.
    """

    name: str
    die: Distribution | None
    truncated: bool


def anydice(
    source: str | bytes | os.PathLike[str], *, cut: bool = True, encoding: str | None = None
) -> list[Output]:
    """The outputs of an AnyDice program, exactly, each with a `name`, a `die` and `truncated`.

    `source` is the program's text, or a `pathlib.Path`. `die` is `None` for an empty result.
    `truncated` says that a depth cut off something that went into it. With `cut=False`, the
    built-in `explode` has no depth. A program is data: nothing in it is run as Python.

    >>> from exactdice import anydice
    >>> (score,) = anydice('output [highest 3 of 4d6] named "score"')
    >>> score.name, score.die.mean(), score.truncated
    ('score', Fraction(15869, 1296), False)
    >>> anydice("output [explode d6]", cut=False)[0].die.mean()
    Fraction(21, 5)
    """
    if not isinstance(cut, bool):
        raise TypeError(f"cut is True or False, not {brief(cut)}")
    from exactdice.anydice_language._program_run import outputs  # Lark loads on first use.

    return [Output(*output) for output in outputs(read_text(source, encoding), cut)]
