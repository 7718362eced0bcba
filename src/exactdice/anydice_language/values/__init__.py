"""Numbers, sequences and dice, and what each operator does with them."""

from exactdice.anydice_language.values._operator_meanings import (
    ON_NUMBERS,
    TESTS,
    binary,
    long_sum,
    unary,
)
from exactdice.anydice_language.values._program_work import (
    MOST_DIGITS,
    SHORT,
    SMALL_BITS,
    Work,
    too_long,
)
from exactdice.anydice_language.values._uncut_refusals import endless, exactly
from exactdice.anydice_language.values._value_types import (
    EMPTY,
    SEQUENCES,
    DiceGroup,
    Numbers,
    OutcomePlusDice,
    ReadsEveryDie,
    Rolled,
    Value,
    kind_of,
    listed,
    shown,
    summed,
)
