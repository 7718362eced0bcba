"""`transcript` on scripts in many styles. The second line of each has the values that it prints."""

import pickle
import re
from pathlib import Path

import pytest
import sympy

from exactdice import Die, SimulationError, d, transcript

HEAD = """\
import math, random, statistics, sys, time
from collections import Counter, defaultdict
import numpy as np
def d(n=6): return random.randint(1, n)
def wait(n=6):
    k = 1
    while d(n) != 1: k += 1
    return k
N = 20000
"""
CASES = re.findall(
    r"^## (.*)\n# (.*)\n((?:[^#].*\n)*)", Path(__file__).with_name("printed.txt").read_text(), re.M
)


@pytest.fixture
def script(tmp_path):
    def written(text):
        (tmp_path / "game.py").write_text(HEAD + text)
        return tmp_path / "game.py"

    return written


@pytest.mark.parametrize(("values", "text"), [x[1:] for x in CASES], ids=[x[0] for x in CASES])
def test_the_values_that_are_printed(script, values, text):
    if values == "refused":
        with pytest.raises(SimulationError, match="line"):
            transcript(script(text))
    else:
        expected = [None if x == "?" else sympy.sympify(x) for x in values.split()]
        assert list(map(sympy.sympify, transcript(script(text)).values)) == expected


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("print('%5.1f%%|%-4d|' % (100 * w / N, w / 100))", " 16.7%|33  | mean 50/3, 100/3"),
        ("print('{0:>7,}{p:8.3f}'.format(w, p=N / w))", "  3,333   6.000 mean 10000/3, limit 6"),
        ("print('p=' + str(round(w / N, 3) * 1000).rjust(6))", "p= 167.0 mean 500/3"),
        ("print(f'{w / N = :.2e}', '#' * int(w / N * 30))", "w / N = 1.67e-01 ##### mean 1/6"),
        (
            "print({'six': w}, [w / N / 2], sep=';')",
            "{'six': 3333};[0.08333333333333333] mean 10000/3, 1/12",
        ),
        ("print(w // 2000)", "1 mean 5/3 before rounding"),
    ],
)
def test_a_figure_keeps_its_format(script, text, line):
    shown = str(transcript(script(f"w = sum(d() == 6 for _ in range(N))\n{text}")))
    assert re.sub(r"\s+(?=mean)", " ", shown) == line


@pytest.mark.parametrize(
    ("text", "remark"),
    [
        (
            "w = 0\nfor i in range(N):\n w += d()\n print(i)\nprint(w)",
            "each trial prints, at line 13",
        ),
        ("w = sum(d() for _ in range(N))\nif w > 3 * N: print(w)", "limits of figures decide"),
        ("print(Counter(d() for _ in range(N)).most_common())", "in any order"),
    ],
)
def test_nothing_is_left_out_or_decided_in_silence(script, text, remark):
    assert remark in str(transcript(script(text)))


@pytest.mark.parametrize(
    ("plot", "law"),
    [
        ("plt.hist(r, bins=20)", 2 @ d(3)),
        ("c = Counter(r)\nplt.bar(c.keys(), [x / N for x in c.values()])", 2 @ d(3)),
        ("plt.bar(['low', 'high'], [r.count(2), N - r.count(2)])", Die({"low": 1, "high": 8})),
    ],
)
def test_a_plot_gives_its_distribution(script, plot, law):
    top = "import matplotlib.pyplot as plt\nr = [d(3) + d(3) for _ in range(N)]\n"
    assert list(transcript(script(top + plot)).histograms.values()) == [law]


def test_a_transcript_is_a_value(script):
    found = transcript(script("print(sum(d() for _ in range(N)) / N)"))
    assert pickle.loads(pickle.dumps(found)).values == found.values == (3.5,)
    with pytest.raises(AttributeError):
        found.values = ()
