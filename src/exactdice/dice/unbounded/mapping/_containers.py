"""The container in which a user's function is looking something up, read from its bytecode.

A set or a dict asks a key for its hash, and a range compares it with each member. Neither says who
is asking. So the expression that gave the container is worked out again, if that has no effects.
"""

import dis
import operator
from collections import Counter, OrderedDict, defaultdict
from collections.abc import Callable, Iterator
from functools import lru_cache
from types import BuiltinMethodType, CodeType, FrameType
from typing import Any, NamedTuple

_KEYS: type = type({}.keys())
_DICTS = (dict, Counter, OrderedDict)
HASHED = (set, frozenset, defaultdict, _KEYS, *_DICTS)
_DATA = (int, str, list, tuple, range, set, frozenset, _KEYS, *_DICTS)
_CONSTRUCTORS = (set, frozenset, dict, list, tuple, range)
_OPERATORS: dict[str, Callable[..., Any]] = {
    "[]": operator.getitem,
    "|": operator.or_,
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "**": operator.pow,
}
_DISPLAYS = {"BUILD_SET": set, "BUILD_LIST": list, "BUILD_TUPLE": tuple}
_IGNORED = ("PUSH_NULL", "PRECALL", "EXTENDED_ARG", "NOP")  # They add nothing to an expression.
_VARIABLES = ("LOAD_FAST", "LOAD_DEREF", "LOAD_NAME")
_BINARY = ("BINARY_OP", "BINARY_SUBSCR", "COMPARE_OP", "CONTAINS_OP")
_UPDATES = ("LIST_EXTEND", "SET_UPDATE", "DICT_UPDATE")


class _Expression(NamedTuple):
    opname: str
    argument: Any = None
    operands: tuple["_Expression", ...] = ()


_UNREAD = _Expression("")


def searched(frame: FrameType) -> Any:
    """The `c` of the `key in c`, `c[key]` or `c.get(key)` that a frame is running, or None."""
    expressions = _expressions(frame.f_code)
    opname, argument, operands = expressions[max(n for n in expressions if n <= frame.f_lasti)]
    try:
        if opname == "CONTAINS_OP":
            return _value(operands[1], frame)
        if opname == "BINARY_OP" and argument == "[]":
            container = _value(operands[0], frame)
            return container if type(container) in _DICTS else None  # A defaultdict keeps the key.
        if opname == "CALL":
            return _owner(_value(operands[0], frame), "get", "__contains__")
    except (LookupError, AttributeError, TypeError):
        pass
    return None


@lru_cache(maxsize=64)
def _expressions(code: CodeType) -> dict[int, _Expression]:
    """What each instruction computes, by its offset. A jump, or any other, hides what is before."""
    found, stack, start = dict[int, _Expression](), list[_Expression](), None
    for step in dis.get_instructions(code):
        if step.is_jump_target:
            stack = []
        start = step.offset if start is None else start  # Python 3.11 may call from a PRECALL.
        if step.opname not in _IGNORED:
            for opname, argument, count in _operations(step):
                operands = [stack.pop() if stack else _UNREAD for _ in range(count)]
                stack.append(_Expression(opname, argument, tuple(reversed(operands))))
            found[start], start = stack[-1], None
            if not stack[-1].opname:
                stack = []
    return found


def _operations(step: dis.Instruction) -> Iterator[tuple[str, Any, int]]:
    """The name, argument and number of operands of each value that an instruction leaves."""
    name, value, count = step.opname, step.argval, step.arg or 0
    if name.startswith(_VARIABLES):  # From Python 3.13 one instruction may load two.
        yield from (("LOAD_NAME", x, 0) for x in (value if type(value) is tuple else [value]))
    elif name in ("LOAD_CONST", "LOAD_SMALL_INT", "LOAD_GLOBAL"):
        yield name, value, 0
    elif name in ("LOAD_ATTR", "LOAD_METHOD", "UNARY_NEGATIVE"):
        yield name, value, 1
    elif name == "BINARY_SUBSCR":
        yield "BINARY_OP", "[]", 2
    elif name in _BINARY or (name in _UPDATES and count == 1):
        yield name, step.argrepr, 2
    elif name == "MAP_ADD" and count == 1:
        yield name, None, 3
    elif name in _DISPLAYS or name == "BUILD_MAP":
        yield name, None, count if name in _DISPLAYS else 2 * count
    elif name in ("CALL", "BUILD_CONST_KEY_MAP"):
        yield name, None, count + 1
    else:
        yield _UNREAD.opname, None, 0


def _value(expression: _Expression, frame: FrameType) -> Any:
    """Its value, or a `LookupError`. Of a dict that is written out, only the keys are read."""
    opname, argument, operands = expression
    values = (_value(operand, frame) for operand in operands)
    match opname:
        case "LOAD_CONST" | "LOAD_SMALL_INT":
            return argument
        case "LOAD_NAME" if argument in frame.f_locals:
            return frame.f_locals[argument]
        case "LOAD_NAME" | "LOAD_GLOBAL":
            return (frame.f_globals if argument in frame.f_globals else frame.f_builtins)[argument]
        case "LOAD_ATTR" | "LOAD_METHOD":
            return getattr(next(values), argument)
        case "BUILD_SET" | "BUILD_LIST" | "BUILD_TUPLE":
            return _DISPLAYS[opname](values)
        case "BUILD_MAP":
            return {_value(key, frame): _UNREAD for key in operands[::2]}
        case "BUILD_CONST_KEY_MAP":
            return dict.fromkeys(_value(operands[-1], frame), _UNREAD)
        case "MAP_ADD":
            return next(values) | {next(values): _UNREAD}
        case "DICT_UPDATE":
            return operator.or_(*_data(values))
        case "LIST_EXTEND" | "SET_UPDATE":
            first, second = _data(values)
            return type(first)([*first, *second])
        case "UNARY_NEGATIVE":
            return operator.neg(*_data(values))
        case "BINARY_OP":
            return _OPERATORS[argument](*_data(values))
        case "CALL":
            function = next(values)
            if any(function is x for x in _CONSTRUCTORS) or _owner(function, "keys") is not None:
                return function(*_data(values))
    raise LookupError


def _data(values: Iterator[Any]) -> list[Any]:
    """Values that can be used twice without running any code of the user's."""
    found = list(values)
    if not all(type(value) in _DATA for value in found):
        raise LookupError
    return found


def _owner(method: Any, *names: str) -> Any:
    """The object whose built-in method this is, if it has one of these names."""
    return (
        method.__self__ if type(method) is BuiltinMethodType and method.__name__ in names else None
    )
