"""AnyDice's operators, on values of any type."""

import operator
from collections.abc import Callable, Sequence
from itertools import repeat
from typing import Any

from exactdice.anydice_language.values import dice_ops
from exactdice.anydice_language.values._program_work import MOST_BITS, SMALL, Work, too_long
from exactdice.anydice_language.values._uncut_refusals import endless, exactly
from exactdice.anydice_language.values._value_types import (
    EMPTY,
    SEQUENCES,
    DiceGroup,
    OutcomePlusDice,
    Rolled,
    Value,
    is_open,
    listed,
    summed,
)
from exactdice.arithmetic import int_text
from exactdice.dice import Die, Distribution, metered
from exactdice.errors import NotationError


def _quotient(a: int, b: int) -> int:
    """Division rounds toward 0, and gives 0 for a divisor of 0."""
    if b == 0:
        return 0
    return a // b if (a < 0) == (b < 0) else -(-a // b)


def _power(a: int, b: int) -> int:
    if b < 0:
        raise NotationError(
            "a number has no negative power in AnyDice",
            remedy="divide by the positive power, as in 100 / 2^3, which rounds toward 0",
        )
    return _power_of_outcomes(a, b)


def _power_of_outcomes(a: int, b: int) -> int:
    """Where a die takes part, AnyDice allows a negative power, and rounds it toward 0."""
    if b < 0 and a == 0:
        raise NotationError("0 has no negative power", remedy="treat that case with an if")
    if -1 <= a <= 1:
        return 1 if b == 0 else a if b % 2 else abs(a)
    if b < 0:
        return 0
    if type(a) is int is type(b) and (a.bit_length() - 1) * b > MOST_BITS:
        raise too_long()
    result: int = a**b
    return result


TESTS: dict[str, Callable[[Any, Any], Any]] = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_TESTS_OF_ROLLS = TESTS | {"=": lambda a, b: a.eq(b), "!=": lambda a, b: a.ne(b)}
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}
ON_NUMBERS: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": _quotient,
    "^": _power,
    "&": lambda a, b: 1 if a and b else 0,
    "|": lambda a, b: 1 if a or b else 0,
    "=": lambda a, b: 1 if a == b else 0,
    "!=": lambda a, b: 1 if a != b else 0,
    "<": lambda a, b: 1 if a < b else 0,
    "<=": lambda a, b: 1 if a <= b else 0,
    ">": lambda a, b: 1 if a > b else 0,
    ">=": lambda a, b: 1 if a >= b else 0,
}


def binary(work: Work, sign: str, descending: bool, a: Value, b: Value) -> Value:
    """Any binary operator. `descending` says that the position order is highest first."""
    if sign == "@":
        return _at(work, descending, a, b)
    if sign == "d":
        return _rolled(work, a, b)
    if type(a) is DiceGroup is type(b):
        return work.once(_on_dice, sign, a, b)
    if sign in TESTS and not (isinstance(a, DiceGroup) or isinstance(b, DiceGroup)):
        return _compared(work, sign, a, b)
    left = a if type(a) is int else summed(work, a)
    right = b if type(b) is int else summed(work, b)
    if isinstance(left, DiceGroup) or isinstance(right, DiceGroup):
        if is_open(left) or is_open(right):
            return _on_outcome_and_dice(work, sign, left, right)
        return work.once(_on_dice, sign, left, right)
    if sign == "/" and type(left) is int:
        work.spend(2 * metered.long_steps(left.bit_length()))
    return work.number(ON_NUMBERS[sign](left, right))


def long_sum(work: Work, signs: Sequence[str], values: Sequence[Value]) -> Value:
    """Values with + or - between them. The numbers are added apart, and like dice together."""
    terms = [summed(work, value) for value in values]
    if any(is_open(term) or (isinstance(term, DiceGroup) and term.die is None) for term in terms):
        result: Value = terms[0]
        for sign, term in zip(signs, terms[1:], strict=True):
            result = binary(work, sign, True, result, term)
        return result
    work.spend(5 * len(terms))
    number, groups = 0, []
    for sign, term in zip(["+", *signs], terms, strict=True):
        if isinstance(term, DiceGroup):
            groups.append(term if sign == "+" else work.once(dice_ops.negated, term))
        else:
            number = number + term if sign == "+" else number - term
    work.number(number)
    return work.once(dice_ops.sum_of, number, *groups) if groups else number


def unary(work: Work, sign: str, value: Value) -> Value:
    if sign == "+":
        return value
    if sign == "d":
        return _rolled(work, 1, value)
    if sign == "#":
        if isinstance(value, DiceGroup):
            return value.count
        return len(value if isinstance(value, SEQUENCES) else _digits(work, value))
    operand = summed(work, value)
    if sign == "!":
        return binary(work, "=", True, operand, 0)
    if isinstance(operand, OutcomePlusDice):
        return binary(work, "-", True, 0, operand)
    return work.once(dice_ops.negated, operand) if isinstance(operand, DiceGroup) else -operand


def _compared(work: Work, sign: str, a: Any, b: Any) -> int:
    """Two sequences compare as words do. A sequence and a number give how many elements pass."""
    if not isinstance(a, SEQUENCES):
        if not isinstance(b, SEQUENCES):
            return ON_NUMBERS[sign](a, b)
        sign, a, b = _MIRRORED.get(sign, sign), b, a
    test = TESTS[sign]
    if isinstance(b, SEQUENCES):
        return 1 if test(listed(work, a), listed(work, b)) else 0
    if isinstance(a, Rolled):
        return a.count(work.once(_passing, a.faces, sign, b))
    work.spend(len(a) * work.per_number)
    return sum(map(test, a, repeat(b)))


def _passing(work: Work, faces: frozenset[int], sign: str, number: int) -> frozenset[int]:
    """The faces that pass a comparison with a number."""
    work.spend(3 * len(faces))
    return frozenset(face for face in faces if TESTS[sign](face, number))


def _on_dice(work: Work, sign: str, a: int | DiceGroup, b: int | DiceGroup) -> int | DiceGroup:
    empty = [isinstance(x, DiceGroup) and x.die is None for x in (a, b)]
    if all(empty) or (any(empty) and sign not in ("+", "-", "|")):
        return EMPTY
    if any(empty):  # These three operators read one empty die as 0.
        result = binary(work, sign, True, 0 if empty[0] else a, 0 if empty[1] else b)
        return summed(work, result)
    if sign == "-":
        b = work.once(dice_ops.negated, b) if isinstance(b, DiceGroup) else -b
    groups = [x for x in (a, b) if isinstance(x, DiceGroup)]
    numbers = [x for x in (a, b) if not isinstance(x, DiceGroup)]
    if sign in ("+", "-"):
        return dice_ops.sum_of(work, sum(numbers), *groups)
    if sign == "*" and numbers:
        return dice_ops.scaled(work, dice_ops.total(work, groups[0]), numbers[0], 0)
    left, right = (dice_ops.total(work, dice_ops.as_dice(work, x)) for x in (a, b))
    with exactly(left, right):
        if sign in TESTS:
            return _truth(work, sign, left, right)
        if sign in ("&", "|"):
            zero = dice_ops.total(work, dice_ops.ZERO)
            left, right = (dice_ops.total(work, _truth(work, "!=", x, zero)) for x in (left, right))
        if sign == "^":
            bits = min(metered.power_outcome_bits(left, right), MOST_BITS)
            return dice_ops.combined(work, _power_of_outcomes, left, right, bits=bits)
        return dice_ops.combined(work, ON_NUMBERS[sign], left, right)


def _on_outcome_and_dice(work: Work, sign: str, a: int | DiceGroup, b: int | DiceGroup) -> Value:
    """An operator on dice and the stand-in for an outcome: (m + A) < (n + B) if A - B < n - m."""
    (m, left), (n, right) = _number_and_dice(a), _number_and_dice(b)
    if left.die is None or right.die is None:
        if sign not in ("+", "-", "|"):
            return EMPTY
        return binary(work, sign, True, 0 if left.die is None else a, 0 if right.die is None else b)
    if sign in ("+", "-"):
        number, dice = ON_NUMBERS[sign](m, n), work.once(_on_dice, sign, left, right)
        assert isinstance(dice, DiceGroup)
        if type(number) is int:
            return work.once(dice_ops.sum_of, number, dice)
        return OutcomePlusDice(number, dice)
    if sign in TESTS:
        gap = dice_ops.total(work, dice_ops.as_dice(work, work.once(_on_dice, "-", left, right)))
        if isinstance(gap, Die):
            work.spend(20 * metered.outcome_count(gap))
            return dice_ops.combined(work, lambda x: ON_NUMBERS[sign](x, n - m), gap)
    raise endless(f"{sign} has no exact form on these dice and an outcome of an endless die")


def _number_and_dice(value: int | DiceGroup) -> tuple[int, DiceGroup]:
    if isinstance(value, OutcomePlusDice):
        return value.number, value.dice
    return (0, value) if isinstance(value, DiceGroup) else (value, dice_ops.ZERO)


def _truth(work: Work, sign: str, a: Distribution, b: Distribution) -> DiceGroup:
    """The die of 0 and 1 for a comparison of two rolls."""
    return DiceGroup(metered.compared(work, _TESTS_OF_ROLLS[sign], a, b))


def _rolled(work: Work, count: Value, faces: Value) -> DiceGroup:
    """The operator d."""
    if isinstance(faces, SEQUENCES):
        faces = work.once(dice_ops.with_faces, listed(work, faces))
    elif not isinstance(faces, DiceGroup):
        faces = work.once(dice_ops.numbered, faces)
    count = summed(work, count)
    if isinstance(count, DiceGroup):
        return work.once(dice_ops.rolled_number, count, faces)
    return work.once(dice_ops.several, count, faces)


def _at(work: Work, descending: bool, where: Value, value: Value) -> int | DiceGroup:
    """The operator @: the sum of the elements, dice or digits at some positions."""
    if isinstance(where, DiceGroup):
        raise NotationError(
            "a position is a number or a sequence, not a die",
            remedy="pass the die to a function that takes a number, as in N:n",
        )
    positions = listed(work, where) if isinstance(where, SEQUENCES) else (where,)
    if isinstance(value, Rolled):
        work.spend(20)
        return value.selected(work, positions)
    if isinstance(value, DiceGroup):
        count = value.count
        ranks = sorted(p - 1 if descending else count - p for p in positions if 0 < p <= count)
        return work.once(dice_ops.selected, tuple(ranks), value)
    if isinstance(value, tuple):
        return sum([value[p - 1] for p in positions if 0 < p <= len(value)])
    digits = _digits(work, value)[:: 1 if descending else -1]
    result = sum([int(digits[p - 1]) for p in positions if 0 < p <= len(digits)])
    return -result if value < 0 else result


def _digits(work: Work, number: int) -> str:
    size = abs(operator.index(number))
    work.spend(10 + size.bit_length() // 4)
    return str(size) if size < SMALL else int_text(size)
