"""Transforms from a model to a model. Each explores the old one only as far as the new one goes."""

from collections.abc import Mapping
from typing import Any

from exactdice.arithmetic import Substitution, is_formula
from exactdice.dice import Die, EndlessError, Weights, symbols_in
from exactdice.errors import InputError
from exactdice.models._conditioning import Conditioned, ancestors, given_end
from exactdice.models._model import Model
from exactdice.models._steps import Reward, Transitions, read_reward


def with_step_limit(chain: Model, most: int) -> Model:
    """The chain that ends with its `most`-th step. Its states are (node, steps taken).

    >>> with_step_limit(Model("a", lambda state: state + "a"), 2).explore().labels()
    [None, 'a', 'aa', 'aaa']
    """

    def stamped(move: int, time: int) -> Transitions:
        edges, total, ring, instant = chain.transitions(move)
        time += not instant
        return Transitions([((node, time), w, r) for node, w, r in edges], total, ring, instant)

    def rule(state: tuple[int, int]) -> Transitions | None:
        node, time = state
        return stamped(moves[0], time) if time < most and (moves := chain.moves(node)) else None

    start = stamped(chain.moves(0)[0], 0)
    return Model(
        start, rule, label=lambda state: chain.label(state[0]), base=chain, progress=chain.progress
    )


def with_values(chain: Model, values: Mapping[Any, Any], *, rewards: bool) -> Model:
    """The explored chain with values for its symbols. Without `rewards` it earns nothing."""
    if isinstance(chain, Conditioned):
        base = with_values(chain.base, values, rewards=rewards).explore()
        if not (kept := [base.nodes[end] for end in chain.kept if end in base.nodes]):
            raise InputError("with these values the condition never holds", remedy="choose others")
        if chain.must_end:
            _require_ending(base)
        return given_end(base, kept, must_end=chain.must_end)
    earned = (reward for row in chain.rewards.values() for reward in row) if rewards else ()
    ring = chain.ring()
    change = Substitution(values, ring, list(symbols_in(earned)))

    def reward_now(reward: Reward) -> Reward:
        if isinstance(reward, Die):
            return read_reward(reward.subs(values))
        if isinstance(reward, tuple):  # Several counts at once.
            return tuple(map(reward_now, reward))
        return read_reward(change.formula(reward) if is_formula(reward) else reward)

    def rule(node: int) -> Transitions | None:
        if not (moves := chain.moves(node)):
            return None
        edges, total, own, instant = chain.transitions(moves[0])
        before = [total, *(weight for _, weight, _ in edges)]
        total, *weights = change.weights([ring.lift(weight, own) for weight in before])
        if not (total and any(weights)):
            raise EndlessError("these values leave a step with no outcome", remedy="choose others")
        left = Weights({i: w for i, w in enumerate(weights) if w}, total, change.ring)
        shares, total, _ = left.in_lowest_terms()
        edges = [
            (edges[i][0], weight, reward_now(edges[i][2]) if rewards else 0)
            for i, weight in shares.items()
        ]
        return Transitions(edges, total, change.ring, instant)

    return Model(rule(0), rule, label=chain.label)


def _require_ending(chain: Model) -> None:
    """Refuse the values that gave this chain, if it may never end."""
    ends = [node for node in range(len(chain.explore().states)) if not chain.moves(node)]
    if len(ancestors(chain, ends)) < len(chain.states):
        raise EndlessError("with these values the chain may never end", remedy="choose others")
