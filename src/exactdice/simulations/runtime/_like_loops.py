"""A `for` statement whose passes are independent, and change only one variable, its sink."""

from typing import Any

from exactdice.simulations.abstractions import (
    CountedRange,
    Pile,
    are_atoms,
    draws_in,
    plain_type_of,
    possible_values,
    whole_total,
)
from exactdice.simulations.core import WHOLE, Abstraction
from exactdice.simulations.draws import LONGEST_LIST
from exactdice.simulations.lowering import nodes
from exactdice.simulations.runtime._like_passes import PassLaws, like_passes
from exactdice.simulations.runtime._machine import Machine

_LONG_LOOP = 2000


def like_loop(machine: Machine, like: nodes.LikePasses, read: list[int]) -> object:
    """What it adds to its sink, or the list that takes the sink's place. None if it must be run."""
    values, site = machine.frames[-1].values, machine.site_here()
    if site.level is WHOLE or machine.searching or like.sink is None:
        return None
    if machine.gap is not None or not machine.settings.allows(Abstraction.PILES):
        return None
    sink, source = values[like.sink], values[like.source]
    if like.use is nodes.SinkUse.ADDS:
        return _added(machine, like, read, source) if plain_type_of(sink) is int else None
    if not machine.can_stop() or id(sink) in machine.heap.kept:
        return None
    items: object = None
    if like.use is nodes.SinkUse.APPENDS:
        if type(sink) is list and not sink and type(source) in (range, list, tuple, str):
            items = like_passes(machine, like, read)
    elif _is_exchangeable(sink) and type(source) is range and source == range(len(sink)):
        items = PassLaws(machine, like, read).over_cells(sink.slots if type(sink) is Pile else sink)
    if items is not None:
        machine.replaced[id(sink)] = sink, items
    return items


def _added(machine: Machine, like: nodes.LikePasses, read: list[int], source: Any) -> object:
    kind: type = type(source)
    if (is_counted := kind is CountedRange) or (kind is range and like.repeats):
        if not like.repeats or not (
            is_counted or (source[_LONG_LOOP:] and not source[LONGEST_LIST:])
        ):
            return None
        length = source.length if is_counted else len(source)
        return PassLaws(machine, like, read).counted(length).answer("sum", (), {})
    if type(source) is Pile and source.shuffled and draws_in(source.slots):
        return None  # Its passes merge as they go.
    if type(items := like_passes(machine, like, read)) is not Pile:
        return None
    if not {int}.issuperset(map(type, possible_values(items.entries()))):
        machine.site_here().keep(WHOLE)
    return whole_total(items, machine.site_here().aspect(sum))


def _is_exchangeable(cells: Any) -> bool:
    """Whether it is a list of which every order is as likely."""
    if type(cells) is Pile:
        return cells.shuffled and are_atoms(cells.slots)
    is_plain = type(cells) is list and bool(cells[1:]) and are_atoms(cells)
    return is_plain and all(x is cells[0] for x in cells)
