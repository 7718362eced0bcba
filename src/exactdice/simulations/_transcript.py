"""`transcript`: what a script prints, with each figure made exact."""

import os
from collections.abc import Callable, Iterable

from exactdice.simulations._jobs import Job
from exactdice.simulations._tallies import subject_of
from exactdice.simulations.scripts import Replies
from exactdice.simulations.transcripts import Transcript


def transcript(
    simulate: Callable[..., object] | os.PathLike[str],
    /,
    *arguments: object,
    input: Iterable[object] = (),
    args: Iterable[object] = (),
    progress: bool = False,
    **kwargs: object,
) -> Transcript:
    """What a script, a notebook or a function prints, with each figure that is drawn made exact.

    A total or an average becomes its exact mean, and any other summary its limit as the trials
    grow. A function's result counts as printed last. `input` has the answers to `input()`, and
    `args` is `sys.argv[1:]`. The code is run, but prints nothing. If no figure can be solved, that
    is a `SimulationError`.

    >>> import random
    >>> from exactdice import transcript
    >>> def estimate(games):
    ...     some = both = 0
    ...     for _ in range(games):
    ...         dice = [random.randint(1, 6), random.randint(1, 6)]
    ...         some += 6 in dice
    ...         both += dice == [6, 6]
    ...     print(f"A six: {some / games:.1%}")
    ...     print(f"Two, given one: {both / some:.3f}")
    >>> print(transcript(estimate, 100_000))
    A six: 30.6%                              mean 11/36
    Two, given one: 0.091                     limit 1/11
    """
    if isinstance(input, str) or isinstance(args, str):
        raise TypeError('input and args are lists, as in input=["4", "5"]')
    subject, words = (
        subject_of("transcript", simulate, bool(arguments or kwargs)),
        [*map(str, args)],
    )
    job = Job(subject, arguments, kwargs, None, Replies(input), words, progress)
    solution = job.transcript()
    assert solution is not None
    assert solution.transcript is not None
    return solution.transcript
