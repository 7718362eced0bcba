"""`PlusDice`: a symbolic integer plus a roll, such as `n + d(6)`, which a function may return."""

from typing import Any, NoReturn

from exactdice.dice.finite import Distribution
from exactdice.functions import StandIn, SymbolicInt


class PlusDice(StandIn):
    __slots__ = ("dice", "number")

    def __init__(self, number: SymbolicInt, dice: Distribution) -> None:
        self.oracle, self.kind, self.number, self.dice = number.oracle, type(dice), number, dice

    def __add__(self, other: Any) -> Any:
        if type(other) is PlusDice:
            return self.number + other.number + (self.dice + other.dice)
        if isinstance(other, Distribution):
            return self.number + (self.dice + other)
        return self.number + other + self.dice

    def __mul__(self, factor: Any) -> Any:
        if type(factor) is not int:
            self._refuse()
        return self.number * factor + self.dice * factor

    def __neg__(self) -> Any:
        return self * -1

    def __sub__(self, other: Any) -> Any:
        return self + -other

    def __rsub__(self, other: Any) -> Any:
        return -self + other

    def _refuse(self, *_: object) -> NoReturn:
        self.oracle.refuse("does more with the outcome plus a die than add to it and return it")

    __radd__, __rmul__ = __add__, __mul__
    __lt__ = __le__ = __gt__ = __ge__ = __eq__ = __ne__ = __bool__ = __hash__ = _refuse
    __abs__ = __truediv__ = __floordiv__ = __mod__ = _refuse
