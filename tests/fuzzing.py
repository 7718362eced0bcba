"""Random programs, and a comparison of `exact` with CPython on them.

`python tests/fuzzing.py COUNT [FIRST_SEED]` prints each program that differs, and the totals.
"""

import random
import re
import sys
from collections import Counter
from fractions import Fraction
from textwrap import indent

from replaying import TooMany, defined, replayed

from exactdice import ExactDiceError, exact, limits

HEAD = """\
import collections, contextlib, copy, dataclasses, enum, functools, heapq, itertools, math, operator
import statistics
from fractions import Fraction
import numpy as np
Pair = collections.namedtuple("Pair", "x y")
FIRST, SECOND, TABLE, LOG, calls = Pair(0, 1), Pair(0, 1), {1: "one", 2: "two"}, [], 0
class Side(enum.Enum):
    UP = 1
    DOWN = 2
@dataclasses.dataclass(order=True)
class Token:
    at: int = 0
    seen: list = dataclasses.field(default_factory=list)
class Box:
    made = 0
    def __init__(self, n):
        Box.made += 1
        self.n = n
    @property
    def bumped(self):
        self.n += 1
        return self.n
    def __enter__(self):
        return self
    def __exit__(self, kind, error, trace):
        self.n += kind is None
        return kind is KeyError
    def __str__(self):
        self.n += 1
        return f"box {self.n}"
def d(n=2):
    return random.randint(1, n)
def counted(x):
    global calls
    calls += 1
    return x
def rolls(n):
    for i in range(n):
        yield i + d()
def deeper(n):
    return 0 if n == 0 or d() == 1 else n + deeper(n - 1)
@contextlib.contextmanager
def noting(x):
    LOG.append(x)
    try:
        yield x
    finally:
        LOG.append(0)
def play():
    a, b, x, text = 0, d(), 0.5, ""
    xs, ys, pair, turn, seen, words = [1, 2], [2], (1, 2), FIRST, {1}, {"p", "q"}
    box, token, tally = Box(0), Token(), collections.defaultdict(int)
    items, array = iter([1, 2, 3, 4]), np.array([1, 2])
    def bump(by=1):
        nonlocal b
        b += by
        return b
    @functools.cache
    def cached(k):
        return k + box.n
    for _ in range(2):
        a += d()
"""

# In a rule, a capital letter in braces stands for another rule.
GRAMMAR = {
    "N": """a; b; a; b; 1; 2; 0; d(); d(); len(xs); sum(xs); xs[-1]; xs[0]; max(xs); min(ys)
        xs.count(1); len(set(xs)); ys[-1]; len(text); box.n; box.bumped; Box.made; token.at; calls
        bump(); bump(by={N}); cached({N} % 2); counted({N}); deeper(2); next(items, 0); len(LOG)
        ({N} + {N}); ({N} - {N}); ({N} * {N}); ({N} % 3); ({N} // 2); ({N} & 1); (4 // ({N} - 2))
        abs({N} - 3); min({N}, 3); max({N}, {N}); int({F}); round({F}); math.floor({F}); int({T})
        ({N} if {T} else {N}); (b := {N}); pair[0]; turn.x; tally[{N} % 2]; len(tally); len(seen)
        sum(v > 1 for v in {I}); sum({I}); max({I}, default=0); len(list({I})); sum(seen)
        sum([d() for _ in range(2)]); sum(v + a for v in xs); next(iter(seen)); sum(rolls(2))
        max(set(xs), key=xs.count); sorted(xs, key=lambda v: -v)[0]; len(words); len({S})
        collections.Counter(xs).most_common(1)[0][0]; max(collections.Counter(xs).values())
        array.sum(); array[0]; int({A}.sum()); {A}.max(); rng.integers(1, 3); np.sum({A} == 1)
        np.count_nonzero({A}); rng.choice([1, 3]); random.choice(xs); int(random.random() * 2)
        functools.reduce(operator.add, xs); Side({N} % 2 + 1).value; {{1: 5, 3: 7}}.get({N}, 0)
        math.comb(4, {N} % 3); (lambda v, w=a: v + w)({N}); xs.index(max(xs))
        [3, 1, 2][{N} % 3]
        sum(xs); sum(ys); max(ys); len(set(ys)); ys.count(2); ys[0]; int(any(v > 1 for v in xs))
        int(all(ys)); sum(v == 1 for v in xs); len([v for v in xs if v > 1]); np.sum(xs)
        min(array); int(np.any(array > 1)); array[-1]; len(np.unique(array))
        random.choice(list(seen) or [0]); text.count("a"); sum(LOG)""",
    "F": """x; x; 0.1; 0.3; 0.5; {N} / 10; {N} / 3; {N} * 0.1; ({F} + {F}); ({F} - 0.2); {F} * 3
        abs({F} - 0.5); float({N}); sum([0.1] * {N}); sum(0.1 for _ in xs); sum(v / 10 for v in xs)
        {A}.mean(); statistics.mean(xs); round({F}, 1); ({N} + 1) ** -1""",
    "T": """{N} < {N}; {N} == {N}; {N} >= 3; {N} != 2; {F} < {F}; {F} == {F}; {F} >= 0.3; {F} > 0.6
        d() == 1; 2 in xs; bool(a); text[-2:] == "ab"; "ab" in text; ({T} or {T}); ({T} and {T})
        not {T}; 1 < {N} <= {N}; turn is FIRST; turn is not SECOND; xs is ys; xs == ys
        pair == (1, 2); {N} in seen; {N} in (1, 3); {N} in {{2, 4}}; {N} in range(2, 5)
        any(v == 2 for v in {I})
        all(v > 1 for v in xs); isinstance({N}, int); type({N}) is int; type(xs) is list
        list(map(type, [a, x])) == [int, float]; random.random() < 0.25; rng.random() >= 0.5
        bool(~({A}.sum() > 3)); bool(({A} == 1).all()); 2 in items; seen <= {{1, 2}}; "p" in words
        token < Token(1); {S} == "2"; math.sqrt({N} % 4) > 1; isinstance(seen, set); xs < [2]""",
    "S": """text; str({N}); f"{{a}}"; f"{{x:.1f}}"; "%d" % {N}; str(xs); str(box); repr(token)
        TABLE[{N}]; "".join(map(str, xs)); "".join(random.choice("ab") for _ in range(2))
        "-".join(str(v) for v in ys); "{{}}".format(b); min(words); ",".join(sorted(words))""",
    "I": """xs; ys; xs; items; pair; seen; rolls(2); range({N} % 3); reversed(xs); tally.values()
        map(counted, xs); filter(lambda v: v > 1, xs); (v * b for v in xs); array; xs[1:]
        itertools.chain(xs, ys); itertools.islice(items, 2); (i * v for i, v in enumerate(xs))""",
    "A": """array; rng.integers(1, 3, size=2); rng.integers(1, 3, 3); np.array(xs); array * 2
        rng.integers(127, 129, size=2, dtype=np.uint8); rng.permutation([1, 2, 2]); np.sort(array)
        (rng.integers(1, 3, size=2) + 1); rng.choice([0, 2], 2); (rng.random(1) < 0.5)""",
    "B": """a += {N}; a += d(); b += {N}; a = {N}; b -= {N}; a, b = b, {N}; x += {F}; x = {F}
        x += 0.1; x *= 0.7; xs.append({N}); ys.append({N}); xs = [{N}]; xs[0] = {N}; ys = xs
        ys = xs[:]; ys += xs; xs.sort(); xs = xs[-1:] + [{N}]; xs = [d() for _ in range(3)]
        xs = [v + a % 2 for v in xs]; xs = [v for v in xs if v > 1] or [1]; random.shuffle(ys)
        xs = random.sample([1, 2, 2, 3], 2); xs = random.choices([1, 2], k=2); heapq.heapify(xs)
        ys = copy.deepcopy(xs); xs.insert(0, xs.pop()); a, *ys = [*xs, 1]; text += {S}
        text += random.choice("ab"); pair = ({N}, pair[0]); turn = Pair(0, 1); turn = SECOND
        turn = SECOND if turn is FIRST else FIRST; seen.add({N}); seen.add(8 * {N}); seen |= set(xs)
        seen.discard({N}) or seen.add(2); seen = {{v + d() for v in seen}}; words.add({S})
        words = words - {{random.choice("pq")}} | {{"r"}}; box.n += {N}; box = Box({N})
        token.at += {N}; token.seen.append({N}); token = copy.deepcopy(token); tally[{N} % 2] += 1
        LOG.append({N}); items = iter(xs[:]); items = rolls(2); items = map(counted, xs[:])
        array = {A}; array += 1; array[0] = {N} % 5; array = array[::-1]; bump(); print({N}, {S})
        print({F}, xs, seen, words); print(*{I}); print(box); print(f"{{a / b:.2f}}"); print({T})
        assert {T}, {S}; del tally[0]; print("%d %s" % (a, ys))
        xs = [d() for _ in range(3)]; xs = random.sample([1,2,2,3], 3)
        ys = random.choices([1,2,3], k=2); ys = [v for v in xs if v != d()] or [0]
        ys = [v % 2 for v in xs]; xs = [v * d() for v in xs]; random.shuffle(xs)
        ys = xs[1:] or [1]; xs.extend(ys[:1]); xs = ys + xs[:1]; xs.reverse()
        xs.remove(xs[0]) or xs.append(1); xs.remove(max(xs)) or xs.append(2); ys = sorted(xs)
        ys = list(set(xs)); xs[:1] = ys[-1:]; ys = [*xs]; ys = xs * 2
        tally = collections.Counter(xs); ys = list(collections.Counter(xs).values())
        seen = set(xs); seen -= set(ys); seen = seen | {{9, 17}}
        x += sum(random.choices([0.1, 0.7], k=3)); x -= sum(d() * 0.1 for _ in range(2))
        items = iter(xs); items = reversed(xs); array = rng.permutation(xs[:3])
        array = array % 2; ys = list({{v + 7 for v in xs}}); xs = xs + [d()]
        array = np.append(np.append(array[:0], d()), {N} % 3); array = np.append(array, d())
        xs = [True, 1] if {T} else xs""",
    "R": """{N}; {N}; {T}; {T}; {F}; {S}; xs; ys; LOG; sorted(seen); pair; box.n; array; x
        list(seen)""",
}
RULES = {name: [x.strip() for x in re.split("[;\n]", text)] for name, text in GRAMMAR.items()}
COMPOUNDS = [
    "if {T}:\n{K}",
    "if {T}:\n{K}\nelse:\n{K}",
    "if {T}:\n  print({N})",
    "if {T}:\n  return {R}",
    "for _ in range(2):\n{L}",
    "for v in list({I})[:2]:\n  a += v\n{L}",
    "for v in {I}:\n  b += v\n  if {T}:\n    break\nelse:\n{K}",
    "{C} = 0\nwhile {C} < 2 and {T}:\n  {C} += 1\n{L}",
    "ys = []\nfor _ in range(2):\n  ys.append({N})",
    "try:\n{K}\nexcept (KeyError, ZeroDivisionError, AssertionError) as e:\n  text = str(e)",
    "try:\n{K}\n  if {T}:\n    raise ValueError({N})\nexcept Exception:\n{K}\nelse:\n{K}",
    "try:\n{K}\n  if {T}:\n    return {R}\nfinally:\n{K}",
    "with box:\n{K}",
    "with noting({N}) as b:\n{K}",
    "match {N}, xs:\n  case (1 | 3, _): a += 1\n  case (int(b), [2, *ys]) if {T}: ys += [1]",
]


class Writer:
    def __init__(self, seed):
        self.rng = random.Random(seed)

    def expanded(self, rule, depth):
        return rule.format_map(_Parts(self, depth))

    def part(self, name, depth):
        if name == "C":
            return f"k{depth}"
        if name in "KL":
            leaving = ["if {T}: break", "if {T}: continue"] * (name == "L")
            return indent(self.block(depth + 1, leaving), "  ")
        options = RULES[name]
        if depth > 2:
            options = [x for x in options if not re.search("{[A-Z]}", x)]
        return self.expanded(self.rng.choice(options), depth + 1)

    def block(self, depth, more=()):
        lines = []
        for _ in range(self.rng.randint(1, 2 if depth else 4)):
            if depth < 2 and self.rng.random() < 0.35:
                lines.append(self.expanded(self.rng.choice([*COMPOUNDS, *more * 4]), depth))
            else:
                lines.append(self.part("B", 1))
        return "\n".join(lines)


class _Parts:
    def __init__(self, writer, depth):
        self._writer, self._depth = writer, depth

    def __getitem__(self, name):
        return self._writer.part(name, self._depth)


def program(seed):
    writer = Writer(seed)
    results = ", ".join(writer.part("R", 1) for _ in range(writer.rng.randint(1, 2)))
    return HEAD + indent(f"{writer.block(0)}\nreturn {results}", "    ") + "\n"


def _rounded(value):
    """A float stands for the decimal that was written, so numbers are compared to nine places."""
    if isinstance(value, (tuple, frozenset)):
        return (tuple if isinstance(value, tuple) else frozenset)(map(_rounded, value))
    return round(float(value) + 1e-11, 9) if isinstance(value, (float, Fraction)) else value


def _table(pairs):
    chances = Counter()
    for outcome, chance in pairs:
        chances[_rounded(outcome)] += chance
    return chances


def verdict(source, solve=exact, most=600):
    """ "agreed", "refused" or "differed", with the reason; or "skipped" if it has too many runs.

    Where some run raises an exception, only a refusal that names one agrees.
    """
    try:
        expected = _table(replayed(source, 40, most=most).items())
    except (TooMany, SyntaxError):
        return "skipped", ""
    except Exception as error:
        expected = error
    try:
        with limits(states=100_000):
            found = _table(solve(defined(source)["play"]).items())
    except ExactDiceError as error:
        if "can raise" in str(error):
            return "agreed" if isinstance(expected, Exception) else "differed", str(error)
        return "refused", str(error)
    except Exception as error:
        return "differed", f"crashed with {error!r}"
    return ("agreed", "") if found == expected else ("differed", f"{found} for {expected!r}")


def compared(seeds, count, solve=exact):
    """(seed, verdict, reason) for the first `count` programs that are not skipped."""
    for seed in seeds:
        word, reason = verdict(program(seed), solve)
        if word != "skipped":
            yield seed, word, reason
            if not (count := count - 1):
                return


if __name__ == "__main__":
    totals, first = Counter(), int(sys.argv[2]) if sys.argv[2:] else 0
    for seed, word, reason in compared(range(first, first + 10**9), int(sys.argv[1])):
        totals[word] += 1
        if word != "agreed":
            print(
                f"# {word} {seed}: {reason[:300]}\n{program(seed).removeprefix(HEAD)}", flush=True
            )
    print(dict(totals))
