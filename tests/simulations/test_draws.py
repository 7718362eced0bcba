"""Each covered draw against the real one: its errors, its type and shape, and its values."""

import random
import secrets
import warnings
from collections import Counter

import numpy as np
import pytest
from replaying import defined

from exactdice import SimulationError, exact

STANDARD = """randint(1, 3); randint(b=3, a=2); randint(3, 1); randint(1.5, 3); randint(True, 2)
randrange(3); randrange(0); randrange(9, 0, -4); randrange(10, step=2); randrange(1, stop=3)
randrange(1, 5, 0); choice("ab"); choice([]); choice({1, 2}); choice({0: "a", 1: "b"})
choice(range(2, 9, 3)); choices("ab", k=2); choices("ab", [1, 3]); choices("ab", 2)
choices("ab", [1]); choices("ab", [0, 0]); choices([], k=0); choices([]); choices("ab", k=-1)
choices("abc", cum_weights=[1, 1, 4]); choices("ab", [1, 1], cum_weights=[1, 2])
choices("ab", iter([0.25, 0.75])); choices("ab", k=1.0); sample("abc", 2); sample("ab", 3)
sample({1, 2}, 1); sample("ab", -1); sample("ab", k=2, counts=[2, 1]); sample("ab", 1, counts=[1])
sample(range(4), 0); getrandbits(2); getrandbits(0); getrandbits(-1); shuffle((1, 2)); shuffle("a")
shuffle([1, 2]); binomialvariate(3, 0.25); binomialvariate(-1); binomialvariate(2, 1.5)
uniform(3, 1) // 1; uniform(2, 2); random(1); nothing()"""
SHARED = """choice(3); choice(0); choice([5, 7], 2); choice([5, 7], (1, 2)); choice(["a", "bc"])
choice([1, "a"]); choice([0.5, 2]); choice(3, 2, False); choice(2, 3, False); choice([], 0)
choice(3, 2, False, [0.5, 0.25, 0.25]); choice(2, p=[0.5, 0.6]); choice(2, p=[1.5, -0.5])
choice([[1, 2], [3, 4]]); choice([[1, 2], [3, 4]], 2); choice([None, 1]); choice("ab")
choice(3, size=0); choice(3, size=()); permutation(3); permutation([[1, 2], [3, 4]])
permutation(("a", "b")); permutation(0); binomial(3, 0.25); binomial(2, 0.5, 2); binomial(2, 2)
binomial(n=0, p=0.5); binomial(2.0, 1); multinomial(2, [0.25, 0.75]); multinomial(1, [0.5, 0.1], 2)
multinomial(2, [0.9, 0.9, 0]); hypergeometric(2, 3, 2); hypergeometric(1, 1, 3)
hypergeometric(3, 1, 3, 2); geometric(0); geometric(1); negative_binomial(0, 0.5); random(2) < 0.25
uniform(1, 3) // 1; uniform(size=2) > 0.75; random() < 0.25; shuffle(np.arange(3)); nothing()"""
NEW = """integers(3); integers(1, 3, 2); integers(1, 1); integers(1, 2, endpoint=True)
integers(0, 2, (2, 1)); integers(0, 2, dtype=bool); integers(255, 257, dtype=np.uint8)
integers(254, 256, 2, np.uint8); integers(1.5, 3); integers(0, 2, size=-1); integers(2, dtype=int)
choice([[1, 2], [3, 4]], axis=1); permutation([[1, 2], [3, 4]], axis=1); randint(3)"""
OLD = """randint(3); randint(1, 3, 2); randint(1, 1); randint(0, 2, dtype=np.int8); integers(3)
random_integers(2); random_integers(2, 3, 2); rand(2) < 0.25; rand() < 0.25
random_sample() < 0.25"""
SECRET = 'choice("ab"); choice([]); randbelow(3); randbelow(0); randbits(1)'

OWNERS = {
    "random": (random.Random(1), STANDARD),
    "secrets": (secrets, SECRET),
    "np.random.default_rng()": (np.random.default_rng(1), f"{SHARED}\n{NEW}"),
    "np.random": (np.random.RandomState(1), f"{SHARED}\n{OLD}"),
}
CALLS = [
    (name, call.strip())
    for name, (_, calls) in OWNERS.items()
    for call in calls.replace("\n", ";").split(";")
]
SOURCE = """import secrets, numpy as np
def play():
    x = {}.{}
    if isinstance(x, np.ndarray):
        return "array", x.shape, x.dtype.name, repr(x.tolist())
    return type(x).__name__, repr(x)
"""
RUNS = 400


@pytest.mark.parametrize(("name", "call"), CALLS, ids=map(".".join, CALLS))
def test_a_draw_is_like_the_real_one(name, call):
    real = defined(SOURCE.format("real", call), real=OWNERS[name][0])["play"]
    ours = defined(SOURCE.format(name, call))["play"]
    try:
        with warnings.catch_warnings(action="ignore"):
            seen = Counter(real() for _ in range(RUNS))
    except Exception as error:
        with pytest.raises(SimulationError, match=f"can raise {type(error).__name__}"):
            exact(ours)
    else:
        chances = dict(exact(ours).items())
        assert chances.keys() == seen.keys()
        assert all(abs(seen[x] / RUNS - chance) < 0.15 for x, chance in chances.items())
