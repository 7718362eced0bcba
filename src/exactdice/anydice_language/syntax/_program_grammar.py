"""The grammar of AnyDice programs, and what to say about text that does not fit it."""

import re
from functools import cache
from typing import Any

from exactdice._lark import Lark, Token, UnexpectedInput
from exactdice.anydice_language.syntax._program_source import Source
from exactdice.arithmetic import brief
from exactdice.errors import ExactDiceError, LimitError

MOST_NESTING = 100
PRECEDENCE = {
    sign: level
    for level, signs in enumerate(["& |", "= != < <= > >=", "+ -", "* /", "^", "@", "d"])
    for sign in signs.split()
}
"""How tightly each binary operator binds. Prefixes bind tighter still."""

# An expression is parsed flat, which takes half the time, and grouped later by `PRECEDENCE`.
# Arguments may stand side by side, so [f A -B] has two readings. The parser shifts, as AnyDice's
# does, and so reads one argument. A rule with ! keeps its keywords, whose places errors point at.
_GRAMMAR = r"""
start: _statement*
_statement: assign | output | set | loop | branch | function | result
block: "{" _statement* "}"
assign: VARIABLE ":" expression
!output: "output" expression ("named" STRING)?
!set: "set" STRING "to" (expression | STRING)
!loop: "loop" VARIABLE "over" expression block
!branch: "if" expression block ("else" "if" expression block)* ("else" block)?
!function: "function" ":" (word | "d" | parameter)* block
!result: "result" ":" expression
!parameter: VARIABLE (":" (WORD | "d" | "?"))?
!?word: WORD | "output" | "named" | "set" | "to" | "loop" | "over" | "if" | "else" | "function"
    | "result"

!?expression: operand (("&" | "|" | COMPARISON | "+" | "-" | "*" | "/" | "^" | "@" | "d") operand)*
?operand: NUMBER | VARIABLE | "(" expression ")" | sequence | call | unary
!unary: ("+" | "-" | "!" | "#" | "d") operand
!sequence: "{" (element ("," element)*)? "}"
!element: expression (RANGE expression)? (":" expression)?
!call: "[" (word | expression)* "]"

COMPARISON.2: /[<>!]\s*=|[<>=]/
RANGE: /\.\s*\./
NUMBER: /[0-9]+/
VARIABLE: /[A-Z_]+/
WORD: /[a-z]+/
STRING: /"[^"]*"/
%ignore /[\s\u200b\ufeff]+/
%ignore /\\[^\\]*\\/
"""
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_BRACKET = re.compile(r'\\[^\\]*\\|"[^"]*"|[][(){}]')  # Or a comment or a text, to pass over.
_STATEMENTS = (
    "a statement starts with output, function:, loop, if, set, result: or a variable and :"
)
# What the text starts with at the first place that does not fit, the cause, and the remedy.
_HINTS = (
    (r"\\", "this comment never ends", "close it with another \\"),
    ('"[^"]*$', "this text never ends", 'close it with another "'),
    ("[“”„'‘’]", "this is not a plain quotation mark", 'write "'),
    ("legacy", "AnyDice's legacy notation is not supported", "write 4d6h3 as [highest 3 of 4d6]"),
    (r"(?<=[0-9])\.[0-9]", "AnyDice has only whole numbers", "scale the numbers up"),
    ("%", "AnyDice has no % sign", "write d100 for d%, and A - A / B * B for a remainder"),
    ("(?:(?<=[0-9])D|(?<=[^A-Z_]D))[0-9]", "dice are written with a small d", "write it like 3d6"),
    ("(?<=[A-Z_])[0-9]", "a variable's name has no digits", "use capitals and _, and d for dice"),
    ("(?<==)=", "AnyDice compares with a single =", "leave one out"),
    ("(?<=[/])[/*]", "a comment stands between backslashes", "write \\ like this \\"),
)


def syntax_tree(source: Source) -> Any:
    """The Lark tree of a program. Its leaves are tokens, which know their places."""
    if sum(map(source.text.count, _CLOSERS)) > MOST_NESTING:
        _open_brackets(source, len(source.text))
    try:
        return _parser().parse(source.text)
    except UnexpectedInput as error:
        ended = getattr(getattr(error, "token", None), "type", "") == "$END"
        place = len(source.text.rstrip()) if ended else error.pos_in_stream or 0
        raise _complaint(source, place, getattr(error, "expected", set())) from None


def place_of(node: Any) -> int:
    """Where a token or an expression starts."""
    while not isinstance(node, Token):
        node = node.children[0]
    return node.start_pos or 0


def sign_of(token: Token) -> str:
    """An operator without the spaces that may stand inside it."""
    return "".join(token.split())


def require_nesting(depth: int, source: Source, node: Any) -> None:
    """Refuse a statement or an expression that lies inside too many others."""
    if depth > MOST_NESTING:
        raise _too_deep(source, place_of(node))


def _too_deep(source: Source, place: int) -> ExactDiceError:
    cause = f"blocks and expressions may be nested {MOST_NESTING} deep at most"
    return source.pointing(LimitError(cause, remedy="assign a part to a variable"), place)


def _open_brackets(source: Source, place: int) -> list[re.Match[str]]:
    """The brackets that are open at a place. Too many at any place before it are refused."""
    opened = []
    for token in _BRACKET.finditer(source.text, 0, place):
        if token[0] in _CLOSERS:
            opened.append(token)
            if len(opened) > MOST_NESTING:
                raise _too_deep(source, token.start())
        elif token[0] in _CLOSERS.values():
            del opened[-1:]
    return opened


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr", lexer="basic")


def _complaint(source: Source, place: int, expected: set[str]) -> ExactDiceError:
    """The error for the first place that does not fit."""
    text = source.text
    if re.fullmatch(r"\S+\.[a-z]{2,7}", text):
        return source.error(0, "this looks like a file's name", "pass it as a pathlib.Path")
    for pattern, cause, remedy in _HINTS:
        if re.compile(pattern).match(text, place):
            return source.error(place, cause, remedy)
    opened = _open_brackets(source, place)
    found = re.compile(r"[a-z]+|[A-Z_]+|[0-9]+|.").match(text, place)
    if not found or not found[0].strip():
        if opened:
            bracket = opened[-1]
            cause = f"this {bracket[0]} is never closed"
            return source.error(bracket.start(), cause, f"add a {_CLOSERS[bracket[0]]}")
        cause = "the program ends too soon"
    else:
        cause = f"{brief(found[0])} is out of place here"
    if expected == {"COLON"}:
        return source.error(place, cause, "a colon must come next, as in X: 3 or result: X")
    if "NUMBER" in expected and "WORD" not in expected:
        remedy = "a number, dice, a variable in capitals, a {sequence} or a [call] must come next"
        return source.error(place, cause, remedy)
    if opened and found and found[0] in ")]}" and found[0] != _CLOSERS[opened[-1][0]]:
        return source.error(place, cause, f"close the {opened[-1][0]} first")
    between_statements = "OUTPUT" in expected and "WORD" not in expected
    return source.error(
        place, cause, _STATEMENTS if between_statements else "look for a slip just before it"
    )
