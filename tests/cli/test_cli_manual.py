"""The examples of the command and of notation in the manual and the README."""

import re
import shlex
from fractions import Fraction
from pathlib import Path

import pytest

from exactdice import parse
from exactdice.cli import main

DOCS = Path(__file__).parents[2] / "docs"
PAGES = [DOCS / "command.md", DOCS / "scripts.md", DOCS.parent / "README.md"]
BLOCKS = [
    block
    for page in PAGES
    for block in re.findall(r"^```console\n(.*?)^```", page.read_text("utf-8"), re.M | re.DOTALL)
]


@pytest.mark.parametrize("block", BLOCKS, ids=lambda block: block.partition("\n")[0])
def test_the_command_prints_what_the_manual_shows(block, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for example in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
        line, _, shown = example.partition("\n")
        program, *words = shlex.split(line)
        if program == "cat":
            Path(*words).write_text(shown, "utf-8")
        else:
            assert program == "exactdice"
            assert main(words) in (0, 1)
            assert capsys.readouterr() == (shown, "")


def test_the_table_of_modifiers_gives_the_right_means():
    page = (DOCS / "notation.md").read_text("utf-8")
    rows = re.findall(r"\| `([^`]+)` \| ([0-9/]+) \|$", page.partition("## Arithmetic")[0], re.M)
    assert len(rows) > 10
    for text, mean in rows:
        assert parse(text).mean() == Fraction(mean), text
