"""The one table of types: how to take each apart, and how to put it together.

It serves copying, freezing, thawing and finding changes, and runs no code of the user's. A type
that is not in it cannot be kept across a draw.
"""

import functools
import gc
import operator
import types
from collections import OrderedDict, defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from exactdice.limits import require_memory
from exactdice.simulations.snapshots._kinds import Same, is_array, is_written_in_python

_MAPPINGS = (dict, OrderedDict, defaultdict)
_SEQUENCES = (list, deque, bytearray)
_UNCHANGING = (tuple, int, float, str)
_BASES = (object, types.SimpleNamespace, *_MAPPINGS, *_SEQUENCES, *_UNCHANGING)
_NONE: dict[str, object] = {}


class Parts(NamedTuple):
    """An object is made from its `detail` and its `core`, and then filled with the rest."""

    detail: Hashable = None
    core: Sequence[object] = ()
    items: Sequence[object] = ()
    """Those of a mapping are its keys and values in turn."""
    attributes: dict[str, object] = _NONE


class TypeForm:
    is_mapping = False
    is_watched = False
    """Whether an object can change, and `fill` can put it back as it was."""
    is_volatile = False
    """Whether it can change, and cannot be put back."""

    def apart(self, value: object) -> Parts:
        raise NotImplementedError

    def start(self, kind: object, detail: object, core: Sequence[object]) -> object:
        raise NotImplementedError

    def fill(self, value: object, items: Sequence[object], attributes: dict[str, object]) -> None:
        pass

    def views(self, value: object) -> list[Iterable[object]] | None:
        """Live views that together change whenever the object does, if there are such."""
        return None


class InstanceForm(TypeForm):
    """A built-in container, or a class that is written in Python on a `base` that we know."""

    def __init__(self, base: Any, slots: Sequence[str], has_dict: bool) -> None:
        self.base, self.slots, self.has_dict = base, tuple(slots), has_dict
        self.is_mapping, self.is_error = base in _MAPPINGS, issubclass(base, BaseException)
        self.is_watched = has_dict or base not in _UNCHANGING

    def apart(self, value: Any) -> Parts:
        base, attributes = self.base, self.attributes(value)
        if base is object:
            return Parts(None, (), (), attributes)
        if self.is_mapping:
            return Parts(None, (), [x for pair in base.items(value) for x in pair], attributes)
        if base in _SEQUENCES:
            longest = value.maxlen if base is deque else None
            return Parts(longest, (), list(base.__iter__(value)), attributes)
        if base is tuple:
            return Parts(None, tuple.__getitem__(value, slice(None)), (), attributes)
        if base in _UNCHANGING:
            return Parts(None, base.__getnewargs__(value), (), attributes)
        return Parts(None, (), value.args if self.is_error else (), attributes)

    def attributes(self, value: object) -> dict[str, object]:
        found = dict(object.__getattribute__(value, "__dict__")) if self.has_dict else {}
        for name in self.slots:
            try:
                found[name] = object.__getattribute__(value, name)
            except AttributeError:
                continue
        return found

    def start(self, kind: Any, detail: Any, core: Sequence[object]) -> object:
        base = self.base
        value = base.__new__(kind, core) if base is tuple else base.__new__(kind, *core)
        if base is deque:
            deque.__init__(value, (), detail)
        return value

    def fill(self, value: Any, items: Sequence[object], attributes: dict[str, object]) -> None:
        base, own = self.base, {}
        if self.has_dict:
            (own := object.__getattribute__(value, "__dict__")).clear()
            own.update(attributes)
        for name in self.slots:
            if name in attributes:
                object.__setattr__(value, name, attributes[name])
                own.pop(name, None)
            else:
                with suppress(AttributeError):
                    object.__delattr__(value, name)
        if self.is_mapping:
            base.clear(value)
            for key, item in zip(items[::2], items[1::2], strict=True):
                base.__setitem__(value, key, item)
        elif base in _SEQUENCES:
            base.clear(value)
            base.extend(value, items)
        elif self.is_error:
            base.__init__(value, *items)

    def views(self, value: Any) -> list[Iterable[object]] | None:
        if type(value) in (list, dict):
            return [value, value.values()] if self.is_mapping else [value]
        if (
            self.is_error
            or self.base is bytearray
            or not self.attributes(value).keys() >= {*self.slots}
        ):
            return None
        own = object.__getattribute__(value, "__dict__") if self.has_dict else {}
        views: list[Iterable[object]] = [own, own.values()] if self.has_dict else []
        if self.slots or self.base not in (object, *_UNCHANGING):
            views.append(_Referents(value))
        return [*views, self.base.keys(value)] if self.is_mapping else views


class _Referents:
    def __init__(self, value: object) -> None:
        self.value = value

    def __iter__(self) -> Iterator[object]:
        return iter(gc.get_referents(self.value))


class _Recipe(TypeForm):
    """An object that never changes, and is made from its parts at once."""

    def __init__(
        self, parts: Callable[[Any], Sequence[object]], make: Callable[..., object] | None = None
    ) -> None:
        self._parts, self._make = parts, make

    def apart(self, value: object) -> Parts:
        return Parts(None, self._parts(value))

    def start(self, kind: Any, detail: object, core: Sequence[object]) -> object:
        made: object = (self._make or kind)(*core)
        return made


class _Reduced(TypeForm):
    """An iterator or the like, by the recipe that it gives to `pickle`."""

    def __init__(self, is_volatile: bool) -> None:
        self.is_volatile = is_volatile

    def apart(self, value: Any) -> Parts:
        maker, arguments, *state = value.__reduce__()
        return Parts(Same(maker), arguments, [part for part in state if part is not None])

    def start(self, kind: object, detail: Any, core: Sequence[object]) -> object:
        made: object = detail.value(*core)
        return made

    def fill(self, value: Any, items: Sequence[object], attributes: dict[str, object]) -> None:
        for state in items:
            value.__setstate__(state)


class _NativeCell(TypeForm):
    is_watched = True

    def apart(self, value: object) -> Parts:
        held = gc.get_referents(value)
        # A set here is a library's own, as for the objects whose text it is making.
        return Parts(Same(held[0])) if set in map(type, held) else Parts(None, (), held)

    def start(self, kind: object, detail: Any, core: Sequence[object]) -> object:
        return types.CellType(detail.value) if detail else types.CellType()

    def fill(self, value: Any, items: Sequence[object], attributes: dict[str, object]) -> None:
        for value.cell_contents in items:
            pass


class _NativeFunction(TypeForm):
    """One that a library has made, as `dataclass` and `contextmanager` do."""

    def apart(self, value: Any) -> Parts:
        detail = Same(value.__code__), Same(value.__globals__)
        given = [value.__defaults__, value.__kwdefaults__]
        return Parts(detail, value.__closure__ or (), given, dict(vars(value)))

    def start(self, kind: object, detail: Any, core: Sequence[Any]) -> object:
        return types.FunctionType(detail[0].value, detail[1].value, None, None, tuple(core))

    def fill(self, value: Any, items: Sequence[object], attributes: dict[str, object]) -> None:
        value.__defaults__, value.__kwdefaults__ = items
        vars(value).update(attributes)


class _Array(TypeForm):
    """An array owns its bytes, or else is a view of one that does."""

    is_watched = True

    def apart(self, value: Any) -> Parts:
        if value.dtype.hasobject:
            raise TypeError
        require_memory(value.nbytes, "this array", "Make it smaller")
        owner = value.base
        if not is_array(owner):
            return Parts((value.shape, value.dtype), (), [value.tobytes()])
        if not owner.flags.c_contiguous:
            raise TypeError
        here, there = (array.__array_interface__["data"][0] for array in (value, owner))
        return Parts(
            (value.shape, value.dtype, (here - there) * bool(value.size), value.strides), [owner]
        )

    def start(self, kind: Any, detail: Any, core: Sequence[object]) -> object:
        made: object = kind(*detail[:2], *core, *detail[2:])
        return made

    def fill(self, value: Any, items: Sequence[object], attributes: dict[str, object]) -> None:
        for data in items:
            value[...] = type(value)(value.shape, value.dtype, data)


class _ClassForm(TypeForm):
    """A user's class. It is never made anew, and only its plain attributes are watched."""

    is_watched = True

    def apart(self, value: Any) -> Parts:
        own = vars(value).items()
        special = [part for name, part in own if name[:2] == "__" and callable(part)]
        named = {name: part for name, part in own if not name.startswith(("__", "_abc_"))}
        return Parts(None, [*value.__bases__, *special], (), named)

    def fill(self, value: object, items: Sequence[object], attributes: dict[str, object]) -> None:
        now = self.apart(value).attributes
        for name in now.keys() - attributes.keys():
            delattr(value, name)
        for name, part in attributes.items():
            if now.get(name, self) is not part:
                setattr(value, name, part)

    def views(self, value: object) -> list[Iterable[object]] | None:
        return [vars(value).values()]


def _partial(kind: Any) -> _Recipe:
    return _Recipe(
        lambda f: [f.func, f.args, tuple(f.keywords.items())],
        lambda function, given, named: kind(function, *given, **dict(named)),
    )


def _cached_property(function: Callable[..., object], name: str) -> object:
    made = functools.cached_property(function)
    made.attrname = name
    return made


def _view(name: str) -> _Recipe:
    return _Recipe(lambda view: gc.get_referents(view), lambda table: getattr(table, name)())


def _bound(function: Any, owner: object) -> object:
    """A container may have been kept as one of another kind, which has its own methods."""
    if type(function) is types.FunctionType and not isinstance(owner, type):
        is_ours = function.__module__.startswith("exactdice.")
        is_list = is_ours and hasattr(list, function.__name__) and isinstance(owner, list)
        if is_list or (type(owner) is not owner.__class__ and isinstance(owner, (set, dict))):
            return getattr(owner, function.__name__)
    return types.MethodType(function, owner)


_METHOD = _Recipe(lambda method: [method.__self__, method.__name__], getattr)
_FORMS: dict[type, TypeForm] = {
    types.MethodType: _Recipe(operator.attrgetter("__func__", "__self__"), _bound),
    types.BuiltinMethodType: _METHOD,
    types.MethodWrapperType: _METHOD,
    types.FunctionType: _NativeFunction(),
    types.CellType: _NativeCell(),
    types.MappingProxyType: _Recipe(gc.get_referents),
    slice: _Recipe(operator.attrgetter("start", "stop", "step")),
    super: _Recipe(operator.attrgetter("__thisclass__", "__self__")),
    property: _Recipe(operator.attrgetter("fget", "fset", "fdel")),
    functools.cached_property: _Recipe(operator.attrgetter("func", "attrname"), _cached_property),
    **{kind: _Recipe(lambda x: [x.__func__]) for kind in (staticmethod, classmethod)},
    **{kind: _partial(kind) for kind in (functools.partial, functools.partialmethod)},
    **dict.fromkeys(
        [operator.itemgetter, operator.attrgetter, operator.methodcaller], _Reduced(False)
    ),
    **{
        type(getattr(table, name)()): _view(name)
        for table in (dict[int, int](), OrderedDict[int, int]())
        for name in ("keys", "values", "items")
    },
}
_LIVE_ITERATORS = ("dict_valueiterator", "dict_itemiterator", "odict_iterator")
_LIVE_ITERATORS += ("dict_reversevalueiterator", "dict_reverseitemiterator")  # type: ignore[assignment]
_KNOWN: WeakKeyDictionary[type, TypeForm | None] = WeakKeyDictionary()
CLASS_FORM = _ClassForm()


def add_form(kind: type, form: TypeForm) -> None:
    """For one of our own types."""
    _FORMS[kind] = form


def form_of(kind: type) -> TypeForm | None:
    """None for a type whose instances hold something that we cannot see."""
    if (form := _FORMS.get(kind)) is not None:
        return form
    if kind not in _KNOWN:
        _KNOWN[kind] = _found(kind)
    return _KNOWN[kind]


def _found(kind: type) -> TypeForm | None:
    if issubclass(kind, type):
        return CLASS_FORM
    if kind.__name__ == "ndarray" and kind.__module__ == "numpy":
        return _Array()
    own = [part for part in kind.__mro__ if is_written_in_python(part)]
    base = next(part for part in kind.__mro__ if part not in own)
    if (base in _BASES or issubclass(base, BaseException)) and kind is not object:
        members = (item for part in own for item in vars(part).items())
        slots = [name for name, part in members if type(part) is types.MemberDescriptorType]
        slots += ["default_factory"] * (base is defaultdict)
        slots += ["__cause__"] * issubclass(base, BaseException)
        return InstanceForm(base, slots, bool(kind.__dictoffset__))
    # The recipe for an iterator over a dict's values would copy them, and they may yet change.
    if hasattr(kind, "__next__") and not own and kind.__name__ not in _LIVE_ITERATORS:
        return _Reduced(True)
    return None


def parts_of(value: object) -> Parts | None:
    """None if it has no form, or if this one cannot be taken apart."""
    try:
        return None if (form := form_of(type(value))) is None else form.apart(value)
    except TypeError:
        return None


def refill(value: object, items: Sequence[object], attributes: dict[str, object]) -> None:
    form = form_of(type(value))
    assert form is not None
    form.fill(value, items, attributes)
