"""`Roll`, and the distribution of a user's rule on rolls, at the cost of what it reads."""

from exactdice.dice.pools.rules._exploding_rules import largest_endless_set, mapped_by_face
from exactdice.dice.pools.rules._pool_map import mapped
from exactdice.dice.pools.rules._roll import Roll
