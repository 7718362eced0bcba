"""`parse` and `evaluate`. The grammar, and Lark with it, loads on first use."""

from fractions import Fraction
from typing import TYPE_CHECKING, Any

from exactdice.dice import Die, Distribution
from exactdice.errors import NotationError
from exactdice.notation._notation_text import NotationText

if TYPE_CHECKING:
    from exactdice.notation._evaluation import Answer


def parse(text: str, *, dialect: str | None = None) -> Die | Any:
    """The distribution that dice notation stands for: a `Die`, or an `Unbounded` if it explodes.

    `dialect` is "roll20" or "foundry". Without one, a form that those tools read differently is a
    `NotationError` that gives the plain way to write each reading. The text is never run as code.

    >>> from exactdice import parse
    >>> parse("4d6kh3").mean()
    Fraction(15869, 1296)
    >>> parse("5d10>6", dialect="roll20") == parse("5d10cs>=6")
    True
    """
    answer = read(text, dialect)
    if answer.question:
        raise NotationError(
            f"{answer.text} asks for a number, not a roll", remedy="pass it to evaluate"
        )
    return answer.value if isinstance(answer.value, Distribution) else Die([answer.value])


def evaluate(text: str, *, dialect: str | None = None) -> Fraction | int:
    """The exact answer to a question in dice notation.

    The questions are `P`, `mean`, `variance`, `median` and `quantile`, and arithmetic may join
    them. `dialect` is as for `parse`.

    >>> from exactdice import evaluate
    >>> evaluate("P(3d6 <= 12)")
    Fraction(20, 27)
    >>> evaluate("mean(2d20kh) - mean(d20)")
    Fraction(133, 40)
    >>> evaluate("quantile(d6!, 99%)")
    16
    """
    return answer_question(text, dialect).value


def read(text: str, dialect: str | None) -> "Answer[Distribution | Fraction | int]":
    """What notation stands for, be it a roll or a number."""
    from exactdice.notation._evaluation import answer

    return answer(NotationText(text, dialect))


def is_roll(value: object) -> bool:
    """Whether an answer's value is a distribution, not a number."""
    return isinstance(value, Distribution)


def numeric(value: object) -> Any:
    """An answer's value, with the true and false of a comparison as 1 and 0."""
    return value.map(int) if isinstance(value, Die) and type(value.quantile(1)) is bool else value


def answer_question(text: str, dialect: str | None) -> "Answer[Fraction | int]":
    """The answer to notation that must stand for a number."""
    answer: Answer[Any] = read(text, dialect)
    if isinstance(answer.value, Distribution):
        remedy = "ask a question about it, such as mean(3d6) or P(3d6 >= 12)"
        raise NotationError(f"{answer.text} is a roll, not a number", remedy=remedy)
    outcome = answer.question in ("median", "quantile")
    return answer if outcome else answer._replace(value=Fraction(answer.value))
