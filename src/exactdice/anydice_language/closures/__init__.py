"""A program's tree as closures that run it."""

from exactdice.anydice_language.closures._top_level import Result, TopLevel
