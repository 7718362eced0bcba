"""Rules that only add up what they read, such as `r[-1] - r[0]` or `a.sum() > b.sum()`.

Such a rule is called with a `LinearForm` in place of each number, and so gives its own formula.
That one sum has far fewer outcomes than its terms have together. Any other use of a stand-in spoils
the attempt, as does code that could tell it from a number. The rule is then run on plain values.
"""

import operator
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from random import Random
from typing import Any, NamedTuple, NoReturn

from exactdice.dice.pools.rules._roll import roll_of
from exactdice.dice.pools.rules._rule_calls import caller, fresh_draws, generator_states
from exactdice.dice.pools.rules._views import Call, Reading, Unread, View, stale_roll
from exactdice.dice.pools.rules._watching import tells_types_apart, watched
from exactdice.dice.shared import are_numbers

_CHECKS = 32


class Formula(NamedTuple):
    """The sum of `constant` and each reading times its coefficient, or its comparison with 0."""

    terms: dict[Reading, Any]
    constant: Any = 0
    comparison: Callable[[Any, Any], bool] | None = None

    def result(self, total: Any) -> Any:
        """The rule's result where the terms add up to `total`."""
        total += self.constant
        return self.comparison(total, 0) if self.comparison else total


class _Trace(Call):
    """A call that answers with stand-ins."""

    __slots__ = ("asked", "spoiled")

    def __init__(self) -> None:
        super().__init__({}, ())
        self.asked: dict[Reading, None] = {}
        self.spoiled = False

    def read(self, reading: Reading) -> Any:
        view = reading.views[0]
        position = reading.kind == "lowest" and view.fixed and view.most == 1
        summed = (position or reading.kind == "sum") and are_numbers(view.faces)
        if self.spoiled or not (self.live and (summed or reading.kind == "size")):
            self.spoil()
        self.asked[reading] = None
        form = LinearForm(self, Formula({reading: 1}))
        return (form,) if position else form

    def spoil(self) -> NoReturn:
        self.spoiled = True
        raise Unread if self.live else stale_roll()


class LinearForm:
    """A stand-in for a number that depends on the roll."""

    __slots__ = ("_formula", "_trace")

    def __init__(self, trace: _Trace, formula: Formula) -> None:
        self._trace, self._formula = trace, formula

    def _plus(self, own: Any, other: Any, sign: int, comparison: Any = None) -> "LinearForm":
        """A stand-in for `own * self + sign * other`."""
        if type(other) is LinearForm and other._trace is self._trace:
            theirs = other._formula
        else:
            theirs = Formula({}, other)
        ours = self._formula
        numbers = {type(own), type(theirs.constant)} <= {int, bool, Fraction}
        if ours.comparison or theirs.comparison or not numbers:
            self._trace.spoil()
        terms = {reading: own * factor for reading, factor in ours.terms.items()}
        for reading, factor in theirs.terms.items():
            terms[reading] = terms.get(reading, 0) + sign * factor
        constant = own * ours.constant + sign * theirs.constant
        return LinearForm(self._trace, Formula(terms, constant, comparison))

    def __add__(self, other: Any) -> "LinearForm":
        return self._plus(1, other, 1)

    def __sub__(self, other: Any) -> "LinearForm":
        return self._plus(1, other, -1)

    def __rsub__(self, other: Any) -> "LinearForm":
        return self._plus(-1, other, 1)

    def __mul__(self, other: Any) -> "LinearForm":
        return self._plus(other, 0, 0)

    def __neg__(self) -> "LinearForm":
        return self._plus(-1, 0, 0)

    __radd__, __rmul__ = __add__, __mul__

    def _spoil(self, *_: object) -> NoReturn:
        self._trace.spoil()

    __getattr__ = _spoil
    __class__ = property(_spoil)  # Which `isinstance` asks for.


def _comparing(comparison: Callable[[Any, Any], bool]) -> Callable[[LinearForm, Any], LinearForm]:
    return lambda form, other: form._plus(1, other, -1, comparison)


for _name in ("lt", "le", "gt", "ge", "eq", "ne"):
    setattr(LinearForm, f"__{_name}__", _comparing(getattr(operator, _name)))
_BINARY = "truediv floordiv mod divmod pow matmul and or xor lshift rshift"
_UNARY = "bool hash index int float complex abs pos invert round floor ceil trunc repr str format"
for _name in f"{_UNARY} reduce_ex {_BINARY} r{_BINARY.replace(' ', ' r')}".split():
    setattr(LinearForm, f"__{_name}__", LinearForm._spoil)


def formula_of(f: Callable[..., Any], views: Sequence[View]) -> Formula | None:
    """The formula of a rule, if it has one."""
    trace, before = _Trace(), generator_states(f)
    try:
        with watched(tells_types_apart) as doubts:
            result = f(*[roll_of(trace, view, None) for view in views])
    except (Unread, Exception):
        return None
    finally:
        trace.live = False
    if doubts or trace.spoiled or type(result) is not LinearForm or result._trace is not trace:
        return None
    asked = list(trace.asked)
    with fresh_draws(f) as draws:
        holds = _holds_for(result._formula, asked, caller(f, views, asked))
    # A rare draw could leave every sample as the formula has it.
    return result._formula if holds and not draws and generator_states(f) == before else None


def _holds_for(formula: Formula, asked: Sequence[Reading], called: Callable[[Any], Any]) -> bool:
    """Whether the rule agrees with its formula on plain values. One that counts calls does not."""
    for numbers in _samples(asked):
        pairs = list(zip(asked, numbers, strict=True))
        expected = formula.result(sum(formula.terms.get(r, 0) * x for r, x in pairs))
        try:
            if called(tuple((x,) if r.kind == "lowest" else x for r, x in pairs)) != expected:
                return False
        except Exception:
            return False
    return True


def _samples(readings: Sequence[Reading]) -> Iterator[list[Any]]:
    """Values for the readings: the first of each, the last of each, and some mixtures."""
    ranges = [
        range(view.most + 1) if kind == "size" else [view.most * x for x in view.faces] or [0]
        for kind, (view,), _ in readings
    ]
    choose = Random(0).choice
    for end in (0, -1):
        yield [values[end] for values in ranges]
    for _ in range(_CHECKS):
        yield list(map(choose, ranges))
