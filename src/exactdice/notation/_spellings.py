"""Modifiers as they were typed, and how to write each tool's reading of a roll without doubt.

A hint respells the whole roll, because tools differ over the order of modifiers too.
"""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from exactdice.arithmetic import int_text, text_int
from exactdice.notation._notation_grammar import SIGN, WORDS
from exactdice.notation._notation_text import NotationText, span

PLAIN_COMPARISONS = {"≤": "<=", "≥": ">=", "==": "=", "≠": "!="}
SORTS = ("s", "sa", "sd")

_PARTS = re.compile(rf"([a-z!]*)(?:([0-9]+)(?={SIGN}))?({SIGN})?(-?[0-9]+)?")
_REROLLS = ("r", "ro", "rr")
_KEEPS = ("k", "kh", "kl", "d", "dh", "dl")
_ROLL20_ORDER = (
    _REROLLS,
    ("!", "!!", "!p", "x", "xo"),
    _KEEPS,
    ("min", "max"),
    ("", "even", "odd"),
)


class Spelling(NamedTuple):
    """The parts of a typed modifier. `cap` is Foundry's number before the sign, as in `x5=10`."""

    name: str
    cap: str = ""
    sign: str = ""
    digits: str = ""

    def __str__(self) -> str:
        return "".join(self).replace("!=", "!")

    def inclusive(self) -> "Spelling":
        """The same, with `<` and `>` as Roll20 reads them: `<2` is `<=2`."""
        return self._replace(sign=self.sign + "=") if self.sign in ("<", ">") else self

    def strict(self) -> "Spelling":
        """The same, with `<` and `>` as Foundry reads them: `<2` is `<=1`."""
        if self.sign not in ("<", ">"):
            return self
        bound = whole(self.digits) + (1 if self.sign == ">" else -1)
        return self._replace(sign=self.sign + "=", digits=int_text(bound))


class TextMeaning(NamedTuple):
    """One thing that a text may mean, and ways to write it in `dialect`, the best first."""

    meaning: str
    spellings: Sequence[str]
    dialect: str | None = None


class Unclear(Exception):
    """Text to be refused with its readings. `read` offers the spellings that it can read."""

    def __init__(self, cause: str, place: int, *readings: TextMeaning) -> None:
        self.cause, self.place, self.readings = cause, place, readings


class TypedRoll(NamedTuple):
    """A roll as it was typed: its dice, such as `4d6`, and its modifiers."""

    dice: str
    modifiers: tuple[Spelling, ...]

    def __str__(self) -> str:
        return self.dice + "".join(map(str, self.modifiers))

    def replaced(self, index: int, modifier: Spelling) -> "TypedRoll":
        """The roll with another modifier at `index`, which may be just past the last."""
        return TypedRoll(
            self.dice, (*self.modifiers[:index], modifier, *self.modifiers[index + 1 :])
        )

    def in_roll20(self, meaning: str) -> TextMeaning:
        """Roll20's reading: with no dialect if that can say it, and else in Roll20's dialect."""
        kept = [m for m in self.modifiers if m.name not in ("cs", "cf", *SORTS)]
        if any(m.name in ("cs", "cf") for m in self.modifiers) and "colours" not in meaning:
            meaning += ", and cs and cf only colour a critical roll"
        rerolls = sum(m.name in _REROLLS for m in kept)
        if rerolls > 1 or (rerolls and any(m.name in ("!", "!p") for m in kept)):
            own = (m._replace(name="r") if m.name == "rr" else m for m in kept)
            return TextMeaning(meaning, [str(TypedRoll(self.dice, (*own,)))], "roll20")
        kept.sort(key=lambda m: [m.name not in stage for stage in _ROLL20_ORDER])
        names = {"r": "rr", "": "cs", "f": "df"}
        plain = (m.inclusive()._replace(name=names.get(m.name, m.name)) for m in kept)
        return TextMeaning(meaning, [str(TypedRoll(self.dice, (*plain,)))])

    def in_foundry(self) -> str:
        """Foundry's reading, written for no dialect."""
        names, plain = {"r": "ro", "": "cs", "f": "df"}, []
        for modifier in self.modifiers:
            name = names.get(modifier.name, modifier.name)
            if name in _REROLLS:
                names["!"] = "x"
            if name in ("x", "cs", "cf") and modifier.digits:
                modifier = modifier._replace(sign=modifier.sign or "=")
            plain.append(modifier.strict()._replace(name=name))
        return str(TypedRoll(self.dice, (*plain,)))

    def default(self, name: str) -> str:
        """The number that Foundry gives a modifier that has none, or "" if that is not known."""
        if name not in ("x", "xo"):
            return "1" if name in _KEEPS + _REROLLS else ""
        sides = re.search("(?i)d([0-9]+)$", self.dice.replace("%", "100"))
        return sides[1] if sides else ""

    def numbered(self) -> str:
        """The roll for Foundry, with a number on each modifier that another follows."""
        *earlier, last = self.modifiers
        filled = (m._replace(digits=m.digits or self.default(m.name)) for m in earlier)
        return str(TypedRoll(self.dice, (*filled, last)))


def typed_roll(text: NotationText, roll: Any) -> TypedRoll:
    """The parts of a `roll` subtree."""
    (start, end), tokens = span(roll), roll.children[3:]
    dice = text.quote(start, tokens[0].start_pos if tokens else end)
    return TypedRoll(dice, tuple(_spelling(text, token) for token in tokens))


def _spelling(text: NotationText, token: Any) -> Spelling:
    if words := re.fullmatch(WORDS, token):
        verb, before, end, after, bare_verb, bare_number = words.groups()
        if before and after:
            raise text.error(token.start_pos, "give one number, as in 4d6 keep highest 3")
        verb = verb or bare_verb
        high = end.startswith(("high", "best")) if end else verb == "keep"
        return Spelling(verb[0] + "lh"[high], digits=before or after or bare_number or "1")
    parts = _PARTS.fullmatch(token)
    assert parts, "the grammar admits no other modifier"
    name, cap, sign, digits = parts.groups("")
    return Spelling(name, cap, PLAIN_COMPARISONS.get(sign, sign), digits)


def count_or_total(roll: TypedRoll, index: int) -> list[TextMeaning]:
    """The readings, with no dialect, of a comparison that touches its dice at `index`."""
    target = roll.modifiers[index]
    readings = [roll.in_roll20(f"Roll20 counts the dice that are {target.inclusive()}")]
    if target.sign in ("<", ">"):
        counted = str(roll.replaced(index, target._replace(name="cs")))
        meaning = f"A count in Foundry leaves out {target.digits}"
        readings.append(TextMeaning(meaning, [counted, roll.in_foundry()]))
    return [*readings, as_total(roll, index, None)]


def as_total(roll: TypedRoll, index: int, dialect: str | None) -> TextMeaning:
    """The reading in which the sign in the modifier at `index` compares the total."""
    name, cap, sign, digits = roll.modifiers[index]
    spaced = Spelling(name + f"={cap}" * bool(cap), sign=f" {sign} ", digits=digits)
    meaning = f"With a space before it, {sign} compares the total"
    return TextMeaning(meaning, [str(roll.replaced(index, spaced))], dialect)


def whole(digits: str) -> int:
    """The integer that some digits spell, after an optional minus."""
    return -text_int(digits[1:]) if digits.startswith("-") else text_int(digits)
