"""AnyDice programs: their syntax and meaning. The probability is left to `dice`."""

from exactdice.anydice_language._outputs import Output, anydice

__all__ = ["anydice"]
