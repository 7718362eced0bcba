"""The stand-ins for Python's values that keep the states few. Each is decided as it is read."""

from exactdice.simulations.values._arrays import ORDER_FREE, Row, native
from exactdice.simulations.values._cards import (
    Card,
    Source,
    Spent,
    Stock,
    identity,
    is_atom,
    source_of,
    take,
)
from exactdice.simulations.values._counts import Count, count, group_of, shared_part, split
from exactdice.simulations.values._logs import Log, Summary, Text, summarized
from exactdice.simulations.values._piles import Cursor, Frequencies, Pile
from exactdice.simulations.values._reals import Real, divide, exact_number, power, read_float
from exactdice.simulations.values._sets import (
    SETS,
    building_order,
    has_history,
    keeps_order,
    order_site,
    read_order,
)
from exactdice.simulations.values._sites import MULTISET, SUMMARY, WHOLE, Site, keep_whole
from exactdice.simulations.values._totals import (
    SKIP,
    distinct,
    extreme,
    mapped,
    total,
    without_skips,
)
from exactdice.simulations.values._uniform import Span, Uniform
from exactdice.simulations.values._unknown import (
    Lazy,
    Output,
    Shared,
    Undecided,
    Unknown,
    continuous,
    unmodelled,
)

__all__: list[str] = []
