"""A plain container that a label is looked up in becomes a table, from the next state on."""

from types import BuiltinMethodType, MethodType
from typing import Any

from exactdice.simulations.abstractions import Label, LabelTable, Named, Pile, are_labels, as_table
from exactdice.simulations.lowering import Op, nodes

_CONTAINER_FIRST = (Op.GET_ITEM, Op.SET_ITEM, Op.SET_ADD, Op.SET_UPDATE)


def table_for(named: Named, node: nodes.Node, values: list[Any]) -> tuple[object, object] | None:
    """(container, table), where a node has done nothing yet but ask for the name of its key."""
    operands = [values[register] for register in node.reads()]
    if type(node) is nodes.Invoke and not node.spread and operands[1:]:
        is_method = type(operands[0]) in (BuiltinMethodType, MethodType)
        container, key = operands[0].__self__ if is_method else None, operands[1]
        if type(container) is list:
            return None
    elif type(node) is nodes.Apply and (node.op in _CONTAINER_FIRST or node.in_place):
        container, key = operands[:2]
        if node.in_place and type(container) is list:
            return None
    elif type(node) is nodes.Apply and node.op in (Op.IN, Op.NOT_IN):
        key, container = operands
        if type(container) is list:
            return None
    else:
        return None
    keys = key.entries() if type(key) is Pile else key if type(key) in (list, tuple) else ()
    is_key = are_labels(keys) or (key is named.key and type(key) in (Label, LabelTable))
    table = as_table(container, named.key) if is_key else None
    return None if table is None else (container, table)
