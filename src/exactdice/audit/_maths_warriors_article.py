"""The Maths Warriors article's capture chances, and what it says of the whole game."""

from collections.abc import Iterator
from fractions import Fraction
from functools import cache

from exactdice.audit._audit_rows import AuditRow, Section, figure, statement, unjudged
from exactdice.audit._value_text import decimal
from exactdice.games import maths_warriors

_FOUR, _THREE, _TWO = (4, 6, 8, 10), (4, 6, 8), (4, 6)
_TABLE = {
    _FOUR: {10: "97.6%", 11: "96.2%", 20: "91.4%"},
    _THREE: {7: "81.1%", 8: "83.3%", 9: "72.3%", 10: "65.4%"},
    _TWO: {7: "16.8%", 8: "20.6%"},
}
_ASSUMED_TRIALS = 1_000
_HARDER_THAN_THE_NEXT = (7, 11, 13, 14, 17, 19)
_GAMES, _SEED = 2_000, 1


def sections() -> Iterator[Section]:
    chance = cache(maths_warriors.capture_chance)
    rows = [figure(_capture(_FOUR, 8), "0.9934", chance(_FOUR, 8), trials=10_000)]
    rows += [
        figure(_capture(sides, target), printed, chance(sides, target), trials=_ASSUMED_TRIALS)
        for sides, column in _TABLE.items()
        for target, printed in column.items()
    ]
    yield Section(
        "The chance of a capture",
        rows,
        "The first figure is from 10,000 trials. The article gives no number for the others, so "
        f"{_ASSUMED_TRIALS:,} is assumed. Operators apply from left to right, as in its program.",
    )
    holding = sum(chance(_THREE, n) < chance(_THREE, n + 1) for n in _HARDER_THAN_THE_NEXT)
    yield Section(
        "Harder to capture with d4 to d10",
        [_harder(n, chance(_FOUR, n), chance(_FOUR, n + 1)) for n in _HARDER_THAN_THE_NEXT],
        "The article reads these off a simulated table, and does not say for which dice. With d4 "
        f"to d8, {holding} of the {len(_HARDER_THAN_THE_NEXT)} hold.",
    )
    yield _whole_game()


def _capture(sides: tuple[int, ...], target: int) -> str:
    return f"{', '.join(f'd{size}' for size in sides)} against {target}"


def _harder(target: int, chance: Fraction, next_chance: Fraction) -> AuditRow:
    evidence = f"{decimal(chance, 4, percent=True)} against {decimal(next_chance, 4, percent=True)}"
    if chance == next_chance:
        evidence = f"both are {chance}"
    return statement(f"{target} than {target + 1}", chance < next_chance, evidence)


def _whole_game() -> Section:
    rules = {"with the last-die rule": True, "without it": False}
    printed = {True: "about 75%", False: "much the same"}
    rows = [
        unjudged(
            f"six dice each, {name}",
            printed[rule],
            f"greedy play wins {maths_warriors.simulate(_GAMES, seed=_SEED, last_die_rule=rule)}",
        )
        for name, rule in rules.items()
    ]
    rows += [
        unjudged(
            f"d4, d6 each, {name}",
            "not given",
            maths_warriors.first_player_wins(_TWO, last_die_rule=rule),
        )
        for name, rule in rules.items()
    ]
    return Section(
        "The first player's chance",
        rows,
        "The article finds that the last-die rule barely matters. Its look-ahead player is not "
        "published and the full game is too large to solve, so beside its figure stand seeded "
        "estimates for greedy play, and exact values for the best play with two dice each.",
    )
