"""The oracle for simulations: the real interpreter, run on every sequence of scripted draws."""

import contextlib
import io
import linecache
import math
import random
import warnings
from collections import Counter
from fractions import Fraction
from itertools import count

import numpy as np

_CELLS = count()


def defined(source, **names):
    """The names that some source defines, as a notebook cell would leave them."""
    file = f"<cell {next(_CELLS)}>"
    linecache.cache[file] = len(source), None, source.splitlines(keepends=True), file
    names = {"__name__": "__main__", "random": random, "rng": np.random.default_rng()} | names
    with warnings.catch_warnings(action="ignore"):
        exec(compile(source, file, "exec"), names)
    return names


class TooDeep(BaseException):
    pass


class TooMany(Exception):
    pass


class Scripted(random.Random):
    """A generator whose whole numbers follow a script. Its floats are the middles of twelfths."""

    def __init__(self, depth):
        self.depth = depth
        self.script, self.made, self.chance = [], 0, Fraction(1)

    def _randbelow(self, n):
        if self.made == self.depth:
            raise TooDeep
        if self.made == len(self.script):
            self.script.append([0, n])
        self.made, self.chance = self.made + 1, self.chance / n
        return self.script[self.made - 1][0]

    def random(self):
        return (self._randbelow(12) + 0.5) / 12

    def getrandbits(self, k):
        return self._randbelow(2**k)


class ScriptedArrays:
    """The same for a NumPy `Generator`."""

    def __init__(self, scripted):
        self._scripted = scripted

    def integers(self, low, high, size=None, dtype=np.int64):
        values = [self._scripted.randrange(low, high) for _ in range(math.prod(_shape(size)))]
        return np.array(values, dtype).reshape(_shape(size))[()]

    def random(self, size=None):
        draw = self._scripted.random
        return draw() if size is None else np.array([draw() for _ in range(size)])

    def choice(self, values, size=None):
        return np.array(values)[self.integers(0, len(values), size)]

    def permutation(self, values):
        return np.array(values)[self._scripted.sample(range(len(values)), len(values))]


def _shape(size):
    return () if size is None else size if isinstance(size, tuple) else (size,)


def replayed(source, depth=None, most=math.inf):
    """{outcome: chance} for the function `play` of some source, over runs of `depth` draws."""
    generator, chances = Scripted(depth), Counter()
    given = {"__name__": "__main__", "random": generator, "rng": ScriptedArrays(generator)}
    with contextlib.redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"):
        code = compile(source, "<oracle>", "exec")
        for runs in count():
            if runs > most:
                raise TooMany
            generator.made, generator.chance = 0, Fraction(1)
            exec(code, names := dict(given))
            with contextlib.suppress(TooDeep):
                result = _hashable(names["play"]())
                chances[result] += generator.chance
            script = generator.script
            while script and script[-1][0] + 1 == script[-1][1]:
                script.pop()
            if not script:
                break
            script[-1][0] += 1
    return dict(chances)


def _hashable(value):
    if isinstance(value, (list, tuple, np.ndarray)):
        return tuple(map(_hashable, value))
    if isinstance(value, np.generic):
        return value.item()
    return frozenset(map(_hashable, value)) if isinstance(value, set) else value
