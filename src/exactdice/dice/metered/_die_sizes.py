"""How large a die is, and how large one will be."""

import math
from typing import NamedTuple

from exactdice.arithmetic import multisets, power_bits, sum_terms
from exactdice.dice.finite import Die, Distribution
from exactdice.dice.metered._budget import long_steps

UNBOUNDED_STEPS = 20_000  # An unbounded die is lazy, so what it will cost is not known.


class DieSize(NamedTuple):
    """How many outcomes a die has, and the lengths in bits of its total and its longest outcome."""

    outcomes: int
    bits: int
    outcome_bits: int

    def steps(self) -> int:
        """The steps that it takes to make and keep such a die."""
        weight = self.bits // 200 + 500 * (self.bits >> 20) ** 2
        return self.outcomes * (6 + weight + long_steps(self.outcome_bits))


def die_size(die: Distribution) -> DieSize:
    if not isinstance(die, Die):
        return DieSize(UNBOUNDED_STEPS // 6, 0, 0)
    return DieSize(outcome_count(die), total_bits(die), farthest(die).bit_length())


def outcome_count(die: Die) -> int:
    return len(die._weights.of)


def total_bits(die: Die) -> int:
    _, total, ring = die._weights
    return ring.bits(total)


def farthest(die: Die) -> int:
    """The greatest distance of an outcome from 0."""
    faces = die._weights.of
    return int(max(max(faces), -min(faces)))


def sum_size(die: Distribution, count: int) -> DieSize:
    """The size of the sum of `count` rolls."""
    size = die_size(die)
    if not isinstance(die, Die):
        return size._replace(bits=count)
    outcomes = die.outcomes()
    stride = math.gcd(*(outcome - outcomes[0] for outcome in outcomes)) or 1
    terms = sum_terms([(outcome - outcomes[0]) // stride for outcome in outcomes], count)
    bits = power_bits(sum(die._weights.integers().values()), count)
    return DieSize(terms, bits, size.outcome_bits + count.bit_length())


def roll_count(die: Die, count: int) -> int:
    """How many sorted rolls `count` dice have."""
    return multisets(outcome_count(die), count)


def power_outcome_bits(bases: Distribution, exponents: Distribution) -> int:
    """The length of the longest outcome of one die to the power of another, if both are finite."""
    if not (isinstance(bases, Die) and isinstance(exponents, Die)):
        return 0
    return power_bits(farthest(bases), max(exponents.outcomes()[-1], 0))
