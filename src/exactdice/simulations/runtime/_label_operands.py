"""A plain container that a label is looked up in becomes a table, from the next state on."""

from types import BuiltinMethodType, MethodType
from typing import Any

from exactdice.simulations.abstractions import (
    Label,
    LabelTable,
    Named,
    Pile,
    are_labels,
    as_table,
    gathered,
)
from exactdice.simulations.lowering import Op, nodes

_METHODS = (BuiltinMethodType, MethodType)
_CONTAINER_FIRST = (Op.GET_ITEM, Op.SET_ITEM, Op.SET_ADD, Op.SET_UPDATE)


def table_for(named: Named, node: nodes.Node, values: list[Any]) -> tuple[object, object] | None:
    """(container, table), where a node has done nothing yet but ask for the name of its key."""
    operands = [values[register] for register in node.reads()]
    if type(node) is nodes.Invoke and type(callee := operands[0]) in _METHODS and not node.spread:
        container, is_index = callee.__self__, False
        if not operands[1:]:
            is_sort = type(container) in (list, Pile) and callee.__name__ == "sort"
            ranked = gathered(list, container) if is_sort else None
            return None if ranked is None else (container, ranked)
        key = operands[1]
    elif type(node) is nodes.Apply and (node.op in _CONTAINER_FIRST or node.in_place):
        (container, key, *_), is_index = operands, node.op in (Op.GET_ITEM, Op.SET_ITEM)
    elif type(node) is nodes.Apply and node.op in (Op.IN, Op.NOT_IN):
        (key, container), is_index = operands, False
    else:
        return None
    keys = key.entries() if type(key) is Pile else key if type(key) in (list, tuple) else ()
    is_key = are_labels(keys) or (key is named.key and type(key) in (Label, LabelTable))
    if not is_key or (type(container) is list and not is_index):
        return None
    return None if (table := as_table(container, named.key)) is None else (container, table)
