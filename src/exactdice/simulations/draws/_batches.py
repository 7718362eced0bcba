"""A call that makes many independent draws at once, taken apart into its size and one draw."""

from collections.abc import Callable
from typing import NamedTuple

from exactdice.simulations.abstractions import for_library
from exactdice.simulations.draws._dealers import Drew

_SIZE_AT = {
    **dict.fromkeys(["random", "random_sample", "ranf"], 0),
    **dict.fromkeys(["choice", "geometric"], 1),
    **dict.fromkeys(["integers", "randint", "random_integers", "uniform"], 2),
    **dict.fromkeys(["binomial", "negative_binomial", "multinomial"], 2),
    "hypergeometric": 3,
}


class Batch(NamedTuple):
    shape: tuple[int, ...]
    draw: Callable[[tuple[int, ...]], object]
    """The same draw with another shape."""
    is_list: bool = False
    is_summed: bool = False
    """Whether the call gives only the total of its draws."""


def batch_of(drew: Drew) -> Batch | None:
    """None for a single draw, and for draws that depend on each other."""
    name, model = drew.draw.__name__, drew.draw.model
    arguments, options = list(drew.arguments), dict(drew.options)
    if name == "choices" and type(count := options.pop("k", None)) is int and count > 1:
        return Batch((count,), lambda _: model(*arguments, **options)[0], True)  # type: ignore[index]
    if name == "rand":
        shape = _shape(tuple(arguments))
        return Batch(shape, lambda rest: model(*rest)) if shape else None
    if (place := _SIZE_AT.get(name, drew.draw.size_at)) is None:
        return None
    if arguments[place:]:
        size, before, after = arguments[place], arguments[:place], arguments[place + 1 :]

        def draw(rest: tuple[int, ...]) -> object:
            return model(*before, rest or None, *after, **options)

    else:
        size, after = options.pop("size", None), []

        def draw(rest: tuple[int, ...]) -> object:
            return model(*arguments, size=rest or None, **options)

    if size is None and name in ("binomial", "multinomial"):
        count, *others = arguments[:2] or [options.pop("n", None)]
        shape = _shape(count) if type(count) is int else ()
        return (
            Batch(shape, lambda _: model(1, *others, **options), is_summed=True) if shape else None
        )
    replaces = name != "choice" or options.get("replace", next(iter(after), True))
    return Batch(shape, draw) if replaces and (shape := _shape(size)) else None


def _shape(size: object) -> tuple[int, ...]:
    parts = for_library(list(size) if isinstance(size, (tuple, list)) else [size])
    is_shape = all(hasattr(part, "__index__") and part > 0 for part in parts)
    return tuple(map(int, parts)) if is_shape and max(parts, default=0) > 1 else ()
