"""Files of claims, with the columns question, printed and optionally trials."""

import re
from typing import NamedTuple

from exactdice._decoding import Readable, read_text
from exactdice.arithmetic import brief
from exactdice.checking.figures import decimal_mark, is_figure, likely_marks, readings
from exactdice.checking.tables import PastedRow, read_sheet
from exactdice.checking.verdicts import Verdict, judge_text, simulation, simulation_of
from exactdice.dice import Fractional
from exactdice.errors import InputError
from exactdice.writing import Citable, exact_value


class Claim(NamedTuple):
    """One row of a claims file. If `problem` is set, the row could not be read, and that is why."""

    line: int
    question: str
    printed: str
    trials: int | None = None
    problem: str | None = None
    marks: str = ".,"

    def check(self, exact: Citable, roll: Fractional | None = None) -> Verdict:
        """The verdict on the printed figure, read with the decimal mark of its file.

        With a `roll`, any trials are of its mean, and not of a proportion.
        """
        if self.problem:
            raise InputError(self.problem)
        if roll is None or self.trials is None:
            run = simulation(self.trials, None)
        else:
            run = simulation_of(self.trials, roll)
        exact = exact_value(exact, "the exact value")
        return Verdict(judge_text(exact, self.printed, self.marks, trials=run))


def read_claims(
    source: Readable, *, decimal: str | None = None, encoding: str | None = None
) -> list[Claim]:
    """The claims in a file or in text. Remarks, and lines that start with #, are passed over."""
    rows, _ = read_sheet(read_text(source, encoding), ["question", "printed"], optional=["trials"])
    marks = likely_marks((row.cells.get("printed", "") for row in rows), decimal_mark(decimal))
    claims = [_claim(row, marks) for row in rows if not _is_remark(row)]
    if not claims:
        raise InputError(
            "there is no claim below the header", remedy="add a row such as mean(3d6),10.5"
        )
    return claims


def _is_remark(row: PastedRow) -> bool:
    if row.text.lstrip('"').startswith("#"):
        return True
    has_notation = re.search(r"\w\(|[0-9][dD]|\b[dD][0-9]", row.text)
    return row.is_remark and "printed" not in row.cells and not has_notation


def _claim(row: PastedRow, marks: str) -> Claim:
    claim = Claim(
        row.line, row.cells.get("question", ""), row.cells.get("printed", ""), marks=marks
    )
    if row.problem:
        return claim._replace(question=row.text, problem=row.problem)
    if not (claim.question and claim.printed):
        empty = "printed" if claim.question else "question"
        return claim._replace(problem=f"the column {empty} is empty: fill it in")
    trials = row.cells.get("trials", "")
    if not trials.strip("-–—"):
        return claim
    counts = [figure.value for _, figure in readings(trials, ".,")] if is_figure(trials) else []
    # Nobody writes a count to three decimal places, so 1.000 is a thousand.
    count = max((int(n) for n in counts if n.denominator == 1), default=0)
    if count < 1:
        return claim._replace(problem=f"the column trials must be a count, not {brief(trials)}")
    return claim._replace(trials=count)
