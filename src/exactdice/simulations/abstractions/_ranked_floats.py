"""`sorted`, `max` and `min` of uniform floats, in fewer runs than comparing them in pairs takes."""

from collections.abc import Sequence
from typing import Any

from exactdice.kernels.volumes import affine, order_statistics
from exactdice.simulations.abstractions._sources_of_floats import Space, form_of_draws, space_of
from exactdice.simulations.abstractions._uniform import Uniform
from exactdice.simulations.core import WHOLE, Abstraction, current


def ranked_floats(name: str, values: Sequence[Any]) -> Any:
    """The result of that function, or None unless these are different uniform floats."""
    run = current()
    if len(values) < 3 or not {Uniform}.issuperset(map(type, values)):
        return None
    if not all(map(run.settings.allows, (Abstraction.VOLUMES, Abstraction.ORDER_STATISTICS))):
        return None
    if len({frozenset(x.terms.items()) for x in values}) < len(values):
        return None
    if (ranked := _order_statistics(values)) is not None:
        return ranked if name == "sorted" else ranked[-(name == "max")]
    if name == "sorted":
        return None
    space, sign = space_of(draw for x in values for draw in x.terms), 1 if name == "max" else -1
    forms = [form_of_draws(x.terms, x.offset) for x in values]
    return values[
        space.decide([affine((sign, a), (-sign, b)) for b in forms if b is not a] for a in forms)
    ]


def _order_statistics(values: Sequence[Uniform]) -> list[Uniform] | None:
    """Independent like draws in order, on the guess that they are not read again."""
    site = current().site_here().aspect(Uniform)
    draws = [alone for x in values if (alone := x.alone())]
    if site.level is WHOLE or len({draw for draw, _ in draws}) < len(values):
        return None
    pairs = zip(draws, values, strict=True)
    laws = {(draw.low, draw.high, scale, x.offset, x.plain_type) for (draw, scale), x in pairs}
    low, high, scale, offset, kind = laws.pop()
    if laws or (low, high) != (0, 1) or scale < 0:
        return None
    for draw, _ in draws:
        draw.require_kept()
        draw.spent = site
    return [Uniform({x: scale}, offset, kind) for x in Space(order_statistics(len(values))).members]
