"""`Conjecture`: a formula that has passed its tests, and is not proved."""

from collections.abc import Iterable
from itertools import groupby
from typing import Any

from exactdice.arithmetic import Record, brief
from exactdice.rendering import exact_text


class Conjecture(Record):
    """A formula that `guess` fitted to some values and then tested on others. It is no proof.

    >>> import sympy
    >>> from exactdice import d, formulas
    >>> s = sympy.Symbol("s")
    >>> print(formulas.guess(lambda sides: d(sides).mean(), s))
    Conjecture, not a proof: s/2 + 1/2, fitted to s = 1 to 3 and confirmed for s = 4 to 16, 32, ...
    """

    __slots__ = ("_confirmed", "_expression", "_fitted", "_symbol")

    def __init__(
        self, expression: Any, symbol: Any, fitted: Iterable[int], confirmed: Iterable[int]
    ) -> None:
        self._expression, self._symbol = expression, symbol
        self._fitted, self._confirmed = tuple(fitted), tuple(confirmed)

    @property
    def expression(self) -> Any:
        """The formula, as a SymPy expression in the caller's symbol.

        >>> import sympy
        >>> from exactdice import d, formulas
        >>> formulas.guess(lambda sides: d(sides).variance(), sympy.Symbol("s")).expression
        (s - 1)*(s + 1)/12
        """
        return self._expression

    @property
    def confirmed(self) -> tuple[int, ...]:
        """The values of the symbol at which the formula was tested. The fit used none of them.

        >>> import sympy
        >>> from exactdice import d, formulas
        >>> formulas.guess(lambda sides: d(sides).mean(), sympy.Symbol("s")).confirmed
        (4, 5, 6, ..., 16, 32, 64, 80)
        """
        return self._confirmed

    def __reduce__(self) -> tuple[Any, ...]:
        return Conjecture, (self._expression, self._symbol, self._fitted, self._confirmed)

    def __str__(self) -> str:
        return (
            f"Conjecture, not a proof: {exact_text(self._expression, 'text')}, fitted to "
            f"{self._span(self._fitted)} and confirmed for {self._span(self._confirmed)}."
        )

    def __repr__(self) -> str:
        return f"<Conjecture, not a proof: {brief(self._expression)}>"

    def _span(self, indices: tuple[int, ...]) -> str:
        runs = groupby(enumerate(indices), lambda pair: pair[1] - pair[0])
        spans = [[index for _, index in run] for _, run in runs]
        texts = [" to ".join(map(brief, sorted({span[0], span[-1]}))) for span in spans]
        return f"{self._symbol} = {', '.join(texts)}" if indices else "no value"
