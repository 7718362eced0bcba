"""`Opaque`: the result of an operation that cannot raise, and whose value has not been needed.

So `print(total / n)` keeps no more in the states than the game does.
"""

from collections.abc import Callable, Hashable, Iterable
from functools import partial
from numbers import Number
from typing import Any, NoReturn

from exactdice.simulations.abstractions._lazy import Lazy, example_of
from exactdice.simulations.abstractions._marked import marking
from exactdice.simulations.abstractions._unknowns import Unknown
from exactdice.simulations.core import WHOLE, Abstraction, Site, current, keep_whole
from exactdice.simulations.snapshots import Freezer, is_numpy_scalar


class Opaque(Lazy):
    """`sites` are those of the instructions that have put it off."""

    is_partial = True

    def __init__(self, plain_type: type, sites: frozenset[Site]) -> None:
        self.plain_type, self.sites = plain_type, sites

    def plain(self) -> NoReturn:
        keep_whole(self.sites)

    def example(self) -> object:
        kind: Any = self.plain_type
        if kind is str:
            return ""
        return kind(1) if issubclass(kind, Number) or is_numpy_scalar(kind) else self.plain()

    def attribute(self, name: str) -> object:
        if self.plain_type is str and name in TOTAL_METHODS:
            return partial(_likewise, self, name)
        return super().attribute(name)

    def frozen(self, freezer: Freezer, site: Site) -> Hashable:
        return _thawed, self.plain_type, self.sites


TOTAL_METHODS = """capitalize center ljust lower lstrip replace rjust rstrip strip title upper
zfill""".split()  # noqa: SIM905


def _likewise(text: Opaque, name: str, /, *arguments: object) -> Opaque:
    getattr("", name)(*map(example_of, arguments))
    return text


def _thawed(thawer: object, plain_type: type, sites: frozenset[Site]) -> Opaque:
    return Opaque(plain_type, sites)


def opaque_site() -> Site | None:
    """The site of the instruction that is running, if it may put off its work."""
    run = current()
    site = run.site_here().aspect(Opaque)
    return site if site.level is not WHOLE and run.settings.allows(Abstraction.OPAQUE) else None


def put_off(plain_type: type, site: Site, parts: Iterable[object]) -> Lazy:
    """What stands for a value that is made from these parts."""
    sites = {site}
    for part in parts:
        if isinstance(part, Unknown):
            return part.derived()
        if isinstance(part, Opaque):
            sites |= part.sites
    return Opaque(plain_type, frozenset(sites))


def as_text(function: Callable[..., object], *arguments: object, **options: object) -> object:
    """Call a function that only makes text. Lazy values are left out of it, if there are any."""
    run = current()
    if run.keeps_text():
        return marking(function, *arguments, **options)
    if (outer := run.hidden) is not None or (site := opaque_site()) is None:
        return function(*arguments, **options)
    hidden: list[object] = []
    run.hidden = hidden
    try:
        text = function(*arguments, **options)
    finally:
        run.hidden = outer
    return put_off(str, site, hidden) if hidden else text
