"""A lazy object's function sees what it reads as it was when the object was made."""

import dataclasses
import functools
import pickle
import sys
import threading
import types
from collections import Counter, defaultdict, deque
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

import numpy as np
import pandas as pd
import pytest

from exactdice import Chain, Die, End, Game, InputError, Maximize, d

MEANS = {4: Fraction(5, 4), 6: Fraction(7, 6), 8: Fraction(9, 8)}
STEP = "None if s >= 2 else s + d({})"
# Each is run in a loop over k, and leaves a step that rolls a die of k sides.
STEPS = {
    "a lambda": f"step = lambda s: {STEP.format('k')}",
    "a helper": f"sides = lambda: k\nstep = lambda s: {STEP.format('sides()')}",
    "a partial": f"step = functools.partial(lambda _, s: {STEP.format('k')}, 0)",
    "a cache": f"step = functools.cache(lambda s: {STEP.format('k')})",
    "a comprehension": f"step = lambda s: {STEP.format('[k for _ in [0]][0]')}",
    "a method": f"class A:\n def step(self, s): return {STEP.format('self.sides')}\n"
    " @property\n def sides(self): return k\nstep = A().step",
    "super": f"class A:\n def sides(self): return k - 1\n"
    "class B(A):\n __slots__ = ()\n def sides(self): return super().sides() + 1\n"
    f" def __call__(self, s): return {STEP.format('self.sides()')}\nstep = B()",
    "a table": f"table = {{0: [lambda: k]}}\nstep = lambda s: {STEP.format('table[0][0]()')}",
    "another module": f"config.sides = k\nstep = lambda s: {STEP.format('config.sides')}",
    "a dict": f"box['k'] = k\nstep = lambda s: {STEP.format('box.get(chr(107))')}",
    "a method of a dict": "moves.update({0: d(k), 1: 1 + d(k)})\nstep = moves.get",
    "a default": f"box['k'] = k\nstep = lambda s, own=box: {STEP.format('own[chr(107)]')}",
    "a nested list": f"rows[0][0] = k\nstep = lambda s: {STEP.format('rows[0][0]')}",
    "a set": f"faces.update(range(k))\nstep = lambda s: {STEP.format('len(faces)')}",
    "a Counter": f"counts[0] = k\nstep = lambda s: {STEP.format('counts[0] + counts[1]')}",
    "a defaultdict": "lists[0][:] = [k]\n"
    f"step = lambda s: {STEP.format('sum(lists[0] + lists[s + 1])')}",
    "a deque": f"queue.append(k)\nstep = lambda s: {STEP.format('queue[0]')}",
    "an array": f"array[0] = k\nstep = lambda s: {STEP.format('array[0]')}",
    "a data frame": f"frame.loc[0, 'k'] = k\nstep = lambda s: {STEP.format('frame.k[0]')}",
    "a namespace": f"space.k = k\nstep = lambda s: {STEP.format('space.k')}",
    "a dataclass": f"rules.sides = k\nstep = lambda s: {STEP.format('rules.sides')}",
    "a class": f"Options.sides = k\nstep = lambda s: {STEP.format('Options.sides')}",
    "a class's default": "if k > 4: options.sides = k\n"
    f"step = lambda s: {STEP.format('options.sides')}",
    "a memo": f"step = lambda s: memo.setdefault((s, k), {STEP.format('k')})",
    "a counter": f"def step(s):\n global calls\n calls += 1\n return {STEP.format('k')}",
    "a later helper": f"step = lambda s: {STEP.format('later()')}",
}


@dataclass
class Rules:
    sides: int = 0


def script():
    class Options:
        sides = 4

    return {
        "__name__": "script",
        "d": d,
        "functools": functools,
        "config": types.ModuleType("config"),
        "calls": 0,
        "box": {},
        "moves": {},
        "memo": {},
        "rows": [[0]],
        "faces": set(),
        "counts": Counter(),
        "lists": defaultdict(list),
        "queue": deque(maxlen=1),
        "array": np.zeros(2, int),
        "frame": pd.DataFrame({"k": [0]}),
        "space": types.SimpleNamespace(),
        "rules": Rules(),
        "Options": Options,
        "options": Options(),
    }


def as_game(step):
    return Game(0, lambda s: End(s) if step(s) is None else step(s))


QUESTIONS = {
    "steps": (lambda step: Chain(0, step), lambda chain: chain.steps().mean()),
    "after": (
        lambda step: Chain(0, step),
        lambda chain: 2 - chain.after(1).cdf(9) + chain.after(1).prob(1),
    ),
    "max_steps": (lambda step: Chain(0, step, max_steps=5), lambda chain: chain.steps().mean()),
    "a game": (as_game, lambda game: game.chain().steps().mean()),
}


@pytest.mark.parametrize(("make", "ask"), QUESTIONS.values(), ids=QUESTIONS)
@pytest.mark.parametrize("source", STEPS.values(), ids=STEPS)
def test_objects_made_in_a_loop_each_keep_their_own_values(source, make, ask):
    variables, made = script(), {}
    for k in MEANS:
        variables["k"] = k
        exec(source, variables)
        made[k] = make(variables["step"])
    exec("later = lambda: k", variables)
    assert {k: ask(made[k]) for k in (6, 8, 4)} == MEANS
    assert variables["k"] == 8


def test_a_closure_in_a_comprehension():
    chains = {k: Chain(0, lambda s: None if s >= 2 else s + d(k)) for k in MEANS}  # noqa: B023
    assert {k: chain.steps().mean() for k, chain in chains.items()} == MEANS


def test_a_policy_is_bound_when_it_is_given():
    game = Game(d(6), lambda face: Maximize({"keep": End(face), "swap": d(6).map(End)}))
    chains = [game.chain(lambda face: "keep" if face >= k else "swap") for k in (1, 4)]  # noqa: B023
    assert [chain.rewards().mean() for chain in chains] == [Fraction(7, 2), Fraction(17, 4)]


def test_an_object_that_changes_after_steps():
    rules = {"p": Fraction(1, 2)}

    def step(n):
        return Die({n + 1: rules["p"], n - 1: 1 - rules["p"]}) if 0 < n < 1500 else None

    steps = Chain(5, step).steps()
    rules["p"] = Fraction(2, 3)
    assert steps.mean() == 5 * 1495


def test_a_name_is_read_when_it_is_first_needed():
    variables = {"__name__": "script", "d": d, "k": 2}
    chain = Chain(0, eval("lambda s: s + d(k) if s < 3 else ending(s)", variables))
    variables["k"] = 9
    assert chain.after(1) == d(2)
    variables["ending"] = lambda s: None
    assert chain.absorption().outcomes() == [3, 4]


def test_a_memo_is_the_users_own_and_may_be_shared():
    class Walk:
        def __init__(self):
            self.memo = {}

        def step(self, n):
            return self.memo.setdefault(n, Die([n - 1, n + 1]) if 0 < n < 9 else None)

    walk = Walk()
    chains = [Chain(start, walk.step) for start in (1, 2, 3)]
    assert [chain.steps().mean() for chain in chains] == [8, 14, 18]
    assert len(walk.memo) == 10


def test_a_state_that_has_changed_is_refused_by_name():
    class Square:
        following = None

    home, away = Square(), Square()
    away.following = home
    chain = Chain("start", lambda s: away if s == "start" else s.following)
    away.following = None
    with pytest.raises(InputError, match=r"`away` has changed"):
        chain.absorption()


def test_states_of_a_class_whose_other_methods_read_a_changed_variable():
    class State(NamedTuple):
        total: int

        def shown(self):
            return k

    chains = {}
    for k in MEANS:
        chains[k] = Chain(State(0), lambda s: None if s.total >= 2 else (s.total + d(k)).map(State))  # noqa: B023
    assert {k: chain.steps().mean() for k, chain in chains.items()} == MEANS


def test_a_variable_that_another_thread_binds_meanwhile_is_refused():
    sides, asked, bound = 4, threading.Event(), threading.Event()

    def rebind():
        nonlocal sides
        asked.wait()
        sides = 6
        bound.set()

    (other := threading.Thread(target=rebind)).start()
    chain = Chain(0, lambda s: asked.set() or (bound.wait() and (None if s else d(sides))))
    with pytest.raises(InputError, match="`sides` was bound again"):
        chain.absorption()
    other.join()


def test_a_pickle_carries_the_globals_that_were_read(monkeypatch):
    module = types.ModuleType("pickled_rules")
    monkeypatch.setitem(sys.modules, module.__name__, module)
    exec(
        f"from exactdice import d\nbox = [0]\ndef step(s): return {STEP.format('k + box[0]')}",
        vars(module),
    )
    chains, pickles = {}, {}
    for k in MEANS:
        module.k, module.box[0] = k - k // 2, k // 2
        chains[k] = Chain(0, module.step)
        pickles[k] = pickle.dumps(chains[k])
    for saved in (pickles, {k: pickle.dumps(chain) for k, chain in chains.items()}):
        assert {k: pickle.loads(data).steps().mean() for k, data in saved.items()} == MEANS


class Base:
    sides = 6

    def step(self, n):
        return None if n >= 2 else n + d(self.sides)


def test_an_attribute_that_is_added_later_does_not_leak_in():
    class House(Base):
        pass

    game, other = Base(), Base()
    chains = [
        Chain(0, lambda n: None if n >= 2 else n + d(House.sides)),
        Chain(0, lambda n: None if n >= 2 else n + d(getattr(game, "faces", 6))),
        Chain(0, lambda n: None if n >= 2 else n + d(4 if hasattr(game, "faces") else 6)),
        Chain(0, lambda n: other.step(n)),
    ]
    House.sides, game.faces, other.step = 4, 4, lambda n: None
    assert [chain.steps().mean() for chain in chains] == [Fraction(7, 6)] * 4


def test_eval_sees_the_globals_as_they_were():
    scope = {"Chain": Chain, "d": d, "chains": []}
    loop = "for k in 4, 6: chains += [Chain(0, lambda s: None if s > 1 else s + eval('d(k)'))]"
    exec(loop, scope)
    assert [x.steps().mean() for x in scope["chains"]] == [Fraction(5, 4), Fraction(7, 6)]


SETTINGS, MOVES = Base(), {}


def by_settings(n):
    return None if n >= 2 else n + d(SETTINGS.sides)


def by_class(n):
    return None if n >= 2 else n + d(Base.sides)


@pytest.mark.parametrize(("step", "owner"), [(by_settings, SETTINGS), (by_class, Base)])
def test_a_pickle_carries_the_settings(step, owner, monkeypatch):
    monkeypatch.setattr(owner, "sides", 4)
    pickled = pickle.dumps(Chain(0, step))
    monkeypatch.setattr(owner, "sides", 8)
    assert pickle.loads(pickled).steps().mean() == Fraction(5, 4)


@dataclasses.dataclass(frozen=True)
class Square:
    n: int

    def step(self):
        if self not in MOVES:
            MOVES[self] = None if self.n >= 2 else d(4).map(lambda k: Square(self.n + k))
        return MOVES[self]


def test_states_of_two_chains_may_share_a_memo():
    chains = [Chain(Square(n), lambda s: s.step()) for n in (0, 1)]
    assert [chain.steps().mean() for chain in chains] == [Fraction(5, 4), 1]
