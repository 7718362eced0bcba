"""What happens when an operation cannot go on with a lazy value.

If it could raise nothing, its result may be put off. If native code has refused the value, the
error is ours and not the user's, and the value is refined.
"""

import gc
import math
from collections.abc import Callable, Iterable, Sequence
from types import BuiltinMethodType, FunctionType, ModuleType
from typing import Any

from exactdice.simulations.abstractions import (
    Aliased,
    Count,
    Opaque,
    Sink,
    Summary,
    Undecided,
    example_of,
    is_lazy,
    is_set,
    is_unknown,
    opaque_site,
    plain_type_of,
    put_off,
)
from exactdice.simulations.core import Refinement, Signal
from exactdice.simulations.lowering import Op, nodes
from exactdice.simulations.runtime._builtin_models import BUILTINS
from exactdice.simulations.runtime._callables import Function
from exactdice.simulations.runtime._gate import call_natively, model_of
from exactdice.simulations.runtime._op_table import ARITHMETIC, COMPARISONS, OPERATIONS
from exactdice.simulations.snapshots import Cell, SelfFreezing, is_array, is_inert, is_value

_NEVER_LINEAR = (Op.MUL, Op.DIV, Op.POW)
_DIVISIONS = (Op.DIV, Op.FLOORDIV, Op.MOD)
_TOTAL = {*_NEVER_LINEAR, *_DIVISIONS, *COMPARISONS, Op.ADD, Op.SUB, Op.NEG, Op.POS, Op.NOT}
_PURE = {*_TOTAL, *ARITHMETIC, Op.IN, Op.NOT_IN}
_TOTAL_FUNCTIONS = frozenset(
    """abs round int float bool len sum sorted list tuple max min math.floor math.ceil math.trunc
    math.sqrt statistics.mean statistics.fmean numpy.mean numpy.sum numpy.max numpy.min
    collections.Counter set""".split()  # noqa: SIM905
)
_MOST_LOOKED_AT = 2000
_NOT_LOOKED_INTO = (type, Function, Cell, SelfFreezing, FunctionType, ModuleType)


class _Arguments:
    """The plain type of an `Opaque` that stands for any number of arguments."""


def placeholder(signal: Signal, node: nodes.Node, values: list[Any]) -> object:
    """What stands for the result of a node that a signal has cut short, or None."""
    operands = [values[register] for register in node.reads()]
    if isinstance(signal, Undecided):
        return signal.value.derived() if _only_computes(node, operands) else None
    if not isinstance(signal, Refinement) or (site := opaque_site()) is None:
        return None
    op = node.op if type(node) is nodes.Apply else None
    if node.shown and op is Op.EXTEND and issubclass(type(operands[1]), Summary):
        operands[0].append(put_off(_Arguments, site, ()))
        return operands[0]
    is_text = op is Op.MOD and type(operands[0]) is str
    if not (node.shown or is_text or op in _NEVER_LINEAR or Opaque in map(type, operands)):
        return None
    try:
        kind = _type_of_item(*operands) if op is Op.GET_ITEM else _type_of_result(node, operands)
    except Exception:
        return None
    return kind and put_off(kind, site, operands)


def compared_for_output(compare: Callable[..., object], a: object, b: object) -> object:
    """To decide how two counts compare would end the run, so that is put off at once."""
    if type(a) is Count is type(b) and a.terms != b.terms and (site := opaque_site()):
        return put_off(bool, site, ())
    return compare(a, b)


def spread_arguments(callee: object, arguments: Iterable[Any]) -> list[Any]:
    """The arguments of `f(*values)`. Only output can take some whose number has been put off."""
    for value in (arguments := list(arguments)):
        is_many = type(value) is Opaque and value.plain_type is _Arguments
        if is_many and callee is not BUILTINS["print"] and type(callee) is not Sink:
            value.plain()
    return arguments


def _is_data(value: Any, depth: int = 3) -> bool:
    """Whether native code can use it without running the user's code or changing anything."""
    kind = type(value)
    if is_lazy(value) or is_value(value) or is_array(value) or issubclass(kind, (float, type)):
        return True
    if kind is dict or is_set(value):
        value = [*value, *value.values()] if kind is dict else value.members()
    elif kind not in (list, tuple):
        return False
    return depth > 0 and all(_is_data(part, depth - 1) for part in value)


def _only_computes(node: nodes.Node, operands: list[Any]) -> bool:
    if type(node) is nodes.Invoke and not node.spread:
        callee, *operands = operands
        model = model_of(callee)
        is_of_text = type(callee) is BuiltinMethodType and type(callee.__self__) is str
        is_pure = model is not None and model.is_pure and "out" not in node.keywords
        inputs = getattr(model and model.real, "nin", math.inf)  # A ufunc writes to any others.
        is_pure &= len(operands) - len(node.keywords) <= inputs
        return (is_of_text or is_pure) and all(map(_is_data, operands))
    if type(node) is not nodes.Apply or node.op not in _PURE or not all(map(_is_data, operands)):
        return False
    if node.op in (Op.ADD, Op.SUB) and any(issubclass(type(x), Aliased) for x in operands):
        return False  # It may be a tally.
    left = operands[0]
    if not node.in_place or is_value(left):
        return True
    is_frozen = issubclass(type(left), SelfFreezing) and not left.can_change
    return is_frozen and (is_unknown(left) or not hasattr(plain_type_of(left), "__setitem__"))


def _type_of_result(node: nodes.Node, operands: list[object]) -> type | None:
    """None unless the values raise nothing that their types do not. That may refine them."""
    if not _only_computes(node, operands):
        return None
    if isinstance(node, nodes.Apply):
        is_total = node.op in _TOTAL and _cannot_raise(node.op, *operands)
        work = OPERATIONS[node.op]
    else:
        assert isinstance(node, nodes.Invoke)
        callee, *operands = operands
        model = model_of(callee)
        is_total = model is not None and _call_cannot_raise(model.name, operands)
        work = _caller(callee, node.keywords)
    return plain_type_of(work(*example_of(operands))) if is_total else None


def _type_of_item(items: Any, key: object) -> type | None:
    if not issubclass(type(items), Summary):
        return None
    if type(key) is slice:
        start, stop = example_of([key.start, key.stop])
        return type(items.example()[start : stop : key.step])
    if plain_type_of(key) is not int or not -items.length() <= key < items.length():
        return None
    kinds = {str} if items.plain_type is str else set(map(type, items.example()))
    return kinds.pop() if len(kinds) == 1 else None


def _cannot_raise(op: Op, a: Any, b: Any = None) -> bool:
    if op is Op.MOD and plain_type_of(a) is str:
        return type(a) is str and "%c" not in a
    if op is Op.POW:
        return bool(b >= 0 and (plain_type_of(b) is int or a >= 0))
    return op not in _DIVISIONS or bool(b != 0)


def _call_cannot_raise(name: str, arguments: Sequence[Any]) -> bool:
    if name not in _TOTAL_FUNCTIONS or (
        name in ("int", "float") and str in map(plain_type_of, arguments)
    ):
        return False
    return name != "math.sqrt" or bool(arguments[0] >= 0)


def _caller(callee: object, keywords: Sequence[str]) -> Callable[..., object]:
    def call(*given: object) -> object:
        count = len(given) - len(keywords)
        return call_natively(callee, given[:count], dict(zip(keywords, given[count:], strict=True)))

    return call


def refine_operands(node: nodes.Node, values: list[Any]) -> None:
    """After a `TypeError` of native code, refine any lazy value that the code could have met."""
    waiting, seen = [values[register] for register in node.reads()], set[int]()
    for value in waiting:  # The list grows as it is read.
        if id(value) in seen or len(seen) > _MOST_LOOKED_AT:
            continue
        seen.add(id(value))
        if is_lazy(value):
            value.refine()
        if not (is_value(value) or is_inert(value) or issubclass(type(value), _NOT_LOOKED_INTO)):
            waiting += gc.get_referents(value)
