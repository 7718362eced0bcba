"""A pytest plugin, since the docstrings and the manual are out of reach of `tests/conftest.py`."""

import sys

import pytest


@pytest.fixture(autouse=True)
def close_figures():
    """pyplot holds each figure until it is closed, and warns once it holds twenty."""
    yield
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")
