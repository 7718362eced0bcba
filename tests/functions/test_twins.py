"""Equal values of different kinds are merged only where nothing tells them apart."""

import enum
import pickle
from collections import namedtuple
from dataclasses import dataclass
from enum import IntEnum, StrEnum
from fractions import Fraction

import pytest

from exactdice import (
    Chain,
    Deck,
    Die,
    End,
    Game,
    InputError,
    Maximize,
    Pool,
    Step,
    apply,
    d,
    explode,
    fold,
    joint,
)

Mine, Yours = namedtuple("Mine", "n"), namedtuple("Yours", "n")
Red, Blue = IntEnum("Red", "ONE"), IntEnum("Blue", "ONE")
Side = StrEnum("Side", "HEADS")


@dataclass(frozen=True)
class Box:
    held: object


PAIRS = [
    (0, False),
    (True, 1),
    (Mine(0), Yours(0)),
    ((0,), Mine(0)),
    (Red.ONE, Blue.ONE),
    ("heads", Side.HEADS),
    ((3, (True, "a")), (3, (1, "a"))),
    (frozenset([True]), frozenset([1])),
    (Box(Mine(0)), Box(Yours(0))),
]


def chain(a, b, f, move=lambda die: die, **options):
    """From `a` to `b` and then on, with `f` of each on the way."""

    def step(state):
        if type(state) is str and state.startswith("end"):
            return None
        return move(Die([b, f"end {f(state)}"]))

    return Chain(a, step, **options)


def game(a, b, f):
    return Game(a, lambda s: Maximize({"stop": End(len(str(f(s)))), f(s): Die([b, End(0)])}))


def policy(a, b, f):
    played = Game(a, lambda s: Maximize({f(a): Die([b, End(0)]), "other": End(1)}))
    return played.chain(lambda s: f(a) if f(s) == f(a) else "other").absorption()


def ending(a, b):
    return Chain("start", lambda s: d(2).map({1: a, 2: b}.get) if s == "start" else None)


# Each gives two equal values to a function `f`.
USES = {
    "step": lambda a, b, f: chain(a, b, f).absorption(),
    "after": lambda a, b, f: chain(a, b, f).after(3),
    "max_steps": lambda a, b, f: chain(a, b, f, max_steps=3).absorption(),
    "Step": lambda a, b, f: chain(a, b, f, lambda die: die.map(Step)).absorption(),
    "Step to a die": lambda a, b, f: chain(a, b, f, Step).absorption(),
    "start": lambda a, b, f: chain(Die([a, b]), a, f).absorption(),
    "rules": lambda a, b, f: game(a, b, f).value(),
    "policy": policy,
    "ending": lambda a, b, f: ending(a, b).prob(lambda s: f(s) == f(a)),
    "absorption": lambda a, b, f: ending(a, b).absorption().map(f),
    "map": lambda a, b, f: Die([a, b, a]).map(f),
    "map twice": lambda a, b, f: Die([a, b]).map(lambda x: (x,)).map(lambda x: f(x[0])),
    "mixture": lambda a, b, f: Die([Die([a, "c"]), Die([b])]).map(f),
    "pairs": lambda a, b, f: Die.from_pairs([(a, 2), (b, 2)]).map(f),
    "given": lambda a, b, f: Die([a, b, None]).given(lambda x: x is not None).map(f),
    "reroll": lambda a, b, f: Die([a, b, None]).reroll([None], times=None).map(f),
    "pickle": lambda a, b, f: pickle.loads(pickle.dumps(Die([0, False]))).map(f),
    "prob": lambda a, b, f: Die([a, b]).prob(lambda x: f(x) == f(a)),
    "apply": lambda a, b, f: apply(lambda n, x: (n, f(x)), d(2), Die([a, b])),
    "joint": lambda a, b, f: joint(d(2), Die([a, b])).marginal(1).map(f),
    "score": lambda a, b, f: explode(Die([a, b, None]), on=[None], score=lambda x: f(x) == f(a)),
    "count": lambda a, b, f: Pool([Die([a]), Die([b])]).count(lambda x: f(x) == f(a)),
    "cards": lambda a, b, f: Deck([a, b]).deal(1).count(lambda x: f(x) == f(a)),
    "rule": lambda a, b, f: Pool(Die([a, b]), 2).map(lambda r: f(r[0])),
}


@pytest.mark.parametrize("use", USES.values(), ids=USES)
@pytest.mark.parametrize(("a", "b"), PAIRS, ids=repr)
def test_twins_that_are_told_apart_are_refused(use, a, b):
    with pytest.raises(InputError, match="are equal in Python"):
        use(a, b, repr)


@pytest.mark.parametrize("name", [name for name in USES if name != "rule"])
@pytest.mark.parametrize(("a", "b"), PAIRS, ids=repr)
def test_twins_that_are_treated_alike_merge(name, a, b):
    assert USES[name](a, b, hash) == USES[name](a, a, hash)


def test_craps_with_zero_and_false():
    def craps(state):
        if isinstance(state, bool):
            return None
        if state == 0:
            return d(6, count=2).map(lambda n: n in (7, 11) if n in (2, 3, 7, 11, 12) else n)
        return d(6, count=2).map(lambda n: n == state if n in (7, state) else state)

    with pytest.raises(InputError, match="0 and False are equal"):
        Chain(0, craps).prob(True)


def test_one_named_kind_is_not_found_for_another():
    ends = Chain("start", lambda s: Die([Mine(1), Yours(2)]) if s == "start" else None)
    for ask in (ends.prob, ends.absorption().prob, ends.absorption().eq):
        with pytest.raises(InputError, match=r"Yours\(n=2\) and Mine\(n=2\)"):
            ask(Mine(2))
    assert ends.prob(Mine(1)) == ends.prob((2,)) == Fraction(1, 2)


def test_a_fold_keeps_twins_apart():
    def step(state, face, count):
        if face == 1:
            return Mine(0) if count else Yours(0)
        return state if face == 2 else isinstance(state, Mine)

    assert fold(step, None, Pool(d(3), 2)).prob(True) == Fraction(5, 9)


def test_a_rule_that_only_adds_takes_truth_values_beside_numbers():
    assert Pool([d(2) > 1, d(2)]).map(lambda r: r.sum()) == (d(2) > 1) + d(2)


def test_separate_pools_may_have_equal_faces_of_different_kinds():
    attack, defence = enum.IntEnum("A", "MISS HIT"), enum.IntEnum("D", "BLANK BLOCK")
    ours, theirs = Pool(Die(list(attack)), 3), Pool(Die(list(defence)), 2)
    wounds = ours.map(lambda a, b: max(0, a.count(attack.HIT) - b.count(defence.BLOCK)), theirs)
    assert wounds.mean() == Fraction(23, 32)
    assert {type(x) for x in ours.map(lambda a, b: b[0], theirs).outcomes()} == {defence}
    with pytest.raises(InputError, match="equal in Python"):
        fold(lambda names, face, a, b: names + face.name * b, "", ours, theirs)
