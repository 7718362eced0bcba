"""The ideal versions of NumPy's discrete draws, old style and `Generator`.

The real function is called first on a scratch generator. That raises NumPy's own errors, and gives
an example with the type and the shape of the result.
"""

import functools
import importlib
from collections import deque
from collections.abc import Callable
from typing import Any

from exactdice.kernels.finite import binomial_weight, hand_shares
from exactdice.simulations.abstractions import (
    Pile,
    Row,
    Tagged,
    chance_of,
    for_library,
    plain_type_of,
    tagged,
)
from exactdice.simulations.core import Abstraction, current, not_covered
from exactdice.simulations.draws._choosing import (
    as_floats,
    between,
    exact_weights,
    fair_draw,
    odds,
    product_of,
    require_few,
    shuffle,
    size_of,
    with_replacement,
    without_replacement,
)
from exactdice.simulations.draws._dealers import Dealer, Maker, Wait, note, seeded
from exactdice.simulations.snapshots import is_array

_FLOATS = """beta chisquare dirichlet exponential f gamma gumbel laplace logistic lognormal normal
pareto power randn rayleigh standard_cauchy standard_exponential standard_gamma standard_normal
standard_t triangular vonmises wald weibull"""
_ONE_AT_A_TIME = "Draw each value with a call of its own"
_INTS = frozenset({int})


@functools.cache
def _numpy() -> Any:
    importlib.import_module("numpy.random")
    return importlib.import_module("numpy")


@functools.cache
def _scratch(style: str) -> Any:
    return getattr(_numpy().random, style)(0)


def _checked(
    style: str, name: str, model: Callable[..., object], size_at: int
) -> Callable[..., object]:
    """`size_at` is the place of `size` among the arguments."""

    has_population = name in ("choice", "permutation")

    def example_for(arguments: tuple[object, ...], named: tuple[tuple[str, object], ...]) -> object:
        given = dict(named).get("size", arguments[size_at] if arguments[size_at:] else None)
        require_few(product_of(arguments if name == "rand" else given))
        if has_population and arguments and type(arguments[0]) is int:
            size_of(range(arguments[0]))
        return getattr(_scratch(style), name)(*arguments, **dict(named))

    known_example = functools.lru_cache(maxsize=256)(example_for)

    def draw(*arguments: object, **options: object) -> object:
        if _INTS.issuperset(map(type, (*arguments, *options.values()))):
            return model(known_example(arguments, tuple(options.items())), *arguments, **options)
        if has_population and arguments and "p" not in options and not arguments[3:]:
            arguments = _unordered(arguments[0]), *arguments[1:]
        named = tuple((key, _given(value)) for key, value in options.items())
        return model(example_for(tuple(map(_given, arguments)), named), *arguments, **options)

    return draw


def _given(value: object) -> object:
    return tuple(as_floats(value)) if type(value) is tuple else as_floats(value)


def _unordered(values: Any) -> object:
    if type(values) is Row and values.is_lazy():
        return _numpy().array(for_library(values.items.contents()), values.dtype)
    return values.contents() if type(values) is Pile else values


def _require_scalars(*values: object) -> None:
    if any(hasattr(value, "__len__") and _numpy().ndim(value) for value in map(as_floats, values)):
        raise not_covered("a draw whose parameters are arrays", _ONE_AT_A_TIME)


def _like(example: Any, items: object) -> object:
    """An array of these items, with the type and the shape of the example."""
    run = current()
    is_lazy = example.ndim == 1 and type(items) is Pile and not example.dtype.hasobject
    if is_lazy and run.settings.allows(Abstraction.ROWS):
        return Row(items, example.dtype, run.site_here().aspect(Row))
    made = _numpy().empty(example.size, example.dtype)
    for place, item in enumerate(for_library(items)):
        made[place] = item
    return made.reshape(example.shape)


def _drawn(example: Any, values: Any, weights: list[Any] | None = None) -> object:
    """Independent draws from some whole numbers."""
    if type(example) is int and weights is None:
        return fair_draw(values)
    if not is_array(example):
        place = current().pick(size_of(values)) if weights is None else current().weighted(weights)
        return type(example)(values[place])
    size_of(values)
    typed = list(map(example.dtype.type, values))
    return _like(example, with_replacement(typed, weights or [1] * len(typed), example.size))


def _integers(
    example: Any,
    low: Any,
    high: Any = None,
    size: object = None,
    dtype: object = None,
    endpoint: bool = False,
) -> object:
    low, high = (0, low) if high is None else (low, high)
    if type(low) is not int or type(high) is not int:
        _require_scalars(low, high)
    note("integers", values := range(int(low), int(high) + bool(endpoint)))
    return _drawn(example, values)


def _random_integers(
    example: object, low: object, high: object = None, size: object = None
) -> object:
    low, high = (1, low) if high is None else (low, high)
    return _integers(example, low, high, endpoint=True)


def _population(given: object) -> Any:
    array = _numpy().asarray(for_library(given))
    return _numpy().arange(array) if array.ndim == 0 else array


def _items(given: Any, array: Any) -> list[object]:
    """The items of a flat array, whose floats keep their exact values."""
    if array.dtype.name == "float64" and type(given) in (list, tuple):
        pairs = zip(array, given, strict=True)
        return [tagged(x, own.exact) if issubclass(type(own), Tagged) else x for x, own in pairs]
    return list(array)


def _choice(
    example: object,
    a: object,
    size: object = None,
    replace: bool = True,
    p: Any = None,
    axis: int = 0,
    shuffle: bool = True,
) -> object:
    if not (shuffle or replace or p is not None):
        raise not_covered("`choice` with shuffle=False", "Leave that out, and sort the result")
    array = _population(a)
    note("choice", range(a) if type(a) is int else a)
    length = array.shape[axis]
    weights = [1] * length if p is None else exact_weights(p)
    values = _items(a, array) if array.ndim == 1 else list[object](range(length))
    count = 1 if size is None else product_of(for_library(size))
    if replace or size is None:
        items = with_replacement(values, weights, count)
    else:
        items = (
            without_replacement(values, count) if p is None else _one_by_one(values, weights, count)
        )
    if array.ndim > 1:
        places = _numpy().array(for_library(items), int).reshape(() if size is None else size)
        return _numpy().take(array, places, axis)
    if size is None:
        return int(items[0]) if type(example) is int and not array.dtype.hasobject else items[0]
    return _like(example, items)


def _one_by_one(values: list[object], weights: list[object], count: int) -> list[object]:
    taken = []
    for _ in range(count):
        taken.append(values[place := current().weighted(weights)])
        weights[place] = 0
    return taken


def _permutation(example: object, x: object, axis: int = 0) -> object:
    array = _population(x)
    note("permutation", f"{array.shape[axis]} items")
    if array.ndim == 1:
        return _like(example, without_replacement(_items(x, array), len(array)))
    places = range(array.shape[axis])
    return _numpy().take(
        array, _numpy().array(for_library(without_replacement(places, len(places))), int), axis
    )


def _shuffle(style: str) -> Callable[..., None]:
    def model(x: object, *axis: object, **options: Any) -> None:
        options |= dict(zip(["axis"], axis, strict=False))
        if type(x) is Row and x.is_lazy() and not options:
            shuffle(x.items)
        elif type(x) is Row or is_array(x):
            _scratch(style).shuffle((array := for_library(x)).copy(), **options)
            array[...] = for_library(_permutation(array, array, **options))
        elif options.get("axis") or not isinstance(x, (list, deque)):
            raise not_covered(
                f"NumPy's shuffle of a {plain_type_of(x).__name__} in this way", "Give it an array"
            )
        else:
            shuffle(x)

    return model


def _binomial(example: Any, n: Any, p: object, size: object = None) -> object:
    _require_scalars(n, p)
    note("binomial", counts := range(int(n) + 1))
    hit, miss = odds(p)
    if not is_array(example):
        return type(example)(current().successes(int(n), hit, miss))
    return _drawn(example, counts, [binomial_weight(int(n), k, hit, miss) for k in counts])


def _multinomial(example: Any, n: Any, pvals: Any, size: object = None) -> object:
    _require_scalars(n, *pvals)
    note("multinomial", f"{n} draws from {len(pvals)} items")
    *chances, _ = map(chance_of, pvals)  # NumPy gives the last whatever the others leave.
    weights, counts = exact_weights([*chances, 1 - sum(chances)]), []
    for _ in range(example.size // len(weights)):
        left = int(n)
        for place, weight in enumerate(weights):
            counts.append(current().successes(left, weight, sum(weights[place + 1 :])))
            left -= counts[-1]
    return _like(example, counts)


def _hypergeometric(
    example: object, ngood: Any, nbad: Any, nsample: Any, size: object = None
) -> object:
    _require_scalars(ngood, nbad, nsample)
    weights = hand_shares(int(ngood), int(nbad), int(nsample))
    note("hypergeometric", counts := range(len(weights)))
    return _drawn(example, counts, weights)


def _waited(name: str, example: object, first: int, successes: Any, p: object) -> Wait:
    if is_array(example) or not current().can_stop() or successes % 1:
        what = f"{name} as an array, inside another call, or with n that is not whole"
        raise not_covered(what, "Draw it in a loop")
    note(name, f"{first} or more")
    return Wait(first, int(successes), tuple(odds(p)), type(example))


def _uniform(example: Any, low: object = 0, high: object = 1, size: object = None) -> object:
    _require_scalars(low, high)
    if not is_array(example):
        return between("uniform", low, high)
    if example.ndim != 1:
        raise not_covered("a table of floats", "Draw the floats of one trial, in one row")
    items = [between("uniform", low, high) * example.dtype.type(1) for _ in example]
    return Row(Pile(items), example.dtype, current().site_here().aspect(Row))


def _random(
    example: object, *shape: object, size: object = None, dtype: object = float, out: object = None
) -> object:
    if (
        out is not None
        or _numpy().asarray(example).dtype.name != "float64"
        or _numpy().dtype(dtype).itemsize < 8
    ):
        raise not_covered("`random` with dtype= or out=", "Leave that out")
    return _uniform(example)


_SHARED: dict[str, tuple[Callable[..., object], int]] = {
    "choice": (_choice, 1),
    "permutation": (_permutation, 3),
    "binomial": (_binomial, 2),
    "geometric": (lambda example, p, size=None: _waited("geometric", example, 1, 1, p), 1),
    "negative_binomial": (
        lambda example, n, p, size=None: _waited("negative_binomial", example, 0, n, p),
        2,
    ),
    "multinomial": (_multinomial, 2),
    "hypergeometric": (_hypergeometric, 3),
    "uniform": (_uniform, 2),
    "random": (_random, 0),
}


def _models(
    style: str, **own: tuple[Callable[..., object], int]
) -> dict[str, Callable[..., object]]:
    models = {name: _checked(style, name, *pair) for name, pair in (_SHARED | own).items()}
    return models | {"shuffle": _shuffle(style)}


_NEW = _models("default_rng", integers=(_integers, 2))
_OLD = _models(
    "RandomState",
    randint=(_integers, 2),
    random_integers=(_random_integers, 2),
    random_sample=(_random, 0),
    rand=(_random, 0),
)
GENERATOR = Dealer("Generator", lambda: _scratch("default_rng"), _NEW, _FLOATS)
RANDOM_STATE = Dealer("RandomState", lambda: _scratch("RandomState"), _OLD, _FLOATS).given(
    seed=seeded("RandomState", False)
)
NUMPY_RANDOM = Dealer(
    "numpy.random",
    lambda: _numpy().random,
    _OLD | dict.fromkeys(["ranf", "sample"], _OLD["random"]),
    _FLOATS,
).given(
    seed=seeded("RandomState", True),
    default_rng=Maker(GENERATOR, "PCG64"),
    Generator=Maker(GENERATOR),
    RandomState=Maker(RANDOM_STATE, "RandomState"),
    **{
        name: Maker(GENERATOR, name)
        for name in ("PCG64", "PCG64DXSM", "MT19937", "Philox", "SFC64")
    },
)
