"""What stands for a writer of `csv`. Only rows for standard output go anywhere."""

from collections.abc import Iterable
from typing import Any

from exactdice.simulations.abstractions import OUTPUT, TERMINAL
from exactdice.simulations.runtime import BUILTINS
from exactdice.simulations.snapshots import Fixed


class PrintedRows(Fixed):
    def __init__(self, names: tuple[object, ...], delimiter: object) -> None:
        self._names, self._delimiter = names, delimiter

    def writeheader(self) -> None:
        self.writerow(self._names)

    def writerow(self, row: Any) -> None:
        cells = [row.get(name, "") for name in self._names] if isinstance(row, dict) else row
        BUILTINS["print"](*cells, sep=self._delimiter)

    def writerows(self, rows: Iterable[object]) -> None:
        for row in rows:
            self.writerow(row)


def csv_writer(f: object, fieldnames: Any = (), *, delimiter: object = ",", **_: object) -> object:
    return PrintedRows(tuple(fieldnames), delimiter) if f is TERMINAL else OUTPUT
