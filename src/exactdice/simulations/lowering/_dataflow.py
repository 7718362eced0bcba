"""What is known of a program without running it: bound and live registers, and tail calls.

Sets of registers are bit masks. Both analyses iterate over the flow graph to a fixed point, with an
edge from each node to its handler.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from exactdice.simulations.lowering._nodes import (
    Advance,
    Apply,
    CheckBound,
    Close,
    Code,
    Copy,
    Invoke,
    Jump,
    LikePasses,
    LoadCell,
    NewCell,
    Node,
    Op,
    Return,
    StoreCell,
    Unbind,
)


class TailCall(NamedTuple):
    """A call whose result is returned at once: as it is, plus `addend`, or not at all."""

    addend: int | None = None
    dropped: bool = False


def _mask(*registers: int | None) -> int:
    mask = 0
    for register in registers:
        if register is not None:
            mask |= 1 << register
    return mask


def registers_in(mask: int) -> list[int]:
    return [register for register in range(mask.bit_length()) if mask >> register & 1]


def _edges(node: Node, pc: int, written: int) -> list[tuple[int, int]]:
    """Each successor, with the registers that are written on the way to it."""
    on_jump = written if type(node) is LikePasses else 0
    edges = [(target.pc, on_jump) for target in node.jumps()]
    if node.falls_through:
        edges.append((pc + 1, 0 if on_jump else written))
    if node.handler is not None:
        edges.append((node.handler.start.pc, _mask(node.handler.target)))
    return edges


class Liveness:
    """`before[pc]` has the registers that may be read from a node on, before they are written."""

    def __init__(
        self, code: Code, reads: Callable[[Node], int], writes: Callable[[Node], int]
    ) -> None:
        self._nodes = nodes = code.nodes
        self._edges = [_edges(node, pc, writes(node)) for pc, node in enumerate(nodes)]
        self.before = before = list(map(reads, nodes))
        changed = True
        while changed:
            changed = False
            for pc in reversed(range(len(nodes))):
                if (live := before[pc] | self.after(pc)) != before[pc]:
                    before[pc], changed = live, True

    def at(self, pc: int, is_waiting: bool) -> int:
        return self.after(pc) if is_waiting else self.before[pc]

    def after(self, pc: int) -> int:
        """What is live while a node waits for a call or a generator."""
        live = 0
        for successor, written in self._edges[pc]:
            live |= self.before[successor] & ~written
        return live


@lru_cache(maxsize=256)
def live_registers(code: Code) -> Liveness:
    fixed = _mask(*code.constants, *code.globals)
    return Liveness(code, lambda node: _mask(*node.reads()) & ~fixed, lambda x: _mask(x.target))


@lru_cache(maxsize=256)
def live_contents(code: Code) -> Liveness:
    """The cells whose values this code may read, or may hand to a function that it makes."""

    def reads(node: Node) -> int:
        if isinstance(node, StoreCell):
            return _mask(node.cell) if node.source is None else 0
        return _mask(*node.reads()) if isinstance(node, (LoadCell, Close)) else 0

    def writes(node: Node) -> int:
        if isinstance(node, StoreCell):
            return _mask(node.cell)
        return _mask(node.target) if isinstance(node, NewCell) else 0

    return Liveness(code, reads, writes)


def needless_checks(code: Code) -> set[int]:
    """The `CheckBound` nodes whose variable has a value on every path to them."""
    nodes, everything = code.nodes, -1
    bound = [everything] * len(nodes)
    bound[0], waiting = (1 << code.given) - 1, [0]
    seen = {0}
    while waiting:
        node = nodes[pc := waiting.pop()]
        unbound = _mask(node.target) if type(node) is Unbind else 0
        written = _mask(node.source if isinstance(node, CheckBound) else node.target)
        for successor, gained in _edges(node, pc, written):
            known = bound[successor] & (bound[pc] | gained) & ~unbound
            if known != bound[successor] or successor not in seen:
                bound[successor] = known
                seen.add(successor)
                waiting.append(successor)
    checks = ((pc, node) for pc, node in enumerate(nodes) if isinstance(node, CheckBound))
    return {pc for pc, node in checks if bound[pc] >> node.source & 1}


def tail_of(code: Code, pc: int) -> TailCall | None:
    """What is left to do after the node at `pc`, if that is only to return its result."""
    call = code.nodes[pc]
    if not isinstance(call, Invoke) or call.handler is not None or code.is_generator:
        return None
    result, addend, written = call.target, None, {call.target}
    pc += 1
    while (node := code.nodes[pc]).handler is None and not isinstance(node, Advance):
        pc += 1
        match node:
            case Jump(to) if to.pc >= pc:
                pc = to.pc
            case Copy(source) if source == result:
                result = node.target
            case Apply(Op.ADD, operands) if addend is None and operands.count(result) == 1:
                (addend,) = set(operands) - {result}
                if addend in written:
                    return None
                result = node.target
            case Return(source) if source == result:
                return TailCall(addend)
            case Return(source) if addend is None and code.constants.get(source, ...) is None:
                return TailCall(dropped=True)
            case _:
                return None
        written.add(result)
    return None
