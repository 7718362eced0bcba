"""`exact` against the real interpreter, on written programs and on generated ones."""

import itertools
from functools import partial
from pathlib import Path
from textwrap import dedent, indent

import pytest
from fuzzing import compared, verdict
from hypothesis import given, reject, settings
from hypothesis import strategies as st
from replaying import defined, replayed

from exactdice import ExactDiceError, exact, limits
from exactdice.simulations import exact_without
from exactdice.simulations.core import Abstraction

HEAD = "def d(n=3):\n    return random.randint(1, n)\n"
# Each is the body of `play`. What stands before a line of dashes goes at the top of the file.
PROGRAMS = Path(__file__).with_name("programs.txt").read_text().split("===\n")


def source_of(program):
    top, _, body = program.rpartition("---\n")
    return f"{HEAD}{top}def play():\n{indent(dedent(body), '    ')}\n"


def without(*off):
    return partial(exact_without, off)


@pytest.mark.parametrize("program", PROGRAMS, ids=range(len(PROGRAMS)))
@pytest.mark.parametrize("solve", [exact, without(*Abstraction)], ids=["lazy", "plain"])
def test_written_programs(program, solve):
    assert verdict(source_of(program), solve, most=10_000) == ("agreed", "")


@pytest.mark.parametrize(
    ("off", "count"),
    [((), 150), (tuple(Abstraction), 60), *(((one,), 15) for one in Abstraction)],
    ids=["lazy", "plain", *(f"no {one.name}" for one in Abstraction)],
)
def test_generated_programs(off, count):
    """The plain mode agrees with Python, and so with each abstraction. Few may be refused."""
    found = list(compared(itertools.count(1000 * sum(off)), count, without(*off)))
    assert [x for x in found if x[1] == "differed"] == []
    assert sum(word == "refused" for _, word, _ in found) <= count // 30


EAGER = {
    "abstractions._pile_totals._FEW_MULTISETS": 1,
    "abstractions._pile_totals._MANY_HANDS": 0,
    "runtime._machine._WIDTH_WORTH_MERGING": 0,
    "solving._search._FIRST_CENSUS": 6,
    "solving._census._MANY_VALUES": 2,
    "solving._census._FAR": 1,
}


def test_generated_programs_with_the_shortcuts_of_large_games(monkeypatch):
    for name, value in EAGER.items():
        monkeypatch.setattr(f"exactdice.simulations.{name}", value)
    assert {word for _, word, _ in compared(itertools.count(10**6), 60)} == {"agreed"}


GAINS = st.sampled_from(
    [
        *("a += 1", "b += 2", "a += 3", "a = 0", "b = a", "a, b = b, a", "b -= 1", "a += 0.5"),
        *("log.append(1)", "log.append(2)", "log = log[-1:]", "text += 'x'", "text += 'y'"),
        *("box['n'] += 1", "b += box['n'] % 2", "log = [1]", "b = 2 * a + 1"),
    ]
)
READS = [
    *(
        "a",
        "b",
        "a + b",
        "2 * a - 1",
        "a % 3",
        "b // 2",
        "min(a, 3)",
        "a > 2",
        "b == 4",
        "len(log)",
    ),
    *("sum(log)", "log[-1]", "log.count(2)", "len(text)", "'xy' in text", "box['n']"),
]
CONDITIONS = st.sampled_from(
    ["coin", "not coin", "a % 2", "a < 3", "len(log) > 2", "log[-1] == 2", "text.endswith('xx')"]
)
PASSES = st.lists(GAINS | st.builds("if {}: {}".format, CONDITIONS, GAINS), min_size=1, max_size=4)


@settings(max_examples=40, deadline=None, derandomize=True)
@given(PASSES, st.sampled_from(READS), st.sampled_from(["", "if a > 3: return -1"]))
def test_generated_loops_with_no_bound(steps, result, leave):
    """The runs of up to nine draws give each outcome's chance to within what they leave."""
    start = "a, b, log, text, box = 0, 0, [1], '', {'n': 0}\n"
    loop = "\n  ".join(["while (face := d(4)) > 2:", "coin = face == 4", *steps, leave])
    source = source_of(f"{start}{loop}\nreturn {result}")
    try:
        with limits(states=3000):
            found = exact(defined(source)["play"])
        chances = replayed(source, 9)
        gaps = [found.prob(x) - chance for x, chance in chances.items()]
    except ExactDiceError:
        reject()
    assert min(gaps, default=0) >= 0, source
    assert sum(gaps) <= 1 - sum(chances.values()), source
