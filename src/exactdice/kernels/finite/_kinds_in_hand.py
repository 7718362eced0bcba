"""How many cards of each kind a hand has, when its parts are dealt from separate packs."""

import math
from collections import Counter
from functools import lru_cache

Counts = tuple[int, ...]


@lru_cache(maxsize=256)
def kinds_in_hand(
    parts: tuple[tuple[Counts, int], ...], unnamed: bool
) -> tuple[list[Counts], list[int], int]:
    """(hands, weights, total). A part is (the pack's cards of each kind, how many are dealt).

    A hand is the kinds of its cards, in order. If they are `unnamed`, they are numbered from the
    commonest down.

    >>> kinds_in_hand((((1, 1), 1), ((2, 1), 1)), False)
    ([(0, 0), (0, 1), (1, 1)], [2, 3, 1], 6)
    """
    hands: Counter[Counts] = Counter({(): 1})
    for pack, size in parts:
        hands, before, dealt = Counter(), hands, _dealt(pack, size)
        for hand, weight in before.items():
            for more, ways in dealt:
                hands[tuple(sorted(hand + more))] += weight * ways
    if unnamed:
        hands, before = Counter(), hands
        for hand, weight in before.items():
            sizes = sorted(Counter(hand).values(), reverse=True)
            hands[tuple(kind for kind, size in enumerate(sizes) for _ in range(size))] += weight
    return list(hands), list(hands.values()), hands.total()


def _dealt(pack: Counts, size: int) -> list[tuple[Counts, int]]:
    found: list[tuple[Counts, int]] = [((), 1)]
    left = sum(pack)
    for kind, count in enumerate(pack):
        left -= count
        found = [
            (hand + (kind,) * k, ways * math.comb(count, k))
            for hand, ways in found
            for k in reversed(
                range(max(size - len(hand) - left, 0), min(count, size - len(hand)) + 1)
            )
        ]
    return found
