"""A program's text and grammar."""

from exactdice.anydice_language.syntax._program_grammar import (
    PRECEDENCE,
    place_of,
    require_nesting,
    sign_of,
    syntax_tree,
)
from exactdice.anydice_language.syntax._program_source import Source
