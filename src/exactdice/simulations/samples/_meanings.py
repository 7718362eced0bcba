"""The tables of what each function of a library means for populations, and for figures."""

import inspect
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, TypeVar

from exactdice.simulations.abstractions import Options

_Meaning = TypeVar("_Meaning", bound=Callable[..., object])
_signature = cache(inspect.signature)


class Meanings(dict[str, Callable[..., object]]):
    def of(self, names: str) -> Callable[[_Meaning], _Meaning]:
        """A decorator that enters a function under each of some names."""

        def enter(function: _Meaning) -> _Meaning:
            self.update(dict.fromkeys(names.split(), function))
            return function

        return enter

    def apply(self, name: str, arguments: Sequence[Any], options: Options) -> object:
        """It is NotImplemented for any function, or any argument, that the table lacks."""
        if (function := self.get(name)) is None:
            return NotImplemented
        try:
            _signature(function).bind(*arguments, **options)
        except TypeError:
            return NotImplemented
        return function(*arguments, **options)


OF_POPULATIONS, OF_FIGURES = Meanings(), Meanings()
