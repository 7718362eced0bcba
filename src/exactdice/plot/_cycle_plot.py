"""`cycle`: a ring of dice, with the winner's chance on each arrow."""

import math
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from exactdice.arithmetic import brief
from exactdice.contests import Matchup, Tournament
from exactdice.dice import Die, Distribution, require_order, symbols_of, weights_of
from exactdice.errors import InputError
from exactdice.plot._canvas import (
    INK,
    axes,
    hand_label,
    label,
    number,
    percent_text,
    short_fraction,
)

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_HANDS = 30
_MOST_FACES = 12


def cycle(
    dice: Mapping[Any, Distribution] | Tournament[Any],
    hands: Sequence[Any] | None = None,
    *,
    ax: "Axes | None" = None,
) -> "Axes":
    """Draw dice in a clockwise ring, with an arrow from each winner to the neighbour that it beats.

    Give a dict of named dice in order, or a `Tournament` and one of its `cycles()` as `hands`. An
    arrow bears the winner's exact chance. Where neither neighbour wins, the line is dashed.

    >>> from exactdice import Die, plot
    >>> ax = plot.cycle({"A": Die([2, 4, 9]), "B": Die([1, 6, 8]), "C": Die([3, 5, 7])})
    >>> sum(text.get_text().startswith("5/9") for text in ax.texts)
    3
    """
    texts, matchups = _ring(dice, hands)
    count = len(texts)
    size = max(5.0, 0.75 * count + 1.5)
    ax = axes(ax, size, size)
    angles = [math.pi / 2 - 2 * math.pi * place / count for place in range(count)]
    points = [(math.cos(angle), math.sin(angle)) for angle in angles]
    style = {"boxstyle": "round,pad=0.6", "facecolor": "#E3EFF7", "edgecolor": "#0072B2"}
    boxes = [
        ax.text(x, y, text, ha="center", va="center", color=INK, bbox=style, linespacing=1.4)
        for (x, y), text in zip(points, texts, strict=True)
    ]
    for place, matchup in enumerate(matchups):
        win, lose, tie = map(number, (matchup.win, matchup.lose, matchup.tie))
        ends = [place, (place + 1) % count][:: 1 if win >= lose else -1]
        arrow = {
            "arrowstyle": "-" if win == lose else "-|>,head_length=0.7,head_width=0.3",
            "linestyle": "--" if win == lose else "-",
            "connectionstyle": f"arc3,rad={math.tan(math.pi / count / 2) * (-1) ** (win >= lose)}",
            "patchA": boxes[ends[0]].get_bbox_patch(),
            "patchB": boxes[ends[1]].get_bbox_patch(),
            "color": INK,
            "shrinkA": 4,
            "shrinkB": 4,
        }
        # Arrows are drawn after the boxes, whose sizes are known only once they have been drawn.
        ax.annotate("", points[ends[1]], points[ends[0]], arrowprops=arrow, zorder=4)
        angle = angles[place] - math.pi / count
        x, y = math.cos(angle), math.sin(angle)
        ax.text(
            1.05 * x,
            1.05 * y,
            _odds(max(win, lose), tie),
            ha="center" if abs(x) < 0.3 else "left" if x > 0 else "right",
            va="center" if abs(y) < 0.3 else "bottom" if y > 0 else "top",
            multialignment="center",
            color=INK,
        )
    ax.set(xlim=(-1.45, 1.45), ylim=(-1.35, 1.35), aspect="equal")
    ax.set_axis_off()
    return ax


def _ring(dice: Any, hands: Sequence[Any] | None) -> tuple[list[str], list[Matchup]]:
    """Each member's text, and its match-up against the next."""
    if not isinstance(dice, (Mapping, Tournament)):
        raise TypeError(
            f"give a dict of named dice, or a Tournament and a cycle, not {brief(dice)}"
        )
    if hands is None and isinstance(dice, Tournament):
        raise InputError("say which cycle to draw, as in cycle(tournament, tournament.cycles()[0])")
    if isinstance(hands, str):
        raise TypeError(f"hands must be a list of names or of hands, not {brief(hands)}")
    named = dice._dice if isinstance(dice, Tournament) else dice
    members = list(named if hands is None else hands)
    if not 3 <= len(members) <= _MOST_HANDS:
        raise InputError(f"a ring needs from 3 to {_MOST_HANDS} members, not {len(members):,}")
    ring = [
        tuple(m) if isinstance(m, (tuple, list)) and tuple(m) not in named else (m,)
        for m in members
    ]
    contest = dice
    if not isinstance(contest, Tournament):  # A plain dict has as many copies as the ring needs.
        contest = Tournament(named, copies=2 * max(1, *map(len, ring)))
    matchups = [contest.matchup(*pair) for pair in zip(ring, ring[1:] + ring[:1], strict=True)]
    faces = _faces(named)
    texts = [hand_label(hand, "\n+ ") + faces.get(hand[0], "") * (len(hand) == 1) for hand in ring]
    return texts, matchups


def _faces(dice: Mapping[Any, Distribution]) -> dict[Any, str]:
    """A second line of text for each die with few faces.

    A die is held in lowest terms, so 2 2 2 7 7 7 is known to have six faces only from its set.
    """
    plain = {name: x for name, x in dice.items() if isinstance(x, Die) and not symbols_of(x)}
    finite: dict[Any, Any] = {name: weights_of(x) for name, x in plain.items()}
    totals = [weights.total for weights in finite.values() if weights.total <= _MOST_FACES]
    common = math.lcm(*totals) if math.lcm(*totals) <= max([6, *totals]) else 0
    lines = {}
    for name, (weights, total, _) in finite.items():
        if total <= _MOST_FACES:
            copies = max(common // total, 1)
            faces = [face for face in require_order(weights) for _ in range(copies * weights[face])]
            lines[name] = "\n" + " ".join(map(label, faces))
    return {name: line for name, line in lines.items() if len(line) <= 25}


def _odds(win: Any, tie: Any) -> str:
    lines = [short_fraction(win, 17), percent_text(win)]
    if tie:
        lines.append(f"tie {short_fraction(tie, 11) or percent_text(tie)}")
    return "\n".join(filter(None, lines))
