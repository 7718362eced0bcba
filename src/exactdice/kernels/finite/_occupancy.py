"""How many different faces some fair dice show."""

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
