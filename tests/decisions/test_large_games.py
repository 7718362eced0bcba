"""Bounds, lazy exact values and traps, on games that no search through every policy could check."""

from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from functools import partial
from random import Random

import pytest
import sympy

from exactdice import (
    Die,
    End,
    Game,
    InputError,
    Maximize,
    Minimize,
    NonTerminatingError,
    Step,
    d,
    limits,
)
from exactdice.decisions import _exact_values, _solution, _value_bounds

START = (0, 0, 0, True)


@pytest.fixture(autouse=True)
def every_game_is_large(monkeypatch):
    monkeypatch.setattr(_solution, "_WORTH_BOUNDS", 0)


def pig(goal, state, prize=1, extra=None):
    ours, theirs, turn, first = state
    if ours + turn >= goal:
        return End(prize * first)
    bust = (theirs, ours, 0, not first)
    moves = {"roll": d(3).map(lambda f: bust if f == 1 else (ours, theirs, turn + f, first))}
    if turn:
        moves["hold"] = (theirs, ours + turn, 0, not first)
    if extra:
        moves["extra"] = extra(state)
    return Maximize(moves) if first else Minimize(moves)


def game_of(**rules):
    return Game(next(iter(rules)), rules.__getitem__)


def assert_meets_its_equations(game, rules):
    def worth(to):
        if isinstance(to, Die):
            return sum(chance * worth(face) for face, chance in to.items())
        return to.reward + worth(to.state) if isinstance(to, Step) else game.value(to)

    for state in game._model.explore().states[1:]:
        if not isinstance(state, End) and not isinstance(choice := rules(state), End):
            worths = {name: worth(to) for name, to in choice.moves.items()}
            best = (max if isinstance(choice, Maximize) else min)(worths.values())
            assert game.value(state) == best
            assert game.best_moves(state) == tuple(n for n, w in worths.items() if w == best)


@pytest.fixture
def exact_nodes():
    return lambda game: len(game._solved()._values.ratios)


@pytest.mark.parametrize("long", [0, _exact_values._LONG_BITS])
def test_only_what_good_play_reaches_is_solved_exactly(long, exact_nodes, monkeypatch):
    monkeypatch.setattr(_exact_values, "_LONG_BITS", long)
    game = Game(START, rules := partial(pig, 11))
    bounds, policy = game.value_bounds(digits=200), game.policy()
    assert exact_nodes(game) == 0
    assert game.value() in bounds
    assert 0 < bounds.width < Fraction(1, 10**200)
    assert exact_nodes(game) < len(game._model.states) / 2
    assert set(policy) == set(game.chain().visits())
    assert_meets_its_equations(game, rules)


@pytest.mark.parametrize("prize", [10**400, Fraction(1, 10**400)], ids=["vast", "tiny"])
def test_payoffs_past_the_range_of_floats(prize, exact_nodes):
    plain, game = Game(START, partial(pig, 8)), Game(START, partial(pig, 8, prize=prize))
    assert game.policy() == plain.policy()
    assert exact_nodes(game) == 0
    assert plain.value() * prize in game.value_bounds()
    assert game.value() == plain.value() * prize


@pytest.mark.parametrize("sign", [-1, 0, 1])
def test_a_near_tie_deep_in_a_large_game(sign):
    """A sure payoff is offered that is a hair from what the position is worth."""
    plain, where, hair = Game(START, partial(pig, 8)), (2, 0, 2, True), Fraction(sign, 10**60)
    offer = End(plain.value(where) + hair)
    game = Game(START, partial(pig, 8, extra=lambda s: offer if s == where else End(2 - 3 * s[3])))
    usual = plain.best_moves(where)
    assert game.best_moves(where) == {-1: usual, 0: (*usual, "extra"), 1: ("extra",)}[sign]
    assert game.value(where) == plain.value(where) + max(hair, 0)


@pytest.mark.parametrize("odds", [10**5, 10**9, 10**30, 10**400], ids=[5, 9, 30, 400])
def test_a_loop_that_is_almost_endless(odds):
    """One step changes the value by next to nothing, and yet waiting is far better."""
    wait = Die({"b": odds, End(2): 1})
    game = game_of(a=Maximize({"leave": End(1), "wait": wait}), b=Step("a", Fraction(1, odds)))
    assert 3 in game.value_bounds()
    assert (game.value(), game.best_moves()) == (3, ("wait",))


@pytest.mark.parametrize("leak", [3, 300])
def test_a_loop_with_many_cycles(leak, monkeypatch):
    """Sweeps settle it if play soon ends. Otherwise they give up, and it is solved exactly."""
    random, size, settled = Random(leak), 90, []
    moves = [
        {
            n: Die(
                {
                    **dict.fromkeys(random.sample(range(size), 3), leak // 3),
                    End(random.randrange(9)): 3,
                }
            )
            for n in "ab"
        }
        for _ in range(size)
    ]
    settle = _value_bounds.ValueBounds.settle_loop
    monkeypatch.setattr(
        _value_bounds.ValueBounds,
        "settle_loop",
        lambda *a: settled.append(settle(*a)) or settled[-1],
    )
    game = Game(0, rules := lambda n: (Maximize if n % 2 else Minimize)(moves[n]))
    assert game.value_bounds(digits=9).low <= game.value() <= game.value_bounds(digits=9).high
    assert settled == [leak == 3]
    assert_meets_its_equations(game, rules)


def test_bounds_are_relative_even_where_payoffs_cancel():
    tiny = Fraction(1, 10**500)
    for value in (0, tiny, -tiny):
        game = game_of(a=Die(["a", End(7 + value), End(-7 + value)]))
        bounds = game.value_bounds(digits=10)
        assert value in bounds
        assert bounds.width * 10**10 <= abs(value)
    assert Fraction(1, 3) in game.value_bounds(End(Fraction(1, 3)))
    with pytest.raises(InputError, match="digits"):
        game.value_bounds(digits=0)
    with pytest.raises(InputError, match="subs"):
        game_of(a=End(sympy.Symbol("x"))).value_bounds()


@pytest.mark.parametrize(
    ("owner", "stage"),
    [(_value_bounds.ValueBounds, "settle_loop"), (_exact_values.ExactValues, "_record")],
)
def test_an_interrupt_in_any_stage_leaves_the_game_usable(owner, stage, monkeypatch):
    expected, real, calls = Game(START, partial(pig, 13)).value(), getattr(owner, stage), []

    def interrupted(*arguments):
        calls.append(None)
        if len(calls) == 2:
            raise KeyboardInterrupt
        return real(*arguments)

    monkeypatch.setattr(owner, stage, interrupted)
    game = Game(START, partial(pig, 13))
    with pytest.raises(KeyboardInterrupt):
        game.value()
    assert game.value() == expected


def test_threads_may_share_a_game():
    alone, shared = (Game(START, partial(pig, 7)) for _ in range(2))
    states = alone._model.explore().states[1:]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(shared.value, states)) == list(map(alone.value, states))


def test_each_stage_shows_its_progress(capsys):
    with limits(states=10**4):
        Game(START, partial(pig, 6), progress=True).value()
    shown = capsys.readouterr().err
    assert all(f"{stage}: 100%" in shown for stage in ("exploring", "(bounds)", "(exact)"))


@pytest.mark.parametrize(
    ("trap", "worth"),
    [
        ({"pit": "pit"}, 0),
        ({"pit": Step("ring", -2), "ring": Die(["ring", "round"]), "round": "ring"}, -2),
        ({"pit": Step("pit", -1)}, -sympy.oo),
        ({"pit": Die(["ring", End(100)]), "ring": Step("ring", -1)}, -sympy.oo),
        ({"pit": Minimize({"wait": "pit", "back": "a"})}, 0),
        ({"pit": Minimize({"earn": Step("pit", -1), "back": "a"})}, -sympy.oo),
        ({"pit": Maximize({"wait": "pit", "quit": End(-1)})}, 0),
        ({"pit": Die([Step("pit", 2), Step("pit", -3)])}, -sympy.oo),
    ],
)
def test_a_trap_that_good_play_avoids(trap, worth):
    game = game_of(a=Maximize({"in": "pit", "on": Die(["a", End(5)])}), **trap)
    assert game.value() == game.chain().rewards().mean() == 5
    assert 5 in game.value_bounds()
    assert (game.policy(), game.move_values()) == ({"a": ("on",)}, {"in": worth, "on": 5})
    for question in (game.value, game.value_bounds, game.best_moves):
        with pytest.raises(NonTerminatingError, match="for ever"):
            question("pit")


@pytest.mark.parametrize(
    "trap",
    [
        {"pit": Step("ring", 6), "ring": "ring"},
        {"pit": Step("pit", Fraction(1, 10**60))},
        {"pit": Step("ring", 9), "ring": Step("pit", -9)},
        {"pit": Die(["up", "down"]), "up": Step("up", 1), "down": Step("down", -2)},
    ],
)
def test_a_trap_that_is_better_or_has_no_worth_is_refused(trap):
    game = game_of(a=Maximize({"in": "pit", "out": End(5)}), **trap)
    for question in (game.value, game.value_bounds, game.best_moves, game.policy, game.chain):
        with pytest.raises(NonTerminatingError, match=r"'pit'|'ring'|'up'|'down'"):
            question()


def test_a_tie_with_a_trap_is_played_to_the_end():
    game = game_of(a=Maximize({"in": "pit", "out": End(0)}), pit=Maximize({"wait": "pit"}))
    assert (game.value(), game.policy()) == (0, {"a": ("in", "out")})
    assert game.chain().visits() == {"a": 1}


def test_traps_all_through_a_large_game_cost_no_exact_work(exact_nodes):
    def rules(state):
        if isinstance(state, int):
            return Step(state, state)
        return pig(8, state, extra=lambda s: Die([START, -1 if s[3] else 1]))

    game = Game(START, rules)
    assert game.policy() == Game(START, partial(pig, 8)).policy()
    assert exact_nodes(game) == 0


def test_a_trap_beside_symbols():
    p = sympy.Symbol("p")
    slow = Die({Step("try", 1): 1 - p, Step(End(0), 1): p})
    game = game_of(a=Minimize({"in": "pit", "on": "try"}), pit=Step("pit", 1), **{"try": slow})
    assert (game.value(), game.best_moves()) == (1 / p, ("on",))
