"""`Count`: a number of which the states keep only a part. The rest becomes a reward."""

import math
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any, NamedTuple, NoReturn

from exactdice.functions import Comparison, Oracle, SymbolicInt
from exactdice.simulations._run import current
from exactdice.simulations.values._reals import Real, exact_number
from exactdice.simulations.values._sites import (
    SUMMARY,
    Site,
    keep_further,
    keep_residue,
    keep_whole,
)
from exactdice.simulations.values._unknown import (
    Lazy,
    Unknown,
)


class Register(NamedTuple):
    """What a state knows of the part of a count that it leaves out."""

    number: int
    step: int
    """The part is a multiple of this. With 0 it need not be whole."""
    rising: bool
    """Whether the part is known to be 0 or more."""
    sites: frozenset[Site]
    """The sites that left it out."""


class _Kept(Oracle):
    """What the states keep of the counts. Where that is too little, they start again with more."""

    def holds(self, test: Comparison, number: "Count") -> bool:
        upward = {scale > 0 for scale in number.terms.values()}
        if len(upward) > 1:
            run = current()
            run.gap = run.gap or Gap(number)
            return test(run.gap.sign(number), 0)
        direction = 1 if upward.pop() else -1
        if direction * number.constant > 0 and all(register.rising for register in number.terms):
            return test(direction, 0)
        least = min(abs(scale) for scale in number.terms.values())
        return keep_further(number.sites(), Fraction(max(-direction * number.constant, 0), least))

    def remainder(self, number: "Count", divisor: int | Fraction) -> Any:
        for register, scale in number.terms.items():
            if not register.step:
                number.plain()
            if scale * register.step % divisor:
                keep_residue(register.sites, abs(Fraction(divisor, scale).numerator))
        return number.constant % divisor

    def value(self, number: "Count", deed: str) -> NoReturn:
        number.plain()


_KEPT = _Kept()


class Count(SymbolicInt, Lazy):
    """The symbolic integer of a simulation. Its variables are registers, and floats are exact."""

    __slots__ = ()
    __hash__ = SymbolicInt.__hash__

    def sites(self) -> frozenset[Site]:
        return frozenset().union(*(register.sites for register in self.terms))

    def plain(self, *_: object) -> NoReturn:
        keep_whole(self.sites(), misuse=True)

    def _operand(self, other: Any) -> Any:
        if type(other) is Real or type(other) is float:
            return None if (number := exact_number(other)) is None else (number, {}, float)
        return super()._operand(other)

    def _foreign(self, operation: Callable[[Any, Any], Any], other: Any) -> Any:
        passed_on = other is None or type(other) is str or issubclass(type(other), Unknown)
        return NotImplemented if passed_on else self.plain()

    def _number(self, value: Any, kind: type) -> Any:
        return Real(value) if kind is float else kind(value)

    def _rounds(self, operand: Any) -> bool:
        return False

    def _as_float(self, exact: Any) -> Any:
        return count(exact.constant, exact.terms, float) if type(exact) is Count else Real(exact)


def count(constant: Any, terms: Mapping[Register, Any], kind: type = int) -> Count:
    return Count(_KEPT, constant, terms, kind)


class Gap:
    """A difference of counts on which the last steps of a run branch.

    Each branch is run with no chance of its own. The back end finds the law of the difference.
    """

    def __init__(self, count: Count) -> None:
        self.terms, self.sites = count.terms, count.sites()
        self.first_choice = current().made
        self.signs: dict[Any, int] = {}
        """For each cut that this run has met, the sign of the difference minus the cut."""

    def give_up(self) -> NoReturn:
        keep_whole(self.sites)

    def sign(self, count: Count) -> int:
        flip = 1 if count.terms == self.terms else -1
        if {register: flip * scale for register, scale in count.terms.items()} != self.terms:
            keep_whole(self.sites | count.sites())
        cut = -flip * count.constant
        if cut not in self.signs:
            if len(self.signs) > 5:
                self.give_up()
            run = current()
            run.gap = None
            self.signs[cut] = run.branch(3) - 1
            run.gap = self
        return flip * self.signs[cut]


def split(value: Any, site: Site, counted: bool, number: int) -> tuple[Any, Register, Count] | None:
    """A number as (the part to keep, a new register, that register's value), or None to keep it."""
    old: Mapping[Register, Any] = value.terms if type(value) is Count else {}
    kept = total = value.constant if old else exact_number(value)
    step, rising, sites = 0, True, frozenset[Site]()
    for register, scale in old.items():
        step = math.gcd(step, int(scale * register.step))
        rising, sites = rising and register.rising and scale > 0, sites | register.sites
    floor = site.threshold
    if counted and (floor is None or total >= floor):
        whole = value.__class__ is not float and type(total) is int
        kept = (floor or 0) + ((total - (floor or 0)) % site.modulus if whole else 0)
        step, rising, sites = (
            math.gcd(step, site.modulus),
            rising and floor is not None,
            sites | {site},
        )
    elif not old:
        return None
    elif counted and site in sites:
        keep_whole([site])  # It has fallen back from where its size was not kept.
    kind = value.__class__ if value.__class__ in (float, Fraction) else int
    new = Register(number, step if kind is int else 0, rising, sites)
    return kept, new, count(total - kept, old, kind)


def group_of(value: Any, site: Site) -> frozenset[Site] | None:
    """The group of counts that a number belongs to, unless that is now kept whole."""
    sites = [site, *(value.sites() if type(value) is Count else ())]
    group = next((own.group for own in sites if own.group), None)
    return group if group and all(own.level == SUMMARY for own in group) else None


def shared_part(value: Any, group: frozenset[Site], number: int) -> tuple[Register, Count] | None:
    """The register that a group's counts share, and its value, given the first of them."""
    total, old = (value.constant, value.terms) if type(value) is Count else (value, {})
    if type(total) is not int or any(r.sites != group or scale != 1 for r, scale in old.items()):
        return None
    step = math.lcm(*(site.modulus for site in group))
    shift = max(total - max(site.threshold for site in group), 0) // step * step
    return (Register(number, step, True, group), count(shift, old)) if shift or old else None
