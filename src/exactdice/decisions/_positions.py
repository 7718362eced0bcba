"""What a game's rules say of a state: that it is over, or whose choice it is."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from functools import partial, total_ordering
from itertools import product
from types import MappingProxyType
from typing import Any, ClassVar

from exactdice.arithmetic import Number, brief, is_formula, to_rational
from exactdice.dice import Distribution, canonical
from exactdice.errors import InputError
from exactdice.models import Position, Wording

BOTH = 2
"""The model's player at a `Simultaneous` choice."""


@total_ordering
class End:
    """The end of a game, worth `payoff` to the player who maximizes. Ends sort by their payoffs.

    >>> from exactdice import End, Game, d
    >>> Game("start", lambda state: d(6).map(End)).value()
    Fraction(7, 2)
    """

    __slots__ = ("_payoff",)

    def __init__(self, payoff: Number) -> None:
        if type(payoff) is int:
            self._payoff: Any = payoff
            return
        if isinstance(payoff, Distribution):
            raise TypeError("a payoff is a number: to pay what a die shows, write die.map(End)")
        read = canonical if is_formula(payoff) else to_rational
        self._payoff = read(payoff, "a payoff")

    @property
    def payoff(self) -> Any:
        """The payoff, as an exact number or a SymPy expression.

        >>> End(0.5).payoff
        Fraction(1, 2)
        """
        return self._payoff

    def __eq__(self, other: object) -> bool:
        return bool(self._payoff == other._payoff) if isinstance(other, End) else NotImplemented

    def __lt__(self, other: "End") -> bool:
        return bool(self.payoff < other.payoff) if isinstance(other, End) else NotImplemented

    def __hash__(self) -> int:
        return hash(("End", self._payoff))

    def __reduce__(self) -> tuple[type["End"], tuple[Any]]:
        return End, (self._payoff,)

    def __repr__(self) -> str:
        return f"End({brief(self._payoff)})"


class Choice:
    """Named moves for one of the players. A choice can stand as a state, so it is hashable."""

    __slots__ = ("_moves",)
    _sign: ClassVar[int]

    def __init__(self, moves: Mapping[Any, object]) -> None:
        if type(moves) is not dict and not isinstance(moves, Mapping):
            raise TypeError(
                f"{type(self).__name__} takes a dict from each move's name to where it leads, "
                f"not {brief(moves)}"
            )
        if not moves:
            raise InputError(
                f"{type(self).__name__} has no moves on offer",
                remedy="return End(payoff) if the game is over, or the next state if the player "
                "must pass",
            )
        self._moves: dict[Hashable, Any] = dict(moves)

    @property
    def moves(self) -> Mapping[Any, Any]:
        """Where each move leads, by its name.

        >>> list(Maximize({"stop": End(3), "roll": "again"}).moves)
        ['stop', 'roll']
        """
        return MappingProxyType(self._moves)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Choice):
            return NotImplemented
        return self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())

    def _held(self) -> list[Any]:
        return list(self._moves.items())

    def _key(self) -> tuple[Any, ...]:
        # A die refuses to be compared with a number, so the kinds are compared first.
        moves = self._moves.items()
        return self._sign, *((name, isinstance(to, Distribution), to) for name, to in moves)

    def __reduce__(self) -> tuple[type["Choice"], tuple[Any]]:
        return type(self), (self._moves,)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} among {brief(tuple(self._moves))}>"


class Maximize(Choice):
    """A choice for the player who wants the value high.

    `moves` maps each move's name to where it leads: a state, a `Step`, an `End`, or a `Die` of
    those.

    >>> from exactdice import End, Game, Maximize, d
    >>> Game("start", lambda state: Maximize({"take 3": End(3), "roll": d(6).map(End)})).value()
    Fraction(7, 2)
    """

    __slots__ = ()
    _sign = 1


class Minimize(Choice):
    """A choice for the player who wants the value low: an opponent, or one who counts costs.

    >>> from exactdice import End, Game, Minimize, d
    >>> Game("start", lambda state: Minimize({"pay 3": End(3), "roll": d(6).map(End)})).value()
    Fraction(3, 1)
    """

    __slots__ = ()
    _sign = -1


class Simultaneous(Choice):
    """A choice that both players make at once, neither seeing the other's.

    `moves` maps every pair `(ours, theirs)` to where it leads. `ours` names a move of the player
    who maximizes. Play must not be able to come back to the choice.

    >>> from exactdice import End, Game, Simultaneous
    >>> pennies = {(a, b): End(1 if a == b else -1) for a in "HT" for b in "HT"}
    >>> game = Game("start", lambda state: Simultaneous(pennies))
    >>> game.value(), game.strategies()
    (Fraction(0, 1), (Die({'H': 1, 'T': 1}), Die({'H': 1, 'T': 1})))
    """

    __slots__ = ()
    _sign = BOTH

    def __init__(self, moves: Mapping[Any, object]) -> None:
        super().__init__(moves)
        for pair in self._moves:
            if not (isinstance(pair, tuple) and len(pair) == 2):
                raise TypeError(
                    f"a key of Simultaneous is a pair (our move, their move), not {brief(pair)}"
                )
        named: dict[Any, Any] = {canonical(k, "a move's name"): to for k, to in self._moves.items()}
        pairs = list(product(*sides(named)))
        if len(pairs) > len(named):
            raise InputError(
                "Simultaneous does not say where the pair of moves "
                f"{brief(next(pair for pair in pairs if pair not in named))} leads",
                remedy="give every move of one player against every move of the other",
            )
        self._moves = {pair: named[pair] for pair in pairs}  # Row by row.


def sides(pairs: Iterable[Any]) -> tuple[list[Any], list[Any]]:
    """Each player's moves at a simultaneous choice, in the order that the pairs first name them."""
    ours, theirs = zip(*pairs, strict=True)
    return list(dict.fromkeys(ours)), list(dict.fromkeys(theirs))


_position = partial(tuple.__new__, Position)  # It spares every state a call in Python.


def position(rules: Callable[[Any], Any], state: Any) -> object:
    """What the rules say of a state. An `End` or a choice that stands as a state says it itself."""
    result = state if isinstance(state, (End, Choice)) else rules(state)
    if isinstance(result, Choice):
        return _position((result._sign, result._moves, None))
    if isinstance(result, End):
        return _position((0, {}, result._payoff))
    if result is None:
        raise InputError(
            f"the rules return None for {brief(state)}",
            remedy="return End(payoff) where the game is over",
        )
    if type(result) is dict:
        raise TypeError(
            f"the rules return a dict for {brief(state)}: wrap moves in Maximize or Minimize, "
            "and weights in Die"
        )
    return result


GAME = Wording(
    "game",
    "Keep less in the state, or end the game sooner, which changes the answer",
    lambda: InputError("None is not a state", remedy="lead to End(payoff) where the game is over"),
)
