"""Programs that invite each way to have fewer states, and programs that nearly do.

`python tests/reducible.py COUNT [FIRST_SEED]` compares fresh ones with CPython.
"""

import random
import re
import sys
from collections import Counter
from contextlib import ExitStack, contextmanager
from textwrap import indent
from unittest.mock import patch

from fuzzing import verdict

from exactdice.simulations.core import Settings

HEAD = """\
import collections, itertools, math
from collections import Counter
calls, SHARED = 0, [0]
PACK = [(rank, suit) for rank in (1, 2, 3) for suit in "xyz"]
def d(n=3):
    return random.randint(1, n)
"""

# Each has the start of `play`, and rules. A capital letter in braces stands for a rule, and a rule
# after "|" is a near miss: it reads what the abstraction leaves out.
GAMES = {
    "lazy integers": {
        "start": "a, b = d(4), 0",
        "N": """a; b; d(4); d(); 2; ({N} + {N}); ({N} - {N}); ({N} * {N}); ({N} % 3); max({N}, 2)
            abs({N}); {{1: 5, 2: 5}}.get({N}, 0); [4, 4, 7][{N} % 3]; ({N} > 2); ({N} & 1)
            | (6 // ({N} - 2)); len(str({N})); [1, 2][{N}]; SHARED[0]; sum([a, b])""",
        "T": "{N} > {N}; {N} == 2; {N}; {N} in (1, 4); {N} not in {{2, 3}} | a is None",
        "B": "a = {N}; b += {N}; a, b = b, {N}; b = a | SHARED[0] = {N}",
        "R": "{N}; {T}",
    },
    "symmetry": {
        "start": """x, y, n = d(), d(), 0
seen, other, log, hand = set(), {d()}, [], [x]
counts, table, boxes = Counter(), {}, [0] * 4
full, left = dict.fromkeys(range(1, 4), 0), set(range(1, 4))""",
        "X": "x; y; d(); d(); hand[-1]; random.choice(hand) | 2; x + 1; d(2); min(x, y)",
        "H": """hand; [{X}, {X}]; [d() for _ in range(3)]; random.sample(range(1, 4), 2); log
            random.choices((3, 2, 1), k=2); log[-2:] | [1, x]
            random.choices([1, 2, 3], [1, 1, 2])""",
        "S": """seen; other; left; set({H}); ({S} & {S}); ({S} - {S}); {S}.union({H}); {{{X}, {X}}}
            {{v for v in hand}}; {S}.copy(); set(counts); set(range(1, 4)) | {{1, 2}}
            ({S} ^ {S})""",
        "C": "counts; Counter({H}); full; table",
        "N": """n; len({S}); len({C}); counts[{X}]; boxes[{X}]; table.get({X}, 0); {H}.count({X})
            max(boxes); min(full.values()); boxes.count(0); sum(v > 1 for v in {C}.values())
            max({C}.values(), default=0); sum(boxes); Counter({H} + [x]).most_common(1)[0][1]
            sum(f in seen for f in range(1, 4)); len([k for k, v in counts.items() if v > 1])
            max(hand.count(f) for f in (1, 2, 3)); sum(v == x for v in {H}); boxes[x - 1]
            | {X}; boxes[1]; counts[2]; boxes.index(max(boxes)); sum({S}); len(seen) * x
            next(iter(counts.values()), 0); table[{X}]""",
        "T": """{X} == {X}; {X} != {X}; {X} in {S}; {X} in {H}; {X} not in {C}; {N} > 1; {N} == 2
            {S} == {S}; {S} <= {S}; sorted({H}) == sorted({H}); all(boxes[1:]); 0 in boxes
            {H} == {H}
            all(counts[f] for f in range(1, 4)); any(v >= 2 for v in boxes); bool({S}); {X} == 0
            {S}.isdisjoint({H}); Counter({H}) == counts; isinstance({S}, set); type({X}) is int
            {X} in sorted({H}); tuple(sorted({H})) == tuple(sorted(hand))
            | {X} < {X}; {X} == 2; 3 in {S}; {X} == True; sorted({H}) == [1, 2]; {C} == {C}""",
        "B": """x = {X}; y = {X}; seen.add({X}); seen.add(d()); other = {S}; seen |= {S}; n += {N}
            seen.update({H}); left.discard({X}); log.append({X}); hand = {H} or [x]
            hand.append({X})
            counts[{X}] += 1; counts[d()] += 1; boxes[{X}] += 1; full[{X}] += 1; table[{X}] = n
            counts.update({H}); counts = Counter({H}); seen -= {S}; seen.clear(); print({X}, {S})
            x = Counter({H} + [y]).most_common(1)[0][0]; random.shuffle(hand)
            counts = counts.copy()
            x = max(counts, key=counts.get, default=y); boxes[x] = {T}
            for v in boxes:@  if v > 1:@    n = 7@    break; for v in {C}.values():@  n += v > 1
            for f in range(1, 4):@  if counts[f] > 1:@    return n; for v in {S}:@  n += v in other
            for v in {H}:@  if v in seen:@    seen.add(x)@    break
            | seen.add(1); boxes[0] += 1; counts[{X}] -= 1; table[{X}] = {X}; hand.sort()
            left.remove({X}); x = left.pop(); boxes = boxes[::-1]; SHARED[0] = x; del full[{X}]""",
        "R": "{N}; {T}; {N}; {T}; sorted({C}.values()) | {X}; boxes; sorted({S}); list({C})",
    },
    "deferred cells": {
        "start": "n, i = 0, 0\n{A}\nys = [1]",
        "A": """xs = [d(2) for _ in range(6)]; xs = [d(k) for k in (2, 3, 2, 1, 2)]
            xs = random.choices([1, 2], k=6); xs = tuple(d(2) for _ in range(6))
            xs = []@for _ in range(6):@  if d(2) == 1:@    xs.append(1)@  else:@    xs.append(2)
            xs = []@for k in range(6):@  v = d(2)@  xs.append(v + k % 2)
            | xs = random.sample([1, 1, 2, 2, 3], 5)
            xs = []@for _ in range(6):@  n = d(2)@  xs.append(n)
            xs = []@ys = xs@for _ in range(6):@  v = d(2)@  xs.append(v + len(ys) % 2)
            xs = [3]@for _ in range(5):@  v = d(2)@  xs.append(v)
            xs = []@for _ in range(5):@  xs.append(d(2))@  if n == 0:@    xs.append(1)@  n = 1""",
        "N": """xs[i]; xs[i - 1]; xs[i + 1]; sum(xs[i:i + 2]); xs[-1 - i]; len(xs); n; ys[0]
            | xs[0]; sum(xs); xs.count(1); max(xs); xs[2 * i % 5]; xs[i + 4]""",
        "T": """{N} == {N}; {N} < {N}; list(xs[i:i + 2]) == [1, 1]; all(v == 1 for v in xs[i:i + 3])
            any(a < b for a, b in zip(xs, xs[1:])); "12" in "".join([str(v) for v in xs])
            | 2 in xs; xs == ys; isinstance(xs, list)""",
        "B": """n += {N}; n = {N}; ys = xs[i:i + 2]; for i in range(4):@  n += {T}
            for i in range(4):@  if {T}:@    n += 1; for i in (3, 2, 1, 0):@  n += {N}
            for i in range(3):@  if {T}:@    break; for v in xs:@  n = n * v % 3
            | xs[i] = 2; ys = xs; ys = xs[:]; xs = xs[::-1]; xs += xs[:1]""",
        "R": "n; n; {N}; {T} | xs; ys",
    },
    "independent cells": {
        "start": "n, i = 0, 0\n{A}\nys = [1]",
        "A": "xs = [0] * 3; xs = [False] * 2; xs = [d(2) for _ in range(2)] | xs = [0, 1, 0]",
        "P": """xs[i] += d(2) == 1; xs[i] = xs[i] or d(2) > 1; xs[i] = d(2) + n
            if not xs[i]:@    xs[i] = d(2); v = d(2)@  xs[i] = max(xs[i], v)
            | xs[i] += i + d(2); xs[i] = xs[i - 1] + d(2); xs[i] = n = d(2); xs[i] = ys[0] + d(2)
            xs[i] = [d(2)][0] if xs[i] else 1@  i = 0; if d(2) > 1:@    del xs[i]""",
        "T": "sum(xs) > 1; xs[0] == xs[1]; all(xs)",
        "B": """for i in range(len(xs)):@  {P}; for i in range(len(xs)):@  {P}; n += sum(xs)
            xs = [v or d(2) > 1 for v in xs] | for i in range(2):@  {P}; ys = xs
            ys = xs[:]; n = i""",
        "R": "sum(xs); xs; {T} | (ys, xs); n",
    },
    "summaries": {
        "top": """def f(k, xs=()):
  global calls
  n = 0
  for _ in range(k):
    {E}
  return {V}
def g(k):
  return 0 if k < 1 else k + g(d(k) - 1) + {W}
""",
        "E": """n += d(2); n += d(2) == 1; n = max(n, d(2)); n += len(xs) + SHARED[0]; print(n)
            | calls += d(2); SHARED[0] = d(2); xs and xs.append(d(2)); n += 2 // (d(2) - 1)""",
        "V": "n; n > 1; (n, k); str(n); n / 10; n if n > 1 else n == 1 | [n]; xs; calls",
        "W": "0; g(k - 2); f(1) is None; calls",
        "start": "a, b, ys = 0, d(2), [1]",
        "N": "g(2); g(3); g(b); a; b; len(ys); calls; SHARED[0]; ({N} + {N}); len(str({F}))",
        "F": "f(2); f(b); f(1, ys); f(k=2); f(1, [b])",
        "T": "{F} == {F}; {N} > 3; {F} is ys",
        "B": """a += {N}; b = {N} % 3; ys.append(b); SHARED[0] += 1; ys = [{F} for _ in range(2)]
            try:@  a += len(str({F}))@except ZeroDivisionError:@  a = 9""",
        "R": "{N}; {T}; {F}; ys",
    },
    "projection": {
        "start": "n = 0\n{A}\nranks = suits = [0]",
        "A": """hand = random.sample(PACK, 3); hand = random.sample(PACK, 2)
            pack = PACK[:]@random.shuffle(pack)@hand = pack[:2] | hand = random.sample(PACK[1:], 3)
            hand = random.sample(PACK[:6] + PACK[:2], 3)""",
        "H": """[r for r, _ in hand]; [c[1] for c in hand]; ranks; suits; [c[0] for c in hand]
            [r % 2 for r, _ in hand]; [s for r, s in hand if r > 1]
            | [r + (s == "x") for r, s in hand]; [c[0] for c in hand[:2]]
            [r + d(2) for r, _ in hand]""",
        "N": """len(set({H})); len({{s for _, s in hand}}); max(Counter({H}).values(), default=0); n
            sum(r for r, _ in hand) | hand[0][0]; {H}.count("x"); len(set(zip(ranks, suits)))""",
        "T": "{N} == 1; {N} > {N}; sorted(Counter({H}).values()) == [1, 2] | (1, 'x') in hand",
        "B": """n += {N}; ranks = {H}; suits = {H}; n += d(2)
            for r, s in hand:@  if s == 'x':@    n += r; for c in hand:@  if c[0] > 2:@    return n
            | hand.reverse(); hand.append(PACK[0]); for r, s in hand:@  n += r / 2""",
        "R": "{N}; {T}; n; ({N}, {N}) | sorted({H}); ranks; hand",
    },
}
BLOCKS = [
    *("{B}", "{B}", "{B}", "{B}", "if {T}:\n{K}", "if {T}:\n  return {R}"),
    *("for _ in range(2):\n{K}", "if {T}:\n{K}\nelse:\n{K}"),
]


class _Rules:
    """`misses` is the chance of a near miss, at each rule."""

    def __init__(self, game, rng, misses, depth=0):
        self.game, self.rng, self.misses, self.depth = game, rng, misses, depth

    def __getitem__(self, name):
        if name == "K":
            return indent(self.block(2), "  ")
        plain, _, near = self.game[name].partition("| ")
        text = near if near and self.rng.random() >= 1 - self.misses else plain
        options = [x.strip() for x in re.split("[;\n]", text) if x.strip()]
        simple = [x for x in options if not re.search("{[A-Z]}", x)] if self.depth > 2 else ()
        return self.written(self.rng.choice(simple or options)).replace("@", "\n")

    def written(self, rule):
        return rule.format_map(_Rules(self.game, self.rng, self.misses, self.depth + 1))

    def block(self, most):
        rules = BLOCKS if self.depth < 2 else BLOCKS[:1]
        return "\n".join(
            self.written(self.rng.choice(rules)) for _ in range(self.rng.randint(1, most))
        )


def program(name, rng, misses):
    rules = _Rules(game := GAMES[name], rng, misses)
    start = game["start"].replace("{A}", rules["A"] if "A" in game else "")
    body = f"{start}\n{rules.block(3)}\nreturn {rules['R']}"
    return f"{HEAD}{rules.written(game.get('top', ''))}def play():\n{indent(body, '    ')}\n"


class _EveryFunction(set):
    def __contains__(self, key):
        return key[1] in ("f", "g")


@contextmanager
def eagerly():
    """What is otherwise kept for large games is used at once."""
    begin = Settings.__init__

    def awake(self, off=()):
        begin(self, off)
        self.repeated = _EveryFunction()

    with ExitStack() as stack:
        stack.enter_context(patch.object(Settings, "__init__", awake))
        for name, value in {
            "core._settings.ASLEEP": set(),
            "abstractions._pile_totals._MANY_HANDS": 0,
            "abstractions._tapes._FEWEST_CELLS": 2,
            "runtime._prelude._LONG_PILE": 1,
        }.items():
            stack.enter_context(patch(f"exactdice.simulations.{name}", value))
        yield


if __name__ == "__main__":
    totals, first = Counter(), int(sys.argv[2]) if sys.argv[2:] else 0
    for seed in range(first, first + int(sys.argv[1])):
        name = sys.argv[3] if sys.argv[3:] else [*GAMES, "symmetry"][seed % (len(GAMES) + 1)]
        source = program(name, random.Random(seed), seed % 7 % 3 / 10)
        with eagerly():
            word, reason = verdict(source, most=1500)
        totals[word] += 1
        if word in ("refused", "differed"):
            print(f"# {word} {seed}: {reason[:300]}\n{source.removeprefix(HEAD)}", flush=True)
    print(dict(totals))
