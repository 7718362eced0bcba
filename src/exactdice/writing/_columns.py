"""Named distributions as columns of chances over common outcomes, for tables and pictures."""

import math
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any, Literal, NamedTuple, TypeAlias

from exactdice.arithmetic import Exact, Number, brief, tidy, to_rational
from exactdice.dice import (
    Die,
    Distribution,
    Unbounded,
    ascending,
    die_of,
    extremes_of,
    is_bounded,
    require_arithmetic,
    require_order,
    stride_of,
    symbols_of,
    weights_of,
)
from exactdice.errors import InputError
from exactdice.limits import require_memory, table_bytes
from exactdice.rendering import label_text

Kind: TypeAlias = Literal["probability", "at_least", "at_most"]
Distributions: TypeAlias = Distribution | Mapping[Any, Distribution]

KINDS = {"probability": "probability", "at_least": "at least", "at_most": "at most"}
_SHOWN = Fraction(999, 1000)
_HINTS = {  # For a pool, a chain and a `Joint`, each known by one of its methods.
    "keep_highest": "call its sum()",
    "absorption": "call its steps(), rewards() or absorption()",
    "marginal": "take one part with marginal",
}


class Columns(NamedTuple):
    """For each distribution, its chance at each outcome, and its chances of passing either end."""

    outcomes: list[Any]
    chances: list[list[Exact]]
    before: list[Exact]
    beyond: list[Exact]


def named(distributions: Distributions) -> list[tuple[str, Distribution]]:
    """A user's distributions with their names, each a `Die` if it has both ends."""
    by_name = distributions if isinstance(distributions, Mapping) else {"": distributions}
    found = []
    for name, x in by_name.items():
        if not isinstance(x, Distribution):
            hints = (hint for method, hint in _HINTS.items() if hasattr(x, method))
            remedy = next(hints, "wrap faces in Die([...])")
            raise TypeError(
                f'give a distribution, or a dict of them such as {{"3d6": d(6, count=3)}}, not '
                f"{brief(x)}: {remedy}"
            )
        has_end = isinstance(x, Unbounded) and is_bounded(x)
        found.append((label_text(name), die_of(weights_of(x)) if has_end else x))
    if not found:
        raise InputError("the dict is empty", remedy="give at least one distribution")
    return found


def stop_for(
    distributions: Sequence[Distribution], up_to: Number | None, share: Fraction = _SHOWN
) -> int | Fraction | None:
    """The last outcome to show: the user's, or the quantile `share` of whatever has no end."""
    if up_to is not None:
        return to_rational(up_to, "up_to")
    if all(isinstance(x, Die) for x in distributions):
        return None
    ends = []
    for x in distributions:
        if isinstance(x, Die):
            require_arithmetic(weights_of(x).of)
            ends.append(x.outcomes()[-1])
        elif (
            isinstance(x, Unbounded)
            and (greatest := extremes_of(x)[1]) is not None
            and not symbols_of(x)
        ):
            ends.append(greatest)
        elif symbols_of(x):
            cause = "this distribution has no last outcome"
            raise InputError(cause, remedy="say where to stop with up_to=", option="up_to")
        else:
            ends.append(x.quantile(share))
    return to_rational(max(ends), "an outcome")


def start_for(
    distributions: Sequence[Distribution], stop: int | Fraction | None, share: Fraction = _SHOWN
) -> int | None:
    """The first outcome to show, if some distribution has no least one.

    It is the quantile 1 - `share`. Symbols leave that open, and then the start mirrors the stop.
    """
    if stop is None or all(_least(x) is not None for x in distributions):
        return None
    starts = [stop]
    for x in distributions:
        if (least := _least(x)) is None:
            least = min(stop, -stop) if symbols_of(x) else x.quantile(1 - share)
        starts.append(least)
    return math.floor(min(starts))


def _least(x: Distribution) -> Any:
    if isinstance(x, Unbounded):
        return extremes_of(x)[0]
    require_arithmetic(weights_of(x).of)
    return require_order(weights_of(x).of)[0]


def reach(distributions: Sequence[Distribution], start: int | None, stop: int | Fraction) -> int:
    """The most outcomes that an unbounded one among these could have from `start` to `stop`."""
    firsts = ((x, extremes_of(x)[0]) for x in distributions if isinstance(x, Unbounded))
    spans = ((stop - ((start or 0) if a is None else a)) // stride_of(x) for x, a in firsts)
    return max(spans, default=-1) + 1


def columns(
    distributions: Sequence[Distribution],
    kind: Kind,
    start: int | None,
    stop: int | Fraction | None,
) -> Columns:
    """Every outcome in the range that any of the distributions has, with the chances of `kind`."""
    dice = [x if isinstance(x, Die) else _clipped(x, start, stop or 0) for x in distributions]
    every = dict.fromkeys(outcome for die in dice for outcome in die.outcomes())
    if stop is not None:
        require_arithmetic(every)
    outcomes = ascending(every) if kind == "probability" and stop is None else require_order(every)
    outcomes = [x for x in outcomes or every if stop is None or x <= stop]
    outcomes = [x for x in outcomes if start is None or x >= start]
    bits = sum(weights_of(die).ring.bits(weights_of(die).total) for die in dice)
    require_memory(8 * table_bytes(len(outcomes), 2 * bits), "this table", "Set a lower up_to=")
    before = [Fraction(0) if start is None else die.cdf(start - 1) for die in dice]
    beyond = [Fraction(0) if stop is None else tidy(1 - die.cdf(stop)) for die in dice]
    chances = [_chances(*pair, outcomes, kind) for pair in zip(dice, before, strict=True)]
    return Columns(outcomes, chances, before, beyond)


def _clipped(x: Distribution, start: int | None, stop: int | Fraction) -> Die:
    """The die whose end faces, just outside the range, hold all that lies beyond it."""
    return Die(x.clip(None if start is None else start - 1, stop // 1 + 1))


def _chances(die: Die, before: Exact, outcomes: list[Any], kind: Kind) -> list[Exact]:
    if kind == "probability":
        chances = dict(die.items())
        return [chances.get(x, Fraction(0)) for x in outcomes]
    at_most = [die.cdf(x) for x in outcomes]
    if kind == "at_most":
        return at_most
    return [tidy(1 - below) for below in [before, *at_most][:-1]]
