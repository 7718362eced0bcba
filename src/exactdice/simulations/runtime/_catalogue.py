"""What stands for each function and class of a library. Only what is declared here is called."""

import builtins
import functools
import itertools
import math
import operator
import sys
from collections.abc import Callable
from types import FunctionType
from typing import Any

from exactdice.simulations.abstractions import (
    OUTPUT,
    TERMINAL,
    Aliased,
    Cause,
    FrozenSet,
    Log,
    Novel,
    Pile,
    Set,
    appended,
    is_atom,
    is_unknown,
    plain_type_of,
    unmodelled,
    with_exact,
)
from exactdice.simulations.core import not_covered
from exactdice.simulations.draws import SCIPY_LAWS, scipy_law
from exactdice.simulations.runtime._attributes import TYPE, get_attribute, is_ordinary_name
from exactdice.simulations.runtime._builtin_models import (
    BUILTINS,
    LEN,
    SUM,
    exact_sum,
    leave,
    mean_by,
    rounding,
)
from exactdice.simulations.runtime._caches import Cached, lru_cache
from exactdice.simulations.runtime._gate import (
    CLASS_MODELS,
    Native,
    array_total,
    call_natively,
    model_of,
    on_plain_values,
)
from exactdice.simulations.runtime._iteration import Counting, Cycling, combinatoric, on_live_views
from exactdice.simulations.runtime._operators import arithmetic, contains, is_same, unary
from exactdice.simulations.snapshots import Fixed, is_inert

AS_IS = frozenset(
    """abc bisect collections contextlib copy dataclasses decimal enum fractions functools heapq
    itertools numbers operator re reprlib string textwrap types typing""".split()  # noqa: SIM905
)
"""Modules that do nothing to a value but what its own methods do."""
SILENT = frozenset("matplotlib pylab seaborn plotly logging warnings pprint IPython rich".split())  # noqa: SIM905
_WITH_EFFECTS = frozenset(
    """contextlib.chdir decimal.getcontext
    decimal.setcontext decimal.localcontext functools.singledispatch functools.singledispatchmethod
    types.FunctionType types.CodeType types.ModuleType builtins.function builtins.code
    builtins.module builtins.memoryview typing.get_type_hints""".split()  # noqa: SIM905
)
_NUMPY = frozenset(
    """abs absolute add all allclose amax amin any append arange argmax argmin argsort argwhere
    array array2string array_equal asarray average bincount ceil clip concatenate copy
    count_nonzero cumprod cumsum delete diff divide dot equal exp eye flatnonzero flip floor
    floor_divide full full_like hstack insert intersect1d isclose isin linspace log log2
    logical_and logical_not logical_or matmul max maximum mean median min minimum mod multiply
    nonzero ones ones_like power prod ptp ravel remainder repeat reshape roll round searchsorted
    setdiff1d shape sign size sort sqrt square stack std subtract sum take tile transpose
    union1d unique var vstack where zeros zeros_like around column_stack histogram percentile
    quantile
    """.split()  # noqa: SIM905
)
_NUMPY_WRITERS = ("save", "savez", "savez_compressed", "savetxt", "set_printoptions")
_NUMPY_POLICIES = ("seterr", "errstate")
_NEVER_TWICE = ("time.time", "_ns", ".perf_counter", ".now", ".urandom")
_IRRATIONAL = {"sqrt", "std", "exp", "log", "log2", "power"}
_IRRATIONAL |= {"stdev", "pstdev", "geometric_mean", "correlation"}
_ORDER_FREE = ("max", "min", "amax", "amin", "ptp", "sort", "unique", "bincount", "median")
_OPERATORS = ("add", "sub", "mul", "truediv", "floordiv", "mod", "pow", "lshift")
_add, _times, _power, _divide = map(
    arithmetic, (operator.add, operator.mul, operator.pow, operator.truediv)
)
_float = CLASS_MODELS[float]


class Unmodelled(Fixed):
    """A function or a module that may draw, or read the clock or a file. It is never called."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __call__(self, *arguments: object, **options: object) -> object:
        result = (unknown := unmodelled(self._name))(*arguments, **options)
        return Novel(unknown.cause) if self._name.endswith(_NEVER_TWICE) else result

    def __instancecheck__(self, value: object) -> bool:
        if self._name != "builtins.function":
            unmodelled(self._name).plain()
        return plain_type_of(value) is FunctionType

    def __getattr__(self, name: str) -> object:
        if name.startswith("_"):
            raise AttributeError(name)
        full = f"{self._name}.{name}"
        return vars(self).setdefault(name, _BY_NAME.get(full) or Unmodelled(full))


def name_of(callee: object) -> str:
    """The name of a library's function, as in "numpy.mean", or "" for anything else."""
    if type(callee) is Unmodelled:
        return callee._name
    return model.name if (model := model_of(callee)) else ""


def _idle(*_: object, **__: object) -> None:
    pass


def progress_bar(values: object = OUTPUT, *_: object, **__: object) -> object:
    return values


def _redirected(new_target: object) -> object:
    if not (new_target is None or is_unknown(new_target)):
        raise not_covered("printing to an object of your own", "Call its `write`")
    return OUTPUT


def _uncompiled(function: object = None, *_: object, **__: object) -> object:
    """`numba.jit`, with or without options."""
    return function if plain_type_of(function) is FunctionType else _JIT


_JIT = Native("numba.jit", _uncompiled, _uncompiled)
_BY_NAME: dict[str, object] = {
    "numba.jit": _JIT,
    "numba.njit": _JIT,
    "numba.prange": range,
    **{f"scipy.stats.{name}": law for name, law in SCIPY_LAWS.items()},
}


def _of_other_library(value: Any, home: str, name: str) -> object:
    if home == "scipy":
        return scipy_law(value)
    return _BY_NAME.get(f"{home}.{name}") if home == "numba" else None


def _numpy_function(function: Any, name: str) -> Callable[..., object]:
    on_plain = on_plain_values(function, may_be_irrational=name in _IRRATIONAL)

    def run(*arguments: Any, **options: object) -> object:
        if (
            len(arguments) == 1
            and type(items := arguments[0]) in (Pile, Log)
            and not options
            and items
        ):
            if name in ("sum", "mean") and {int, bool}.issuperset(map(type, items.example())):
                total = _add(SUM(items), sys.modules["numpy"].int64(0))
                return total if name == "sum" else _divide(total, LEN(items))
            if (
                name in _ORDER_FREE
                and type(items) is Pile
                and not any(map(_is_nested, items.entries()))
            ):
                return on_plain(items.in_any_order())
        if name == "append" and len(arguments) == 2 and not options:
            array, more = arguments
            if hasattr(type(array), "joined"):
                return array.joined(*(more if type(more) in (tuple, list) else [more]))
            if (row := appended(array, more)) is not None:
                return row
        result = on_plain(*arguments, **options)
        return (
            array_total(name, result, arguments[0])
            if len(arguments) == 1 and not options
            else result
        )

    return run


def _is_nested(value: object) -> bool:
    return isinstance(value, tuple) or not is_atom(value)


def _accumulate(iterable: object, func: object = None, *, initial: object = None) -> object:
    return on_live_views(itertools.accumulate)(
        iterable, func or native(operator.add), initial=initial
    )


def _attribute_getter(*names: str) -> object:
    if len(names) == 1 and "." not in names[0]:
        return functools.partial(_attribute, names[0])
    if not all(
        is_ordinary_name(part) and part not in ("tofile", "dump")
        for name in names
        for part in name.split(".")
    ):
        return unmodelled("operator.attrgetter")
    return operator.attrgetter(*names)


def _attribute(name: str, owner: object) -> object:
    return get_attribute(owner, name)


def _method_call(
    name: str, arguments: tuple[object, ...], options: dict[str, object], owner: object
) -> object:
    return call_natively(get_attribute(owner, name), arguments, options)


_MODELS: dict[str, Callable[..., object]] = {
    **{f"operator.{x}": arithmetic(getattr(operator, x)) for x in _OPERATORS},
    **{
        f"operator.i{x}": arithmetic(getattr(operator, x), getattr(operator, f"i{x}"))
        for x in _OPERATORS
    },
    **{f"operator.{f.__name__}": unary(f) for f in (operator.neg, operator.pos, operator.abs)},
    **{f"math.{f.__name__}": rounding(f) for f in (math.floor, math.ceil, math.trunc)},
    "operator.is_": is_same,
    "operator.is_not": lambda a, b: not is_same(a, b),
    "operator.contains": lambda container, item: contains(item, container),
    "operator.attrgetter": _attribute_getter,
    "operator.methodcaller": lambda name, /, *given, **named: functools.partial(
        _method_call, name, given, named
    ),
    "math.pow": lambda a, b, /: (math.pow(a, b), _power(_float(a), _float(b)))[1],
    "math.sqrt": lambda a, /: with_exact(operator.pow, math.sqrt(a), a, 0.5),
    "math.fabs": lambda a, /: unary(abs)(_float(a)),
    "math.fsum": exact_sum,
    "math.prod": lambda items, /, *, start=1: functools.reduce(_times, items, start),
    "itertools.accumulate": _accumulate,
    "functools.cache": lambda function, /: Cached(function, None, False),
    "functools.lru_cache": lru_cache,
    "numpy.empty": lambda *given, **named: native(sys.modules["numpy"].zeros)(*given, **named),
    **dict.fromkeys(["contextlib.redirect_stdout", "contextlib.redirect_stderr"], _redirected),
    "sys.exit": leave,
    **dict.fromkeys(["time.sleep", "sys.setrecursionlimit"], _idle),
    "tqdm.tqdm": progress_bar,
    "tqdm.trange": lambda *ends, **_: CLASS_MODELS[range](*ends),
}
_CLASSES: dict[object, object] = {
    set: Set,
    frozenset: FrozenSet,
    type: TYPE,
    itertools.count: Counting,
    itertools.cycle: Cycling,
}
for _kind in vars(itertools).values():
    if isinstance(_kind, type) and _kind.__module__ == "itertools" and _kind not in _CLASSES:
        _is_long = _kind.__name__.startswith(("permutations", "combinations", "product"))
        CLASS_MODELS[_kind] = Native(
            f"itertools.{_kind.__name__}",
            _kind,
            (combinatoric if _is_long else on_live_views)(_kind),
        )


def home_of(value: object) -> str:
    """The top package of a function or a class, or of the class of anything else."""
    owner = getattr(value, "__objclass__", None) or getattr(value, "__self__", None)
    owner = owner if isinstance(owner, type) else value
    module = getattr(owner, "__module__", None) if callable(value) else None
    return (module if type(module) is str else type(value).__module__).partition(".")[0].lstrip("_")


def native(value: object) -> Any:
    """What simulated code gets for a function, a class or an object of a library."""
    home, name = home_of(value), getattr(value, "__name__", type(value).__name__)
    full = f"{home}.{name}"
    if any(value is stream for stream in (sys.stdout, sys.stderr)):
        return TERMINAL
    if home in SILENT:
        return OUTPUT.named(str(name))
    if (stand_in := _of_other_library(value, home, name)) is not None:
        return stand_in
    if not callable(value):
        if is_inert(value):
            return value
        return Aliased(
            Cause(f"a {type(value).__name__} cannot be followed", "Use plain data in its place")
        )
    if isinstance(value, type) and value in _CLASSES:
        return _CLASSES[value]
    if (
        own := next((x for key, x in BUILTINS.items() if getattr(builtins, key) is value), None)
    ) is not None:
        return own
    if home == "sitebuiltins":
        return Native("exit", value, leave)
    if (run := _run_of(value, home, name)) is not None:
        return Native(full, value, run, is_pure=home in ("math", "statistics", "numpy"))
    is_trusted = (home == "builtins" or home in AS_IS) and full not in _WITH_EFFECTS
    if home == "numpy" and name in (*_NUMPY_WRITERS, *_NUMPY_POLICIES):
        return OUTPUT.named(name)
    if isinstance(value, type):
        is_number = home == "sympy" or (home == "numpy" and _is_array_or_scalar(value))
        return value if is_trusted or is_number else Unmodelled(full)
    if home == "typing" and name not in ("NamedTuple", "TypedDict"):
        return value if is_trusted else Unmodelled(full)
    if is_trusted and (
        home != "builtins"
        or hasattr(value, "__objclass__")
        or isinstance(getattr(value, "__self__", None), type)
    ):
        return Native(full, value, value)
    return Unmodelled(full)


def _is_array_or_scalar(kind: type) -> bool:
    numpy = sys.modules["numpy"]
    return kind is numpy.ndarray or issubclass(kind, (numpy.generic, numpy.dtype))


def _run_of(value: Any, home: str, name: str) -> Callable[..., object] | None:
    if (model := _MODELS.get(f"{home}.{name}")) is not None:
        return model
    if home == "numpy" and name in _NUMPY:
        return _numpy_function(value, name)
    if home == "statistics" and name in ("mean", "fmean"):
        return mean_by(value)
    if home in ("math", "statistics") and not isinstance(value, type):
        return on_plain_values(value, may_be_irrational=home == "math" or name in _IRRATIONAL)
    return None
