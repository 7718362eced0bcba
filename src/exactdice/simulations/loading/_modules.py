"""`Module`, the globals of a file or a notebook, and `ModuleView`, what simulated code imports."""

import builtins
import sys
from bisect import bisect_left
from collections.abc import Sequence
from typing import Any, Protocol

from exactdice.simulations.core import Place, Refusal
from exactdice.simulations.lowering import FileLowering
from exactdice.simulations.runtime import BUILTINS, Namespace, Settable
from exactdice.simulations.snapshots import Cell, Fixed, is_library_module


class Loader(Protocol):
    def copied(self, value: object) -> Any: ...

    def adopt(self, value: object, name: str = "") -> None: ...

    def imported(self, importer: "Module", name: str) -> object: ...


class Module(Namespace):
    """`names` are the real globals. Each is copied into its cell when the code first names it."""

    def __init__(
        self, loader: Loader, names: dict[str, Any], cells: dict[str, Cell], lowering: FileLowering
    ) -> None:
        self.loader, self.names, self.cells, self.lowering = loader, names, cells, lowering
        self.name = str(names.get("__name__"))
        self.lines: Sequence[str] = ()
        self.cell_starts: Sequence[int] = ()
        """In a notebook, the number of lines before each of its cells."""
        self.given: dict[str, object] = {}
        """What IPython would add to the built-in names."""
        self.is_read_from_file = False
        """Whether it is run here, and so has never been run by Python itself."""

    def cell(self, name: str) -> Cell:
        if name not in self.cells:
            cell = self.cells[name] = Cell(name)
            if name in self.names:
                cell.value = self.loader.copied(self.names[name])
            elif (value := self.builtin(name)) is not None:
                cell.value = value
            self.loader.adopt(cell)
        return self.cells[name]

    def builtin(self, name: str) -> object:
        if name in self.given:
            return self.given[name]
        return BUILTINS.get(name) or self.loader.copied(vars(builtins).get(name))

    def imported(self, name: str) -> object:
        return self.loader.imported(self, name)

    def place(self, line: int) -> Place:
        file, text = self.lowering.file, "".join(self.lines[line - 1 : line]).strip()
        if cell := bisect_left(self.cell_starts, line):
            return Place(file, line - self.cell_starts[cell - 1], text, cell)
        return Place(file, line, text)

    def defines(self, name: str) -> bool:
        if name not in self.cells:
            return name in self.names
        cell = vars(self.cells[name])
        return "value" in cell and (
            name in self.names
            or not hasattr(builtins, name)
            or cell["value"] is not self.builtin(name)
        )


class ModuleView(Settable, Fixed):
    def __init__(self, module: Module) -> None:
        vars(self)["_module"] = module

    def known_cells(self) -> list[Cell]:
        module: Module = self._module
        return (
            []
            if self._is_library()
            else [
                module.cell(name)
                for name in (*module.names, *module.cells)
                if not name.startswith("__")
            ]
        )

    def _is_library(self) -> bool:
        return not self._module.is_read_from_file and is_library_module(self._module.name)

    def __getattr__(self, name: str) -> Any:
        module: Module = self._module
        if module.defines(name):
            value = module.cell(name).value
            return vars(self).setdefault(name, value) if self._is_library() else value
        if name == "__all__":
            return [x for x in (*module.names, *module.cells) if x[0] != "_" and module.defines(x)]
        if not name.startswith("__"):
            if module.is_read_from_file and "__path__" in module.names:
                if (found := module.loader.imported(module, f"{module.name}.{name}")) is not None:
                    return found
            elif not module.is_read_from_file and module.name in sys.modules:
                # It may be a part that loads on first use.
                return module.loader.copied(getattr(sys.modules[module.name], name))
        raise AttributeError(f"module {module.name!r} has no attribute {name!r}")

    def __setattr__(self, name: str, value: object) -> None:
        if self._is_library():
            raise Refusal("the code changes a library's module", "Keep the value in a variable")
        self._module.cell(name).value = value
