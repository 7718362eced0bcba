"""Ordinary functions on unbounded dice: exact for every outcome, or refused with the reason."""

import contextlib
import functools
import itertools
import math
import numbers
import pickle
import random
from collections import Counter, defaultdict
from decimal import Decimal
from fractions import Fraction
from types import SimpleNamespace

import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from exactdice import Die, InputError, LimitError, NonTerminatingError, P, d, explode

X = explode(d(6))
BOTH = explode(d(3)) - explode(d(2))
LUCKY, PRIZES = {3, 7, 400, "none"}, {1: 10, 9: 20}
TALLY, TABLES, KEEPING = Counter([3, 3, 8]), {"a": {4, 11}}, defaultdict(int)
RULES = SimpleNamespace(faces=frozenset({5, 20}))


def by_plain_calls(x, f, far=60):
    """The die of f on the outcomes out to `far`, and the chance of the others."""
    return x.clip(-far, far).map(f), 1 - x.cdf(far - 1) + x.cdf(-far)


def assert_follows(x, f, far=60):
    result, (expected, rest) = x.map(f), by_plain_calls(x, f, far)
    for outcome in expected.outcomes() if isinstance(expected, Die) else range(-far, far):
        assert abs(result.prob(outcome) - expected.prob(outcome)) <= rest
    return result


constants = st.integers(-9, 9)
divisors = st.sampled_from([-3, 2, 3, 4, 5])
signs = st.sampled_from(["<", "<=", "==", "!=", ">", ">="])
sources = st.recursive(
    st.just("n") | constants.map("(n + {})".format),
    lambda e: st.one_of(
        st.builds("({} {} {})".format, e, st.sampled_from("+-"), e),
        st.builds("({} * {})".format, st.integers(-2, 3), e),
        st.builds("({} {} {})".format, e, st.sampled_from(["//", "%"]), divisors),
        st.builds("{}({}, {})".format, st.sampled_from(["min", "max"]), e, e | constants),
        st.builds("abs({})".format, e),
        st.builds("({} if {} {} {} else {})".format, e, e, signs, e | constants, e | constants),
        st.builds("({} in ({}, {}) or {})".format, e, constants, constants, e),
    ),
    max_leaves=4,
)


@given(sources, st.sampled_from([X, BOTH, 5 - 2 * X]), st.sampled_from([0, 0, 300]))
def test_generated_functions_match_plain_calls(source, x, shift):
    x, f = x + shift, eval(f"lambda n: (lambda n: {source})(n - {shift})")
    far = 70 + shift
    assert_follows(x, f, far)
    holds, rest = by_plain_calls(x, lambda n: f(n) > 1, far)
    chance = x.prob(lambda n: f(n) > 1)
    assert abs(chance - holds.prob(True)) <= rest
    if chance:
        kept = x.given(lambda n: f(n) > 1)
        for k in range(shift - 9, shift + 9):
            assert kept.prob(k) == x.prob(k) * (f(k) > 1) / chance


def swallowing(n):
    try:
        return n // 2 if n > 9 else n % 2
    except BaseException:
        return -1


def missing(n):
    try:
        return PRIZES[n]
    except KeyError:
        return n


def matching(n):
    match n:
        case 1 | 8:
            return 0
        case int():
            return n
    return -1


@pytest.mark.parametrize(
    "f",
    [
        lambda n: n if isinstance(n, int) and isinstance(n, numbers.Integral) else 0,
        lambda n: n in LUCKY,
        lambda n: n not in {2, 4, 9},
        lambda n, a=2, b=8: n in {a, b, 13} or n + 1 in RULES.faces,
        lambda n: PRIZES[n] + 1 if n in PRIZES else n,
        lambda n: n in range(3, 400, 9),
        lambda n: [5, 6, 7][n % 3],
        lambda n: n * n if 0 < n < 10 else n,
        lambda n: sympy.isprime(n) if 0 < n < 300 else False,
        lambda n: "low" if n < 2.5 else ("high", n % 2) if n < math.inf else None,
        lambda n: Fraction(2, 3) * n > Fraction(7, 2) > n - 9,
        lambda n: math.ceil(n / 2) + math.floor(1.5 * n) + round(n / 2) + math.trunc(n / 4),
        lambda n: sum(divmod(n, 4)) + (n & 5) + (n >> 1) + (n << 1),
        lambda n: n * (n % 3),
        lambda n: d(4) if n % 2 else X if n > 3 else n,
        lambda n: n == "6" or n is None,
        lambda n: n in set(range(2, 10, 3)) or n in frozenset([31, 33, 35]),
        lambda n, k=9: n in set(range(-k, k + 1, 3)) | LUCKY or n in PRIZES.keys(),  # noqa: SIM118
        lambda n: PRIZES.get(n, 0) + PRIZES.get(abs(-n) // 2, n),
        lambda n: {1: d(4), 8: n + 1}.get(n - 1, n),
        lambda n: TALLY[n] + (n in TABLES["a"]),
        eval(f"lambda n: { {k: k * k for k in range(40)} }.get(n, -1)"),
        PRIZES.get,
        missing,
        lambda n: (n / 3 > 1 / 3, n / 3 == 7 / 3, n * 0.1 > 0.3, abs(n / 7) <= 2, n + 0.1 < 5.1),
        lambda n: math.floor(n / 3) + math.ceil((n - 1) / 5) + round(n / 6) + math.trunc(n / -3),
        lambda n: n + d(6) if n > 6 else n,
        lambda n: d(4) - n + 1 if n % 2 else 2 * (n - d(2)) + (d(3) + n),
        lambda n: X + n if n > 3 else n - X,
        lambda n: (
            n / 3 + 1 > 3,
            abs(n / 10 - 0.5) < 0.1,
            0.3 - n * 0.1 >= 0,
            n * 0.1 * -3 == -0.9,
        ),
        lambda n: (n | 5) - (n ^ 3) + ~n + (n & -4),
        swallowing,
        matching,
    ],
)
def test_what_can_be_followed(f):
    assert_follows(X, f, 40)
    assert_follows(BOTH, f, 20)


def test_nothing_is_inferred_from_a_prefix():
    assert X.prob(lambda n: n % 2 == 1 and n != 5001) == X.prob(lambda n: n % 2) - X.prob(5001)
    assert X.prob(lambda n: n in LUCKY) == X.prob(3) + X.prob(7) + X.prob(400)
    assert X.prob(lambda n: 2000 < n <= 30_000) == X.cdf(30_000) - X.cdf(2000)
    assert X.prob(lambda n: n in range(30_000, 5, -1)) == X.cdf(30_000) - X.cdf(5)
    assert X.prob(lambda n: n in range(1, 900, 7)) == sum(map(X.prob, range(1, 900, 7)))
    assert X.prob(lambda n: n in set(range(997, 999))) == X.prob(997) + X.prob(998)
    assert X.map(lambda n: {1001: 1}.get(n, 0)).mean() == X.prob(1001)
    assert X.prob(lambda n: n / 3 <= 1001 / 3) == X.cdf(1001)
    assert X.map(lambda n: n + d(6)) == X + d(6)
    assert X.given(lambda n: n > 60_000) == X + 60_000
    assert X.prob(lambda n: n % 600 == 1) == X.prob(1) / (1 - Fraction(1, 6**100))
    assert X.map(lambda n: 10**30 if n == 3 else n).mean() == X.mean() + Fraction(10**30 - 3, 6)
    with pytest.raises(LimitError):
        X.prob(lambda n: n < 10**30)


def test_outcomes_that_cannot_happen_do_not_count():
    assert X.map(lambda n: 1 // (n % 6) if n % 6 else n * n) == Die([1, 0, 0, 0, 0])
    assert X.map(lambda n: "hit" if n % 6 else n) == Die(["hit"])
    with pytest.raises(ZeroDivisionError):
        X.map(lambda n: 1 // (n % 5))
    with pytest.raises(InputError, match="impossible"):
        X.given(lambda n: n % 6 == 0)
    with pytest.raises(NonTerminatingError):
        X.reroll(lambda n: n > 0, times=None)


@pytest.mark.parametrize("faces", [1, [1, 8, 6], range(9, 0, -2), lambda n: n % 3 == 1, []])
def test_rerolls_obey_the_first_roll(faces):
    again = faces if callable(faces) else lambda n: n in ([1] if faces == 1 else faces)
    for x in (X, BOTH):
        once = x.reroll(faces, times=1)
        assert once == x.map(lambda n, x=x: x if again(n) else n)
        assert x.reroll(faces, times=2) == x.map(lambda n, once=once: once if again(n) else n)
        assert x.reroll(faces, times=None) == x.given(lambda n: not again(n))
        assert x.reroll(faces, times=0) == x


def hiding(n):
    try:
        return n * n > 10**6
    except BaseException:
        return False


def decimal_or_not(n):
    try:
        return Decimal(n) == 5003
    except TypeError:
        return False


def countdown(n):
    while n > 0:
        n -= 1
    return n


def halving(n):
    while n > 1:
        n //= 2
    return n


CALLS, SPECIAL = itertools.count(), 200


@pytest.mark.parametrize(
    ("f", "deed"),
    [
        (lambda n: n * n, "by itself"),
        (hiding, "by itself"),
        (lambda n: n**2, "power"),
        (lambda n: 2**n, "exponent"),
        (lambda n: 60 // n, "divides by"),
        (sympy.isprime, "plain int"),
        (lambda n: [1, 2, 3][n], "index"),
        (lambda n: KEEPING[n], "dict"),
        (lambda n: n in set(iter([1001])), "set"),
        (functools.cache(lambda n: n > 3), "cache"),
        (lambda n: "7" in str(n), "text"),
        (lambda n: int(n / 2), "int()"),
        (math.sqrt, "float"),
        (lambda n: n / 3 + n / 7 > 3, "floats that round"),
        (lambda n: math.floor(n * 0.7), "floats that round"),
        (lambda n: n / 3, "floats that round"),
        (lambda n: n * Fraction(1, 49) * 49.0, "floats that round"),
        (lambda n: n in range(5, 10**30), "range"),
        (lambda n: n / 2, "whole numbers"),
        (lambda n: Fraction(n, 2) > 3, "plain int"),
        (lambda n: n.bit_length(), "bit_length"),
        (lambda n: (n, 1), "tuple"),
        (lambda n: n > d(6), "a die"),
        (lambda n: d(6) * n, "a die"),
        (lambda n: n + d(6) > 9, "a die"),
        (lambda n: n @ d(6), "x @ die"),
        (lambda n: X.prob(lambda m: m > n), "another"),
        (lambda n: type(n) is int and n == 777, "type"),
        (lambda n: n is SPECIAL, "identity"),
        (lambda n, zero=0: n - 5003 is zero, "identity"),
        (decimal_or_not, "catches"),
        (lambda n: next(CALLS), "remembers"),
        (lambda n: random.random() < 1e-9, "random"),
        (countdown, "loop"),
        (halving, "loop"),
        (lambda n: n % 10**12 == 0, "limit"),
    ],
)
def test_a_refusal_says_what_the_function_did(f, deed):
    with pytest.raises(InputError, match=deed):
        X.map(f)


def test_a_set_that_a_branch_chooses_is_never_mistaken_for_the_other():
    expected = X.prob(1001) + X.prob(400)
    with contextlib.suppress(InputError):  # Whether it can be read depends on Python's version.
        assert X.prob(lambda n: n in ({1001} if n % 2 else LUCKY)) == expected


def test_a_condition_on_symbols_must_stay_possible():
    p = sympy.Symbol("p")
    x = explode(Die({0: 1 - p, 1: p}))
    assert sympy.cancel(x.prob(lambda n: n % 2) - p / (1 + p)) == 0
    assert sympy.cancel(P(x.given(lambda n: n > 2) > 3) - p) == 0
    with pytest.raises(InputError, match="impossible"):
        x.given(lambda n: n > 2).subs({p: 0})
    for cancelled in (x % 3, (x - x).clip(-1, 1)):
        with pytest.raises(NonTerminatingError):
            pickle.loads(pickle.dumps(cancelled)).subs({p: 1})
