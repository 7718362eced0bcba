"""The figures of the Drop Dead post, and of its comments."""

from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from itertools import combinations, count

from exactdice.audit._audit_rows import AuditRow, Section, figure, statement
from exactdice.audit._value_text import decimal
from exactdice.contests import versus
from exactdice.dice import d
from exactdice.dice.pools import Pool
from exactdice.games.drop_dead import best_dice, mean_bounds, score

_FIVE_ROLL_MEANS = {4: "11.784411676332951", 5: "11.916572262841498", 6: "11.724730741985242"}


def sections() -> Iterator[Section]:
    yield Section(
        "The first roll",
        [
            figure("5 dice all survive, and so score", "13%", _all_survive(5)),
            figure("20 dice all survive", "0.03%", _all_survive(20)),
        ],
    )
    yield _means()
    yield _five_rolls()


def _all_survive(dice: int) -> Fraction:
    return Pool(d(6), dice).count([2, 5]).prob(0)


def _means() -> Section:
    @cache
    def mean(dice: int) -> Fraction:
        return score(dice).mean()

    crowd, ceiling = mean_bounds(5 * 10**15), "17.24"
    # The ceiling has two decimal places, so only a mean that rounds to more is above it.
    above = next(n for n in count(12) if round(mean(n), 2) > Fraction(ceiling))
    fall = next(n for n in count(2) if mean(n) < mean(n - 1))
    rows = [
        figure("1 die", "7", mean(1)),
        figure("2 dice", "11.2", mean(2)),
        figure("5 dice, as comments quote the post", "16.6", mean(5)),
        figure("5 dice, in a comment", "16.06", mean(5)),
        figure("5 dice, as a comment's fraction", "837242/52117", mean(5)),
        figure("5 dice, from a comment's program", "16.064662202352395", mean(5)),
        figure("12 dice", ceiling, mean(12)),
        statement(
            f"from 12 dice on, {ceiling} or less",
            round(mean(above), 2) <= Fraction(ceiling),
            f"{above} dice give {decimal(mean(above))}",
        ),
        figure("5 × 10^15 dice, roughly", "17", crowd),
        figure("very many dice, roughly", "17.3", crowd),
        statement(
            "one more die never lowers it",
            mean(fall) >= mean(fall - 1),
            f"{fall} dice give {decimal(mean(fall - 1) - mean(fall), 7)} less than {fall - 1}",
            printed="conjectured",
        ),
    ]
    return Section("Mean score", rows, "Very many dice are taken to be 5 × 10^15.")


def _five_rolls() -> Section:
    best = best_dice(5)
    rows = [
        figure("best number of dice, in two comments", "6", best),
        figure("best number of dice, in others", "5", best),
        *(
            figure(f"mean score with {dice} dice", printed, score(dice, rolls=5).mean())
            for dice, printed in _FIVE_ROLL_MEANS.items()
        ),
        _beats(5, 6),
        _beats(5, 4),
    ]
    answers = [best_dice(5, fatal=pair) for pair in combinations(range(1, 7), 2)]
    return Section(
        "With five rolls at most",
        rows,
        "One of those who said 6 soon corrected it. A reader asked about other fatal faces: the "
        f"best number is {best} for {answers.count(best)} of the {len(answers)} pairs. "
        "The claims on who wins came from a simulation, and 5 dice against 4 is all but even.",
    )


def _beats(ours: int, theirs: int) -> AuditRow:
    match = versus(score(ours, rolls=5), score(theirs, rolls=5))
    return statement(
        f"{ours} dice beat {theirs} dice",
        match.beats,
        f"{decimal(match.win)} to {decimal(match.lose)}",
    )
