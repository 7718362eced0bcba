"""`Report`: what `check_table` found."""

from collections import Counter
from collections.abc import Iterable

from exactdice.checking.verdicts import Verdict, clipped
from exactdice.rendering import Cell, notebook_html

_MOST_ROWS = 40


class Report:
    """The result of `check_table`. It prints a summary, and a line for each cell that fails.

    >>> from exactdice import check_table
    >>> print(check_table("n,half\\n3,1.5\\n5,2.4", {"half": lambda n: n / 2}))
    2 cells checked: 1 exact, 1 wrong.
    Row 5, column half: 2.4 is wrong: the right figure is 2.5, and the exact value is 5/2 = 2.5.
    """

    __slots__ = ("_cells", "_passed_over", "_unreadable")

    def __init__(
        self,
        cells: Iterable[Verdict],
        unreadable: Iterable[tuple[str, str, str]],
        passed_over: Iterable[str] = (),
    ) -> None:
        self._cells, self._unreadable = tuple(cells), tuple(unreadable)
        self._passed_over = tuple(dict.fromkeys(passed_over))

    @property
    def ok(self) -> bool:
        """Whether every cell could be read, and none is wrong. This is also its truth value.

        >>> from exactdice import check_table
        >>> check_table("n,half\\n3,1.5\\n5,?", {"half": lambda n: n / 2}).ok
        False
        """
        return all(self._cells) and not self._unreadable

    @property
    def cells(self) -> tuple[Verdict, ...]:
        """The verdict on each cell that could be read, row by row.

        >>> from exactdice import check_table
        >>> check_table("n,half\\n3,1.5", {"half": lambda n: n / 2}).cells
        (<Verdict: '1.5' at '3', 'half' is exact>,)
        """
        return self._cells

    @property
    def wrong(self) -> tuple[Verdict, ...]:
        """The verdicts on the wrong cells.

        >>> from exactdice import check_table
        >>> check_table("n,half\\n3,1.5\\n5,2.4", {"half": lambda n: n / 2}).wrong[0].correct
        '2.5'
        """
        return tuple(cell for cell in self._cells if not cell.ok)

    @property
    def unreadable(self) -> tuple[tuple[str, str, str], ...]:
        """The row, the column and the reason, for each cell that could not be judged.

        >>> from exactdice import check_table
        >>> check_table("n,half\\n3,1.5\\n5,?", {"half": lambda n: n / 2}).unreadable
        (('5', 'half', "'?' is not a figure that can be read: ..."),)
        """
        return self._unreadable

    @property
    def passed_over(self) -> tuple[str, ...]:
        """Each table, column, line and cell that may hold a figure and was not judged.

        >>> from exactdice import check_table
        >>> pasted = "n,half,third\\n3,1.5,1\\nSource: page 2"
        >>> check_table(pasted, {"half": lambda n: n / 2}).passed_over
        ("column 3, headed 'third'", "line 3, 'Source: page 2'")
        """
        return self._passed_over

    def __bool__(self) -> bool:
        return self.ok

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Report):
            return NotImplemented
        return (self._cells, self._unreadable) == (other._cells, other._unreadable)

    def __hash__(self) -> int:
        return hash((self._cells, self._unreadable))

    def __reduce__(self) -> tuple[type["Report"], tuple[object, ...]]:
        return Report, (self._cells, self._unreadable, self._passed_over)

    def __str__(self) -> str:
        unread = (
            f"Row {clipped(row)}, column {column}: {why}." for row, column, why in self._unreadable
        )
        lines = [*map(str, self.wrong), *unread, *self._omissions()]
        return "\n".join([self._summary() + ".", *lines])

    def __repr__(self) -> str:
        return f"<Report: {self._summary()}>"

    def _repr_html_(self) -> str:
        def line(cell: Verdict) -> list[Cell]:
            return [cell.row, cell.column, cell.printed, cell.status, cell.correct, cell.slip]

        rows = [line(cell) for cell in self.wrong]
        rows += [
            [row, column, None, "unreadable", None, why] for row, column, why in self.unreadable
        ]
        rows = rows or [line(cell) for cell in self._cells]
        note = self._summary() + "."
        if len(rows) > _MOST_ROWS:
            note += f" The first {_MOST_ROWS} of {len(rows):,} rows are shown."
        note = " ".join([note, *self._omissions()])
        header = ["row", "column", "printed", "status", "correct", "note"]
        return notebook_html(header, rows[:_MOST_ROWS], note)

    def _omissions(self) -> list[str]:
        return [f"Passed over: {place}." for place in self._passed_over]

    def _summary(self) -> str:
        counts, size = Counter(cell.status for cell in self._cells), len(self._cells)
        text = f"{size:,} cell{'s' * (size != 1)} checked" + ": " * bool(size)
        text += ", ".join(f"{count:,} {status}" for status, count in sorted(counts.items()))
        rest = {"unreadable": self._unreadable, "passed over": self._passed_over}
        return text + "".join(f"; {len(found):,} {what}" for what, found in rest.items() if found)
