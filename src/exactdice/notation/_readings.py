"""Comparisons that could be read as a modifier, and modifiers that could be read as a comparison.

A comparison with a space before it is always about the total. Without one it may be a target for
each die, and wherever both readings are open the text is refused.
"""

import re
from decimal import Decimal
from typing import Any

from exactdice.notation._notation_grammar import SIGN
from exactdice.notation._notation_text import NotationText, span
from exactdice.notation._spellings import (
    PLAIN_COMPARISONS,
    Spelling,
    TextMeaning,
    Unclear,
    as_total,
    count_or_total,
    typed_roll,
)

# A modifier that would be whole without its target.
_OPTIONAL_TARGET = re.compile(rf"(r[or]?|xo?|![!p]?|)({SIGN})(-?[0-9]+)")
_DASHED = re.compile(r"([-+]?[0-9.]*[0-9])\s*-\s*(-?[0-9.]+)((?:\s*-\s*[0-9.]+)*)")


def check_readings(text: NotationText, tree: Any) -> None:
    """Refuse the first comparison or `!=` in the tree that has two readings."""
    subtrees = list(tree.iter_subtrees_topdown())
    rolls = {span(node)[1]: node for node in subtrees if node.data == "roll"}
    events, proportions = set(), set()
    for node in subtrees:
        if node.data == "call" and node.children[0] == "p":
            event = ungrouped(node.children[1])
            events.add(id(event))
            if event.data != "comparison":
                _refuse_target(text, event)
                cause = "P needs a comparison with a space before it, as in P(3d6 >= 12)"
                raise text.error(span(node)[0], cause)
        elif node.data == "call" and node.children[0] == "quantile":
            proportions.add(id(node.children[-1]))
        elif node.data == "number" and node.children[0].endswith("%"):
            if id(node) not in proportions:
                cause = "a percentage goes only in quantile(3d6, 90%)"
                raise text.error(span(node)[0], cause, "write a plain number")
        elif node.data == "comparison":
            _check_comparison(text, node, rolls, asked=id(node) in events)
        elif node.data == "roll":
            _refuse_dashes(text, node)
            for token in node.children[3:]:
                if token.startswith("!=") and text.dialect != "roll20":
                    raise _bang_equals(text, node, token.start_pos, token[2:])


def ungrouped(node: Any) -> Any:
    """A subtree without the brackets round it."""
    while node.data == "group":
        node = node.children[0]
    return node


def _refuse_dashes(text: NotationText, roll: Any) -> None:
    """Refuse faces such as `1-6`. Only `6 - 1`, spaced and falling, is surely a difference."""
    first, *faces = roll.children[2].children
    ranges, differences, places, dialect = [], [], [], text.dialect
    for face in faces if first == "{" else ():
        as_range = as_difference = typed = text.plain[slice(*span(face))]
        if face.data != "range" and (dashed := _DASHED.fullmatch(typed)):
            low, high = sorted(dashed.group(1, 2), key=Decimal)
            if low == dashed[1] or not re.search(r"\s", typed):
                listed = re.sub(r"(?<=[0-9])\s*-\s*", ",", typed)
                as_range, as_difference = listed if dashed[3] else f"{low}..{high}", f"({typed})"
                places.append(span(face)[0])
        ranges.append(as_range)
        differences.append(as_difference)
    if places:
        (start, end), (opening, closing) = span(roll), span(roll.children[2])
        before, after = text.plain[start : opening + 1], text.plain[closing - 1 : end]
        ranged, subtracted = (before + ",".join(way) + after for way in (ranges, differences))
        whole = [] if re.search(r"(?<!\.)\.[0-9]", ranged) else [ranged]
        raise Unclear(
            f"{text.quote(start, end)} has two readings",
            places[0],
            TextMeaning("A range of whole faces has two dots, as in d{1..6}", whole, dialect),
            TextMeaning("A subtraction goes in brackets", [subtracted], dialect),
        )


def _check_comparison(text: NotationText, node: Any, rolls: dict[int, Any], *, asked: bool) -> None:
    operands, symbols = node.children[::2], node.children[1::2]
    if len(symbols) > 2:
        raise text.error(symbols[2].start_pos, "compare two things, or three as in 3 <= 2d6 <= 5")
    for token, right in zip(symbols, operands[1:], strict=True):
        place, sign = token.start_pos, PLAIN_COMPARISONS.get(token, str(token))
        if text.plain[place - 1].isspace():
            continue
        other, roll = text.quote(*span(right)), rolls.get(place)
        if roll and text.plain[place - 1 : place + 1] == "!=":
            raise _bang_equals(text, roll, place - 1, other)
        _refuse_target(text, right)
        if asked and (len(symbols) == 1 or token is symbols[1] or not roll):
            continue
        if text.dialect == "roll20":
            raise text.error(
                place,
                "Roll20 compares each die, not a total",
                f"put a target straight after its dice, as in 5d10>6, or a space before {sign} to "
                "compare the total",
            )
        if roll and sign != "!=":
            raise _count_or_total(text, roll, place, sign, other)


def _count_or_total(text: NotationText, roll: Any, place: int, sign: str, other: str) -> Exception:
    dice = text.quote(span(roll)[0], place)
    if not re.fullmatch("-?[0-9]+", other):
        return text.error(
            place,
            f"put a space before {sign} to compare the total of {dice}, or write cs and a whole "
            "number to count successes, as in 5d10cs>=6",
        )
    typed, target = typed_roll(text, roll), Spelling("", sign=sign, digits=other)
    last = len(typed.modifiers)
    typed = typed.replaced(last, target)
    if text.dialect is None:
        return Unclear(f"{dice}{target} has two readings", place, *count_or_total(typed, last))
    counted = typed.replaced(last, target._replace(name="cs")).numbered()
    count = TextMeaning("It counts successes with cs", [counted], text.dialect)
    total = as_total(typed, last, text.dialect)
    return Unclear("Foundry has no bare target", place, count, total)


def _bang_equals(text: NotationText, roll: Any, place: int, other: str) -> Exception:
    (start, end), dialect = span(roll), text.dialect
    dice, bang = text.quote(start, place), "x" if dialect == "foundry" else "!"
    rest = text.plain[place + 2 + len(other) : end]
    return Unclear(
        f"{dice}!={other}{rest} has two readings",
        place,
        TextMeaning(f"The total may differ from {other}", [f"{dice} != {other}{rest}"], dialect),
        TextMeaning(
            f"Exploding dice may total {other}", [f"{dice}{bang} = {other}{rest}"], dialect
        ),
        TextMeaning(
            f"If {other} is a face, it may explode", [f"{dice}{bang}{other}{rest}"], dialect
        ),
    )


def _refuse_target(text: NotationText, node: Any) -> None:
    """Refuse the last target in `node` that may have been meant as a comparison of the total."""
    if node.data in ("arithmetic", "negation"):
        for child in reversed(node.children):
            if not isinstance(child, str):
                _refuse_target(text, child)
    elif node.data == "roll" and node.children[3:]:
        if not (parts := _OPTIONAL_TARGET.fullmatch(token := node.children[-1])):
            return
        name, sign, number = parts.groups()
        if name + sign == "!=":
            raise _bang_equals(text, node, token.start_pos, number)
        typed = typed_roll(text, node)
        meaning = f"says which faces {name} acts on" if name else "counts successes"
        raise Unclear(
            f"{typed} has two readings",
            token.start_pos + len(name),
            as_total(typed, len(typed.modifiers) - 1, text.dialect),
            TextMeaning(
                f"If {sign}{number} {meaning}, add a comparison with a space before it", []
            ),
        )
