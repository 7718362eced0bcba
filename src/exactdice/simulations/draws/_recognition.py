"""Which real objects are random generators, or functions of one."""

import random
import sys
from collections.abc import Hashable
from typing import Any

from exactdice.simulations.draws._dealers import Dealer
from exactdice.simulations.draws._numpy_draws import GENERATOR, NUMPY_RANDOM, RANDOM_STATE
from exactdice.simulations.draws._standard_draws import INSTANCE, RANDOM, SECRETS

MODULES = {"random": RANDOM, "secrets": SECRETS, "numpy.random": NUMPY_RANDOM}


def _dealer(value: object) -> Dealer | None:
    kind = type(value)
    if kind is random.Random or kind is random.SystemRandom:
        return RANDOM if value is random.random.__self__ else INSTANCE  # type: ignore[attr-defined]
    if kind.__module__.startswith("numpy.random"):
        if value is sys.modules["numpy.random"].random.__self__:
            return NUMPY_RANDOM
        return {"Generator": GENERATOR, "RandomState": RANDOM_STATE}.get(kind.__name__)
    return None


def modelled(value: object) -> object:
    """What stands for a generator, a method of one or a function of its module. Otherwise None."""
    if (dealer := _dealer(value)) is not None or not callable(value):
        return dealer
    if not type(value).__module__.startswith(("builtins", "_cython")) and not isinstance(
        value, type
    ):
        return None
    dealer, name = _dealer(getattr(value, "__self__", None)), getattr(value, "__name__", "")
    if dealer is None and not hasattr(value, "__func__"):
        module = ".".join(str(getattr(value, "__module__", "")).split(".")[:2])
        if module in MODULES and getattr(sys.modules.get(module), name, None) is value:
            dealer = MODULES[module]
    return None if dealer is None else getattr(dealer, name, None)


def stream_of(value: Any) -> Hashable:
    """The state of a generator that has one, so that two with the same stream can be found."""
    if type(value) is random.Random:
        return value.getstate()
    if _dealer(value) is None or type(value) is random.SystemRandom:
        return None
    state = (
        value.get_state(legacy=False) if hasattr(value, "get_state") else value.bit_generator.state
    )
    return tuple(x.tobytes() if hasattr(x, "tobytes") else x for x in state["state"].values())


def global_streams() -> list[Hashable]:
    """Those of the real global generators, which no run may move."""
    modules = [sys.modules[name] for name in ("random", "numpy.random") if name in sys.modules]
    return [stream_of(module.random.__self__) for module in modules]
