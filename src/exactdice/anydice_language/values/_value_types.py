"""AnyDice's types: a number is an `int`, a sequence a tuple or `Rolled`, and dice a `DiceGroup`."""

from collections.abc import Sequence
from typing import NoReturn, TypeAlias

from exactdice.anydice_language.values._program_work import Work
from exactdice.anydice_language.values._uncut_refusals import endless
from exactdice.arithmetic import int_text
from exactdice.dice import Die, Distribution, d, metered
from exactdice.dice.pools import Roll


class DiceGroup:
    """`count` dice that are all like `die`, which is `None` for the empty die.

    Dice compare and hash by identity. That is cheap, and it is enough for `Work.once`, which gives
    the same object each time that an operation is repeated.
    """

    __slots__ = ("count", "die")

    def __init__(self, die: Distribution | None, count: int = 1) -> None:
        self.die, self.count = die, count


EMPTY = DiceGroup(None, 0)


class OutcomePlusDice(DiceGroup):
    """The stand-in for an unbounded die's outcome, plus a roll of some dice, as in N + d6.

    It can be added to, compared and returned. Nothing else can read it, since it has no `die`.
    """

    __slots__ = ("dice", "number")

    def __init__(self, number: int, dice: DiceGroup) -> None:
        self.number, self.dice, self.count = number, dice, 1

    def __getattr__(self, name: str) -> NoReturn:
        raise endless("an outcome of an endless die, plus dice, can only be added to or compared")


class ReadsEveryDie(Exception):
    """A function needs the whole of a roll, so that it is quicker to list the rolls."""

    def __init__(self, expansion: object) -> None:
        self.expansion = expansion


class Rolled:
    """The sequence that some dice rolled: a `Roll` in AnyDice's order, read no more than need be.

    If the rolls are few enough to list, `expansion` stands for the call that would list them.
    """

    __slots__ = ("_counted", "_descending", "_expansion", "_places", "_roll", "_size", "faces")

    def __init__(
        self, roll: Roll, faces: frozenset[int], size: int, descending: bool, expansion: object
    ) -> None:
        self._roll, self.faces, self._size = roll, faces, size
        self._descending, self._expansion = descending, expansion
        self._places: set[int] = set()
        self._counted: set[frozenset[int]] = set()

    def __len__(self) -> int:
        return self._size

    def merged(self, other: "Rolled") -> "Rolled":
        """The dice of both rolls, sorted together."""
        roll, faces = self._roll + other._roll, self.faces | other.faces
        return Rolled(roll, faces, self._size + other._size, self._descending, self._expansion)

    def selected(self, work: Work, positions: Sequence[int]) -> int:
        """The sum of the dice at some positions, counted from 1."""
        size = self._size
        places = sorted(size - p if self._descending else p - 1 for p in positions if 0 < p <= size)
        if len(places) > 1 and places == list(range(places[0], places[-1] + 1)):
            return self.total(work, places[0], places[-1] + 1)
        self._places.update(places)
        if self._expansion is not None and 2 * len(self._places) > size + 1:
            raise ReadsEveryDie(self._expansion)
        return sum(self._roll[place] for place in places)

    def total(self, work: Work, start: int = 0, stop: int | None = None) -> int:
        """The sum of all the dice, or of a slice of them from the lowest up."""
        size = self._size if stop is None else stop - start
        metered.require_partial_sums(work, len(self.faces), self._size, size)
        total: int = (self._roll if stop is None else self._roll[start:stop]).sum()
        return total

    def count(self, faces: frozenset[int]) -> int:
        """How many of the dice show one of some faces."""
        self._counted.add(faces)
        if self._expansion is not None and len(self._counted) >= len(self.faces) - 1 > 2:
            raise ReadsEveryDie(self._expansion)
        return self._roll.count(lambda face: face in faces)  # A set would be checked each time.

    def listed(self) -> tuple[int, ...]:
        if self._expansion is not None and self._size > 1:
            raise ReadsEveryDie(self._expansion)
        faces = tuple(self._roll)
        return faces[::-1] if self._descending else faces


Numbers: TypeAlias = tuple[int, ...] | Rolled
Value: TypeAlias = int | Numbers | DiceGroup
"""While a function is run on all outcomes of an unbounded die at once, a number may be the
engine's stand-in for one. So a number is known as whatever is not of the other types."""

SEQUENCES = (tuple, Rolled)


def listed(work: Work, sequence: Numbers) -> tuple[int, ...]:
    """A sequence's numbers, for an operation that will read them all."""
    work.spend(len(sequence) * work.per_number)
    return sequence if isinstance(sequence, tuple) else sequence.listed()


def summed(work: Work, value: Value) -> int | DiceGroup:
    """A sequence as its sum, and any other value as it is."""
    if isinstance(value, tuple):
        work.spend(len(value) * work.per_number)
        return work.number(sum(value))
    return value.total(work) if isinstance(value, Rolled) else value


def is_open(value: Value) -> bool:
    """Whether a value is, or holds, the stand-in for an unbounded die's outcome."""
    return type(value) not in (int, DiceGroup, *SEQUENCES)


def kind_of(value: Value) -> str:
    """The value's type, for a message."""
    if isinstance(value, DiceGroup):
        return "the empty die" if value.die is None else "a die" if value.count == 1 else "dice"
    return "a sequence" if isinstance(value, SEQUENCES) else "a number"


def shown(work: Work, value: Value) -> str:
    """A value as it appears in the name of an output."""
    if isinstance(value, SEQUENCES):
        return "{?}" if len(value) else "{}"
    if not isinstance(value, DiceGroup):
        return int_text(value)
    faces = "{}" if value.die is None else "{?}"
    if isinstance(value.die, Die):
        outcomes = value.die.outcomes()
        work.spend(len(outcomes))
        if (outcomes[0], outcomes[-1]) == (1, len(outcomes)) and value.die == d(len(outcomes)):
            faces = str(len(outcomes))
    return f"{int_text(value.count) if value.count > 1 else ''}d{faces}"
