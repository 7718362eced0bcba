"""The way back from a result to the chain that it came from, for showing the working."""

from collections.abc import Hashable, Mapping
from typing import NamedTuple, TypeVar, cast

from exactdice.dice import Distribution, note_origin, noted_origin
from exactdice.models import Conditioned, Model

_Result = TypeVar("_Result", bound=Distribution)


class Origin(NamedTuple):
    """A question about a chain."""

    model: Model
    """The chain before any conditioning."""
    given: frozenset[int] | None
    """The final nodes of the runs that count, or None if all do."""
    steps: bool | None = None
    """True for the number of steps, False for the total reward, and None for the ending."""
    outcomes: Mapping[int, Hashable] | None = None
    """The result at each final node, where it is not that node's state."""


def origin_in(
    chain: Model, steps: bool | None = None, outcomes: Mapping[int, Hashable] | None = None
) -> Origin:
    if isinstance(chain, Conditioned):
        return Origin(chain.base, chain.kept, steps, outcomes)
    return Origin(chain, None, steps, outcomes)


def origin_of_result(result: Distribution) -> Origin | None:
    """The note that `traced` left, if any."""
    return cast("Origin | None", noted_origin(result))


def traced(result: _Result, origin: Origin) -> _Result:
    """A distribution that has just been made, with a note of where it came from."""
    note_origin(result, origin)
    return result
