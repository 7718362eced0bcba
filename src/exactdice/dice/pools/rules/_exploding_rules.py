"""Rules on pools that explode without limit, and so have endlessly many rolls."""

import operator
import sys
from collections.abc import Callable, Sequence
from functools import partial, reduce
from typing import Any

from exactdice.dice.finite import SET_TIMES, Die, Distribution, die_of
from exactdice.dice.pools import methods
from exactdice.dice.pools._parts import Kept, Part, face_counts, has_cards, relabelled
from exactdice.dice.pools.methods import pool_sum
from exactdice.dice.pools.modifiers import Case, Modified, Modifier, all_parts, cases_of, scored
from exactdice.dice.pools.rules._linear_rules import LinearRule, NotLinearError
from exactdice.dice.pools.rules._views import View
from exactdice.dice.unbounded import highest, one_of, scores_of
from exactdice.errors import InputError

_ANY_NUMBER = sys.maxsize // 2


def mapped_by_face(f: Callable[..., Any], pools: Sequence[Modified]) -> Distribution | None:
    """The distribution of a rule that reads only one total of sums and counts.

    Each die then scores by its face alone. The result is None for any other rule.
    """
    try:
        return _mapped_by_face(f, pools)
    except NotLinearError:
        return None


def _mapped_by_face(f: Callable[..., Any], pools: Sequence[Modified]) -> Distribution:
    parts = [all_parts(*pool) for pool in pools]
    views = [
        View("pool", (), i, dict.fromkeys(face_counts(own)), _ANY_NUMBER, False)
        for i, own in enumerate(parts)
    ]
    if sum(map(has_cards, parts)) > 1:
        raise NotLinearError
    rule = LinearRule(f, views)
    scores = {view: dict.fromkeys(view.faces, 0) for view in views}
    for (kind, (view,), _), factor in rule.terms.items():
        whole = view.inner[0] if view.operator == "only" else view
        if whole not in scores:
            raise NotLinearError
        for face in view.faces:
            scores[whole][face] += factor * (1 if kind == "size" else face)
    totals = [
        scored(*pool, partial(_total, score), score.__getitem__)
        for pool, score in zip(pools, scores.values(), strict=True)
    ]
    return rule.of_sum(reduce(operator.add, totals))


def _total(score: dict[Any, int], parts: tuple[Part, ...]) -> Distribution:
    if any(isinstance(part, Kept) for part in parts):
        return die_of(methods.folded(lambda total, face, n: total + n * score[face], 0, [parts]))
    return pool_sum(relabelled(parts, score))


def largest_endless_set(parts: tuple[Part, ...], modifiers: Sequence[Modifier]) -> Distribution:
    """The most dice that show one face."""
    return one_of((_largest_set(case), case.chance) for case in cases_of(parts, modifiers))


def _largest_set(case: Case) -> Distribution:
    """The dice in runs are independent of the rest, and of each other if each run has one face."""
    added: dict[Any, Distribution] = {}
    for die, faces, number in case.runs:
        face, *others = faces
        if others:
            raise InputError(
                "the largest set is found only where each die explodes on one face",
                remedy=f"keep some dice first, {SET_TIMES}",
            )
        added[face] = added.get(face, Die([0])) + number @ scores_of(die, lambda _: 1).run(faces)

    def step(sizes: tuple[int, ...], face: Any, n: int) -> tuple[int, ...]:
        """The largest set of a face that does not explode, and then the set of each that does."""
        own = [n if face == other else size for other, size in zip(added, sizes[1:], strict=True)]
        return sizes[0] if face in added else max(sizes[0], n), *own

    settled = die_of(methods.folded(step, (0,) * (len(added) + 1), [case.parts]))
    return one_of(
        (highest(Die([best]), *map(operator.add, added.values(), own)), chance)
        for (best, *own), chance in settled.items()
    )
