"""What one modifier means in each dialect, or why it is refused.

The sources are Roll20's "Dice Reference" and Foundry VTT's "Dice Modifiers".
"""

import operator
from collections.abc import Callable
from typing import Any, NamedTuple

from exactdice.dice import Die
from exactdice.notation._notation_text import CHANGES, NotationText
from exactdice.notation._spellings import (
    SORTS,
    Spelling,
    TextMeaning,
    TypedRoll,
    Unclear,
    as_total,
    count_or_total,
    whole,
)

REROLLS = ("ro", "rr")
EXPLOSIONS = ("x", "xo", "!!", "!p")
KEEPS = ("kh", "kl", "dh", "dl")
COUNTS = ("cs", "even", "odd")
FAILURES = ("df", "f")
BOUNDS = ("min", "max")

COMPARISONS: dict[str, Callable[[Any, Any], Any]] = {
    "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "=": operator.eq,
}  # fmt: skip

_KINDS = {"k": "kh", "d": "dl", "!": "x", "cf": "cs", "": "cs"} | dict.fromkeys(SORTS, "sort")
_UNSUPPORTED = {
    "m": ("Roll20's dice matching", "leave it out, as it changes no total"),
    "mt": ("Roll20's count of matches", "use Pool.sets in Python"),
    "ms": ("Foundry's margin of success", "write 3d6 - 10 for 3d6ms>10, and 10 - 3d6 for 3d6ms<10"),
    "sf": (
        "Foundry's subtraction of failures",
        "list the faces with their signs, as in 3d{-1,-2,3..6} for 3d6sf<3",
    ),
}
_HIGHLIGHT = (
    "in Roll20 it only colours a critical roll, so leave it out; 5d10>6 counts the dice of 6 or "
    "more there"
)
# What to do about a modifier that a dialect lacks.
_FOREIGN: dict[str | None, dict[str, str]] = {
    "roll20": {
        "rr": "write r, which rerolls without limit there",
        "x": "write ! to explode, or * to multiply",
        "df": "write f and the faces that fail, as in 5d10>6f1 for the 1s",
        "cs": _HIGHLIGHT,
        "cf": _HIGHLIGHT,
    }
    | dict.fromkeys(
        ("xo", "even", "odd", *BOUNDS),
        "Roll20 has no such modifier; with no dialect it is read, but from left to right",
    ),
    "foundry": {
        "!": "write x, with its face if a modifier follows, as in 4d6x6kh3",
        "f": "write df, as in 5d10cs>=6df1",
        "": "write cs before it",
    }
    | dict.fromkeys(("!!", "!p", *SORTS), "Foundry has no such modifier; leave the dialect out"),
    None: {"f": "write df, as in 5d10cs>=6df1, or choose the dialect 'roll20'"},
}


class Modifier(NamedTuple):
    """A modifier in its plain meaning.

    `kind` is one of the names above or "sort", and `name` is how it was spelt. `targets` are the
    (sign, number) conditions on a face, any of which will do; `number` belongs to a keep or a
    bound.
    """

    kind: str
    name: str
    place: int
    targets: tuple[tuple[str, int], ...] = ()
    number: int = 0

    def matches(self, face: Any) -> bool:
        """Whether the modifier acts on a face, or counts it."""
        if self.kind in ("even", "odd"):
            return bool(face % 2 == (self.kind == "odd"))
        return any(COMPARISONS[sign](face, number) for sign, number in self.targets)

    def faces(self, die: Die) -> set[Any]:
        """The faces of a die that the modifier acts on."""
        return set(filter(self.matches, die.outcomes()))


def read_modifier(
    text: NotationText, roll: TypedRoll, index: int, place: int, *, one_die: bool
) -> Modifier:
    """The meaning of the modifier at `index` in a roll, which starts at `place` in the text.

    `one_die` says that a single die is left for it to act on.
    """
    typed = roll.modifiers[index]
    _require_supported(text, roll, index, place)
    if text.dialect is None and (readings := _readings(roll, index, one_die)):
        raise Unclear(f"{roll} has two readings", place, *readings)
    name, _, sign, digits = typed.inclusive() if text.dialect == "roll20" else typed
    kind = _KINDS.get(name, name)
    if name == "r":
        kind = "rr" if text.dialect == "roll20" else "ro"
    if kind in KEEPS + BOUNDS:
        return Modifier(kind, name, place, number=whole(digits or "1"))
    targets = ((sign or "=", whole(digits)),) if digits else ()
    return Modifier(kind, name or typed.sign, place, targets)


def _require_supported(text: NotationText, roll: TypedRoll, index: int, place: int) -> None:
    """Refuse a modifier that the dialect lacks, or that lacks its number."""
    name, cap, sign, digits = typed = roll.modifiers[index]
    dialect = text.dialect
    where = f"in the dialect '{dialect}'" if dialect else "without a dialect"
    lacking = f"the modifier {name or typed} is not supported {where}"
    if name in _UNSUPPORTED:
        what, remedy = _UNSUPPORTED[name]
        raise text.error(place, f"{what}, {name}, is not supported", remedy)
    if remedy := _FOREIGN[dialect].get(name, ""):
        raise text.error(place, lacking, remedy)
    if (dialect, name) == ("foundry", "ro"):
        once = roll.replaced(index, typed._replace(name="r")).numbered()
        raise Unclear(lacking, place, TextMeaning("There r rerolls once", [once], dialect))
    if cap:
        raise Unclear(
            f"Foundry's cap on rerolls and explosions, the {cap} in {typed}, is not supported",
            place,
            TextMeaning(f"The cap can be left out{CHANGES}", []),
            as_total(roll, index, dialect),
        )
    counted = index and roll.modifiers[index - 1].name in (*COUNTS, "cf")
    if not digits and name in ("cs", "cf", *FAILURES, *BOUNDS) and not (name == "df" and counted):
        example = f"{name}2" if name in BOUNDS else f"{name}=1 for the 1s"
        raise text.error(place, f"{name} needs a number", f"add one, such as {example}")
    if dialect == "foundry" and _KINDS.get(name, name) in KEEPS and digits and not whole(digits):
        raise text.error(place, f"Foundry reads {name}0 as {name}1", "write that for its roll")
    follows = index and not text.plain.startswith(("keep", "drop"), place)
    if dialect == "foundry" and follows and not (before := roll.modifiers[index - 1]).digits:
        # Foundry splits a run of letters into modifiers, the longest first, and drops the rest.
        if (before.name, name) == ("x", "odd"):
            cause = "Foundry reads xodd as xo and two drops"
        elif digits and (sign not in ("", "=") or digits != roll.default(name)):
            cause = f"Foundry drops the number in {typed}, because {before.name} before it has none"
        else:
            return
        reading = TextMeaning("It needs a number between two modifiers", [roll.numbered()], dialect)
        raise Unclear(cause, place, reading)


def _readings(roll: TypedRoll, index: int, one_die: bool) -> list[TextMeaning]:
    """How tools differ over the modifier at `index`, if they do."""
    name, _, sign, digits = roll.modifiers[index]
    strict = sign in ("<", ">")
    if not name:
        return count_or_total(roll, index)
    if name == "x" and digits and not sign:
        product = roll.replaced(index, Spelling("*", digits=digits))
        return [
            TextMeaning(f"Foundry explodes on {digits}, if that is a face", [roll.in_foundry()]),
            TextMeaning("Rulebooks multiply", [str(product)]),
        ]
    rerolled = any(earlier.name in REROLLS for earlier in roll.modifiers[:index])
    if name == "r":
        roll20, foundry = "Roll20 rerolls without limit", "Foundry rerolls once"
    elif strict and name in ("ro", "!", "!!", "!p"):
        roll20, foundry = f"In Roll20 {sign}{digits} includes {digits}", "In Foundry it does not"
    elif name == "!" and rerolled:
        roll20, foundry = "Roll20 rerolls the added dice too", "Foundry does not"
    elif name in ("cs", "cf") and one_die and (strict or not sign):
        roll20, foundry = f"In Roll20 {name} only colours a critical roll", "Foundry counts"
    else:
        return []
    return [roll.in_roll20(roll20), TextMeaning(foundry, [roll.in_foundry()])]
