"""The families of formula that `guess` tries, the simplest first."""

from typing import Any

import sympy

from exactdice.formulas._combinations import harmonic
from exactdice.formulas._fits import Fit, elementary, from_start, general_case
from exactdice.formulas._holonomic import fit_recurrence
from exactdice.formulas._hypergeometric import closed
from exactdice.formulas._index_powers import with_powers
from exactdice.formulas._symbols import with_factorials_cancelled

_LEAST_EXTENSION = 50
_PERIODS = (2, 3, 4)


def best_fit(values: list[Any], n: Any, start: int, most: int, terms: int) -> Fit | None:
    """A formula in `n` for all the values, from index `start`, that the first `most` fix.

    `terms` is how many values the caller would have gone on to compute.
    """
    for family in (elementary, harmonic, with_powers):
        if fit := family(values, n, start, most):
            return fit
    if (found := fit_recurrence(values, n, start, most)) is None:
        return None
    # The first `used` values fix the recurrence, which gives back the others and any number more.
    # A closed form that needs more values to show is fitted to those, at no cost to the caller.
    recurrence, used = found
    has_symbols = any(value.free_symbols for value in values)
    length = min(2 * len(values), terms) if has_symbols else max(terms, _LEAST_EXTENSION)
    longer, fixing = recurrence.values(length), length - (len(values) - most)
    if fit := elementary(longer, n, start, fixing) or harmonic(longer, n, start, fixing):
        return Fit(fit.expression, used)
    recurrence, _ = fit_recurrence(longer, n, start, fixing) or found
    formula = closed(recurrence, longer, n)
    if formula is None:
        formula = _interlaced(longer, n, start, length - fixing)
    return Fit(recurrence.expression(n) if formula is None else formula, used)


def _interlaced(values: list[Any], n: Any, start: int, tests: int) -> Any | None:
    """An elementary formula for each residue of n, as for the even and the odd steps of a walk."""
    m = sympy.Dummy("m")
    for period in _PERIODS:
        cases: list[tuple[Any, Any]] = []
        for index in range(start, start + period):
            (first, residue), own = divmod(index, period), values[index - start :: period]
            if (fit := elementary(own, m, first, len(own) - max(tests // period, 5))) is None:
                break
            formula = with_factorials_cancelled(general_case(fit.expression), m)
            formula = from_start(formula, m, own[: fit.used], first)
            where = sympy.Eq(sympy.Mod(n, period), residue) if len(cases) < period - 1 else True
            cases.append((formula.subs(m, (n - residue) / period), where))
        else:
            return sympy.Piecewise(*cases)
    return None
