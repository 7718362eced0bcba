"""`explode`: a die that is thrown again and added on some of its faces."""

import math
from collections.abc import Callable
from typing import Any, overload

from exactdice.arithmetic import Weight, brief, polynomials, to_integer
from exactdice.dice.finite import (
    SET_TIMES,
    Die,
    Distribution,
    EndlessError,
    added,
    die_of,
    exploded,
    sum_of_rolls,
)
from exactdice.dice.shared import (
    Weights,
    canonical,
    chosen,
    gathered,
    keeps_seats,
    require_arithmetic,
    require_order,
    require_whole,
)
from exactdice.dice.unbounded._unbounded import Unbounded, unbounded_of
from exactdice.dice.unbounded.laws import Explosion, Finite, Rational, summed
from exactdice.errors import InputError
from exactdice.functions import guarded, twin_results
from exactdice.kernels.finite import compound_sum
from exactdice.limits import require_memory, table_bytes

_Score = Callable[[Any], Any] | None


@overload
def explode(die: Die, *, on: Any = None, times: None = None, score: _Score = None) -> Unbounded: ...
@overload
def explode(die: Die, *, on: Any = None, times: int, score: _Score = None) -> Die: ...
@keeps_seats
def explode(
    die: Die, *, on: Any = None, times: int | None = None, score: _Score = None
) -> Die | Unbounded:
    """Roll again and add, each time that the die shows one of the faces `on` (or its highest).

    `on` is a face, some faces or a predicate. With `times`, it explodes at most so often. With
    `score`, each throw adds `score(face)`, a whole number, and not its face.

    >>> from exactdice import d, explode
    >>> explode(d(6)).mean(), explode(d(6), times=1).mean()
    (Fraction(21, 5), Fraction(49, 12))
    >>> explode(d(6), score=lambda face: face >= 5).mean()
    Fraction(2, 5)
    """
    if not isinstance(die, Distribution):
        raise TypeError(f"explode takes a die, such as d(6), not {brief(die)}")
    weights = die._all_weights()
    if score is not None:
        again = {require_order(weights.of)[-1]} if on is None else chosen(weights.of, on)
        return _scored_explosion(weights, again, score, times)
    if times is None:
        require_whole(weights.of, "exploding without limit", f"scale the faces, {SET_TIMES}")
    elif not require_arithmetic(weights.of):
        raise InputError("the faces of an exploding die are numbers", remedy="use subs on it first")
    again = {max(weights.of)} if on is None else chosen(weights.of, on)
    for face in again:
        if not isinstance(face, int) or face < 1:
            raise InputError(
                f"a face that explodes is a positive whole number, and {brief(face)} is not",
                remedy="choose others with on=, or use reroll, or score=",
            )
    if times is None:
        return unbounded_of(Explosion(weights, frozenset(again)))
    return die_of(exploded(weights, again, to_integer(times, "times", least=0)))


def _scored_explosion(
    weights: Weights, again: set[Any], score: Callable[[Any], Any], times: int | None
) -> Die | Unbounded:
    """G = S / (total - E), with E the polynomial of the scores that explode and S of the others."""
    if not callable(score):
        raise TypeError(f"score is a function, such as lambda face: face >= 5, not {brief(score)}")
    weight_of, total, ring = weights.in_lowest_terms()
    with guarded(score, weight_of):
        twin_results(score, weight_of)
        scores = {face: canonical(score(face), "a score") for face in weight_of}
    require_whole(scores.values(), "an explosion's score", "scale the scores up, or round them")
    going, stopping = (
        gathered(((int(scores[x]), weight_of[x]) for x in faces), 1, ring)
        for faces in (again, [face for face in weight_of if face not in again])
    )
    if times is not None:
        count = to_integer(times, "times", least=0)
        return die_of(_limited(going, stopping, total, count))
    if not stopping.of:
        raise EndlessError(
            "a die that always explodes would be rolled for ever",
            remedy=f"leave a face that does not explode, {SET_TIMES}",
        )
    if min(going.of, default=0) < 0 < max(going.of):
        raise InputError(
            "faces that explode score both above and below 0, so the chances need not be fractions",
            remedy=f"give them scores of one sign, {SET_TIMES}",
        )
    polys, stride, stops = polynomials(ring), math.gcd(*going.of) or 1, sum(stopping.of.values())
    loop = polys.of({abs(x) // stride: weight for x, weight in going.of.items()})
    run = Rational(polys.of_list([stops]), -loop + total, polys, 0, stride)
    sign = -1 if min(going.of, default=0) < 0 else 1
    return unbounded_of(summed([(Finite(stopping._replace(total=stops)), 1, 1), (run, sign, 1)]))


def _limited(going: Weights, stopping: Weights, total: Weight, times: int) -> Weights:
    """At most n = `times` explosions: S (t^n + t^(n-1) E + ... + E^n) + E^(n+1), for a total t."""
    ring = going.ring
    if not going.of:
        return stopping._replace(total=total)
    require_memory(table_bytes(times, ring.power_bits(total, times)), "this explosion")
    pairs = [*sum_of_rolls(going, times + 1).of.items()]
    if stopping.of:
        counts = {n: ring.power(total, times - n) for n in range(times + 1)}
        runs = Weights(compound_sum(counts, going.of, 1, ring), 1, ring)
        pairs += added(runs, stopping).of.items()
    return gathered(pairs, ring.power(total, times + 1), ring)
