"""Keeps and drops, where the number of dice is left to chance."""

import math
from collections.abc import Iterable, Sequence

from exactdice.arithmetic import multisets
from exactdice.dice.finite import Die
from exactdice.dice.pools._parts import (
    Kept,
    Part,
    Rolls,
    face_counts,
    size_of,
    trimmed,
)
from exactdice.dice.pools.modifiers._modifiers import (
    Selection,
    kinds_of_dice,
)
from exactdice.dice.pools.modifiers._throws import Case, Cases, Runs, joined, showing
from exactdice.dice.shared import require_order
from exactdice.dice.unbounded import require_cases
from exactdice.errors import InputError


def selected_parts(parts: tuple[Part, ...], selections: Iterable[Selection]) -> tuple[Part, ...]:
    """What each selection in turn leaves."""
    for selection in selections:
        lost = size_of(parts) - selection.left(size_of(parts))
        # Dropping from one end is keeping from the other.
        parts = trimmed(parts, *((lost, 0) if selection.keep == selection.highest else (0, lost)))
    return parts


class EndlessDropError(InputError):
    """A drop that can reach any of endlessly many dice."""


def selected_cases(case: Case, selections: Sequence[Selection]) -> Cases:
    """What some keeps and drops in turn leave of a case, which may have endless explosions."""
    depth = 0
    for keep, highest, number in selections if case.runs else ():
        depth += number
        if keep:  # Added dice further than `depth` from the end that is kept change nothing.
            require_cases(math.prod(multisets(len(runs.faces) + 1, depth) for runs in case.runs))
            added = [_outermost(runs, depth, highest) for runs in case.runs]
            return [
                c._replace(parts=_settled(selected_parts(c.parts, selections)))
                for c in joined([[Case(case.parts)], *added])
            ]
    for highest in {s.highest for s in selections if s.number} if case.runs else ():
        shown = require_order({face for runs in case.runs for face in runs.faces})
        beyond = [
            part
            for part in case.parts
            if all(x >= shown[-1] if highest else x <= shown[0] for x in face_counts([part]))
        ]
        if size_of(beyond) < depth:
            raise EndlessDropError(
                "dropping dice that may have exploded without limit is not supported",
                remedy="Keep instead, or add up each die's explosions with Pool(explode(die), n), "
                "or give times=. Each changes the question",
            )
    return [case._replace(parts=_settled(selected_parts(case.parts, selections)))]


def _settled(parts: tuple[Part, ...]) -> tuple[Part, ...]:
    """The same dice, with a keep relieved of the groups that are sure to be kept or dropped."""
    kept = parts[0] if len(parts) == 1 else None
    if not isinstance(kept, Kept) or not kept.size or len(kinds_of_dice(parts)) != 1:
        return parts
    if not all(isinstance(part, Rolls) and isinstance(part.die, Die) for part in kept.parts):
        return parts
    rank = {face: i for i, face in enumerate(require_order(face_counts(parts)))}
    spans = [(sorted(map(rank.__getitem__, face_counts([part]))), part) for part in kept.parts]
    # Groups that overlap form a block. Every die of a block is at least as high as those below.
    blocks: list[tuple[int, list[Part]]] = []
    for span, part in sorted(spans, key=lambda pair: (pair[0][0], pair[0][-1])):
        top, block = blocks.pop() if blocks and span[0] < blocks[-1][0] else (0, [])
        blocks.append((max(top, span[-1]), [*block, part]))
    left: list[Part] = []
    start, stop = kept.low, kept.low + kept.size
    for _, block in blocks:
        size = size_of(block)
        if max(start, 0) < min(stop, size):
            left += trimmed(tuple(block), max(start, 0), max(size - stop, 0))
        start, stop = start - size, stop - size
    return tuple(left)


def _outermost(runs: Runs, depth: int, highest: bool) -> Cases:
    """The `depth` highest or lowest dice in some runs (all, if fewer).

    Take the exploding faces in turn. If j dice show earlier ones, the number that show the next
    is negative binomial: P(c) = C(r + c - 1, c) q^c (1 - q)^r, with r = runs + j, and q that
    face's share of the chance of itself, the earlier faces and those that do not explode.
    """
    weight_of, total, ring = runs.die._all_weights()
    cases, order = [Case(())], require_order(runs.faces)
    seen = total - sum(weight_of[face] for face in runs.faces)
    for face in reversed(order) if highest else order:
        seen += weight_of[face]
        q, shown, grown = ring.value(weight_of[face], seen), showing(face), []
        for parts, _, chance in cases:
            r, room, rest = runs.number + size_of(parts), depth - size_of(parts), chance
            for c in range(room + 1):
                share = chance * math.comb(r + c - 1, c) * q**c * (1 - q) ** r if c < room else rest
                grown.append(Case((*parts, Rolls(shown, c, runs.die)) if c else parts, (), share))
                rest -= share
        cases = grown
    return cases
