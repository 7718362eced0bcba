"""What can be solved exactly: one capture, and the whole game with a few dice each."""

from collections.abc import Iterable
from fractions import Fraction
from itertools import combinations
from typing import Literal

from exactdice import Die, InputError, apply, d
from exactdice.games._arguments import whole
from exactdice.games.maths_warriors._induction import Induction
from exactdice.games.maths_warriors._rules import Initiative, goes_first, read_sides
from exactdice.games.maths_warriors._targets import Faces, make

_GREEDY = {None: (), "first": (0,), "second": (1,), "both": (0, 1)}


def capture_chance(sides: Iterable[int], target: int, *, brackets: bool = False) -> Fraction:
    """The chance that a fresh roll of dice with these sides can take a die showing `target`.

    >>> from exactdice.games import maths_warriors
    >>> maths_warriors.capture_chance((4, 6, 8, 10), 8)
    Fraction(1909, 1920)
    >>> maths_warriors.capture_chance((4, 6, 8, 10), 8, brackets=True)
    Fraction(319, 320)
    """
    dice, goal = read_sides(sides), whole(target, "the target", least=1)

    def add_die(faces: Faces | None, face: int) -> Faces | None:
        """The faces so far, or `None` once they can capture: more dice never spoil that."""
        if faces is None or face >= goal:
            return None
        groups = (g for size in range(1, len(faces) + 1) for g in combinations(faces, size))
        if any(make((*group, face), goal, brackets) for group in groups):
            return None
        return tuple(sorted((*faces, face)))

    rolled = Die([()])
    for size in dice:
        rolled = apply(add_die, rolled, d(size))
    return rolled.prob(lambda faces: faces is None)


def first_player_wins(
    sides: Iterable[int],
    *,
    last_die_rule: bool = True,
    initiative: Initiative = "lowest",
    brackets: bool = False,
    greedy: Literal["first", "second", "both"] | None = None,
    progress: bool = False,
) -> Fraction:
    """The exact chance of the side that moves first, from a fresh roll of these dice each.

    Both sides play optimally, except that `greedy` may hold either or both to greedy play. Four
    dice each need `with limits(states=25_000_000):`. For more, use `simulate`.

    >>> from exactdice.games import maths_warriors
    >>> maths_warriors.first_player_wins((4, 6))
    Fraction(4637, 10368)
    >>> maths_warriors.first_player_wins((4,), last_die_rule=False, initiative=None)
    Fraction(5, 8)
    """
    if greedy not in _GREEDY:
        raise InputError(
            f"greedy cannot be {greedy!r}", remedy="use 'first', 'second', 'both' or None"
        )
    dice = read_sides(sides)
    moves_first = goes_first(initiative, dice)
    return Induction(dice, last_die_rule, brackets, _GREEDY[greedy]).chance(moves_first, progress)
