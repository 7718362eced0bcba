"""A machine with no totals on several pools of identical dice, by generating functions.

A state holds the sum of ways(u) y^u / u! over the numbers u = (u1, u2, ...) of dice that have been
placed, times n! for the numbers n of all the dice. A face multiplies that by the sum of
(wy)^c / c! over the counts c that lead to the same next state. So the moves from every position
are made by one product, of polynomials that are packed into long integers.
"""

import math
from collections.abc import Hashable, Sequence
from itertools import accumulate, product
from operator import mul
from typing import Any

from flint import fmpz

from exactdice.arithmetic import Weight
from exactdice.kernels.finite._layers import Memo
from exactdice.kernels.finite._machines import FaceMachine
from exactdice.kernels.finite._sweep import Position
from exactdice.limits import require_memory, require_states

_REMEDY = "Read less of the roll, or use fewer dice"


def product_weights(
    machine: FaceMachine, faces: Sequence[Any], dice: Sequence[tuple[Sequence[Any], int]]
) -> dict[Any, Weight]:
    """The weight of each final mark. Each of `dice` is the weights of the faces, and how many."""
    sizes = [size for _, size in dice]
    bits = sum(2 * n * (n.bit_length() + sum(weights).bit_length()) for weights, n in dice)
    # A digit of the exponent has room for the product of two polynomials.
    *strides, slots = accumulate([2 * n + 1 for n in sizes], mul, initial=1)
    require_memory(8 * slots * (bits // 8 + 20), "this rule", _REMEDY)
    scale = math.prod(map(math.factorial, sizes))
    # A coefficient of a product is at most n!^2 W^u / u!, for a total W and some u up to 2n.
    peaks = [(sum(weights), min(sum(weights), 2 * n)) for weights, n in dice]
    bound = scale**2 * math.prod(total**u // math.factorial(u) + 1 for total, u in peaks)
    width = bound.bit_length() // 8 + 1
    every = list(product(*(range(n + 1) for n in sizes)))
    starts = [width * sum(map(mul, counts, strides)) for counts in every]

    def packed(places: Sequence[int], values: Sequence[int]) -> fmpz:
        data = bytearray(starts[-1] + width)
        for place in places:
            data[starts[place] : starts[place] + width] = values[place].to_bytes(width, "little")
        return fmpz(int.from_bytes(data, "little"))

    everywhere = range(len(every))
    mask = packed(everywhere, [256**width - 1] * len(every))
    states: dict[tuple[Hashable, Any], fmpz] = {(machine.control, machine.mark): fmpz(scale)}
    last: tuple[object, object] = (None, None)
    for index, face in enumerate(faces):
        transitions, own = machine.transitions(face), [weights[index] for weights, _ in dice]
        if transitions is not last[0] or own != last[1]:
            last, values = (transitions, own), _coefficients(own, sizes)
            classes: dict[Hashable, list[tuple[Hashable, Position | None, fmpz]]] = {}
        reached: dict[tuple[Hashable, Any], fmpz] = {}
        for (control, mark), value in states.items():
            if control not in classes:
                groups: dict[tuple[Hashable, Position | None], list[int]] = Memo(lambda _: [])
                for place in filter(values.__getitem__, everywhere):
                    move = (
                        (None, 0, None) if control is None else transitions[control][every[place]]
                    )
                    groups[move[0], move[2]].append(place)
                classes[control] = [(*key, packed(at, values)) for key, at in groups.items()]
            factors: dict[tuple[Hashable, Any], fmpz] = {}
            for following, seen, factor in classes[control]:
                key = following, mark if seen is None else machine.marked(face, seen, mark)
                factors[key] = factors[key] + factor if key in factors else factor
            for key, factor in factors.items():
                if key[1] is not None and (term := value * factor & mask):
                    reached[key] = reached[key] + term if key in reached else term
            require_memory(2 * len(reached) * slots * width, "this rule", _REMEDY)
        require_states(len(reached), "what this rule reads", _REMEDY)
        states = {key: value // scale for key, value in reached.items()}
    by_mark: dict[Any, Weight] = {}
    for (_, mark), value in states.items():
        by_mark[mark] = by_mark.get(mark, 0) + int(value >> 8 * starts[-1])
    return by_mark


def _coefficients(weights: Sequence[int], sizes: Sequence[int]) -> list[int]:
    """n! w^c / c! for every c, in the order of `itertools.product`."""
    values = [1]
    for weight, size in zip(weights, sizes, strict=True):
        terms = [math.factorial(size)]
        for c in range(1, size + 1):
            terms.append(terms[-1] * weight // c)
        values = [value * term for value in values for term in terms]
    return values
