"""Notation taken apart, for showing the working. Unlike `notation`, this loads Lark at once."""

from exactdice.notation.outlines._outline import NotationPart, outline
