"""The item of a population as a formula in columns, and drawing one as a simulation would."""

import ast
import itertools
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import NamedTuple

from exactdice.simulations.abstractions import identity
from exactdice.simulations.core import SUMMARY, WHOLE, Abstraction, Refusal, Settings, current
from exactdice.simulations.draws import Draw, exact_weights
from exactdice.simulations.lowering import Definition, FileLowering, lowered
from exactdice.simulations.runtime import Frame, Function, Machine, Program
from exactdice.simulations.samples._ledger import ledger, unfollowed
from exactdice.simulations.samples._row_sources import RowSource, SolvedTrials, Walking
from exactdice.simulations.snapshots import Fixed

_SERIALS = itertools.count()


class _Absent(Fixed):
    pass


ABSENT = _Absent()
"""The item of a row that has none, as one that a filter has dropped."""


class ItemFormula(Fixed):
    """A function of formulas and constants or, with a `source`, a row of that."""

    def __init__(
        self,
        function: Callable[..., object],
        operands: Sequence[object],
        source: RowSource | None = None,
    ) -> None:
        self.function, self.operands, self.source = function, operands, source
        self.parts = [x for x in operands if type(x) is ItemFormula]
        self.serial = next(_SERIALS)


def formula(function: Callable[..., object], *operands: object) -> ItemFormula:
    """Equal formulas are one object."""
    key = function, tuple(map(identity, operands))
    memo: dict[Hashable, ItemFormula] = ledger().memo
    return memo.get(key) or memo.setdefault(key, ItemFormula(function, operands))


def row_of(source: RowSource) -> ItemFormula:
    memo: dict[Hashable, ItemFormula] = ledger().memo
    return memo.get(source) or memo.setdefault(source, ItemFormula(source.row, (), source))


def column(source: RowSource, name: str = "") -> ItemFormula:
    return formula(_entry, row_of(source), source, name)


def _entry(row: dict[Hashable, object], source: RowSource, name: str) -> object:
    return row[source, name]


class _Stage(NamedTuple):
    """One row is drawn, all that can then be is worked out, and only what is `kept` goes on."""

    source: RowSource
    work: list[ItemFormula]
    kept: list[ItemFormula]


class Schedule(Fixed):
    """How to work out some formulas together. Runs merge between one source and the next."""

    def __init__(self, wanted: Sequence[ItemFormula]) -> None:
        self.wanted, every = wanted, _all_parts(wanted)
        self.sources = list(dict.fromkeys(x.source.latest() for x in every if x.source))
        _require_independent(self.sources)
        stage_of: dict[ItemFormula, int] = {}
        last_read = dict.fromkeys(wanted, len(self.sources))
        for own in every:
            found = [self.sources.index(own.source.latest())] if own.source else []
            stage_of[own] = max([*found, *map(stage_of.__getitem__, own.parts)])
            last_read |= {x: max(last_read.get(x, 0), stage_of[own]) for x in own.parts}
        self.stages = [
            _Stage(
                source,
                [x for x in every if stage_of[x] == place],
                [x for x in every if stage_of[x] <= place < last_read[x]],
            )
            for place, source in enumerate(self.sources)
        ]

    def after(self, place: int, held: tuple[object, ...], drawn: object) -> tuple[object, ...]:
        stage = self.stages[place]
        values = dict(zip(self.stages[place - 1].kept, held, strict=True)) if place else {}
        row = stage.source.row(drawn)
        for own in stage.work:
            given = [values[x] if type(x) is ItemFormula else x for x in own.operands]
            is_absent = any(x is ABSENT for x in given)
            values[own] = row if own.source else ABSENT if is_absent else own.function(*given)
        is_last = place + 1 == len(self.stages)
        return tuple(map(values.__getitem__, self.wanted if is_last else stage.kept))


def _all_parts(wanted: Iterable[ItemFormula]) -> list[ItemFormula]:
    found = list(dict.fromkeys(wanted))
    seen = set(found)
    for own in found:  # The list grows as it is read.
        found += (fresh := set(own.parts) - seen)
        seen |= fresh
    return sorted(found, key=lambda own: own.serial)


def sources_of(items: Iterable[ItemFormula]) -> frozenset[RowSource]:
    return frozenset[RowSource]().union(*(x.source.family for x in _all_parts(items) if x.source))


def _require_independent(sources: Sequence[RowSource]) -> None:
    settings = current().settings
    for a, b in itertools.combinations(sources, 2):
        if a.stream.seeds & b.stream.seeds and a.stream != b.stream:
            unfollowed("pairing results that were drawn from the same seed").plain()
        if not a.family.isdisjoint(b.family):
            if settings.allows(Abstraction.OWN_ITEMS):
                settings.give_up(Abstraction.OWN_ITEMS)
            unfollowed("pairing these results").plain()


(_SOURCE,) = ast.parse("""
def draw_items(drawing):
    choice, held = drawing.choose(), ()
    for stage in drawing.stages(choice):
        drawn, counted = drawing.draw(choice, stage), ()
        while drawing.is_walking(drawn):
            drawn, counted = drawing.step(choice, stage, drawn, counted)
        held = drawing.after(choice, stage, held, drawn)
    return drawing.finish(held)
""").body
assert isinstance(_SOURCE, ast.FunctionDef)
_DEFINITION = Definition(_SOURCE, _SOURCE.name)
_CODE = lowered(_DEFINITION, FileLowering("", Settings(), is_script=False))


class Drawing(Fixed):
    """Simulated code that follows one of some schedules, and gives its values to `finish`."""

    def __init__(
        self,
        schedules: Sequence[Schedule],
        weights: Sequence[object],
        finish: Callable[[tuple[object, ...]], object],
    ) -> None:
        self._schedules, self.finish = schedules, finish
        whole = exact_weights(weights)
        self.choose = Draw("choose", lambda: current().weighted(whole))
        self.draw = Draw("draw", lambda choice, stage: schedules[choice].sources[stage].draw())
        self.step = Draw("step", self._step)
        self._program: Program | None = None

    def frame(self, machine: Machine) -> Frame:
        self._program = self._program or self._loaded(machine)
        return machine.frame_for(Function(self._program), [self], None)

    def _loaded(self, machine: Machine) -> Program:
        """It has sites of its own, since what one reader needs of a count another may not."""
        program = Program(_DEFINITION, machine.prelude, machine.root)
        program.code = program.loaded(_CODE)
        sites = {name: program.site_of(own.register) for name, own in _CODE.variables.items()}
        for name in ("choice", "stage", "drawn"):
            sites[name].level, sites[name].refined = WHOLE, True
        sites["drawn"].item(0).refined = True
        machine.root.hints["counted[]"], self._registers = SUMMARY, sites["counted"]
        return program

    def stages(self, choice: int) -> range:
        return range(len(self._schedules[choice].stages))

    def is_walking(self, drawn: object) -> bool:
        return type(drawn) is Walking

    def _step(self, choice: int, stage: int, at: Walking, registers: tuple[object, ...]) -> object:
        if any(site.refined for site in self._registers.parts.values()):
            raise Refusal(
                "a stored result is a count with no bound, and this use has no exact series",
                "Only add, scale or square it, take // or % of it, or compare it with constants",
            )
        source = self._schedules[choice].sources[stage]
        assert isinstance(source, SolvedTrials)
        return source.step(at, registers)

    def after(self, choice: int, stage: int, held: tuple[object, ...], drawn: object) -> object:
        return self._schedules[choice].after(stage, held, drawn)
