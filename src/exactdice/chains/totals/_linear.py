"""`Linear`: the part of a result that depends on a chain's counts."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from exactdice.arithmetic import Exact, Record, is_formula, is_number, to_rational
from exactdice.models import Reward


class Linear(Record):
    """constant + scales[0] x count 0 + scales[1] x count 1 + ..., where a count is a run's total.

    An edge's reward is a tuple of what it adds to each count. Anything else is added to count 0.

    >>> Linear(1, (0, 2)).gain((5, 3))
    6
    """

    __slots__ = ("constant", "scales")

    def __init__(self, constant: Exact, scales: Sequence[Exact]) -> None:
        size = max((place + 1 for place, scale in enumerate(scales) if scale != 0), default=0)
        self.constant: Any = _plain(constant)
        self.scales: tuple[Any, ...] = tuple(map(_plain, scales[:size]))

    def gain(self, reward: Reward) -> Any:
        """What an edge with this reward adds."""
        if type(reward) is tuple:
            return sum([scale * count for scale, count in zip(self.scales, reward, strict=False)])
        if not self.scales or self.scales[0] == 0:
            return 0
        return reward if self.scales[0] == 1 else reward * self.scales[0]

    def plus(self, other: "Linear") -> "Linear":
        short, long = sorted([self.scales, other.scales], key=len)
        scales = [a + b for a, b in zip(short, long, strict=False)] + list(long[len(short) :])
        return Linear(self.constant + other.constant, scales)

    def times(self, factor: Exact) -> "Linear":
        return Linear(self.constant * factor, [scale * factor for scale in self.scales])

    def __reduce__(self) -> tuple[Any, ...]:
        return Linear, (self.constant, self.scales)

    def __repr__(self) -> str:
        return f"Linear({self.constant!r}, {self.scales!r})"


def _plain(number: Exact) -> Any:
    return number if is_formula(number) else to_rational(number, "a part of a count")


def is_numeric(value: object) -> bool:
    return type(value) is Linear or is_number(value) or is_formula(value)


def as_linear(value: Any) -> Linear:
    return value if type(value) is Linear else Linear(value, ())


def linear_parts(value: object) -> Iterator[Linear]:
    """The parts of a result that are `Linear`, however deep in tuples."""
    if type(value) is Linear:
        yield value
    elif isinstance(value, tuple):
        for part in value:
            yield from linear_parts(part)


def filled(value: Any, fill: Callable[[Linear], object]) -> Any:
    """A result with `fill(part)` for each part that is `Linear`."""
    if isinstance(value, tuple):
        return getattr(value, "_make", tuple)([filled(part, fill) for part in value])
    return fill(value) if type(value) is Linear else value
