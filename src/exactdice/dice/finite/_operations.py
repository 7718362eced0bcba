"""Arithmetic on independent rolls of finite dice."""

import math
import operator
from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import partial, reduce
from itertools import chain, product
from typing import Any

from exactdice.arithmetic import (
    INTEGERS,
    Ring,
    Weight,
    brief,
    coprime_fraction,
    is_formula,
    multisets,
    power,
    power_bits,
    to_integer,
    to_sympy,
)
from exactdice.dice.finite._vectors import vector_sum
from exactdice.dice.shared import (
    Weights,
    aligned,
    are_numbers,
    certain,
    has_vectors,
    mixed_weights,
    of_results,
    require_arithmetic,
    without_zeros,
)
from exactdice.errors import InputError
from exactdice.functions import alike, key_for, twins_of
from exactdice.kernels.finite import compound_sum, convolution, convolution_power
from exactdice.limits import require_memory, table_bytes

GCD_COST = 32
"""Roughly how many times longer it takes to reduce a fraction than to raise its denominator."""


def applied(function: Callable[..., Any], dice: Sequence[Weights]) -> Weights:
    """The weights of a function of one roll of each die."""
    return of_results(*every_result(function, dice))


def every_result(
    function: Callable[..., Any], dice: Sequence[Weights]
) -> tuple[Iterable[tuple[Any, Weight]], Weight, Ring]:
    """A function's result and the weight for each roll of some dice, the total and its ring."""
    dice = aligned(dice)
    ring = dice[0].ring if dice else INTEGERS
    total = reduce(ring.times, [weights.total for weights in dice] or [1])
    require_memory(
        table_bytes(math.prod(len(weights.of) for weights in dice), ring.bits(total)),
        "listing every roll of these dice",
        "Combine them two at a time, or use a Pool and fold",
    )
    results = (function(*roll) for roll in product(*(weights.of for weights in dice)))
    ways = map(math.prod, product(*(weights.of.values() for weights in dice)))
    pairs: Iterable[tuple[Any, Weight]] = zip(results, ways, strict=True)
    if any(twins_of(weights.of) for weights in dice):
        pairs = chain(pairs, _on_twins(function, dice))
    return pairs, total, ring


def _on_twins(function: Callable[..., Any], dice: Sequence[Weights]) -> Iterator[tuple[Any, int]]:
    """The results where a twin stands for an outcome. They have no weight of their own."""
    options = [
        [*((x, x) for x in of), *((twin, key_for(twin, of)) for twin in twins_of(of))]
        for of, _, _ in dice
    ]
    for roll in product(*options):
        if twins := [(twin, key) for twin, key in roll if twin is not key]:
            faces, keys = zip(*roll, strict=True)
            yield alike(lambda own: function(*own), faces, keys, shown=twins[0]), 0


def calculated(operation: Callable[..., Any], *dice: Weights) -> Weights:
    """`applied`, for an operation on numbers, or one that scales vectors."""
    if operation in (operator.neg, operator.mul, quotient) and any(has_vectors(w.of) for w in dice):
        return applied(operation, dice)
    if all([require_arithmetic(weights.of) for weights in dice]):  # noqa: C419 (checks them all)
        return applied(operation, dice)
    return applied(lambda *faces: operation(*(to_sympy(+face) for face in faces)), dice)


def added(a: Weights, b: Weights) -> Weights:
    if not (are_numbers(a.of) and are_numbers(b.of)):
        if has_vectors(a.of) or has_vectors(b.of):
            return vector_sum(added, [a, b], [1, 1])
        return calculated(operator.add, a, b)
    if a.ring is not b.ring:
        a, b = aligned([a, b])
    sums = convolution(a.of, b.of, a.ring)
    return without_zeros(sums, a.ring.times(a.total, b.total), a.ring)


def subtracted(a: Weights, b: Weights) -> Weights:
    return added(a, calculated(operator.neg, b))


def divided(operation: Callable[[Any, Any], Any], a: Weights, b: Weights) -> Weights:
    """`a / b`, `a // b` or `a % b`."""
    if 0 in b.of:
        raise InputError(
            "the divisor can be 0",
            remedy="leave that out with given(lambda x: x != 0), or say what it means with apply",
        )
    return calculated(operation, a, b)


def quotient(a: Any, b: Any) -> Any:
    return Fraction(a, b) if isinstance(a, int) and isinstance(b, int) else a / b


def raised(a: Weights, b: Weights) -> Weights:
    """`a ** b`."""
    require_arithmetic(a.of)
    require_arithmetic(b.of)
    for exponent in b.of:
        if isinstance(exponent, Fraction):
            raise InputError(
                f"the power {brief(exponent)} need not be rational",
                remedy="use a whole power, or map with sympy.sqrt or sympy.root",
            )
    whole = [exponent for exponent in b.of if not is_formula(exponent)]
    if 0 in a.of and min(whole, default=0) < 0:
        raise InputError(
            "0 has no negative power", remedy="leave it out with given(lambda x: x != 0)"
        )
    bits = sum(_length(base) for base in a.of) * sum(map(abs, whole))
    require_memory(bits // 2, "this power")
    require_powers(a.of, max(map(abs, whole), default=0), "this power")
    return calculated(_power, a, b)


def require_powers(bases: Iterable[Any], exponent: int, what: str, *, cost: int = 1) -> None:
    """Refuse the powers of some numbers or formulas, before any is computed, if they are vast.

    FLINT cannot be interrupted, so the longest is charged 8 bytes a bit, well above its true peak:
    the default limit then keeps one call to a second or two. `cost` multiplies the charge.
    """
    if exponent < 16:  # Then a power is hardly longer than its base, which is already held.
        return
    bits = [0]
    for base in bases:
        numbers = [x for x in base.atoms() if x.is_Rational] if is_formula(base) else [base]
        bits.append(sum(power_bits(x.numerator * x.denominator, exponent) for x in numbers))
    require_memory(cost * max(8 * max(bits), sum(bits) // 8), what)


def _length(base: Any) -> int:
    """Roughly how many bits each further power adds."""
    if is_formula(base):
        return 0 if base.is_Symbol else 2**16
    return int((abs(base.numerator) * base.denominator - 1).bit_length()) if base else 0


def _power(base: Any, exponent: Any) -> Any:
    if not isinstance(base, (int, Fraction)):
        return base**exponent
    top, bottom = power(base.numerator, abs(exponent)), power(base.denominator, abs(exponent))
    if exponent < 0:
        top, bottom = (bottom, top) if top > 0 else (-bottom, -top)
    return coprime_fraction(top, bottom)


def sum_of_rolls(weights: Weights, count: Any) -> Weights:
    """The weights of the sum of `count` rolls, a convolution power."""
    count = to_integer(count, "the number of dice", least=0)
    if has_vectors(weights.of):
        return vector_sum(partial(sum_of_rolls, count=count), [weights], [count])
    numbers = require_arithmetic(weights.of)
    weight_of, total, ring = weights = weights.in_lowest_terms()
    if numbers:
        sums = convolution_power(weight_of, count, ring)
        return without_zeros(sums, ring.power(total, count), ring)
    require_memory(table_bytes(count * multisets(len(weight_of), count), 8000), "this sum")
    return reduce(added, [weights] * count, certain(0))


def random_sum(counts: Weights, weights: Weights) -> Weights:
    """The sum of as many rolls of `weights` as a roll of `counts` shows."""
    counts, weights = aligned([dice_counts(counts), weights.in_lowest_terms()])
    ring = weights.ring
    if has_vectors(weights.of):
        return vector_sum(partial(random_sum, counts), [weights], [max(counts.of)])
    if not require_arithmetic(weights.of):
        parts = [(sum_of_rolls(weights, count), weight) for count, weight in counts.of.items()]
        return mixed_weights(parts, counts.total, ring)
    sums = compound_sum(counts.of, weights.of, weights.total, ring)
    total = ring.times(counts.total, ring.power(weights.total, max(counts.of)))
    return without_zeros(sums, total, ring)


def dice_counts(weights: Weights) -> Weights:
    """A die that says how many dice to roll. False and True count as 0 and 1."""
    counts = {
        to_integer(int(n) if isinstance(n, bool) else n, "the number of dice", least=0): weight
        for n, weight in weights.of.items()
    }
    return Weights(counts, weights.total, weights.ring)
