"""What a rule can ask of a roll: multisets made from the pools, and readings of those.

Both are interned, so that the same question is the same object on every call of the rule.
"""

from collections.abc import Hashable, Mapping
from typing import Any, Literal, NamedTuple, TypeAlias

from exactdice.errors import InputError

Operator: TypeAlias = Literal["pool", "window", "every", "only", "unique", "+", "-", "&"]
Kind: TypeAlias = Literal[
    "size", "sum", "pairs", "linear",
    "any", "lowest", "faces", "largest_set", "best_set", "longest_run", "sets",
]  # fmt: skip

ADDITIVE = ("size", "sum", "pairs", "linear")
"""The readings to which each face adds a share."""


class Reading(NamedTuple):
    """A statistic of views. A linear one is the sum of each (coefficient, reading) in `terms`."""

    kind: Kind
    views: tuple["View", ...]
    terms: tuple[tuple[Any, "Reading"], ...] = ()

    def pools(self) -> frozenset[int]:
        return frozenset().union(*(view.pools for view in self.views))


class View:
    """A multiset: a pool's roll, or `operator` on the views `inner`.

    `detail` is the number of a pool, the faces that `only` lets through, the step of `every`, or
    a window's (start, stop), counted from the highest die. The view has at most `most` dice,
    exactly so many if it is `fixed`, and they show some of `faces`.
    """

    __slots__ = ("detail", "faces", "fixed", "inner", "known", "most", "operator", "pools")

    def __init__(
        self,
        operator: Operator,
        inner: tuple["View", ...],
        detail: Any,
        faces: dict[Any, None],
        most: int,
        fixed: bool,
    ) -> None:
        self.operator, self.inner, self.detail = operator, inner, detail
        self.faces, self.most, self.fixed = (
            faces,
            most if faces else 0,
            fixed or not (faces and most),
        )
        self.pools: frozenset[int] = frozenset().union(*(view.pools for view in inner))
        if operator == "pool":
            self.pools = frozenset([detail])
        self.known: dict[Hashable, Any] = {}

    def window(self, start: int, stop: int) -> "View":
        """The dice from `start` up to `stop`, counted from the highest."""
        stop = min(stop, self.most)
        start = min(start, stop)
        if (start, stop) == (0, self.most):
            return self
        if self.operator == "window":
            return self.inner[0].window(self.detail[0] + start, self.detail[0] + stop)
        view: View | None = self.known.get((start, stop))
        if view is None:
            view = View("window", (self,), (start, stop), self.faces, stop - start, self.fixed)
            self.known[start, stop] = view
        return view

    def every(self, step: int) -> "View":
        """The highest die, and every `step`th below it."""
        if step == 1 or self.most < 2:
            return self
        view: View | None = self.known.get(("every", step))
        if view is None:
            view = View("every", (self,), step, self.faces, -(-self.most // step), self.fixed)
            self.known["every", step] = view
        return view

    def only(self, faces: frozenset[Any]) -> "View":
        """The dice that show some of this view's faces."""
        if len(faces) == len(self.faces):
            return self
        if self.operator == "only":
            return self.inner[0].only(faces)
        view: View | None = self.known.get(faces)
        if view is None:
            shown = {face: None for face in self.faces if face in faces}
            view = self.known[faces] = View("only", (self,), faces, shown, self.most, False)
        return view

    def combined(self, operator: Operator, *others: "View") -> "View":
        """`unique` of this view, or its sum, difference or intersection with another."""
        view: View | None = self.known.get((operator, *others))
        if view is None:
            faces, most, fixed = self.faces, self.most, False
            if operator == "unique":
                most = min(most, len(faces))
            elif operator == "+":
                faces, most = faces | others[0].faces, most + others[0].most
                fixed = self.fixed and others[0].fixed
            elif operator == "&":
                faces = {face: None for face in faces if face in others[0].faces}
                most = min(most, others[0].most)
            view = View(operator, (self, *others), None, faces, most, fixed)
            self.known[operator, *others] = view
        return view


def in_order(readings: tuple[Reading, ...]) -> list[View]:
    """The views that some readings depend on, each after those that it is made from."""
    found: dict[View, None] = {}
    waiting = [view for reading in readings for view in reading.views]
    while waiting:
        if missing := [view for view in waiting[-1].inner if view not in found]:
            waiting += missing
        else:
            found[waiting.pop()] = None
    return list(found)


class Unread(BaseException):
    """Stops a rule that has asked for something new. It is run again once that is known."""


class Call:
    """One call of a rule. The reading r has the value `values[places[r]]`."""

    __slots__ = ("live", "places", "values", "wanted")

    def __init__(self, places: Mapping[Reading, int], values: tuple[Any, ...]) -> None:
        self.places, self.values, self.live = places, values, True
        self.wanted: Reading | None = None

    def read(self, reading: Reading) -> Any:
        if not self.live:
            raise stale_roll()
        place = self.places.get(reading)
        if place is None:
            self.wanted = self.wanted or reading  # Recorded, since the rule may catch anything.
            raise Unread
        return self.values[place]


def stale_roll() -> InputError:
    return InputError(
        "this Roll was kept past the call that it was given to, so it stands for no roll",
        remedy="read it inside the function, and return what you need, such as r.sum() or tuple(r)",
    )
