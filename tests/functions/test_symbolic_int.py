"""What works on a count in one place works in all, and gives what plain calls give."""

import linecache
import math
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from exactdice import Die, InputError, P, Pool, d, exact, explode

TOSSES = explode(Die([0, 1]), on=0, score=lambda _: 1)
FAR = 80
SIMULATION = """
import math, random
from fractions import Fraction
def simulate():
    k = 1
    while random.random() < 0.5:
        k += 1
    return {}
"""


def compiled(result):
    source, variables = SIMULATION.format(result), {"__name__": "generated"}
    name = f"<tosses {result}>"
    linecache.cache[name] = len(source), None, source.splitlines(True), name
    exec(compile(source, name, "exec"), variables)
    return variables


PAIR = exact(compiled("k, 0")["simulate"])


def chances(source):
    """The chance of a predicate on the tosses until a head, by each way in, and by plain calls."""
    variables = compiled(f"bool({source})")
    holds = eval(f"lambda k: {source}", variables)
    plain = sum(Fraction(1, 2**k) for k in range(1, FAR) if holds(k))
    found = [
        TOSSES.prob(holds),
        PAIR.prob(lambda pair: holds(pair[0])),
        exact(variables["simulate"]).prob(True),
        Pool(d(2), 1).explode().map(lambda r: bool(holds(r.count([1, 2])))).prob(True),
    ]
    assert 0 <= found[0] - plain <= Fraction(2, 2**FAR)
    return found


small = st.integers(-6, 9)
numbers = st.recursive(
    st.just("k"),
    lambda e: st.one_of(
        st.builds("({} {} {})".format, e, st.sampled_from("+-"), e | small),
        st.builds("({} * {})".format, st.integers(-2, 3), e),
        st.builds(
            "({} {} {})".format, e, st.sampled_from(["//", "%"]), st.sampled_from([-3, 2, 3])
        ),
        st.builds("({} {} {})".format, e, st.sampled_from("&|^"), st.integers(-4, 7)),
        st.builds("({} {} {})".format, e, st.sampled_from(["<<", ">>"]), st.integers(0, 2)),
        st.builds("{}({}, {})".format, st.sampled_from(["min", "max"]), e, small),
        st.builds("{}({})".format, st.sampled_from(["abs", "-", "~", "round"]), e),
        st.builds("{}({} / 2)".format, st.sampled_from(["math.floor", "math.ceil", "round"]), e),
    ),
    max_leaves=3,
)
predicates = st.recursive(
    st.builds("{} {} {}".format, numbers, st.sampled_from(["<", "<=", "==", "!=", ">"]), small)
    | st.builds("{} in {}".format, numbers, st.sets(small, min_size=1, max_size=3))
    | st.builds("{} in {}".format, numbers, st.lists(small, max_size=3))
    | st.builds("{} in range({}, 12, {})".format, numbers, small, st.integers(1, 3)),
    lambda e: st.builds("({} {} {})".format, e, st.sampled_from(["and", "or", "and not"]), e),
    max_leaves=2,
)


@given(predicates)
def test_generated_predicates_agree(source):
    assert len(set(chances(source))) == 1


@pytest.mark.parametrize(
    ("source", "chance"),
    [
        ("k & 1 == 1", "2/3"),
        ("k in {1, 3}", "5/8"),
        ("{1: 0, 3: 1}.get(k, 0)", "1/8"),
        ("isinstance(k, int) and k > 2", "1/4"),
        ("Fraction(2, 3) * k >= 2", "1/4"),
        ("[0, 1, 0][k % 3]", "4/7"),
    ],
)
def test_known_chances(source, chance):
    assert set(chances(source)) == {Fraction(chance)}


@pytest.mark.parametrize(
    "holds",
    [
        lambda k: abs(k / 10 - 0.5) < 0.1,
        lambda k: 0.1 * k > 0.3,
        lambda k: k / 3 + 1 == 7 / 3,
        lambda k: k < 6 and k * k > 5,
        lambda k: k < 6 and str(k) == "3",
    ],
)
def test_floats_round_as_pythons_do_and_a_finite_branch_may_do_anything(holds):
    plain = sum(Fraction(1, 2**k) for k in range(1, FAR) if holds(k))
    chance = TOSSES.prob(holds)
    assert chance == PAIR.prob(lambda pair: holds(pair[0]))
    assert 0 <= chance - plain <= Fraction(2, 2**FAR)


def test_a_tuple_is_not_missed_in_a_set():
    with pytest.raises(InputError, match="set"):
        TOSSES.prob(lambda k: (k, 0) in {(1000, 0)})


def test_a_rule_on_an_exploding_pool_may_branch_on_one_total():
    pool = Pool(d(6), 2).explode()
    fumble = pool.map(lambda r: "fumble" if r.count(1) > r.count(6) else "ok")
    assert fumble.prob("fumble") == Fraction(7, 27)
    assert pool.map(lambda r: max(r.sum() - 4, 0)) == (pool.sum() - 4).clip(0, None)


def test_a_library_that_reads_types_natively_is_given_plain_ints():
    prizes, x = pd.Series({7: 10, 8: 20, 9: 30}), explode(d(6))
    assert x.map(lambda n: int(prizes.get(n, 0)) if n < 50 else 0).mean() == Fraction(5, 3)
    with pytest.raises(InputError, match="needs a plain int"):
        x.map(lambda n: int(prizes.get(n, 0)))
    with pytest.raises(InputError):
        Pool(d(6), 2).explode().map(lambda r: int(prizes.get(r.sum(), 0)))


def test_arrays_and_whole_parts_of_rounded_floats_are_followed():
    x = explode(d(6))
    assert x.prob(lambda n: n in np.array([4, 8, 11])) == Fraction(2, 9)
    for rounding in (math.ceil, math.floor, round):
        least = next(n for n in range(99) if rounding(n * 1.1) - 1 >= 11)
        assert x.prob(lambda n, f=rounding: f(n * 1.1) - 1 >= 11) == P(x >= least)
