"""`Search`: every state that a simulation can reach, and the moves between them."""

import math
from fractions import Fraction
from typing import Any, NamedTuple

from exactdice.arithmetic import INTEGERS, Ring, Weight, cleared
from exactdice.errors import ExactDiceError
from exactdice.limits import state_limit
from exactdice.models import Model, Transitions, Wording, none_as_state
from exactdice.simulations._census import Census, place_of
from exactdice.simulations._failures import (
    TOO_LARGE,
    endless_recursion,
    never_ends,
    refused,
    too_large,
    too_long,
)
from exactdice.simulations._outcomes import outcome
from exactdice.simulations._ranging import fills_square
from exactdice.simulations._run import TooLong
from exactdice.simulations._signals import Place, Refusal, Restart, Suspend
from exactdice.simulations.running import (
    Freezer,
    Interpreter,
    State,
    Thawer,
    resume,
)
from exactdice.simulations.values import Count, Site
from exactdice.simulations.values import count as count_of

_FIRST_CENSUS, _SAMPLE = 400, 120
_DEEPEST_RECURSION = 150
_LIGHT_WORK = 20  # Runs for each state, below which it is cheap to look far ahead.
WORDING = Wording("simulation", TOO_LARGE, none_as_state)

Update = tuple[tuple[Any, tuple[tuple[int, Any], ...]], ...]
"""For each register of the next state: a constant, and (register of this state, scale) pairs."""


class Ending(NamedTuple):
    outcome: Any
    is_ending: bool = True
    """This keeps it from being equal to a `Cases`."""


class Cases(NamedTuple):
    """An ending whose outcome depends on count 0: (((cut, sign of count - cut), ...), outcome)s."""

    cases: tuple[Any, ...]


class Move(NamedTuple):
    edges: list[tuple[Any, Weight, Update]]
    total: Weight
    ring: Ring


class Search:
    """The rule of a model, which runs the code from a state. Node 1 is the start."""

    def __init__(
        self, interpreter: Interpreter, start: State, place: Place, progress: bool
    ) -> None:
        self.interpreter, self.world, self.place = interpreter, interpreter.world, place
        self._model = Model(
            Transitions([(start, 1, 0)], 1, INTEGERS), self._rule, WORDING, progress=progress
        )
        self.states = self._model.states
        self.moves: list[Move | None] = []
        self.gaps: set[Site] = set()
        """The sites of the counts that are compared with each other."""
        self._updates: list[list[Update]] = [[()]]
        """For each node that has been explored, the update on each of its edges."""
        self._work, self._next_census = 0, _FIRST_CENSUS
        self._pace = 0, 0
        """The states done and the work, at the last look."""

    def ended(self, frames: list[Any]) -> bool:
        """Whether a run that has stopped with these frames is over."""
        return False

    def result(self, value: Any, frames: list[Any] | None, counts: list[Count]) -> Any:
        """The outcome of a run that has returned a value, or has `ended`."""
        return outcome(value, self.interpreter, counts)

    def explore(self) -> "Search":
        model = self._model.explore()
        for node, updates in enumerate(self._updates):
            self.moves.append(None)
            for edges, total, ring, _ in map(model.transitions, model.moves(node)):
                pairs = zip(edges, updates, strict=True)
                self.moves[node] = Move(
                    [(t, w, update) for (t, w, _), update in pairs], total, ring
                )
        self._require_end()
        return self

    def _rule(self, state: Any) -> Transitions | None:
        if type(state) is not State:
            self._updates.append([])
            return None
        edges, total, ring = _in_whole_weights(self._chances(state))
        self._updates.append([update for _, _, update in edges])
        if len(self.states) > self._next_census or self._work > 60 * self._next_census:
            self._next_census *= 2
            self._take_census(state)
        if 50 * (self._work - self._pace[1]) > state_limit():
            self._require_room(state)
        return Transitions([(target, weight, 0) for target, weight, _ in edges], total, ring)

    def _chances(self, state: State) -> dict[Any, Any]:
        """{(target, update, bottom): top}, where the chance is top / bottom."""
        run = self.interpreter.run
        run.starting = state is self.states[1]
        chances: dict[Any, Any] = {}
        cases: dict[Any, list[Any]] = {}
        before_state = self._work
        for runs, _ in enumerate(run.every_script(), 1):
            target, counts = self._run(state)
            if (gap := run.gap) is not None:
                if counts or type(target) is not Ending:
                    gap.give_up()
                self.gaps |= gap.sites
                before = tuple(taken for taken, _ in run.script[: gap.first_choice])
                found = cases.setdefault(before, [run.top, run.bottom, count_of(0, gap.terms)])
                found.append((tuple(gap.signs.items()), target.outcome))
            else:
                key = target, _update(counts), run.bottom
                chances[key] = chances.get(key, 0) + run.top
            self._work += 1 + (run.passes >> 4)
            if runs & 255 == 0 and self._is_hopeless(runs, self._work - before_state):
                self.states += [key[0] for key in chances]  # To name what they differ in.
                raise too_large(self._census(), len(self.states), state, self.place)
        for top, bottom, count, *branches in cases.values():
            key = Cases(tuple(branches)), _update([count]), bottom
            chances[key] = chances.get(key, 0) + top
        return chances

    def _run(self, state: State) -> tuple[Any, list[Count]]:
        """Where one run from a state leads, and the values of the registers there."""
        run, frames, counts = self.interpreter.run, [], []  # type: ignore[var-annotated]
        try:
            try:
                value = resume(frames := Thawer().frames(state, self.world))
            except Suspend as stop:
                frames = stop.frames
                if self.ended(frames):
                    return Ending(self.result(None, frames, counts)), counts
                freezer = Freezer(self.world, run.replaced)
                freezer.adopting = run.starting and not run.made
                target = freezer.state(frames)
                self._work += freezer.size >> 3
                if freezer.size > max(state_limit() // 50, 10_000):
                    self.states.append(target)
                    raise too_large(self._census(), len(self.states), target, self.place) from None
                if len(target.frames) > _DEEPEST_RECURSION:
                    raise endless_recursion(frames) from None
                return target, freezer.updates
            frames = []
            return Ending(self.result(value, None, counts)), counts
        except ExactDiceError:
            raise
        except TooLong as error:
            raise too_long(error.place or self.place) from None
        except (Refusal, Exception, SystemExit) as error:
            if run.gap is not None:
                run.gap.give_up()  # The branch may be one that cannot happen.
            raise refused(
                error, self.interpreter, place_of(frames) or run.returned or self.place
            ) from None

    def _census(self) -> Census:
        """A census of some of the states. If it finds new counts, the search starts again."""
        stride = len(self.states) // _SAMPLE | 1
        census = Census(self.world, [s for s in self.states[:1:-stride] if type(s) is State])
        if census.promote():
            raise Restart
        return census

    def _is_hopeless(self, runs: int, work: int) -> bool:
        """Whether the state that is being run, or as much for each in waiting, is far too much."""
        share, limit = self.interpreter.run.share_done(), state_limit()
        waiting = len(self.states) - len(self._updates)
        return runs > 2 * limit * share or work * waiting > 30 * limit * share

    def _take_census(self, state: State) -> None:
        """Refuse early where nearly every state has a new value of one number, as in a walk."""
        census, count = self._census(), len(self.states)
        for site, seen in census.numbers.items():
            varied = 4 * len(seen) > _SAMPLE and census.spread(site) > count // 8
            if varied and count > state_limit() // 40:
                raise too_large(census, count, state, self.place)
        work = self._work
        light = work < _LIGHT_WORK * len(self._updates) and count > _FIRST_CENSUS
        if light and fills_square(census, state, self._successors, math.isqrt(state_limit())):
            raise too_large(census, count, state, self.place)
        self._work = work

    def _successors(self, state: State) -> list[State]:
        targets = dict.fromkeys(key[0] for key in self._chances(state))
        return [target for target in targets if type(target) is State]

    def _require_room(self, state: State) -> None:
        """Hold the runs to the limit on states. Stop early only if they are far from done."""
        (then, before), done, limit = self._pace, len(self._updates), state_limit()
        ahead = (self._work - before) * (len(self.states) - done) // (done - then)
        self._pace = done, self._work
        if self._work > limit or (25 * self._work > limit and ahead > 3 * limit):
            raise too_large(self._census(), len(self.states), state, self.place)

    def _require_end(self) -> None:
        sources: list[list[int]] = [[] for _ in self.states]
        for node, move in enumerate(self.moves):
            for target, _, _ in move.edges if move else ():
                sources[target].append(node)
        ending = [node for node, move in enumerate(self.moves) if move is None]
        reached = set(ending)
        for node in ending:  # The list grows as it is read.
            fresh = set(sources[node]) - reached
            reached |= fresh
            ending += fresh
        if len(reached) < len(self.states):
            state = self.states[max(set(range(len(self.states))) - reached)]
            raise never_ends(state, self.world, self.place)


def _update(counts: list[Count]) -> Update:
    return tuple([(c.constant, tuple([(r.number, s) for r, s in c.terms.items()])) for c in counts])


def _in_whole_weights(chances: dict[Any, Any]) -> Move:
    ring, weights = INTEGERS, {}  # type: ignore[var-annotated]
    if all(type(top) is int and type(key[2]) is int for key, top in chances.items()):
        total: Any = math.lcm(*{key[2] for key in chances})
        tops: Any = [top * (total // key[2]) for key, top in chances.items()]
    else:
        import sympy

        exact = [sympy.cancel(sympy.sympify(top) / key[2]) for key, top in chances.items()]
        numbers = [Fraction(x.p, x.q) if x.is_Rational else x for x in exact]
        ring, tops, total = cleared(numbers, conditions=True)
    for (node, update, _), top in zip(chances, tops, strict=True):
        weights[node, update] = weights.get((node, update), 0) + top
    if ring is INTEGERS and (common := math.gcd(*weights.values())) > 1:
        weights, total = {key: w // common for key, w in weights.items()}, total // common
    return Move([(node, w, update) for (node, update), w in weights.items() if w], total, ring)
