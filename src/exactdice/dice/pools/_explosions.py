"""Keeps and explosions for a front end that has already worked out what each face scores."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from exactdice.dice.finite import Die, Distribution
from exactdice.dice.pools._parts import Rolls
from exactdice.dice.pools._pool import Pool, pool_of
from exactdice.dice.pools.modifiers import (
    EndlessDropError,
    Explode,
    Selection,
    cases_of,
    cases_score,
    parts_score,
    selected_parts,
)
from exactdice.dice.unbounded import Scores, given_none


def selected(dice: Mapping[Any, int], selections: Sequence[Selection]) -> Pool[Distribution]:
    """The pool that each selection in turn leaves, of so many of each distribution."""
    return pool_of(selected_parts(Pool(dice)._parts, selections))


def pool_score(pool: Pool[Distribution], scores: Scores) -> Distribution:
    """The total score of the dice of a pool that `selected` gave."""
    return parts_score(pool._parts, scores)


def exploding_pool_score(
    first: Die,
    count: int,
    faces: Collection[Any],
    selections: Sequence[Selection],
    scores: Scores,
    *,
    once: bool,
) -> Distribution | None:
    """The score of what is selected from `count` rolls of `first` and the dice that they add.

    Each of `faces` adds a roll of `scores.die`, which explodes in its turn unless `once`. The
    result is None if there is no keep and the drops can reach an added die that exploded.

    >>> from exactdice import d
    >>> from exactdice.dice import scores_of
    >>> best, scores = [Selection(True, True, 1)], scores_of(d(6), int)
    >>> exploding_pool_score(d(6), 2, {6}, best, scores, once=False).mean()
    Fraction(161, 36)
    """
    if not once:
        given_none(scores.die, faces)
    explosion = Explode(((scores.die, frozenset(faces)),), 1 if once else None)
    try:
        cases = cases_of((Rolls(first, count, scores.die),), [explosion, *selections])
    except EndlessDropError:
        return None
    return cases_score(cases, lambda parts: parts_score(parts, scores), lambda _: scores)
