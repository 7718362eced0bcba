"""From a program's text to its outputs."""

from exactdice.anydice_language.calls import RunState
from exactdice.anydice_language.closures import Result, TopLevel
from exactdice.anydice_language.syntax import Source, syntax_tree
from exactdice.anydice_language.values import Work
from exactdice.errors import LimitError


def outputs(program_text: str, cut: bool) -> list[Result]:
    """Each output's name and die, and whether a depth cut off anything that went into it."""
    text = Source(program_text)
    tree = syntax_tree(text)
    program = TopLevel(RunState(text, Work(), cut))
    try:
        program.run(tree)
    except RecursionError:
        cause = "the program nests too deeply for Python's stack"
        raise LimitError(cause, remedy="use fewer levels, or call sys.setrecursionlimit") from None
    if not program.results:
        raise text.error(len(text.text.rstrip()), "the program has no output", "add output 3d6")
    return program.results
