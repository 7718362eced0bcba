"""`guess`: a formula for an exact sequence, tested on values that it was not fitted to."""

from collections.abc import Callable
from typing import Any

from exactdice.arithmetic import (
    brief,
    is_sympy,
    to_integer,
)
from exactdice.errors import InputError
from exactdice.formulas._conjecture import Conjecture
from exactdice.formulas._samples import Samples
from exactdice.functions import guarded
from exactdice.limits import require_memory, table_bytes

_BATCH = 6  # New values between one attempt and the next.


def guess(
    f: Callable[[int], Any], symbol: Any, *, start: int = 1, terms: int = 80, tests: int = 10
) -> Conjecture:
    """Guess a formula in `symbol` for f(start), f(start + 1), ..., which are exact values.

    It finds rational functions of the index n, products and factorials, harmonic numbers, powers
    such as n^n, and any sequence that obeys a linear recurrence with polynomial coefficients. The
    values may hold other symbols. A formula must match at least `tests` values that it was not
    fitted to, and then those at doubling distances up to `terms`, while `f` stays quick. `f` is
    called at most `terms` times; if nothing fits, it is an `InputError`.

    >>> import sympy
    >>> from exactdice import d, formulas, versus
    >>> s = sympy.Symbol("s")
    >>> formulas.guess(lambda sides: versus(d(sides), d(sides)).win, s)
    <Conjecture, not a proof: (s - 1)/(2*s)>
    """
    if not callable(f):
        raise TypeError(f"guess takes a function of the index first, not {brief(f)}")
    if not (is_sympy(symbol) and symbol.is_Symbol):
        raise TypeError(f'guess takes a SymPy symbol, as sympy.Symbol("n") is, not {brief(symbol)}')
    start, tests = to_integer(start, "start"), to_integer(tests, "tests", least=1)
    terms = to_integer(terms, f"terms, with {brief(tests)} kept for tests,", least=tests + 1)
    with guarded(f):
        return _guessed(f, symbol, start, terms, tests)


def _guessed(
    f: Callable[[int], Any], symbol: Any, start: int, terms: int, tests: int
) -> Conjecture:
    from exactdice.formulas._families import best_fit  # It imports SymPy.

    samples, size = Samples(f, symbol, start, terms), 0
    while size < terms:
        size = min(max(size, tests) + _BATCH, terms)
        require_memory(table_bytes(size * size, 64), "fitting so many values", "Lower terms=")
        values = samples.first(size)
        if size < terms and len(set(values)) == 1:
            continue  # A chance often stays at 0 or 1 until there are dice enough.
        flat = next((i for i, value in enumerate(reversed(values)) if value != values[-1]), size)
        if tests <= flat <= size // 2:
            continue  # One level stretch of a sequence that moves in steps is no evidence.
        fit = best_fit(values, symbol, start, size - tests, terms)
        if fit and (far := samples.confirming(fit.expression, size)) is not None:
            middle = start + fit.used
            confirmed = [*range(middle, start + size), *far]
            return Conjecture(fit.expression, symbol, range(start, middle), confirmed)
    raise InputError(
        f"no formula fits the {terms} values from {symbol} = {brief(start)}, with {tests} kept "
        "for tests: no rational function, product, power, harmonic sum or linear recurrence does",
        remedy="A longer formula needs a larger terms=; if the first values are irregular, raise "
        "start=",
    )
