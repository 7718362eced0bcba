"""The work that a program may do, and the work that it need not do twice."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from exactdice.dice.metered import Budget, long_steps
from exactdice.errors import LimitError
from exactdice.limits import state_limit

MOST_DIGITS = 4000
MOST_BITS = MOST_DIGITS * 10 // 3 + 1
SMALL_BITS = 62
SMALL = 2**SMALL_BITS
"""Arithmetic on numbers below this costs one step."""
SHORT = 16
"""Reading a sequence shorter than this costs no further steps."""

_TOO_LONG = 10**MOST_DIGITS
_ELEMENTS_PER_STATE = 10
_Result = TypeVar("_Result")


class Work(Budget):
    """The steps that are `left`, and the results of operations on dice so far."""

    __slots__ = ("_known", "longest", "per_number")

    def __init__(self) -> None:
        super().__init__("the program")
        self.longest = _ELEMENTS_PER_STATE * state_limit()
        self.per_number = 1
        """The steps that it takes to read a number of a sequence, going by the longest so far."""
        self._known: dict[Hashable, Any] = {}

    def require_length(self, length: int) -> None:
        if length > self.longest:
            cause = f"this sequence has more than {self.longest:,} numbers, which is the limit"
            raise self.refusal(cause)

    def once(self, operation: Callable[..., _Result], *operands: Hashable) -> _Result:
        """`operation(self, *operands)`, which is computed only the first time."""
        key = operation, operands
        result: _Result | None = self._known.get(key)
        if result is None:
            self.spend(100)
            result = self._known[key] = operation(self, *operands)
        self.left -= 5
        return result

    def number(self, number: int) -> int:
        """A number that was just computed, unless it is too long."""
        if type(number) is int and not -SMALL < number < SMALL:
            if abs(number) >= _TOO_LONG:
                raise too_long()
            self.spend(long_steps(number.bit_length()))
            self.per_number = max(self.per_number, number.bit_length() // 500)
        return number


def too_long() -> LimitError:
    return LimitError(
        f"this number has more than {MOST_DIGITS:,} digits, which is the limit",
        remedy="work with such numbers in Python",
    )
