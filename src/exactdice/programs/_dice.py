"""What AnyDice means by its operations on dice: empty dice, negative counts, groups and ranks.

A function whose first argument is `work` and whose others are hashable suits `Work.once`.
"""

from collections import Counter
from collections.abc import Callable

from exactdice.dice import Die, Distribution, d, metered
from exactdice.programs._endless import endless, exactly
from exactdice.programs._values import EMPTY, Dice
from exactdice.programs._work import Work

ZERO = Dice(Die([0]))


def constant(work: Work, number: int) -> Dice:
    return Dice(Die([number]))


def as_dice(work: Work, value: int | Dice) -> Dice:
    """Dice as they are, and a number as the die that always rolls it."""
    return value if isinstance(value, Dice) else work.once(constant, value)


def numbered(work: Work, sides: int) -> Dice:
    """The die with so many sides, which count down from -1 if their number is negative."""
    work.spend(6 * abs(sides))
    return Dice(d(sides) if sides > 0 else -d(-sides)) if sides else ZERO


def with_faces(work: Work, faces: tuple[int, ...]) -> Dice:
    counts = Counter(faces)
    work.spend(len(faces) + 20 * len(counts))
    return Dice(metered.reduced(work, Die(counts))) if faces else EMPTY


def negated(work: Work, dice: Dice) -> Dice:
    return dice if dice.die is None else Dice(metered.scaled(work, dice.die, -1, 0), dice.count)


def scaled(work: Work, die: Distribution, factor: int, shift: int) -> Dice:
    """`factor` times a roll, plus `shift`."""
    return Dice(metered.scaled(work, die, factor, shift)) if factor else work.once(constant, shift)


def several(work: Work, count: int, dice: Dice) -> Dice:
    """`count` dice, each of which is the sum of `dice`. One of them is `dice`, not yet summed."""
    if dice.die is None:
        return EMPTY
    if count < 0:
        return work.once(several, -count, work.once(negated, dice))
    return ZERO if count == 0 else dice if count == 1 else Dice(total(work, dice), count)


def rolled_number(work: Work, counts: Dice, dice: Dice) -> Dice:
    """The sum of as many of `dice` as `counts` rolls."""
    if counts.die is None or dice.die is None:
        return Dice(None)
    count, die = total(work, counts), total(work, dice)
    with exactly(count, die):
        return Dice(metered.rolled_number(work, count, die))


def total(work: Work, dice: Dice) -> Distribution:
    """The sum of dice that are not empty."""
    assert dice.die is not None
    return dice.die if dice.count == 1 else work.once(_total, dice.count, dice)


def _total(work: Work, count: int, dice: Dice) -> Distribution:
    assert dice.die is not None
    return metered.repeated(work, dice.die, count)


def sum_of(work: Work, number: int, *groups: Dice) -> Dice:
    """A number plus some groups of dice. Like dice are summed together."""
    like: dict[int, Dice] = {}
    for group in groups:
        before = like.get(id(group.die))
        like[id(group.die)] = Dice(group.die, before.count + group.count) if before else group
    return Dice(metered.summed(work, number, [total(work, group) for group in like.values()]))


def combined(work: Work, f: Callable[..., int], *dice: Distribution, bits: int = 0) -> Dice:
    """`f` of one roll of each die, of which one may be unbounded. Its result may have `bits`."""
    if sum(not isinstance(die, Die) for die in dice) > 1:
        raise endless("this has no exact form on two dice that explode without end")
    return Dice(metered.combined(work, f, dice, bits))


def kept(work: Work, high: int, size: int, *groups: Dice) -> Dice:
    """The sum of `size` of all these dice, after the `high` highest of them."""
    dice = [(group.die, group.count) for group in groups if group.die is not None]
    count = sum(n for _, n in dice)
    if not dice:
        return EMPTY
    if size <= 0:
        return ZERO
    if size == count and len(dice) == 1:
        return Dice(total(work, Dice(*dice[0])))
    with exactly(*(die for die, _ in dice)):
        return Dice(metered.kept(work, dice, high, size))


def selected(work: Work, ranks: tuple[int, ...], dice: Dice) -> Dice:
    """The sum of the dice at some ascending ranks, which may repeat. The highest has rank 0."""
    if dice.count and not ranks:
        return ZERO
    if dice.die is None or ranks == tuple(range(ranks[0], ranks[0] + len(ranks))):
        return work.once(kept, ranks[0] if ranks else 0, len(ranks), dice)
    with exactly(dice.die):
        return Dice(metered.ranked(work, dice.die, dice.count, ranks))


def exploded(work: Work, dice: Dice, times: int | None) -> Dice:
    """The sum of the dice, rolled again and added on its highest outcome, at most `times` times."""
    die = total(work, dice)
    if not isinstance(die, Die):
        raise endless("a die that explodes without end has no highest outcome to explode on")
    if times is None and len(faces := die.outcomes()) == 1 and faces[0]:
        raise endless("this die has one outcome, so it would explode for ever")
    return Dice(metered.explosion(work, die, times))
