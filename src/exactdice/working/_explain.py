"""`explain`: from what the user holds to its working, in a style."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from typing import Any

from exactdice.arithmetic import brief, is_formula, is_number, is_sympy
from exactdice.chains import Chain, Joint, Origin, ends_of, origin_of
from exactdice.decisions import Game
from exactdice.dice import Die, Distribution, holds, one_outcome
from exactdice.errors import InputError
from exactdice.functions import guarded
from exactdice.notation import read
from exactdice.rendering import check_style
from exactdice.working import _questions, _ways
from exactdice.working._certificate import certificate
from exactdice.working._equations import Equations, is_simulation
from exactdice.working._latex import LatexStyle, MarkdownStyle
from exactdice.working._prose import worked
from exactdice.working._simulations import by_loops
from exactdice.working._styles import HtmlStyle, TextStyle

_WRITERS = {"text": TextStyle, "markdown": MarkdownStyle, "latex": LatexStyle, "html": HtmlStyle}
_MOST_RESULTS = 4


def explain(
    subject: Distribution | Chain | Game | str,
    /,
    *,
    ends_in: Any = None,
    style: str = "text",
    full: bool = False,
    dialect: str | None = None,
) -> str:
    """The working behind an answer: the unknowns, an equation for each, their values, the answer.

    `subject` is a chain's `steps()` or `rewards()`, a chain with the state or the predicate that it
    `ends_in`, a result of `exact`, a game, a die, or dice notation in a `dialect`. `style` is
    "text", "markdown", "latex" or "html", or "python" for a script that checks the answer without
    this library. Long working is shortened, and a long script is refused, unless `full`.

    >>> from exactdice import Chain, Die
    >>> def toss(heads):  # How many heads in a row so far.
    ...     return None if heads == 2 else Die([heads + 1, 0])
    >>> print(explain(Chain(0, toss).steps()))
    Let E(s) be the expected number of steps from state s.
    ...
      E(0) = 1 + 1/2 × E(1) + 1/2 × E(0)
      E(1) = 1 + 1/2 × E(0)
    ...
      E(0) = 6
    """
    return explained(subject, ends_in, style, full, dialect, "Pass full=True")


def explained(
    subject: object, ends_in: Any, style: str, full: bool, dialect: str | None, advice: str
) -> str:
    """`advice` says how the caller asks for the whole of what has been shortened."""
    check_style(style, [*_WRITERS, "python"])
    if dialect is not None and not isinstance(subject, str):
        raise InputError("only notation has a dialect", remedy="leave dialect out")
    if isinstance(subject, str):
        _require_no_ending(ends_in)
        return _of_notation(subject, style, full, dialect, advice)
    if style == "python":
        return certificate(_only_question(subject, ends_in), full=full)
    writer = _WRITERS[style](full)
    return _finished(list(_blocks(subject, ends_in, writer)), writer, advice)


def _of_notation(text: str, style: str, full: bool, dialect: str | None, advice: str) -> str:
    from exactdice.notation.outlines import outline  # These two load Lark.
    from exactdice.working._enumeration import enumeration

    notes, part = read(text, dialect).notes, outline(text, dialect)
    if style == "python":
        return enumeration(part, full=full)
    writer = _WRITERS[style](full)
    said = [writer.paragraph(writer.words(note)) for note in notes]
    return _finished([*said, *_ways.of_notation(part, writer)], writer, advice)


def _finished(blocks: list[str], style: TextStyle, advice: str) -> str:
    if style.cuts:
        cuts = "; ".join(dict.fromkeys(style.cuts))
        blocks.append(style.paragraph(style.words(f"Shortened: {cuts}. {advice} for all of it.")))
    return style.document(blocks)


def _blocks(subject: object, ends_in: Any, style: TextStyle) -> Iterator[str]:
    origin = origin_of(subject)
    if isinstance(subject, Distribution) and origin is None:
        _require_no_ending(ends_in)
        yield from _ways.of_roll(_ways.NamedRoll("the roll", subject), style)
    elif isinstance(subject, Die) and origin and ends_in is None and _has_labels(origin):
        origin = by_loops(origin)
        for result in style.first(subject.outcomes(), "results", _MOST_RESULTS):
            yield from worked(_of_results(origin, lambda x, y=result: x == y), style)
    else:
        yield from worked(_only_question(subject, ends_in), style)


def _only_question(subject: object, ends_in: Any) -> Equations:
    if isinstance(subject, Game):
        _require_no_ending(ends_in)
        return _questions.of_game(subject)
    origin = _origin(subject)
    if origin is None:
        raise _no_equations(subject)
    model = origin.model.explore()
    if isinstance(subject, Chain):
        if ends_in is None:
            raise InputError(
                "a chain answers several questions",
                remedy="explain chain.steps() or chain.rewards(), or name an ending with ends_in=",
            )
        return _questions.of_ending(model, ends_of(subject, ends_in), origin.given)
    if origin.steps is not None:
        _require_no_ending(ends_in)
        return _questions.of_total(model, origin.steps, origin.given)
    if ends_in is None and _has_labels(origin):
        remedy = "name the result whose chance it is to prove, with ends_in="
        raise InputError("these results are not numbers, so they have no mean", remedy=remedy)
    return _of_results(origin, ends_in)


def _origin(subject: object) -> Origin | None:
    origin = origin_of(subject)
    return by_loops(origin) if origin and is_simulation(origin.model) else origin


def _has_labels(origin: Origin) -> bool:
    """Whether a simulation returns anything but truth values or numbers."""
    results = (origin.outcomes or {}).values()
    return not all(isinstance(x, (int, Fraction)) or is_formula(x) for x in results)


def _of_results(origin: Origin, ends_in: Any) -> Equations:
    """The chance of a simulation's result, which is `True` by default, or else the mean."""
    model, given, results = origin.model, origin.given, origin.outcomes or {}
    if ends_in is None and not all(type(result) is bool for result in results.values()):
        return replace(_questions.of_result(model, results, given), results=results)
    if callable(ends_in) and not is_sympy(ends_in):
        with guarded(ends_in, results.values()):
            ends = [node for node, result in results.items() if holds(ends_in, result)]
    else:
        wanted = one_outcome(True if ends_in is None else ends_in, results.values())
        ends = [node for node, result in results.items() if result == wanted]
    return replace(_questions.of_ending(model, ends, given), results=results)


def _require_no_ending(ends_in: Any) -> None:
    if ends_in is not None:
        raise InputError(
            "ends_in names an ending of a chain, or one of a simulation's listed results",
            remedy="leave it out, or pass a chain, as in explain(game.chain(), ends_in=...)",
        )


def _no_equations(subject: object) -> Exception:
    if isinstance(subject, Joint):
        return InputError(
            "a Joint has several parts",
            remedy="explain one, as in x.marginal(0), or some runs, as in x.given(...)",
        )
    if isinstance(subject, Distribution):
        return InputError(
            "this distribution keeps no record of how it was made, so there is nothing to certify",
            remedy="pass its notation, or the steps, rewards or result of exact that it came from",
        )
    hint = ". A number keeps no record of its working: leave off .mean(), .prob(...) or .value()"
    return TypeError(
        "explain takes a chain's steps() or rewards(), a chain with ends_in=, a result of exact, a "
        f"game, a die or dice notation, not {brief(subject)}"
        + hint
        * (is_number(subject) or is_sympy(subject))
    )
