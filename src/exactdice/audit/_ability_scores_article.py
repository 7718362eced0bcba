"""The table and the two remarks of the article on ability scores."""

from collections.abc import Iterator

from exactdice.audit._audit_rows import Section, figure
from exactdice.games import ability_scores
from exactdice.writing import cite

_DICE = (3, 4, 5, 6)
# A score, and then for each number of dice the percentages of just that and of that or less.
_TABLE = """
 3   0.5   0.5    0.1   0.1    0.0   0.0    0.0   0.0
 4   1.4   1.9    0.3   0.4    0.1   0.1    0.0   0.0
 5   2.8   4.6    0.8   1.2    0.2   0.3    0.0   0.1
 6   4.6   9.3    1.6   2.8    0.5   0.8    0.2   0.2
 7   6.9  16.2    2.9   5.7    1.2   2.0    0.4   0.7
 8   9.7  25.9    4.8  10.5    2.2   4.1    1.0   1.6
 9  11.6  37.5    7.0  17.5    3.8   7.9    2.0   3.6
10  12.5  50.0    9.4  26.9    6.0  14.0    3.6   7.2
11  12.5  62.5   11.4  38.3    8.6  22.5    5.8  13.0
12  11.6  74.1   12.9  51.2   11.3  33.9    8.9  21.8
13   9.7  83.8   13.3  64.5   13.6  47.4   12.1  33.9
14   6.9  90.7   12.3  76.9   14.9  62.3   15.1  49.1
15   4.6  95.4   10.1  87.0   14.3  76.6   16.7  65.7
16   2.8  98.1    7.3  94.2   12.0  88.6   16.2  81.9
17   1.4  99.5    4.2  98.4    7.8  96.5   11.9  93.8
18   0.5 100.0    1.6 100.0    3.5 100.0    6.2 100.0
"""


def sections() -> Iterator[Section]:
    table = {int(total): cells for total, *cells in map(str.split, _TABLE.strip().splitlines())}
    for place, dice in enumerate(_DICE):
        score = ability_scores.score(dice)
        rows = [
            figure(f"just {total}", f"{cells[2 * place]}%", score.prob(total))
            for total, cells in table.items()
        ]
        rows += [
            figure(f"{total} or less", f"{cells[2 * place + 1]}%", score.cdf(total))
            for total, cells in table.items()
        ]
        yield Section(f"Best three of {dice}d6", rows)
    score = ability_scores.score(6)
    (mode,) = score.modes()
    yield Section(
        "Best three of 6d6, in the text",
        [figure("likeliest score", "15", mode), figure("median", "14", score.median())],
        f"The chance of 14 or less is {cite(score.cdf(14), percent=True)}, as the table has it.",
    )
