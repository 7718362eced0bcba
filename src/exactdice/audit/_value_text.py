"""A row's exact value as text: in full for programs, and short for readers."""

from fractions import Fraction
from typing import Any

from exactdice.arithmetic import Interval, is_sympy
from exactdice.audit._audit_rows import AuditRow
from exactdice.rendering import exact_text
from exactdice.writing import cite

_LONGEST_FRACTION = 31  # Characters. A longer one is left to its decimal.
_DIGITS, _FORMULA_DIGITS = 6, 15


def decimal(value: Any, digits: int = _DIGITS, *, percent: bool = False) -> str:
    """Only the decimal of a value, for a sentence."""
    return cite(value, digits=digits, percent=percent).split()[-1]


def in_full(row: AuditRow) -> str:
    """Every digit of a fraction, a whole formula, or both ends of an interval."""
    if isinstance(row.exact, (str, Interval)):
        return str(row.exact)
    return exact_text(row.exact, "text")


def for_reading(row: AuditRow) -> str:
    """The value if it is short, and its decimal, to at least the printed figure's precision."""
    if isinstance(row.exact, str):
        return row.exact
    percent, digits = row.printed.endswith("%"), _DIGITS
    if is_sympy(row.exact):
        digits = _FORMULA_DIGITS
    elif "." in row.printed:
        digits = max(digits, sum(map(str.isdigit, row.printed)) + 1)
    if isinstance(row.exact, (int, Fraction)) and len(in_full(row)) <= _LONGEST_FRACTION:
        return cite(row.exact, digits=digits, percent=percent)
    return "≈ " + decimal(row.exact, digits, percent=percent)
