"""The Dice Game article's two simulations, beside the distribution that they sample."""

from collections.abc import Iterator
from itertools import count

from exactdice.audit._audit_rows import Section, figure, unjudged
from exactdice.audit._value_text import decimal
from exactdice.games import dice_game

_SUMMARY = ("least", "first quartile", "median", "third quartile", "greatest")
_RUNS = {
    2_000: ("642058", ("44", "183009", "444204", "891602", "4145846"), "1.7978162"),
    100_000: ("597603", ("9", "171488", "415741", "831499", "7876177"), None),
}
_CONCLUSIONS = {420_000: "50%", 850_000: "75%"}


def sections() -> Iterator[Section]:
    rolls = dice_game.rolls()
    mean, variance = rolls.mean(), rolls.variance()
    quartiles = [rolls.quantile(q) for q in ("1/4", "1/2", "3/4")]
    exact = [next(n for n in count() if rolls.prob(n)), *quartiles, "unbounded"]
    for trials, (printed_mean, summary, skewness) in _RUNS.items():
        rows = [figure("mean", printed_mean, mean, trials=trials, variance=variance)]
        rows += map(unjudged, _SUMMARY, summary, exact)
        if skewness:
            rows.append(unjudged("skewness", skewness, rolls.skewness()))
        errors = (int(printed_mean) - mean) * trials / (trials @ rolls).stdev()
        side = "high" if errors > 0 else "low"
        note = f"This run's mean is {decimal(abs(errors), 2)} standard errors {side}."
        if rows[0].status == "wrong":
            note += " That is outside the 99% range, as 1 faultless run in 100 will be."
        yield Section(f"Rolls in {trials:,} simulated games", rows, note)
    yield Section(
        "The chance of finishing",
        [
            figure(f"within {most:,} rolls, roughly", printed, rolls.cdf_bounds(most))
            for most, printed in _CONCLUSIONS.items()
        ],
    )
