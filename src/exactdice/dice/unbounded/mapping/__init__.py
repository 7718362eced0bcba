"""A user's function on every outcome of a law at once."""

from exactdice.dice.unbounded.mapping._containers import HASHED, searched
from exactdice.dice.unbounded.mapping._images import Endless, Partition, Results, mapped, remainders
from exactdice.dice.unbounded.mapping._inspection import require_followable
from exactdice.dice.unbounded.mapping._stand_ins import is_stand_in
from exactdice.dice.unbounded.mapping._unknown import in_range
