"""Proved bounds on the chance of an ending, from only the likeliest states of a chain.

The chance of the start is moved along the edges in fixed point, always rounded down. So what has
arrived at the wanted ends is a lower bound, and 1 less what has arrived elsewhere is an upper one.
"""

from collections.abc import Callable
from fractions import Fraction
from heapq import heapify, heappop, heappush

from exactdice._progress import progress_bar
from exactdice.arithmetic import INTEGERS, Interval, enclosing, fraction
from exactdice.dice import open_order
from exactdice.errors import LimitError
from exactdice.limits import require_memory, state_limit, table_bytes
from exactdice.models import Model

_WANTED, _UNWANTED = -1, -2  # These stand for nodes in a row.
_SPARE_BITS = 96
# Work is counted in edges followed, and is allowed in proportion to the limit on states.
_VISIT_WORK, _STATE_WORK, _FIRST_TURN, _LONG_BITS = 4, 32, 2**12, 1024
_MOST_WORK = 16


class _Flow:
    """Moves the chance of the likeliest node to its successors, again and again."""

    def __init__(self, chain: Model, is_wanted: Callable[[int], bool], bits: int) -> None:
        self._chain, self._is_wanted, self.bits = chain, is_wanted, bits
        self.mass = {0: 1 << bits, _WANTED: 0, _UNWANTED: 0}
        self._rows: dict[int, dict[int, int]] = {}
        self._queue, self._queued = [(0, 0)], {0: bits + 1}  # By the length of each node's chance.
        self.work = self._entries = 0

    def run(self, until: int) -> None:
        mass, queue, queued, bits = self.mass, self._queue, self._queued, self.bits
        while queue and self.work < until:
            _, node = heappop(queue)
            if not queued.pop(node, 0):
                continue
            row = self._row(node)
            chance = mass.pop(node)
            self.work += _VISIT_WORK + len(row) * (1 + bits // _LONG_BITS)
            for target, share in row.items():
                mass[target] = now = mass.get(target, 0) + (chance * share >> bits)
                if target > 0 and (length := now.bit_length()) > queued.get(target, 0):
                    queued[target] = length
                    heappush(queue, (-length, target))
        size = self._chain.meter.size + 2 * table_bytes(self._entries + len(mass), bits)
        require_memory(size, "bounding this chance", "Ask for fewer digits")

    def _row(self, node: int) -> dict[int, int]:
        if node not in self._rows:
            self._rows[node] = self._left(node, self._read(node))
        return self._rows[node]

    def _read(self, node: int) -> dict[int, int]:
        self.work += _STATE_WORK
        weights = self._chain.row(node)
        if weights.ring is not INTEGERS:
            raise open_order()
        if not weights.of:
            return {_WANTED if self._is_wanted(node) else _UNWANTED: 1 << self.bits}
        total = sum(weights.integers().values())
        return {t: (weight << self.bits) // total for t, weight in weights.integers().items()}

    def _left(self, node: int, row: dict[int, int]) -> dict[int, int]:
        """Where the chain goes when it leaves the node. A row keeps its edges that round to 0."""
        self._entries += len(row)
        if node not in row:
            return row
        leaving = (1 << self.bits) - row.pop(node)
        if not row:
            return {_UNWANTED: 1 << self.bits}  # It never ends.
        return {target: (share << self.bits) // leaving for target, share in row.items()}

    def bounds(self) -> tuple[Fraction, Fraction]:
        one = 1 << self.bits
        return fraction(self.mass[_WANTED], one), fraction(one - self.mass[_UNWANTED], one)

    def width(self) -> Fraction:
        low, high = self.bounds()
        return high - low

    def is_blurred(self) -> bool:
        """Whether more has been rounded away than is still on its way."""
        moving = sum(chance for node, chance in self.mass.items() if node >= 0)
        return (1 << self.bits) - sum(self.mass.values()) > moving


class _Elimination(_Flow):
    """Visits each node once, and then bypasses it, as in Gaussian elimination.

    That solves a loop however slowly it is left, but the rows grow long where the front is wide.
    """

    def __init__(self, chain: Model, is_wanted: Callable[[int], bool], bits: int) -> None:
        super().__init__(chain, is_wanted, bits)
        self._turns: dict[int, int] = {}

    def _row(self, node: int) -> dict[int, int]:
        row, turns, bits = self._read(node), self._turns, self.bits
        gone = [(turns[target], target) for target in row if target in turns]
        heapify(gone)
        while gone:  # A bypassed node leads only to nodes that were bypassed later, or not yet.
            _, through = heappop(gone)
            chance, onward = row.pop(through), self._rows[through]
            self.work += _VISIT_WORK + len(onward) * (1 + bits // _LONG_BITS) // 2
            for target, share in onward.items():
                if target not in row and target in turns:
                    heappush(gone, (turns[target], target))
                row[target] = row.get(target, 0) + (chance * share >> bits)
        turns[node], self._rows[node] = len(turns), self._left(node, row)
        return self._rows[node]


def chance_bounds(chain: Model, is_wanted: Callable[[int], bool], digits: int) -> Interval:
    """Bounds on the chance of a final node that `is_wanted`, close to so many significant digits.

    The two methods take turns that double in length, and the one that is ahead has the most.
    """
    require_memory(table_bytes(64, 4 * digits), "so many digits", "Ask for fewer")
    flows = [kind(chain, is_wanted, 4 * digits + _SPARE_BITS) for kind in (_Flow, _Elimination)]
    low, high, tolerance = Fraction(0), Fraction(1), Fraction(1, 10**digits)
    spent, turn, limit = 0, _FIRST_TURN, state_limit()
    with progress_bar(chain.progress, "bounding", "states") as report:
        while True:
            width, ahead = high - low, min(flows, key=_Flow.width)
            for place, flow in enumerate(flows):
                before, stopped = flow.work, ""
                try:
                    flow.run(before + (turn if flow is ahead else turn // 4))
                except LimitError as error:
                    stopped = f", and {error.cause}"
                spent += flow.work - before
                low, high = max(low, flow.bounds()[0]), min(high, flow.bounds()[1])
                if high - low <= low * tolerance:
                    return enclosing(low, high, digits)
                if stopped:
                    raise _still_open(low, high, stopped)
                if flow.is_blurred():
                    flows[place] = type(flow)(chain, is_wanted, 2 * flow.bits)
                    spent += turn
            report(len(chain.states) - 1)
            # At best, each turn to come gains twice as many bits as the one before.
            gained = _bits(width / (high - low))
            missing = _bits((high - low) / (tolerance * (low or 1)))
            best = (gained + 1) * (2 * _MOST_WORK * limit // spent - 2)
            if spent > limit and (missing > best or not missing):
                if high - low <= tolerance:  # No digit is significant if the chance is 0.
                    return enclosing(low, high, digits)
                raise _still_open(low, high, f" after {len(chain.states) - 1:,} states")
            turn *= 2


def _bits(ratio: Fraction) -> int:
    return (ratio.numerator // ratio.denominator).bit_length()


def _still_open(low: Fraction, high: Fraction, when: str) -> LimitError:
    return LimitError(
        f"the bounds are still {enclosing(low, high, 40)}{when}. The chain may wander for ever, "
        "or take too long to end",
        remedy="Ask for fewer digits, end the chain where the rest cannot matter, or raise the "
        "limits: `with exactdice.limits(states=..., memory=...):`",
        option="states",
    )
