"""Results that are made of a chain's ending and its counts, against sums over paths."""

import math
import pickle
from collections import Counter
from fractions import Fraction

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from oracles import chances, table
from strategies import chains

from exactdice import Die, InputError, Step, Unbounded, d
from exactdice.arithmetic import INTEGERS
from exactdice.chains import Joint, Linear, origin_of, result_of, totals_by_ending
from exactdice.models import Model, Transitions

A, B = Linear(0, [1]), Linear(0, [0, 1])
pairs = st.tuples(st.integers(0, 2), st.integers(0, 2))


def model_of(moves, totals=None):
    def rule(state):
        if state not in moves:
            return None
        edges = [(target, weight, reward) for (target, reward), weight in moves[state].items()]
        return Transitions(edges, (totals or {}).get(state, sum(moves[state].values())), INTEGERS)

    return Model(0, rule)


def paths(moves, length):
    """The chance of each (end, first count, second count) within so many steps, and the rest."""
    now, ended = {(0, 0, 0): Fraction(1)}, Counter()
    for _ in range(length):
        following = Counter()
        for (state, a, b), chance in now.items():
            for (target, (x, y)), share in chances(moves[state]).items():
                (following if target in moves else ended)[target, a + x, b + y] += chance * share
        now = following
    return ended, sum(now.values())


def forward(moves):
    return {s: {(t, r): w for (t, r), w in row.items() if t > s} for s, row in moves.items()}


@settings(max_examples=20)
@given(chains(st.tuples(st.fractions(-2, 2, max_denominator=2), st.sampled_from([-1, 0, 10**9]))))
def test_a_bounded_result_is_a_die(moves):
    moves, last = forward(moves), len(moves)
    ended, _ = paths(moves, last)
    for result, plain in [
        (lambda end: (A, ("x", B), end), lambda end, a, b: (a, ("x", b), end)),
        (
            lambda end: Linear(1, [2]) if end == last else B,
            lambda e, a, b: 1 + 2 * a if e == last else b,
        ),
        (lambda end: A if end == last else -1, lambda end, a, b: a if end == last else -1),
        (lambda end: A if end == last else None, lambda end, a, b: a if end == last else None),
    ]:
        wanted = Counter()
        for key, chance in ended.items():
            wanted[plain(*key)] += chance
        die = result_of(model_of(moves), result)
        assert table(die) == wanted
        assert origin_of(die) is not None


PREDICATES = [
    lambda t: t[0] == 2,
    lambda t: t[0] + 2 * t[1] <= 5 and t[2] % 2 == 0,
    lambda t: t[0] % 2 == t[1] % 3,
    lambda t: (t[0] + 1) // 3 == 1 or not t[1],
    lambda t: min(t[0], 2) + abs(3 - t[1]) in [1, 2] if t[0] > 1 else t[1] / 2 > 0.75,
    lambda t: t[:2] == (1, 2) or t[0] in range(3, 6),
]


@settings(max_examples=25)
@given(chains(pairs, most=2), st.sampled_from(PREDICATES))
def test_a_predicate_is_within_the_sum_over_paths(moves, predicate):
    joint = result_of(model_of(moves), lambda end: (A, B, end))
    ended, rest = paths(moves, 9)
    low = sum(chance for (end, a, b), chance in ended.items() if predicate((a, b, end)))
    assert low <= joint.prob(predicate) <= low + rest
    (end, a, b), chance = next(iter(ended.items()))
    assert chance <= joint.prob((a, b, end)) <= chance + rest


# Roll a d6 until a 6 or a 5. The counts are the rolls and the ones.
ROLLS = {0: {(0, (1, 1)): 1, (0, (1, 0)): 3, ("five", (1, 0)): 1, ("six", (1, 0)): 1}}


def test_a_joint_answers_as_a_die_of_tuples_does():
    joint = result_of(model_of(ROLLS), lambda end: (A, B, end))
    assert isinstance(joint, Joint)
    assert joint.prob((3, 1, "six")) == 2 * Fraction(1, 6) * Fraction(1, 2) * Fraction(1, 6)
    assert joint.prob((3, 1, "four")) == joint.prob((3, 3, "six")) == joint.prob((1, 0)) == 0
    assert joint.marginal(2) == Die(["five", "six"])
    assert (joint.marginal(0).mean(), joint.marginal(1).prob(0)) == (3, Fraction(2, 3))
    assert joint.covariance(0, 1) == joint.marginal(0).variance() / 4
    assert joint.prob(lambda t: t[0] > t[1] + 1) == Fraction(3, 5)
    assert joint.given(lambda t: t[1] == 0).marginal(0).mean() == 2
    assert joint.given(lambda t: t[0] < 3).marginal(0) == Die({1: 3, 2: 2})
    assert joint.given(lambda t: t[0] == 2).given(lambda t: t[1]).prob((2, 1, "six")) == 1 / 2
    assert pickle.loads(pickle.dumps(joint)).prob(lambda t: t[0] % 2) == Fraction(3, 5)
    assert repr(joint) == "<Joint: tuples such as (count, count, 'five')>"
    with pytest.raises(InputError, match="never holds"):
        joint.given(lambda t: t[1] >= t[0])


@pytest.mark.parametrize(
    "predicate",
    [
        lambda t: t[0] * t[1] > 5,
        lambda t: t[0] ** 2 > 5,
        lambda t: t[0] > 2 * t[1],
        lambda t: t in {(3, 1), (4, 0)},
        lambda t: type(t[0]) is int,
        lambda t: type(t[0]) is int and t[0] > 5,
        lambda t: str(t[0]).endswith("7"),
        lambda t: sympy.isprime(t[0]),
    ],
)
def test_a_predicate_that_cannot_be_followed_is_refused(predicate):
    with pytest.raises(InputError, match=r"cannot be followed|need not be fractions"):
        result_of(model_of(ROLLS), lambda end: (A, B)).prob(predicate)


def test_a_count_is_looked_up_and_rounded():
    joint = result_of(model_of(ROLLS), lambda end: (A, end))
    for predicate in (
        lambda t: t[0] in {2, 4, "six"},
        lambda t: {2: True, 3: False, 4: True}.get(t[0]),
        lambda t: t[0] in range(4, 0, -2),
        lambda t: math.floor(t[0] / 2) == math.ceil(t[0] / 2) < 3 and t[0] < math.inf,
    ):
        assert joint.prob(predicate) == Fraction(2, 9) + Fraction(8, 81)


def test_a_count_that_depends_on_the_ending():
    total = result_of(model_of(ROLLS), lambda end: A if end == "six" else -1)
    assert isinstance(total, Unbounded)
    assert (total.prob(-1), total.prob(2), total.mean()) == (1 / 2, Fraction(1, 9), 1)
    mixed = result_of(model_of(ROLLS), lambda end: A if end == "six" else None)
    assert (mixed.prob(None), mixed.prob(2)) == (1 / 2, Fraction(1, 9))
    assert mixed.given(lambda x: x is not None).mean() == 3


def test_loops_that_fall_only_in_part_have_a_series():
    level = {0: {(1, 1): 1, ("out", 0): 1}, 1: {(0, -1): 1, ("out", 0): 1}}
    assert result_of(model_of(level), lambda _: A) == Die({0: 2, 1: 1})
    rising = {0: {(1, 3): 1, ("out", 0): 1}, 1: {(0, -1): 1}}
    assert result_of(model_of(rising), lambda _: A).prob(4) == Fraction(1, 8)
    both = result_of(model_of({0: {(0, 1): 2, (0, -1): 1, ("out", 0): 1}}), lambda _: A)
    assert both.mean() == 1
    with pytest.raises(InputError, match="mean, variance"):
        both.prob(0)


def test_weights_that_do_not_total_one_are_scaled():
    even = model_of({0: {(0, 1): 2, ("six", 1): 1}}, {0: 6})
    assert result_of(even, lambda _: A, unnormalized=True).mean() == Fraction(3, 2)
    ((chance, rolls),) = totals_by_ending(even, unnormalized=True).values()
    assert (chance, rolls.prob(1)) == (1, Fraction(2, 3))


def test_symbols_and_dice_as_rewards():
    p = sympy.Symbol("p")
    move = Die({Step("on", reward=d(2)): p, "off": 1 - p})
    joint = result_of(Model("on", {"on": move}.get), lambda end: (A, end))
    assert sympy.simplify(joint.prob((2, "off")) - (1 - p) * (p / 2 + p**2 / 4)) == 0
    assert sympy.simplify(joint.prob(lambda t: t[0] < 2) - (1 - p) * (1 + p / 2)) == 0
    late = joint.given(lambda t: t[0] > 0).subs({p: "1/2"})
    assert late.marginal(0).mean() == 3


def test_counts_from_separate_loops_compare():
    moves = {0: {(0, (1, 0)): 1, (1, 0): 1}, 1: {(1, (0, 1)): 1, ("out", 0): 1}}
    joint = result_of(model_of(moves), lambda _: (A, B))
    assert joint.prob(lambda t: t[0] > t[1]) == Fraction(1, 3)
    assert joint.prob(lambda t: abs(t[0] - t[1]) <= 1) == Fraction(2, 3)
    assert joint.prob(lambda t: t[0] == t[1] and t[0] % 2 == 0) == Fraction(4, 15)
    assert joint.prob(lambda t: t[0] / 2 >= t[1] > 0) == Fraction(1, 14)
    assert joint.covariance(0, 1) == 0
    assert result_of(model_of(moves), lambda _: Linear(1, [1, -1])).prob(0) == Fraction(1, 6)
    ahead = joint.given(lambda t: t[0] > t[1])
    assert (ahead.marginal(0).mean(), ahead.marginal(1).mean()) == (Fraction(7, 3), Fraction(1, 3))
    assert ahead.prob((3, 1)) == 3 * joint.prob((3, 1))
    assert ahead.covariance(0, 1) == ahead.marginal(1).variance()
    with pytest.raises(InputError, match="need not be fractions"):
        result_of(model_of(ROLLS), lambda _: (A, B)).given(lambda t: t[0] > 2 * t[1])


@pytest.mark.parametrize(
    "condition",
    [
        lambda t: t[0] == t[1],
        lambda t: abs(t[0] - t[1]) > 2,
        lambda t: t[0] < t[1] if t[2] == "out" else t[0] > 2 * t[1],
    ],
)
def test_a_condition_on_loops_that_alternate(condition):
    moves = {
        0: {(0, (0, 1)): 1, (1, (3, 0)): 2, (2, (0, 0)): 1},
        1: {(1, (2, 0)): 1, (2, (0, 4)): 2, ("early", (0, 1)): 1},
        2: {(2, (0, 1)): 1, ("out", (2, 0)): 2},
    }
    joint = result_of(model_of(moves), lambda end: (A, B, end))
    kept, chance = joint.given(condition), joint.prob(condition)
    ended, rest = paths(moves, 22)
    for a in (2, 3, 5):
        low = sum(p for (end, x, y), p in ended.items() if x == a and condition((x, y, end)))
        assert low <= chance * kept.marginal(0).prob(a) <= low + rest


def test_values_that_trap_some_runs_are_refused():
    p = sympy.Symbol("p")
    moves = {
        "go": Die([Step("go", 1), "won", "lost", "mud"]),
        "mud": Die({"mud": p, "lost": 1 - p}),
    }
    model = Model("go", moves.get)
    total = result_of(model, lambda end: A if end == "won" else -1)
    assert total.subs({p: 0}).prob(-1) == Fraction(2, 3)
    for result in (total, result_of(model, lambda end: (A, end))):
        with pytest.raises(InputError, match="with these values"):
            result.subs({p: 1})
