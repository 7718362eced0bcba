"""The ideal versions of `random` and `secrets`.

The real function is called first on a scratch generator, so that its errors are Python's own.
"""

import functools
import random
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from exactdice.simulations.abstractions import Pile, chance_of, for_library, uniform_draw
from exactdice.simulations.core import Refusal, current
from exactdice.simulations.draws._choosing import (
    as_floats,
    between,
    exact_weights,
    odds,
    one_of,
    require_few,
    shuffle,
    size_of,
    with_replacement,
    without_replacement,
)
from exactdice.simulations.draws._dealers import Dealer, Maker, note, seeded

_SCRATCH = random.Random(0)
_FLOATS = """betavariate expovariate gammavariate gauss lognormvariate normalvariate paretovariate
triangular vonmisesvariate weibullvariate"""


def _randint(a: Any, b: Any) -> object:
    if type(a) is not int or type(b) is not int or a > b:
        _SCRATCH.randint(*for_library((a, b)))
    return one_of("randint", range(int(a), int(b) + 1))


def _randrange(start: Any, *rest: Any, **options: Any) -> object:
    if (
        not options
        and {int}.issuperset(map(type, ends := (start, *rest)))
        and len(ends) < 3
        and range(*ends)
    ):
        return one_of("randrange", range(*ends))
    _SCRATCH.randrange(
        *for_library((start, *rest)), **{k: for_library(x) for k, x in options.items()}
    )
    given = dict(zip(("stop", "step"), rest, strict=False)) | options
    low, high = (0, start) if given.get("stop") is None else (start, given["stop"])
    return one_of("randrange", range(int(low), int(high), int(given.get("step", 1))))


def _choice(seq: object) -> object:
    return one_of("choice", seq) if size_of(seq) else _SCRATCH.choice([])


def _choices(
    population: Any, weights: Any = None, *, cum_weights: Any = None, k: Any = 1
) -> object:
    size = size_of(population)
    weights, sums = (list(x) if hasattr(x, "__iter__") else x for x in (weights, cum_weights))
    count = min(k, 1) if type(k) is int else for_library(k)
    _SCRATCH.choices(range(size), as_floats(weights), cum_weights=as_floats(sums), k=count)
    note("choices", list(population) if type(population) is str else population)
    if sums is not None:
        weights = [b - a for a, b in pairwise([0, *map(chance_of, sums)])]
    if type(population) is Pile and weights is None:
        population = population.contents()
    values = [population[place] for place in range(size if k > 0 else 0)]
    return with_replacement(
        values, [1] * size if weights is None else exact_weights(weights), max(int(k), 0)
    )


def _sample(population: Any, k: object, *, counts: Any = None) -> object:
    if not isinstance(population, Sequence):
        _SCRATCH.sample(population, 0)
    counts = None if counts is None else for_library(list(counts))
    require_few(k if type(k := for_library(k)) is int else 0)
    _SCRATCH.sample(range(size_of(population)), k, counts=counts)
    note("sample", list(population) if type(population) is str else population)
    if counts is not None:
        if min(counts, default=0) < 0:
            raise Refusal("a count of `sample` is negative", "Give counts of 0 or more")
        size_of(range(sum(counts)))
        population = [x for x, count in zip(population, counts, strict=True) for _ in range(count)]
    return without_replacement(population, int(k))


def _binomial(n: Any = 1, p: object = 0.5) -> int:
    _SCRATCH.binomialvariate(for_library(n), as_floats(p))  # type: ignore[attr-defined,unused-ignore]
    note("binomial", range(n + 1))
    return current().successes(int(n), *odds(p))


def _bits(k: object, /) -> object:
    _SCRATCH.getrandbits(min(k, 1) if type(k := for_library(k)) is int else k)
    return one_of("getrandbits", range(1 << min(k, 10_000)))


def _random() -> object:
    if current().draws is not None:
        note("random", "a float from 0 to 1")
    return uniform_draw()


def _below(exclusive_upper_bound: object) -> object:
    _secrets().randbelow(bound := for_library(exclusive_upper_bound))
    return one_of("randbelow", range(bound))


@functools.cache
def _secrets() -> Any:
    import secrets

    return secrets


_MODELS: dict[str, Any] = {
    "randint": _randint,
    "randrange": _randrange,
    "choice": _choice,
    "choices": _choices,
    "sample": _sample,
    "shuffle": lambda x: shuffle(x),
    "getrandbits": _bits,
    "binomialvariate": _binomial,
    "random": _random,
    "uniform": lambda a, b: between("uniform", a, b),
}
INSTANCE = Dealer("random", lambda: _SCRATCH, _MODELS, _FLOATS).given(seed=seeded("random", False))
_SYSTEM = Maker(Dealer("random", random.SystemRandom, _MODELS, _FLOATS).given(seed=lambda *_: None))
RANDOM = Dealer("random", lambda: random, _MODELS, _FLOATS).given(
    seed=seeded("random", True), Random=Maker(INSTANCE, "random"), SystemRandom=_SYSTEM
)
SECRETS = Dealer(
    "secrets", _secrets, {"choice": _choice, "randbits": _bits, "randbelow": _below}
).given(SystemRandom=_SYSTEM)
