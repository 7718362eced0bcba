import operator
from collections import Counter
from fractions import Fraction

import flint
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st
from oracles import enumerated, explosion, table
from strategies import dice, exploding_dice, whole_faces

from exactdice import Die, InputError, LimitError, P, Pool, d, explode, highest, lowest, versus
from exactdice.dice.unbounded._highest_lowest import mixture

CUT = 30


def rolled(pair):
    return explode(Die(pair[0]), on=pair[1])


def capped(pair, cap=CUT):
    """The oracle's distribution of min(x, cap)."""
    head = explosion(*pair, cap)
    return {**head, cap: 1 - sum(head.values())}


def agree(x, chances, below):
    return all(x.prob(k) == chances.get(k, 0) for k in range(-12, below))


@given(exploding_dice())
def test_near_and_far_chances_match_rolling_on(pair):
    expected = explosion(*pair, 140)
    for k in (139, 101, 76, 5, 0, -3):  # Each from a new object, so that none is from a cache.
        assert rolled(pair).prob(k) == expected.get(k, 0)
        assert rolled(pair).cdf(k) == sum(c for total, c in expected.items() if total <= k)
    assert table(rolled(pair).capped(CUT)) == capped(pair)
    assert rolled(pair).prob(Fraction(7, 2)) == 0
    assert rolled(pair).cdf(Fraction(7, 2)) == rolled(pair).cdf(3)


@given(exploding_dice(), st.integers(0, 4))
def test_a_limited_explosion_agrees_below_the_cut(pair, times):
    limited = explode(Die(pair[0]), on=pair[1], times=times)
    assert agree(rolled(pair), table(limited), (times + 1) * min(pair[1]) + min(*pair[0], 0))


@given(exploding_dice())
def test_moments_obey_the_first_roll(pair):
    """X is the first face, plus another X if that face explodes."""
    x, (weights, again) = rolled(pair), pair
    for k in (1, 2, 3):
        parts = [w * ((x + f).moment(k) if f in again else f**k) for f, w in weights.items()]
        assert x.moment(k) == sum(parts) / sum(weights.values())


@given(exploding_dice(), exploding_dice(), dice(whole_faces), st.integers(1, 3))
def test_sums_match_enumeration(a, b, c, scale):
    x = scale * rolled(a) + 2 @ rolled(b) - Die(c)
    two = enumerated(operator.add, capped(b), capped(b))
    expected = enumerated(operator.sub, enumerated(lambda p, q: scale * p + q, capped(a), two), c)
    assert agree(x, expected, CUT - 16)
    assert x.mean() == scale * rolled(a).mean() + 2 * rolled(b).mean() - Die(c).mean()
    through_series = mixture([(x, Fraction(1))])
    assert through_series == x
    assert (through_series.moment(3), through_series.cdf(12)) == (x.moment(3), x.cdf(12))


@given(exploding_dice(), exploding_dice(), dice(whole_faces))
def test_extremes_match_enumeration(a, b, c):
    x, y = rolled(a), rolled(b)
    assert agree(highest(x, y), enumerated(max, capped(a), capped(b)), CUT)
    assert agree(highest(Die(c), x), enumerated(max, capped(a), c), CUT)
    assert table(lowest(x, Die(c))) == enumerated(min, capped(a), c)
    for k in (3, 200):
        assert 1 - lowest(2 @ x, 2 @ y).cdf(k) == (1 - (2 @ x).cdf(k)) * (1 - (2 @ y).cdf(k))
    for extreme in (highest(2 * x, y + 1), lowest(x, y, x), highest(Die(c), x)):
        lazily = [extreme.moment(k) for k in range(4)], extreme.capped(CUT)
        through_series = mixture([(extreme, Fraction(1))])
        assert ([through_series.moment(k) for k in range(4)], through_series.capped(CUT)) == lazily


@given(exploding_dice())
def test_a_high_power_matches_a_sum_of_low_ones(pair):
    """Separate objects are not merged into one power."""
    many, parts = 45 @ rolled(pair), sum(3 @ rolled(pair) for _ in range(15))
    cap = 45 * rolled(pair).quantile("1e-9") + 40
    assert many.capped(cap) == parts.capped(cap)


def test_a_long_loop_of_extremes_needs_no_deep_recursion():
    worst = die = explode(d(2))
    for _ in range(399):
        worst = lowest(worst + 0, die)
    assert worst.cdf(1) == 1 - Fraction(1, 2**400)


def test_the_best_of_many_needs_no_series_for_a_chance():
    die = explode(d(10), on=[9, 10])
    best = Pool(die, 40).keep_highest(1).sum()
    assert best.cdf(25) == die.cdf(25) ** 40
    assert best.median() == next(k for k in range(99) if die.cdf(k) ** 40 >= 0.5)


@given(exploding_dice(), exploding_dice(), st.integers(1, 3))
def test_versus_lies_within_what_a_cut_leaves_open(a, b, count):
    x, y = count @ rolled(a), rolled(b)
    result, cut = versus(x, y), versus(x.capped(150), y.capped(150))
    both = (1 - x.cdf(149)) * (1 - y.cdf(149))
    assert cut.win < result.win < cut.win + both
    assert cut.lose < result.lose < cut.lose + both
    assert result.win + result.tie + result.lose == 1
    assert (P(y < x), P(x.eq(y)), versus(y, x).win) == (result.win, result.tie, result.lose)


@given(exploding_dice(), dice(whole_faces | st.fractions(0, 5, max_denominator=2)))
def test_versus_a_finite_die(a, b):
    assert versus(rolled(a), Die(b)) == versus(Die(capped(a)), Die(b))
    assert versus(Die(b), rolled(a)) == versus(Die(b), Die(capped(a)))
    assert P(Die(b) <= rolled(a)) == P(Die(b) <= Die(capped(a)))


def test_known_contests():
    result = versus(explode(d(8)), explode(d(6)))
    assert (result.win, result.tie) == (Fraction(355785, 663551), Fraction(10349, 94793))


@given(exploding_dice(), dice(st.integers(0, 3)))
def test_a_rolled_count(a, counts):
    x, total = rolled(a), sum(counts.values())
    for k in (0, 4, 9):
        assert (Die(counts) @ x).cdf(k) == sum(
            w * (n @ x).cdf(k) for n, w in counts.items()
        ) / total


def test_an_unbounded_count():
    count = explode(d(3))
    assert agree(count @ d(2), table(count.capped(CUT) @ d(2)), CUT)
    assert (count @ explode(d(4))).mean() == count.mean() * explode(d(4)).mean()


@given(st.sampled_from([[1, 2], [1, 2, 2, 3], [0, 2, 4], [2, 3, 5]]), st.integers(1, 4), st.data())
def test_exploding_pools_match_capped_pools(faces, count, data):
    die = explode(Die(faces))
    low = data.draw(st.integers(0, count))
    high = data.draw(st.integers(0, count - low))
    exact, finite = (
        Pool(x, count).drop_lowest(low).drop_highest(high).sum() for x in (die, die.capped(CUT))
    )
    assert exact.capped(CUT) == finite.capped(CUT)


@given(
    st.sampled_from(
        [
            explode(d(3)) + d(2),
            2 * explode(d(2)) + 1,
            explode(d(4)).reroll([1, 6], times=1),
            explode(Die([-4, 1, 2])),
            explode(d(4), on=2),
        ]
    ),
    st.integers(2, 4),
    st.data(),
)
def test_pools_of_altered_explosions_match_capped_pools(die, count, data):
    low = data.draw(st.integers(0, count))
    high = data.draw(st.integers(0, count - low))
    exact, finite = (
        Pool(x, count).drop_lowest(low).drop_highest(high).sum() for x in (die, die.capped(CUT))
    )
    assert exact.capped(CUT - 12) == finite.capped(CUT - 12)


def test_one_die_can_be_kept_from_any_unbounded_pool():
    dice = [explode(d(8)), explode(d(6)), d(4)]
    assert Pool(dice).keep_highest(1).sum() == highest(*dice)
    assert Pool(dice).sum() == sum(dice)


@given(exploding_dice(), st.integers(1, 3), st.integers(40, 400), st.integers(1, 60))
def test_far_quantiles_and_bounds_are_exact(pair, count, k, digits):
    def fresh():
        return count @ rolled(pair)

    chance, tiny = fresh().cdf(k), Fraction(1, 10**900)
    at, past = fresh().quantile(chance), fresh().quantile(chance + tiny)
    assert fresh().cdf(at - 1) < chance == fresh().cdf(at) == fresh().cdf(past - 1)
    assert fresh().prob(past) > 0
    assert fresh().quantile(chance - tiny) == at
    bounds = fresh().cdf_bounds(k, digits=digits)
    assert chance in bounds
    assert bounds.width <= chance / 10**digits


def test_bounds_reach_where_fractions_cannot():
    x = explode(d(6))
    with pytest.raises(LimitError, match="cdf_bounds"):
        x.cdf(10**13)
    assert 1 - Fraction(1, 10**30) < x.cdf_bounds(10**13).low < x.cdf_bounds(10**13).high == 1
    rare = explode(Die({0: 1, 1: 10**40}))  # Its cdf is about k / 10^40.
    assert rare.cdf(999) in rare.cdf_bounds(999)
    assert rare.cdf_bounds(999).width < Fraction(1, 10**67)
    rarer = explode(Die({0: 1, 1: 10**200}))
    assert rarer.cdf_bounds(999).width < rarer.cdf(999) / 10**30
    assert rare.median() == 6931471805599453094172321214581765680755  # 10^40 ln 2


def test_flint_precision_is_neither_read_nor_set(monkeypatch):
    expected = explode(Die({0: 1, 1: 10**6})).cdf_bounds(10**6)
    monkeypatch.setattr(flint.ctx, "prec", 5)
    assert explode(Die({0: 1, 1: 10**6})).cdf_bounds(10**6) == expected
    assert flint.ctx.prec == 5


def test_equality_is_of_distributions():
    x = explode(d(6))
    assert x + x == 2 @ x != 2 * x
    assert hash(explode(2 * d(3))) == hash(2 * explode(d(3)))
    assert explode(d(6), on=[]) == d(6) != x
    assert x == mixture([(x, Fraction(1, 3)), (x + 0, Fraction(2, 3))]) == d(1) @ x
    assert hash(explode(d(6), on=[])) == hash(d(6))
    assert (0 @ x).quantile(1) == 0


def test_the_generating_function():
    z = sympy.Symbol("z")
    assert sympy.cancel((2 * explode(d(3)) - 5).pgf(z) - (z**2 + z**4) / (3 - z**6) / z**5) == 0


def test_samples_are_repeatable_and_weighted():
    draws = explode(d(2)).sample(2000, seed=3)
    assert draws == explode(d(2)).sample(2000, seed=3)
    assert 900 < Counter(draws)[1] < 1100
    assert max(draws) > 15
    assert all(draw % 2 for draw in draws)


def test_many_terms_and_wide_strides_stay_cheap():
    assert sum([explode(d(6))] * 1500).mean() == 6300
    assert (10**12 * explode(d(6))).median() == 3 * 10**12
    assert (explode(d(6)) + Die([0, 10**12 + 1])).prob(2) == Fraction(1, 12)


def test_a_notebook_shows_the_remainder():
    assert "&gt; 20" in explode(d(6))._repr_html_()


@pytest.mark.parametrize(
    ("attempt", "error", "remedy"),
    [
        (lambda x: explode(d(1)), InputError, "always explodes"),
        (lambda x: explode(d(6) - 1, on=[0]), InputError, "positive whole"),
        (lambda x: explode(d(6) / 2), InputError, "times"),
        (lambda x: x.quantile(1), InputError, "under 1"),
        (lambda x: x * x, InputError, "capped"),
        (lambda x: x * 1.5, InputError, "whole number"),
        (lambda x: x / 2, InputError, "//"),
        (lambda x: x // 0, InputError, "divisor"),
        (lambda x: x % d(2), InputError, "whole number"),
        (lambda x: x.clip(3, 1), InputError, "swap"),
        (lambda x: x.clip(2.5, None), InputError, "whole"),
        (lambda x: (x - x) @ d(2), InputError, "negative"),
        (lambda x: x + 0.5, InputError, "capped"),
        (lambda x: x @ (d(3) - 2), InputError, "capped"),
        (lambda x: Pool(x + x, 3).keep_highest(2).sum(), InputError, "capped"),
        (lambda x: Pool(-x, 3).keep_highest(2).sum(), InputError, "capped"),
        (lambda x: Pool(x, 3).largest_set(), TypeError, "capped"),
        (lambda x: Die([x, 0]), TypeError, "map"),
        (lambda x: d(2).map(lambda face: x if face > 1 else "miss"), TypeError, "numbers"),
        (lambda x: explode(d(6), score=lambda face: face / 2), InputError, "whole"),
        (lambda x: explode(d(3), on=[1, 3], score=lambda face: face - 2), InputError, "one sign"),
        (lambda x: x.items(), AttributeError, "capped"),
    ],
)
def test_what_has_no_exact_answer_names_the_remedy(attempt, error, remedy):
    with pytest.raises(error, match=remedy):
        attempt(explode(d(6)))
