"""The parts of well-formed notation as plain data, for showing the working."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from exactdice._lark import Tree
from exactdice.dice import Die, Quotient
from exactdice.errors import InputError
from exactdice.notation._arithmetic import constant
from exactdice.notation._evaluation import QUESTIONS, checked_tree, children_first, node_value
from exactdice.notation._modifier_meanings import REROLLS
from exactdice.notation._notation_text import NotationText, span
from exactdice.notation._plans import RollPlan
from exactdice.notation._readings import ungrouped
from exactdice.notation._rolls import aimed_at, face_score
from exactdice.notation._spellings import PLAIN_COMPARISONS


class FairDice(NamedTuple):
    """Fair dice that are rerolled, kept and then scored, or else only explode."""

    counts: Sequence[int]
    """How many there may be. If that is rolled, its roll is their `NotationPart`'s one part."""
    faces: Sequence[int | Fraction]
    rerolls: list[tuple[list[int | Fraction], bool]]
    """The faces of each reroll, and whether it happens only once."""
    keeps: list[tuple[str, int]]
    """Each is "kh", "kl", "dh" or "dl", and a number of dice."""
    scores: dict[int | Fraction, int | Fraction] | None
    """What each face adds to the result, unless that is the face itself."""
    explodes: list[int | Fraction]
    """The faces that add another throw, without limit."""


class NotationPart(NamedTuple):
    """`kind` is "number", "roll", "arithmetic", "negation", "comparison", or a function's name."""

    kind: str
    text: str
    value: Any
    """Its distribution. A number has one outcome, and a comparison has 1 and 0."""
    parts: Sequence["NotationPart"] = ()
    symbols: Sequence[str] = ()
    """The operators between the parts, or the signs of a negation."""
    dice: FairDice | None = None
    """A roll's dice, if they are as simple as that."""

    def is_rolled(self) -> bool:
        """Whether the part stands for a roll, not a number."""
        if self.kind in ("roll", "comparison"):
            return True
        return not self.is_question() and any(part.is_rolled() for part in self.parts)

    def is_question(self) -> bool:
        return self.kind in QUESTIONS

    def number(self) -> Any:
        """The value of a part that is not rolled."""
        return constant(self.value)


def outline(notation: str, dialect: str | None) -> NotationPart:
    """The parts of notation that has been read without error."""
    text = NotationText(notation, dialect)
    tree, plans = checked_tree(text)
    values: dict[int, Any] = {}
    for node in children_first(tree):
        children = [values.get(id(child), child) for child in node.children]
        values[id(node)] = node_value(text, node.data, children, plans.get(id(node)))

    def part(node: Any) -> NotationPart:
        node = ungrouped(node)
        kind, value = str(node.data), values[id(node)]
        typed = text.typed[slice(*span(node))].strip()
        if kind == "roll":
            dice = _dice(text, node, plans[id(node)], values)
            counted = [part(node.children[0])] if dice and dice.counts[1:] else []
            return NotationPart(kind, typed, value, counted, dice=dice)
        parts = [part(child) for child in node.children if isinstance(child, Tree)]
        if kind == "comparison" or (kind == "call" and node.children[0] in QUESTIONS):
            for inner in parts:
                if isinstance(inner.value, Quotient):
                    raise InputError(
                        f"the working of {typed} would list an exploding total with fractions",
                        remedy=f"multiply {inner.text} by {inner.value.bottom} to make it whole",
                    )
        tokens = [str(child) for child in node.children if not isinstance(child, Tree)]
        if kind == "call":
            return NotationPart(tokens[0], typed, value, parts)
        return NotationPart(
            kind, typed, value, parts, [PLAIN_COMPARISONS.get(s, s) for s in tokens]
        )

    return part(tree)


def _dice(text: NotationText, roll: Any, plan: RollPlan, values: dict[int, Any]) -> FairDice | None:
    counts, _, sides, *_ = roll.children
    count = Die([1]) if counts is None else values[id(counts)]
    rerolls, faces = plan.throw + plan.before, _faces(sides, values)
    if not isinstance(count, Die) or not faces or plan.after:
        return None
    aimed = [aimed_at(text, modifier, Die(faces)) for modifier in rerolls]
    if [m.kind for stage in plan for m in stage] in (["x"], ["!!"]) and min(faces) > 0:
        return FairDice(count.outcomes(), faces, [], [], None, sorted(aimed[0].faces(Die(faces))))
    if any(modifier.kind not in REROLLS for modifier in rerolls):
        return None
    return FairDice(
        count.outcomes(),
        faces,
        [(sorted(filter(m.matches, {*faces})), m.kind == "ro") for m in aimed],
        [(m.kind, m.number) for m in plan.keeps],
        {face: face_score(text, plan.scoring, face) for face in faces} if plan.scoring else None,
        [],
    )


def _faces(sides: Any, values: dict[int, Any]) -> Sequence[int | Fraction]:
    """A die's faces, with repeats. There are none if they are themselves rolled."""
    die, listed = values[id(sides)]
    if not listed:
        return range(1, 1 + int(constant(die) or 0))
    faces = []
    for value in (values[id(face)] for face in sides.children[1:]):
        if not isinstance(value, tuple) and constant(value) is None:
            return []
        faces += (value[0] if isinstance(value, tuple) else value).outcomes()
    return faces or die.outcomes()
