"""Exact values, found only for the nodes that a question needs."""

from collections.abc import Callable, Collection, Container, Iterable, Sequence

from exactdice._progress import progress_bar
from exactdice.arithmetic import Exact, Weight, common_multiple, in_lowest_terms
from exactdice.decisions._endless_play import LoopValues, endless_play
from exactdice.decisions._equilibrium import mixes_of
from exactdice.decisions._move_equations import MoveEquation, MoveEquations
from exactdice.decisions._positions import BOTH
from exactdice.decisions._strategy_iteration import Solved, StrategyIteration, best_of
from exactdice.errors import NonTerminatingError
from exactdice.kernels.graphs import System, components_from, require_entries
from exactdice.kernels.minimax import Mixes
from exactdice.limits import require_memory

_LONG_BITS = 2000  # From here a loop keeps only the values that are read from outside it.
_WORTH_A_BAR = 1000


class ExactValues:
    """The exact values found so far. Each is recorded last, so Ctrl-C spoils nothing."""

    def __init__(
        self, equations: MoveEquations, candidates: Callable[[int], Sequence[int]]
    ) -> None:
        """`candidates(node)` has every optimal move of the node, and perhaps others."""
        self._equations, self._candidates = equations, candidates
        self._model, self._ring = equations.model, equations.ring
        # The nodes of a component share one denominator, which spares them a gcd each.
        self.ratios: dict[int, tuple[Weight, Weight]] = {}
        self.best: dict[int, list[int]] = {}
        """The optimal moves of the solved nodes that had several to choose from."""
        self.mixes: dict[int, Mixes] = {}
        self.size = self._model.meter.size
        self._thinned: set[int] = set()

    def value(self, node: int) -> Exact:
        self.solve([node])
        return self._ring.value(*self.ratios[node])

    def worth(self, number: int) -> Exact:
        move = self._equations.move(number)
        self.solve(move.targets)
        known, scale = self._over_one_denominator(move.targets, 1)
        return self._ring.value(_worth(move, known, scale), scale * move.total)

    def solve(self, nodes: Iterable[int]) -> None:
        """Find the values of these nodes, from those of all that their candidate moves reach."""
        if not (wanted := {node for node in nodes if node not in self.ratios}):
            return
        model, ratios = self._model, self.ratios
        targets, offsets, payoffs = model.targets, model.offsets, model.payoffs
        moves: dict[int, Sequence[int]] = {}
        unsolved: dict[int, list[int]] = {}

        def successors(node: int) -> list[int]:
            numbers = moves[node] = self._candidates(node)
            found = unsolved[node] = []
            for move in numbers:
                for target in targets[offsets[move] : offsets[move + 1]]:
                    if target in ratios:
                        continue
                    if target in payoffs:
                        ratios[target] = self._equations.payoff(target)
                    else:
                        found.append(target)
            return found

        order = list(components_from(sorted(wanted), successors))
        for members in order if len(order) < len(moves) else ():  # What loops must keep.
            wanted |= set().union(*map(unsolved.__getitem__, members)).difference(members)
        done, show = 0, model.progress and (len(moves) >= _WORTH_A_BAR or 0 in wanted)
        with progress_bar(show, "solving (exact)", "states", len(moves)) as report:
            for members in order:
                node = members[0]
                if len(members) == 1 and node not in unsolved[node]:
                    self.solve_node(node, moves[node])
                elif all(len(moves[member]) == 1 for member in members):
                    self._solve_linear({member: moves[member][0] for member in members}, wanted)
                else:
                    self.solve_loop({member: moves[member] for member in members})
                report(done := done + len(members))

    def solve_node(self, node: int, numbers: Sequence[int]) -> None:
        """Solve a node whose moves lead only to solved nodes."""
        model, player = self._model, self._model.players[node]
        if not numbers:
            self.ratios[node] = self._equations.payoff(node)
            return
        if len(numbers) == 1 and player != BOTH and numbers[0] not in model.rewards:
            edge = model.offsets[numbers[0]]
            if model.offsets[numbers[0] + 1] == edge + 1:  # It shares its one target's value.
                self.ratios[node] = self.ratios[model.targets[edge]]
                return
        moves = list(map(self._equations.move, numbers))
        known, scale = self._over_one_denominator(self._equations.targets(numbers), len(moves))
        worths = [_worth(move, known, scale) for move in moves]
        if player == BOTH:
            total = self._ring.lcm(move.total for move in moves)
            tops = [
                worth * (total // move.total) for worth, move in zip(worths, moves, strict=True)
            ]
            table = self._equations.table(node, tops)
            top, bottom, self.mixes[node] = mixes_of(table, total * scale, self._ring)
        else:
            places = best_of(worths, moves, player, scale, self._ring)
            if len(moves) > 1:
                self.best[node] = [numbers[place] for place in places]
            top, bottom = worths[places[0]], scale * moves[places[0]].total
        self._record([node], [top], bottom)

    def solve_loop(
        self, numbers: dict[int, Sequence[int]]
    ) -> tuple[NonTerminatingError, LoopValues] | None:
        """Solve a component with these moves, if all beyond it are solved.

        If play in it may not end, return why, and what became of it. Values are recorded only if
        all are finite.
        """
        members = sorted(numbers)  # An error then names a state near the start.
        region, constants, scale = self._region({node: numbers[node] for node in members})
        trouble = None
        try:
            solved: LoopValues = StrategyIteration(
                self._model, self._ring, region, constants, scale
            ).solve()
        except NonTerminatingError as error:
            solved = endless_play(self._model, self._ring, region, constants, scale)
            trouble = error.with_traceback(None), solved
        if isinstance(solved, Solved):
            for node, moves in solved.best.items():
                if len(numbers[node]) > 1:
                    self.best[node] = sorted(move.number for move in moves)
            self._record(members, solved.tops, solved.bottom)
        return trouble

    def _solve_linear(self, numbers: dict[int, int], wanted: Container[int]) -> None:
        """Solve a component in which each node has one move left, and play is sure to leave."""
        region, constants, scale = self._region({node: [move] for node, move in numbers.items()})
        members, moves = list(region), [move for (move,) in region.values()]
        places = {node: place for place, node in enumerate(members)}
        kept = members
        long = len(members) > 1 and self._ring.bits(scale) > _LONG_BITS
        if long and self._thinned.isdisjoint(members):  # A second time, it is solved in full.
            kept = [node for node in members if node in wanted]
            self._thinned.update(members)
        system = System(
            [move.row(places) for move in moves],
            [m.total for m in moves],
            self._ring,
            [list(range(len(members)))],
        )
        right = {place: constant for place, (constant,) in enumerate(constants)}
        tops, bottom = system.solve(right, [places[node] for node in kept])
        self._record(kept, list(tops.values()), bottom * scale)

    def _region(
        self, numbers: dict[int, Sequence[int]]
    ) -> tuple[dict[int, list[MoveEquation]], list[list[Weight]], Weight]:
        """A component's moves, and the `constants` and `scale` that a `Loop` takes."""
        targets = self._equations.targets(move for moves in numbers.values() for move in moves)
        require_entries(len(targets))
        region = {node: list(map(self._equations.move, moves)) for node, moves in numbers.items()}
        beyond = set(targets).difference(numbers)
        known, scale = self._over_one_denominator(beyond, sum(map(len, region.values())))
        constants = [[_worth(move, known, scale) for move in moves] for moves in region.values()]
        return region, constants, scale

    def _over_one_denominator(
        self, nodes: Collection[int], moves: int
    ) -> tuple[dict[int, Weight], Weight]:
        """The numerators of these nodes' values, if there is room for so many moves' too."""
        ratios = {node: self.ratios[node] for node in nodes}
        distinct = {id(bottom): bottom for _, bottom in ratios.values()}
        scale = common_multiple(distinct.values(), self._ring)
        size = (len(nodes) + moves) * self._ring.bits(scale) // 4
        require_memory(size, "solving this game", self._model.wording.too_large)
        factors = {key: scale // bottom for key, bottom in distinct.items()}
        return {node: top * factors[id(bottom)] for node, (top, bottom) in ratios.items()}, scale

    def _record(self, nodes: list[int], tops: list[Weight], bottom: Weight) -> None:
        tops, bottom = in_lowest_terms(tops, bottom, self._ring)
        # Each node keeps a numerator, and each component a denominator.
        bits = self._ring.bits(tops[0]) + self._ring.bits(bottom)
        size = self.size + len(nodes) * (150 + bits // 14) + bits // 14
        require_memory(size, "solving this game", self._model.wording.too_large)
        self.size = size
        self.ratios.update({node: (top, bottom) for node, top in zip(nodes, tops, strict=True)})


def _worth(move: MoveEquation, known: dict[int, Weight], scale: Weight) -> Weight:
    """The numerator, over `scale * move.total`, of what the reward and the known targets give."""
    worth = move.reward * scale if move.reward else 0
    for target, weight in zip(move.targets, move.weights, strict=True):
        if target in known:
            worth += weight * known[target]
    return worth
