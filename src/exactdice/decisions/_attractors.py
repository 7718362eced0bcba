"""Which ways of playing bring a game to its end. Only the shape of the moves matters here.

Each function takes a region: some states, each with the moves allowed there. A move gets out if
it may reach a state outside the region, as every final state is.
"""

from collections import defaultdict
from collections.abc import Container, Mapping, Sequence
from typing import TypeAlias

from exactdice.decisions._move_equations import MoveEquation

Region: TypeAlias = Mapping[int, Sequence[MoveEquation]]


def attractor(region: Region, opposed: Container[int] = ()) -> dict[int, MoveEquation]:
    """The positive attractor of the outside: the states that may get out.

    That holds however the `opposed` states are played. Each state is given a move that may get out,
    or may reach a state that comes before it.
    """
    found: dict[int, MoveEquation] = {}
    wanting = {state: len(moves) if state in opposed else 1 for state, moves in region.items()}
    leading_to = defaultdict(list)
    ready = []
    for state, moves in region.items():
        for place, move in enumerate(moves):
            if _gets_out(move, region):
                ready.append((state, place))
            else:
                for target in move.targets:
                    leading_to[target].append((state, place))
    counted = set()
    for state, place in ready:  # The list grows as it is read.
        if state not in found and (state, place) not in counted:
            counted.add((state, place))
            wanting[state] -= 1
            if not wanting[state]:
                found[state] = region[state][place]
                ready += leading_to.pop(state, ())
    return found


def unavoidable(region: Region, opposed: Container[int], marked: set[int]) -> int | None:
    """A `marked` state that the `opposed` states can bring back for ever, if there is one.

    States are peeled off while the player can either get out from them, or stay among them and
    meet no marked state. What remains is the opponent's.
    """
    while True:
        out = attractor(region, opposed)
        rest = {state: moves for state, moves in region.items() if state not in out}
        region = {s: [m for m in moves if not _gets_out(m, rest)] for s, moves in rest.items()}
        unmarked = {state: moves for state, moves in region.items() if state not in marked}
        ours = {state for state in unmarked if state not in opposed}
        safe = unmarked.keys() - attractor(unmarked, ours).keys()
        if not safe:
            return next((state for state in region if state in marked), None)
        region = {state: moves for state, moves in region.items() if state not in safe}


def surely_out(region: Region, lost: Container[int]) -> set[int]:
    """The states from which some play gets out with chance 1, and never to a `lost` state."""
    dropped: set[int] = set()
    while True:
        region = {
            state: [m for m in moves if not any(t in lost or t in dropped for t in m.targets)]
            for state, moves in region.items()
            if state not in dropped
        }
        if not (dropped := region.keys() - attractor(region).keys()):
            return set(region)


def first_that_end(region: Region) -> dict[int, MoveEquation]:
    """A move for each state, such that play gets out, and would not with any one earlier move."""
    chosen = attractor({state: moves[:1] for state, moves in region.items()})
    trapped = {state: moves for state, moves in region.items() if state not in chosen}
    detours = attractor(trapped)
    changed = True
    while changed:
        changed = False
        for state, moves in trapped.items():
            for move in moves:
                if move is detours[state]:
                    break
                if _gets_out_without(state, move, detours):
                    detours[state], changed = move, True
                    break
    return chosen | detours


def _gets_out(move: MoveEquation, region: Container[int]) -> bool:
    return not all(map(region.__contains__, move.targets))


def _gets_out_without(state: int, move: MoveEquation, policy: Mapping[int, MoveEquation]) -> bool:
    seen, waiting = {state}, [move]
    while waiting:
        if _gets_out(move := waiting.pop(), policy):
            return True
        waiting += [policy[target] for target in move.targets if target not in seen]
        seen.update(move.targets)
    return False
