"""The one meaning of each operation that a node can apply."""

import operator
from collections.abc import Callable, Iterable
from typing import Any

from exactdice.simulations.abstractions import Set, as_text, for_library, is_unknown
from exactdice.simulations.lowering import Op
from exactdice.simulations.runtime import _statements as statements
from exactdice.simulations.runtime._attributes import (
    TYPE,
    delete_attribute,
    get_attribute,
    set_attribute,
)
from exactdice.simulations.runtime._fusion import fold_all, fold_in, folded, require_fusable
from exactdice.simulations.runtime._gate import CLASS_MODELS, call_natively
from exactdice.simulations.runtime._iteration import (
    begins,
    distance,
    iterate,
    passes_over,
    require_listable,
    unpacked,
)
from exactdice.simulations.runtime._operators import (
    arithmetic,
    comparison,
    contains,
    get_item,
    is_same,
    set_item,
    unary,
)

ARITHMETIC: dict[Op, str] = {
    Op.ADD: "add", Op.SUB: "sub", Op.MUL: "mul", Op.DIV: "truediv", Op.FLOORDIV: "floordiv",
    Op.MOD: "mod", Op.POW: "pow", Op.MATMUL: "matmul", Op.AND: "and", Op.OR: "or", Op.XOR: "xor",
    Op.LSHIFT: "lshift", Op.RSHIFT: "rshift",
}  # fmt: skip
COMPARISONS = {Op.EQ: "eq", Op.NE: "ne", Op.LT: "lt", Op.LE: "le", Op.GT: "gt", Op.GE: "ge"}
_NAMED = {op: getattr(operator, f"__{name}__") for op, name in (ARITHMETIC | COMPARISONS).items()}
ON_INTS: dict[Op, Callable[[int, int], object]] = {
    op: function for op, function in _NAMED.items() if op not in (Op.DIV, Op.POW, Op.LSHIFT)
}
"""The operators that need no care when both operands are ints."""
IN_PLACE = {
    op: arithmetic(_NAMED[op], getattr(operator, f"__i{name}__")) for op, name in ARITHMETIC.items()
}
_CONVERSIONS: dict[int, Callable[[object], object]] = {
    -1: lambda x: x,
    ord("s"): str,
    ord("r"): repr,
    ord("a"): ascii,
}


def _negation(value: Any) -> object:
    return value.derived() if is_unknown(value) else not value


def _formatted(value: object, conversion: int, spec: object) -> object:
    if type(value) in (int, str) and conversion == -1 and (spec is None or type(spec) is str):
        return format(value, spec or "")
    if is_unknown(spec):
        return spec
    return as_text(lambda: format(_CONVERSIONS[conversion](value), for_library(spec) or ""))


def _joined(*parts: Any) -> object:
    if {str}.issuperset(map(type, parts)):
        return "".join(parts)
    return as_text(lambda: "".join(map(str, parts)))


def _extend(values: Any, more: Iterable[object]) -> None:
    require_listable(more)
    values.extend(more)


def _update(table: dict[object, object], more: Any) -> None:
    if not hasattr(more, "keys"):
        raise TypeError(f"{type(more).__name__!r} object is not a mapping")
    table.update(more)


OPERATIONS: dict[Op, Callable[..., object]] = {
    **{op: arithmetic(_NAMED[op]) for op in ARITHMETIC},
    **{op: comparison(_NAMED[op]) for op in COMPARISONS},
    Op.NEG: unary(operator.neg),
    Op.POS: unary(operator.pos),
    Op.INVERT: operator.invert,
    Op.NOT: _negation,
    Op.IS: is_same,
    Op.IS_NOT: lambda a, b: _negation(is_same(a, b)),
    Op.IN: contains,
    Op.NOT_IN: lambda item, container: not contains(item, container),
    Op.GET_ITEM: get_item,
    Op.SET_ITEM: set_item,
    Op.DEL_ITEM: operator.delitem,
    Op.GET_ATTR: get_attribute,
    Op.SET_ATTR: set_attribute,
    Op.DEL_ATTR: delete_attribute,
    Op.TUPLE: lambda *items: items,
    Op.LIST: lambda *items: list(items),
    Op.SET: Set,
    Op.DICT: lambda *parts: dict(zip(parts[::2], parts[1::2], strict=True)),
    Op.SLICE: slice,
    Op.TO_TUPLE: tuple,
    Op.TO_SET: CLASS_MODELS[Set],
    Op.SET_DISPLAY: Set.of_constants,
    Op.APPEND: lambda values, item: values.append(item),
    Op.EXTEND: _extend,
    Op.SET_ADD: lambda members, item: members.add(item),
    Op.SET_UPDATE: lambda members, more: members.update(more),
    Op.DICT_UPDATE: _update,
    Op.KEYWORDS: statements.merge_keywords,
    Op.ITER: iterate,
    Op.UNPACK: unpacked,
    Op.FORMAT: _formatted,
    Op.CONCAT: _joined,
    Op.CATCHES: statements.catches,
    Op.ENTER: lambda manager: statements.special_method(manager, "__enter__"),
    Op.EXIT: lambda manager: statements.special_method(manager, "__exit__"),
    Op.TYPE: TYPE,
    Op.DELEGATED: statements.delegated,
    Op.CLASS: statements.new_class,
    Op.CLASS_NAME: statements.class_name,
    Op.SUPER: lambda callee, kind, own: (
        super(kind, own) if callee is super else call_natively(callee, (), {})
    ),
    Op.IMPORT_NAME: statements.imported_name,
    Op.EXPORTS: statements.exports,
    Op.MATCH_SEQUENCE: statements.match_sequence,
    Op.MATCH_MAPPING: statements.match_mapping,
    Op.MATCH_CLASS: statements.match_class,
    Op.FUSES: require_fusable,
    Op.FOLD: fold_in,
    Op.FOLD_ALL: fold_all,
    Op.FOLDED: folded,
    Op.PASSES: passes_over,
    Op.DISTANCE: distance,
    Op.BEGINS: begins,
}
"""All but `IMPORT` and `BUILTIN`, which depend on the module."""
