from contextlib import nullcontext, suppress
from fractions import Fraction
from itertools import product
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from exactdice import Die, End, Game, Maximize, Minimize, NonTerminatingError, Step
from exactdice.decisions import _exact_values, _solution, _strategy_iteration, _value_bounds
from exactdice.kernels.graphs import _sweeps

# A game is a list of (sign, moves), and a move a list of equally likely (target, reward) pairs.
OVER = -1
NEARLY_ONE = 1 - Fraction(1, 10**30)
SLIGHT = Fraction(1, 10**20)


@st.composite
def games(draw, rewards, always_ends=False):
    size = draw(st.integers(1, 4))
    branch = st.tuples(st.integers(0, size - 1), rewards) | st.tuples(st.just(OVER), payoffs)
    move = st.lists(branch, min_size=1, max_size=3)
    moves = st.lists(move, min_size=1, max_size=3)
    game = [(draw(st.sampled_from([1, -1])), draw(moves)) for _ in range(size)]
    for state, (_, options) in enumerate(game):
        for option in options if always_ends else ():
            option.append((draw(st.integers(OVER, state - 1)), 0))
    return game


payoffs = st.integers(-3, 3)


def build(game, start="start"):
    def rules(state):
        if state == "start":
            return Die(range(len(game)))
        sign, moves = game[state]
        dice = [Die([End(r) if t == OVER else Step(t, r) for t, r in move]) for move in moves]
        return (Maximize if sign > 0 else Minimize)(dict(enumerate(dice)))

    return Game(start, rules)


def evaluate(game, policy, discount):
    """Each state's value by Gauss-Jordan elimination, or None if play may not end."""
    size = len(game)
    rows = [[Fraction(i == j) for j in range(size + 1)] for i in range(size)]
    for row, (_, moves), choice in zip(rows, game, policy, strict=True):
        for target, reward in moves[choice]:
            row[size] += Fraction(reward, len(moves[choice]))
            if target != OVER:
                row[target] -= Fraction(discount, len(moves[choice]))
    for i in range(size):
        if not rows[i][i]:
            return None
        rows[i] = [x / rows[i][i] for x in rows[i]]
        for j in set(range(size)) - {i}:
            rows[j] = [x - rows[j][i] * y for x, y in zip(rows[j], rows[i], strict=True)]
    return [row[size] for row in rows]


def policies(game):
    return product(*(range(len(moves)) for _, moves in game))


def minimax(game, discount=1):
    by_maximizer = {}
    for policy in policies(game):
        ours = tuple(choice for choice, (sign, _) in zip(policy, game, strict=True) if sign > 0)
        by_maximizer.setdefault(ours, []).append(evaluate(game, policy, discount))
    worst = [map(min, zip(*replies, strict=True)) for replies in by_maximizer.values()]
    return list(map(max, zip(*worst, strict=True)))


def worths(game, values, state):
    moves = game[state][1]
    return [Fraction(sum(r + [*values, 0][t] for t, r in m)) / len(m) for m in moves]


def methods():
    """Each way that a loop may be solved."""
    yield nullcontext()
    yield patch.multiple(_sweeps, _FEW_HEADS=0, _SWEEPS_BETWEEN_LOOKS=200)
    yield patch.object(_exact_values, "_LONG_BITS", 0)
    for rounds in (0, _strategy_iteration._JOINT_ROUNDS):
        with patch.object(_strategy_iteration, "_JOINT_ROUNDS", rounds):
            yield patch.object(
                _value_bounds.ValueBounds, "settle_loop", lambda self, members: False
            )


def assert_solved(game):
    values = minimax(game)
    for method in methods():
        with method:
            solved = build(game)
            for state, value in enumerate(values):
                bounds = solved.value_bounds(state, digits=12)
                assert value in bounds
                assert bounds.width * 10**12 <= abs(value)
            assert solved.value() == sum(values) / len(values)
            for state, value in enumerate(values):
                worth = worths(game, values, state)
                best = tuple(i for i, w in enumerate(worth) if w == value)
                assert (solved.best_moves(state), solved.value(state)) == (best, value)
                assert solved.move_values(state) == dict(enumerate(worth))
    assert solved.chain().rewards().mean() == solved.value()
    plain = build(game)  # A small game that is asked for no bounds makes none.
    assert (plain.value(), plain.policy()) == (solved.value(), solved.policy())


@settings(max_examples=60)
@given(games(st.fractions(-2, 2, max_denominator=3), always_ends=True))
def test_games_that_always_end(game):
    assert_solved(game)


@settings(max_examples=40)
@given(
    games(st.integers(0, 1), always_ends=True),
    st.sampled_from([1, 10**400, Fraction(1, 10**400)]),
    st.sampled_from([12, 17, 25, 60]),
    st.randoms(use_true_random=False),
)
def test_near_ties_at_any_scale(game, scale, places, random):
    """Each state's first move gets a twin, which is worth a hair more, or less, or the same."""
    for _, moves in game:
        hair = Fraction(random.randint(-1, 1), 10**places)
        moves[2:] = [[(target, reward + hair) for target, reward in moves[0]]]
        moves[:] = [[(target, reward * scale) for target, reward in move] for move in moves]
    assert_solved(game)


def can_end(game, state, values):
    """Whether some policy of moves that keep the values is sure to end from the state."""
    for policy in policies(game):
        after = [{t for t, _ in game[s][1][move]} for s, move in enumerate(policy)]
        reached, ending = {state}, {OVER}
        for _ in game:
            reached = reached.union(*(after[s] for s in reached - {OVER}))
            ending |= {s for s, targets in enumerate(after) if targets & ending}
        gaps = [worths(game, values, s)[policy[s]] - values[s] for s in reached - {OVER}]
        if reached <= ending and max(map(abs, gaps)) < SLIGHT:
            return True
    return False


@pytest.mark.parametrize("least, most", [(0, 0), (0, 1), (-1, 1)])
@settings(max_examples=100)
@given(st.data())
def test_games_that_may_go_on(least, most, data):
    """With a discount next to 1 every policy has a value, which tends to its total reward."""
    game = data.draw(games(st.integers(least, most)))
    solved, nearly = build(game), minimax(game, NEARLY_ONE)
    large = patch.object(_solution, "_WORTH_BOUNDS", 0)
    with large if data.draw(st.booleans()) else nullcontext(), suppress(NonTerminatingError):
        solved.value()
    for state in range(len(game)):
        ends = abs(nearly[state]) < 10**9 and can_end(game, state, nearly)
        try:
            value = solved.value(state)
        except NonTerminatingError:
            # Only rewards of both signs can leave a total undefined.
            assert not ends or least < 0
            continue
        assert ends
        assert abs(value - nearly[state]) < SLIGHT
        assert value in build(game).value_bounds(state)
        assert value == build(game, state).chain().rewards().mean()
        gaps = [abs(worth - value) for worth in worths(game, nearly, state)]
        assert solved.best_moves(state) == tuple(i for i, gap in enumerate(gaps) if gap < SLIGHT)


@settings(max_examples=60)
@given(games(st.integers(0, 1)))
def test_the_chain_takes_the_first_moves_that_end(game):
    solved = build(game)
    try:
        solved.value()
    except NonTerminatingError:
        assert any(evaluate(game, policy, 1) is None for policy in policies(game))
        return
    played = list(map(solved._optimal_play().get, range(len(game))))
    assert evaluate(game, played, 1) is not None
    for state, move in enumerate(played):
        for earlier in (other for other in solved.best_moves(state) if other < move):
            assert evaluate(game, [*played[:state], earlier, *played[state + 1 :]], 1) is None
