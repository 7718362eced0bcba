"""What an audit is made of: articles, their sections, and a row for each figure or claim."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from exactdice.arithmetic import Number
from exactdice.checking import check
from exactdice.writing import Citable


class AuditRow(NamedTuple):
    claim: str
    printed: str
    exact: Any
    """A number, a formula or an `Interval`; or text, where the answer is no single value."""
    status: str
    """What `check` gives, or "unjudged"."""


class Section(NamedTuple):
    """Rows that share a subject. The title and a row's claim together say what was printed."""

    title: str
    rows: list[AuditRow]
    note: str = ""


class Article(NamedTuple):
    title: str
    credit: str
    sections: Callable[[], Iterable[Section]]
    """Does the computing."""


def titled_rows(sections: Iterable[Section]) -> Iterator[AuditRow]:
    """Every row, with a claim that can be read away from its section."""
    for section in sections:
        for row in section.rows:
            yield row._replace(claim=f"{section.title}: {row.claim}")


def figure(claim: str, printed: str, exact: Citable, **simulation: Number) -> AuditRow:
    """A printed number, judged against the exact value, with any `trials` and `variance`."""
    verdict = check(exact, printed, decimal=".", **simulation)
    return AuditRow(claim, printed, verdict.exact, verdict.status)


def statement(claim: str, holds: bool, evidence: str, *, printed: str = "yes") -> AuditRow:
    """A claim in words, which is exact if it holds."""
    answer = f"{'yes' if holds else 'no'}: {evidence}"
    return AuditRow(claim, printed, answer, "exact" if holds else "wrong")


def unjudged(claim: str, printed: str, exact: Any) -> AuditRow:
    """A figure that nothing exact can be set against, beside the nearest thing that is known."""
    return AuditRow(claim, printed, exact, "unjudged")
