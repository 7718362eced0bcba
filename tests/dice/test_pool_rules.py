"""`Pool.map` as designers use it and misuse it."""

import contextlib
import enum
import itertools
import random
import secrets
import sys
import threading
from decimal import Decimal
from fractions import Fraction

import pytest
import sympy

from exactdice import Deck, Die, InputError, LimitError, P, Pool, Roll, Vector, d, explode, limits

SIZES = pytest.mark.parametrize("pool", [Pool(d(4), 2), Pool(d(20), 6)], ids=["listed", "lazy"])


def test_designers_questions():
    five = Pool(d(6), 5)
    left = five.map(lambda ours, theirs: (ours - theirs).highest(default=0), Pool(d(6), 3))
    assert left.mean() == Fraction(8253931, 1679616)
    won = five.map(lambda ours, theirs: ours.pairs(theirs)[0], Pool(d(6), 4))
    assert won.mean() == Fraction(19444595, 10077696)
    rerolled = Pool(d(10), 8).reroll(lambda face: face < 5, at_most=3)
    assert rerolled.sum().mean() == Fraction(523039437, 10000000)
    assert Pool(d(6), 4).explode().keep_highest(3).sum().mean() == Fraction(299383, 23328)
    assert Pool(d(6), 2).map(lambda r: (r[0], r[1])).covariance(0, 1) == Fraction(1225, 1296)
    assert Pool(d(6), 36).map(lambda r: (r.count(1), r.count(2))).covariance(0, 1) == -1
    ours, theirs = Deck([1, 2]).hands(1, 1)
    assert P(ours.map(lambda a, b: a[0] == b[0], theirs)) == 0


@pytest.mark.parametrize(
    ("pool", "rule", "most"),
    [
        (Pool(d(100), 40), lambda r: r.count(range(60, 101)) if r.count(1) else 0, 2000),
        (Pool(d(100), 10), lambda r: r[-1] - r[0], 200),
        (Pool(d(12), 30), lambda r: r.count(r[-1]), 1000),
        (Pool(d(6), 40), lambda r: r.sum() if r.largest_set() > 30 else 0, 3000),
    ],
)
def test_the_calls_follow_what_is_read(pool, rule, most):
    calls = []
    assert pool.map(lambda r: calls.append(isinstance(r, Roll)) or rule(r)) == pool.map(rule)
    assert all(calls) and len(calls) < most


def test_a_rule_sees_plain_values():
    pool = Pool(d(50), 5)
    spread = pool.map(lambda r: r[-1] - r[0])
    assert spread == pool.map(lambda r: (r[-1], r[0])).map(lambda ends: ends[0] - ends[1])
    assert pool.map(lambda r: r[-1] - r[0] + (type(r[0]) is int)) == spread + 1
    rare = pool.map(lambda r: r[-1] - r[0] + (isinstance(r[0], int) and r[0] == 37))
    assert rare.mean() == spread.mean() + pool.map(lambda r: r[0]).prob(37)


def matching(x):
    match x == 17:
        case True:
            return 0
    return x


def converting(x):
    with contextlib.suppress(TypeError):
        return x + (Decimal(x) == 17)
    return x


@pytest.mark.parametrize(
    "score",
    [
        matching,
        converting,
        lambda x: 0 if (x == 17) is True else x,
        lambda x: 0 if type(x) is int and x == 17 else x,
        lambda x, kind=type: 0 if kind(x) in [int] and x == 17 else x,
        lambda x: 0 if x in {17} or f"{x}" == "18" else x,
    ],
)
def test_a_rare_branch_does_not_hide_from_the_stand_ins(score):
    pool, tracer = Pool(d(40), 5), sys.gettrace()
    assert pool.map(lambda r: score(r[-1] - r[0])) == pool.map(lambda r: r[-1] - r[0]).map(score)
    assert sys.gettrace() is tracer


@SIZES
def test_results_may_be_rolls_and_dice(pool):
    assert pool.map(lambda r: (r[-2:], 0)) == pool.keep_highest(2).rolls().map(lambda r: (r, 0))
    assert pool.map(lambda r: r.count(1) @ d(4)) == pool.count(1) @ d(4)
    assert pool.map(lambda r: explode(d(2)) + r[0]) == explode(d(2)) + pool.keep_lowest(1).sum()


@SIZES
def test_a_rule_may_call_another(pool):
    other = Pool(d(6), 2)
    nested = pool.map(lambda a: other.map(lambda b: (b - a[:1]).sum() + a.count(2)))
    assert nested == pool.map(lambda a, b: (b - a[:1]).sum() + a.count(2), other)


def test_symbolic_dice():
    p = sympy.Symbol("p")
    loaded = Die({1: p, **dict.fromkeys(range(2, 7), (1 - p) / 5)})

    def rule(a, b):
        return a[-2:].sum() if a.pairs(b)[0] else (a - b).largest_set()

    symbolic = Pool(loaded, 4).map(rule, Pool([d(4), d(6)]))
    assert symbolic.subs({p: Fraction(1, 6)}) == Pool(d(6), 4).map(rule, Pool([d(4), d(6)]))
    assert Pool(loaded, 9).map(lambda r: 0).subs({p: 1}) == Die([0])


def test_faces_that_have_no_order():
    Suit = enum.Enum("Suit", "CLUBS HEARTS SPADES")
    pool = Pool(Die(Suit), 7)
    assert pool.map(lambda r: r.sets() if Suit.CLUBS in r else ()).prob((7,)) == Fraction(1, 3**7)
    with pytest.raises(TypeError, match="in order"):
        pool.map(lambda r: r[0])
    cards = [Vector("s"), Vector("sa"), Vector("a"), Vector("")]
    assert Pool(Die(cards), 3).map(lambda r: r.sum() if r.count(cards[0]) < 9 else 0) == 3 @ Die(
        cards
    )
    assert Deck(cards).deal(2).sum().prob(Vector("sa")) == Fraction(1, 3)


def test_numbers_among_labels():
    pool = Pool(Die(["skull", 1, 2, 3]), 5)
    total = pool.map(lambda r: 0 if "skull" in r else r.sum())
    assert total.mean() == 10 * Fraction(3, 4) ** 5
    assert pool.map(lambda r: r.without("skull").sum()) == 5 @ (d(4) - 1)
    with pytest.raises(TypeError, match="'skull' is not one"):
        pool.map(lambda r: r.sum())


@SIZES
def test_a_roll_that_is_kept_cannot_be_read(pool):
    kept = []
    pool.map(lambda r: kept.append(r[1:]) or r.count(1))
    for read in (Roll.sum, len, list, lambda r: r[0], lambda r: r.count(1), lambda r: r[:1]):
        with pytest.raises(InputError, match="kept past"):
            read(kept[-1])
    kept.clear()
    with pytest.raises(InputError, match="kept past"):
        pool.map(lambda r: kept.append(r) or kept[0].sum())


@SIZES
def test_a_rule_that_draws_or_counts_is_refused(pool):
    own, hidden, calls = random.Random(1), [random.Random(1)], itertools.count()
    for rule in (
        lambda r: r.sum() + random.randint(1, 6),
        lambda r: r[0] + (random.random() < 1e-9),
        lambda r: r[0] + (own.random() < 1e-9),
        lambda r: r[0] + (secrets.randbelow(10**9) == 0),
        lambda r: r[-1] - r[0] + (random.Random().random() < 1e-9),
        lambda r: hidden[0].randint(1, 2),
        lambda r: r[0] if next(calls) < 9 else 0,
        lambda r: r[-1] - r[0] + next(calls),
        lambda r: r.sum() + next(calls) % 2,
    ):
        with pytest.raises(InputError, match=r"draws at random|does not depend on the roll alone"):
            pool.map(rule)


def test_a_rare_draw_does_not_hide_in_a_sum():
    with pytest.raises(InputError, match="draws at random"):
        Pool(d(40), 5).map(lambda r: r[-1] - r[0] + (random.random() < 1e-9))


def test_an_empty_pool_adds_nothing_to_a_sum():
    pool = Pool(d(40), 5)
    assert pool.map(lambda a, b: a[-1] - a[0] + b.sum(), Pool([])) == pool.map(
        lambda a: a[-1] - a[0]
    )


def test_another_thread_may_draw_meanwhile():
    threads = [threading.Thread(target=random.random)]

    def rule(r):
        while threads:
            threads[0].start()
            threads.pop().join()
        return r.sum()

    assert Pool(d(6), 2).map(rule) == 2 @ d(6)


@SIZES
def test_a_rule_that_catches_everything(pool):
    def quiet(r):
        with contextlib.suppress(BaseException):
            return r[-1] - r[0]
        return -1

    def loud(r):
        try:
            return r.without(1)[-1]
        except IndexError:
            return 1
        except BaseException as error:
            raise ValueError from error

    assert pool.map(quiet) == pool.map(lambda r: r.highest() - r.lowest())
    assert pool.map(loud) == pool.keep_highest(1).sum()


@SIZES
def test_a_predicate_need_hold_only_for_faces_that_show(pool):
    whole = pool.map(lambda r: 0 if 1 in r else r[:2].count(lambda face: 2 % (face - 1) == 0))
    assert whole == pool.map(lambda r: 0 if 1 in r else r[:2].count([2, 3]))


@SIZES
@pytest.mark.parametrize(
    ("rule", "error", "words"),
    [
        (lambda r: r[6], IndexError, "out of range"),
        (lambda r: r[-7], InputError, "out of range"),
        (lambda r: r.only(1)[0], IndexError, "out of range"),
        (lambda r: r.unique()[1], IndexError, "out of range"),
        (lambda r: r.only(1).highest(), InputError, "default=0"),
        (lambda r: r == 6, TypeError, "not a number"),
        (lambda r: r > 6, TypeError, "not a number"),
        (lambda r: r + 1, TypeError, r"r.sum\(\) \+ 2"),
        (lambda r: r.count("1"), TypeError, "text"),
        (lambda r: r[0.5], TypeError, "position"),
        (lambda r: r.sum() / 7, InputError, "Fraction"),
        (lambda r: 1 // (r[0] - 1), ZeroDivisionError, "zero"),
    ],
)
def test_mistakes(pool, rule, error, words):
    with pytest.raises(error, match=words):
        pool.map(rule)


@pytest.mark.parametrize(
    "rule",
    [sum, lambda r: max(r[i] for i in range(20)), lambda r: r[5:], lambda r: sum(r.unique())],
)
def test_a_rule_that_needs_every_roll_is_refused_early(rule):
    calls = itertools.count()
    with pytest.raises(LimitError), limits(states=20_000):
        Pool(d(20), 20).map(lambda r: rule(r) if next(calls) < 500 else pytest.fail("late"))


@pytest.mark.parametrize(
    "pool",
    [Pool({d(20): 5, d(30): 5}), Pool(d(20), 12).drop_lowest(2), Deck(range(52)).deal(10)],
)
def test_a_loop_over_positions_is_refused_early_on_any_pool(pool):
    calls = itertools.count()
    with pytest.raises(LimitError):
        pool.map(
            lambda r: max(r[i] for i in range(10)) if next(calls) < 500 else pytest.fail("late")
        )


def test_two_deals_of_one_deck_are_refused():
    deck = Deck(range(10))
    with pytest.raises(InputError, match="hands"):
        deck.deal(2).map(lambda a, b: 0, deck.deal(2))
