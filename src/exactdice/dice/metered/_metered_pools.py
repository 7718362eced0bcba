"""Keeps, sorted rolls and explosions, each at its cost."""

from collections.abc import Sequence

from exactdice.arithmetic import multisets
from exactdice.dice.finite import Die, Distribution, die_of
from exactdice.dice.metered._budget import Budget
from exactdice.dice.metered._die_sizes import (
    DieSize,
    die_size,
    outcome_count,
    roll_count,
    sum_size,
    total_bits,
)
from exactdice.dice.metered._metered_results import reduced
from exactdice.dice.pools import Pool, mapped_purely
from exactdice.dice.unbounded import explode


def kept(
    budget: Budget, dice: Sequence[tuple[Distribution, int]], high: int, size: int
) -> Distribution:
    """The sum of `size` dice after the `high` highest, among so many of each die."""
    count = sum(n for _, n in dice)
    sums = [sum_size(die, size) for die, _ in dice]
    bits = sum(die_size(die).bits * n for die, n in dice)
    faces = sum(die_size(die).outcomes for die, _ in dice)
    outcomes = max(s.outcomes for s in sums)
    budget.require_chances(2 * min(die_size(die).bits for die, _ in dice))
    # A keep from the middle has a further sum over the dice that lie on one side of it.
    beside = min(high, count - high - size)
    passes = (1 + faces * (size - 1) // 400) * (1 + beside) + beside**2 // 100
    budget.spend(DieSize(outcomes, bits, sums[0].outcome_bits).steps() * passes + count)
    pool = sum((Pool(*pair) for pair in dice[1:]), Pool(*dice[0]))
    return reduced(budget, pool.drop_highest(high).keep_highest(size).sum())


def ranked(budget: Budget, die: Distribution, count: int, ranks: Sequence[int]) -> Distribution:
    """The sum of the dice at some ascending ranks, which may repeat. The highest has rank 0."""
    size = die_size(die)
    combinations = multisets(size.outcomes, len(set(ranks)))
    swept = min(ranks[-1] + 1, count - ranks[0])
    budget.spend(DieSize(combinations, size.bits * count, 0).steps() * swept + count)
    pool = Pool(die, count)
    return reduced(budget, mapped_purely(lambda roll: sum(roll[-1 - n] for n in ranks), pool))


def listed_rolls(budget: Budget, die: Die, count: int, descending: bool) -> Die:
    """The sorted rolls of some dice, which `listed` takes in that order. One die counts up."""
    budget.spend(roll_count(die, count) * (10 + count // 2 + total_bits(die) * count // 200))
    weights = Pool(die, count).rolls()._weights
    rolls = [(roll[::-1] if descending else roll, weight) for roll, weight in weights.of.items()]
    rolls.sort(reverse=descending and count > 1)
    return die_of(weights._replace(of=dict(rolls)))


def sweep_steps(dice: Sequence[tuple[Die, int]]) -> tuple[int, int]:
    """The steps of mapping a rule over pools: to start, and then for each run of the rule."""
    bits = sum(total_bits(die) * count for die, count in dice)
    return 10 * sum(outcome_count(die) * count for die, count in dice), bits // 20


def require_partial_sums(budget: Budget, faces: int, count: int, size: int) -> None:
    """Refuse to read the sum of `size` of `count` dice, if the sweep could not carry it.

    With other readings, each step of the sweep holds every partial sum.
    """
    budget.require((faces * size) ** 2 * count // 100)


def explosion(budget: Budget, die: Die, times: int | None) -> Distribution:
    """A die that is rolled again and added on its highest outcome, whatever the sign of that."""
    top = die.outcomes()[-1]
    if times is not None:
        size = die_size(die)
        whole = DieSize(size.outcomes * (times + 1), size.bits * (times + 1), 0)
        each = budget.product_steps([whole.bits, size.bits])
        budget.spend(2 * whole.steps() + whole.outcomes * each)
    if top == 0:  # To add 0 and roll again is to reroll.
        return die if outcome_count(die) == 1 else reduced(budget, die.reroll([0], times=times))
    sign = 1 if top > 0 else -1
    return reduced(budget, explode(die * sign, on=[top * sign], times=times) * sign)
