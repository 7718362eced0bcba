"""What the audit says to a reader, in any layout.

It ends with the figures that differ, because the end is what stays on a terminal's screen.
"""

from collections import Counter
from collections.abc import Iterator, Sequence

from exactdice.audit._audit_rows import Article, Section, titled_rows
from exactdice.audit._audit_styles import AuditStyle

Results = Sequence[tuple[Article, list[Section]]]

_INTRODUCTION = (
    "Each figure below was printed in an article, and has just been recomputed exactly. Our thanks "
    "go to the authors, who showed their working and so made this possible. Long fractions appear "
    "as decimals here, and in full with the json and csv formats."
)
_MEANINGS = {
    "exact": "equal, or a claim in words that holds",
    "rounded": "right to the digits printed",
    "float": "right but for a program's floating-point error",
    "truncated": "right if the later digits are cut off",
    "sampling": "within the 99% range of such a simulation",
    "unjudged": "nothing exact can be set against it",
    "wrong": "none of those: the exact answer differs",
}


def document(results: Results, layout: AuditStyle) -> str:
    return "\n\n".join([*_articles(results, layout), *_summary(results, layout)])


def _articles(results: Results, layout: AuditStyle) -> Iterator[str]:
    yield layout.paragraph(_INTRODUCTION)
    for article, sections in results:
        yield layout.heading(article.title)
        yield layout.paragraph(f"From {article.credit}.")
        for section in sections:
            yield layout.table(section.title, section.rows)
            if section.note:
                yield layout.note(section.note)


def _summary(results: Results, layout: AuditStyle) -> Iterator[str]:
    counts = Counter(row.status for _, sections in results for row in titled_rows(sections))
    yield layout.heading("Summary")
    yield layout.status_counts([(counts[s], s, text) for s, text in _MEANINGS.items() if counts[s]])
    for article, sections in results:
        if wrong := [row for row in titled_rows(sections) if row.status == "wrong"]:
            yield layout.table(article.title, wrong)
    total, differ, open_ = counts.total(), counts["wrong"], counts["unjudged"]
    yield layout.paragraph(
        f"Of {total - open_} figures and claims judged, {total - open_ - differ} stand. The exact "
        f"answer differs for the {differ} above."
    )
