"""A text as the lines that could be rows: no quoting, rules or blank lines, and no markup."""

import json
import re
from collections.abc import Iterable, Iterator
from html.parser import HTMLParser
from typing import NamedTuple

# Byte-order marks, the padding of old exports, and a terminal's colour codes.
_INVISIBLE = re.compile(r"[\ufeff\0\x1a]|\x1b\[[0-9;]*m")
# A line end between CSV's quotation marks is part of a cell, unless a row seems to start there.
_LINE = re.compile(
    r'((?:(?<![^,;\t\n])"(?:(?!\n[-\d.]+[,;\t])[^"]|"")*+"(?![^,;\t\n])|.)*+)(?:\n|\Z)'
)
_QUOTE = re.compile(r"\s*>(?!=) ?")
_BOUND = re.compile(r"\s*> *[-−]?[\d.]++(?![a-zA-Z])")
_RULE = re.compile(r'[-=+|:_,;"\s─-╿]*')
_HTML = re.compile(r"<(?:html|style|table|tr)\b.*</?t(?:able|[rdh])\b[^\n]*", re.I | re.S)
_LATEX_RULE = re.compile(
    r"\\(?:begin\{(?:tabular|longtable|array)[^&\\]*\}|end\{\w+\*?\}|hline|addlinespace|end\w+"
    r"|(?:top|mid|bottom|cmid)rule|cline|noalign|rowcolor)(?:\[\w+\]|\(\w+\)|\{[^{}]*\})*"
)
# A formula by cases has its own & and \\, which wide forms stand in for while the table is cut.
_CASES = re.compile(r"\$[^$]*\\begin\{cases\}[^$]*\$")
_WIDE, NARROW = str.maketrans("&\\", "＆＼"), str.maketrans("＆＼", "&\\")


class PastedLine(NamedTuple):
    """A line of text, or a row of HTML or JSON."""

    number: int
    text: str
    cells: list[str] | None = None  # If markup has already told them apart.
    after_gap: bool = False
    starts_table: bool = False  # Markup says so: a tag, or a rule of one part for each column.


def read_lines(text: str) -> list[PastedLine]:
    """The lines that have content, each with what the blank lines and rules around it show."""
    text = re.sub("\r\n|[\r\f\x85\u2028\u2029]", "\n", _INVISIBLE.sub("", text))
    lines: list[PastedLine] = []
    gap, start = True, False
    for line in _from_json(text) or _without_latex(_from_html("\n".join(_unquoted(text)))):
        start |= line.starts_table
        if not _RULE.fullmatch(line.text):
            lines.append(line._replace(after_gap=gap or start, starts_table=start))
            gap = start = False
        elif not (parts := re.findall("[-=─━═]+", line.text)):
            gap = True
        elif len(parts) > 1 and not gap:
            lines[-1] = lines[-1]._replace(starts_table=True)
    return lines


def _row(number: int, cells: list[str]) -> PastedLine:
    return PastedLine(number, " | ".join(cells), cells)


def _split(text: str, number: int) -> Iterator[PastedLine]:
    for line in _LINE.findall(text.removesuffix("\n")):
        yield PastedLine(number, line.replace("\n", " "))
        number += 1 + line.count("\n")


def _from_json(text: str) -> list[PastedLine]:
    """A list of objects as a header and rows. Any other text gives no lines."""
    try:
        records = json.loads(text, parse_float=str, parse_int=str)
    except (ValueError, RecursionError):
        return []
    if not isinstance(records, list) or not all(isinstance(item, dict) for item in records):
        return []
    header = list({key: None for record in records for key in record})
    rows = [["" if item.get(key) is None else str(item[key]) for key in header] for item in records]
    return [_row(number, cells) for number, cells in enumerate([header, *rows], 1)]


def _from_html(text: str) -> list[PastedLine]:
    """The rows of any HTML tables, among the lines of the text around them."""
    if not (found := _HTML.search(text)):
        return list(_split(text, 1))
    before, after = text[: found.start()], text[found.end() :]
    parser = _HtmlRows()
    parser.feed("\n" * before.count("\n") + found[0] + "</table>")
    parser.close()
    return [*_split(before, 1), *parser.lines, *_split(after, parser.getpos()[0])]


class _HtmlRows(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.lines: list[PastedLine] = []
        self._cells: list[str] = []
        self._open: tuple[int, int] | None = None  # The open cell's colspan and rowspan.
        self._from_above: dict[int, list[str]] = {}  # By column, a cell for each row still spanned.

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._end(tag)
        if tag in ("td", "th"):
            spans = {key: int(n) for key, n in attrs if n and re.fullmatch("[1-9][0-9]?", n)}
            self._open = spans.get("colspan", 1), spans.get("rowspan", 1)
            self._cells.append("")
        elif tag == "table":
            self.lines.append(PastedLine(0, "", starts_table=True))
        elif self._open and tag in ("sup", "sub", "span", "br"):  # These change what a figure says.
            self._cells[-1] += " " if tag == "br" else self.get_starttag_text() or ""

    def handle_endtag(self, tag: str) -> None:
        self._end(tag)
        if self._open and tag in ("sup", "sub", "span"):
            self._cells[-1] += f"</{tag}>"

    def handle_data(self, data: str) -> None:
        if self._open:
            self._cells[-1] += data
        elif data.strip() and not self.cdata_elem:
            self.lines += _split(data, self.getpos()[0])

    def _end(self, tag: str) -> None:
        """Close the cell, and the row, that this tag ends: their own end tags are optional."""
        if tag not in ("td", "th", "tr", "table"):
            return
        if self._open:
            (across, down), text = self._open, " ".join(self._cells.pop().split())
            for cell in [text, *[text * text[:1].isdigit()] * (across - 1)]:
                self._from_above[len(self._cells)] = [cell] * (down - 1)
                self._cells.append(cell)
            self._open = None
        while (self._cells or tag in ("td", "th")) and self._from_above.get(len(self._cells)):
            self._cells.append(self._from_above[len(self._cells)].pop())
        if tag in ("tr", "table") and self._cells:
            self.lines.append(_row(self.getpos()[0], self._cells))
            self._cells = []
        if tag == "table":
            self._from_above = {}


def _unquoted(quoted: str) -> Iterator[str]:
    """Lines without the > of a quotation. One never starts at a label such as "> 5"."""
    depth = 0
    for text in quoted.split("\n"):
        level = 0
        while (quote := _QUOTE.match(text)) and (level < depth or not _BOUND.match(text)):
            text, level = text[quote.end() :], level + 1
        depth = level if text.strip() else depth
        yield text


def _without_latex(lines: Iterable[PastedLine]) -> Iterator[PastedLine]:
    """A line for each row of a LaTeX table, with only its cells and the & between them."""
    for line in lines:
        masked = _CASES.sub(lambda formula: formula[0].translate(_WIDE), line.text)
        text = _LATEX_RULE.sub("", masked)
        if text != masked and "\\begin" in masked:
            yield PastedLine(line.number, "", starts_table=True)
        is_row = line.cells is None and re.search(r"(?<!\\)&(?!\w+;)", text)
        rows = re.split(r"\\\\(?:\[[\w.]+\])?|\\tabularnewline", text) if is_row else [text]
        for row in rows:
            if row.strip() or not line.text.strip():
                yield line._replace(text=row)
