"""A transition matrix, as the result of a step from each state, and back."""

from collections.abc import Iterable
from fractions import Fraction
from typing import Any

from exactdice.arithmetic import Exact, brief, tidy, to_rational_function
from exactdice.dice import Die, Distribution, canonical, weights_of
from exactdice.errors import InputError
from exactdice.models import Model, none_as_state


def steps_of(matrix: Any, states: Iterable[Any] | None) -> dict[Any, Die | None]:
    """For each state, the die of next states, or `None` if it is absorbing."""
    # NumPy's and SymPy's matrices both have `tolist`.
    rows = matrix.tolist() if hasattr(matrix, "tolist") else matrix
    if not _is_list(rows) or not all(map(_is_list, rows := list(rows))):
        raise TypeError("a matrix is a list of rows, each a list of probabilities")
    rows = [list(row) for row in rows]
    if not rows or any(len(row) != len(rows) for row in rows):
        raise InputError(
            f"the matrix must be square, and its {len(rows)} rows have the lengths "
            f"{brief([len(row) for row in rows])}",
            remedy="give one row and one column for each state",
        )
    names = [
        canonical(name, "a state") for name in (range(len(rows)) if states is None else states)
    ]
    if len(names) != len(rows) or len(set(names)) != len(rows):
        raise InputError(f"states must give {len(rows)} different names, one for each row")
    if None in names:
        raise none_as_state()
    steps: dict[Any, Die | None] = {}
    for name, row in zip(names, rows, strict=True):
        chances = [to_rational_function(entry, "a probability") for entry in row]
        if (total := tidy(sum(chances))) != 1:
            raise InputError(
                f"the row of state {brief(name)} totals {brief(total)}, not 1: each row holds "
                "the chances of leaving one state",
                remedy="If the columns do, transpose the matrix",
            )
        die = Die(dict(zip(names, chances, strict=True)))
        steps[name] = None if list(weights_of(die).of) == [name] else die
    return steps


def _is_list(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, (str, dict))


def start_of(start: Any, names: list[Any]) -> Any:
    """A state or a die of states. A whole number that names no state is the number of a row."""
    if isinstance(start, Distribution):
        return Die(start).map(lambda face: start_of(face, names))
    start = canonical(start, "a state")
    if start in names:
        return start
    if type(start) is int and 0 <= start < len(names):
        return names[start]
    raise unknown_state(start, names)


def states_of(chain: Model) -> list[Any]:
    return list(dict.fromkeys(map(chain.label, _breadth_first(chain))))


def matrix_of(chain: Model) -> dict[Any, dict[Any, Exact]]:
    """Under a step limit a state has a node for each time, and those that move must agree."""
    rows: dict[Any, dict[Any, Exact]] = {}
    for node in _breadth_first(chain):
        state, (weights, total, ring) = chain.label(node), chain.labelled(chain.row(node))
        row = dict(zip(weights, ring.values(weights.values(), total), strict=True))
        if not rows.get(state):
            rows[state] = row
        elif row and row != rows[state]:
            raise InputError(
                f"given how the chain ends, the chances from {brief(state)} depend on the steps "
                "that are left, so there is no one matrix",
                remedy="count the steps in the state, in place of max_steps",
            )
    return {state: row or {state: Fraction(1)} for state, row in rows.items()}


def _breadth_first(chain: Model) -> list[int]:
    """The nodes in an order that does not depend on the questions asked so far."""
    order, seen = [0], {0}
    chain.explore()
    for node in order:
        new = [target for target in dict.fromkeys(chain.successors(node)) if target not in seen]
        seen.update(new)
        order += new
    return order[1:]


def unknown_state(state: Any, names: Iterable[Any]) -> InputError:
    return InputError(
        f"{brief(state)} is not a state", remedy=f"choose one of {brief(list(names))}"
    )
