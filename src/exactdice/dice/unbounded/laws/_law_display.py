"""An unbounded distribution as a short `repr`, and as a table in a notebook."""

from fractions import Fraction

from exactdice.arithmetic import brief
from exactdice.dice.finite import die_of
from exactdice.dice.unbounded.laws._law_queries import clipped_weights, quantile
from exactdice.dice.unbounded.laws._two_tailed import AnyLaw, TwoTailed
from exactdice.errors import ExactDiceError
from exactdice.rendering import distribution_html

_ROWS, _SYMBOLIC_ROWS = 20, 8
_HALF = Fraction(1, 2)


def law_repr(law: AnyLaw) -> str:
    symbols = ", ".join(map(str, law.ring.symbols))[:80]
    try:
        least, greatest = law.ends()
        span = ": with two tails" if greatest is None else f": up to {brief(greatest)}"
        span = span if least is None else f": from {brief(least)}"
    except Exception:  # Rewards that are not whole have moments, and no list of outcomes.
        span = ""
    return f"<Unbounded{span}{f', in {symbols}' if symbols else ''}>"


def law_html(law: AnyLaw) -> str | None:
    """Some outcomes, from an end or else about the middle, and each remainder in one row."""
    steps = (_SYMBOLIC_ROWS if law.ring.symbols else _ROWS) - 1
    try:
        stride = law.stride()
        if not isinstance(law, TwoTailed):
            first = law.grid().origin
        elif (greatest := law.ends()[1]) is not None:
            first = greatest - steps * stride
        else:
            middle = law.sides().pivot if law.ring.symbols else quantile(law, _HALF)
            first = middle - steps // 2 * stride
        last = first + steps * stride
        chances = die_of(clipped_weights(law, first - _HALF, last + _HALF)).items()
    except ExactDiceError:
        return None  # The notebook falls back on `repr`.
    rest = {first - _HALF: f"< {brief(first)}", last + _HALF: f"> {brief(last)}"}
    return distribution_html([(rest.get(x, x), chance) for x, chance in chances], None)
