"""Which nodes can take a lazy integer. Before any other, each of its operands is decided."""

import operator
from collections.abc import Callable, Sequence
from types import BuiltinMethodType
from typing import Any

from exactdice.simulations.abstractions import Candidates, Set, decided, lifted
from exactdice.simulations.lowering import Code, Op, nodes
from exactdice.simulations.runtime._builtin_models import BUILTINS
from exactdice.simulations.runtime._op_table import ON_INTS
from exactdice.simulations.runtime._programs import Step
from exactdice.simulations.snapshots import FLAT

_PASSING = (nodes.Copy, nodes.Branch, nodes.Return, nodes.CheckBound)
_OF_INTS: dict[int, Callable[..., object]] = {id(BUILTINS[f.__name__]): f for f in (max, min, abs)}
_TABLES = (dict, list, tuple, str, range)


def lazy_registers(code: Code) -> set[int]:
    """Those that may hold one."""
    found = {node.target for node in code.nodes if type(node) is nodes.Invoke}
    passing = [x for x in code.nodes if type(x) is nodes.Copy or _is_on_ints(x)]
    while more := {x.target for x in passing if not found.isdisjoint(x.reads())} - found:
        found |= more
    return {register for register in found if register is not None}


def _is_on_ints(node: nodes.Node) -> bool:
    return type(node) is nodes.Apply and node.op in ON_INTS and node.target is not None


def on_lazy_integers(op: Op, work: Callable[..., object], a: object, b: object) -> object:
    found = lifted(ON_INTS[op], (a, b), adds=op is Op.ADD)
    return work(decided(a), decided(b)) if found is NotImplemented else found


def with_decided_operands(step: Step, node: nodes.Node, lazy: set[int], then: int) -> Step:
    registers = [register for register in dict.fromkeys(node.reads()) if register in lazy]
    if not registers or isinstance(node, _PASSING) or _is_on_ints(node):
        return step

    def slowly(v: list[Any]) -> int:
        found = _followed(node, [v[register] for register in node.reads()])
        if found is not NotImplemented and node.target is not None:
            v[node.target] = found
            return then
        for register in registers:
            v[register] = decided(v[register])
        return step(v)

    if len(registers) == 1:
        (only,) = registers
        return lambda v: slowly(v) if type(v[only]) is Candidates else step(v)
    gather = operator.itemgetter(*registers)
    return lambda v: slowly(v) if Candidates in map(type, gather(v)) else step(v)


def _followed(node: nodes.Node, operands: Sequence[Any]) -> object:
    """The result of a lookup, or of a function of integers. It is otherwise NotImplemented."""
    if type(node) is nodes.Invoke and not (node.keywords or node.spread):
        callee, *given = operands
        if id(callee) in _OF_INTS:
            return lifted(_OF_INTS[id(callee)], given)
        is_get = type(callee) is BuiltinMethodType and callee.__name__ == "get"
        if is_get and type(callee.__self__) is dict and len(given) < 3:
            key, *rest = given
            if Candidates not in map(type, rest) and _is_flat(callee.__self__):
                return key.looked_up(lambda value: callee(value, *rest))
    elif type(node) is nodes.Apply and node.op is Op.GET_ITEM:
        table, key = operands
        if type(table) in _TABLES and (type(table) is not dict or _is_flat(table)):
            return key.looked_up(table.__getitem__)
    elif type(node) is nodes.Apply and node.op in (Op.IN, Op.NOT_IN):
        key, table = operands
        if type(table) in (*_TABLES, Set) and type(table) is not str and _is_flat(table):
            return key.looked_up(table.__contains__) is (node.op is Op.IN)
    return NotImplemented


def _is_flat(keys: Any) -> bool:
    members = keys.members() if type(keys) is Set else keys
    return type(keys) is range or FLAT.issuperset(map(type, members))
