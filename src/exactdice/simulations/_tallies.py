"""`tallies`: what one trial of a script adds to each of its tallies."""

import os
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

from exactdice.simulations._jobs import Job


def tallies(
    simulate: Callable[..., object] | os.PathLike[str],
    /,
    *args: object,
    progress: bool = False,
    **kwargs: object,
) -> list[dict[str, Any]]:
    """What one trial adds to each tally of a script, or of a function that runs its own trials.

    There is one dict for each time that a loop of trials runs. It maps each tally's name to a
    distribution. The code is run, but prints nothing. Trials that depend on each other are a
    `SimulationError`. A warning names whatever else gathers results, and has no distribution here.

    >>> import random
    >>> from exactdice import tallies
    >>> def estimate(games):
    ...     wins = 0
    ...     for _ in range(games):
    ...         if random.randint(1, 6) + random.randint(1, 6) == 7:
    ...             wins += 1
    ...     return wins / games
    >>> tallies(estimate, 100_000)
    [{'wins': Die({0: 5, 1: 1})}]
    """
    subject = subject_of("tallies", simulate, bool(args or kwargs))
    loops = Job(subject, args, kwargs, progress=progress).tallies().loops
    if left_out := sorted({name for loop in loops for name in loop.left_out}):
        names = ", ".join(left_out)
        warnings.warn(f"tallies leaves out {names}: transcript gives what is printed", stacklevel=2)
    return [loop.tallies for loop in loops]


def subject_of(caller: str, simulate: object, has_arguments: bool) -> Path | Callable[..., object]:
    if isinstance(simulate, os.PathLike):
        if has_arguments:
            raise TypeError("a script takes no arguments, other than its command line")
        return Path(simulate)
    if not callable(simulate):
        raise TypeError(f'{caller} takes a function, or a path: {caller}(pathlib.Path("craps.py"))')
    return simulate
