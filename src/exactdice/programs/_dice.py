"""What AnyDice does with dice, in the engine's terms, with the cost of each operation.

A function whose first argument is `work` and whose others are hashable suits `Work.once`.
"""

import math
from bisect import insort
from collections import Counter
from collections.abc import Callable
from operator import itemgetter
from typing import NamedTuple

from exactdice.arithmetic import multisets, power_bits, sum_terms
from exactdice.dice import (
    Die,
    Distribution,
    Pool,
    Unbounded,
    d,
    die_of,
    explode,
    is_bounded,
    mapped_purely,
    weights_of,
)
from exactdice.programs._endless import applied, endless, exactly
from exactdice.programs._values import EMPTY, Dice
from exactdice.programs._work import Work, long_steps

ZERO = Dice(Die([0]))
_UNBOUNDED_STEPS = 20_000  # An unbounded die is lazy, so what it will cost is not known.
_PRODUCT_BITS = 30  # The bits of a product of polynomials that are computed in one step.
_LONG_BITS = 30_000


class Size(NamedTuple):
    """How many outcomes a die has, and the lengths in bits of its total and its longest outcome."""

    outcomes: int
    bits: int
    outcome_bits: int

    def steps(self) -> int:
        """The steps that it takes to make and keep such a die."""
        weight = self.bits // 200 + 500 * (self.bits >> 20) ** 2
        return self.outcomes * (6 + weight + long_steps(self.outcome_bits))


def size_of(die: Distribution) -> Size:
    if not isinstance(die, Die):
        return Size(_UNBOUNDED_STEPS // 6, 0, 0)
    weight_of, total, ring = weights_of(die)
    return Size(len(weight_of), ring.bits(total), max(max(weight_of), -min(weight_of)).bit_length())


def spend_on_order(work: Work, a: Distribution, b: Distribution) -> None:
    """Spend what it takes to find which of two rolls is the higher."""
    left, right = size_of(a), size_of(b)
    products = (left.outcomes + right.outcomes) * work.product_steps([left.bits, right.bits])
    work.spend(left.steps() + right.steps() + 2 * products)


def is_long(die: Distribution) -> bool:
    """Whether a finite die's chances would take longer to reduce than they took to compute."""
    weight_of, total, ring = weights_of(die)
    return len(weight_of) > 1 and ring.bits(total) > _LONG_BITS


def one_die(work: Work, die: Distribution) -> Dice:
    """A result of the engine's as a value: a `Die` if it is finite, in lowest terms if short."""
    if isinstance(die, Unbounded) and not is_bounded(die):
        work.spend(_UNBOUNDED_STEPS)
        return Dice(die)
    weights = weights_of(die)
    work.number(max(max(weights.of), -min(weights.of)))
    work.spend(len(weights.of) + weights.ring.bits(weights.total) // 50)
    return Dice(die_of(weights if is_long(die) else weights.in_lowest_terms()))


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
    return one_die(work, Die(counts)) if faces else EMPTY


def negated(work: Work, dice: Dice) -> Dice:
    return dice if dice.die is None else Dice(scaled(work, dice.die, -1, 0).die, dice.count)


def scaled(work: Work, die: Distribution, factor: int, shift: int) -> Dice:
    """`factor` times a roll, plus `shift`."""
    if not factor:
        return work.once(constant, shift)
    if not isinstance(die, Die):
        return one_die(work, die * factor + shift)
    size, weights = size_of(die), weights_of(die)
    bits = max(size.outcome_bits + factor.bit_length(), shift.bit_length())
    work.spend(Size(size.outcomes, 0, bits).steps())
    relabelled = {factor * x + shift: weight for x, weight in weights.of.items()}
    return one_die(work, die_of(weights._replace(of=relabelled)))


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
        if not isinstance(count, Die):
            return one_die(work, count @ die)  # type: ignore[operator]
        numbers = count.outcomes()
        most = max(numbers[-1], -numbers[0])
        size = _size_of_sum(die, most)
        work.spend(size._replace(bits=size.bits + size_of(count).bits).steps() * most.bit_length())
        if numbers[0] >= 0:
            return one_die(work, count @ die)
        work.spend(size.steps() * len(numbers))
        return one_die(work, count.map(lambda n: abs(n) @ (die if n > 0 else die * -1)))


def total(work: Work, dice: Dice) -> Distribution:
    """The sum of dice that are not empty."""
    assert dice.die is not None
    return dice.die if dice.count == 1 else work.once(_total, dice.count, dice)


def _total(work: Work, count: int, dice: Dice) -> Distribution:
    assert dice.die is not None
    size, each = _size_of_sum(dice.die, count), size_of(dice.die)
    is_fair = each.bits <= each.outcomes.bit_length()  # Then its powers need no long products.
    work.spend(2 * size.steps() + (0 if is_fair else size.outcomes * size.bits // _PRODUCT_BITS))
    return count @ dice.die


def _size_of_sum(die: Distribution, count: int) -> Size:
    size = size_of(die)
    if not isinstance(die, Die):
        return size._replace(bits=count)
    outcomes = die.outcomes()
    stride = math.gcd(*(outcome - outcomes[0] for outcome in outcomes)) or 1
    terms = sum_terms([(outcome - outcomes[0]) // stride for outcome in outcomes], count)
    bits = power_bits(sum(weights_of(die).integers().values()), count)
    return Size(terms, bits, size.outcome_bits + count.bit_length())


def sum_of(work: Work, number: int, *groups: Dice) -> Dice:
    """A number plus some groups of dice. The two narrowest are added first, again and again."""
    like: dict[int, Dice] = {}
    for group in groups:
        before = like.get(id(group.die))
        like[id(group.die)] = Dice(group.die, before.count + group.count) if before else group
    dice = [total(work, group) for group in like.values()]
    waiting = sorted(((_span(die), die) for die in dice), key=itemgetter(0))
    if number:
        span, die = waiting[0]
        waiting[0] = span, total(work, scaled(work, die, 1, number))
    while len(waiting) > 1:
        (a_span, a), (b_span, b), *waiting = waiting
        insort(waiting, (a_span + b_span, total(work, _added(work, a, b))), key=itemgetter(0))
    return Dice(waiting[0][1])


def _span(die: Distribution) -> int:
    """The distance between a die's ends. An unbounded die counts as wider than most."""
    if not isinstance(die, Die):
        return 2**64
    faces = weights_of(die).of
    return int(max(faces) - min(faces))


def _added(work: Work, a: Distribution, b: Distribution) -> Dice:
    if not (isinstance(a, Die) and isinstance(b, Die)):
        return one_die(work, a + b)
    left, right = size_of(a), size_of(b)
    span = _span(a) + _span(b)
    size = Size(
        min(left.outcomes * right.outcomes, span + 1),
        left.bits + right.bits,
        max(left.outcome_bits, right.outcome_bits),
    )
    work.spend((left.outcomes + right.outcomes) * work.product_steps([left.bits, right.bits]) // 8)
    # Outcomes that lie far apart may coincide, so the estimate is only an upper bound.
    least = size._replace(outcomes=min(size.outcomes, 20 * max(left.outcomes, right.outcomes)))
    product = 2 * min(left.bits, right.bits) // _PRODUCT_BITS
    work.require(least.steps() + least.outcomes * product)
    result = a + b  # By Gauss's lemma it is in lowest terms if its parts are.
    faces = weights_of(result).of
    work.number(max(max(faces), -min(faces)))
    work.spend(size._replace(outcomes=len(faces)).steps() + len(faces) * product)
    return Dice(result)


def combined(work: Work, f: Callable[..., int], *dice: Distribution, bits: int = 0) -> Dice:
    """`f` of one roll of each die, of which one may be unbounded. Its result may have `bits`."""
    if sum(not isinstance(die, Die) for die in dice) > 1:
        raise endless("this has no exact form on two dice that explode without end")
    sizes = [size_of(die) for die in dice]
    size = Size(
        math.prod(size.outcomes for size in sizes),
        sum(size.bits for size in sizes),
        max(bits, sum(size.outcome_bits for size in sizes)),
    )
    work.spend(size.steps() + size.outcomes * work.product_steps([s.bits for s in sizes]))
    return one_die(work, applied(f, dice))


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
    sums = [_size_of_sum(die, size) for die, _ in dice]
    bits = sum(size_of(die).bits * n for die, n in dice)
    faces = sum(size_of(die).outcomes for die, _ in dice)
    outcomes = max(s.outcomes for s in sums)
    work.require_chances(2 * min(size_of(die).bits for die, _ in dice))
    # A keep from the middle has a further sum over the dice that lie on one side of it.
    beside = min(high, count - high - size)
    passes = (1 + faces * (size - 1) // 400) * (1 + beside) + beside**2 // 100
    work.spend(Size(outcomes, bits, sums[0].outcome_bits).steps() * passes + count)
    pool = sum((Pool(*pair) for pair in dice[1:]), Pool(*dice[0]))
    with exactly(*(die for die, _ in dice)):
        return one_die(work, pool.drop_highest(high).keep_highest(size).sum())


def selected(work: Work, ranks: tuple[int, ...], dice: Dice) -> Dice:
    """The sum of the dice at some ascending ranks, which may repeat. The highest has rank 0."""
    if dice.count and not ranks:
        return ZERO
    if dice.die is None or ranks == tuple(range(ranks[0], ranks[0] + len(ranks))):
        return work.once(kept, ranks[0] if ranks else 0, len(ranks), dice)
    size = size_of(dice.die)
    combinations = multisets(size.outcomes, len(set(ranks)))
    swept = min(ranks[-1] + 1, dice.count - ranks[0])
    work.spend(Size(combinations, size.bits * dice.count, 0).steps() * swept + dice.count)
    pool = Pool(dice.die, dice.count)
    with exactly(dice.die):
        return one_die(work, mapped_purely(lambda roll: sum(roll[-1 - n] for n in ranks), pool))


def exploded(work: Work, dice: Dice, times: int | None) -> Dice:
    """The sum of the dice, rolled again and added on its highest outcome, at most `times` times."""
    die = total(work, dice)
    if not isinstance(die, Die):
        raise endless("a die that explodes without end has no highest outcome to explode on")
    top = die.outcomes()[-1]
    if times is None and len(die.outcomes()) == 1 and top:
        raise endless("this die has one outcome, so it would explode for ever")
    if times is not None:
        size = size_of(die)
        whole = Size(size.outcomes * (times + 1), size.bits * (times + 1), 0)
        work.spend(2 * whole.steps() + whole.outcomes * work.product_steps([whole.bits, size.bits]))
    if top == 0:  # To add 0 and roll again is to reroll.
        return ZERO if len(die.outcomes()) == 1 else one_die(work, die.reroll([0], times=times))
    sign = 1 if top > 0 else -1
    return one_die(work, explode(die * sign, on=[top * sign], times=times) * sign)
