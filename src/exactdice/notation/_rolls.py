"""What one roll means: so many dice of one kind and their modifiers, in the terms of `dice`."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from exactdice.arithmetic import brief
from exactdice.dice import Die, Distribution, Scores, by_cases, scores_of
from exactdice.dice.pools import (
    Selection,
    before_compounding,
    before_explosion,
    before_penetration,
    before_reroll,
    compounding,
    exploding_pool_score,
    pool_score,
    selected,
)
from exactdice.errors import InputError
from exactdice.notation._arithmetic import finite
from exactdice.notation._modifier_meanings import COUNTS, EXPLOSIONS, FAILURES, REROLLS, Modifier
from exactdice.notation._notation_text import CHANGES, NotationText
from exactdice.notation._plans import RollPlan

_MOST_SUMMED = 10_000
_MOST_KEPT = 500


def roll(text: NotationText, plan: RollPlan, counts: Distribution, die: Die) -> Distribution:
    """The result of rolling `counts`, and then so many of `die` under a plan."""
    plan = RollPlan(*(tuple(aimed_at(text, modifier, die) for modifier in stage) for stage in plan))
    for reroll in plan.throw:
        for explosion in plan.before:
            if reroll.faces(die) & explosion.faces(die):
                raise text.error(
                    max(reroll.place, explosion.place),
                    "Roll20 does not document a face that is both rerolled and exploded",
                    "choose targets that do not overlap",
                )
        die = finite(_score(text, die, [reroll]), "a rerolled die")
    if plan.keeps:
        counts = finite(counts, "the number of dice to keep from")
        _check_keeps(text, plan, counts.quantile(1))
        return by_cases(counts, lambda n: _kept(text, plan, die, n) if n else Die([0]))
    each = _score(text, die, plan.before, plan.scoring)
    if not isinstance(counts, Die):
        if each.cdf(0) > each.prob(0) and each.cdf(0) < 1:
            finite(counts, "the number of dice that may score above or below 0")
        return counts @ each  # type: ignore[operator, no-any-return]
    *fewer, most = counts.outcomes()
    # A sum of exploding dice is lazy, so no estimate of its size would refuse it here.
    if most > _MOST_SUMMED and not isinstance(each, Die):
        cause = f"a roll may have {_MOST_SUMMED:,} exploding dice at most"
        raise InputError(cause, remedy="use fewer")
    return (counts if fewer else most) @ each if most else counts


def aimed_at(text: NotationText, modifier: Modifier, die: Die) -> Modifier:
    """A modifier with its default target, if it is a reroll or an explosion that has none."""
    faces, kind = die.outcomes(), modifier.kind
    if kind in REROLLS + EXPLOSIONS and not modifier.targets:
        if kind in REROLLS and faces[0] != 1:
            remedy = f"say which faces to reroll, as in {modifier.name}={brief(faces[0])}"
            raise text.error(modifier.place, "this die's lowest face is not 1", remedy)
        modifier = modifier._replace(targets=(("=", faces[-(kind in EXPLOSIONS)]),))
    elif kind in EXPLOSIONS and not modifier.faces(die):
        raise text.error(
            modifier.place,
            f"the target after {modifier.name} says which faces explode, and this die has none of "
            "them",
            "put a space before a comparison of the total, or count successes with cs and no "
            "dialect, as in 5d6!!cs>=8",
        )
    if kind in ("x", "!!", "!p") and any(face.denominator > 1 for face in faces):
        cause = "a die that explodes without limit needs whole faces"
        raise text.error(modifier.place, cause, f"scale them up{CHANGES}")
    return modifier


def _check_keeps(text: NotationText, plan: RollPlan, count: int) -> None:
    """Refuse to keep or drop more dice than a roll of at most `count` dice can ever have."""
    kinds = {modifier.kind for modifier in plan.before}
    most = None if "x" in kinds and count else count * (2 if "xo" in kinds else 1)
    for keep in plan.keeps:
        keeping = keep.kind[0] == "k"
        if most is not None and keep.number > most:
            there = "is only 1 die" if most == 1 else f"are only {brief(most)} dice"
            cause = f"there {there} to {'keep' if keeping else 'drop'} from"
            raise text.error(keep.place, cause, "roll more, or take fewer")
        if kinds.intersection(EXPLOSIONS) and max(count, keep.number) > _MOST_KEPT:
            cause = f"keeps and drops take {_MOST_KEPT} exploding dice at most"
            raise text.error(keep.place, cause, "use fewer")
        most = keep.number if keeping else most and most - keep.number


def _kept(text: NotationText, plan: RollPlan, die: Die, count: int) -> Distribution:
    """The result of `count` dice under a plan that has keeps."""
    selections = [Selection(m.kind[0] == "k", m.kind[1] == "h", m.number) for m in plan.keeps]
    explosion = next((m for m in plan.before if m.kind in EXPLOSIONS), None)
    first = finite(_score(text, die, [m for m in plan.before if m is not explosion]), "a die")
    if explosion and explosion.kind == "!!":
        with text.at(explosion.place):
            total = compounding(die, _compounded(die, explosion))
            if not plan.scoring:
                return _kept_compounding(total, count, selections)
            first = die = total.capped(_cap(plan.scoring))
        explosion = None
    scores = _scores(text, die, plan.after, plan.scoring)
    if explosion is None:
        return pool_score(selected({first: count}, selections), scores)
    with text.at(explosion.place):
        faces, once = explosion.faces(die), explosion.kind == "xo"
        result = exploding_pool_score(first, count, faces, selections, scores, once=once)
    if result is None:
        raise text.error(
            explosion.place,
            "dropping dice that may have exploded is not supported",
            "keep instead, as in 4d6!kh3, or write !! to add up each die's explosions "
            f"first{CHANGES}",
        )
    return result


def _kept_compounding(die: Distribution, count: int, selections: list[Selection]) -> Distribution:
    try:
        return selected({die: count}, selections).sum()
    except InputError:
        raise InputError(
            "keeping several dice is supported only when !! acts on one face",
            remedy=f"give it one face, or keep one die with kh1 or kl1{CHANGES}",
        ) from None


def _score(
    text: NotationText, die: Die, rolling: Sequence[Modifier], scoring: Sequence[Modifier] = ()
) -> Distribution:
    """What one roll of `die` adds to the result, under `rolling` and then `scoring`."""
    return _scores(text, die, rolling, scoring).of(die) if rolling or scoring else die


def _scores(
    text: NotationText, die: Die, rolling: Sequence[Modifier], scoring: Sequence[Modifier]
) -> Scores:
    """What each face of `die` goes on to score, under `rolling` and then `scoring`."""
    score = partial(face_score, text, scoring)
    scores = scores_of(die, score)
    for modifier in reversed(rolling):
        if not (faces := modifier.faces(die)):
            continue
        with text.at(modifier.place):
            times = 1 if modifier.kind in ("ro", "xo") else None
            if modifier.kind in REROLLS:
                scores = before_reroll(scores, faces, times)
            elif modifier.kind == "!!" and scoring:
                scores = before_compounding(
                    scores, _compounded(die, modifier), score, _cap(scoring)
                )
            elif modifier.kind == "!p":
                scores = before_penetration(scores, faces)
            else:
                scores = before_explosion(scores, faces, times)
    return scores


def face_score(text: NotationText, scoring: Sequence[Modifier], face: Any) -> Any:
    """What a face adds to the result once no more dice are rolled."""
    value, succeeded = face, False
    for modifier in scoring:
        if modifier.kind in COUNTS:
            value = int(succeeded := modifier.matches(face))
        elif modifier.kind not in FAILURES:
            value = (max if modifier.kind == "min" else min)(value, modifier.number)
        elif modifier.matches(face) if modifier.targets else not succeeded:
            if succeeded:
                cause = f"a {face} would be both a success and a failure"
                raise text.error(modifier.place, cause, "choose targets that do not overlap")
            value = -1
    return value


def _compounded(die: Die, modifier: Modifier) -> set[Any]:
    """The faces on which `!!` acts."""
    faces = modifier.faces(die)
    if min(faces) < 1 and len(faces) < len(die.outcomes()):
        raise InputError("!! acts only on faces of 1 or more", remedy="choose others")
    return faces


def _cap(scoring: Sequence[Modifier]) -> int:
    """A total that scores as every higher one does."""
    return max([m.number for m in scoring] + [n for m in scoring for _, n in m.targets]) + 1
