"""What AnyDice means by its operations on dice: empty dice, negative counts, groups and ranks.

A function whose first argument is `work` and whose others are hashable suits `Work.once`.
"""

from collections import Counter
from collections.abc import Callable

from exactdice.anydice_language.values._program_work import Work
from exactdice.anydice_language.values._uncut_refusals import endless, exactly
from exactdice.anydice_language.values._value_types import EMPTY, DiceGroup
from exactdice.dice import Die, Distribution, d, metered

ZERO = DiceGroup(Die([0]))


def constant(work: Work, number: int) -> DiceGroup:
    return DiceGroup(Die([number]))


def as_dice(work: Work, value: int | DiceGroup) -> DiceGroup:
    """Dice as they are, and a number as the die that always rolls it."""
    return value if isinstance(value, DiceGroup) else work.once(constant, value)


def numbered(work: Work, sides: int) -> DiceGroup:
    """The die with so many sides, which count down from -1 if their number is negative."""
    work.spend(6 * abs(sides))
    return DiceGroup(d(sides) if sides > 0 else -d(-sides)) if sides else ZERO


def with_faces(work: Work, faces: tuple[int, ...]) -> DiceGroup:
    counts = Counter(faces)
    work.spend(len(faces) + 20 * len(counts))
    return DiceGroup(metered.reduced(work, Die(counts))) if faces else EMPTY


def negated(work: Work, dice: DiceGroup) -> DiceGroup:
    return (
        dice if dice.die is None else DiceGroup(metered.scaled(work, dice.die, -1, 0), dice.count)
    )


def scaled(work: Work, die: Distribution, factor: int, shift: int) -> DiceGroup:
    """`factor` times a roll, plus `shift`."""
    return (
        DiceGroup(metered.scaled(work, die, factor, shift))
        if factor
        else work.once(constant, shift)
    )


def several(work: Work, count: int, dice: DiceGroup) -> DiceGroup:
    """`count` dice, each of which is the sum of `dice`. One of them is `dice`, not yet summed."""
    if dice.die is None:
        return EMPTY
    if count < 0:
        return work.once(several, -count, work.once(negated, dice))
    return ZERO if count == 0 else dice if count == 1 else DiceGroup(total(work, dice), count)


def rolled_number(work: Work, counts: DiceGroup, dice: DiceGroup) -> DiceGroup:
    """The sum of as many of `dice` as `counts` rolls."""
    if counts.die is None or dice.die is None:
        return DiceGroup(None)
    count, die = total(work, counts), total(work, dice)
    with exactly(count, die):
        return DiceGroup(metered.rolled_number(work, count, die))


def total(work: Work, dice: DiceGroup) -> Distribution:
    """The sum of dice that are not empty."""
    assert dice.die is not None
    return dice.die if dice.count == 1 else work.once(_total, dice.count, dice)


def _total(work: Work, count: int, dice: DiceGroup) -> Distribution:
    assert dice.die is not None
    return metered.repeated(work, dice.die, count)


def sum_of(work: Work, number: int, *groups: DiceGroup) -> DiceGroup:
    """A number plus some groups of dice. Like dice are summed together."""
    like: dict[int, DiceGroup] = {}
    for group in groups:
        before = like.get(id(group.die))
        like[id(group.die)] = DiceGroup(group.die, before.count + group.count) if before else group
    return DiceGroup(metered.summed(work, number, [total(work, group) for group in like.values()]))


def combined(work: Work, f: Callable[..., int], *dice: Distribution, bits: int = 0) -> DiceGroup:
    """`f` of one roll of each die, of which one may be unbounded. Its result may have `bits`."""
    if sum(not isinstance(die, Die) for die in dice) > 1:
        raise endless("this has no exact form on two dice that explode without end")
    return DiceGroup(metered.combined(work, f, dice, bits))


def kept(work: Work, high: int, size: int, *groups: DiceGroup) -> DiceGroup:
    """The sum of `size` of all these dice, after the `high` highest of them."""
    dice = [(group.die, group.count) for group in groups if group.die is not None]
    count = sum(n for _, n in dice)
    if not dice:
        return EMPTY
    if size <= 0:
        return ZERO
    if size == count and len(dice) == 1:
        return DiceGroup(total(work, DiceGroup(*dice[0])))
    with exactly(*(die for die, _ in dice)):
        return DiceGroup(metered.kept(work, dice, high, size))


def selected(work: Work, ranks: tuple[int, ...], dice: DiceGroup) -> DiceGroup:
    """The sum of the dice at some ascending ranks, which may repeat. The highest has rank 0."""
    if dice.count and not ranks:
        return ZERO
    if dice.die is None or ranks == tuple(range(ranks[0], ranks[0] + len(ranks))):
        return work.once(kept, ranks[0] if ranks else 0, len(ranks), dice)
    with exactly(dice.die):
        return DiceGroup(metered.ranked(work, dice.die, dice.count, ranks))


def exploded(work: Work, dice: DiceGroup, times: int | None) -> DiceGroup:
    """The sum of the dice, rolled again and added on its highest outcome, at most `times` times."""
    die = total(work, dice)
    if not isinstance(die, Die):
        raise endless("a die that explodes without end has no highest outcome to explode on")
    if times is None and len(faces := die.outcomes()) == 1 and faces[0]:
        raise endless("this die has one outcome, so it would explode for ever")
    return DiceGroup(metered.explosion(work, die, times))
