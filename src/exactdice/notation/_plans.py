"""The order in which a roll's modifiers act."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from exactdice.notation._modifier_meanings import (
    BOUNDS,
    COUNTS,
    EXPLOSIONS,
    FAILURES,
    KEEPS,
    REROLLS,
    Modifier,
    read_modifier,
)
from exactdice.notation._notation_text import CHANGES, NotationText, span
from exactdice.notation._spellings import typed_roll

MOST_MODIFIERS = 20
MOST_EXPLOSIONS = 4

_ROLLING = REROLLS + EXPLOSIONS


class RollPlan(NamedTuple):
    """A roll's modifiers, in stages.

    `throw` rerolls every die that is thrown, those that explosions add included. `before` and
    `after` reroll and explode the dice that are there at the time, on either side of `keeps`.
    `scoring` says what each die that is left adds to the result.
    """

    throw: tuple[Modifier, ...]
    before: tuple[Modifier, ...]
    keeps: tuple[Modifier, ...]
    after: tuple[Modifier, ...]
    scoring: tuple[Modifier, ...]


def read_plan(text: NotationText, roll: Any) -> RollPlan:
    """The plan of a `roll` subtree."""
    count, _, sides, *tokens = roll.children
    if len(tokens) > MOST_MODIFIERS:
        cause = f"a roll may have {MOST_MODIFIERS} modifiers at most"
        raise text.error(tokens[MOST_MODIFIERS].start_pos, cause, "use fewer")
    one_die = count is None or text.plain[slice(*span(count))] == "1"
    typed, modifiers = typed_roll(text, roll), []
    for index, token in enumerate(tokens):
        modifier = read_modifier(text, typed, index, token.start_pos, one_die=one_die)
        one_die |= modifier.kind in ("kh", "kl") and modifier.number == 1
        if modifier.kind != "sort":
            modifiers.append(modifier)
    if text.dialect == "foundry" and sides.children == ["f"]:
        for modifier in modifiers:
            if modifier.kind not in REROLLS + KEEPS:
                cause = "Foundry's Fate dice only reroll, keep and drop"
                remedy = f"leave the dialect out, to use {modifier.name} as on other dice"
                raise text.error(modifier.place, cause, remedy)
    plan = (_as_roll20 if text.dialect == "roll20" else _left_to_right)(text, modifiers)
    _check_scoring(text, plan.scoring)
    _check_explosions(text, plan)
    return plan


def notes(roll: str, plan: RollPlan) -> list[str]:
    """How a roll with no dialect was read, wherever a well-known tool reads it otherwise."""
    found = [
        f"{roll} is read as a count of the dice that meet the target of {modifier.name}. In "
        f"Roll20 {modifier.name} only colours a critical roll: leave it out for the total."
        for modifier in plan.scoring
        if modifier.name in ("cs", "cf")
    ]
    if plan.throw:
        found.append(f"{roll} is read as rerolling every throw, those that !! adds included.")
    if plan.after:
        found.append(
            f"{roll} is read from left to right. Roll20 and rpg-dice-roller reroll and explode "
            "before they keep or drop."
        )
    return found


def _only(modifiers: Sequence[Modifier], kinds: tuple[str, ...]) -> tuple[Modifier, ...]:
    return tuple(modifier for modifier in modifiers if modifier.kind in kinds)


def _unsupported(text: NotationText, first: Modifier, second: Modifier, remedy: str) -> Exception:
    first, second = sorted((first, second), key=lambda modifier: modifier.place)
    cause = f"{second.name} after {first.name} is not supported"
    return text.error(second.place, cause, remedy + CHANGES)


def _left_to_right(text: NotationText, modifiers: list[Modifier]) -> RollPlan:
    # No tool but Roll20 both rerolls and compounds as the dice fall, so its reading stands.
    compounds = modifiers[1:] and modifiers[0].kind in REROLLS and modifiers[1].kind == "!!"
    throw = (modifiers.pop(0),) if compounds else ()
    before: list[Modifier] = []
    keeps: list[Modifier] = []
    after: list[Modifier] = []
    scoring: list[Modifier] = []
    for modifier in modifiers:
        if modifier.kind not in _ROLLING + KEEPS:
            scoring.append(modifier)
        # A bound keeps the dice in order, so it is the same before a keep as after it.
        elif scoring and not (modifier.kind in KEEPS and scoring[-1].kind in BOUNDS):
            raise _unsupported(text, scoring[-1], modifier, f"write {scoring[-1].name} last")
        elif modifier.kind in KEEPS:
            if after:
                raise _unsupported(text, after[-1], modifier, "write the keeps side by side")
            keeps.append(modifier)
        else:
            if modifier.kind in ("!!", "!p") and (rerolls := _only(before + after, REROLLS)):
                raise _unsupported(text, rerolls[-1], modifier, "leave one of them out")
            (after if keeps else before).append(modifier)
    return RollPlan(throw, tuple(before), tuple(keeps), tuple(after), tuple(scoring))


def _as_roll20(text: NotationText, modifiers: list[Modifier]) -> RollPlan:
    """Roll20 rerolls and explodes as the dice fall, then keeps, then counts, however written."""
    rerolls, explosions = _only(modifiers, REROLLS), _only(modifiers, EXPLOSIONS)
    keeps = _only(modifiers, KEEPS)
    clashes = [(rerolls[0], other) for other in rerolls if other.kind != rerolls[0].kind]
    clashes += [(explosions[0], other) for other in explosions[1:]]
    clashes += [(r, x) for r in rerolls for x in explosions if x.kind == "!p"]
    clashes += [(a, b) for i, a in enumerate(keeps) for b in keeps[i + 1 :] if b.kind[0] == "k"]
    if clashes:
        raise _unsupported(
            text, *clashes[0], "Roll20 does not document how they combine, so use one of them"
        )
    targets = tuple(target for reroll in rerolls for target in reroll.targets or [("=", 1)])
    throw = (rerolls[0]._replace(targets=targets),) if len(rerolls) > 1 else rerolls
    return RollPlan(
        throw, explosions, keeps, (), _only(modifiers, COUNTS) + _only(modifiers, FAILURES)
    )


def _check_scoring(text: NotationText, scoring: tuple[Modifier, ...]) -> None:
    if scoring and scoring[0].kind == "f":
        raise text.error(scoring[0].place, "f needs successes to take from, as in 5d10>6f1")
    for place, second in enumerate(scoring):
        for first in scoring[:place]:
            if {first.kind, second.kind} == {*BOUNDS}:
                low, high = (first, second) if first.kind == "min" else (second, first)
                if low.number > high.number:
                    raise text.error(second.place, "min is above max", "swap their numbers")
            elif first.kind not in COUNTS or second.kind not in FAILURES or first.name == "cf":
                example = "5d10>6f1" if text.dialect == "roll20" else "5d10cs>=6df1"
                remedy = "score the dice in one way, or take failures from successes"
                raise _unsupported(text, first, second, f"{remedy}, as in {example}")


def _check_explosions(text: NotationText, plan: RollPlan) -> None:
    """Refuse what follows an explosion and has no exact method here."""
    rolling = plan.before + plan.after
    if extra := _only(rolling, EXPLOSIONS)[MOST_EXPLOSIONS:]:
        cause = f"a roll may have {MOST_EXPLOSIONS} explosions at most"
        raise text.error(extra[0].place, cause, "use fewer")
    for place, modifier in enumerate(rolling):
        later = rolling[place + 1 :]
        if modifier.kind == "!p":
            later += plan.keeps * (modifier in plan.before) + plan.scoring
        elif modifier.kind == "!!":
            later += tuple(m for m in plan.scoring if m.kind in ("even", "odd", "min"))
        elif not (modifier.kind in EXPLOSIONS and modifier in plan.before and plan.keeps):
            continue
        else:
            later = plan.before[place + 1 :]
        if later:
            raise _unsupported(text, modifier, later[0], "leave one of them out")
