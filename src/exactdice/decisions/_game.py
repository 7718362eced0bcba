"""`Game`: choices and chance, described by the rules of one state."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import Any

from exactdice.arithmetic import Exact, Interval, brief, is_sympy, to_integer
from exactdice.chains import Chain, chain_of
from exactdice.decisions._equilibrium import dice_of
from exactdice.decisions._play import under_policy
from exactdice.decisions._positions import BOTH, GAME, End, position, sides
from exactdice.decisions._solution import GameSolution
from exactdice.dice import Die, canonical, joint
from exactdice.errors import InputError
from exactdice.functions import EarlyBound, require_named_alike
from exactdice.models import Model, UserModel


class Game:
    """A game for one player against chance, or for two opposed players who both see the state.

    `start` is a state or a `Die` of states. `rules(state)` returns `End(payoff)`,
    `Maximize(moves)`, `Minimize(moves)`, `Simultaneous(moves)`, or, where nobody has a choice, the
    next state, a `Step` or a `Die` of those. It sees its variables as they are now. Loops are
    allowed. The whole game is explored when you first ask for a value or an optimal move.

    >>> from exactdice import End, Game, Maximize, d
    >>> def rules(state):  # Roll up to six times, and keep the last face.
    ...     face, rolls_left = state
    ...     if rolls_left == 0:
    ...         return End(face)
    ...     again = d(6).map(lambda f: (f, rolls_left - 1))
    ...     return Maximize({"stop": (face, 0), "roll": again})
    >>> game = Game((0, 6), rules)
    >>> game.value(), game.best_moves((5, 1))
    (Fraction(1709, 324), ('stop',))
    """

    __slots__ = ("_model", "_rules", "_solution", "_start")

    def __init__(self, start: Any, rules: Callable[[Any], Any], *, progress: bool = False) -> None:
        if not callable(rules):
            raise TypeError("Game takes the start and then a function: Game(start, rules)")
        if start is None:
            raise GAME.none_as_state()
        self._begin(start, EarlyBound(rules, start), progress)

    def _begin(self, start: Any, rules: EarlyBound, progress: bool) -> None:
        self._start, self._rules = start, rules
        self._model: Model = UserModel(start, rules, GAME, rule=position, progress=progress)
        self._model.moves(0)  # A bad start is refused at once.
        self._solution: GameSolution | None = None

    def value(self, state: Any = None) -> Exact:
        """The expected sum of the rewards and the payoff under optimal play.

        It is counted from the start, or from any `state` that some way of playing reaches.

        >>> from exactdice import End, Maximize, d
        >>> game = Game(d(6), lambda face: Maximize({"keep": End(face), "swap": d(6).map(End)}))
        >>> game.value(), game.value(2)
        (Fraction(17, 4), Fraction(7, 2))
        """
        if isinstance(state, End):
            return state.payoff if is_sympy(state.payoff) else Fraction(state.payoff)
        return self._solved().value(self._valued(state))

    def value_bounds(self, state: Any = None, *, digits: int = 30) -> Interval:
        """Proved bounds on `value(state)`, which agree to so many significant digits.

        They spare the long fractions that the exact value of a large game can need.

        >>> from exactdice import End, Maximize, d
        >>> game = Game(d(6), lambda face: Maximize({"keep": End(face), "swap": d(4).map(End)}))
        >>> print(game.value_bounds(digits=5))
        [3.833333, 3.833334]
        """
        digits = to_integer(digits, "digits", least=1)
        if isinstance(state, End):
            return _game_of(state, self._rules, False).value_bounds(digits=digits)
        solution = self._solved(digits)
        return solution.bounds(self._valued(state), digits)

    def best_moves(self, state: Any = None) -> tuple[Any, ...]:
        """Every optimal move at the start or at `state`, as listed; none if there is no choice.

        At a `Simultaneous` choice no one move need be optimal, so ask for `strategies` there.

        >>> from exactdice import End, Maximize, d
        >>> game = Game(d(6), lambda face: Maximize({"keep": End(face), "swap": d(5).map(End)}))
        >>> game.best_moves(2), game.best_moves(3)
        (('swap',), ('keep', 'swap'))
        """
        if (node := self._choice(state, "best_moves")) is None:
            return ()
        if self._model.players[node] == BOTH:
            raise InputError(
                f"both players choose at once in the state {brief(self._model.states[node])}, so "
                "the best play may be a mix of moves",
                remedy="ask for strategies(state)",
            )
        return tuple(self._model.names[move] for move in self._solved().optimal(node))

    def strategies(self, state: Any = None) -> tuple[Die, Die]:
        """Optimal mixes at a `Simultaneous` choice: dice of the maximizer's moves and the other's.

        >>> from exactdice import End, Simultaneous
        >>> guess = {(a, b): End(a if a == b else 0) for a in (1, 2) for b in (1, 2)}
        >>> Game("start", lambda state: Simultaneous(guess)).strategies()
        (Die({1: 2, 2: 1}), Die({1: 2, 2: 1}))
        """
        model, node = self._model, self._choice(state, "strategies")
        if node is None or model.players[node] != BOTH:
            where = "at the start" if state is None else f"in the state {brief(state)}"
            raise InputError(
                f"there is no Simultaneous choice {where}", remedy="ask for best_moves(state)"
            )
        names = model.names[model.first[node] : model.stop[node]]
        return dice_of(self._solved().mixes(node), *sides(names))

    def move_values(self, state: Any = None) -> dict[Any, Exact]:
        """What each move at the start or at `state` is worth, if play is optimal after it.

        A move into endless play is worth the rewards that it collects, which may be SymPy's `oo`
        or `-oo`.

        >>> from exactdice import End, Maximize, d
        >>> game = Game(d(6), lambda face: Maximize({"keep": End(face), "swap": d(6).map(End)}))
        >>> game.move_values(2)
        {'keep': Fraction(2, 1), 'swap': Fraction(7, 2)}
        """
        node = self._choice(state, "move_values")
        moves = () if node is None else self._model.moves(node)
        return {self._model.names[move]: self._solved().worth(move) for move in moves}

    def policy(self) -> dict[Any, tuple[Any, ...]]:
        """The best moves at each choice that optimal play reaches, nearest to the start first.

        `Simultaneous` choices are left out: see `strategies`.

        >>> from exactdice import End, Maximize, d
        >>> game = Game(d(3), lambda face: Maximize({"keep": End(face), "swap": d(3).map(End)}))
        >>> game.policy()
        {1: ('swap',), 2: ('keep', 'swap'), 3: ('keep',)}
        """
        model, solution = self._model, self._solved()
        solution.require_end(0)
        return {
            model.states[node]: tuple(model.names[move] for move in moves)
            for node, moves in solution.reached().items()
            if model.players[node] in (1, -1) and solution.ends(node)
        }

    def chain(self, policy: Callable[[Any], Any] | None = None) -> Chain:
        """The `Chain` of optimal play, or of the moves that `policy(state)` names for both players.

        Each move or roll is one step. The chain ends in an `End`, whose payoff is a reward of the
        last step. Among equal moves, optimal play takes the first that keeps the game ending. At
        a `Simultaneous` choice, a policy gives a pair of moves or a die of pairs.

        >>> from exactdice import End, Maximize, d
        >>> game = Game(d(6), lambda face: Maximize({"keep": End(face), "swap": d(6).map(End)}))
        >>> game.chain().prob(End(6))
        Fraction(1, 4)
        >>> game.chain(lambda face: "keep" if face == 6 else "swap").rewards().mean()
        Fraction(47, 12)
        """
        if policy is None:
            policy = self._optimal_play().get
        elif not callable(policy):
            raise TypeError(
                f"a policy is a function from a state to a move's name, not {brief(policy)}; "
                "for a dict, pass its get method"
            )
        return chain_of(self._start, partial(self._played, EarlyBound(policy)))

    def _optimal_play(self) -> dict[Any, Any]:
        model, solution = self._model, self._solved()
        solution.require_end(0)
        play = {model.states[n]: model.names[move] for n, move in solution.policy([0]).items()}
        if BOTH in model.players:
            hidden = (
                model.states[n]
                for n in solution.reached()
                if model.players[n] == BOTH and solution.ends(n)
            )
            play |= {state: joint(*self.strategies(state)) for state in hidden}
        return play

    def _played(self, policy: EarlyBound) -> Model:
        return under_policy(self._model, policy)

    def __reduce__(self) -> tuple[Any, ...]:
        return _game_of, (self._start, self._rules, self._model.progress)

    def __repr__(self) -> str:
        return f"<Game from {brief(self._start)}>"

    def _solved(self, digits: int = 0) -> GameSolution:
        # Nothing is kept until all nodes are settled, so an error or Ctrl-C leaves the game usable.
        if self._solution is None:
            self._solution = GameSolution(self._model, digits)
        return self._solution

    def _choice(self, state: Any, asker: str) -> int | None:
        """The node of the start or of a state, if there is a choice at it."""
        if state is None:
            first, *others = self._model.successors(0)
            if others:
                raise InputError("this game starts with a roll", remedy=f"give {asker} a state")
            state = self._model.states[first]
        if isinstance(state, End):
            return None
        node = self._valued(state)
        return node if self._model.players[node] else None

    def _valued(self, state: Any) -> int:
        """The node of the start or of a state, if optimal play from it comes to an end."""
        node = 0 if state is None else self._node(state)
        self._solved().require_end(node)
        return node

    def _node(self, state: Any) -> int:
        nodes = self._solved().model.nodes
        require_named_alike(state := canonical(state, "a state"), nodes)
        node = nodes.get(state)
        if node is None:
            raise InputError(
                f"play can never reach the state {brief(state)} from the start",
                remedy="check its form, or make a Game that starts there",
            )
        return node


def _game_of(start: Any, rules: EarlyBound, progress: bool) -> Game:
    game = Game.__new__(Game)
    game._begin(start, rules, progress)
    return game
