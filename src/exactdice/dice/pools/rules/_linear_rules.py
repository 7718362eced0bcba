"""Rules that read just one sum, such as `r[-1] - r[0]` or `a.sum() > b.sum()`.

Such a rule is called with a symbolic integer in place of each number, which shows the sum. That has
far fewer outcomes than its terms have together. If the rule does anything else with them, it is run
on plain values.
"""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from fractions import Fraction
from numbers import Rational
from random import Random
from typing import Any, NoReturn

from exactdice.dice.finite import Distribution
from exactdice.dice.pools.rules._roll import roll_of
from exactdice.dice.pools.rules._rule_calls import caller
from exactdice.dice.pools.rules._views import Call, Reading, View, stale_roll
from exactdice.dice.shared import PLAIN, are_numbers
from exactdice.functions import Comparison, Follower, Oracle, SymbolicInt, Unfollowable, is_stand_in

_CHECKS = 32
_MOST_SAMPLED = 1000  # Dice, since a rule may loop once for each.


class NotLinearError(Exception):
    """A rule reads more than one sum."""


class _GivenSum(Call, Oracle):
    """One call of a rule, in which the sum of `terms` is `total`.

    With no `terms`, the call ends at the first question, whose sum then becomes `terms`.
    """

    def __init__(self, terms: Mapping[Reading, Any], total: Any) -> None:
        super().__init__({}, ())
        self.terms, self._total = terms, total
        self.asked: dict[Reading, None] = {}

    def read(self, reading: Reading) -> Any:
        view = reading.views[0]
        kinds = {int} if reading.kind == "size" else set(map(type, view.faces))
        position = reading.kind == "lowest" and view.fixed and view.most == 1 and bool not in kinds
        if not (
            reading.kind == "size"
            or ((position or reading.kind == "sum") and are_numbers(view.faces))
        ):
            self.refuse("reads more than sums and counts")
        self.asked[reading] = None
        number = SymbolicInt(self, 0, {reading: 1}, Rational if Fraction in kinds else int)
        return (number,) if position else number

    def at_total(self, number: SymbolicInt) -> Any:
        if not self.terms:
            scale = Fraction(number.denominator_of_values())
            if not self.refusal:
                self.terms = {reading: int(x * scale) for reading, x in number.terms.items()}
            self.refuse("asks its first question")
        first = next(iter(self.terms))
        factor = Fraction(number.terms.get(first, 0), self.terms[first])
        if not self.live or number.terms != {r: x * factor for r, x in self.terms.items()}:
            self.refuse("reads a second sum")
        return number.constant + self._total * (factor if factor.denominator > 1 else int(factor))

    def holds(self, test: Comparison, number: SymbolicInt) -> bool:
        return test(self.at_total(number), 0)

    def remainder(self, number: SymbolicInt, divisor: int | Fraction) -> Any:
        rest = self.at_total(number) % divisor
        if type(rest) is SymbolicInt:  # The total is one too, and the remainder moves with it.
            return number - divisor * math.floor(self.at_total(number) / Fraction(divisor))
        return rest

    def plus(self, number: SymbolicInt, other: object) -> Any:
        is_die = isinstance(other, Distribution) and number.kind is not float
        return self.at_total(number) + other if is_die else NotImplemented

    def refuse(self, deed: str) -> NoReturn:
        if not self.live:
            raise stale_roll()
        super().refuse(deed)


class LinearRule:
    """A rule as a function of the sum of each reading times its coefficient in `terms`.

    Making one, or asking for a `result`, raises `NotLinearError` if the rule is no such function.
    """

    def __init__(self, f: Callable[..., Any], views: Sequence[View]) -> None:
        self._follower, self._views = Follower(f), views
        self._constant = None  # What is added to the sum, if the rule does no more.
        call = _GivenSum({}, None)
        try:
            with self._calling(call) as result:
                if type(result) is SymbolicInt and result.kind is not float:
                    call.terms, self._constant = result.terms, result.constant
                else:
                    self._settled(result, call)
        except NotLinearError:
            if not call.terms:
                raise
        except Exception:
            raise NotLinearError from None
        self.terms = call.terms
        if not self._agrees(caller(f, views, asked := list(call.asked)), asked):
            raise NotLinearError

    def of_sum(self, total: Distribution) -> Distribution:
        """The distribution of the result, from that of the sum."""
        return total.map(self.result) if self._constant is None else total + self._constant

    def result(self, total: Any) -> Any:
        """The rule's result where the sum is `total`."""
        if self._constant is not None:
            return total + self._constant
        with self._calling(call := _GivenSum(self.terms, total)) as result:
            return self._settled(result, call)

    @contextmanager
    def _calling(self, call: _GivenSum) -> Iterator[Any]:
        try:
            yield self._follower(call, *[roll_of(call, view, None) for view in self._views])
        except Unfollowable:
            if call.refusal:
                raise NotLinearError from None
            raise
        finally:
            call.live = False

    def _settled(self, result: Any, call: _GivenSum) -> Any:
        """A result with a number for each stand-in, which no other kind of result could hide."""
        kind = type(result)
        if kind is tuple:
            return tuple([self._settled(part, call) for part in result])
        if kind is SymbolicInt and result.oracle is call and result.kind is not float:
            return call.at_total(result)
        if kind in PLAIN or kind is Fraction or issubclass(kind, Distribution):
            return result
        if is_stand_in(result) and result.oracle is not call:  # It moves with a symbolic total.
            return result
        raise NotLinearError

    def _agrees(self, called: Callable[[Any], Any], asked: Sequence[Reading]) -> bool:
        """Whether plain calls give the same results. Those of a rule that counts calls do not."""
        for numbers in _samples(asked):
            pairs = list(zip(asked, numbers, strict=True))
            try:
                expected = self.result(sum(self.terms.get(r, 0) * x for r, x in pairs))
                found = called(tuple((x,) if r.kind == "lowest" else x for r, x in pairs))
                if type(found) is not Reading and found != expected:
                    return False
            except Exception:
                return False
        return True


def _samples(readings: Sequence[Reading]) -> Iterator[list[Any]]:
    """Values for the readings: the first of each, the last of each, and some mixtures."""
    ranges: list[Sequence[Any]] = []
    for kind, (view,), _ in readings:
        most = min(view.most, _MOST_SAMPLED)
        ranges.append(range(most + 1) if kind == "size" else [most * x for x in view.faces] or [0])
    choose = Random(0).choice
    for end in (0, -1):
        yield [values[end] for values in ranges]
    for _ in range(_CHECKS):
        yield list(map(choose, ranges))
