"""The steps of the backward induction in `Scores`: one for each way to throw a die again.

Each takes the scores after a reroll or an explosion of some faces, and gives those before it.
"""

from collections.abc import Callable, Collection
from typing import Any

from exactdice.dice.finite import SET_TIMES, Die, Distribution
from exactdice.dice.pools.modifiers._modifiers import Reroll
from exactdice.dice.pools.modifiers._throws import among, thrown_again
from exactdice.dice.shared import has_vectors
from exactdice.dice.unbounded import Scores, explode, given_none, one_of, scores_of
from exactdice.errors import InputError


def before_reroll(scores: Scores, faces: Collection[Any], times: int | None) -> Scores:
    """A die that shows one of `faces` is thrown again, up to `times`.

    >>> from exactdice import d
    >>> before_reroll(scores_of(d(6), int), {1}, None).of(d(6)).mean()
    Fraction(4, 1)
    """
    die = scores.die
    if times is None:
        last = given_none(die, faces, "is rerolled")
    elif times == 1:
        last = die
    else:
        last = thrown_again(die, Reroll(((die, frozenset(faces)),), times, None))
    return scores.replaced(faces, scores.of(last))


def before_explosion(scores: Scores, faces: Collection[Any], times: int | None) -> Scores:
    """A die that shows one of `faces` adds another, and so on up to `times`."""
    return scores.plus(faces, _added_dice(scores, faces, times))


def before_penetration(scores: Scores, faces: Collection[Any]) -> Scores:
    """An explosion without limit, in which each added die scores 1 less than its face."""
    return scores.plus(faces, _added_dice(scores_of(scores.die, lambda x: x - 1), faces, None))


def before_compounding(
    scores: Scores, faces: Collection[Any], score: Callable[[Any], Any], cap: int
) -> Scores:
    """An explosion whose throws add up and get one `score`, which is constant from `cap` on."""
    rest = compounding(scores.die, faces).capped(cap)
    for face in faces:
        scores = scores.replaced([face], (rest + face).map(score))
    return scores


def compounding(die: Die, faces: Collection[Any]) -> Distribution:
    """The die that adds up its own explosions."""
    given_none(die, faces)
    return explode(die, on=faces)


def _added_dice(scores: Scores, faces: Collection[Any], times: int | None) -> Distribution:
    """The score of the dice that one explosion adds: those that explode in turn, and a last one."""
    if times is None and has_vectors(score for score, _ in scores.parts.values()):
        raise InputError(
            "vectors do not add up without limit",
            remedy=f"count some faces, follow one part with explode(die, score=...), {SET_TIMES}",
        )
    if times is None:
        last = scores.of(given_none(scores.die, faces))
        return scores.run(faces) + last
    kind, more = scores.die, times - 1
    if not more:
        return scores.of(kind)
    counts = explode(kind.map(lambda face: int(face in faces)), on=1, times=more - 1)
    going, cut = scores.of(among(kind, faces)[0]), counts.prob(more)
    stopping = scores.of(among(kind, set(kind.outcomes()).difference(faces))[0])
    early = among(counts, range(more))[0] @ going + stopping
    return one_of([(more @ going + scores.of(kind), cut), (early, 1 - cut)])
