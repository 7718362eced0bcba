"""Output goes nowhere, but it runs, with its errors and its effects."""

import pytest
from replaying import defined, replayed

from exactdice import Die, SimulationError, exact, limits, tallies

GAME = """import logging
calls = 0
def bump():
    global calls
    calls += 1
class Box:
    def __init__(self):
        self.n, self.items = 0, [2, 1]
    def total(self):
        total = 0
        for item in self.items:
            total += item
        return total
    def add(self, n):
        self.n += n
    @property
    def rolled(self):
        self.n = random.randint(1, 2)
    def __repr__(self):
        {method}
        return "box"
other = Box()
def play():
    box = Box()
    {output}
    return box.n + calls + box.items[0] + random.randint(1, 2)
"""


@pytest.mark.parametrize(
    ("method", "output"),
    [
        ("self.n += 1", "print(box)"),
        ("self.n = random.randint(1, 6)", "print(f'{box}')"),
        ("self.n += 1", "text = str(box); print('done')"),
        ("text = f'{self.n}'; text += repr(sorted(self.items))", "print(box, box.rolled)"),
        ("self.n += 1", "pack = [box, other]; random.shuffle(pack); print(pack[:1])"),
        ("pass", "logging.warning('%s', box)"),
        ("self.items.sort()", "print('%s' % [box])"),
        ("bump()", "print(other)"),
        ("self.rolled", "show = print; show(box)"),
        ("pass", "print([box][0].rolled)"),
        ("list(map(self.add, [1]))", "print(box)"),
        ("self.add(1)", "print(box)"),
        ("pass", "if box.rolled: print('yes')"),
    ],
)
def test_output_has_its_effects(method, output):
    source = GAME.format(method=method, output=output)
    assert exact(defined(source)["play"]) == Die(replayed(source))


def test_a_log_may_or_may_not_make_text():
    source = GAME.format(method="bump()", output="logging.getLogger().error(box)")
    with pytest.raises(SimulationError, match="making its text has an effect"):
        exact(defined(source)["play"])


def test_output_has_its_effects_in_a_script(tmp_path):
    game = GAME.format(method="self.n += 1", output="print(box)")
    script = tmp_path / "game.py"
    script.write_text(f"import random\n{game}won = 0\nfor _ in range(1000):\n    won += play()\n")
    assert tallies(script) == [{"won": Die([4, 5])}]


WAITING = """import math
def play():
    n, log, text, x = 1, [1], "a", 0.0
    while (face := random.randint(1, 3)) != 3:
        n, x = n + 1, x + 0.1
        log.append(face)
        text += "HT"[face % 2]
    {output}
    return n
"""


@pytest.mark.parametrize(
    "output",
    [
        "print(n, log, text, x, *log, *text)",
        "print(f'{sum(log) / n:.2f}', n * n, 2**n, round(x / n, 2), max(log), math.sqrt(n))",
        "print(log[0], log[:3], text[::-1], text.upper(), sorted(log), '%d %s' % (n, log))",
        "note, mean = 'Took ' + str(n), sum(log) / len(log); print(note, mean)",
        "print(str(n).rjust(5), f'{n}'.center(9, '*').strip(), text.replace('H', 'h'))",
        "print('even' if n * n > 9 else 'odd', 'ahead' if n > log.count(1) else 'behind')",
        "if n % 1000 == 0 or n * n > 50: print('long')",
    ],
)
def test_what_is_only_printed_is_not_kept(output):
    with limits(states=2000):
        assert exact(defined(WAITING.format(output=output))["play"]).mean() == 3


@pytest.mark.parametrize(
    "output",
    [
        "print(1 / (n - 9))",
        "print(log[5 - n])",
        "print(math.sqrt(9 - n))",
        "print(f'{x:d}')",
        "print(str(n).rjust(5, 'ab'))",
        "print(1 / (0 if n * n > 50 else 1))",
        "if n * n > 50: print(text + n)",
        "write = lambda a, b=0, c=0: None; write(*log)",
    ],
)
def test_output_raises_its_errors_however_late(output):
    with pytest.raises(SimulationError, match="can raise"):
        exact(defined(WAITING.format(output=output))["play"])


@pytest.mark.parametrize("output", ["print(f'{seen[key]}')", "if seen[key] > 0: print(key)"])
def test_output_still_adds_a_key_to_a_defaultdict(output):
    source = f"""from collections import defaultdict
def play():
    seen = defaultdict(int)
    for _ in range(2):
        key = random.randint(1, 3)
        {output}
    return len(seen)
"""
    assert exact(defined(source)["play"]) == Die({1: 1, 2: 2})
