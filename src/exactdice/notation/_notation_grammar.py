"""The grammar, and what to say about text that does not fit it.

Every dialect's modifiers are recognised here, so that `read_modifier` can refuse one by name.
"""

import re
from functools import cache, partial
from string import ascii_lowercase
from typing import Any

from exactdice._lark import Lark, UnexpectedInput
from exactdice.errors import NotationError
from exactdice.notation._notation_text import CHANGES, NotationText

SIGN = r"(?:[<>=]=?|[≤≥])"
"""How a modifier compares a face with its target."""

WORDS = (
    r"(keep|drop)\s*(?:the\s+)?(?:([0-9]+)\s*)?(highest|lowest|high|low|best|worst)"
    r"(?:\s*([0-9]+))?(?:\s+(?:dice|die))?|(keep|drop)\s*([0-9]+)"
)
"""`drop lowest` and its kin."""

_TARGET = rf"(?:{SIGN}-?[0-9]+|[0-9]+)"
# In Foundry a number before the sign is a cap on rerolls or explosions.
_CAPPED = rf"(?:rr?|xo?)[0-9]+{SIGN}-?[0-9]+"
_MODIFIERS = (
    r"(?:min|max)[0-9]*|even|odd",
    rf"(?:rr|ro(?!dd)|r|xo(?!dd)|x|!!|!p|!|cs|cf|df|sf|ms|f){_TARGET}?",
    rf"mt?(?![a-z])[0-9]*{_TARGET}?|s[ad]?",
    r"[kd][hl]?[0-9]*",
)

_GRAMMAR = r"""
?start: test
?test: sum | sum (COMPARE sum)+ -> comparison
?sum: product | product (ADD product)+ -> arithmetic
?product: signed | signed (MULTIPLY signed)+ -> arithmetic
?signed: power | ADD+ power -> negation
?power: atom | atom POWER exponent -> arithmetic
?exponent: atom | ADD+ atom -> negation
?atom: number | group | call | roll
number: NUMBER | PERCENTAGE
group: "(" test ")"
call: NAME "(" test ("," test)* ")"
roll: [number | group] DICE sides (WORDS | MODIFIER)*
sides: SIDES | "(" test ")" | FACES face ("," face)* "}"
?face: test | test ".." test -> range

COMPARE: /[<>=!]=|[<>=≤≥≠]/
ADD: /[-+]/
POWER.2: "**"
MULTIPLY: /[*\/%]/
PERCENTAGE.2: /([0-9]+(\.[0-9]+)?|\.[0-9]+)\s*%(?=\s*\))/
NUMBER: /[0-9]+(\.[0-9]+)?|\.[0-9]+/
NAME.2: /(?!d\()[a-z]+(?=\s*\()/
DICE: /d(?!\s)/
SIDES: /[0-9]+|%|f/
FACES: "{"
WORDS.3: /(?:<words>)(?![0-9]*d[0-9])/
MODIFIER.2: /(?<!\s)(?:<modifiers>)/
%ignore /\s+/
"""

# For the text at the first place that does not fit: (pattern, cause, remedy), or advice alone.
_HINTS = (
    (
        r"(?<=d)\[|\.\.|(?:[.…:~—]|to\b)[^{}]*\}",
        "list the faces, as in d{1,1,2}, or give a range of them, as in d{1..6}",
    ),
    (r"\[\[", "inline rolls are not supported", "use round brackets"),
    (r"\[|#|\\", "labels and comments are not supported", "leave them out"),
    (r"[@?%]\{|@", "attributes and queries are not supported", "write the number in"),
    (
        r"\{",
        "grouped rolls and dice pools in braces are not supported",
        "write max(d20, d12) or min(d20, d12) to keep one total. Other modifiers can go straight "
        f"after their dice{CHANGES}",
    ),
    (r"(?<=d)c", "coins are not supported", "write 4d{0,1} for 4dc"),
    (r"\^", "write ** for a power"),
    (r"(?<=/)/", "write floor(a / b) to divide and round down"),
    (r"(?<==)[<>]|(?<=<)>", "write >=, <= or != to compare"),
    (r"\*\*", "a power of a power needs brackets, as in 2 ** (3 ** 2)"),
    (r"x\s*[0-9(]|(?<=x )[0-9(]|(?<=[0-9)])\(", "write * to multiply"),
    (r"d(?![a-z])|(?<=d)(?![a-z])", "write the sides right after d, as in 3d6"),
    (
        rf"(?<=\))(?:{'|'.join(_MODIFIERS)})(?![a-z])",
        "a modifier acts on dice, not on brackets",
        "put it straight after its dice, as in (2d6kh1 + 3)",
    ),
    (r"(?:keep|drop)", "write it like 4d6 drop lowest or 4d6 keep highest 3"),
)
_SPACED_MODIFIER = re.compile(rf"(?<=\s)(?:{'|'.join(_MODIFIERS)})+(?![a-z(])")


def syntax_tree(text: NotationText) -> Any:
    """The Lark tree of the text."""
    try:
        return _parser(text.dialect).parse(text.plain)
    except UnexpectedInput as error:
        ended = getattr(getattr(error, "token", None), "type", "") == "$END"
        place = len(text.plain.rstrip()) if ended else error.pos_in_stream or 0
        raise _complaint(text, place) from None


@cache
def _parser(dialect: str | None) -> Lark:
    # Outside Roll20, `>6` after dice is a comparison unless what follows shows it to be a target.
    target = rf"{SIGN}-?[0-9]+" + ("" if dialect == "roll20" else "(?=[a-ce-z]|!(?!=)|d[hlf])")
    modifiers = "|".join([_CAPPED] * (dialect == "foundry") + [*_MODIFIERS, target])
    grammar = _GRAMMAR.replace("<words>", WORDS).replace("<modifiers>", modifiers)
    return Lark(grammar, parser="lalr", propagate_positions=True)


def _complaint(text: NotationText, place: int) -> NotationError:
    """The error for the first place that does not fit."""
    plain, before, error = text.plain, text.plain[:place], partial(text.error, place)
    if place >= len(plain.rstrip()) and not before.endswith("d"):
        if before[-1] in "+-*/<>=≤≥≠,({" or before.endswith("%") > before.endswith("d%"):
            return error(f"a number or a roll must follow {before[-1]}")
        return error("a closing bracket is missing")
    if _SPACED_MODIFIER.match(plain, place) and re.search(r"d[0-9%f({]", before):
        if plain[place] not in "dx":
            return error("a modifier goes straight after its dice, with no space, as in 4d6kh3")
        if re.match(r"d[0-9hl]", plain[place:]):
            return error("write + to add a roll, or leave out the space before a modifier")
    for pattern, *words in _HINTS:
        if re.compile(pattern).match(plain, place):
            return error(*words)
    if plain[place] in ")}" and sum(map(before.count, "({")) <= sum(map(before.count, ")}")):
        return error("this bracket closes nothing", "leave it out")
    if not (word := re.compile(r"[a-z_]+").match(plain, place)):
        found = text.quote(place, place + 1)
        return error(f"{found} is out of place here", "write notation such as 4d6kh3 + 2")
    start = len(before.rstrip(ascii_lowercase))
    found = text.quote(start, word.end())
    if re.search(r"d[0-9%({]\S*$", plain[:start]) and plain[start - 1] not in "+-*/(,":
        remedy = "those that are include kh, kl, dh, dl, ro, rr, !, !!, x, xo and cs"
        return text.error(start, f"the modifier {found} is not supported", remedy)
    remedy = "write a roll, such as 4d6kh3 + 2, and no more"
    return text.error(start, f"{found} is not dice notation", remedy)
