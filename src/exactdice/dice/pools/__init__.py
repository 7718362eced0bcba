"""`Pool`, `Deck` and `fold`: dice or cards that are rolled together."""

from exactdice.dice.pools._deck import Deck
from exactdice.dice.pools._explosions import exploding_pool_score, pool_score, selected
from exactdice.dice.pools._fold import fold
from exactdice.dice.pools._pool import Pool, mapped_purely
from exactdice.dice.pools.modifiers import (
    Selection,
    before_compounding,
    before_explosion,
    before_penetration,
    before_reroll,
    compounding,
)
from exactdice.dice.pools.rules import Roll

__all__ = ["Deck", "Pool", "Roll", "fold"]
