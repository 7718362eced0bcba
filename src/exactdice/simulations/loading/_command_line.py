"""A script's `sys.argv`, and `argparse` on that."""

import argparse
from collections.abc import Iterator, Sequence
from types import SimpleNamespace
from typing import Any, NoReturn

from exactdice.simulations.abstractions import Cause, Provenance, Unknown
from exactdice.simulations.core import current
from exactdice.simulations.runtime import Unmodelled
from exactdice.simulations.snapshots import Fixed

GIVE_ARGUMENTS = "Give the script's arguments after --, or in Python with args=[...]"


def _not_given(reason: str) -> Unknown:
    return Unknown(Cause(reason, GIVE_ARGUMENTS, current().place(), Provenance.INPUT))


class CommandLine(Fixed):
    """With no `words`, an argument that the script reads is unknown."""

    def __init__(self, script: str, words: Sequence[str] | None = None) -> None:
        self._given, self._is_open = (script, *(words or ())), words is None
        self.is_read = False

    def _words(self) -> tuple[str, ...]:
        self.is_read = True
        return self._given

    def __len__(self) -> int:
        return len(self._words())

    def __iter__(self) -> Iterator[str]:
        return iter(self._words())

    def __getitem__(self, index: int | slice) -> object:
        if isinstance(index, slice):
            return list(self._words()[index])
        if self._is_open and index != 0:
            return _not_given(f"sys.argv[{index}] is read, and is not given")
        return self._words()[index]


class _Stopped(Exception):
    pass


class _QuietParser(argparse.ArgumentParser):
    def _print_message(self, message: str, file: object = None) -> None:
        pass

    def error(self, message: str) -> NoReturn:
        raise _Stopped(message)


class Arguments(Fixed):
    """A parser, or a group of one. The real one is used, and reads no file and prints nothing."""

    def __init__(self, real: Any, line: CommandLine) -> None:
        self._real, self._line = real, line

    def add_argument(self, *names: str, **options: Any) -> None:
        self._real.add_argument(*names, **options)

    def set_defaults(self, **values: object) -> None:
        self._real.set_defaults(**values)

    def add_argument_group(self, *_: object, **__: object) -> "Arguments":
        return self

    def add_mutually_exclusive_group(self, **options: object) -> "Arguments":
        return Arguments(self._real.add_mutually_exclusive_group(**options), self._line)

    def print_help(self) -> None:
        pass

    print_usage = print_help

    def error(self, message: object) -> NoReturn:
        _not_given(f"the script stops: {message}").plain()

    def _parsed(self, method: str, words: Any) -> Any:
        try:
            given = self._line[1:] if words is None else words
            return getattr(self._real, method)(given, SimpleNamespace())
        except _Stopped as stopped:
            return _not_given(f"the script's own parser says: {stopped}")

    def parse_args(self, args: object = None) -> object:
        return self._parsed("parse_args", args)

    def parse_known_args(self, args: object = None) -> object:
        return self._parsed("parse_known_args", args)

    def __getattr__(self, name: str) -> object:
        return getattr(Unmodelled("argparse.ArgumentParser"), name)


class ArgparseModule(Unmodelled):
    def __init__(self, line: CommandLine) -> None:
        super().__init__("argparse")
        self._line = line
        vars(self).update(
            {name: getattr(argparse, name) for name in ("ArgumentTypeError", "SUPPRESS")},
            BooleanOptionalAction=argparse.BooleanOptionalAction,
            Namespace=SimpleNamespace,
        )

    def ArgumentParser(self, *_: object, **options: Any) -> Arguments:
        kept = {"add_help", "allow_abbrev", "argument_default", "prefix_chars"} & options.keys()
        return Arguments(
            _QuietParser("script", **{name: options[name] for name in kept}), self._line
        )
