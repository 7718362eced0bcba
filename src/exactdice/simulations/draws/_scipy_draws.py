"""The discrete laws of `scipy.stats`, which draw with NumPy. SciPy itself is not needed."""

import inspect
from collections.abc import Callable
from typing import Any

from exactdice.simulations.abstractions import unmodelled
from exactdice.simulations.core import not_covered
from exactdice.simulations.draws._dealers import Dealer, Draw, Wait, seeded
from exactdice.simulations.draws._numpy_draws import NUMPY_RANDOM
from exactdice.simulations.snapshots import Fixed


def _draw(name: str, *arguments: object, **options: object) -> Any:
    return getattr(NUMPY_RANDOM, name).model(*arguments, **options)


_MODELS: dict[str, Callable[..., object]] = {
    "bernoulli": lambda size, /, p, loc=0: _moved(_draw("binomial", 1, p, size), loc),
    "binom": lambda size, /, n, p, loc=0: _moved(_draw("binomial", n, p, size), loc),
    "randint": lambda size, /, low, high, loc=0: _moved(_draw("randint", low, high, size), loc),
    "geom": lambda size, /, p, loc=0: _moved(_draw("geometric", p, size), loc),
    "nbinom": lambda size, /, n, p, loc=0: _moved(_draw("negative_binomial", n, p, size), loc),
    "hypergeom": lambda size, /, M, n, N, loc=0: _moved(
        _draw("hypergeometric", n, M - n, N, size), loc
    ),
}


def _moved(drawn: Any, loc: Any) -> object:
    if type(loc) is not int:
        raise not_covered("a `loc` that is not a whole number", "Add it after the draw")
    if type(drawn) is Wait:
        return drawn._replace(first=drawn.first + loc)
    return drawn + loc if loc else drawn


class ScipyLaw(Fixed):
    """A family of laws or, once it has been called with its parameters, one of them."""

    def __init__(self, name: str, model: Callable[..., object]) -> None:
        self._name, self._model = name, model
        self._count = len(inspect.signature(model).parameters) - 1
        self.rvs = Draw("rvs", self._rvs)
        self.rvs.size_at = self._count

    def __call__(self, *arguments: object, **options: object) -> "ScipyLaw":
        given = [x.copy() if type(x) is list else x for x in arguments]
        return ScipyLaw(self._name, lambda size: self._model(size, *given, **options))

    def _rvs(self, *arguments: object, random_state: object = None, **options: object) -> object:
        if type(random_state) is not Dealer:
            seeded("RandomState", False)(random_state)
        size = options.pop("size", next(iter(arguments[self._count :]), None))
        return self._model(size, *arguments[: self._count], **options)

    def __getattr__(self, name: str) -> object:
        if name.startswith("_"):
            raise AttributeError(name)
        return unmodelled(f"scipy.stats.{self._name}.{name}")


class _Table(Fixed):
    """`rv_discrete(values=(faces, chances))`."""

    def __call__(self, *, values: Any = None, name: object = None, **others: object) -> ScipyLaw:
        if values is None or others:
            raise not_covered("this use of `rv_discrete`", "Give it only `values` and `name`")
        faces, chances = map(list, values)
        return ScipyLaw("rv_discrete", lambda size: _draw("choice", faces, size, p=chances))


SCIPY_LAWS: dict[str, Callable[..., ScipyLaw]] = {
    **{name: ScipyLaw(name, model) for name, model in _MODELS.items()},
    "rv_discrete": _Table(),
}


def scipy_law(value: Any) -> object:
    """What stands for one of SciPy's own objects, or None."""
    if isinstance(value, type):
        return SCIPY_LAWS.get(value.__name__)
    kind = type(value).__name__
    if kind == "method" and value.__name__ == "rvs":
        return getattr(scipy_law(value.__self__), "rvs", None)
    if kind == "rv_sample":
        return SCIPY_LAWS["rv_discrete"](values=(value.xk, value.pk))
    if kind == "rv_discrete_frozen":
        family = scipy_law(value.dist)
        return family(*value.args, **value.kwds) if callable(family) else None
    return SCIPY_LAWS.get(kind.removesuffix("_gen"))
