"""The cases that rerolls and explosions lead to.

Dice that are known to show some of their faces are dice with only those faces, so each case is made
of ordinary parts. Only explosions without limit leave something more: their runs.
"""

import math
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import product
from typing import Any, NamedTuple, TypeAlias, cast

from exactdice.arithmetic import Exact
from exactdice.dice.finite import Die, die_of, restricted
from exactdice.dice.pools._parts import (
    Part,
    Rolls,
    merged,
    size_of,
)
from exactdice.dice.pools.modifiers._modifiers import (
    Explode,
    Reroll,
)
from exactdice.dice.shared import certain, require_order
from exactdice.dice.unbounded import require_cases


class Runs(NamedTuple):
    """The dice that show `faces`, when `die` is thrown until it has shown others `number` times."""

    die: Die
    faces: frozenset[Any]
    number: int


class Case(NamedTuple):
    """One way for a pool to turn out: ordinary parts, any endless explosions, and its chance."""

    parts: tuple[Part, ...]
    runs: tuple[Runs, ...] = ()
    chance: Exact = 1


Cases: TypeAlias = list[Case]


def joined(independent: Sequence[Cases]) -> Cases:
    """Every way to take one case from each independent list, as the case of all their dice."""
    require_cases(math.prod(map(len, independent)))
    return [
        Case(
            merged([part for case in cases for part in case.parts]),
            tuple(runs for case in cases for runs in case.runs),
            math.prod(case.chance for case in cases),
        )
        for cases in product(*independent)
    ]


def showing(face: Any) -> Die:
    return die_of(certain(face))


def among(die: Die, faces: Collection[Any]) -> tuple[Die, Exact]:
    """A die given that it shows one of some faces, and the chance of that. Any die, if it is 0."""
    weights = die._all_weights()
    part = restricted(weights, faces)
    if not part.total:
        return die, 0
    return die_of(part.in_lowest_terms()), weights.ring.value(part.total, weights.total)


def _binomial(count: int, chance: Exact) -> Iterator[tuple[int, Exact]]:
    require_cases(count)
    for k in [count] if chance == 1 else range(count + 1 if chance else 1):
        yield k, math.comb(count, k) * chance**k * (1 - chance) ** (count - k)


def _case(dice: Iterable[Rolls], chance: Exact, *runs: Runs) -> Case:
    return Case(merged([rolls for rolls in dice if rolls.size]), runs, chance)


def thrown_again(kind: Any, modifier: Reroll) -> Die:
    """What a die shows in the end, once it has been picked up."""
    times = None if modifier.times is None else modifier.times - 1
    return cast(Die, kind.reroll(dict(modifier.faces)[kind].__contains__, times=times))


def rerolled(groups: Sequence[Rolls], modifier: Reroll) -> tuple[Part, ...]:
    """Dice after a reroll that any number of them may take."""

    def after(group: Rolls) -> Rolls:
        faces, again = (
            dict(modifier.faces)[cast(Die, group.kind)],
            thrown_again(group.kind, modifier),
        )
        die = Die(group.die).map(lambda face: again if face in faces else face)
        return Rolls(die, group.size, group.kind)

    return merged([after(group) for group in groups])


def some_rerolled(groups: Sequence[Rolls], modifier: Reroll, most: int) -> Cases:
    """Go up the faces to reroll, taking the dice that show each until there are enough.

    A die that has not been taken is known only not to show the faces that have been passed.
    """
    faces = dict(modifier.faces)
    dice = [cast(Die, group.die) for group in groups]
    kinds = [cast(Die, group.kind) for group in groups]
    again = [thrown_again(kind, modifier) for kind in kinds]
    turns = sorted(range(len(groups)), key=lambda i: list(faces).index(kinds[i]))
    found: Cases = []

    def finish(taken: tuple[int, ...], chance: Exact, place: int = 0, *spared: Rolls) -> None:
        rolls = [*spared]
        for i, group in enumerate(groups):
            left = group.size - taken[i] - (size_of(spared) if i == place else 0)
            rolls += Rolls(again[i], taken[i], kinds[i]), Rolls(dice[i], left, kinds[i])
        found.append(_case(rolls, chance))
        require_cases(len(found))

    states: dict[tuple[int, ...], Exact] = {(0,) * len(groups): 1}
    for face, i in product(require_order(frozenset().union(*faces.values())), turns):
        shown = dice[i]._all_weights().of
        if face not in shown or face not in faces[kinds[i]]:
            continue
        dice[i], other = among(dice[i], shown.keys() - {face})
        reached: dict[tuple[tuple[int, ...], int], Exact] = {}
        for taken, chance in states.items():
            for count, share in _binomial(groups[i].size - taken[i], 1 - other):
                more = min(count, most - sum(taken))
                key = (*taken[:i], taken[i] + more, *taken[i + 1 :]), count - more
                reached[key] = reached.get(key, 0) + chance * share
        states = {taken: chance for (taken, _), chance in reached.items() if sum(taken) < most}
        require_cases(len(states))
        for (taken, spared), chance in reached.items():
            if sum(taken) == most:
                finish(taken, chance, i, Rolls(showing(face), spared, kinds[i]))
    for taken, chance in states.items():
        finish(taken, chance)
    return found


def exploded(group: Rolls, modifier: Explode) -> Cases:
    """The number of throws that explode is binomial, in each round of throws."""
    first, kind, count = cast(Die, group.die), cast(Die, group.kind), group.size
    faces = dict(modifier.faces)[kind]
    going, chance = among(kind, faces)
    stopping, _ = among(kind, kind._all_weights().of.keys() - faces)
    # The dice that are settled, the number of fresh throws, and the chance.
    starts: list[tuple[tuple[Rolls, ...], int, Exact]] = [((), count, 1)]
    rounds = modifier.times
    if first != kind:
        exploding, share = among(first, faces)
        plain, _ = among(first, first._all_weights().of.keys() - faces)
        starts = [
            ((Rolls(exploding, k, kind), Rolls(plain, count - k, kind)), k, p)
            for k, p in _binomial(count, share)
        ]
        rounds = None if rounds is None else rounds - 1
    found: Cases = []
    for settled, fresh, share in starts:
        if rounds is None:
            runs = [Runs(kind, faces, fresh)] if fresh and chance else []
            found.append(_case([*settled, Rolls(stopping, fresh, kind)], share, *runs))
            continue
        require_cases(rounds * fresh * (fresh + 1) // 2)
        states = {(0, fresh): share}  # By the dice that have exploded, and those still to throw.
        for _ in range(rounds if chance else 0):
            reached: dict[tuple[int, int], Exact] = {}
            for (done, left), so_far in states.items():
                for k, p in _binomial(left, chance):
                    reached[done + k, k] = reached.get((done + k, k), 0) + so_far * p
            require_cases(len(states := reached))
        for (done, left), p in states.items():
            dice = [(going, done), (stopping, fresh - left), (kind, left)]
            found.append(_case([*settled, *(Rolls(die, n, kind) for die, n in dice)], p))
    return found
