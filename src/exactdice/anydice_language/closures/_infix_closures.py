"""Closures for binary operators of one precedence, which apply from left to right.

Most of a program's time goes on small numbers and tuples, so those cases are done on the spot.
Everything else is left to `binary`, which says what each operator means.
"""

from collections.abc import Callable, Sequence
from itertools import repeat
from typing import TypeAlias

from exactdice._lark import Token
from exactdice.anydice_language.calls import Expression, RunState, Variables
from exactdice.anydice_language.syntax import place_of, sign_of
from exactdice.anydice_language.values import (
    ON_NUMBERS,
    SHORT,
    SMALL_BITS,
    TESTS,
    Value,
    binary,
    long_sum,
)
from exactdice.errors import ExactDiceError

Link: TypeAlias = tuple[Token, Expression]
"""An operator with its right operand."""
_General: TypeAlias = Callable[[Value, Value], Value]


def infix(machine: RunState, first: Expression, links: Sequence[Link]) -> Expression:
    token, second = links[0]
    sign = sign_of(token)
    if len(links) == 1 and sign in TESTS:
        return _comparison(machine, first, token, second)
    if len(links) == 1 and sign == "@":
        return _element(machine, first, token, second)
    if len(links) == 1 and sign in ("&", "|"):
        return _logic(machine, first, token, second)
    if len(links) > 2 and sign in ("+", "-"):
        return _sum(machine, first, links)
    if sign in ("^", "@", "d"):
        rest = [(_general(machine, token), operand) for token, operand in links]

        def any_values(variables: Variables) -> Value:
            a = first(variables)
            for general, operand in rest:
                a = general(a, operand(variables))
            return a

        return any_values
    if len(links) == 1:
        return _arithmetic(machine, first, token, second)
    quick = [(ON_NUMBERS[sign_of(t)], _general(machine, t), operand) for t, operand in links]

    def mostly_numbers(variables: Variables) -> Value:
        a = first(variables)
        for on_numbers, general, operand in quick:
            b = operand(variables)
            if type(a) is int is type(b) and (c := on_numbers(a, b)).bit_length() < SMALL_BITS:
                a = c
            else:
                a = general(a, b)
        return a

    return mostly_numbers


def _general(machine: RunState, token: Token) -> _General:
    work, sign = machine.work, sign_of(token)

    def general(a: Value, b: Value) -> Value:
        work.left -= 8
        try:
            return binary(work, sign, machine.descending, a, b)
        except ExactDiceError as error:
            raise machine.source.pointing(error, place_of(token)) from None

    return general


def _comparison(machine: RunState, left: Expression, token: Token, right: Expression) -> Expression:
    test, general = TESTS[sign_of(token)], _general(machine, token)
    is_equality, literal = sign_of(token) == "=", machine.literals.get(right)

    def comparison(variables: Variables) -> Value:
        a = left(variables)
        b = right(variables) if literal is None else literal
        if type(b) is int:
            if type(a) is int:
                return 1 if test(a, b) else 0
            if type(a) is tuple and len(a) < SHORT:
                return a.count(b) if is_equality else sum(map(test, a, repeat(b)))
        elif type(b) is tuple and len(b) < SHORT:
            if type(a) is int:
                return b.count(a) if is_equality else sum(map(test, repeat(a), b))
            if type(a) is tuple:
                return 1 if test(a, b) else 0
        return general(a, b)

    return comparison


def _logic(machine: RunState, left: Expression, token: Token, right: Expression) -> Expression:
    is_and, general = sign_of(token) == "&", _general(machine, token)

    def logic(variables: Variables) -> Value:
        a, b = left(variables), right(variables)
        if type(a) is int is type(b):
            return 1 if (a and b if is_and else a or b) else 0
        return general(a, b)

    return logic


def _arithmetic(machine: RunState, left: Expression, token: Token, right: Expression) -> Expression:
    on_numbers, general = ON_NUMBERS[sign_of(token)], _general(machine, token)
    first, second = machine.literals.get(left), machine.literals.get(right)

    def arithmetic(variables: Variables) -> Value:
        a = left(variables) if first is None else first
        b = right(variables) if second is None else second
        if type(a) is not int or type(b) is not int:
            if type(a) is tuple and len(a) < SHORT:
                a = sum(a)
            if type(b) is tuple and len(b) < SHORT:
                b = sum(b)
            if type(a) is not int or type(b) is not int:
                return general(a, b)
        result = on_numbers(a, b)
        return result if result.bit_length() < SMALL_BITS else general(a, b)

    return arithmetic


def _element(machine: RunState, left: Expression, token: Token, right: Expression) -> Expression:
    literal, general = machine.literals.get(left), _general(machine, token)

    def element(variables: Variables) -> Value:
        a = left(variables) if literal is None else literal
        b = right(variables)
        if type(a) is int and type(b) is tuple:
            return b[a - 1] if 0 < a <= len(b) else 0
        return general(a, b)

    return element


def _sum(machine: RunState, first: Expression, links: Sequence[Link]) -> Expression:
    work, signs = machine.work, [sign_of(token) for token, _ in links]
    operands = [first, *(operand for _, operand in links)]

    def total(variables: Variables) -> Value:
        values = [operand(variables) for operand in operands]
        try:
            return long_sum(work, signs, values)
        except ExactDiceError as error:
            raise machine.source.pointing(error, place_of(links[0][0])) from None

    return total
