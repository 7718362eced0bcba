"""Rules that read sorted positions among identical dice."""

from collections.abc import Sequence

from exactdice.arithmetic import multisets
from exactdice.dice.pools._parts import Pools, Rolls
from exactdice.dice.pools.methods import identical
from exactdice.dice.pools.rules._views import Reading
from exactdice.dice.shared import Weights, require_order, without_zeros
from exactdice.kernels.finite import two_positions
from exactdice.limits import require_states


def is_position(reading: Reading) -> bool:
    """Whether a reading is the face of one die, by its position in the roll of a pool."""
    view = reading.views[0]
    single = reading.kind == "lowest" and view.operator == "window" and view.most == 1
    return single and view.inner[0].operator == "pool"


def two_ends(readings: Sequence[Reading], pools: Pools) -> tuple[Rolls, int, int] | None:
    """For two positions far apart among identical dice: those, and how many lie under and over."""
    if len(readings) != 2 or not all(map(is_position, readings)):
        return None
    first, second = (reading.views[0] for reading in readings)
    rolls = identical(pools[first.inner[0].detail]) if first.inner == second.inner else None
    high, bottom = sorted([first.detail[0], second.detail[0]])
    if rolls is None or (rolls.size - bottom) * (high + 1) > (bottom - high + 1) ** 2:
        return None
    return rolls, rolls.size - 1 - bottom, high


def of_two_positions(rolls: Rolls, low: int, high: int, *, swap: bool) -> Weights:
    """The joint weights of the readings of `two_ends`: the lower first, unless they `swap`."""
    of, total, ring = rolls.die._all_weights().in_lowest_terms()
    faces = require_order(of)
    require_states(multisets(len(faces), 2), "what this rule reads", "Read less of the roll")
    joint = two_positions([of[face] for face in faces], rolls.size, low, high, ring)
    step = -1 if swap else 1
    pairs = {((faces[s],), (faces[t],))[::step]: weight for (s, t), weight in joint.items()}
    return without_zeros(pairs, ring.power(total, rolls.size), ring)
