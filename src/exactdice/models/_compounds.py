"""Compound sums: a draw for each unit of a register, made when the register gains that unit.

X[1] + ... + X[a + b] = (X[1] + ... + X[a]) + (X[a + 1] + ... + X[a + b]), so the sum is a twin of
the register, which gains a draw wherever the register gains 1.
"""

import itertools
import math
from collections.abc import Hashable, Iterator, Sequence
from typing import Any, NamedTuple

from exactdice.arithmetic import INTEGERS
from exactdice.kernels.finite import convolution_power
from exactdice.models._registers import RegisterMove, Update


class Compound(NamedTuple):
    """In an update, the sum of as many draws as a register says. Each `use` has its own draws."""

    register: int
    law: tuple[tuple[int, int], ...]
    """(value, weight) pairs."""
    use: Hashable


class NoTwinError(Exception):
    """The register of this use may fall, is scaled, or would give its draws to two sums."""

    def __init__(self, use: Hashable) -> None:
        self.use = use


def with_compounds_drawn(moves: Sequence[RegisterMove | None]) -> list[RegisterMove | None]:
    """The same chain, with plain registers in place of each `Compound`.

    >>> gain = RegisterMove([(2, 1, ((1, ()),))], 1, INTEGERS)
    >>> total = Compound(0, ((5, 1), (7, 2)), "a")
    >>> use = RegisterMove([(3, 1, ((0, ((total, 1),)),))], 1, INTEGERS)
    >>> _, gain, use, _ = with_compounds_drawn([None, gain, use, None])
    >>> gain.edges, use.edges
    ([(2, 1, ((1, ()), (5, ()))), (2, 2, ((1, ()), (7, ())))], [(3, 1, ((0, ((1, 1),)),))])
    """
    sources: list[list[tuple[int, Update]]] = [[] for _ in moves]
    waiting: list[tuple[int, Compound]] = []
    for node, move in enumerate(moves):
        for target, _, update in move.edges if move else ():
            sources[target].append((node, update))
            waiting += [(node, x) for x in _compounds_in(update)]
    twins: list[dict[Compound, int]] = [{} for _ in moves]
    for node, compound in waiting:  # The list grows as it is read.
        if compound not in twins[node]:
            twins[node][compound] = len(sources[node][0][1]) + len(twins[node])
            for source, update in sources[node]:
                waiting += [(source, x) for x in _carried(update, compound)]
    return [move and _drawn(move, twins[node], twins) for node, move in enumerate(moves)]


def _compounds_in(update: Any) -> Iterator[Compound]:
    return iter({x: None for _, terms in update for x, _ in terms if type(x) is Compound})


def _carried(update: Update, compound: Compound) -> list[Compound]:
    gain, terms = update[compound.register]
    if gain < 0 or gain % 1 or any(type(x) is not int or scale != 1 for x, scale in terms):
        raise NoTwinError(compound.use)
    return [compound._replace(register=register) for register, _ in terms]


def _drawn(
    move: RegisterMove, own: dict[Any, int], twins: Sequence[dict[Compound, int]]
) -> RegisterMove:
    edges: list[tuple[int, Any, int, Update]] = []
    for target, weight, update in move.edges:
        carried = [_carried(update, compound) for compound in twins[target]]
        used = [*_compounds_in(update), *itertools.chain(*carried)]
        for compound in used:
            if used.count(compound) > 1:
                raise NoTwinError(compound.use)
        plain = [(c, tuple([(own.get(x, x), s) for x, s in terms])) for c, terms in update]
        laws: list[Any] = [
            convolution_power(dict(x.law), int(gain), INTEGERS) if gain else {0: 1}
            for x in twins[target]
            for gain in [update[x.register][0]]
        ]
        total = math.prod(sum(law.values()) for law in laws)
        for values in itertools.product(*laws):
            more = [
                (c, tuple([(own[x], 1) for x in xs])) for c, xs in zip(values, carried, strict=True)
            ]
            ways = math.prod(law[value] for law, value in zip(laws, values, strict=True))
            edges.append((target, weight * ways, total, (*plain, *more)))
    common = math.lcm(*(total for _, _, total, _ in edges))
    scaled = [(target, weight * (common // total), x) for target, weight, total, x in edges]
    return RegisterMove(scaled, move.total * common, move.ring)
