"""`exactdice audit`: five articles' figures against the exact values."""

from argparse import ArgumentParser, Namespace

from exactdice.cli._console import RIGHT, is_terminal, say
from exactdice.errors import InputError


def add_arguments(command: ArgumentParser) -> None:
    command.add_argument(
        "article",
        nargs="?",
        type=str.lower,
        help="drop-dead, dice-game, ability-scores, maths-warriors or grime (default: all five)",
    )


def run(arguments: Namespace) -> int:
    from exactdice.audit import ARTICLES, report

    names = list(ARTICLES) if arguments.article is None else [arguments.article.replace("_", "-")]
    if names[0] not in ARTICLES:
        cause = f"there is no article {arguments.article!r}"
        raise InputError(cause, remedy=f"choose from {', '.join(ARTICLES)}")
    say(report(names, arguments.format, progress=is_terminal()))
    return RIGHT
