"""A look ahead of a search, to refuse a game that is too large long before the budget is spent.

Of m walks that are independent and alike, on at most N states, all end apart with a chance below
exp(-m (m - 1) / 2N). It guides only a refusal.
"""

import math
from collections.abc import Callable, Hashable, Sequence
from random import Random

_FURTHEST, _CONFIDENCE, _FEWEST_WALKS = 40, 4, 200


def has_more_states(
    most: float, frontier: Sequence[Hashable], step: Callable[[Hashable, Random], Hashable]
) -> bool:
    """Whether more than so many lie some steps past these. A `step` gives None if play ends."""
    generator = Random(0)
    walks = max(math.isqrt(int(2 * _CONFIDENCE * most)), _FEWEST_WALKS)
    places, meetings = generator.choices(frontier, k=walks), list[int]()
    for _ in range(_FURTHEST):
        places = [x for place in places if (x := step(place, generator)) is not None]
        meetings.append(len(places) - len(set(places)))
        if len(places) < walks / 2 or (meetings[4:] and meetings[-1] >= meetings[-5] > 3):
            return False
        if meetings[-2:] == [0, 0]:
            return True
    return False
