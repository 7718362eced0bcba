"""The one gate to native code.

A native function is declared as one of three kinds, or is never called. A model of ours understands
lazy values. A function that does nothing to a value but call its methods gets it as it is. Any
other gets plain values. Each is wrapped, so one that is passed on also comes back through here.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from types import BuiltinMethodType
from typing import Any

from exactdice.simulations.abstractions import (
    Answering,
    Count,
    Log,
    Options,
    Pile,
    as_text,
    computed,
    exact_number,
    for_library,
    is_float,
    is_lazy,
    plain_type_of,
    ranked_floats,
    tagged,
    wrapped_set,
)
from exactdice.simulations.core import current
from exactdice.simulations.snapshots import Fixed, is_array, is_numpy_scalar

_IRRATIONAL_METHODS = ("std",)
_ABSENT = object()


class Native(Fixed):
    """`name` is as in "sum" or "numpy.sum". `run` does the work of the `real` function.

    One that `is_pure` changes nothing, and calls nothing, unless it is given something to call.
    """

    def __init__(
        self, name: str, real: Any, run: Callable[..., object], *, is_pure: bool = False
    ) -> None:
        self.name, self.real, self.run, self.is_pure = name, real, run, is_pure
        self.__name__ = self.__qualname__ = name.rpartition(".")[2]

    def call(self, arguments: Sequence[Any], options: Options) -> object:
        if arguments and issubclass(type(arguments[0]), Answering):
            found = arguments[0].answer(self.name, arguments[1:], options)
            if found is not NotImplemented:
                return found
        return self.run(*arguments, **options)

    def __call__(self, /, *arguments: object, **options: object) -> Any:
        return self.call(arguments, options)

    def __instancecheck__(self, value: object) -> bool:
        return isinstance(value, self.real)


CLASS_MODELS: dict[type, Native] = {}
"""The classes whose calls have a model. The real class stays in variables, for `isinstance`."""


def model_of(callee: object) -> Native | None:
    if isinstance(callee, type):
        return CLASS_MODELS.get(callee)
    return callee if type(callee) is Native else None


def on_plain_values(
    function: Callable[..., object], *, may_be_irrational: bool
) -> Callable[..., object]:
    def run(*arguments: object, **options: object) -> object:
        named = {key: for_library(value) for key, value in options.items()}
        result = function(*map(for_library, arguments), **named)
        return computed(result) if may_be_irrational and is_float(result) else result

    return run


def array_total(name: str, result: object, values: Any) -> object:
    """What NumPy has given for a function of some values. A sum or a mean gets its exact value."""
    if name not in ("sum", "mean") or not is_float(result):
        return result
    values = values.plain() if is_lazy(values) else values
    items = values.ravel() if is_array(values) else values if type(values) in (list, tuple) else ()
    exact: list[Any] = list(map(exact_number, items))
    if not exact or None in exact:
        return result
    return tagged(result, Fraction(sum(exact), len(exact) if name == "mean" else 1))


def call_natively(callee: Any, arguments: Sequence[object], options: Options) -> object:
    kind = type(callee)
    if kind is Native:
        return callee.call(arguments, options)
    if kind is BuiltinMethodType:
        return _method(callee, arguments, options)
    if issubclass(kind, type) and (model := CLASS_MODELS.get(callee)) is not None:
        return model.call(arguments, options)
    return callee(*arguments, **options)


def _method(method: Any, arguments: Sequence[Any], options: Options) -> object:
    kind = type(owner := method.__self__)
    if kind is list:
        is_sort = method.__name__ == "sort" and not (arguments or options)
        if is_sort and (ranked := ranked_floats("sorted", owner)):
            owner[:] = ranked
        return method(*arguments, **options)
    name = method.__name__
    if kind is str and name in ("format", "join"):
        return as_text(method if name == "format" else _joining(owner), *arguments, **options)
    if (
        issubclass(kind, dict)
        and name == "get"
        and arguments
        and issubclass(type(arguments[0]), Count)
    ):
        arguments[0].is_outside(owner)
        return method(_ABSENT, *arguments[1:], **options)
    if is_array(owner) or is_numpy_scalar(kind):
        run = on_plain_values(method, may_be_irrational=name in _IRRATIONAL_METHODS)
        result = run(*arguments, **options)
        return result if arguments or options else array_total(name, result, owner)
    result = method(*arguments, **options)
    return wrapped_set(result) if type(result) in (set, frozenset) else result


def _joining(separator: str) -> Callable[[Any], str]:
    def join(words: Any, /) -> str:
        is_text = type(words) in (Log, Pile) and {str}.issuperset(map(type, words.example()))
        if is_text and current().hidden is not None and not str(words):
            return ""  # It has been left out.
        return separator.join([str(x) if is_lazy(x) and _may_be_text(x) else x for x in words])

    return join


def _may_be_text(value: object) -> bool:
    return plain_type_of(value) in (str, type(value))
