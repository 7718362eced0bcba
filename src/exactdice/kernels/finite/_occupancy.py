"""How many different faces some fair dice show, and how often."""

import math
from collections.abc import Iterator
from functools import lru_cache


@lru_cache(maxsize=4)
def occupancy(dice: int, faces: int) -> tuple[int, ...]:
    """W(dice, k) for k = 0, 1, ..., the number of rolls that show exactly k different faces.

    W(n + 1, k) = k W(n, k) + (faces - k + 1) W(n, k - 1).

    >>> occupancy(3, 6)
    (0, 6, 90, 120)
    """
    ways = [1]
    for _ in range(dice):
        pairs = enumerate(zip([*ways, 0], [0, *ways], strict=True))
        ways = [k * same + (faces - k + 1) * fewer for k, (same, fewer) in pairs][: faces + 1]
    return tuple(ways)


@lru_cache(maxsize=256)
def matches(dice: int, faces: int) -> tuple[tuple[tuple[int, ...], ...], tuple[int, ...]]:
    """Each way for the dice to fall into sets of equal faces, and its number of rolls.

    >>> matches(3, 6)
    (((3,), (2, 1), (1, 1, 1)), (6, 90, 120))
    """

    def split(left: int, largest: int, free: int) -> Iterator[tuple[tuple[int, ...], int]]:
        if not left:
            yield (), 1
        for size in range(min(left, largest), 0, -1):
            for count in range(min(left // size, free), 0, -1):
                if (rest := left - size * count) > (size - 1) * (free - count):
                    break
                ways = math.perm(left, size * count) // math.factorial(size) ** count
                for sizes, more in split(rest, size - 1, free - count):
                    yield (size,) * count + sizes, ways * math.comb(free, count) * more

    patterns, rolls = zip(*split(dice, dice, faces), strict=True)
    return patterns, rolls
