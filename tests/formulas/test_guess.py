import math
import pickle
from fractions import Fraction

import pytest
import sympy
from hypothesis import assume, example, given
from hypothesis import strategies as st

from exactdice import Chain, Conjecture, Die, InputError, P, Pool, d, explode
from exactdice.formulas import _samples, guess, kept_mean

n, p = sympy.symbols("n p")
COIN = Die({1: p, 0: 1 - p})
SMALL = st.integers(-3, 3)


def holds(conjecture, f, indices):
    """Whether the formula, evaluated by SymPy alone, gives f's values."""
    values = (conjecture.expression.subs(n, i).doit() - f(i) for i in indices)
    return all(sympy.cancel(sympy.radsimp(value).expand()) == 0 for value in values)


def polynomial(coefficients, x):
    return sum(c * x**power for power, c in enumerate(coefficients))


def wait_for_heads(run, coin):
    return Chain(0, lambda h: None if h == run else coin.map(lambda x: x * (h + 1))).steps()


@given(st.lists(SMALL, max_size=4), st.lists(st.integers(1, 3), min_size=1, max_size=3))
@example([0, 0, 1, 1], [1])
@example([0, -1, 0, 1], [1])
def test_finds_any_rational_function(top, bottom):
    found = guess(lambda i: Fraction(polynomial(top, i), polynomial(bottom, i)), n, terms=30)
    assert sympy.cancel(found.expression - polynomial(top, n) / polynomial(bottom, n)) == 0


@given(st.lists(st.tuples(SMALL, SMALL), min_size=1, max_size=5), st.integers(-30, 30))
def test_solves_any_recurrence(pairs, start):
    coefficients, values = zip(*pairs, strict=True)
    values = list(values)
    assume(any(values))
    while len(values) < 40:
        values.append(sum(map(math.prod, zip(coefficients, values[-len(pairs) :], strict=True))))
    found = guess(lambda i: values[i - start], n, start=start, terms=30)
    assert holds(found, lambda i: values[i - start], [*range(start, start + 4), start + 33])


@pytest.mark.parametrize(
    ("f", "start"),
    [
        (lambda s: explode(d(s)).mean(), 2),
        (lambda i: i // 3, -5),
        (lambda i: 2**i + i, 1000),
        (lambda i: 7 if i == 3 else Fraction(1, i), 1),
        (wait_for_heads(6, Die([0, 1])).prob, 1),
        (lambda i: math.perm(i + 2) * 3**i, 0),
        (lambda i: math.perm(i), 50),
        (lambda i: math.prod(3 * j + 1 for j in range(i)), 0),
        (lambda i: math.prod(j * j + 1 for j in range(i)), 0),
        (lambda i: Fraction(i * (i - 1), (i + 1) * 2**i), 0),
        (lambda i: (i @ COIN).variance(), 1),
        (lambda i: (i @ COIN).prob(2), 1),
        (lambda i: ((2 * i) @ COIN).prob(i), 1),
        (wait_for_heads(3, COIN).prob, 1),
        (lambda i: Chain(1, lambda x: None if x in (0, i) else 2 * COIN + x - 1).prob(i), 1),
    ],
)
def test_the_formula_holds_beyond_what_was_seen(f, start):
    found = guess(f, n, start=start)
    assert holds(found, f, [start, start + 1, start + 2, found.confirmed[-1] + 2])


def test_it_agrees_with_the_derived_formula():
    found = guess(lambda i: Pool(d(6), i).keep_highest(3).sum().mean(), n, start=3)
    assert holds(found, lambda i: kept_mean(n, 6, keep=3).subs(n, i), [3, 100])


def test_a_product_comes_in_factorials():
    found = guess(lambda i: (2 * i @ Die([0, 1])).prob(i), n)
    assert found.expression == sympy.factorial(2 * n) / sympy.factorial(n) ** 2 / 4**n


@pytest.mark.parametrize("f", [lambda i: i * i, lambda i: 2**i + 1, math.factorial])
def test_every_confirmed_value_is_really_tested(f):
    found = guess(f, n, terms=16)
    assert len(found.confirmed) >= 10 and found.confirmed[-1] == 16
    for spoilt in found.confirmed[-10:]:
        with pytest.raises(InputError, match="no formula"):
            guess(lambda i, at=spoilt: f(i) + (i == at), n, terms=16)


@pytest.mark.parametrize(
    "f",
    [
        lambda k: P(d(k) > d(20)),
        lambda k: d(k).map(lambda x: min(x, 25)).mean(),
        lambda k: max(k, 2 * k - 40),
        lambda k: math.factorial(k) + (k > 70),
        lambda k: p * min(k, 20),
    ],
)
def test_a_sequence_that_changes_its_ways_later_gets_no_wrong_formula(f):
    try:
        found = guess(f, n)
    except InputError as error:
        assert "no formula" in str(error)
    else:
        assert holds(found, f, [1, 19, 20, 21, 30, 45, 75, 100])


@pytest.fixture
def costing(monkeypatch):
    """Makes a function that takes so many seconds on a clock of our own, and its list of calls."""
    spent = []
    monkeypatch.setattr(_samples, "perf_counter", lambda: sum(spent))
    return lambda cost, f=abs: (lambda i: spent.append(cost(i)) or f(i), spent)


@pytest.mark.parametrize(
    "cost", [lambda i: 0, lambda i: 0.5, lambda i: i**3 / 10**6, lambda i: 0.2 * (i in (16, 32))]
)
def test_far_tests_are_the_same_whatever_a_quick_function_costs(costing, cost):
    found = guess(costing(cost)[0], n)
    assert found.confirmed[-4:] == (16, 32, 64, 80)
    assert str(found).endswith("to 16, 32, 64, 80.")


def test_a_function_that_grows_slow_is_tested_only_as_far_as_is_quick(costing):
    f, spent = costing(lambda i: 2**i / 10**7)
    assert guess(f, n).confirmed[-1] == 16 and sum(spent) < 10


def test_a_change_on_the_way_to_a_slow_value_is_seen(costing):
    f, _ = costing(lambda i: 2**i / 10**7, lambda i: i + (i > 20) * sympy.prime(i))
    with pytest.raises(InputError, match="no formula"):
        guess(f, n, terms=32)


def test_far_tests_end_where_the_function_does():
    squares = [i * i for i in range(40)]
    assert guess(squares.__getitem__, n).confirmed[-2:] == (16, 32)


def test_agreement_modulo_the_prime_is_not_enough():
    from exactdice.formulas._relations import _PRIME

    with pytest.raises(InputError, match="no formula"):
        guess(lambda i: i + _PRIME * sympy.prime(i), n, terms=30)


def test_a_chance_that_starts_at_zero_is_not_taken_for_zero():
    with pytest.raises(InputError, match="no formula"):
        guess(lambda i: P(d(6, count=i) >= 150), n, terms=45)


def test_each_value_is_asked_for_once_and_no_more_than_terms():
    asked = []
    with pytest.raises(InputError, match="terms="):
        guess(lambda i: asked.append(i) or sympy.prime(i), n, start=2, terms=25)
    assert asked == list(range(2, 27))


def test_a_conjecture_is_a_value_that_says_what_it_is():
    s = sympy.Symbol("s", positive=True)
    found = guess(lambda i: d(i).mean(), s)
    assert isinstance(found, Conjecture) and found.expression.free_symbols == {s}
    assert "not a proof" in str(found) and "not a proof" in repr(found)
    assert {pickle.loads(pickle.dumps(found))} == {found}
    roots = guess(wait_for_heads(3, Die([0, 1])).prob, n)
    assert pickle.loads(pickle.dumps(roots)) == roots
    with pytest.raises(AttributeError):
        found.expression = 0


def test_an_error_in_the_function_names_the_index():
    with pytest.raises(InputError) as caught:
        guess(lambda s: d(s).mean(), n, start=0)
    assert "f(0)" in caught.value.__notes__[0]


@pytest.mark.parametrize(
    ("call", "error"),
    [
        (lambda: guess([1, 2, 3], n), TypeError),
        (lambda: guess(abs, "n"), TypeError),
        (lambda: guess(d, n), TypeError),
        (lambda: guess(lambda i: 1 / (i + 2), n), InputError),
        (lambda: guess(lambda i: n * i, n), InputError),
        (lambda: guess(lambda i: d(i + 1).stdev(), n), InputError),
        (lambda: guess(abs, n, tests=0), InputError),
        (lambda: guess(abs, n, terms=10), InputError),
    ],
)
def test_bad_input(call, error):
    with pytest.raises(error):
        call()


def test_factors_are_positive_for_a_large_index_and_for_a_chance():
    triple = guess(lambda s: Pool(d(s), 5).largest_set().prob(3), n)
    assert triple.expression == 10 * (n - 1) ** 2 / n**4
    assert guess(lambda i: (i @ COIN).variance(), n).expression == n * p * (1 - p)
