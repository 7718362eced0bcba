"""`Draw`, which stands for a function of a random generator, and `Dealer`, for the generator."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, NoReturn

from exactdice.arithmetic import brief
from exactdice.simulations.abstractions import (
    Cause,
    Log,
    Novel,
    Options,
    Unknown,
    continuous,
    for_library,
    is_unknown,
)
from exactdice.simulations.core import MULTISET, Refusal, Signal, current
from exactdice.simulations.snapshots import Fixed

_MOST_RANGES, _LONGEST_LISTED = 40, 12
_OF_ONE_VALUE = frozenset({"randint", "randrange", "choice", "integers"})
OWN_SEED = "the trial's own"
Models = Mapping[str, Callable[..., object]]


class Drew(Signal):
    """A script has reached a draw in the search for its trials."""

    def __init__(self, draw: "Draw", arguments: Sequence[object], options: Options) -> None:
        self.place, self.draw, self.arguments, self.options = (
            current().place(),
            draw,
            arguments,
            options,
        )
        self.shuffled = arguments[0] if draw.__name__ == "shuffle" and arguments else None
        self.is_resumable = not current().atomic


class Wait(NamedTuple):
    """What a draw gives if it needs a loop: `first`, plus the failures before so many successes."""

    first: int
    successes: int
    weights: tuple[object, ...]
    """Those of a success and of a failure."""
    kind: type


class Draw(Fixed):
    """The ideal version of one function."""

    size_at: int | None = None
    """The place of its argument `size`, if its name does not say."""

    def __init__(
        self, name: str, model: Callable[..., object], is_continuous: bool = False
    ) -> None:
        self.__name__, self.model, self.is_continuous = name, model, is_continuous

    def make(self, arguments: Sequence[object], options: Options, lazily: bool = False) -> object:
        run = current()
        if run.searching:
            raise Drew(self, arguments, options)
        if run.streams.fresh:
            run.streams.use_fresh()
        if arguments and type(first := arguments[0]) is Log:
            first.site.keep(MULTISET)
        run.takes_lazy_draw = lazily and self.__name__ in _OF_ONE_VALUE
        try:
            return self.model(*arguments, **options)
        finally:
            run.takes_lazy_draw = False

    def __call__(self, *arguments: object, **options: object) -> object:
        """Native code calls it so, and a run cannot stop there."""
        run = current()
        run.atomic += 1
        try:
            return self.make(arguments, options)
        finally:
            run.atomic -= 1


class Dealer(Fixed):
    """A module or an object that draws. `real()` gives one of its kind, to see what it has."""

    def __init__(
        self, name: str, real: Callable[[], object], models: Models, floats: str = ""
    ) -> None:
        self._name, self._real, self._models, self._floats = name, real, models, floats.split()
        self._others: dict[str, object] = {}

    def given(self, **attributes: object) -> "Dealer":
        self._others |= attributes
        return self

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            return getattr(self._real() if name == "__all__" else None, name)
        getattr(self._real(), name)
        found = self._others.get(name)
        if name in self._models:
            found = Draw(name, self._models[name])
        elif name in self._floats:
            found = Draw(name, lambda *_, **__: continuous(f"{self._name}.{name}").plain(), True)
        elif name in ("setstate", "set_state"):
            found = _rewound
        elif found is None:
            found = Unknown(
                Cause(
                    f"{self._name}.{name} is not a draw that is modelled",
                    "Use whole numbers, choices, samples, shuffles, or random() < p",
                )
            )
        return vars(self).setdefault(name, found)

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        return type(self._real())

    def __deepcopy__(self, memo: object = None) -> "Dealer":
        """A copy would give the same stream."""
        return (
            self if hasattr(self._real(), "__all__") else COPIED.setdefault(self, self._spoiled())
        )

    __copy__ = __deepcopy__

    def _spoiled(self) -> "Dealer":
        return Dealer(self._name, self._real, dict.fromkeys(self._models, _rewound))


COPIED: dict[Dealer, Dealer] = {}


def _rewound(*_: object, **__: object) -> NoReturn:
    raise Refusal(
        "a generator is copied, restored or seeded as before, so that its draws come again",
        "Draw the values once, and keep them in variables. Seed only at the top of the script",
    )


def _seed_name(seed: Any) -> str:
    """Any two unknown seeds may be the same."""
    if is_unknown(seed):
        return OWN_SEED if seed.names_the_trial() else "an unknown"
    return repr(for_library(seed))


def seeded(family: str, is_global: bool) -> Callable[..., None]:
    """The model of `seed`. Seeding does nothing, unless it starts a stream for the second time."""

    def seed(*arguments: object, **options: object) -> None:
        given = [*arguments, *options.values()]
        if not given or given[0] is None:
            return
        if type(given[0]) is Novel and not given[0].is_spent:
            given[0].is_spent = True
            return
        streams, key = current().streams, f"{family} {_seed_name(given[0])}"
        if key in streams.used or (key in streams.fresh and not is_global):
            _rewound()
        if is_global:
            streams.fresh = (*(x for x in streams.fresh if not x.startswith(f"{family} ")), key)
        else:
            streams.used = tuple(sorted({*streams.used, key}))

    return seed


class Maker(Fixed):
    """A class or a function that makes a generator from a seed."""

    def __init__(self, dealer: Dealer, family: str = "") -> None:
        self._dealer, self._family = dealer, family

    def __call__(self, *arguments: object, **options: object) -> object:
        if arguments and type(arguments[0]) is Dealer and not self._family.startswith("Random"):
            return arguments[0]
        if self._family:
            seeded(self._family, False)(*arguments, **options)
        return self._dealer

    def __instancecheck__(self, value: object) -> bool:
        return isinstance(value, self._dealer.__class__)


def note(name: str, values: object) -> None:
    """Add to the list of draws, if one is being made. A string describes itself."""
    run = current()
    if run.draws is not None:
        ranges = run.draws.setdefault((run.place(), name), {})
        if len(ranges) < _MOST_RANGES:
            ranges[_described(values)] = None


def _described(values: Any) -> str:
    if type(values) is str:
        return values
    if type(values) is range and values:
        step = "" if values.step == 1 else f" in steps of {values.step}"
        return f"{values[0]} to {values[-1]}{step}"
    is_short = type(values) in (list, tuple) and len(values) <= _LONGEST_LISTED
    if is_short and all(type(value) in (int, str, bool) for value in values):
        return ", ".join(map(brief, values))
    return f"{len(values)} items"
