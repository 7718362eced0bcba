"""The steps of a fused call, such as `sum(f(x) for x in xs)`, whose items are never listed."""

import operator
from collections.abc import Hashable
from types import BuiltinMethodType
from typing import Any

from exactdice.simulations.abstractions import Uniform, is_unknown, plain_type_of, regrouped_sum
from exactdice.simulations.core import Abstraction, current
from exactdice.simulations.lowering import Fold
from exactdice.simulations.runtime._builtin_models import BUILTINS
from exactdice.simulations.runtime._gate import call_natively, model_of
from exactdice.simulations.runtime._operators import arithmetic
from exactdice.simulations.snapshots import is_users

_CONSUMERS = frozenset(
    """list tuple set frozenset sorted dict collections.Counter statistics.mean statistics.fmean sum
    max min any all statistics.median statistics.stdev statistics.pstdev statistics.variance
    statistics.pvariance math.prod""".split()  # noqa: SIM905
)
_add = arithmetic(operator.add)


def require_fusable(fold: Fold, callee: object, mapper: Any, where: Hashable) -> None:
    """Check the guess that was made from the names."""
    name = model.name if (model := model_of(callee)) else ""
    joins = (
        type(callee) is BuiltinMethodType
        and type(callee.__self__) is str
        and callee.__name__ == "join"
    )
    if fold in (Fold.LIST, Fold.JOIN):
        is_right = joins or name in _CONSUMERS
    else:
        is_right = name == fold.name.lower()
    if not is_right or not (mapper is None or _is_pythons(*mapper)):
        current().settings.give_up(Abstraction.FUSION, where)


def require_no_short_cut(fold: Fold, where: Hashable) -> None:
    """A loop over a script's results cannot end early, so its elements are listed."""
    if fold in (Fold.ANY, Fold.ALL):
        current().settings.give_up(Abstraction.FUSION, (where, fold))


def _is_pythons(mapper: object, name: str, function: object) -> bool:
    return mapper is {"map": map, "filter": filter}[name] and function is not None


def fold_in(fold: Fold, total: Any, item: Any, where: Hashable) -> object:
    run = current()
    if fold is Fold.SUM:
        if type(total) is int and type(item) in (int, bool):
            return total + item
        if is_unknown(total) or is_unknown(item) or Uniform in (type(total), type(item)):
            return total + item
        result = None if is_users(type(item)) else regrouped_sum(total, item, run.site_here())
        return run.settings.give_up(Abstraction.FUSION, where) if result is None else result
    if fold is Fold.JOIN:
        if plain_type_of(item) is not str and not is_unknown(item):
            run.settings.give_up(Abstraction.FUSION, where)
        return _add(total, item)
    if fold in (Fold.MAX, Fold.MIN):
        if is_unknown(total) and total.cause.place is None:  # The items are a script's trials.
            run.settings.give_up(Abstraction.FUSION, (where, fold))
        return (
            (item,)
            if not total or (item > total[0] if fold is Fold.MAX else item < total[0])
            else total
        )
    return total + 1 if fold is Fold.LEN else bool(item)


def fold_all(fold: Fold, items: object) -> object:
    """What the loop would have made of all these items."""
    if fold is Fold.JOIN:
        return call_natively("".join, [items], {})
    if fold in (Fold.MAX, Fold.MIN):
        return (BUILTINS[fold.name.lower()](items),) if items else ()
    return BUILTINS[fold.name.lower()](items)


def folded(fold: Fold, total: Any) -> object:
    if fold not in (Fold.MAX, Fold.MIN) or is_unknown(total):
        return total
    return BUILTINS[fold.name.lower()](total)
