"""AnyDice's built-in functions. A program's own function of the same name hides one."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Any

from exactdice.anydice_language.calls._outcome_expansion import Expansion, coerced
from exactdice.anydice_language.calls._run_state import RunState
from exactdice.anydice_language.values import (
    EMPTY,
    SEQUENCES,
    SHORT,
    DiceGroup,
    Numbers,
    Rolled,
    Value,
    Work,
    binary,
    dice_ops,
    exactly,
    listed,
    summed,
)
from exactdice.dice import Die, metered


def _taking(kinds: str, meaning: Callable[..., Value]) -> Callable[..., Value]:
    """A function with parameters of some kinds. One of kind ? is given any value as it is."""

    def function(machine: RunState, *values: Value) -> Value:
        arguments = list(values)
        places = coerced(machine.work, kinds, arguments)
        if not places:
            return meaning(machine, *arguments)
        variables = {str(place): value for place, value in enumerate(arguments)}
        expanded = {str(place): kinds[place] for place in places}
        expansion = Expansion(
            machine, lambda v: meaning(machine, *v.values()), 5, variables, expanded
        )
        return expansion.mixture(in_order=False, lazily=False)

    return function


def _absolute(machine: RunState, number: int) -> int:
    return abs(number)


def _count(machine: RunState, wanted: Value, among: Value) -> Value:
    if type(among) is tuple and len(among) < SHORT:
        if type(wanted) is int:
            return among.count(wanted)
        if type(wanted) is tuple and len(wanted) < SHORT:
            return sum(map(among.count, wanted))
    return _taking("s?", _count_each)(machine, wanted, among)


def _count_each(machine: RunState, wanted: Numbers, among: Value) -> int | DiceGroup:
    """Each element counts as often as it is among the `wanted`."""
    work = machine.work
    faces = listed(work, wanted)
    if isinstance(among, DiceGroup):
        return work.once(_counted, faces, among)
    if isinstance(among, Rolled):
        return sum(n * among.count(some) for n, some in work.once(_by_repeats, faces).items())
    elements = among if isinstance(among, tuple) else (among,)
    work.spend(len(elements) * min(len(faces), SHORT) // 2)
    if len(faces) < SHORT:
        return sum(map(elements.count, faces))
    return sum(map(Counter(faces).__getitem__, elements))


def _by_repeats(work: Work, faces: tuple[int, ...]) -> dict[int, frozenset[int]]:
    """The faces that are listed once, those that are listed twice, and so on."""
    work.spend(10 * len(faces))
    groups: dict[int, list[int]] = {}
    for face, repeats in Counter(faces).items():
        groups.setdefault(repeats, []).append(face)
    return {repeats: frozenset(group) for repeats, group in groups.items()}


def _counted(work: Work, faces: tuple[int, ...], dice: DiceGroup) -> DiceGroup:
    if dice.die is None:
        return EMPTY
    score = Counter(faces).__getitem__ if isinstance(dice.die, Die) else faces.count
    with exactly(dice.die):
        each = dice_ops.combined(work, score, dice.die)
    return DiceGroup(dice_ops.total(work, DiceGroup(each.die, dice.count)))


def _contains(machine: RunState, among: Value, number: int) -> Value:
    return binary(machine.work, ">", True, _count(machine, number, among), 0)


def _explode(machine: RunState, dice: DiceGroup) -> DiceGroup:
    if dice.die is None:
        return EMPTY
    machine.cuts += machine.cut
    return machine.work.once(
        dice_ops.exploded, dice, machine.explode_depth if machine.cut else None
    )


def _keep(share: int, machine: RunState, size: int, *groups: DiceGroup) -> DiceGroup:
    """The sum of `size` dice. Of the others, `share` halves lie above them, rounded down."""
    count = sum(group.count for group in groups if group.die is not None)
    size = max(min(size, count), 0)
    return machine.work.once(dice_ops.kept, (count - size) * share // 2, size, *groups)


def _extreme(pick: Callable[..., Any], machine: RunState, a: Value, b: Value) -> int | DiceGroup:
    work = machine.work
    if type(a) is int is type(b):
        return a if (a > b) == (pick is max) else b
    a, b = summed(work, a), summed(work, b)
    if isinstance(a, DiceGroup) or isinstance(b, DiceGroup):
        return work.once(_extreme_roll, pick, dice_ops.as_dice(work, a), dice_ops.as_dice(work, b))
    result: int = pick(a, b)
    return result


def _extreme_roll(work: Work, pick: Callable[..., Any], a: DiceGroup, b: DiceGroup) -> DiceGroup:
    if a.die is None or b.die is None:
        return EMPTY
    dice = dice_ops.total(work, a), dice_ops.total(work, b)
    with exactly(*dice):
        return DiceGroup(metered.extreme(work, pick is max, *dice))


def _maximum(work: Work, dice: DiceGroup) -> int:
    if dice.die is None:
        return 0
    with exactly(dice.die):
        return work.number(dice.count * dice.die.quantile(1))


def _reverse(machine: RunState, value: Value) -> Value:
    if not isinstance(value, SEQUENCES):
        return _rearranged(machine.work, value)
    return listed(machine.work, value)[::-1]


def _sort(machine: RunState, value: Value) -> Value:
    if not isinstance(value, tuple):
        return value if isinstance(value, Rolled) else _rearranged(machine.work, value)
    if len(value) >= SHORT:
        machine.work.spend(len(value) * (1 + len(value).bit_length() // 4))
    return tuple(sorted(value, reverse=machine.descending))


def _rearranged(work: Work, value: int | DiceGroup) -> Value:
    """What any reordering makes of a number or of dice. A sequence for each roll is summed."""
    if not isinstance(value, DiceGroup):
        return (value,)
    return work.once(dice_ops.kept, 0, value.count, value)


LIBRARY: dict[str, Callable[..., Value]] = {
    "absolute ?": _taking("n", _absolute),
    "? contains ?": _taking("?n", _contains),
    "count ? in ?": _count,
    "explode ?": _taking("d", _explode),
    "highest ? of ?": _taking("nd", partial(_keep, 0)),
    "highest ? of ? and ?": _taking("ndd", partial(_keep, 0)),
    "highest ? of ? and ? and ?": _taking("nddd", partial(_keep, 0)),
    "middle ? of ?": _taking("nd", partial(_keep, 1)),
    "lowest ? of ?": _taking("nd", partial(_keep, 2)),
    "lowest ? of ? and ?": _taking("ndd", partial(_keep, 2)),
    "lowest ? of ? and ? and ?": _taking("nddd", partial(_keep, 2)),
    "highest of ? and ?": partial(_extreme, max),
    "lowest of ? and ?": partial(_extreme, min),
    "maximum of ?": _taking("d", lambda machine, dice: machine.work.once(_maximum, dice)),
    "reverse ?": _reverse,
    "sort ?": _sort,
}
