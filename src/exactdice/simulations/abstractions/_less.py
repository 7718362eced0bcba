"""How a state keeps less of a plain value, at a site that has not been found to need it all."""

from collections.abc import Hashable

from exactdice.simulations.abstractions._atoms import are_atoms
from exactdice.simulations.abstractions._cards import frozen_multiset
from exactdice.simulations.abstractions._drawn_labels import are_labels
from exactdice.simulations.abstractions._logs import can_be_logged, frozen_summary
from exactdice.simulations.abstractions._piles import Pile, thawed_pile
from exactdice.simulations.abstractions._splitting import frozen_float, frozen_number
from exactdice.simulations.abstractions._tapes import frozen_as_tape
from exactdice.simulations.core import MULTISET, SUMMARY, Abstraction, Site, current
from exactdice.simulations.snapshots import Freeze, Freezer, frozen_list


def _text(freezer: Freezer, value: str, site: Site) -> Hashable:
    is_summary = site.level is SUMMARY and current().settings.allows(Abstraction.LOGS)
    return frozen_summary(freezer, value, site) if is_summary else value


def _list(freezer: Freezer, value: list[object], site: Site) -> Hashable:
    allows = current().settings.allows
    if site.level is SUMMARY and allows(Abstraction.LOGS) and can_be_logged(value):
        return frozen_summary(freezer, value, site)
    is_bag = site.level is MULTISET and (are_atoms(value) or are_labels(value))
    if is_bag and len(value) > 1 and allows(Abstraction.PILES):
        freezer.see(value)
        return thawed_pile, frozen_multiset(freezer, value), False, site
    return frozen_list(freezer, value, site)


LESS: dict[type, Freeze] = {
    int: frozen_number,
    float: frozen_float,
    str: _text,
    list: _list,
    Pile: frozen_as_tape,
}
