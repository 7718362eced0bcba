"""Whose code is whose. A user's code is read; a library's is known by its module."""

import sys

_EXACT = frozenset({"exactdice", "sympy", "mpmath", "flint"})
_DRAWING = frozenset({"scipy", "pandas", "networkx", "statistics"})
_LIBRARIES = frozenset(
    {*sys.stdlib_module_names, *_EXACT, *_DRAWING, "numpy", "matplotlib", "tqdm"}
)

_GENERATOR_MODULES = ("random.", "secrets.", "numpy.random.")
_ENTROPY = ("urandom", "getrandom", "uuid4")
_RUNS_ANY_CODE = ("eval", "exec", "globals", "__import__", "import_module")

REWINDING = frozenset({"seed", "setstate", "set_state", "spawn", "jumped"})
"""The methods of a generator after which a draw can leave its state as it was found."""


def is_library(module: str) -> bool:
    return module.partition(".")[0] in _LIBRARIES


def is_sealed(module: str) -> bool:
    """Whether a module's functions and hashable values hold nothing that a user can change."""
    return module.partition(".")[0] in _EXACT


def is_standard(module: str) -> bool:
    return module.partition(".")[0] in sys.stdlib_module_names


def may_draw(module: str, name: str) -> bool:
    """Whether a library's function or class might draw from a global generator."""
    return module.partition(".")[0] in _DRAWING or name in _RUNS_ANY_CODE


def draws_without_trace(module: str, name: str) -> bool:
    """Whether a library's function or class gives draws that move no generator in our sight."""
    return f"{module}.".startswith(_GENERATOR_MODULES) or name in _ENTROPY or name[:4] == "rand"
