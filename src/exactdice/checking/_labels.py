"""What a row's label stands for, and the exact value that a column's function gives for it."""

import re
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from typing import Any

from exactdice.arithmetic import brief, whole_if_possible
from exactdice.chains import Joint
from exactdice.checking._missing_keys import is_missing
from exactdice.checking.figures import is_figure, plain_spelling, readings
from exactdice.checking.tables import heading_key, spellings, without_markup
from exactdice.dice import Die, Distribution, Vector, in_parts
from exactdice.errors import FigureError, InputError
from exactdice.rendering import TABLE_STYLES, escape, label_text
from exactdice.writing import REMAINDER, likely_tuples

Label = int | Fraction | str

_NUMBER = re.compile(
    r"[*$'\s]*(?:[-+−–](?! ))?[\d.,'’/\s]+(?:[eE][-+]?\d+)?[*$\s]*|-?\\frac[\d{}]+"
)
_END = r" ?(-?[0-9]+(?:[./][0-9]{1,2}(?![0-9]))?) ?"
_RANGES = {
    relation: re.compile(pattern.replace("N", _END))
    for relation, pattern in {
        "between": r"N(?:--?|\.\.\.?|to|through)N",
        ">=": r"(?:>=|at least)N|N(?:\+|or (?:more|higher|above)|and (?:up|over|above))",
        "<=": r"(?:<=|at most|up to)N|N(?:-|or (?:less|fewer|lower|below)|and under)",
        ">": r"(?:>|over|above|more than)N",
        "<": r"(?:<|under|below|less than)N",
    }.items()
}


def read_label(cell: str, marks: str) -> Label:
    """A number if the cell is plainly one, and otherwise its text without markup."""
    text = without_markup(cell)
    if _NUMBER.fullmatch(text) and is_figure(text, marks):
        return whole_if_possible(readings(text, marks)[0][1].value)
    return text


def _outcomes_of(source: Die | Mapping[Any, Any] | Joint) -> list[Any]:
    """What `table` would print as labels."""
    if not isinstance(source, Joint):
        return source.outcomes() if isinstance(source, Die) else list(source)
    try:
        return list(likely_tuples(source))
    except InputError:
        return []


class Column:
    """A user's function of a label. A die's or a dict's own method takes what `table` prints."""

    def __init__(self, function: Callable[[Any], object]) -> None:
        self._function, self._method = function, getattr(function, "__name__", "")
        self._die = die = getattr(function, "__self__", None)
        self._outcomes: dict[str, object] = {}
        self.parts: tuple[str, ...] = ()
        if isinstance(die, (Die, Mapping, Joint)):
            keys = _outcomes_of(die)
            self.parts = (in_parts(keys) or [()])[0] if isinstance(die, Die) else ()
            named = {label_text(x): x for x in keys if type(x) not in (int, Fraction)}
            self._outcomes = {key: x for name, x in named.items() for key in spellings(name)}
            for style in reversed(TABLE_STYLES):  # A match to the letter comes before one by key.
                self._outcomes |= {escape(name, style): x for name, x in named.items()}

    def value(self, cell: str, label: Label | Vector, rows: Sequence[str]) -> object:
        """The function's result for a row, given its first cell as printed and as read.

        `rows` has the first cell of every row.
        """
        if label == REMAINDER and isinstance(self._die, Joint) and self._method == "prob":
            listed = [self._outcomes.get(row) for row in rows if row != cell]
            if None not in listed:
                return 1 - sum(map(self._die.prob, set(listed)))
        for spelling in (cell, str(label), heading_key(cell)) if self._outcomes else ():
            if spelling in self._outcomes:
                return self._function(self._outcomes[spelling])
        if isinstance(label, str) and isinstance(self._die, Distribution):
            for relation, pattern in _RANGES.items():
                if found := pattern.fullmatch(plain_spelling(label)):
                    ends = [Fraction(end) for end in found.groups() if end]
                    if (chance := self._range(self._die, relation, ends[0], ends[-1])) is not None:
                        return chance
        value = self._function(label)
        if value is None and not isinstance(label, Vector) and is_missing(self._function, label):
            raise FigureError(
                f"the function looks up {brief(label)} and finds no such key",
                remedy="correct the label, or add that key, with the value None to pass over it",
            )
        return value

    def _range(self, die: Distribution, relation: str, low: Fraction, high: Fraction) -> object:
        """The chance of a range, if that is what this column means by it."""
        if (self._method, relation) == ("cdf", "<="):
            return self._function(low)
        if self._method != "prob" or low > high:
            return None
        # P(low <= X <= high) = P(X <= high) - P(X < low)
        through = 1 if relation[0] == ">" else die.cdf(high) - die.prob(high) * (relation == "<")
        before = 0 if relation[0] == "<" else die.cdf(low) - die.prob(low) * (relation != ">")
        return through - before
