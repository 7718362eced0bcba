"""Modifiers: what is done to a pool that leaves the number or the kinds of its dice to chance."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, TypeAlias

from exactdice.dice.finite import SET_TIMES, Die, Distribution, EndlessError
from exactdice.dice.pools._parts import (
    FlatParts,
    Part,
    Rolls,
    face_counts,
    has_cards,
    leaves,
    size_of,
    unflattened,
)
from exactdice.dice.shared import chosen, require_order
from exactdice.errors import InputError

FacesByDie: TypeAlias = tuple[tuple[Die, frozenset[Any]], ...]


class Selection(NamedTuple):
    """Keep, or else drop, the `number` highest or lowest dice, or as many as there are."""

    keep: bool
    highest: bool
    number: int

    def left(self, size: int) -> int:
        return min(self.number, size) if self.keep else max(size - self.number, 0)


class Reroll(NamedTuple):
    """Throw again, up to `times` each, the `at_most` lowest dice that show one of their `faces`."""

    faces: FacesByDie
    times: int | None
    at_most: int | None


class Explode(NamedTuple):
    """Each die that shows one of its `faces` adds a die, and so on up to `times`."""

    faces: FacesByDie
    times: int | None


class AddRolled(NamedTuple):
    """Add as many of `die` as a roll of `counts` shows."""

    die: Distribution
    counts: Distribution


class AddPool(NamedTuple):
    flat: FlatParts
    modifiers: tuple["Modifier", ...]


Modifier: TypeAlias = Selection | Reroll | Explode | AddRolled | AddPool
Modified: TypeAlias = tuple[tuple[Part, ...], Sequence[Modifier]]
"""What a pool starts with, and what is then done to it."""


def all_parts(parts: Iterable[Part], modifiers: Iterable[Modifier]) -> list[Part]:
    """The parts that a pool starts with or adds, which between them have every face it can show.

    A rolled number of dice stands as one die, and so does a die that may be thrown afresh.
    """
    found = list(parts)
    thrown = [leaf.thrown for leaf in leaves(found) if isinstance(leaf, Rolls)]
    found += [Rolls(die, 1) for die in thrown if die is not None]
    for modifier in modifiers:
        if isinstance(modifier, AddRolled):
            found.append(Rolls(modifier.die, 1))
        elif isinstance(modifier, AddPool):
            found += all_parts(unflattened(modifier.flat), modifier.modifiers)
    return found


def kinds_of_dice(parts: Iterable[Part]) -> list[Distribution]:
    """The dice that are thrown, in the order in which they were given."""
    return list({leaf.kind: None for leaf in leaves([*parts]) if isinstance(leaf, Rolls)})


def size_range(parts: Iterable[Part], modifiers: Iterable[Modifier]) -> tuple[int, int | None]:
    """Bounds on the number of dice. The second is None if there is no upper one."""
    most: int | None
    least = most = size_of([*parts])
    for modifier in modifiers:
        if isinstance(modifier, Selection):
            least = modifier.left(least)
            most = (
                modifier.left(most)
                if most is not None
                else modifier.number
                if modifier.keep
                else None
            )
        elif isinstance(modifier, Explode) and most:
            most = None if modifier.times is None else most * (modifier.times + 1)
        elif isinstance(modifier, (AddRolled, AddPool)):
            if isinstance(modifier, AddPool):
                low, high = size_range(unflattened(modifier.flat), modifier.modifiers)
            elif isinstance(modifier.counts, Die):
                low, high = min(modifier.counts.outcomes()), max(modifier.counts.outcomes())
            else:
                low, high = 0, None
            least, most = least + low, None if most is None or high is None else most + high
    return least, most


def faces_by_die(parts: Sequence[Part], which: Any, times: int | None, verb: str) -> FacesByDie:
    """The faces on which each kind of die is to "reroll" or "explode"."""
    if has_cards(parts):
        raise InputError(f"cards do not {verb}", remedy=f"{verb} the dice, and then add the cards")
    dice = [Die(kind) for kind in kinds_of_dice(parts)]
    if which is None and verb == "explode":
        found = [(die, frozenset(require_order(die.outcomes())[-1:])) for die in dice]
    else:
        marked = chosen(face_counts([Rolls(die, 1) for die in dice]), which)
        found = [(die, frozenset(marked.intersection(die.outcomes()))) for die in dice]
    if times is None and any(len(faces) == len(die.outcomes()) for die, faces in found):
        raise EndlessError(
            f"a die would {verb} on every face, and so for ever",
            remedy=f"leave a face out, {SET_TIMES}",
        )
    return tuple(found)
