"""Arithmetic with powers, such as `(7/6)^6` or `1 - (5/6)^4`, which is parsed and never run."""

import ast
import operator
import re
from collections.abc import Callable
from fractions import Fraction

from exactdice.checking.figures._numerals import read_numeral
from exactdice.errors import FigureError

_NUMERAL = re.compile(r"[0-9.,]+")
_SIGNS = str.maketrans("x·{}", "**()")
_OPERATORS: dict[type, Callable[..., Fraction]] = {
    ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: operator.truediv,
    ast.UAdd: operator.pos, ast.USub: operator.neg,
}  # fmt: skip
_MOST_CHARACTERS = 200  # With one for each numeral.
_MOST_BITS = 10**6


def read_powers(text: str, mark: str) -> Fraction | None:
    """The value of plain text that has a whole power, and otherwise only + - x / and brackets."""
    text = text.replace("^", "**").translate(_SIGNS)
    shape = _NUMERAL.sub("_", text)
    # A numeral such as 3.2 x 10^-9 is a rounded one, and would make the whole inexact.
    if "**" not in text or re.search(r"(?<!\*)\* ?10 ?\*\*", text):
        return None
    if len(shape) > _MOST_CHARACTERS or shape.strip("_+-*/() "):
        return None
    numerals, bits = iter(_NUMERAL.findall(text)), 0

    def value(node: ast.expr) -> Fraction:
        nonlocal bits
        match node:
            case ast.Name("_") if numeral := read_numeral(next(numerals), mark):
                return numeral.value
            case ast.UnaryOp(sign, operand):
                return _OPERATORS[type(sign)](value(operand))
            case ast.BinOp(_, ast.Pow(), ast.BinOp(op=ast.Pow())):
                pass  # Readers differ on which power of 2^3^2 comes first.
            case ast.BinOp(left, ast.Pow(), right):
                base, exponent = value(left), value(right)
                bits += int(abs(exponent)) * max(base.as_integer_ratio(), key=abs).bit_length()
                if bits > _MOST_BITS:
                    cause = f"the figure's powers have over {_MOST_BITS:,} bits"
                    raise FigureError(cause, remedy="check its decimal instead")
                if exponent.denominator == 1:
                    return base**exponent.numerator
            case ast.BinOp(left, sign_between, right):
                return _OPERATORS[type(sign_between)](value(left), value(right))
        raise SyntaxError

    try:
        return value(ast.parse(shape.strip(), mode="eval").body)
    except (SyntaxError, KeyError, ZeroDivisionError):
        return None
