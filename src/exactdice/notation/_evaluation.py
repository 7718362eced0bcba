"""From text to what it stands for."""

from fractions import Fraction
from typing import Any, Generic, NamedTuple, TypeVar

from exactdice._lark import Tree
from exactdice.arithmetic import brief, text_int, to_rational
from exactdice.dice import Die, Distribution, Fractional, by_cases, d
from exactdice.errors import InputError, NotationError
from exactdice.limits import require_states
from exactdice.notation import _arithmetic
from exactdice.notation._arithmetic import ROUNDINGS, constant, finite, whole
from exactdice.notation._notation_grammar import syntax_tree
from exactdice.notation._notation_text import CHANGES, NotationText, span
from exactdice.notation._plans import RollPlan, notes, read_plan
from exactdice.notation._readings import check_readings, ungrouped
from exactdice.notation._rolls import roll
from exactdice.notation._spellings import PLAIN_COMPARISONS, TextMeaning, Unclear

_Value = TypeVar("_Value")
QUESTIONS = ("p", "mean", "variance", "median", "quantile")
_OTHER_NAMES = {
    "write mean": ("avg", "average", "e", "ev", "expected"),
    "write variance": ("var",),
    "ask for the variance, which is its square": ("stdev", "sd", "std", "stddev"),
    "write P": ("pr", "prob", "probability", "chance"),
    "write quantile, as in quantile(3d6, 90%)": ("percentile",),
}


class Answer(NamedTuple, Generic[_Value]):
    """An expression, shortened for messages, and its value.

    If it is a single question, `question` is its name in lower case and `subject` its roll.
    `notes` are sentences that say how the text was read, where another tool reads it otherwise.
    """

    text: str
    value: _Value
    question: str | None
    subject: Fractional
    notes: tuple[str, ...]


def answer(text: NotationText) -> Answer[Distribution | Fraction | int]:
    """What a text stands for. It is found well formed before any dice are worked out."""
    try:
        tree, plans = checked_tree(text)
    except Unclear as unclear:
        remedy = " ".join(_hint(text, reading) for reading in unclear.readings)
        if text.dialect is None and "Roll20" in remedy:
            remedy += " Or choose the dialect 'roll20' or 'foundry'."
        raise text.error(unclear.place, unclear.cause, remedy) from None
    values: dict[int, Any] = {}
    rolled: set[int] = set()  # The subtrees that stand for rolls, not numbers.
    root, said = ungrouped(tree), []
    for node in children_first(root):
        parts = [values.pop(id(child), child) for child in node.children]
        question = str(parts[0]) if node.data == "call" and parts[0] in QUESTIONS else None
        with text.at(span(node)[0]):
            values[id(node)] = value = node_value(text, node.data, parts, plans.get(id(node)))
        if node.data == "roll" and text.dialect is None:
            said += notes(text.quote(*span(node)), plans[id(node)])
        if node.data in ("roll", "comparison") or (
            not question and rolled & {*map(id, node.children)}
        ):
            rolled.add(id(node))
    with text.at(span(root)[0]):
        value = whole(value)
    subject = parts[1] if question else value
    if root.data == "comparison":
        value = value.map(bool)
    result = value if id(root) in rolled else value.quantile(1)
    return Answer(text.quote(*span(tree)), result, question, subject, (*dict.fromkeys(said),))


def node_value(text: NotationText, rule: str, parts: list[Any], plan: RollPlan | None) -> Any:
    """The distribution that a subtree stands for, given its rule and its children's values.

    For a range of faces or a die's sides it is what `_range` or `_sides` gives instead.
    """
    match rule:
        case "roll" if plan:
            return _roll(text, plan, parts[0], *parts[2])
        case "number":
            number = to_rational(parts[0].rstrip("%").strip(), "a number", text=True)
            return Die([Fraction(number, 100) if parts[0].endswith("%") else number])
        case "negation":
            return -parts[-1] if parts[:-1].count("-") % 2 else parts[-1]
        case "arithmetic":
            terms = parts[:1]
            for symbol, value in zip(parts[1::2], parts[2::2], strict=True):
                with text.at(symbol.start_pos):
                    if symbol in ("+", "-"):
                        terms.append(-value if symbol == "-" else value)
                    else:
                        terms = [_arithmetic.combined(str(symbol), terms[0], value, text.dialect)]
            return _arithmetic.total(terms)
        case "comparison":
            symbols = [PLAIN_COMPARISONS.get(symbol, str(symbol)) for symbol in parts[1::2]]
            return _arithmetic.compared(symbols, parts[::2])
        case "call":
            return _called(str(parts[0]), parts[1:])
        case "range":
            return _range(*map(constant, parts))
        case "sides":
            return _sides(*parts)
    return parts[0]


def checked_tree(text: NotationText) -> tuple[Any, dict[int, RollPlan]]:
    """The syntax tree of well-formed text, and the plan of each roll by the `id` of its subtree."""
    tree, plans = syntax_tree(text), {}
    check_readings(text, tree)
    for node in children_first(tree):
        if node.data == "roll":
            plans[id(node)] = read_plan(text, node)
        elif node.data == "call":
            _check_call(text, node)
    return tree, plans


def _hint(text: NotationText, reading: TextMeaning) -> str:
    """A sentence on a reading, with the first of its spellings that is itself well formed."""
    for spelling in reading.spellings:
        try:
            checked_tree(NotationText(spelling, reading.dialect))
        except (NotationError, Unclear):
            continue
        where = f" with the dialect '{reading.dialect}'" * (reading.dialect != text.dialect)
        return f"{reading.meaning}: write {spelling}{where}."
    return f"{reading.meaning}."


def _range(low: object, high: object) -> tuple[Die, int]:
    """The die of the faces from `low` to `high`, and how many they are."""
    if not (isinstance(low, int) and isinstance(high, int) and low <= high):
        cause = "a range of faces rises from one whole number to another"
        raise InputError(cause, remedy="write it like d{1..6}")
    return d(high - low + 1) + (low - 1), high - low + 1


def children_first(tree: Any) -> list[Any]:
    """The subtrees from left to right, each after its children."""
    order, waiting = [], [tree]
    while waiting:
        order.append(waiting.pop())
        waiting.extend(child for child in order[-1].children if isinstance(child, Tree))
    return order[::-1]


def _sides(first: Distribution | str, *faces: Any) -> tuple[Die, bool]:
    """(die, True) if its faces are listed, or else (the roll of how many sides it has, False)."""
    if isinstance(first, str):
        if first == "{":
            pairs = [f if isinstance(f, tuple) else (finite(f, "a face"), 1) for f in faces]
            return Die.from_pairs(pairs, normalize=True), True
        if first == "f":
            return Die([-1, 0, 1]), True
        first = Die([100 if first == "%" else text_int(str(first))])
    sides = finite(first, "the number of sides")
    _require_count(sides, 1, "the number of sides")
    return sides, False


def _roll(
    text: NotationText, plan: RollPlan, counts: Fractional | None, sides: Die, listed: bool
) -> Distribution:
    """The result of a roll. Roll20 rounds the count, and sides are rolled once for all the dice."""
    counts = Die([1]) if counts is None else counts
    count = whole(_arithmetic.rounded("round", counts) if text.dialect == "roll20" else counts)
    if isinstance(count, Die):
        _require_count(count, 0, "the number of dice")
    elif count.cdf(-1):
        raise InputError("the number of dice can be negative", remedy="make it 0 or more")
    if listed:
        return roll(text, plan, count, sides)
    if constant(sides) is None:
        require_states(sum(sides.outcomes()), "this choice of dice")
    return by_cases(sides, lambda number: roll(text, plan, count, d(number)))


def _require_count(numbers: Die, least: int, what: str) -> None:
    verb = "can be" if constant(numbers) is None else "is"
    for number in numbers.outcomes():
        if number.denominator > 1 or number < least:
            rounding = f"round it with floor(...) or ceil(...){CHANGES}"
            remedy = rounding if number.denominator > 1 else f"make it {least} or more"
            raise InputError(f"{what} {verb} {brief(number)}", remedy=remedy)


def _check_call(text: NotationText, node: Any) -> None:
    name, *arguments = node.children
    typed = text.quote(*span(name))
    if name not in (*QUESTIONS, "max", "min", *ROUNDINGS):
        remedy = next(
            (remedy for remedy, names in _OTHER_NAMES.items() if name in names),
            "use P, mean, variance, median, quantile, min, max, floor, ceil, round or abs",
        )
        raise text.error(name.start_pos, f"the function {typed} is not supported", remedy)
    if name == "quantile" and len(arguments) != 2:
        cause = f"{typed} takes a roll and a proportion, as in quantile(3d6, 0.9)"
        raise text.error(name.start_pos, cause)
    if name not in ("quantile", "max", "min") and len(arguments) != 1:
        raise text.error(span(arguments[1])[0], f"{typed} takes one thing", "leave out the rest")
    if name in ("max", "min") and len(arguments) == 1:
        keep = "kh" if name == "max" else "kl"
        remedy = f"for one die of a roll, add {keep}, as in 2d20{keep}"
        cause = f"{typed} compares totals, as in {name}(d20, d12)"
        raise text.error(name.start_pos, cause, remedy)


def _called(name: str, arguments: list[Fractional]) -> Fractional:
    first, *rest = arguments
    if name in ("max", "min"):
        return _arithmetic.max_or_min(name, arguments)
    if name in ROUNDINGS:
        return _arithmetic.rounded(name, first)
    if name in ("p", "mean", "variance"):  # A comparison is 1 or 0, so its chance is its mean.
        return Die([first.variance() if name == "variance" else first.mean()])
    proportion = constant(rest[0]) if rest else Fraction(1, 2)
    if proportion is None or not 0 < proportion <= 1:
        given = "a roll" if proportion is None else brief(proportion)
        cause = f"a quantile is at a proportion above 0 and at most 1, not {given}"
        raise InputError(cause, remedy="write 0.9 or 90% for the 90th percentile")
    return Die([first.quantile(proportion)])
