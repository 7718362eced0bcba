"""Run the audit, and write it as records for a program or as a document for a reader."""

from collections.abc import Sequence

from exactdice._progress import progress_bar
from exactdice.audit._articles import ARTICLES
from exactdice.audit._audit_rows import Section, titled_rows
from exactdice.audit._audit_styles import LAYOUTS
from exactdice.audit._document import document
from exactdice.audit._value_text import in_full
from exactdice.rendering import check_style, render_table

_FIELDS = ("article", "claim", "printed", "exact", "status")


def report(names: Sequence[str], style: str, *, progress: bool = False) -> str:
    """The audit of the named articles, in "text", "markdown", "latex", "csv" or "json"."""
    check_style(style, (*LAYOUTS, "csv", "json"))
    results: dict[str, list[Section]] = {}
    with progress_bar(progress, "recomputing", "articles", len(set(names))) as advance:
        for name in dict.fromkeys(names):
            results[name] = list(ARTICLES[name].sections())
            advance(len(results))
    if style in LAYOUTS:
        return document([(ARTICLES[name], results[name]) for name in results], LAYOUTS[style])
    records = [
        (name, row.claim, row.printed, in_full(row), row.status)
        for name, sections in results.items()
        for row in titled_rows(sections)
    ]
    if style == "json":
        return render_table(_FIELDS, records, style)
    credited = [(*record, ARTICLES[record[0]].credit) for record in records]
    return render_table((*_FIELDS, "credit"), credited, style)
