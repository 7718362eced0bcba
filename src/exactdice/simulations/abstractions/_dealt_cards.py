"""`Dealt`: a card that has been popped from a pile, and that is read only as part of a hand."""

from collections.abc import Callable, Hashable
from typing import NoReturn

from exactdice.simulations.abstractions._cards import Card, possible_values
from exactdice.simulations.abstractions._drawn_labels import Avoiding
from exactdice.simulations.abstractions._lazy import Lazy, is_lazy
from exactdice.simulations.core import WHOLE, Abstraction, Site, current
from exactdice.simulations.snapshots import Freezer, Thawer


class Dealt(Lazy):
    """A comprehension over a list of these reads them as a pile. Any other use refines `site`."""

    is_partial = True
    can_change = True

    def __init__(self, card: Card, site: Site) -> None:
        self.card, self.site = card, site

    @property
    def plain_type(self) -> type:  # type: ignore[override]
        self.plain()

    def plain(self) -> NoReturn:
        self.site.keep(WHOLE)

    def can_be_hidden(self) -> bool:
        return False

    def frozen(self, freezer: Freezer, site: Site) -> Hashable:
        if self.card.stock is None:
            self.plain()
        return _thawed, freezer.value(self.card, site), self.site

    def __hash__(self) -> int:
        self.plain()


def _thawed(thawer: Thawer, card: Hashable, site: Site) -> Dealt:
    return Dealt(thawer.one(card), site)


def dealing_site(entries: Callable[[], list[object]]) -> Site | None:
    """The site of the `pop` that is running, if its card may be left undecided."""
    run = current()
    if run.atomic or not run.settings.allows(Abstraction.DEFERRED_CELLS):
        return None
    site = run.site_here().aspect(Dealt)
    if site.level is WHOLE or not run.settings.allows(Abstraction.PROJECTION):
        return None
    # No lazy value stands for None, or for another lazy value.
    values = possible_values(entries())
    return None if any(x is None or is_lazy(x) or type(x) is Avoiding for x in values) else site
