"""Sums and multiples of rolls, each at its cost."""

from bisect import insort
from collections.abc import Sequence
from operator import itemgetter

from exactdice.dice.finite import Die, Distribution, die_of
from exactdice.dice.metered._budget import Budget
from exactdice.dice.metered._die_sizes import DieSize, die_size, farthest, outcome_count, sum_size
from exactdice.dice.metered._metered_results import reduced

_PRODUCT_BITS = 30  # The bits of a product of polynomials that are computed in one step.


def scaled(budget: Budget, die: Distribution, factor: int, shift: int) -> Distribution:
    """`factor`, which is not 0, times a roll, plus `shift`."""
    if not isinstance(die, Die):
        return reduced(budget, die * factor + shift)
    size, weights = die_size(die), die._weights
    bits = max(size.outcome_bits + factor.bit_length(), shift.bit_length())
    budget.spend(DieSize(size.outcomes, 0, bits).steps())
    relabelled = {factor * x + shift: weight for x, weight in weights.of.items()}
    return reduced(budget, die_of(weights._replace(of=relabelled)))


def repeated(budget: Budget, die: Distribution, count: int) -> Distribution:
    """The sum of `count` rolls."""
    size, each = sum_size(die, count), die_size(die)
    is_fair = each.bits <= each.outcomes.bit_length()  # Then its powers need no long products.
    budget.spend(2 * size.steps() + (0 if is_fair else size.outcomes * size.bits // _PRODUCT_BITS))
    return count @ die


def rolled_number(budget: Budget, count: Distribution, die: Distribution) -> Distribution:
    """The sum of as many rolls of `die` as `count` shows. A negative count negates the sum."""
    if not isinstance(count, Die):
        return reduced(budget, count @ die)  # type: ignore[operator]
    most = farthest(count)
    size = sum_size(die, most)
    budget.spend(size._replace(bits=size.bits + die_size(count).bits).steps() * most.bit_length())
    if count.outcomes()[0] >= 0:
        return reduced(budget, count @ die)
    budget.spend(size.steps() * outcome_count(count))
    return reduced(budget, count.map(lambda n: abs(n) @ (die if n > 0 else die * -1)))


def summed(budget: Budget, number: int, dice: Sequence[Distribution]) -> Distribution:
    """A number plus a roll of each die. The two narrowest are added first, again and again."""
    waiting = sorted(((_span(die), die) for die in dice), key=itemgetter(0))
    if number:
        span, die = waiting[0]
        waiting[0] = span, scaled(budget, die, 1, number)
    while len(waiting) > 1:
        (a_span, a), (b_span, b), *waiting = waiting
        insort(waiting, (a_span + b_span, _added(budget, a, b)), key=itemgetter(0))
    return waiting[0][1]


def _span(die: Distribution) -> int:
    """The distance between a die's ends. An unbounded die counts as wider than most."""
    if not isinstance(die, Die):
        return 2**64
    faces = die._weights.of
    return int(max(faces) - min(faces))


def _added(budget: Budget, a: Distribution, b: Distribution) -> Distribution:
    if not (isinstance(a, Die) and isinstance(b, Die)):
        return reduced(budget, a + b)
    left, right = die_size(a), die_size(b)
    size = DieSize(
        min(left.outcomes * right.outcomes, _span(a) + _span(b) + 1),
        left.bits + right.bits,
        max(left.outcome_bits, right.outcome_bits),
    )
    each = budget.product_steps([left.bits, right.bits])
    budget.spend((left.outcomes + right.outcomes) * each // 8)
    # Outcomes that lie far apart may coincide, so the estimate is only an upper bound.
    least = size._replace(outcomes=min(size.outcomes, 20 * max(left.outcomes, right.outcomes)))
    product = 2 * min(left.bits, right.bits) // _PRODUCT_BITS
    budget.require(least.steps() + least.outcomes * product)
    result = a + b  # By Gauss's lemma it is in lowest terms if its parts are.
    budget.number(farthest(result))
    outcomes = outcome_count(result)
    budget.spend(size._replace(outcomes=outcomes).steps() + outcomes * product)
    return result
