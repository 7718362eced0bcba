"""What a tally is called: the expression by which the script would reach it."""

from fractions import Fraction
from typing import Any

from exactdice.simulations.runtime import Function
from exactdice.simulations.snapshots import Cell, Heap


def key_text(key: Any) -> str:
    """A key as it would be typed. A float has become a fraction, and is written as it was."""
    if type(key) is tuple:
        return f"({', '.join(map(key_text, key))}{',' * (len(key) == 1)})"
    if type(key) is Fraction:
        return repr(float(key)) if Fraction(repr(float(key))) == key else str(key)
    return repr(key.item() if hasattr(type(key), "dtype") else key)


class TallyNames:
    """Each object of a heap is named after the first that holds it."""

    def __init__(self, heap: Heap) -> None:
        self._heap = heap
        self._of: dict[int, str] = {}
        for kept in heap.kept.values():
            self._of.setdefault(id(kept.value), kept.site.name)
            if kept.form.is_watched and type(kept.value) not in (Cell, Function):
                _, _, items, attributes = kept.parts
                parts: list[tuple[int | str, object]] = [*enumerate(items), *attributes.items()]
                for slot, part in parts:
                    is_key = kept.form.is_mapping and type(slot) is int and slot % 2 == 0
                    if not is_key and id(part) in heap.kept:
                        self._give(part, self.of(kept.value, slot))

    def _give(self, value: object, name: str) -> None:
        if type(value) is tuple:
            for place, part in enumerate(value):
                self._give(part, f"{name}[{place}]")
        elif not issubclass(type(value), type):
            self._of.setdefault(id(value), name)

    def of(self, holder: object, slot: int | str | None = None) -> str:
        """The name of an object, or of one of its items or attributes."""
        kept = self._heap.kept[id(holder)]
        name = self._of.get(id(holder), kept.site.name)
        if slot is None:
            return name
        if isinstance(slot, str):
            return holder.name if type(holder) is Cell else f"{name}.{slot}"
        if not kept.form.is_mapping:
            return f"{name}[{slot}]"
        key = kept.parts.items[slot - 1]
        if (
            id(key) in self._heap.kept and type(key).__repr__ is object.__repr__
        ):  # An address is no name.
            return f"{name}[{self._of.get(id(key), f'key {slot // 2}')}]"
        return f"{name}[{key_text(key)}]"
