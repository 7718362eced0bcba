"""Whose code is whose. A user's code is read; a library's is known by its module."""

import os
import random
import sys
from typing import Any

_EXACT = frozenset({"exactdice", "sympy", "mpmath", "flint"})
_DRAWING = frozenset({"scipy", "pandas", "networkx", "statistics"})
_INSTALLED = frozenset({*_EXACT, *_DRAWING, "numpy", "matplotlib", "tqdm"}) - {"statistics"}
_STANDARD_FOLDER = os.path.dirname(random.__file__)

_GENERATOR_MODULES = ("random.", "secrets.", "numpy.random.")
_ENTROPY = ("urandom", "getrandom", "uuid4")
_RUNS_ANY_CODE = ("eval", "exec", "globals", "__import__", "import_module")

REWINDING = frozenset({"seed", "setstate", "set_state", "spawn", "jumped"})
"""The methods of a generator after which a draw can leave its state as it was found."""

SAMPLERS = frozenset({"sample", "samples", "sample_iter", "resample", "rvs", "bootstrap"})
"""What libraries call the functions that draw, from a generator that they may make themselves."""


def is_library(module: str) -> bool:
    return module.partition(".")[0] in _INSTALLED or is_standard(module)


def is_sealed(module: str) -> bool:
    """Whether a module's functions and hashable values hold nothing that a user can change."""
    return module.partition(".")[0] in _EXACT


def is_standard(module: str) -> bool:
    """A user's own `wave.py` is not, though it has the name of a standard module."""
    name = module.partition(".")[0]
    if name not in sys.stdlib_module_names:
        return False
    file = getattr(sys.modules.get(name), "__file__", None) or ""
    return not file.endswith(".py") or file.startswith(_STANDARD_FOLDER)


def reads_types_natively(module: str) -> bool:
    """Whether a library may treat a stand-in as no number, without asking it anything."""
    return module.partition(".")[0] in _INSTALLED and not is_sealed(module)


def may_draw(module: str, name: str) -> bool:
    """Whether a library's function or class might draw from a global generator."""
    return module.partition(".")[0] in _DRAWING or name in _RUNS_ANY_CODE


def draws_without_trace(module: str, name: str) -> bool:
    """Whether a library's function or class gives draws that move no generator in our sight."""
    return f"{module}.".startswith(_GENERATOR_MODULES) or name in _ENTROPY or name[:4] == "rand"


def is_generator(kind: type) -> bool:
    """Whether it is a class of random generators, Python's or NumPy's."""
    if issubclass(kind, random.Random):
        return True
    numpy: Any = sys.modules.get("numpy.random")
    return hasattr(numpy, "RandomState") and issubclass(
        kind, (numpy.Generator, numpy.RandomState, numpy.BitGenerator)
    )
