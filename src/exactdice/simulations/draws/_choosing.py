"""The ideal draws that every generator has in some form."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

from exactdice.arithmetic import is_formula
from exactdice.kernels.finite import whole_weights
from exactdice.limits import require_states
from exactdice.simulations.abstractions import (
    Drifted,
    Pile,
    are_atoms,
    chance_of,
    draw_of,
    for_library,
    is_lazy,
    lazy_integer,
    new_label,
    scalarset_of,
    tagged,
    take,
    uniform_draw,
)
from exactdice.simulations.core import WHOLE, Abstraction, Refusal, current, not_covered
from exactdice.simulations.draws._dealers import note

LONGEST_LIST = 20_000
_FEW, _FEW_FACES = 1000, 100


def require_few(count: int) -> None:
    if count > LONGEST_LIST:
        raise Refusal(
            f"{count:,} values are drawn at once",
            "Write one trial as a function, or as the body of a loop",
        )


def size_of(values: Any) -> int:
    """The length of a population, which is held to the limit on states."""
    is_range = type(values) is range and bool(values)
    size: int = (values[-1] - values[0]) // values.step + 1 if is_range else len(values)
    if size > _FEW:
        require_states(size, f"the draw at {current().place()}", "Draw from fewer values")
    return size


def one_of(name: str, values: Any) -> Any:
    """An item of a sequence that is not empty, each place being as likely."""
    run = current()
    if run.draws is not None:
        note(name, list(values) if type(values) is str else values)
    if type(values) is Pile:
        values = values.contents()
    return fair_draw(values)


def fair_draw(values: Any) -> Any:
    run, size = current(), size_of(values)
    if scalarset := scalarset_of(values):
        run.branch(1)  # Loops stop as after any draw.
        return new_label(scalarset)
    if size > 2 and run.takes_lazy_draw and _are_ints(values):
        site = run.site_here().aspect(size) if size > _FEW_FACES else None
        if site is None or site.level is not WHOLE:
            return lazy_integer(values[:], None, site)
    return values[run.pick(size)]


def _are_ints(values: Any) -> bool:
    kind = type(values)
    return kind is range or (kind in (list, tuple) and {int}.issuperset(map(type, values)))


def between(name: str, low: object, high: object) -> object:
    ends = [chance_of(end) for end in (low, high)]
    if None in ends or any(map(is_formula, ends)):
        for_library([low, high])
        raise not_covered("a uniform draw whose ends are not finite numbers", "Give it two numbers")
    if current().draws is not None:
        note(name, f"a float from {for_library(low)} to {for_library(high)}")
    first, last = ends
    return uniform_draw(first, last) if first != last else tagged(float(first), first)


def as_floats(value: Any) -> Any:
    """What a real generator is given in place of a chance or a list of them, to check the call."""
    if type(value) in (list, tuple, Pile):
        values = list(value)
        if any(not is_lazy(x) and is_formula(x) for x in values):
            return [1 / len(values)] * len(values)
        return list(map(as_floats, values))
    if type(value) is Drifted and (exact := chance_of(value)) is not None:
        return float(exact)
    return 0.5 if not is_lazy(value) and is_formula(value) else for_library(value)


def exact_weights(weights: Iterable[object]) -> list[Any]:
    """Weights that a real generator has accepted, as whole numbers or as formulas."""
    exact = [weight if type(weight) is int else chance_of(weight) for weight in weights]
    if any(map(is_formula, exact)):
        return exact
    if any(weight is None or weight < 0 for weight in exact):
        raise Refusal("a weight is negative, or is no finite number", "Give weights of 0 or more")
    return whole_weights(exact)


def odds(chance: object) -> list[Any]:
    """The weights of a success and of a failure."""
    exact = chance_of(chance)
    return exact_weights([exact, None if exact is None else 1 - exact])


def _is_lazy() -> bool:
    return current().settings.allows(Abstraction.PILES)


def with_replacement(values: Sequence[object], weights: Sequence[object], count: int) -> Any:
    """A list of independent draws."""
    require_few(count)
    if count > 1 and _is_lazy() and are_atoms(values):
        return Pile([draw_of(zip(values, weights, strict=True))] * count, shuffled=True)
    return [values[current().weighted(weights)] for _ in range(count)]


def without_replacement(values: Any, count: int) -> Any:
    size_of(values)
    entries = values.contents() if type(values) is Pile else list(values)
    if _is_lazy() and 0 < count < len(entries) and (scalarset := scalarset_of(entries)):
        return Pile([new_label(scalarset, x) for x in scalarset.sample(count)], shuffled=True)
    if not _is_lazy():
        return [take(entries) for _ in range(count)]
    pile = Pile(entries, shuffled=True)
    return pile if count == len(pile) else pile[:count]


def shuffle(values: Any) -> None:
    """A plain list cannot become a pile in place, so the run stops, and the next state has one."""
    note("shuffle", f"{len(values)} items")
    run = current()
    if type(values) is Pile:
        values.shuffle()
    elif type(values) is not list:  # Fisher and Yates's way, with whatever its items then do.
        for last in reversed(range(1, len(values))):
            other = run.pick(last + 1)
            values[last], values[other] = values[other], values[last]
    elif run.can_stop() and _is_lazy():
        run.replaced[id(values)] = values, Pile(list(values), shuffled=True)
    else:
        left = list(values)
        values[:] = [take(left) for _ in values]


def product_of(size: Any) -> int:
    """How many items an array of this `size` has. Whatever is no size is left to NumPy."""
    parts = size if type(size) in (tuple, list) else [size]
    return math.prod(int(x) for x in parts if hasattr(x, "__index__") and not hasattr(x, "__len__"))
