"""All that reads CPython's bytecode or frames, so that a new Python changes only this file.

It answers three questions about a user's function: which names it mentions, whether it really
uses one in a call, and in which container it is looking something up.
"""

import dis
import operator
import random
import sys
from collections import Counter, OrderedDict, defaultdict
from collections.abc import Callable, Collection, Iterator
from contextvars import ContextVar
from fractions import Fraction
from functools import lru_cache
from types import BuiltinMethodType, CodeType, FrameType
from typing import Any, NamedTuple, Self

from exactdice.functions._libraries import is_library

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
_ATTRIBUTES = ("LOAD_ATTR", "LOAD_METHOD", "LOAD_SUPER_ATTR", "STORE_ATTR", "IMPORT_FROM")
_BINARY = ("BINARY_OP", "BINARY_SUBSCR", "COMPARE_OP", "CONTAINS_OP", "IS_OP")
_UPDATES = ("LIST_EXTEND", "SET_UPDATE", "DICT_UPDATE")
_LAST_KNOWN_PYTHON = 3, 13
_FLAG_BITS = {"LOAD_GLOBAL": 1, "LOAD_ATTR": int(sys.version_info >= (3, 12)), "LOAD_SUPER_ATTR": 2}
"""The low bits of an argument that are no part of a name's index."""


class Mentions(NamedTuple):
    """What some code names, with the functions that are defined in it."""

    codes: list[CodeType]
    globals: set[str]
    attributes: set[str]
    imports: set[str]
    assigned: set[str]
    """The global and outer variables that it binds."""
    operations: set[str]


@lru_cache(maxsize=4096)
def mentions(code: CodeType) -> Mentions:
    found = Mentions([code], set(), set(), set(), set(), set())
    for own in found.codes:  # The list grows as it is read.
        found.codes.extend(x for x in own.co_consts if type(x) is CodeType)
        before = None
        for operation, name in _decoded(own):
            if operation.endswith("_GLOBAL") or operation == "LOAD_NAME":
                found.globals.add(name)
            elif operation in _ATTRIBUTES:
                found.attributes.add(name)
            elif operation == "IMPORT_NAME":
                found.imports.add(name)
                found.attributes.update(name.split(".")[1:])
            if operation in ("STORE_GLOBAL", "DELETE_GLOBAL", "STORE_DEREF", "DELETE_DEREF"):
                found.assigned.add(name)
            if operation != "IS_OP" or before != ("LOAD_CONST", None):
                found.operations.add(operation)
            before = operation, name
    return found


def _decoded(code: CodeType) -> Iterator[tuple[str, Any]]:
    """Each operation, with its name or constant. For known Pythons, ten times as fast as `dis`."""
    if sys.version_info[:2] > _LAST_KNOWN_PYTHON:
        yield from ((step.opname, step.argval) for step in dis.get_instructions(code))
        return
    data, high = code.co_code, 0
    for opcode, low in zip(data[::2], data[1::2], strict=True):
        operation, argument, high = dis.opname[opcode], high | low, 0
        if operation == "EXTENDED_ARG":
            high = argument << 8
        if opcode in dis.hasname:
            yield operation, code.co_names[argument >> _FLAG_BITS.get(operation, 0)]
        elif operation == "LOAD_CONST":
            yield operation, code.co_consts[argument]
        elif operation in ("STORE_DEREF", "DELETE_DEREF"):
            variables = dict.fromkeys((*code.co_varnames, *code.co_cellvars))
            yield operation, (*variables, *code.co_freevars)[argument]
        elif operation != "CACHE":
            yield operation, None


def hides_from_stand_ins(operations: Collection[str]) -> bool:
    """Whether code uses `is` on anything but None, or catches exceptions."""
    return "IS_OP" in operations or "PUSH_EXC_INFO" in operations


def asks_for_kinds(operations: Collection[str]) -> bool:
    """Whether code uses `is` on anything but None, a class pattern, or an f-string."""
    return any(name in ("IS_OP", "MATCH_CLASS") or "FORMAT" in name for name in operations)


class Tripwire:
    """Inside a `with` block, it notes what some code really does. That slows every call.

    `tripped` becomes the first of `names` to be loaded, where a name with a leading dot is an
    attribute. With `draws`, it may be a function of the `random` module that user code calls.
    With `is_stand_in`, it may be "is" or "except": a test that a stand-in cannot notice.
    """

    def __init__(
        self,
        codes: Collection[CodeType],
        names: Collection[str],
        *,
        draws: bool = False,
        is_stand_in: Callable[[object], bool] | None = None,
    ) -> None:
        self.tripped = ""
        self._codes = {id(code): code for code in codes} if names or is_stand_in else {}
        self._names, self._draws, self._is_stand_in = names, draws, is_stand_in

    def __enter__(self) -> Self:
        self._before, self._token = sys.gettrace(), _ARMED.set((*_ARMED.get(), self))
        sys._getframe().f_trace_opcodes = True  # Python 3.12 must hear of this before `settrace`.
        sys.settrace(_on_call)
        return self

    def __exit__(self, *_: object) -> None:
        sys.settrace(self._before)
        _ARMED.reset(self._token)

    def _trip(self, cause: str) -> None:
        self.tripped = self.tripped or cause

    def _see(self, frame: FrameType, event: str, detail: Any) -> None:
        if event == "opcode":
            step = _steps(frame.f_code)[frame.f_lasti]
            for name in step.names.intersection(self._names):
                self._trip(name)
            if self._is_stand_in and step.value.opname == "IS_OP" and self._hides(step, frame):
                self._trip("is")
        elif (
            event == "exception"
            and self._is_stand_in
            and issubclass(detail[0], (TypeError, AttributeError))
        ):
            self._trip("except")

    def _hides(self, step: "_Instruction", frame: FrameType) -> bool:
        """Whether an `is` may set a stand-in against a number, or against another."""
        assert self._is_stand_in
        known = []
        for operand in step.value.operands:
            try:
                known.append(value := _value(operand, frame))
            except (LookupError, AttributeError, TypeError):
                continue
            if not self._is_stand_in(value) and type(value) not in (int, float, Fraction):
                return False
        return len(known) < 2 or any(map(self._is_stand_in, known))


_ARMED: ContextVar[tuple[Tripwire, ...]] = ContextVar("exactdice_tripwires", default=())


def _on_call(frame: FrameType, _event: str, _detail: object) -> Any:
    if frame.f_globals is vars(random):
        caller: FrameType | None = frame
        while caller and _module(caller) in ("random", "secrets"):
            caller = caller.f_back
        if caller and not is_library(_module(caller)):
            for wire in _ARMED.get():
                if wire._draws:
                    wire._trip(f"random.{frame.f_code.co_qualname.removesuffix('.__init__')}")
    elif any(id(frame.f_code) in wire._codes for wire in _ARMED.get()):
        frame.f_trace, frame.f_trace_lines, frame.f_trace_opcodes = _on_step, False, True
        return _on_step
    return None


def _on_step(frame: FrameType, event: str, detail: Any) -> Any:
    for wire in _ARMED.get():
        if id(frame.f_code) in wire._codes:
            wire._see(frame, event, detail)
    return _on_step


def _module(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__"))


def fractions_is_asking() -> bool:
    """Whether the method that calls this was called by the `fractions` module's `isinstance`."""
    frame = sys._getframe(2)
    return (
        _module(frame.f_back if _module(frame) == "abc" and frame.f_back else frame) == "fractions"
    )


def unrounded_base(base: object) -> Any:
    """In `__rpow__`, the fraction that older Pythons have turned into the float `base`."""
    caller = sys._getframe(1).f_back
    if caller and caller.f_code is Fraction.__pow__.__code__:
        return caller.f_locals[caller.f_code.co_varnames[0]]
    return base


def searched() -> Any:
    """In `__eq__` or `__hash__`, the `c` of the `key in c`, `c[key]` or `c.get(key)`, or None.

    A set or a dict asks a key for its hash, and a range compares it with each member. Neither says
    who is asking. So the expression that gave the container is worked out again, if that has no
    effects.
    """
    frame = sys._getframe(2)
    opname, argument, operands = _steps(frame.f_code)[frame.f_lasti].value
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


class _Expression(NamedTuple):
    opname: str
    argument: Any = None
    operands: tuple["_Expression", ...] = ()


_UNREAD = _Expression("")


class _Instruction(NamedTuple):
    value: _Expression
    names: frozenset[str]


@lru_cache(maxsize=256)
def _steps(code: CodeType) -> list[_Instruction]:
    """What is computed at each offset. A jump, or any other instruction, hides what is before."""
    found, stack = list[_Instruction](), list[_Expression]()
    steps = list(dis.get_instructions(code))
    for step, end in zip(steps, [*(x.offset for x in steps[1:]), len(code.co_code)], strict=True):
        if step.is_jump_target:
            stack = []
        if step.opname in _IGNORED:  # It counts as the next: Python 3.11 may call from a PRECALL.
            continue
        names = {f".{step.argval}"} if step.opname in _ATTRIBUTES else set()
        for opname, argument, count in _operations(step):
            operands = [stack.pop() if stack else _UNREAD for _ in range(count)]
            stack.append(_Expression(opname, argument, tuple(reversed(operands))))
            if opname in ("LOAD_NAME", "LOAD_GLOBAL"):
                names.add(argument)
        found += [_Instruction(stack[-1], frozenset(names))] * (end - len(found))
        if not stack[-1].opname:
            stack = []
    return found + [_Instruction(_UNREAD, frozenset())] * (len(code.co_code) - len(found))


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
