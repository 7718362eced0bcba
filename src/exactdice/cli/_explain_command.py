"""`exactdice explain`: the working for a roll or a question."""

from argparse import ArgumentParser, Namespace

from exactdice.cli._console import RIGHT, say
from exactdice.cli._show_command import add_dialect
from exactdice.rendering import PROSE_STYLES

FORMATS = (*PROSE_STYLES, "python")


def add_arguments(command: ArgumentParser) -> None:
    command.add_argument(
        "notation",
        type=str.strip,
        help='a question such as "P(3d6 >= 15)", or a roll such as "4d6kh3"',
    )
    add_dialect(command)
    command.add_argument("--full", action="store_true", help="shorten nothing")


def run(arguments: Namespace) -> int:
    from exactdice.working import explained  # The other commands start sooner without it.

    notation, style, dialect = arguments.notation, arguments.format, arguments.dialect
    say(explained(notation, None, style, arguments.full, dialect, "Add --full").rstrip("\n"))
    return RIGHT
