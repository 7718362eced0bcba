"""Hands of one shuffle are never taken for independent, and labelled counts never for faces."""

import pickle
from fractions import Fraction

import pandas as pd
import pytest

from exactdice import (
    Chain,
    Deck,
    Die,
    InputError,
    P,
    Pool,
    Step,
    apply,
    d,
    explode,
    fold,
    highest,
    joint,
    versus,
)

DECK = Deck(dict.fromkeys(range(2, 15), 4))
OURS, THEIRS = DECK.hands(1, 1)

RESULTS = [
    lambda hand: hand.sum(),
    lambda hand: hand.keep_highest(1).count([3, 4]),
    lambda hand: hand.largest_set(),
    lambda hand: hand.map(lambda r: r[0]),
    lambda hand: fold(lambda total, card, n: total + card * n, 0, hand),
    lambda hand: (hand + Pool([d(6)])).sum(),
    lambda hand: 1 - abs(-hand.sum() * 2) // 3,
    lambda hand: hand.sum().map(lambda n: n % 3).given(bool).reroll(1, times=1).clip(0, 9),
    lambda hand: (hand.sum() > 5) @ d(2),
    lambda hand: highest(hand.sum(), d(6)),
    lambda hand: (hand.sum() + explode(d(6))).capped(20),
    lambda hand: d(2).map(lambda n: hand.sum() if n == 1 else 0),
    lambda hand: Die([hand.sum(), 0]),
    lambda hand: Pool(d(2), hand.count([3])).sum(),
    lambda hand: pickle.loads(pickle.dumps(hand.sum())),
]
TOGETHER = [
    lambda a, b: a.eq(b),
    lambda a, b: a > b,
    lambda a, b: a - b,
    lambda a, b: a.map(lambda n: n > b),
    lambda a, b: Pool([a, b]),
    lambda a, b: Pool([a]) + Pool([b]),
    lambda a, b: Pool([a]).map(lambda x, y: x[0] > y[0], Pool([b])),
    lambda a, b: apply(max, a, b),
    highest,
    joint,
    lambda a, b: Chain(a, lambda s: None if type(s) is tuple else joint(s, b)).absorption(),
    lambda a, b: Chain(
        2, lambda n: Step(n - 1, reward=[a, b][n - 1] + d(2)) if n else None
    ).rewards(),
    lambda a, b: Chain(a, lambda s: None if type(s) is tuple else Step(joint(s, b))).absorption(),
    versus,
]


@pytest.mark.parametrize("result", RESULTS)
def test_two_hands_are_read_together_or_refused(result):
    for together in TOGETHER:
        with pytest.raises(InputError, match=r"one shuffle.*map"):
            together(result(OURS), result(THEIRS))
        assert (
            together(result(DECK.deal(1)), result(DECK.deal(1)))
            == together(result(OURS), result(OURS))
            or together is versus
        )


def test_what_is_right_is_answered():
    same = OURS.map(lambda a, b: a[0] == b[0], THEIRS)
    assert P(same) == Fraction(1, 17)
    assert (same + same).mean() == Fraction(2, 17)
    assert Die([OURS.sum(), THEIRS.sum()]) == OURS.sum() == d(13) + 1
    assert (OURS + THEIRS).sum().mean() == 16


@pytest.mark.parametrize("make", [Die, Deck])
def test_a_series_with_labels_is_refused(make):
    for series in (
        pd.Series([6, 6, 6, 1]).value_counts(),
        pd.Series([0, 0, 1]).value_counts(normalize=True),
        pd.Series({"hit": 1, "miss": 3}),
        pd.DataFrame({"face": [0, 0, 1]}).groupby("face").size(),
        pd.DataFrame([[1, 2], [3, 4]]),
    ):
        with pytest.raises(InputError, match="to_dict"):
            make(series)
    assert make(pd.Series([6, 6, 1])) == make([6, 6, 1])
    assert make(pd.Series([6, 6, 1]).value_counts().to_dict()) == make([6, 6, 1])


def test_a_roll_matches_a_sequence_pattern():
    def rule(r):
        match r:
            case (4, 5, 6):
                return "run"
            case [*_, 6, 6]:
                return "sixes"
        return "other"

    assert Pool(d(6), 3).map(rule) == Die({"run": 6, "sixes": 16, "other": 194})
