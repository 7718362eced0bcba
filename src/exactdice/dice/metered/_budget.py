"""A budget of steps.

A step is about one operation on small numbers, or 32 bytes that are kept. Whatever can take long
or grow spends steps first, so one limit bounds both time and memory.
"""

import math
from collections.abc import Sequence

from exactdice.errors import LimitError
from exactdice.limits import state_limit

_STEPS_PER_STATE = 50


class Budget:
    """The steps that are `left` for `what`, such as "the program".

    >>> budget = Budget("the program")
    >>> budget.spend(budget.limit + 1)
    Traceback (most recent call last):
    exactdice.errors.LimitError: the program takes more than 50,000,000 steps...
    """

    __slots__ = ("_what", "left", "limit")

    def __init__(self, what: str) -> None:
        self._what = what
        self.left = self.limit = _STEPS_PER_STATE * state_limit()

    def spend(self, steps: int) -> None:
        if steps > self.left:
            self.require(steps)
        self.left -= steps

    def require(self, steps: int) -> None:
        """Refuse now what is sure to take more steps than are left."""
        if steps > self.left:
            cause = f"{self._what} takes more than {self.limit:,} steps, which is the limit"
            raise self.refusal(cause)

    def product_steps(self, lengths: Sequence[int]) -> int:
        """The steps that it takes to multiply weights of so many bits, by Karatsuba's method."""
        longest = max(lengths, default=0)
        others = sum(lengths) - longest
        self.require_chances(2 * others)
        return longest * math.isqrt(others) // 1000

    def require_chances(self, bits: int) -> None:
        """Refuse a product of long chances that would have so many bits."""
        if bits > self.limit // _STEPS_PER_STATE // 2:
            raise self.refusal(f"the exact chances here would have about {bits * 3 // 10:,} digits")

    def number(self, number: int) -> int:
        """A number that was just computed, once it is paid for."""
        self.spend(long_steps(number.bit_length()))
        return number

    def refusal(self, cause: str) -> LimitError:
        remedy = "Ask a smaller question, or raise the limit: `with exactdice.limits(states=...):`"
        return LimitError(cause, remedy=remedy, option="states")


def long_steps(bits: int) -> int:
    """The further steps that it takes to multiply and keep a number of so many bits."""
    return bits // 200 + (bits // 400) ** 2
