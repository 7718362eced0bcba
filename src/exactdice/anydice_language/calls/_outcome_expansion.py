"""Calling a function on every outcome of the dice that it was given for numbers or sequences.

The results are mixed by their chances. Those that are empty are left out, so the mixture is that
of the other outcomes, given that one of them happens.
"""

import math
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any, cast

from exactdice.anydice_language.calls._run_state import RunState, Statement, Variables
from exactdice.anydice_language.values import (
    EMPTY,
    SEQUENCES,
    SHORT,
    DiceGroup,
    OutcomePlusDice,
    ReadsEveryDie,
    Rolled,
    Value,
    Work,
    dice_ops,
    endless,
    exactly,
    summed,
)
from exactdice.dice import Die, Distribution, metered, where_defined
from exactdice.dice.pools import Pool, Roll, mapped_purely

_FEW_ROLLS = 300  # Up to here, listing the rolls is quicker than reading them lazily.
_SOME_ROLLS = 3000  # Up to here, a function that needed the list once is given it at once.
_LAZY_SHARE = 25  # Reading lazily is given up once it has taken one run for so many rolls.
_RUN_STEPS = 10
_LAZY_RUN_STEPS = 100
_TYPE_OF = {"n": int, "s": tuple, "d": DiceGroup, "?": object}


def coerced(work: Work, kinds: str, arguments: list[Value]) -> list[int]:
    """Convert arguments, in place, to kinds n, s, d or ?. Return the places of dice to expand."""
    expanded = []
    for place, kind in enumerate(kinds):
        value = arguments[place]
        if isinstance(value, _TYPE_OF[kind]):
            continue
        if isinstance(value, DiceGroup):
            expanded.append(place)
        elif kind == "s":
            if not isinstance(value, SEQUENCES):
                arguments[place] = (value,)
        elif kind == "d":
            arguments[place] = dice_ops.as_dice(work, summed(work, value))
        elif isinstance(value, SEQUENCES):
            arguments[place] = summed(work, value)
    return expanded


class Expansion:
    """One call, in which some `variables` hold dice for parameters of the `kinds` n or s.

    Each run of the `body` takes `steps`, apart from the blocks inside it.
    """

    def __init__(
        self,
        machine: RunState,
        body: Statement,
        steps: int,
        variables: Variables,
        kinds: Mapping[str, str],
    ) -> None:
        self._work, self._descending = machine.work, machine.descending
        self._read_whole = machine.read_whole
        self._body, self._variables, self._kinds = body, variables, kinds
        self._steps = steps + _RUN_STEPS
        self._dice: dict[str, DiceGroup] = {name: variables[name] for name in kinds}
        self._results: dict[DiceGroup, tuple[int]] = {}

    def mixture(self, *, in_order: bool, lazily: bool, merges: bool = False) -> DiceGroup:
        """The die of the results.

        With `in_order`, the body is run once for each outcome, in AnyDice's order. Otherwise it
        may be run in any order and any number of times, and with `lazily`, on a `Rolled`.
        `merges` says that the body sorts sequences together.
        """
        if any(dice.die is None for dice in self._dice.values()):
            return EMPTY
        if not all(isinstance(dice.die, Die) for dice in self._dice.values()):
            with exactly(*(dice.die for dice in self._dice.values())):
                return self._of_unbounded(in_order)
        # One die is simply listed, unless it may be sorted in with others.
        least = 1 if merges else 2
        pools = [n for n, x in self._dice.items() if self._kinds[n] == "s" and x.count >= least]
        rolls = math.prod(_roll_count(self._dice[name]) for name in pools)
        attempt = (self._body, *(self._dice[name] for name in pools))
        listed_before = attempt in self._read_whole and rolls <= _SOME_ROLLS
        if lazily and not in_order and rolls > _FEW_ROLLS and not listed_before:
            try:
                return self._resolved(self._read_lazily(pools, rolls))
            except ReadsEveryDie as signal:
                if signal.expansion is not self:
                    raise
                self._read_whole.add(attempt)
        self._work.require(rolls * self._steps)
        return self._resolved(self._listed(list(self._dice), self._body, self._label, self._steps))

    def _label(self, result: Value | None) -> Hashable:
        """A result as an outcome: a number, a die's place in a tuple, or None if it is empty."""
        if result is None or result is EMPTY:
            return None
        if type(result) is tuple and len(result) < SHORT:
            return sum(result)
        result = summed(self._work, result)
        if not isinstance(result, DiceGroup):
            return result
        if result.die is None:
            return None
        return self._results.setdefault(result, (len(self._results),))

    def _resolved(self, labels: Die) -> DiceGroup:
        """The die that the labels stand for."""
        work = self._work
        dice = [dice_ops.total(work, result) for result in self._results]
        with exactly(*dice):
            mixture = metered.mixed(work, labels, dice)
        if not isinstance(mixture, Die) or metered.is_long(mixture):
            return EMPTY if mixture is None else DiceGroup(mixture)
        # Equal mixtures become one object, so that what is known of one is known of the other.
        return work.once(_same, mixture)

    def _listed(
        self,
        names: Sequence[str],
        body: Callable[[Variables], Any],
        label: Callable[[Any], Any],
        steps: int,
    ) -> Die:
        """The die of labels over the outcomes of some parameters. The first varies fastest."""
        work, names, variables = self._work, names[::-1], self._variables
        dice = [self._outcomes(name) for name in names]
        places = list(enumerate(names))

        def run(*outcomes: Value) -> Any:
            for place, name in places:
                variables[name] = outcomes[place]
            result = body(variables)
            if work.left < 0:
                work.require(0)
            return result if type(result) is int else None if result is EMPTY else label(result)

        return metered.listed(work, run, dice, steps)

    def _outcomes(self, name: str) -> Die:
        if self._kinds[name] == "n":
            return self._work.once(_sums, self._dice[name])
        return self._work.once(_rolls, self._dice[name], self._descending)

    def _read_lazily(self, names: Sequence[str], rolls: int) -> Die:
        """The die of labels, with a `Roll` for each of some parameters."""
        work, variables, groups = self._work, self._variables, [self._dice[n] for n in names]
        dice = [(group.die, group.count) for group in groups if isinstance(group.die, Die)]
        pools = [Pool(die, count) for die, count in dice]
        steps, run_steps = metered.sweep_steps(dice)
        shapes = [(frozenset(die.outcomes()), count) for die, count in dice]
        others = [name for name in self._dice if name not in names]
        listable = self if rolls * self._steps < work.left else None

        def mapped(_: Variables) -> Die:
            runs, given = 0, {name: variables[name] for name in others}

            def run(*read: Roll) -> Hashable:
                nonlocal runs
                runs += 1
                if listable and runs > (rolls + _FEW_ROLLS) // _LAZY_SHARE:
                    raise ReadsEveryDie(self)
                work.spend(_LAZY_RUN_STEPS + self._steps + run_steps)
                variables.update(given)
                for name, roll, shape in zip(names, read, shapes, strict=True):
                    variables[name] = Rolled(roll, *shape, self._descending, listable)
                return self._label(self._body(variables))

            return cast(Die, mapped_purely(run, *pools))

        return self._listed(others, mapped, lambda labels: labels, steps)

    def _of_unbounded(self, in_order: bool) -> DiceGroup:
        """The mixture, by running the body on whole ranges of outcomes at once."""
        work, variables = self._work, self._variables
        dice: list[Distribution] = []
        for name, group in self._dice.items():
            if isinstance(group.die, Die):
                dice.append(self._outcomes(name))
            elif in_order or (self._kinds[name] == "s" and group.count > 1):
                raise endless("this function needs every roll, and there is no last one")
            else:
                dice.append(dice_ops.total(work, group))

        def run(*outcomes: Any) -> int | Distribution | None:
            work.spend(_LAZY_RUN_STEPS + 3 * self._steps)
            for (name, kind), outcome in zip(self._kinds.items(), outcomes, strict=True):
                alone = kind == "s" and type(outcome) is not tuple
                variables[name] = (outcome,) if alone else outcome
            returned = self._body(variables)
            result = EMPTY if returned is None else summed(work, returned)
            if not isinstance(result, DiceGroup):
                return result
            if isinstance(result, OutcomePlusDice):
                return result.number + dice_ops.total(work, result.dice)
            return None if result.die is None else dice_ops.total(work, result)

        die = where_defined(run, dice)
        return EMPTY if die is None else DiceGroup(metered.reduced(work, die))


def _same(work: Work, die: Die) -> DiceGroup:
    return DiceGroup(die)


def _roll_count(dice: DiceGroup) -> int:
    assert isinstance(dice.die, Die)
    return metered.roll_count(dice.die, dice.count)


def _sums(work: Work, dice: DiceGroup) -> Die:
    """The sum of the dice, with its outcomes held in ascending order."""
    return metered.in_order(work, dice_ops.total(work, dice))


def _rolls(work: Work, dice: DiceGroup, descending: bool) -> Die:
    """The sequences that the dice can roll, held in AnyDice's order."""
    assert isinstance(dice.die, Die)
    return metered.listed_rolls(work, dice.die, dice.count, descending)
