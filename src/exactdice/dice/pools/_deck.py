"""`Deck`: cards, which are drawn without replacement."""

import os
from collections.abc import Iterable, Mapping
from typing import Any

from exactdice.arithmetic import brief, to_integer
from exactdice.dice.finite import Die
from exactdice.dice.pools._parts import Hand, Shuffle
from exactdice.dice.pools._pool import Pool, pool_of
from exactdice.dice.shared import canonical, listed
from exactdice.errors import InputError
from exactdice.functions import twins_of, with_twins


class Deck:
    """Cards, from a list of them or a dict from each card to its number of copies.

    >>> from exactdice import Deck
    >>> Deck({"red": 26, "black": 26}).deal(5).count("red").prob(5)
    Fraction(253, 9996)
    """

    __slots__ = ("_cards", "_token", "_twins")

    def __init__(self, cards: Mapping[Any, int] | Iterable[Any]) -> None:
        if isinstance(cards, (str, bytes)) or not isinstance(cards, Iterable):
            raise TypeError(f"Deck takes a list of cards or a dict of copies, not {brief(cards)}")
        if isinstance(cards, Mapping):
            pairs = list(cards.items())
        else:
            pairs = [(card, 1) for card in listed(cards, "this deck")]
        copies: dict[Any, int] = {}
        pairs = [(canonical(card, "a card"), number) for card, number in pairs]
        for card, number in pairs:
            copies[card] = copies.get(card, 0) + to_integer(number, "a number of copies", least=0)
        self._cards = tuple((card, number) for card, number in copies.items() if number)
        if not self._cards:
            raise InputError(
                "a deck needs at least one card", remedy="give a list such as [1, 2, 3]"
            )
        self._twins = twins_of(with_twins(copies, [card for card, _ in pairs]))
        self._token = os.urandom(16)

    def deal(self, size: int) -> Pool[Die]:
        """The pool of so many cards from a fresh shuffle.

        >>> Deck([1, 2, 3]).deal(2).sum()
        Die({3: 1, 4: 1, 5: 1})
        """
        return self.hands(size)[0]

    def hands(self, *sizes: int) -> tuple[Pool[Die], ...]:
        """Pools from one shuffle. Read them together in one `map`, `fold` or sum of pools.

        >>> from exactdice import fold
        >>> ours, theirs = Deck({"ace": 4, "other": 48}).hands(13, 13)
        >>> aces = lambda seen, card, a, b: (a, b) if card == "ace" else seen
        >>> fold(aces, None, ours, theirs).prob((2, 2))
        Fraction(468, 20825)
        """
        counts = [to_integer(size, "the size of a hand", least=0) for size in sizes]
        if not counts:
            raise TypeError("hands takes the size of each hand, as in deck.hands(5, 5)")
        if sum(counts) > self._size():
            raise InputError(
                f"cannot deal {brief(sum(counts))} cards from {brief(self._size())}",
                remedy="deal fewer",
            )
        shuffle = Shuffle(self._token, os.urandom(16), self._cards, self._twins)
        return tuple(pool_of([Hand(shuffle, seat, size)]) for seat, size in enumerate(counts))

    def _held(self) -> list[Any]:
        return [card for card, _ in self._cards]

    def _size(self) -> int:
        return sum(number for _, number in self._cards)

    def __len__(self) -> int:
        return self._size()

    def __eq__(self, other: object) -> bool:
        return set(self._cards) == set(other._cards) if isinstance(other, Deck) else NotImplemented

    def __hash__(self) -> int:
        return hash(frozenset(self._cards))

    def __getstate__(self) -> tuple[None, dict[str, Any]]:
        return None, {name: getattr(self, name) for name in self.__slots__}

    def __repr__(self) -> str:
        return f"<Deck: {brief(self._size())} cards of {len(self._cards):,} kinds>"
