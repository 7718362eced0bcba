"""`SampleLedger`: it gives each native call and operation its meaning for a sample's values."""

import operator
from collections import Counter
from collections.abc import Callable, Hashable, MutableMapping, Sequence
from types import BuiltinMethodType, MethodType
from typing import Any
from weakref import WeakValueDictionary

from exactdice.errors import InputError, LimitError
from exactdice.simulations.abstractions import Options, is_atom, is_unknown, product_of_counts
from exactdice.simulations.core import Place
from exactdice.simulations.loading import Simulation
from exactdice.simulations.lowering import Op, nodes
from exactdice.simulations.runtime import ARITHMETIC, call_natively, name_of
from exactdice.simulations.samples import _population_functions  # noqa: F401
from exactdice.simulations.samples._endless_counts import EndlessCounts
from exactdice.simulations.samples._figure_arrays import FigureArray, as_cells
from exactdice.simulations.samples._figure_functions import best_of
from exactdice.simulations.samples._ledger import unsolved
from exactdice.simulations.samples._meanings import OF_FIGURES, OF_POPULATIONS
from exactdice.simulations.samples._populations import LIST, Population, view_of
from exactdice.simulations.samples._rankings import Ranking, ranking
from exactdice.simulations.samples._result_keys import ResultSet, note_key, of_keys
from exactdice.simulations.samples._sample_figures import SampleFigure
from exactdice.simulations.samples._summaries import counts_of
from exactdice.simulations.snapshots import is_array, is_numpy_scalar

_SORTS = ("sorted", "list.sort", "heapq.nlargest", "heapq.nsmallest")
_VIEWS = {"operator.getitem", "numpy.T", "numpy.transpose", "numpy.ravel", "numpy.asarray"}
_VIEWS |= {"numpy.values", "pandas.to_numpy", "pandas.Series"}
_PRODUCTS: dict[Op, Callable[..., object]] = {Op.MUL: operator.mul, Op.POW: operator.pow}
_HOLDERS: tuple[type, ...] = (list, tuple, Ranking, type({}.values()))


def _kinds_in(value: Any, depth: int) -> set[type]:
    kind = type(value)
    if depth and (kind in _HOLDERS or issubclass(kind, dict)):
        parts = value.values() if issubclass(kind, dict) else value
        kinds = set(map(type, parts))
        if depth > 1 and not kinds.isdisjoint(_HOLDERS):
            kinds = kinds.union(*(_kinds_in(part, depth - 1) for part in parts))
        return kinds
    return {FigureArray if issubclass(kind, (FigureArray, ResultSet, EndlessCounts)) else kind}


class SampleLedger:
    def __init__(self, simulation: Simulation) -> None:
        self.simulation, self.machine = simulation, simulation.machine
        self.memo: dict[Hashable, Any] = {}
        self.populations: MutableMapping[int, Any] = WeakValueDictionary()
        self.reads_limits = self.is_sorting = self.has_samples = self.was_close = False
        self.decided: dict[Place, bool] = {}

    def item_of(self, population: Any, index: object) -> object:
        raise NotImplementedError

    def apply(self, name: str, arguments: Sequence[Any], options: Options) -> object:
        if name not in OF_POPULATIONS and name not in OF_FIGURES:
            return NotImplemented
        given = (*arguments, *options.values())
        depth = 0 if name == "len" else 2
        kinds = set[type]().union(*(_kinds_in(x, depth) for x in given))
        try:
            if any(type(x) is Population for x in given) or (
                Population in kinds and name.startswith("numpy.")
            ):
                return self._of_populations(name, arguments, options)
            if kinds & {SampleFigure, FigureArray}:
                return OF_FIGURES.apply(name, arguments, options)
        except (InputError, LimitError) as error:
            place = self.machine.place()
            return unsolved(place.error(error.cause, error.remedy))
        return NotImplemented

    def _of_populations(self, name: str, arguments: Sequence[Any], options: Options) -> object:
        first = next(iter([*arguments, *options.values()]))
        if type(first) is not Population and not name.startswith(("numpy.", "operator.", "list.")):
            return NotImplemented
        found = OF_POPULATIONS.apply(name, arguments, options)
        for given in arguments if found is not NotImplemented else ():
            if type(given) is Population:
                given.use()
        is_view = name in _VIEWS and type(found) is Population is type(first) and first.kind != LIST
        is_masked = Population in map(type, arguments[1:])
        return view_of(first, found) if is_view and not is_masked else found

    def call(self, callee: Any, arguments: Sequence[Any], options: Options) -> object:
        if not self.has_samples:
            return NotImplemented
        name, given = name_of(callee), arguments
        if type(callee) in (BuiltinMethodType, MethodType):
            owner = callee.__self__
            kind = "list." if type(owner) is list else "" if type(owner) is Counter else "?"
            name, given = f"{kind}{getattr(callee, '__name__', '')}", [owner, *arguments]
        if is_numpy_scalar(callee if isinstance(callee, type) else object):
            name = {"float64": "float", "int64": "int"}.get(callee.__name__, "")
        if (
            len(given) == 1
            and (found := self._of_keys(name, callee, given[0], options)) is not NotImplemented
        ):
            return found
        if name in _SORTS and Population not in map(type, given):
            return self._sorting(callee, arguments, options)
        if name in ("max", "min") and options.keys() == {"key"} and len(given) == 1:
            best = max if name == "max" else min
            return best_of(best, given[0], lambda x: call_natively(options["key"], [x], {}))
        if name == "update" and Population in map(type, arguments):
            return callee(self._finite(counts_of(*arguments)))
        return self.apply(name, given, options) if given or options else NotImplemented

    def _of_keys(self, name: str, callee: object, values: object, options: Options) -> object:
        def usual(keys: list[object]) -> object:
            found = self.call(callee, [keys], options)
            return call_natively(callee, [keys], options) if found is NotImplemented else found

        return of_keys(name, values, usual)

    def note_membership(self, item: object, container: object) -> None:
        if self.has_samples and is_atom(item):
            note_key(item, container)

    def _finite(self, counts: Any) -> object:
        return counts.plain() if type(counts) is EndlessCounts else counts

    def _sorting(self, callee: object, arguments: Sequence[object], options: Options) -> object:
        was, decided = self.is_sorting, self.decided
        self.is_sorting, self.decided = True, {}
        try:
            found = call_natively(callee, arguments, options)
        finally:
            own, self.is_sorting, self.decided = self.decided, was, decided
            decided |= {place: tie or decided.get(place, False) for place, tie in own.items()}
        if not own:  # No figures were compared.
            return found
        if type(found) is list:
            return ranking(found)
        if type(ranked := getattr(callee, "__self__", None)) is list:
            ranked[:] = made = ranking(ranked)
            self.simulation.replace([(ranked, made)] * (type(made) is not list))
        return found

    def retry(self, node: nodes.Node, values: list[Any]) -> bool:
        operands = [values[register] for register in node.reads()]
        found: object = NotImplemented
        if not self.machine.searching:
            if type(node) is nodes.Apply and node.op in _PRODUCTS:
                product = product_of_counts(_PRODUCTS[node.op], *operands)
                found = NotImplemented if product is None else product
        elif type(node) is nodes.Apply:
            found = self._applied(node, operands, values)
        elif type(node) is nodes.Invoke and node.spread and type(operands[1]) is Population:
            found = self.apply("unzip", operands[1:2], {}) if operands[0] is zip else found
        if found is not NotImplemented and node.target is not None:
            values[node.target] = found
        return found is not NotImplemented

    def _applied(self, node: nodes.Apply, operands: list[Any], values: list[Any]) -> object:
        first, last = operands[0] if operands else None, operands[-1] if operands else None
        if node.op is Op.EXTEND and type(last) is Population and not first:
            values[node.operands[0]] = self.apply("list", [last], {})
            return None if type(values[node.operands[0]]) is Population else last.plain()
        if type(first) is Population or not (is_array(first) or type(first) is list):
            return NotImplemented
        if Population in map(type, operands):
            names = {Op.GET_ITEM: "getitem", Op.SET_ITEM: "setitem"}
            name = f"i{ARITHMETIC[node.op]}" if node.in_place else names.get(node.op)
            return self.apply(f"operator.{name}", operands, {})
        is_sampled = is_unknown(last) or _kinds_in(last, 2) & {SampleFigure, FigureArray}
        if not (is_array(first) and is_sampled and (node.in_place or node.op is Op.SET_ITEM)):
            return NotImplemented
        if (cells := self._in_place_of(first)) is None:
            return NotImplemented
        if node.in_place:
            return getattr(operator, f"__i{ARITHMETIC[node.op]}__")(cells, last)
        cells[operands[1]] = last
        return None

    def _in_place_of(self, array: Any) -> Any:
        """Put an array that can hold figures wherever this is held. It may be a row of another."""
        whole = array if array.base is None else array.base
        if array.dtype.kind not in "iuf" or not is_array(whole):
            return None
        cells = found = as_cells(whole)
        if whole is not array:
            start, own = (x.__array_interface__["data"][0] for x in (whole, array))
            place, rest = divmod(own - start, whole.strides[0])
            if rest or (array.shape, array.strides) != (whole.shape[1:], whole.strides[1:]):
                return None
            found = cells[place]
        self.simulation.replace([(whole, cells), *[(array, found)] * (whole is not array)])
        return found
