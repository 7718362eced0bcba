"""`Heap`: the objects that exist before a simulation starts. A state holds only their changes."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from enum import Enum, EnumType
from itertools import chain
from operator import is_
from typing import Any

from exactdice.simulations.core import Refusal, Site, not_covered
from exactdice.simulations.snapshots._kinds import Cell, SelfFreezing, is_inert, is_users, is_value
from exactdice.simulations.snapshots._type_forms import Parts, TypeForm, form_of, parts_of

_BORDER = (object(),)
_MOST_CLASSES = 500


class HeapObject:
    """An object of the heap, as it was at first. In a state, this stands for it."""

    def __init__(self, value: object, site: Site, form: TypeForm, parts: Parts) -> None:
        self.value, self.site, self.form, self.parts = value, site, form, parts
        self.is_volatile = False
        """Whether it holds an iterator or a lazy value, so that every state must hold it."""

    def is_changed(self) -> bool:
        _, _, items, attributes = self.form.apart(self.value)
        _, _, old_items, old = self.parts
        return not (
            len(items) == len(old_items)
            and attributes.keys() == old.keys()
            and (all(map(is_, items, old_items)) or all(map(_same, items, old_items)))
            and all(_same(part, old[name]) for name, part in attributes.items())
        )

    def __iter__(self) -> Iterator[bool]:
        yield self.is_changed()


def _same(a: object, b: object) -> bool:
    return a is b or (type(a) is type(b) and type(a) in (int, str, bytes) and a == b)


class Heap:
    def __init__(self, root: Site) -> None:
        self.root = root
        self.kept: dict[int, HeapObject] = {}
        self.watched: list[HeapObject] = []
        self.ways: dict[type, Callable[..., Hashable]] = {}
        """How the values of each type are frozen."""
        self.summaries: dict[Hashable, Any] = {}
        """The law of each call that has been solved on this heap, by its first state."""
        self._views: list[Iterable[object]] = []
        self._own_views: list[tuple[list[Iterable[object]], list[object]]] = []
        self._flat: list[object] = []
        self._has_volatile, self._classes = False, 0
        self._enums: set[type] = set()

    def adopt(self, value: object, site: Site) -> bool:
        """Take in an object and all that it holds. False if its changes cannot be undone."""
        if issubclass(kind := type(value), SelfFreezing):
            return not kind.can_change
        if issubclass(kind, (Enum, EnumType)):
            self._adopt_enum(value if isinstance(value, type) else kind)
        if id(value) in self.kept or is_value(value) or is_inert(value):
            return True
        form, parts = form_of(type(value)), parts_of(value)
        if form is None or parts is None or form.is_volatile:
            return False
        kept = self.kept[id(value)] = HeapObject(value, site, form, parts)
        if not is_inert(kind):
            self.adopt_class(kind)
        held = [self.adopt(*pair) for pair in self.placed(value, site, form, parts)]
        if not all(held[: len(parts.core)]) or not (form.is_watched or all(held)):
            del self.kept[id(value)]
            return False
        if form.is_watched:
            kept.is_volatile = not all(held)
            self._watch(kept)
        return True

    def _adopt_enum(self, kind: Any) -> None:
        """An enum never changes, but what it holds may."""
        if kind not in self._enums and is_users(kind):
            self._enums.add(kind)
            held = [x for member in kind.__members__.values() for x in vars(member).items()]
            held += [
                (name, x) for name, x in vars(kind).items() if name[0] != "_" or name[-1] != "_"
            ]
            for name, part in held:
                if not self.adopt(part, self.root.variable((kind, name), name)):
                    raise not_covered(f"an enum that holds a {type(part).__name__}")

    def adopt_class(self, kind: type) -> None:
        if id(kind) not in self.kept:
            self._classes += 1
            if self._classes > _MOST_CLASSES:
                raise Refusal(
                    "a class is defined again and again", "Define it at the top of the file"
                )
            self.adopt(kind, self.root.variable(kind.__qualname__, kind.__name__))

    def _watch(self, kept: HeapObject) -> None:
        self._has_volatile |= kept.is_volatile
        self.watched.append(kept)
        views = kept.form.views(kept.value)
        views = [*([kept] if views is None else views), _BORDER]
        self._views += views
        self._own_views.append((views, flat := list(chain.from_iterable(views))))
        self._flat += flat

    def placed(
        self, value: object, site: Site, form: TypeForm, parts: Parts
    ) -> Iterator[tuple[object, Site]]:
        """Each part of an object in turn, with its site."""
        root, items = self.root, parts.items
        yield from ((part, site.item(place)) for place, part in enumerate(parts.core))
        if form.is_mapping:
            for key, item in zip(items[::2], items[1::2], strict=True):
                yield key, root
                yield item, site.item(key if type(key) in (int, str, bool) else ...)
        elif issubclass(type(value), (set, frozenset)):
            yield from ((member, root) for member in items)
        else:
            yield from ((item, site.item(place)) for place, item in enumerate(items))
        for name, part in parts.attributes.items():
            if type(value) is Cell:
                yield part, root.variable(value.name, value.name) if name == "value" else root
            else:
                key = type(value).__qualname__, name
                yield part, root.variable(key, name, f"{site.name}.{name}")

    def changed(self) -> list[HeapObject]:
        if not self._has_volatile and all(map(is_, chain.from_iterable(self._views), self._flat)):
            return []
        found = [kept for kept in self._suspects() if kept.is_volatile or kept.is_changed()]
        if not found:  # A view has changed in a way that is of no account.
            self._flat = []
            for views, flat in self._own_views:
                flat[:] = chain.from_iterable(views)
                self._flat += flat
        return found

    def _suspects(self) -> list[HeapObject]:
        return [
            kept
            for kept, (views, flat) in zip(self.watched, self._own_views, strict=True)
            if kept.is_volatile or not all(map(is_, chain.from_iterable(views), flat))
        ]

    def restore(self) -> None:
        for kept in self.changed():
            kept.form.fill(kept.value, kept.parts.items, kept.parts.attributes)

    def replace(self, old: object, new: object) -> None:
        """Make whatever holds `old` hold `new`."""
        made: dict[int, object] = {id(old): new}

        def swapped(value: object) -> object:
            """An object that cannot change is made anew, if it holds `old`."""
            if id(value) not in made:
                made[id(value)] = value
                form, parts = form_of(type(value)), None
                if form and not (form.is_watched or is_value(value) or is_inert(value)):
                    parts = parts_of(value)
                if (
                    form
                    and parts
                    and not all(map(is_, core := [*map(swapped, parts.core)], parts.core))
                ):
                    made[id(value)] = form.start(type(value), parts.detail, core)
                    form.fill(made[id(value)], parts.items, parts.attributes)
            return made[id(value)]

        for kept in self.watched:
            _, core, items, attributes = kept.form.apart(kept.value)
            before = [*items, *attributes.values()]
            if not all(map(is_, before, after := list(map(swapped, before)))):
                names = zip(attributes, after[len(items) :], strict=True)
                kept.form.fill(kept.value, after[: len(items)], dict(names))
            if any(part is old for part in core):
                raise Refusal(
                    f"`{kept.site.name}` holds a list that cannot be followed there",
                    "Keep the list in a variable",
                )
