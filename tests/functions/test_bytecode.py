import argparse
import inspect
from pathlib import Path

from exactdice.functions import _bytecode


def test_the_quick_decoding_agrees_with_dis(monkeypatch):
    code = compile(Path(inspect.getfile(argparse)).read_text("utf-8"), "argparse", "exec")
    quick = _bytecode.mentions.__wrapped__(code)
    monkeypatch.setattr(_bytecode, "_LAST_KNOWN_PYTHON", (3, 0))
    assert quick == _bytecode.mentions.__wrapped__(code)
    assert "add_argument" in quick.attributes - quick.globals
