"""The source of a script or a notebook, without what only IPython understands."""

import ast
import json
import re
import warnings
from pathlib import Path
from typing import NamedTuple

from exactdice._decoding import read_text
from exactdice.simulations.core import Place, Refusal

DISPLAY = "display"
_CODING = re.compile(rb"(?:[ \t]*(?:#.*)?\r?\n)?[ \t]*#.*?coding[:=][ \t]*([-\w.]+)")
_TIMED = re.compile(r"(\s*(?:[\w, ]+=\s*)?)%(?:time|prun)\s+")
_MAGIC = re.compile(r"(\s*)(?:[%!?].*|[\w, ]+=\s*[%!].*|[\w.]+\?\??\s*)")
_PYTHON_CELLS = ("%%time", "%%capture", "%%prun")
_RUNNABLE = "Give a script that Python itself can run"


class ScriptFile(NamedTuple):
    tree: ast.Module
    lines: list[str]
    cells: list[int]
    """In a notebook, the number of lines before each cell of code."""


def read_script(path: Path) -> ScriptFile:
    declared = _CODING.match(data := path.read_bytes())
    text = read_text(data, (declared and declared[1].decode()) or None).removeprefix("\ufeff")
    if path.suffix.lower() != ".ipynb":
        lines = _lines(text)
        return ScriptFile(_parsed(lines, str(path)), lines, [])
    found = ScriptFile(ast.Module([], []), [], [])
    for number, lines in enumerate(_cells(text, path), 1):
        tree = ast.increment_lineno(_parsed(lines, str(path), number), len(found.lines))
        found.cells.append(len(found.lines))
        found.lines.extend(lines)
        match tree.body:
            case [*_, ast.Expr() as last] if ";" not in found.lines[(last.end_lineno or 1) - 1]:
                call = ast.Call(ast.Name(DISPLAY, ast.Load()), [last.value], [])
                last.value = ast.fix_missing_locations(ast.copy_location(call, last))
        found.tree.body += tree.body
    return found


def _lines(text: str) -> list[str]:
    return re.split(r"\r\n?|\n", text)


def _cells(text: str, path: Path) -> list[list[str]]:
    try:
        book = json.loads(text)
        cells = [x for sheet in book.get("worksheets", [book]) for x in sheet["cells"]]
        sources = [
            "".join(x.get("source") or x.get("input", ""))
            for x in cells
            if x["cell_type"] == "code"
        ]
    except (ValueError, LookupError, TypeError, AttributeError):
        raise Refusal("this is no Jupyter notebook", "Save it again", Place(str(path), 1)) from None
    found = []
    for source in sources:
        magic = re.match(r"\s*(%%\w+).*", source)
        is_python = magic is None or magic[1] in _PYTHON_CELLS
        found.append(
            _lines(source.replace(magic[0].strip(), "", 1) if magic else source) * is_python
        )
    return found


def _parsed(lines: list[str], file: str, cell: int = 0) -> ast.Module:
    """A line is taken for a magic only if Python cannot read it."""
    lines = lines.copy()
    while True:
        try:
            with warnings.catch_warnings(action="ignore"):
                compile(text := "\n".join(lines), file, "exec", dont_inherit=True)
                return ast.parse(text)
        except (SyntaxError, ValueError) as error:
            number = min(getattr(error, "lineno", None) or 1, len(lines))
            line = lines[number - 1]
            if timed := _TIMED.match(line):
                lines[number - 1] = timed[1] + line[timed.end() :]
            elif magic := _MAGIC.fullmatch(line):
                lines[number - 1] = f"{magic[1]}pass"
            else:
                reason = f"this Python cannot read it: {getattr(error, 'msg', error)}"
                raise Refusal(reason, _RUNNABLE, Place(file, number, line.strip(), cell)) from None
