"""A certificate for notation: a script that works the answer out again, by plain enumeration."""

from collections.abc import Sequence
from fractions import Fraction
from math import ceil, comb, floor
from typing import Any, Literal

from exactdice.dice import Die, Unbounded, extremes_of
from exactdice.errors import InputError, LimitError
from exactdice.notation.outlines import NotationPart
from exactdice.working import _scripts
from exactdice.working._literals import Literals, least_characters, listed, require_readable

_MOST_PRODUCTS = 2_000_000  # Some seconds of Python's fractions.
_Need = int | Literal["mean"] | None
"""What must be right of an endless roll: its chances below a number, its mean, or everything."""
_OPENING = '''\
"""A certificate for some dice notation, written by exactdice.

It works the answer out again from the faces of the dice, in exact arithmetic, and stops with an
error if that is not the claim. Compare RESULT with the notation. A roll is {outcome: chance}.
"""

from fractions import Fraction as F'''
_COMBINE = '''\
def combine(f, a, b={None: 1}):
    """The roll of f(x, y), where x and y are rolled independently."""
    result = {}
    for x in a:
        for y in b:
            outcome = f(x, y)
            result[outcome] = result.get(outcome, 0) + F(a[x] * b[y])
    return result'''
# Each is written only if the script calls it.
_HELPERS = {
    "die": """\
def die(faces):
    return combine(lambda i, _: faces[i], dict.fromkeys(range(len(faces)), F(1, len(faces))))""",
    "reroll_once": """\
def reroll_once(one, faces):
    return combine(lambda first, second: second if first in faces else first, one, one)""",
    "reroll": """\
def reroll(one, faces):
    stands = sum(one[face] for face in one if face not in faces)
    return {face: one[face] / stands for face in one if face not in faces}""",
    "exploding": '''\
def exploding(one, faces, cap):
    """A die that explodes on `faces`. Totals over `cap` count as `cap`, which changes no answer."""
    below = {}
    for x in range(1, cap):
        again = sum(one[face] * below.get(x - face, 0) for face in faces)
        below[x] = again + (0 if x in faces else one.get(x, 0))
    below[cap] = 1 - sum(below.values())
    return {x: chance for x, chance in below.items() if chance}''',
    "exploding_mean": '''\
def exploding_mean(one, faces):
    """Only this die's mean matters, and it solves m = mean of one throw + P(explodes) * m."""
    return {sum(x * one[x] for x in one) / (1 - sum(one[face] for face in faces)): 1}''',
    "total": """\
def total(count, one, score=lambda face: face):
    result = {0: 1}
    for _ in range(count):
        result = combine(lambda so_far, face: so_far + score(face), result, one)
    return result""",
    "kept": '''\
def kept(count, one, start, stop, score=lambda face: face):
    """The total of the dice from `start` up to `stop`, with the lowest first."""
    rolls = {(): 1}
    for _ in range(count):
        rolls = combine(lambda roll, face: tuple(sorted([*roll, face])), rolls, one)
    return combine(lambda roll, _: sum(map(score, roll[start:stop])), rolls)''',
    "mixed": '''\
def mixed(roll, then):
    """The roll then[x], where x is rolled first."""
    outcomes = {y for x in roll for y in then[x]}
    return {y: sum(roll[x] * then[x].get(y, 0) for x in roll) for y in outcomes}''',
    "mean": """\
def mean(roll):
    return {sum(x * roll[x] for x in roll): 1}""",
    "variance": """\
def variance(roll):
    return {sum(x * x * roll[x] for x in roll) - sum(x * roll[x] for x in roll) ** 2: 1}""",
    "quantile": """\
def quantile(roll, shares):
    (share,) = shares
    for x in sorted(roll):
        share -= roll[x]
        if share <= 0:
            return {x: 1}""",
}
_OF_TWO = {
    "+": "x + y", "-": "x - y", "*": "x * y", "/": "F(x) / y", "**": "F(x) ** y",
    "%": "x - y * int(F(x) / y)", "max": "max(x, y)", "min": "min(x, y)",
}  # fmt: skip
_OF_ONE = {
    "floor": "x // 1", "ceil": "-(-x // 1)", "round": "(x + F(1, 2)) // 1", "abs": "abs(x)",
    "negation": "-x",
}  # fmt: skip


def enumeration(part: NotationPart, *, full: bool) -> str:
    writer = _EnumerationWriter()
    last, number = writer.roll(part), writer.literals.number
    value = part.value if part.is_rolled() else part.number()
    if writer.products > _MOST_PRODUCTS and not full:
        raise LimitError(
            f"this certificate would multiply about {writer.products:,} fractions, and more than "
            f"{_MOST_PRODUCTS:,} take too long",
            remedy="Certify a smaller case, or pass full=True to write it all the same",
            option="full",
        )
    if isinstance(value, Die):
        if not full:
            size = f"{len(value.outcomes()):,} outcomes"
            require_readable(least_characters(chance for _, chance in value.items()), size)
        entries = (f"{number(x)}: {number(chance)}" for x, chance in value.items())
        claim, claimed = listed("ANSWER = {", entries, "}"), "ANSWER"
        shown = '"has these chances:")\nfor x in ANSWER:\n    print({0}(x), {0}(ANSWER[x]))'
    else:
        claim, claimed, shown = f"ANSWER = {number(value)}", "{ANSWER: 1}", '"is", {0}(ANSWER))'
    long = writer.literals.long
    ending = [
        *writer.lines,
        f"RESULT = {last}",
        'check(sum(RESULT.values()) == 1, "the chances do not total 1")',
        f'check(RESULT == {claimed}, "the answer is wrong")',
        'print("Every check holds.", NOTATION, ' + shown.format("digits" if long else "str"),
    ]
    parts = [
        _OPENING,
        f"NOTATION = {' '.join(_ascii(part.text).split())!a}\n{claim}",
        _scripts.CHECK,
        *[_scripts.DIGITS] * long,
        _COMBINE,
        *(code for name, code in _HELPERS.items() if name in writer.called),
        "\n".join(ending),
    ]
    return "\n\n\n".join(parts) + "\n"


def _ascii(text: str) -> str:
    """Text that any console can print."""
    plain = text.replace("≥", ">=").replace("≤", "<=").replace("≠", "!=").replace("×", "*")
    return plain.encode("ascii", "backslashreplace").decode()


class _EnumerationWriter:
    """It writes a line for each operation, and estimates the products that they take."""

    def __init__(self) -> None:
        self.literals, self.products = Literals(), 0
        self.lines: list[str] = []
        self.called: set[str] = set()
        self._sizes: dict[str, int] = {}

    def roll(self, part: NotationPart, need: _Need = None) -> str:
        """An expression for the part's distribution."""
        kind, number = part.kind, self.literals.number
        if kind == "number":
            return f"{{{number(part.number())}: 1}}"
        if kind == "roll":
            return self._line(*self._dice(part, need))
        first, *rest = map(self.roll, part.parts, _needs(part, need))
        if kind in ("median", "quantile"):
            return self._line(self._call("quantile", first, *(rest or ["{F(1, 2): 1}"])), 1)
        if kind in ("p", "mean", "variance"):
            return self._line(self._call("variance" if kind == "variance" else "mean", first), 1)
        if kind in _OF_ONE:
            unchanged = kind == "negation" and part.symbols.count("-") % 2 == 0
            code = f"combine(lambda x, _: {_OF_ONE[kind]}, {first})"
            return first if unchanged else self._line(code, self._sizes.get(first, 1))
        if kind == "comparison":
            return self._comparison(part, first, rest)
        grows = kind == "arithmetic" and not {*part.symbols} <= {*"+-"}
        most = None if grows or not isinstance(part.value, Die) else _size(part.value)
        for symbol, other in zip(part.symbols or [kind] * len(rest), rest, strict=True):
            first = self._combined(_OF_TWO[symbol], first, other, most)
        return first

    def _comparison(self, part: NotationPart, first: str, rest: Sequence[str]) -> str:
        one, *other = ("==" if symbol == "=" else symbol for symbol in part.symbols)
        if not other:
            return self._combined(f"int(x {one} y)", first, rest[0], 2)
        ends = self._combined("(x, y)", first, rest[1], 1)
        return self._combined(f"int(y[0] {one} x {other[0]} y[1])", rest[0], ends, 2)

    def _combined(self, formula: str, a: str, b: str, most: int | None) -> str:
        pairs = self._sizes.get(a, 1) * self._sizes.get(b, 1)
        self.products += pairs
        return self._line(f"combine(lambda x, y: {formula}, {a}, {b})", min(pairs, most or pairs))

    def _dice(self, part: NotationPart, need: _Need) -> tuple[str, int]:
        """An expression for a roll, and about how many outcomes it has."""
        if part.dice is None or (part.dice.explodes and need is None):
            raise InputError(
                f"a certificate works from a list of outcomes, and cannot list those of {part.text}"
                + " that this question needs" * bool(part.dice),
                remedy="ask for the working in another style, or write the roll as a Chain",
            )
        (counts, faces, rerolls, keeps, scores, explodes), number = part.dice, self.literals.number
        one = self._call("die", str(faces) if isinstance(faces, range) else self._list(faces))
        for rerolled, once in rerolls:
            one = self._call("reroll_once" if once else "reroll", one, self._list(rerolled))
            self.products += len(faces) ** (1 + once)
        table = ", ".join(f"{number(face)}: {number(x)}" for face, x in (scores or {}).items())
        score, distinct = [f"{{{table}}}.get"] * bool(scores), len({*faces})
        size = _size(part.value)
        if explodes and isinstance(need, int):
            distinct = max(need, 1)
            one = self._call("exploding", one, self._list(explodes), str(distinct))
            size, self.products = distinct * counts[-1], self.products + distinct * len(explodes)
        elif explodes:
            one = self._call("exploding_mean", one, self._list(explodes))

        def so_many(count: int) -> str:
            if not keeps:
                self.products += count * distinct * (1 + size // 2)
                return self._call("total", str(count), one, *score)
            self.products += distinct * comb(count + distinct, distinct)
            window = _kept_places(count, keeps)
            return self._call("kept", str(count), one, str(window.start), str(window.stop), *score)

        if not part.parts:
            return so_many(counts[0]), size
        cases = listed("{", (f"{count}: {so_many(count)}" for count in counts), "}")
        return self._call("mixed", self.roll(part.parts[0]), cases), size

    def _list(self, numbers: Sequence[int | Fraction]) -> str:
        return f"[{', '.join(map(self.literals.number, numbers))}]"

    def _call(self, function: str, *arguments: str) -> str:
        self.called.add(function)
        return f"{function}({', '.join(arguments)})"

    def _line(self, code: str, size: int) -> str:
        name = f"roll{len(self.lines) + 1}"
        self.lines.append(f"{name} = {code}")
        self._sizes[name] = size
        return name


def _needs(part: NotationPart, need: _Need) -> list[_Need]:
    """What must be right of each part inside a part, for this much to be right of the whole."""
    kind, value, values = part.kind, part.value, [inner.value for inner in part.parts]
    finite = [inner for inner in values if isinstance(inner, Die)]
    if kind == "mean":
        return ["mean"]
    if kind == "comparison" and len(finite) == len(values) - 1:
        return [floor(max(die.quantile(1) for die in finite)) + 1] * len(values)
    if kind == "min" and isinstance(value, Die):
        return [ceil(value.quantile(1))] * len(values)
    if kind in ("min", "max") and isinstance(need, int):
        return [need] * len(values)
    if kind in ("arithmetic", "negation") and isinstance(value, Unbounded):
        if need == "mean" and {*part.symbols} <= {*"+-*"}:
            return [need] * len(values)
        if isinstance(need, int) and {*part.symbols} <= {*"+-"} and kind == "arithmetic":
            # A term at its cap takes the sum to its own, however low the others are.
            least = extremes_of(value)[0]
            ends = [extremes_of(x)[0] if isinstance(x, Unbounded) else None for x in values]
            return [None if least is None or low is None else need - least + low for low in ends]
    return [None] * len(values)


def _kept_places(count: int, keeps: Sequence[tuple[str, int]]) -> range:
    """The places, from the lowest die, that are left after all the keeps and drops."""
    places = range(count)
    for kind, n in keeps:
        others = max(len(places) - n, 0)
        kept = {"kh": places[others:], "kl": places[:n], "dh": places[:others], "dl": places[n:]}
        places = kept[kind]
    return places


def _size(value: Any) -> int:
    return len(value.outcomes()) if isinstance(value, Die) else 1
