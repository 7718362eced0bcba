"""The sum or count of a pool with modifiers, which explosions may make unbounded.

Rerolls and explosions that come last act on each die by itself. They need no cases: they only
change what each face goes on to score.
"""

import operator
from collections.abc import Callable, Sequence
from functools import cache, reduce
from typing import Any, TypeAlias, cast

from exactdice.dice.finite import Die, Distribution, die_of
from exactdice.dice.pools import methods
from exactdice.dice.pools._parts import Kept, Part, Rolls, has_cards, unflattened
from exactdice.dice.pools.methods import pool_sum
from exactdice.dice.pools.modifiers._modifiers import (
    AddPool,
    AddRolled,
    Explode,
    Modifier,
    Reroll,
    all_parts,
)
from exactdice.dice.pools.modifiers._pool_cases import cases_of, only_kind
from exactdice.dice.pools.modifiers._score_steps import before_explosion, before_reroll
from exactdice.dice.pools.modifiers._throws import Case
from exactdice.dice.shared import certain, has_vectors, require_arithmetic
from exactdice.dice.unbounded import Scores, one_of, scores_of

Scoring: TypeAlias = Callable[[tuple[Part, ...]], Distribution]
"""The total score of some parts."""


def scored(
    parts: tuple[Part, ...],
    modifiers: Sequence[Modifier],
    plain: Scoring,
    score: Callable[[Any], Any],
) -> Distribution:
    """The total of `score(face)` after the modifiers. `plain` finds it where none is left."""
    early = len(modifiers)
    while early and _acts_on_each_die(modifiers[early - 1]):
        early -= 1
    modifiers, late = modifiers[:early], cast("Sequence[Reroll | Explode]", modifiers[early:])
    scores = cache(lambda kind: _scores(kind, late, score))
    last = modifiers[-1] if modifiers else None
    if isinstance(last, AddRolled):
        each = scores(last.die).of(Die(last.die)) if late else plain((Rolls(last.die, 1),))
        added = cast(Die, last.counts) @ each
        return (
            added + scored(parts, [*modifiers[:-1], *late], plain, score)
            if parts or modifiers[1:]
            else added
        )
    if isinstance(last, AddPool) and not has_cards(all_parts((), [last])):
        theirs = scored(tuple(unflattened(last.flat)), [*last.modifiers, *late], plain, score)
        return scored(parts, [*modifiers[:-1], *late], plain, score) + theirs

    def by_scores(parts: tuple[Part, ...]) -> Distribution:
        return _added([_part_score(part, scores) for part in parts if part.size])

    return cases_score(cases_of(parts, modifiers), by_scores if late else plain, scores)


def summand(face: Any) -> Any:
    """What a face scores in a sum."""
    if not has_vectors([face]):
        require_arithmetic([face])
    return face


def cases_score(
    cases: Sequence[Case], scoring: Scoring, scores: Callable[[Any], Scores]
) -> Distribution:
    """The mixture of the scores of some cases, their runs included."""
    run = cache(lambda die, faces: scores(die).run(faces))
    return one_of(
        (_added([scoring(parts), *(n @ run(die, faces) for die, faces, n in runs)]), chance)
        for parts, runs, chance in cases
    )


def parts_score(parts: tuple[Part, ...], scores: Scores) -> Distribution:
    """The total score of some dice: a sum or a count where it is one, and else a fold."""
    if all(part == (face, 0) for face, part in scores.parts.items()):
        return pool_sum(parts)
    if all(part in ((0, 0), (1, 0)) for part in scores.parts.values()):
        return die_of(methods.count(parts, lambda face: bool(scores.parts[face][0])))
    tallies = methods.folded(scores.tallied, (0,) * len(scores.extras), [parts])
    return scores.total(die_of(tallies).items())


def _acts_on_each_die(modifier: Modifier) -> bool:
    return isinstance(modifier, Explode) or (
        isinstance(modifier, Reroll) and modifier.at_most is None
    )


def _added(totals: Sequence[Distribution]) -> Distribution:
    return reduce(operator.add, totals) if totals else die_of(certain(0))


def _part_score(part: Part, scores: Callable[[Any], Scores]) -> Distribution:
    if isinstance(part, Kept):
        return parts_score((part,), scores(only_kind(part)))
    assert isinstance(part, Rolls)
    return part.size @ scores(part.kind).of(cast(Die, part.die))


def _scores(
    kind: Die, modifiers: Sequence[Reroll | Explode], score: Callable[[Any], Any]
) -> Scores:
    """What each face of a die goes on to score under some modifiers."""
    scores = scores_of(kind, score)
    for modifier in reversed(modifiers):
        if not (faces := dict(modifier.faces).get(kind)):
            continue
        before = before_reroll if isinstance(modifier, Reroll) else before_explosion
        scores = before(scores, faces, modifier.times)
    return scores
