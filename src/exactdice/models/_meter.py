"""The memory that an exploration holds, estimated from a look at it now and then."""

from collections.abc import Iterable

from exactdice.dice import Die, die_weights
from exactdice.limits import object_bytes, require_memory, table_bytes

# An edge is charged for its place in the model and in the one equation that a question makes of it.
_STATE_BYTES, _EDGE_BYTES = 260, 64
# States that have doubled in size this often in a row are taken to double 12 times more.
_RUN_OF_DOUBLINGS, _DOUBLINGS_AHEAD = 3, 12


class Meter:
    """A running estimate in bytes, `size`, which is held to the limit on memory."""

    def __init__(self, what: str, remedy: str) -> None:
        self._what, self._remedy = what, remedy
        self.size = self._states = self._edges = self._state_bytes = self._doublings = 0
        self._dice: set[int] = set()

    def add_rewards(self, rewards: Iterable[object]) -> None:
        for reward in rewards:
            self.size += _EDGE_BYTES
            if type(reward) is int:
                self.size += reward.bit_length() // 7
            elif type(reward) is not Die:
                self.size += object_bytes(reward) if reward else 0
            elif id(reward) not in self._dice:
                self._dice.add(id(reward))
                weights, total, ring = die_weights(reward)
                self.size += 2 * table_bytes(len(weights) + 2, ring.bits(total))
        require_memory(self.size, self._what, self._remedy)

    def look(self, states: int, edges: int, last_state: object, weight_bits: int) -> None:
        """Charge for what has come since the last look, as if it were all like the last of it."""
        size = object_bytes(last_state)
        self.size += (states - self._states) * (_STATE_BYTES + 2 * size)
        self.size += (edges - self._edges) * (_EDGE_BYTES + weight_bits // 16)
        if states > self._states:
            self._doublings = self._doublings + 1 if 10 * size > 19 * self._state_bytes else 0
        self._states, self._edges, self._state_bytes = states, edges, size
        require_memory(self.size, self._what, self._remedy)
        if self._doublings >= _RUN_OF_DOUBLINGS:
            # Such states would take hours to compute long before they filled the memory.
            what = f"{self._what}, whose states keep doubling in size,"
            require_memory(size << _DOUBLINGS_AHEAD, what, self._remedy)
