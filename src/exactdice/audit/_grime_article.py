"""The Grime dice article's match-ups and its counts of cycles."""

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations, product

from exactdice.audit._audit_rows import AuditRow, Section, figure, statement
from exactdice.contests import Tournament, versus
from exactdice.dice.pools import Pool
from exactdice.games import grime
from exactdice.writing import cite

_SINGLE = (
    ("Red", "Blue", "0.583"),
    ("Blue", "Olive", "0.583"),
    ("Olive", "Yellow", "0.556"),
    ("Yellow", "Magenta", "0.556"),
    ("Magenta", "Red", "0.556"),
    ("Blue", "Magenta", "0.667"),
    ("Magenta", "Olive", "0.722"),
    ("Olive", "Red", "0.694"),
    ("Red", "Yellow", "0.722"),
    ("Yellow", "Blue", "0.667"),
)
_DOUBLED = (
    ("Blue", "Red", "0.590"),
    ("Olive", "Blue", "0.590"),
    ("Yellow", "Olive", "0.691"),
    ("Magenta", "Yellow", "0.593"),
    ("Red", "Magenta", "0.691"),
    ("Blue", "Magenta", "0.556"),
    ("Magenta", "Olive", "0.583"),
    ("Red", "Olive", "0.518"),
    ("Red", "Yellow", "0.583"),
    ("Yellow", "Blue", "0.556"),
)
# For each size of hand, the cycles in all and by their length.
_CYCLES = {
    1: ("80", {3: "5", 4: "5", 5: "2", 6: "15", 7: "20", 8: "20", 9: "10", 10: "3"}),
    2: ("169", {3: "55", 4: "89", 5: "25"}),
    3: ("49", {}),
}
_HANDS = {1: "single dice", 2: "pairs", 3: "triples"}
_ROUNDS_TO_A_HALF = Fraction("0.5005")


def sections() -> Iterator[Section]:
    sets = {size: grime.tournament(size) for size in _HANDS}
    for title, size, wins in (("One die each", 1, _SINGLE), ("Two of a colour each", 2, _DOUBLED)):
        rows = [
            figure(f"{a} beats {b}", printed, sets[size].matchup([a] * size, [b] * size).win)
            for a, b, printed in wins
        ]
        yield Section(title, rows)
    yield _cycles(sets)
    yield Section("Hands of 1 to 3 dice", [_larger_hands_win(sets)])


def _cycles(sets: dict[int, Tournament[str]]) -> Section:
    cycles = {size: tournament.cycles(distinct="edges") for size, tournament in sets.items()}
    rows = []
    for size, (total, by_length) in _CYCLES.items():
        lengths = Counter(map(len, cycles[size]))
        rows += [
            figure(f"cycles of {length} {_HANDS[size]}", printed, lengths[length])
            for length, printed in by_length.items()
        ]
        rows.append(figure(f"cycles of {_HANDS[size]}", total, len(cycles[size])))
    graph = sets[3].graph()
    rows += [
        figure("all cycles", "298", sum(map(len, cycles.values()))),
        figure("triples", "30", len(sets[3].hands)),
        figure("wins among the triples", "208", graph.number_of_edges()),
    ]
    odds = {(a, b): m["win"] + m["tie"] / 2 for a, b, m in graph.edges(data=True)}
    narrow = {pair: chance for pair, chance in odds.items() if chance < _ROUNDS_TO_A_HALF}
    rest = [c for c in cycles[3] if narrow.keys().isdisjoint(zip(c, c[1:] + c[:1], strict=True))]
    return Section(
        "Counts for the set of ten",
        rows,
        f"The article rounds chances to three digits, which hides {len(narrow)} wins of "
        f"{' and '.join(map(cite, sorted(set(narrow.values()))))}. Without them there are "
        f"{graph.number_of_edges() - len(narrow)} wins and {len(rest)} cycles of triples. As in "
        "the article, cycles made of the same match-ups count as one.",
    )


def _larger_hands_win(sets: dict[int, Tournament[str]]) -> AuditRow:
    sums = [
        [Pool([grime.DICE[name] for name in hand]).sum() for hand in tournament.hands]
        for tournament in sets.values()
    ]
    results = [
        versus(large, small).beats
        for smaller, larger in combinations(sums, 2)
        for small, large in product(smaller, larger)
    ]
    return statement(
        "a larger hand always beats a smaller",
        all(results),
        f"in {sum(results)} of {len(results)} match-ups",
        printed="unproved",
    )
