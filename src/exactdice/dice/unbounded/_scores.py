"""What one die scores in all, once its rerolls and explosions are done.

The method is backward induction over those steps, from the last to the first. Let S(f) be the
score of a die that shows f after a step, and S that of a newly thrown die. Before the step, a die
that shows one of the step's faces scores

    S                for one reroll (S given another face, if there is no limit),
    S(f) + S         for one explosion, and
    S(f) + R + L     for explosions without limit,

where R is the score of the added dice that explode in turn, and L that of the one that stops.
"""

from collections.abc import Callable, Collection, Iterable
from fractions import Fraction
from typing import Any, NamedTuple

from exactdice.dice.finite import Die, Distribution
from exactdice.dice.unbounded._explode import explode
from exactdice.dice.unbounded._highest_lowest import mixture
from exactdice.errors import InputError

MOST_CASES = 10_000


class Scores(NamedTuple):
    """S(face) = fixed + extras[index], where (fixed, index) is `parts[face]` and `extras[0]` is 0.

    Many faces share an extra, whose distribution is then found once. A *tally* of some dice is the
    sum of their fixed scores, followed by how many of them have each further extra.

    >>> from exactdice import d
    >>> hits = scores_of(d(6), lambda face: int(face >= 5))
    >>> hits.plus({6}, hits.of(d(6))).of(d(6)).mean()  # A six explodes once.
    Fraction(7, 18)
    """

    die: Die
    parts: dict[Any, tuple[Any, int]]
    extras: tuple[Distribution, ...]

    def of(self, die: Die) -> Distribution:
        """The score of one roll of `die`, whose faces are among those of `self.die`."""
        empty = (0,) * len(self.extras)
        return self.total((self.tallied(empty, face, 1), chance) for face, chance in die.items())

    def tallied(self, tally: tuple[Any, ...], face: Any, count: int) -> tuple[Any, ...]:
        """A tally with `count` more dice that show `face`."""
        fixed, index = self.parts[face]
        grown = [tally[0] + count * fixed, *tally[1:]]
        if index:
            grown[index] += count
        return tuple(grown)

    def total(self, tallies: Iterable[tuple[tuple[Any, ...], Fraction]]) -> Distribution:
        """The score of a random tally, given as (tally, chance) pairs."""
        groups: dict[tuple[int, ...], list[tuple[Any, Fraction]]] = {}
        for tally, chance in tallies:
            groups.setdefault(tally[1:], []).append((tally[0], chance))
        require_cases(len(groups))
        cases = []
        for counts, pairs in groups.items():
            score: Distribution = Die.from_pairs(pairs, normalize=True)
            for count, extra in zip(counts, self.extras[1:], strict=True):
                if count:
                    score += count @ extra if count > 1 else extra
            cases.append((score, sum((chance for _, chance in pairs), Fraction(0))))
        return one_of(cases)

    def replaced(self, faces: Iterable[Any], score: Distribution) -> "Scores":
        """The same, but S(f) = `score` for each f in `faces`."""
        parts = self.parts | dict.fromkeys(faces, (0, len(self.extras)))
        return Scores(self.die, parts, (*self.extras, score))

    def plus(self, faces: Iterable[Any], score: Distribution) -> "Scores":
        """The same, but with `score` added to S(f) for each f in `faces`."""
        parts = dict(self.parts)
        moved: dict[int, int] = {}
        for face in faces:
            fixed, index = parts[face]
            parts[face] = fixed, moved.setdefault(index, len(self.extras) + len(moved))
        return Scores(self.die, parts, (*self.extras, *(self.extras[i] + score for i in moved)))

    def run(self, faces: Collection[Any]) -> Distribution:
        """R, whose generating function is (1 - p) / (1 - p E(z)).

        A throw shows one of `faces` with chance p, and then its score has the function E.
        """
        chance, each = self.die.prob(faces.__contains__), self.of(self.die.given(faces))
        if not isinstance(each, Die):
            raise InputError(
                "a face may explode without limit only once",
                remedy="leave one explosion out, but that changes the question",
            )
        values = each.outcomes()
        if values[0] < 0 < values[-1] or any(value.denominator > 1 for value in values):
            cause = "the faces that explode must add whole numbers, all of one sign"
            raise InputError(cause, remedy="choose others")
        # Dice that add nothing make no difference to the run, so they are left out of it.
        steps = {abs(value): chance * share for value, share in each.items() if value}
        step = Die({0: 1 - chance} | steps, normalize=True)
        run = explode(step, on=list(steps)) if steps else step
        return -run if values[0] < 0 else run


def scores_of(die: Die, score: Callable[[Any], Any]) -> Scores:
    """The scores when no step is left: S(f) = score(f)."""
    return Scores(die, {face: (score(face), 0) for face in die.outcomes()}, (Die([0]),))


def given_none(die: Die, faces: Collection[Any], verb: str = "explodes") -> Die:
    """A die, given that it shows none of `faces`. `verb` says what befalls those, for the error."""
    if not (others := [face for face in die.outcomes() if face not in faces]):
        raise InputError(f"every face {verb}, so the roll never ends", remedy="leave a face out")
    return die.given(others)


def one_of(cases: Iterable[tuple[Distribution, Fraction]]) -> Distribution:
    """The mixture of (distribution, chance) pairs. A certain case comes back as it is."""
    possible = [case for case in cases if case[1]]
    return mixture(possible) if possible[1:] else possible[0][0]


def by_cases(die: Die, case: Callable[[Any], Distribution]) -> Distribution:
    """The distribution of a roll of `case(outcome)`, after one roll of `die`."""
    require_cases(len(items := die.items()))
    # The largest case goes first, as it is the likeliest to pass a limit.
    return one_of((case(outcome), chance) for outcome, chance in reversed(items))


def require_cases(count: int) -> None:
    """Refuse a roll that would be worked out as so many separate rolls."""
    if count > MOST_CASES:
        raise InputError(
            f"this roll splits into more than {MOST_CASES:,} separate cases, which is the limit",
            remedy="roll or keep fewer dice",
        )
