"""`transcript` on generated scripts: means against every run, and limits against an ideal one."""

import itertools
import random
from fractions import Fraction
from textwrap import indent

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from reducible import eagerly
from replaying import ScriptedArrays, defined, replayed

from exactdice import transcript
from exactdice.simulations import lines_of

HEAD = """\
import statistics
from collections import Counter, defaultdict
import numpy as np
class Book:
    def __init__(self): self.xs, self.ys = [], []
    def note(self, x, y): self.xs.append(x); self.ys += [y]
def trial():
    a, b = random.randint(1, 3), random.randint(1, 2)
    return {x}, {y}
def play():
    n = {n}
"""
RESULTS = ["a", "b", "a + b", "a * b", "a - 2 * b", "(a > b) * 1", "a % 2 * 3 + b", "a // b"]
# Each leaves the two results of every trial in `xs` and `ys`.
STORES = [
    "xs, ys = [], []\nfor _ in range(n):\n x, y = trial()\n xs.append(x)\n ys.append(y)",
    "xs, ys = [], []\nwhile len(xs) < n:\n x, y = trial()\n xs = xs + [x]\n ys.extend([y])",
    "xs, ys = [0] * n, np.zeros(n)\nfor i in range(n): xs[i], ys[i] = trial()",
    "xs, ys = zip(*[trial() for _ in range(n)])",
    "r = [trial() for _ in range(n)]\nxs, ys = [x for x, _ in r], [p[1] for p in r]",
    "r = np.array([trial() for _ in range(n)])\nxs, ys = r[:, 0], r.T[1]",
    "k, i = Book(), 0\nwhile i < n:\n k.note(*trial())\n i += 1\nxs, ys = k.xs, k.ys",
    "r = rng.integers(0, 6, size=n)\na, b = r // 2 + 1, r % 2 + 1\nxs, ys = {x}, {y}",
]
# Each leaves a figure in `f`.
TOTALS = [
    "f = sum(xs)",
    "f = statistics.fmean(ys)",
    "f = np.mean(xs) - np.sum(ys) / 4",
    "f = len([x for x in xs if x {test}])",
    "f = sum(x {test} for x in xs) / len(xs)",
    "f = sum(x * y for x, y in zip(xs, ys))",
    "f = list(xs).count({k})",
    "f = Counter(xs)[{k}]",
    "f = (np.array(xs) {test}).mean()",
    "f = np.count_nonzero((np.array(xs) {test}) | (np.array(ys) > 1))",
    "f = np.where(np.array(xs) {test}, ys, 0).sum()",
    "f = np.bincount(np.abs(xs), minlength=5)[{k}]",
    "f = 0\nfor i in range(n):\n if xs[i] {test}: f += ys[i]",
    "c = defaultdict(int)\nfor x in xs: c[x] += 1\nf = sum(k * v for k, v in c.items())",
]
LIMITS = [
    "f = sum(xs) / sum(abs(y) + 1 for y in ys)",
    "f = statistics.pvariance([int(x) for x in xs])",
    "f = np.std(ys)",
    "f = np.mean(xs) * np.mean(ys)",
    "m = sum(xs) / n\nf = sum((x - m) ** 2 for x in xs) / n",
    "f = sum(x * x for x in xs) / n - (sum(xs) / n) ** 2",
    "f = np.mean([y for x, y in zip(xs, ys) if x {test} or x == max(xs)])",
    "f = np.array(ys)[np.array(xs) >= np.mean(xs)].mean()",
    "f = np.percentile(xs, 30)",
    "f = sorted(ys)[int(0.9 * n)]",
    "f = max(xs) - min(ys)",
    "f = len(set(xs))",
    "v, c = np.unique(xs, return_counts=True)\nf = c[0] / c.sum()",
    "f = max(Counter(ys).values()) / n",
]
SCALES = ["f", "100 * f", "f / 3 + 1", "2 - f", "float(f)"]


@st.composite
def scripts(draw, summaries, n):
    x, y, store, summary, scale = (
        draw(st.sampled_from(x)) for x in (RESULTS, RESULTS, STORES, summaries, SCALES)
    )
    k = draw(st.integers(1, 3))
    test = draw(st.sampled_from([f"> {k}", f"== {k}", f"<= {k}", "% 2 == 0"]))
    body = indent(f"{store}\n{summary}\nreturn {scale}", "    ")
    return (HEAD + body).format(x=x, y=y, n=n, k=k, test=test)


def figure_of(source):
    ((figure,),) = (line.figures for line in lines_of(transcript(defined(source)["play"])))
    return figure


@settings(max_examples=60)
@given(scripts(TOTALS, 3))
def test_a_mean_is_that_over_every_sequence_of_draws(source):
    expected = sum(value * chance for value, chance in replayed(source).items())
    found = transcript(defined(source)["play"])
    (value,) = found.values or [Fraction(str(found))]  # No draw may matter.
    assert float(value) == pytest.approx(float(expected), abs=1e-9)
    assert "limit" not in str(found)


@settings(max_examples=25)
@given(scripts(TOTALS, 3))
def test_the_rules_for_large_games_change_no_figure(source):
    expected = str(transcript(defined(source)["play"]))
    with eagerly():
        assert str(transcript(defined(source)["play"])) == expected


class InTurn(random.Random):
    """Its draws make each of the six trials in turn."""

    def __init__(self):
        self.pairs = itertools.cycle(itertools.chain(*itertools.product(range(3), range(2))))
        self.sixes = itertools.cycle(range(6))

    def _randbelow(self, n):
        return next(self.sixes if n == 6 else self.pairs)


@settings(max_examples=60)
@given(scripts(LIMITS, 600))
def test_a_limit_is_the_figure_of_a_sample_with_the_exact_distribution(source):
    ideal = defined(source, random=InTurn(), rng=ScriptedArrays(InTurn()))
    with np.errstate(all="raise"):
        expected = ideal["play"]()
    kind, value, cause, _ = figure_of(source)
    if cause is None:
        assert (kind, float(value)) == ("limit", pytest.approx(float(expected), abs=1e-9))
    else:
        assert "same limit" in cause.reason
