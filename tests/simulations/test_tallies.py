"""Whole scripts, through `tallies` and `exactdice solve`."""

import json
from fractions import Fraction as F

import pytest

from exactdice import Die, SimulationError, tallies
from exactdice.cli import main

HEAD = "import random, time\nfrom collections import *\ndef d(n=6): return random.randint(1, n)\n"
WAIT = "def wait():\n    n = 1\n    while d(2) == 1: n += 1\n    return n\n"
LOOP = "for i in range(1000):\n"
SIXTH, HALF = F(1, 6), F(1, 2)


@pytest.fixture
def script(tmp_path):
    def written(text, name="game.py"):
        (tmp_path / name).write_text(HEAD + text)
        return tmp_path / name

    return written


@pytest.mark.parametrize(
    ("text", "means"),
    [
        (
            f"wins = 0\n{LOOP} if i % 100 == 0: print(i)\n for _ in range(24):\n"
            "  if d() == 6 and d() == 6:\n   wins += 1\n   break\nprint(wins / 1000)",
            [{"wins": 1 - F(35, 36) ** 24}],
        ),
        (
            "def main(n=500):\n c, done = defaultdict(int), 0\n while done < n:\n"
            "  c[max(d(2) for _ in range(2))] += 1\n  done += 1\n for k in sorted(c): print(c[k])\n"
            "if __name__ == '__main__': main()",
            [{"c[1]": F(1, 4), "c[2]": F(3, 4)}],
        ),
        (
            f"import numpy as np\nfor n in (2, 4):\n rolls = []\n {LOOP}  seen, k = set(), 0\n"
            "  while len(seen) < n:\n   seen.add(np.random.randint(n))\n   k += 1\n"
            "  rolls.append(k)\n print(np.mean(rolls))",
            [{"rolls": 3}, {"rolls": F(25, 3)}],
        ),
        (f"{WAIT}results = [wait() for _ in range(10**5)]\nprint(max(results))", [{"results": 2}]),
        ("print(sum(d() == 6 for _ in range(10**6)) / 10**6)", [{"result": SIXTH}]),
        (
            "import matplotlib.pyplot as plt\nn = int(input('Games? '))\nt = time.time()\nw = 0.0\n"
            "means = []\nfor i in range(1, n + 1):\n w = w + (d() > 3)\n means.append(w / i)\n"
            "fig, ax = plt.subplots()\nax.plot(means)\nplt.show()\nprint(time.time() - t)",
            [{"w": HALF}],
        ),
        (f"c = [0] * 3\n{LOOP} c[d(2)] += 1", [{"c[1]": HALF, "c[2]": HALF}]),
        (
            f"import numpy\nc = numpy.zeros(2)\n{LOOP} c[d(2) - 1] += 1",
            [{"c[0]": HALF, "c[1]": HALF}],
        ),
        (f"r = [0] * 1000\n{LOOP} r[i] = d()", [{"r": F(7, 2)}]),
        (
            f"c = {{}}\n{LOOP} x = d(2)\n if x in c: c[x] += 1\n else: c[x] = 1",
            [{"c[1]": HALF, "c[2]": HALF}],
        ),
        (f"{WAIT}c = {{}}\n{LOOP} n = wait()\n c[n] = c.get(n, 0) + 1", [{"c": 2}]),
        (
            f"{WAIT}total = most = 0\n{LOOP} n = wait()\n total += n\n if n > most: most = n\n"
            "print(most)",
            [{"total": 2}],
        ),
        (
            f"pack = [1, 2, 3]\nhits = 0\n{LOOP} random.shuffle(pack)\n hits += pack[0] == 1",
            [{"hits": F(1, 3)}],
        ),
        (
            "class Game:\n def __init__(self): self.wins = 0\n def play(self):\n  global last\n"
            f"  last = d()\n  self.wins += last == 6\ng = Game()\n{LOOP} g.play()",
            [{"g.wins": SIXTH}],
        ),
        (
            "for n in range(1, 3):\n w = 0\n for _ in range(50): w += d(n)\n print(w)",
            [{"w": 1}, {"w": F(3, 2)}],
        ),
        (f"r = [0] * 1000\n{LOOP} if d() == 6: r[i] = 1", [{"r": SIXTH}]),
        (f"r, most = [], 0\n{LOOP} x = d(3)\n r = r + [x]\n most = max(most, x)", [{"r": 2}]),
        (f"f, w = [], 0\n{LOOP} f.append(d(3))\n w += sum(f)\n f = []", [{"w": 2}]),
        (f"import numpy\nr = numpy.zeros(1000, int)\n{LOOP} r[i] = d(2) / 2", [{"r": HALF}]),
        (f"from numpy import *\nw = 0\n{LOOP} w += random.randint(0, 2)", [{"w": HALF}]),
        (f"c = Counter()\n{LOOP} c += Counter([d(2)])", [{"c[1]": HALF, "c[2]": HALF}]),
        (f"w, p = 0, []\n{LOOP} w += d(3)\n if i % 9 == 1: p.append(w / i)", [{"w": 2}]),
        (f"import numpy\nw = 0\n{LOOP} w += numpy.random.geometric(0.25)", [{"w": 4}]),
        (
            "import numpy.random as r\nw = 0\n"
            f"{LOOP} w += r.multinomial(2, [0.25, 0.75])[1] + r.hypergeometric(1, 3, 2)",
            [{"w": 2}],
        ),
        (
            "while True:\n while True:\n  n = input()\n  if n.isdigit(): break\n w = 0\n"
            " for _ in range(int(n)): w += d(3)\n if input('Again?') != 'y': break",
            [{"w": 2}],
        ),
        (
            f"class G:\n w = 0\n def run(s):\n  {LOOP}   s.w += d(3)\ns = G()\ns.run()\ns.run()",
            [{"s.w": 2}, {"s.w": 2}],
        ),
        (f"cash = int(input())\n{LOOP} cash += d(3)", [{"cash": 2}]),
        (
            f"r = {{(0, 1): [], 0.5: []}}\n{LOOP} r[0, 1].append(d(3))\n r[0.5].append(d(5))",
            [{"r[(0, 1)]": 2, "r[0.5]": 3}],
        ),
        (
            "class P:\n def __init__(s): s.r = []\np = [P(), P()]\n"
            f"{LOOP} p[0].r.append(d(3))\n p[1].r.append(d(5))",
            [{"p[0].r": 2, "p[1].r": 3}],
        ),
        (
            f"class P: pass\na, b = P(), P()\nw = {{a: 0, b: 0}}\n{LOOP} w[[a, b][d(2) - 1]] += 1",
            [{"w[a]": HALF, "w[b]": HALF}],
        ),
        (f"c = Counter()\n{LOOP} c[d(2) - 0.5] += 1", [{"c[0.5]": HALF, "c[1.5]": HALF}]),
        (f"w = v = 0\n{LOOP} if d() == 7: w += 1\n else: v += 1", [{"w": 0, "v": 1}]),
        (f"h, w = [9], 0\n{LOOP} h.clear()\n h.append(d(3))\n w += sum(h)", [{"w": 2}]),
        (
            f"r, q, t = {{}}, deque(), ()\n{LOOP} r[i] = d(3)\n q.append(d(5))\n t += (1,)",
            [{"r": 2, "q": 3, "t": 1}],
        ),
        (
            f"import numpy\nc = numpy.zeros((2, 2), int)\n{LOOP} c[1, d(2) - 1] += 1",
            [{"c[1][0]": HALF, "c[1][1]": HALF}],
        ),
        (f"r, w = [], 0\n{LOOP} r.append(d(3))\n w += r[-1]", [{"r": 2, "w": 2}]),
        ("w = 0\nfor n in (3,): w += sum(d(n) for _ in range(1000))", [{"result": 2}]),
        (
            f"import numpy as np\nt = np.zeros(2)\n{LOOP} t += np.random.randint(1, 4, 2)",
            [{"t[0]": 2, "t[1]": 2}],
        ),
        (
            f"r = defaultdict(list)\nfor n in (3, 5):\n {LOOP}  r[n].append(d(n))",
            [{"r[3]": 2}, {"r[5]": 3}],
        ),
        (
            f"c, r = Counter(), []\nfor n in (3, 5):\n r.clear()\n {LOOP}  c[n] += d(n)\n"
            "  r.append(n)",
            [{"c[3]": 2, "r": 3}, {"c[5]": 3, "r": 5}],
        ),
        (
            f"c = defaultdict(lambda: [0, 0])\n{LOOP} c['a'][d(2) - 1] += 1",
            [{"c['a'][0]": HALF, "c['a'][1]": HALF}],
        ),
        (
            f"r = {{}}\n{LOOP} x = d(3)\n r.setdefault(1, []).append(x)\n"
            " if 2 in r: r[2].append(x)\n else: r[2] = [x]",
            [{"r[1]": 2, "r[2]": 2}],
        ),
        (
            f"top, w = None, 0\n{LOOP} x = d(3)\n w += x\n if top is None or x > top: top = x",
            [{"w": 2}],
        ),
        (
            f"def f(n):\n r = []\n {LOOP}  x = d(n)\n  r.append(x + 0)\n return r\n"
            "r = f(3)\nq = f(5)\nfor n in (3, 5): q = [d(n) for _ in range(999)]",
            [{"r": 2}, {"r": 3}, {"q": 2}, {"q": 3}],
        ),
        (f"r = [0] * 1000\n{LOOP} for _ in range(2): r[i] += d()", [{"r": 7}]),
        (
            "w = [0] * 20\nfor n in range(20):\n for _ in range(100): w[n] += d(2) + n",
            [{f"w[{n}]": n + F(3, 2)} for n in range(20)],
        ),
        (f"w = 0\n{LOOP} w += len(set([d(50) for _ in range(40)])) == 1", [{"w": F(1, 50**39)}]),
        (f"w = 0\n{LOOP} random.seed(7 + 2 * i)\n w += d(3)", [{"w": 2}]),
        (f"w = 0\n{LOOP} random.seed(time.time())\n w += d(3)", [{"w": 2}]),
        ("r = []\nwhile len(r) < 500: r.append(d(3))", [{"r": 2}]),
        ("n, w = int(input()), 0\nwhile n > 0:\n n -= 1\n w += d(3)", [{"w": 2}]),
        ("import sys\nc = Counter(d(3) for _ in range(int(sys.argv[1])))", [{"c": 2}]),
        (
            "import numpy as np\nr = np.empty(0)\nfor i in np.arange(500): r = np.append(r, d(3))",
            [{"r": 2}],
        ),
        (
            "def game():\n if d() > 3: return 1\n return 0\nprint(game())\n"
            f"p, w = [0, 1], 0\nrandom.shuffle(p)\n{LOOP} random.shuffle(p)\n w += p[0] * game()",
            [{"w": F(1, 4)}],
        ),
        (
            f"w = 0\nwith open(__file__ + '/x', 'w') as f:\n {LOOP}  w += d(3)\n  f.write(str(i))",
            [{"w": 2}],
        ),
    ],
)
@pytest.mark.filterwarnings("ignore:tallies leaves out")
def test_what_one_trial_adds(script, text, means):
    found = tallies(script(text))
    assert [{name: x.mean() for name, x in loop.items()} for loop in found] == means


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (
            f"w, at = 0, None\n{LOOP} if at is None: at = d()\n w += at == d()",
            "6.*`at` carries over",
        ),
        (f"cash = 10\n{LOOP} if cash > 0: cash += d(3) - 2", "`cash` carries over"),
        (f"pack = [1, 2] * 999\nw = 0\n{LOOP} w += pack.pop(d(2))", "`pack` carries over"),
        (f"p = [1, 2]\nw = 0\n{LOOP} w += p[0]\n random.shuffle(p)", "order of p"),
        (f"seen = {{}}\nw = 0\n{LOOP} x = d()\n w += x in seen\n seen[x] = 1", "earlier trials"),
        (f"w = 0\n{LOOP} w += d() > i", "its own number"),
        (f"w = 0\n{LOOP} w += 1\n if d() == 6: break", "early"),
        (f"x = d()\nw = 0\n{LOOP} w += d() == x", "no loop of trials"),
        (f"w = 0\n{LOOP} w += d()\nv = 0\n{LOOP} v += d() > w / 1000", "trials above"),
        (f"p = [1, 2]\nif d() > 3: random.shuffle(p)\nw = 0\n{LOOP} w += p[0] * d()", "no loop"),
        (f"w = 0\n{LOOP} w += 1\n if d() == 6: w = 0", "`w` carries over"),
        (f"r, x = [], [0]\n{LOOP} x[0] = d()\n r.append(x)", "same object"),
        (
            f"c, w = {{}}, 0\n{LOOP} x = d(2)\n w += (x in c) != (3 - x in c)\n"
            " c[x] = c.get(x, 0) + 1",
            "earlier trials",
        ),
        (f"f, g, w = [], [], 0\n{LOOP} f.append(1)\n w += len(g) * d()\n f = g = []", "carries"),
        (f"import numpy\nc = numpy.zeros(2, int)\n{LOOP} c[0] += d() / 2", "carries"),
        (f"h, w = [], 0\n{LOOP} w += len(h)\n h.clear()\n h.append(d())", "carries"),
        (f"r = [0]\n{LOOP} r.append(r[-1] + d())", "carries"),
        (f"r, w = [], 0\n{LOOP} r.append(d())\n{LOOP} w += d() * len(r)", "carries"),
        (
            f"c, w = defaultdict(lambda: [0]), 0\n{LOOP} c[1][0] += d()\n{LOOP} w += d() * c[1][0]",
            "carries",
        ),
        (f"r, x = [], [0]\n{LOOP} x[0] = d()\n r.append((1, x))", "same object"),
        (f"s = namedtuple('S', 'r')([])\n{LOOP} s.r.append(d())", "trials change"),
        (f"w = 0\n{LOOP} random.seed(1)\n w += d()", "seed a generator alike"),
        (f"w = 0\n{LOOP} random.seed(i % 10)\n w += d()", "seed a generator alike"),
        (f"w = 0\n{LOOP} random.seed(int(time.time()))\n w += d()", "seed a generator alike"),
        (f"w, t = 0, time.time()\n{LOOP} random.seed(t)\n w += d()", "seed a generator alike"),
        (f"w = 0\n{LOOP} random.seed(i)\n x = d()\n random.seed(i)\n w += x == d()", "come again"),
        ("print 'hello'", "cannot read"),
    ],
)
def test_trials_that_are_not_independent(script, text, words):
    with pytest.raises(SimulationError, match=f"game.py, line .*{words}"):
        tallies(script(text))


def test_a_helper_in_another_file(script):
    script("SIDES = 4\ndef roll(): return d(SIDES)\n", "dice.py")
    assert tallies(script(f"import dice\nw = 0\n{LOOP} w += dice.roll() == 1")) == [
        {"w": Die({0: 3, 1: 1})}
    ]


def test_a_package_beside_the_script(script, tmp_path):
    (tmp_path / "game" / "rules").mkdir(parents=True)
    script("", "game/__init__.py")
    script("SIDES = 4", "game/rules/sizes.py")
    script("from .rules.sizes import *\ndef roll(): return d(SIDES)\n", "game/dice.py")
    path = script(f"from game import dice\nw = 0\n{LOOP} w += dice.roll()", "main.py")
    assert tallies(path) == [{"w": Die([1, 2, 3, 4])}]


def test_an_edited_script_is_quoted_as_it_is_now(script):
    for name in ("first", "second"):
        with pytest.raises(SimulationError, match=f"`w \\+= {name}`"):
            tallies(script(f"w = 0\n{LOOP} d()\n w += {name}"))


def test_solve_lists_every_draw_and_each_rounded_decision(script, capsys):
    pick = "['ab', 'cd', 'ef'][random.randrange(3)][random.randint(0, 1)]"
    path = script(f"w = 0\n{LOOP} w += {pick} == 'a'\n w += 0.1 * d(3) > 0.3")
    assert main(["solve", str(path)]) == 0
    shown, remarks = (" ".join(text.split()) for text in capsys.readouterr())
    assert "game.py:6 randint 0 to 1 game.py:6 randrange 0 to 2" in shown
    assert "w 1/2" in shown
    assert "rounding of floats changes a decision, and is followed, at game.py:7" in remarks


def test_a_count_that_only_some_trials_keep(script, capsys):
    path = script(f"{WAIT}won = []\n{LOOP} n = wait()\n if d(3) == 1: won.append(n)")
    assert main(["solve", str(path)]) == 0
    shown = " ".join(capsys.readouterr().out.split())
    assert "won, whether a trial adds to it 1/3 0.333333 won, if it does[0] 2 2" in shown


def test_a_call_cannot_read_what_a_statement_left_out_would_change(script, capsys):
    setup = "p, r = [1, 2], []\nrandom.shuffle(p)\nr.append(d())\n"
    path = str(script(f"{setup}def deal():\n random.shuffle(p)\n return p[0]"))
    codes = [main(["solve", path, "--call", call]) for call in ("p[0]", "len(r)", "deal()")]
    assert codes == [2, 2, 0]
    assert "deal() 3/2" in " ".join(capsys.readouterr().out.split())


def test_what_is_left_out_is_named(script, capsys):
    path = script(f"w = most = 0\n{LOOP} w += d(2)\n most = max(most, d(2))")
    assert main(["solve", str(path)]) == 0
    assert "more than add to them: most" in capsys.readouterr().err


def test_the_command(script, capsys):
    path = str(
        script(f"{WAIT}wins, sides = 0, []\n{LOOP} wins += d() > 4\n sides.append('ab'[d(2) - 1])")
    )
    assert main(["solve", path]) == 0
    shown = " ".join(capsys.readouterr().out.split())
    assert "game.py:3 randint 1 to 6; 1 to 2" in shown
    assert "wins 1/3 0.333333" in shown
    assert "a 1/2 50.00%" in shown
    assert main(["solve", path, "--call", "wait()", "--format", "json"]) == 0
    assert json.loads(capsys.readouterr().out)[0]["mean"] == "2"
    assert main(["solve", path, "--format", "csv"]) == 0
    assert len({line.count(",") for line in capsys.readouterr().out.splitlines()}) == 1
    assert main(["solve", path, "--call", "missing(3)"]) == 2
    assert "missing" in capsys.readouterr().err


def test_tallies_warns_of_what_it_leaves_out(script):
    path = script(
        f"r, most = [], 0\n{LOOP} r.append(d())\n most = max(most, d())\nk = sum(x > 3 for x in r)"
    )
    with pytest.warns(UserWarning, match="leaves out k, most"):
        tallies(path)
