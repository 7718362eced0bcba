"""`Unknown`: a value that may be passed around and printed, but that nothing may depend on."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, NoReturn

from exactdice.errors import SimulationError
from exactdice.simulations.abstractions._lazy import (
    ARITHMETIC,
    BITWISE,
    COMPARISONS,
    Lazy,
    Options,
    define,
    is_lazy,
    reflections,
)
from exactdice.simulations.core import (
    Abstraction,
    Place,
    Refusal,
    Site,
    StartOver,
    current,
    not_covered,
)
from exactdice.simulations.snapshots import Fixed, Freezer, is_inert, is_value


class Provenance(Enum):
    """Where an unknown comes from, where that matters to a script."""

    OTHER, INPUT, STRAY_DRAW, TRIAL_NUMBER = (auto() for _ in range(4))
    ONE_RUN = auto()
    """It has no exact value, as the first result, a record and the time taken have none."""
    UNSOLVED = auto()
    """It comes from an error, whose reason already names a line."""


@dataclass(frozen=True)
class Cause(Fixed):
    """Why a value is unknown. Without a `place`, its use is refused at the line that uses it."""

    reason: str
    remedy: str
    place: Place | None = None
    provenance: Provenance = Provenance.OTHER
    known_with: Abstraction | None = None
    """What would have followed the value, had it been awake."""


class Undecided(Refusal):
    """The code depends on an `Unknown`."""

    def __init__(self, value: "Unknown") -> None:
        super().__init__(value.cause.reason, value.cause.remedy, value.cause.place)
        self.value = value

    def error(self, otherwise: Place) -> SimulationError:
        if self.value.cause.provenance is Provenance.UNSOLVED:
            return SimulationError(self.reason, remedy=self.remedy)
        return super().error(otherwise)


class Unknown(Lazy):
    """The time, a reply to `input`, a continuous draw, or what earlier trials left behind.

    Whatever is computed from it is unknown too.
    """

    knows_parts = False
    """Whether some of it is known, which a change would put out of date."""

    def __init__(self, cause: Cause) -> None:
        self.cause = cause

    @property
    def plain_type(self) -> type:  # type: ignore[override]
        return type(self)

    def plain(self) -> NoReturn:
        if self.cause.known_with and current().settings.wake(self.cause.known_with):
            raise StartOver
        raise Undecided(self)

    def derived(self, *_: object) -> "Unknown":
        """What is computed from it."""
        return self if type(self) is Unknown else Unknown(self.cause)

    def attribute(self, name: str) -> object:
        return self.derived()

    def names_the_trial(self) -> bool:
        """Whether it is sure to differ in every trial."""
        return False

    def answer(self, name: str, arguments: Sequence[object], options: Options) -> object:
        return self.derived() if name in ("type", "isinstance", "callable") else NotImplemented

    def text(self, function: Callable[..., str], spec: str = "") -> str:
        return super().text(function, spec if current().keeps_text() else "")

    def frozen(self, freezer: Freezer, site: Site) -> Hashable:
        return (_thawed, self.cause) if type(self) is Unknown else freezer.by_form(self, site)

    def __call__(self, *arguments: object, **options: object) -> object:
        for given in (*arguments, *options.values()):
            if not (
                is_unknown(given)
                or is_value(given)
                or (is_inert(given) and not callable(given))
                or type(given) is type
            ):
                self.plain()  # It might change what it is given, or call it.
        return self.derived()

    def __next__(self) -> object:
        self.plain()


def _thawed(thawer: object, cause: Cause) -> Unknown:
    return Unknown(cause)


define(
    Unknown,
    [
        *ARITHMETIC,
        *BITWISE,
        "divmod",
        *reflections([*ARITHMETIC, *BITWISE, "divmod"]),
        *COMPARISONS,
    ],
    lambda _: lambda self, *_: self.derived(),
)
define(
    Unknown,
    ["neg", "pos", "abs", "invert", "round", "floor", "ceil", "getitem"],
    lambda _: lambda self, *_, **__: self.derived(),
)


def is_unknown(value: object) -> bool:
    return issubclass(type(value), Unknown)


class Novel(Unknown):
    """A reading of the clock, or of the system's entropy. As a seed, it serves once."""

    is_spent = False

    def frozen(self, freezer: Freezer, site: Site) -> Hashable:
        return _thawed, self.cause


class Aliased(Unknown):
    """An unknown that other variables may also hold, so that a change to it cannot be ignored."""

    def attribute(self, name: str) -> object:
        return getattr(self, name) if name in self.methods else self.plain()

    def __getitem__(self, key: object) -> object:
        self.plain()


class Sink(Unknown):
    """A plot, a log or a file that is written. Whatever is done with it goes nowhere.

    `name` is the last attribute by which it was reached, as "hist" is in `ax.hist`.
    """

    def __init__(self, cause: Cause, name: str = "") -> None:
        self.cause, self.name = cause, name

    def attribute(self, name: str) -> object:
        return self.named(name)

    def named(self, name: str) -> "Sink":
        return Sink(self.cause, name)

    def derived(self, *_: object) -> Unknown:
        return OUTPUT

    def __call__(self, *arguments: Any, **options: Any) -> object:
        """A library may or may not make text of its arguments, so that must do nothing."""
        run, objects = current(), []
        for given in (*arguments, *options.values()):
            if self.name in _POLICIES and type(given) is str and given in ("error", "raise"):
                raise not_covered("turning warnings into errors", "Raise the exception yourself")
            if hasattr(type(given), "__next__") and not is_lazy(given):
                objects += self._read(given)
            elif not (is_lazy(given) or is_value(given) or is_inert(given)):
                objects.append(given)
        if objects and not run.leaves_alone(lambda: _shown(objects), objects):
            raise Refusal(
                "an object is given to a log or a plot, and making its text has an effect",
                "Give it str(x), or let `__str__` only read",
            )
        return OUTPUT

    def _read(self, items: Any) -> list[object]:
        if self.name in ("writelines", "writerow", "writerows"):
            return list(items)
        if self.name in {*MESSAGES, *DISPLAYS, "debug", "log", "exception", "pformat"}:
            return []
        raise Refusal(
            "an iterator is given to a library, which may or may not use it up", "Give it a list"
        )

    def __setitem__(self, key: object, value: object) -> None:
        pass

    def __enter__(self) -> "Sink":
        return self

    def __exit__(self, *_: object) -> None:
        pass


HISTOGRAMS = frozenset({"hist", "histplot", "countplot", "displot", "distplot", "histogram"})
MESSAGES = frozenset({"info", "warning", "error", "critical"})
DISPLAYS = frozenset({"print", "pprint", "pp", "display"})
_POLICIES = ("simplefilter", "filterwarnings", "seterr", "errstate")


def _shown(objects: list[object]) -> None:
    current().hidden = []  # `leaves_alone` puts it back.
    for value in objects:
        str(value)


OUTPUT = Sink(
    Cause("the result depends on what an output call returns", "Call it only to show things")
)


class Terminal(Sink):
    """Standard output or standard error."""

    def attribute(self, name: str) -> object:
        return Sink(self.cause, name) if name in ("write", "writelines") else OUTPUT


TERMINAL = Terminal(OUTPUT.cause)
_CLOCKS = ("time", "datetime", "timeit")


def unmodelled(what: str, provenance: Provenance = Provenance.OTHER) -> Unknown:
    """The result of a call that is not deterministic, and is not a draw either."""
    reason = f"the result depends on {what}, which is not followed"
    remedy = "Write the value in the code or pass it in, and draw only with random or NumPy"
    if what.partition(".")[0] in _CLOCKS:
        provenance = Provenance.ONE_RUN
    return Unknown(Cause(reason, remedy, current().place(), provenance))


def continuous(what: str, known_with: Abstraction | None = None) -> Unknown:
    remedy = (
        "Only add, scale and compare uniform floats, as in `random() + random() < 0.3`, or floor "
        "them, as in `int(6 * random())`"
    )
    reason = f"{what} is continuous, so it has no exact distribution here"
    return Unknown(Cause(reason, remedy, current().place(), known_with=known_with))
