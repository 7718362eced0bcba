"""Functions of rolls, comparisons and mixtures, each at its cost."""

import math
from collections.abc import Callable, Sequence
from typing import Any

from exactdice.dice.finite import Die, Distribution, apply, die_of
from exactdice.dice.metered._budget import Budget
from exactdice.dice.metered._die_sizes import (
    UNBOUNDED_STEPS,
    DieSize,
    die_size,
    farthest,
    outcome_count,
    total_bits,
)
from exactdice.dice.unbounded import Unbounded, applied, highest, lowest

_LONG_BITS = 30_000


def is_long(die: Die) -> bool:
    """Whether a die's chances would take longer to reduce than they took to compute."""
    return outcome_count(die) > 1 and total_bits(die) > _LONG_BITS


def reduced(budget: Budget, die: Distribution) -> Distribution:
    """A result as it is kept: a `Die` if it is finite, and in lowest terms if it is short."""
    if isinstance(die, Unbounded) and not die._bounded():
        budget.spend(UNBOUNDED_STEPS)
        return die
    finite = die if isinstance(die, Die) else die_of(die._all_weights())
    budget.number(farthest(finite))
    budget.spend(outcome_count(finite) + total_bits(finite) // 50)
    return finite if is_long(finite) else die_of(finite._weights.in_lowest_terms())


def in_order(budget: Budget, die: Distribution) -> Die:
    """The same die, for which `listed` goes through the outcomes in ascending order."""
    weights = die._all_weights()
    budget.spend(4 * len(weights.of))
    return die_of(weights._replace(of=dict(sorted(weights.of.items()))))


def listed(budget: Budget, f: Callable[..., Any], dice: Sequence[Die], steps: int) -> Die:
    """`apply`, for an `f` that takes so many `steps`. The last die varies fastest."""
    lengths = [total_bits(die) for die in dice]
    steps += sum(lengths) // 200 + budget.product_steps(lengths)
    budget.spend(steps * math.prod(map(outcome_count, dice)))
    return apply(f, *dice)


def combined(
    budget: Budget, f: Callable[..., int], dice: Sequence[Distribution], bits: int
) -> Distribution:
    """`f` of one roll of each die, of which one may be unbounded. Its result may have `bits`."""
    sizes = [die_size(die) for die in dice]
    size = DieSize(
        math.prod(size.outcomes for size in sizes),
        sum(size.bits for size in sizes),
        max(bits, sum(size.outcome_bits for size in sizes)),
    )
    budget.spend(size.steps() + size.outcomes * budget.product_steps([s.bits for s in sizes]))
    return reduced(budget, applied(f, dice))


def compared(
    budget: Budget, test: Callable[[Any, Any], Die], a: Distribution, b: Distribution
) -> Distribution:
    """The die of 0 and 1 for a comparison of two rolls."""
    _spend_on_order(budget, a, b)
    return reduced(budget, test(a, b).map(int))


def extreme(budget: Budget, is_higher: bool, a: Distribution, b: Distribution) -> Distribution:
    """The higher or the lower of two rolls."""
    _spend_on_order(budget, a, b)
    return reduced(budget, (highest if is_higher else lowest)(a, b))


def _spend_on_order(budget: Budget, a: Distribution, b: Distribution) -> None:
    left, right = die_size(a), die_size(b)
    products = (left.outcomes + right.outcomes) * budget.product_steps([left.bits, right.bits])
    budget.spend(left.steps() + right.steps() + 2 * products)


def mixed(budget: Budget, labels: Die, dice: Sequence[Distribution]) -> Distribution | None:
    """What a die of labels stands for, given that the label is not None. If it always is, None.

    A label is a number, or a tuple that holds the place of one of the `dice`, which is rolled.
    """
    if None in labels._weights.of:
        if outcome_count(labels) == 1:
            return None
        labels = labels.given(lambda label: label is not None)
    if not dice:
        return reduced(budget, labels)
    sizes = [die_size(die) for die in dice]
    bits = max(size.bits for size in sizes) + total_bits(labels)
    budget.spend(sum(size._replace(bits=bits).steps() for size in sizes))
    return reduced(budget, labels.map(lambda x: dice[x[0]] if isinstance(x, tuple) else x))
