"""The weights of the small draws that a simulation makes, one decision at a time.

A weight is a whole number, or anything that adds and multiplies as one does.
"""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import Any, TypeVar

_Value = TypeVar("_Value")


def binomial_weight(trials: int, count: int, hit: Any, miss: Any) -> Any:
    """C(n, k) hit^k miss^(n - k), of the total (hit + miss)^n.

    >>> binomial_weight(3, 1, 1, 5)
    75
    """
    return math.comb(trials, count) * hit**count * miss ** (trials - count)


def hand_shares(marked: int, others: int, size: int) -> list[int]:
    """C(marked, k) C(others, size - k), the hands with k marked cards, for k = 0, 1, ...

    >>> hand_shares(2, 3, 2)
    [3, 6, 1]
    """
    return [
        math.comb(marked, k) * math.comb(others, size - k) for k in range(min(marked, size) + 1)
    ]


def first_in_hand(cards: int, size: int) -> list[int]:
    """Of n cards in order, the one at index i comes first in C(n - 1 - i, size - 1) hands.

    >>> first_in_hand(4, 2)
    [3, 2, 1, 0]
    """
    return [math.comb(rest, size - 1) for rest in reversed(range(cards))]


def mixed_draw(
    parts: Sequence[tuple[Sequence[_Value], Sequence[Any]]], shares: Sequence[Any]
) -> list[tuple[_Value, Any]]:
    """(value, weight) pairs for choosing one of some (values, weights) by `shares`, and drawing.

    >>> mixed_draw([("a", [1]), ("bc", [1, 2])], [1, 1])
    [('a', 3), ('b', 1), ('c', 2)]
    """
    totals = [sum(weights) for _, weights in parts]
    return [
        (value, share * weight * math.prod(set(totals) - {total}))
        for (values, weights), share, total in zip(parts, shares, totals, strict=True)
        for value, weight in zip(values, weights, strict=True)
    ]


def whole_weights(weights: Sequence[int | Fraction]) -> list[int]:
    """Whole numbers in the same proportions.

    >>> whole_weights([Fraction(1, 2), Fraction(1, 3)])
    [3, 2]
    """
    unit = math.lcm(*(weight.denominator for weight in weights))
    return [int(weight * unit) for weight in weights]
