"""What rewritten code does at a call, a loop or an operator."""

import gc
import math
import re
import sys
from collections.abc import Iterator
from types import BuiltinFunctionType, MethodType, ModuleType
from typing import Any

from exactdice.simulations._run import current
from exactdice.simulations._signals import Refusal, Signal, Suspend, raised_at
from exactdice.simulations.draws import Draw
from exactdice.simulations.running._builtins import OVERRIDES, Repeats, unspelled
from exactdice.simulations.running._functions import (
    END,
    Constructing,
    Function,
    Generator,
    Yielded,
)
from exactdice.simulations.running._library import Library
from exactdice.simulations.running._world import is_array
from exactdice.simulations.values import (
    SETS,
    WHOLE,
    Count,
    Lazy,
    Log,
    Pile,
    Row,
    Site,
    Undecided,
    Unknown,
    exact_number,
    keep_whole,
    native,
    order_site,
    read_order,
)

_STAND_INS = re.compile(
    r"\b(Count|Pile|Log|Text|Row|Real|Uniform|Summary|Unknown|Function|Generator|"
    r"Dealer|Spelled|Tally|Repeats)\b|must be (a )?list"
)
_ORDER_FREE = frozenset(
    map(id, (len, sum, max, min, sorted, any, all, list, bool, isinstance, *SETS))
)
_CHANGERS = (next, setattr, delattr)


class Pending:
    """The frame of a call that has yet to be made."""

    def __init__(self, function: Any, args: tuple[Any, ...], options: dict[str, Any]) -> None:
        self.function, self.args, self.options = function, args, options

    def resume(self) -> Any:
        return call(self.function, *self.args, **self.options)


def call(function: Any, /, *args: Any, **options: Any) -> Any:
    kind = type(function)
    if kind is Function:
        return function.run(args, options)
    if kind is Draw:
        run = current()
        if not run.searching and run.stops_before_draw(args):
            raise Suspend([Pending(function, args, options)])
        return function.make(args, options)
    if kind is MethodType and type(function.__func__) is Function:
        return function.__func__.run((function.__self__, *args), options)
    own = OVERRIDES.get(id(function), function)
    if kind is type and type(function.__init__) is Function and function.__new__ is object.__new__:
        return _constructed(function, args, options)
    owner = function.__self__ if kind is BuiltinFunctionType else None
    if type(owner) in SETS:
        if function.__name__ == "pop":
            read_order(owner)  # type: ignore[arg-type]
        elif args and type(args[0]) is Pile and order_site().level != WHOLE:
            args = (args[0].in_any_order(), *args[1:])
    elif options or id(function) not in _ORDER_FREE:
        for given in args:
            if type(given) in SETS and not (
                options.keys() == {"reverse"}
                or (type(owner) is list and function.__name__ != "extend")
            ):
                read_order(given)
    if len(args) in (1, 2) and type(args[0]) is Count and type(owner) is dict and not options:
        key, last = args[0], args[-1]  # A count finds its dict only in a call of this plain form.
        return own(key) if len(args) == 1 else own(key, last)
    try:
        return own(*args, **options)
    except Undecided as error:
        if _only_computes(function, (*args, *options.values())):
            return error.value._derived()
        raise


def _constructed(kind: Any, args: tuple[Any, ...], options: dict[str, Any]) -> Any:
    made = object.__new__(kind)
    try:
        kind.__init__.run((made, *args), options)
    except Suspend as stop:
        stop.frames.append(Constructing(made))
        raise
    return made


def _only_computes(function: Any, args: tuple[Any, ...]) -> bool:
    """Whether a native call that was cut short can have changed nothing."""
    kinds = [type(x) for x in args if not issubclass(type(x), Unknown)]
    if any(kind in (Function, MethodType, Draw) or hasattr(kind, "__next__") for kind in kinds):
        return False
    if type(function) is BuiltinFunctionType and function not in _CHANGERS:
        owner = function.__self__
        return type(owner) is str or (
            type(owner) is ModuleType and owner.__name__ in ("builtins", "math")
        )
    return type(function) is Library or id(function) in OVERRIDES or function in (bool, tuple, dict)


class Entries:
    """An iterator over a dict's values or items. A copy of Python's own goes stale."""

    def __init__(self, mapping: dict[Any, Any], with_keys: bool) -> None:
        self.mapping, self.keys, self.with_keys = mapping, iter(dict.keys(mapping)), with_keys

    def __iter__(self) -> "Entries":
        return self

    def __next__(self) -> Any:
        value = dict.__getitem__(self.mapping, key := next(self.keys))
        return (key, value) if self.with_keys else value


def iterate(values: Any) -> Iterator[Any]:
    if type(values) in SETS:
        read_order(values)
    elif (name := type(values).__name__) in ("dict_values", "dict_items"):
        return Entries(gc.get_referents(values)[0], name == "dict_items")
    return iter(values)  # type: ignore[no-any-return]


def advance(items: Any) -> Any:
    return items.advance() if type(items) is Generator else next(items, END)


def give(value: Any) -> None:
    raise Yielded(value)


def is_same(a: Any, b: Any) -> Any:
    """`a is b`."""
    for own, other in ((a, b), (b, a)):
        if issubclass(type(own), Lazy):
            if issubclass(type(own), Unknown):
                return own._derived()
            kinds: tuple[object, object] = own.__class__, type(own)
            if kinds[0] in (int, str) and type(other) in kinds:
                own.plain()
    return a is b


def covers(places: range, values: Any) -> bool:
    """Whether these are all the places of a lazy list."""
    return type(values) is Pile and places == range(len(values))


def drain(values: Any) -> None:
    """Use up an iterator, as `print(*values)` would."""
    for _ in (
        values
        if hasattr(type(values), "__next__") and not issubclass(type(values), Unknown)
        else ()
    ):
        pass


def add(old: Any, value: Any) -> Any:
    """`old += value`. A plain list would let a lazy one make a new list of the two."""
    if type(old) is list and type(value) in (Pile, Log, *SETS):
        old.extend(iterate(value))
    else:
        old += native(value) if type(old) is not int and is_array(old) else value
    return old


def in_place(function: Any, old: Any, value: Any) -> Any:
    """`old /= value` or `old **= value`."""
    if is_array(old) or type(old) is Row:
        old[...] = function(old, value)
        return old
    return function(old, value)


def best(choose: Any, so_far: tuple[Any, ...], value: Any) -> tuple[Any]:
    return (choose([*so_far, value]),)


def only(found: tuple[Any, ...]) -> Any:
    if not found:
        raise ValueError("max() or min() of an empty sequence")
    return found[0]


def joined(*parts: Any) -> Any:
    return "".join(parts) if (text := unspelled(parts)) is None else text


def formatted(value: Any, conversion: int, spec: Any) -> Any:
    if (text := unspelled([value, spec])) is not None:
        return text
    convert: Any = {115: str, 114: repr, 97: ascii}.get(conversion)
    return format(convert(value) if convert else value, spec or "")


def percent(pattern: str, values: Any) -> Any:
    text = unspelled(values if type(values) is tuple else [values])
    return pattern % values if text is None else text


def is_number(value: Any) -> bool:
    return type(value) is Count or exact_number(value) is not None


def subject(value: Any) -> Any:
    """What a `match` looks at."""
    return value.plain() if issubclass(type(value), Unknown) else value


def is_stopping() -> bool:
    return isinstance(sys.exception(), Signal)


def leave(manager: Any, error: BaseException | None = None) -> Any:
    trace = error and error.__traceback__
    return type(manager).__exit__(manager, error and type(error), error, trace)


def require_own(error: BaseException, root: Site) -> None:
    """Make sure that an error is the code's own, and was not caused by a stand-in."""
    if isinstance(error, RecursionError | MemoryError):
        raise Refusal("the recursion goes too deep", "Write it as a loop") from None
    if not isinstance(error, TypeError | AttributeError | ValueError):
        return
    if (
        named := _STAND_INS.search(
            error.args[0] if error.args and type(error.args[0]) is str else ""
        )
    ) is None:
        return
    vague = [site for site in sites_under(root) if site.level != WHOLE]
    if vague and named[1] in (None, "Count", "Pile", "Log", "Text", "Summary", "Row", "Spelled"):
        keep_whole(vague)
    raise Refusal(
        f"this use of a drawn or exact value is not covered ({error})",
        "Convert it first, as with int(x) or [*items]",
        raised_at(error),
    ) from None


def sites_under(site: Site) -> Iterator[Site]:
    for part in site.parts.values():
        if type(part) is Site:
            yield part
            yield from sites_under(part)


def size(values: Any) -> Any:
    """How many passes a loop over these values makes, if it could be a loop of trials."""
    if type(values) is range:
        return abs(values.stop - values.start) // abs(values.step)
    return math.inf if type(values) is Repeats else None


def distance(a: Any, b: Any) -> Any:
    if issubclass(type(a), Unknown) or issubclass(type(b), Unknown):
        return math.inf
    return (
        abs(a - b)
        if type(a) is not Count and type(b) is not Count and is_number(a) and is_number(b)
        else None
    )
