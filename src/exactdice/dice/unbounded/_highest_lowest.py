"""The highest, the lowest or a random one of some dice, finite or unbounded."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any, overload

from exactdice.arithmetic import Number, cleared
from exactdice.dice.finite import (
    Die,
    Distribution,
    die_of,
    extreme_weights,
    require_rolls,
    rolled,
)
from exactdice.dice.shared import (
    keeps_seats,
    of_value,
    require_arithmetic,
    require_order,
)
from exactdice.dice.unbounded._unbounded import Unbounded, law_of, unbounded_of
from exactdice.dice.unbounded.laws import TwoTailed, extreme


@overload
def highest(*dice: Die | Number) -> Die: ...
@overload
def highest(*dice: Distribution | Number) -> Distribution: ...
@keeps_seats
def highest(*dice: Distribution | Number) -> Distribution:
    """The highest of one roll of each die or number.

    >>> from exactdice import d, explode, highest
    >>> highest(d(20), d(20)).mean(), highest(explode(d(6)), explode(d(6))).mean()
    (Fraction(553, 40), Fraction(29, 5))
    """
    return _highest_or_lowest(dice, lowest=False)


@overload
def lowest(*dice: Die | Number) -> Die: ...
@overload
def lowest(*dice: Distribution | Number) -> Distribution: ...
@keeps_seats
def lowest(*dice: Distribution | Number) -> Distribution:
    """The lowest of one roll of each die or number.

    >>> from exactdice import d, lowest
    >>> lowest(d(20), d(20)).mean()
    Fraction(287, 40)
    """
    return _highest_or_lowest(dice, lowest=True)


def _highest_or_lowest(dice: Sequence[Any], *, lowest: bool) -> Distribution:
    require_rolls(dice)
    endless = [die for die in dice if isinstance(die, Unbounded)]
    finite = [of_value(die) for die in dice if not isinstance(die, Unbounded)]
    two_tailed = any(isinstance(die._law, TwoTailed) for die in endless if type(die) is Unbounded)
    if endless and finite and lowest and not two_tailed:
        require_arithmetic(finite[0].of)
        most = require_order(finite[0].of)[-1]
        finite, endless = [*finite, *(die.capped(most)._weights for die in endless)], []
    best = [die_of(extreme_weights(finite, lowest=lowest))] if finite else []
    if not endless:
        return best[0]
    result = unbounded_of(extreme([law_of(die) for die in (*endless, *best)], lowest=lowest))
    return Die(result) if two_tailed and result._bounded() else result


def mixture(parts: Sequence[tuple[Distribution | int, Fraction]]) -> Distribution:
    """One of the parts, finite or not, chosen by its probability."""
    if not any(isinstance(part, Unbounded) for part, _ in parts):
        return Die.from_pairs(parts)
    ring, shares, _ = cleared([share for _, share in parts])
    result = rolled(zip((part for part, _ in parts), shares, strict=True), sum(shares), ring)
    return unbounded_of(law_of(result))
