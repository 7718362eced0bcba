"""Method VIII: 24 d6 shared among six abilities, each of which scores its best three."""

from collections.abc import Callable
from fractions import Fraction
from itertools import combinations_with_replacement
from typing import Any, TypeVar, overload

from exactdice import Die, Distribution, Pool, d
from exactdice.functions import guarded

__all__ = ["allocations", "score"]

_Value = TypeVar("_Value")
_ABILITIES, _DICE, _SHARES = 6, 24, (3, 4, 5, 6)


def score(dice: int) -> Die:
    """The sum of the best three of so many d6.

    >>> from exactdice.games import ability_scores
    >>> ability_scores.score(4).mean()
    Fraction(15869, 1296)
    """
    return Pool(d(6), dice).keep_highest(3).sum()


@overload
def allocations(objective: None = None) -> list[tuple[tuple[int, ...], Fraction]]: ...
@overload
def allocations(
    objective: Callable[[list[Die]], _Value],
) -> list[tuple[tuple[int, ...], _Value]]: ...
def allocations(
    objective: Callable[[list[Die]], Any] | None = None,
) -> list[tuple[tuple[int, ...], Any]]:
    """Each way to share the dice, three to six an ability, with its value: the highest first.

    An allocation is an ascending tuple. `objective` takes its six score dice, in that order, and
    returns an exact number, or a tuple of them to break ties. The default is the mean total.

    >>> from exactdice import highest
    >>> from exactdice.games import ability_scores
    >>> ability_scores.allocations()[0]
    ((4, 4, 4, 4, 4, 4), Fraction(15869, 216))
    >>> ability_scores.allocations(lambda scores: highest(*scores).prob(18))[0][0]
    (3, 3, 3, 3, 6, 6)
    """
    objective = _mean_total if objective is None else objective
    if not callable(objective):
        raise TypeError(f"the objective must be a function of six score dice, not {objective!r}")
    scores = {share: score(share) for share in _SHARES}
    ways = [way for way in combinations_with_replacement(_SHARES, _ABILITIES) if sum(way) == _DICE]
    with guarded(objective):
        ranked = [(way, _exact(objective([scores[share] for share in way]))) for way in ways]
    return sorted(ranked, key=lambda pair: pair[1], reverse=True)


def _mean_total(scores: list[Die]) -> Fraction:
    return sum((die.mean() for die in scores), Fraction(0))


def _exact(value: Any) -> Any:
    """An objective's value, read as any outcome is: a rounded float is refused."""
    if isinstance(value, Distribution) or value is None:
        raise TypeError(
            f"the objective must return a number, such as a mean or a probability, not {value!r}"
        )
    (outcome,) = Die([value]).outcomes()
    return Fraction(outcome) if isinstance(outcome, int) else outcome
