"""The first chances of a chain's number of steps, from only the states that are on the way."""

from bisect import bisect_left
from collections.abc import Callable, Mapping
from fractions import Fraction
from itertools import pairwise
from threading import RLock
from typing import Any

from exactdice._progress import progress_bar
from exactdice.arithmetic import INTEGERS, Ring, Weight, brief, enclosing, fraction, polynomials
from exactdice.chains._after import stepped
from exactdice.dice import Grid, Law, Weights
from exactdice.errors import LimitError
from exactdice.kernels.series import Head, Series
from exactdice.limits import require_memory, state_limit, table_bytes
from exactdice.models import Model

# Work is counted in products of short weights, and is allowed in proportion to the limit on states.
_STEP_WORK, _STATE_WORK, _SHORT_BITS = 64, 32, 4096
_SURE_WORK, _MOST_WORK = 2, 64


class Outdated(Exception):
    """Stepping has found a new symbol, or the last state: ask again, of a law that knows it."""


class Stepping:
    """P(T > n) for n = 0, 1, ..., where T is the number of steps and is infinite with no end."""

    def __init__(self, chain: Model, explore: Callable[[int], None]) -> None:
        """`explore(n)` may look at n states to see if there is a quicker way than stepping."""
        self.chain, self._explore = chain, explore
        self._rows: dict[int, Weights] = {}
        self._lock = RLock()
        # For each n: the weight of going on, its total and its ring.
        self.going: list[tuple[Weight, Weight, Ring]] = []
        self._now = chain.row(0), 0, 0, 0  # Where it stands, after so many steps, work and bytes.

    def reach(self, count: int) -> None:
        """List P(T > n) up to n = `count`."""
        self._run(
            lambda: len(self.going) > count,
            lambda rate, spare: (count - len(self.going)) * rate > spare,
            lambda: f"the chance at {brief(count)} steps",
        )

    def quantile(self, share: Fraction) -> int:
        """The least n with P(T <= n) >= `share`."""

        def is_hopeless(rate: int, spare: int) -> bool:
            # Each doubling of the steps at least doubles the work, and is taken to gain no more.
            count = len(self.going) - 1
            earlier, before, now = (self._ended(count >> k) for k in (2, 1, 0))
            doublings = (spare // self._now[2]).bit_length() + 1
            return now - before <= before - earlier and now + (now - before) * doublings < share

        self._run(
            lambda: bool(self.going) and self._ended(len(self.going) - 1) >= share,
            is_hopeless,
            lambda: f"the quantile at {brief(share)}, which may not exist,",
        )
        return bisect_left(range(len(self.going)), share, key=self._ended)

    def _ended(self, count: int) -> Fraction:
        going, total, ring = self.going[count]
        if ring is not INTEGERS:
            raise Outdated
        return 1 - fraction(going, total)

    def _run(
        self,
        is_done: Callable[[], bool],
        is_hopeless: Callable[[int, int], bool],
        question: Callable[[], str],
    ) -> None:
        limit = state_limit()
        with self._lock, progress_bar(self.chain.progress, "stepping", "steps") as report:
            review = self._now[2]
            while not is_done():
                rate, work = self._step(), self._now[2]
                if work > review and not is_done():
                    review, spare = work + work // 4, _MOST_WORK * limit - work
                    self._explore(min(work // _STATE_WORK, limit // 2))
                    if spare < 0 or (work > _SURE_WORK * limit and is_hopeless(rate, spare)):
                        raise LimitError(
                            f"the chain may have endlessly many states, and {question()} is out "
                            f"of reach: {self._progress()}",
                            remedy="Ask about fewer steps, use prob_bounds for the chance that it "
                            "ends at all, or raise the limit: `with exactdice.limits(states=...):`",
                            option="states",
                        )
                report(len(self.going))

    def _progress(self) -> str:
        count = len(self.going) - 1
        if self.going[count][2] is not INTEGERS:
            return f"{count:,} steps have been followed"
        ended = self._ended(count)
        return f"the chance of an end within {count:,} steps is in {enclosing(ended, ended, 6)}"

    def _step(self) -> int:
        """List one more chance, and return the work that it took. Ctrl-C spoils nothing."""
        (mass, count, work, size), chain, rows = self._now, self.chain, self._rows
        if count:
            mass = stepped(mass, [rows[node] for node in mass.of], chain.meter.size + size)
        new = [node for node in mass.of if node not in rows]
        rows.update(zip(new, map(chain.explore(new).row, new), strict=True))
        going = {node: weight for node, weight in mass.of.items() if rows[node].of}
        bits = mass.ring.bits(mass.total)
        edges = sum([len(rows[node].of) for node in going])
        rate = (_STEP_WORK + edges) * (_SHORT_BITS + bits) // _SHORT_BITS
        size += table_bytes(2, bits)
        self.going[count:] = [(sum(going.values()), mass.total, mass.ring)]
        self._now = mass._replace(of=going), count + 1, work + rate, size
        return rate


class FirstSteps(Law):
    """The number of steps, as far as stepping can tell. For the rest it asks `whole()`."""

    def __init__(self, stepping: Stepping, whole: Callable[[], Law]) -> None:
        super().__init__(stepping.chain.ring())
        self._stepping, self._whole, self._grid = stepping, whole, Grid(0, 1, None)

    def at_most(self, index: int) -> tuple[Weight, Weight]:
        if index < 0:
            return 0, 1
        if index >= len(self._stepping.going):
            self._stepping.reach(index)
        going, total, own = self._stepping.going[index]
        if not set(own.symbols) <= set(self.ring.symbols):
            raise Outdated
        return self.ring.lift(total - going, own), self.ring.lift(total, own)

    def exactly(self, index: int) -> tuple[Weight, Weight]:
        (now, total), (before, part) = self.at_most(index), self.at_most(index - 1)
        return now - before * (total // part), total

    def running_totals(self, length: int) -> tuple[list[Weight], Weight]:
        _, total = self.at_most(length - 1)
        require_memory(table_bytes(length, self.ring.bits(total)), "listing these outcomes")
        return [top * (total // part) for top, part in map(self.at_most, range(length))], total

    def head(self, length: int) -> Head:
        totals, total = self.running_totals(length)
        return Head(
            polynomials(self.ring).of_list([b - a for a, b in pairwise([0, *totals])]), total
        )

    def is_near(self, length: int) -> bool:
        return True

    def quantile(self, share: Fraction) -> int:
        return self._stepping.quantile(share)

    def _build(self) -> Series:
        self._whole()
        raise Outdated

    def substituted(self, values: Mapping[Any, Any]) -> Law:
        return self._whole().substituted(values)
