"""NotationText that could be misread, and whether each hint means what it says."""

import os
import re
import subprocess
import sys
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from exactdice import Die, LimitError, NotationError, P, Pool, d, evaluate, explode, parse
from exactdice.notation import read


def reason(text, dialect=None):
    with pytest.raises(NotationError) as caught:
        parse(text, dialect=dialect)
    return str(caught.value).splitlines()[0]


def offers(message, dialect=None):
    """(meaning, spelling, dialect) for each spelling that a message offers."""
    found = re.findall(
        r"\. ((?:(?!\. ).)*?): write (.*?)(?: with the dialect '(\w+)')?(?=\.(?: |$))", message
    )
    return [(meaning, spelling, other or dialect) for meaning, spelling, other in found]


@pytest.mark.parametrize(
    ("text", "ranged", "faces"),
    [
        ("d{1-6}", "d{1..6}", range(1, 7)),
        ("d{1 – 6}", "d{1..6}", range(1, 7)),
        ("d{+1-6}", "d{+1..6}", range(1, 7)),
        ("d{9-0}", "d{0..9}", range(10)),
        ("d{-1-1}", "d{-1..1}", [-1, 0, 1]),
        ("d{1-3, 3, 7-8}kh", "d{1..3,3,7..8}kh", [1, 2, 3, 3, 7, 8]),
        ("d{1-2-4}", "d{1,2,4}", [1, 2, 4]),
    ],
)
def test_a_dash_between_faces_is_refused(text, ranged, faces):
    (_, first, _), (_, second, _) = offers(reason(text))
    assert first == ranged
    assert parse(first) == Die(list(faces))
    assert len(parse(second).outcomes()) < len(set(faces))


def test_ranges_of_faces():
    assert parse("2d{1..6}!") == parse("2d6!")
    assert parse("d{7 - 1, (1-3), 2*2..5}") == Die([6, -2, 4, 5])
    for text in (
        "d{6..1}",
        "d{0.5-3}",
        "d{1...6}",
        "d{1…6}",
        "d{1 to 6}",
        "d{1:6}",
        "d[1-6]",
        "d{1,2,...,6}",
    ):
        assert "d{1..6}" in reason(text)


@pytest.mark.parametrize(
    ("text", "safe", "plain"),
    [
        ("2d20khmin10", "2d20kh1min10", "2d20khmin10"),
        ("4d6xkh3", "4d6x6kh3", "4d6!kh3"),
        ("5d10xcs>=8", "5d10x10cs>=8", "5d10!cs>=8"),
        ("4d6rxodl2", "4d6r1xo6dl2", "4d6roxodl2"),
        ("2d20klr<3", "2d20kl1r<3", "2d20klro<=2"),
        ("3d6xodd", "3d6x6odd", "3d6!odd"),
    ],
)
def test_foundry_drops_a_number_after_a_modifier_with_none(text, safe, plain):
    assert offers(reason(text, "foundry"))[0][1] == safe
    assert parse(safe, dialect="foundry") == parse(plain)


@pytest.mark.parametrize(
    "text", ["4d6xkh", "4d6xkh1", "2d20khx20", "2d20khrr1", "4d6dldh", "4d6x keep 3"]
)
def test_foundry_may_drop_a_number_that_is_the_default(text):
    assert parse(text, dialect="foundry") == parse(text.replace("x20", "x"))


@pytest.mark.parametrize("dialect", [None, "foundry"])
def test_a_bare_df_deducts_every_die_that_is_no_success(dialect):
    assert parse("6d6cs>3df", dialect=dialect) == 6 @ Die([-1, 1])
    assert parse("3d6kh2cs>=5df", dialect=dialect) == 2 * parse("3d6kh2cs>=5") - 2
    assert "df=1 for the 1s" in reason("6d6df", dialect)


@pytest.mark.parametrize("dialect", [None, "roll20"])
def test_every_throw_of_a_compounding_die_is_rerolled(dialect):
    assert evaluate("P(3d10ro1!!k2 >= 20)", dialect=dialect) == Fraction(1570943, 6250000)
    die = explode(d(6).reroll([1, 2], times=1))
    assert parse("3d6ro<=2!!kl2", dialect=dialect) == Pool(die, 3).keep_lowest(2).sum()


def test_notes_say_how_a_roll_was_read():
    assert P(parse("1d20cs>=19").eq(1)) == Fraction(1, 10)
    for text, words in [
        ("1d20cs>=19", "count"),
        ("mean(2d20kh1cf<=2 + 5)", "count"),
        ("3d10ro1!!k2", "every throw"),
        ("4d6d1!", "left to right"),
    ]:
        (note,) = read(text, None).notes
        assert words in note
    assert read("1d20cs>=19", "foundry").notes == read("4d6!kh3", None).notes == ()


@pytest.mark.parametrize(
    "text",
    [
        *("d8! * d6!", "d6! / 2", "d6! + 0.5", "d6! * d100", "(d6!)d6kh1", "6 / (d6 - 1)"),
        *("4d6!dh1", "4d10!!>=9kh2", "d6!pkh1", "d6ro1!p", "d6xx", "(d4 / 2)d6", "{2d6+d8}kh2"),
        *("5d10cs>=8x=10", "4d6kh3ro1kh2", "4d6min2ro1", "6d6cf<3df"),
    ],
)
def test_a_hint_of_a_cut_or_another_roll_says_so(text):
    assert "changes the question" in reason(text)


@pytest.mark.parametrize(
    ("dialect", "text", "spelling", "meant"),
    [
        (None, "3d6ms>10", "3d6 - 10", lambda: 3 @ d(6) - 10),
        (None, "3d6ms<10", "10 - 3d6", lambda: 10 - 3 @ d(6)),
        (None, "3d6sf<3", "3d{-1,-2,3..6}", lambda: 3 @ d(6).map(lambda f: -f if f < 3 else f)),
        (None, "4dc", "4d{0,1}", lambda: 4 @ Die([0, 1])),
        (None, "max(2d20)", "2d20kh", lambda: Pool(d(20), 2).keep_highest(1).sum()),
        (None, "5d10cs>=6f1", "5d10cs>=6df1", lambda: 5 @ Die({-1: 1, 0: 4, 1: 5})),
        ("roll20", "5d10>6df1", "5d10>6f1", lambda: 5 @ Die({-1: 1, 0: 4, 1: 5})),
        ("roll20", "5d10cs>6", "5d10>6", lambda: 5 @ Die([0, 1])),
        (None, "(2d6 + 3)kh1", "(2d6kh1 + 3)", lambda: parse("max(d6, d6) + 3")),
        ("foundry", "4d6!kh3", "4d6x6kh3", lambda: parse("4d6!kh3")),
        ("foundry", "4d6ro1kh3", "4d6r1kh3", lambda: parse("4d6ro1kh3")),
        ("foundry", "2d20kh>10", "2d20kh1cs>10", lambda: Die({0: 1, 1: 3})),
    ],
)
def test_the_examples_in_hints(dialect, text, spelling, meant):
    assert spelling in reason(text, dialect)
    assert parse(spelling, dialect=dialect) == meant()


def matching(sign, number, *, inclusive):
    low, high = (number, number) if inclusive else (number - 1, number + 1)
    return {"<": range(1, low + 1), ">": range(high, 5), "": [number]}[sign]


def thrown(dice, modifiers, tool):
    """The mean of two d4 under a tool's rules, by following every throw."""
    if tool == "roll20":
        modifiers = sorted(modifiers, key=lambda m: ["r", "kh", "cs"].index(m[0]))
    if not modifiers:
        return Fraction(sum(dice))
    (name, sign, number), *rest = modifiers
    faces = matching(sign, number, inclusive=tool == "roll20")
    if name == "kh":
        return thrown(sorted(dice)[-number:], rest, tool)
    if name == "cs":
        return Fraction(sum(face in faces for face in dice))
    fresh = [f for f in range(1, 5) if tool == "foundry" or f not in faces]
    rolls = [[]]
    for face in dice:
        rolls = [[*roll, f] for roll in rolls for f in (fresh if face in faces else [face])]
    return sum(thrown(roll, rest, tool) for roll in rolls) / len(rolls)


TARGETS = st.tuples(st.sampled_from(["", "<", ">"]), st.integers(2, 3))


@settings(max_examples=40)
@given(TARGETS, st.integers(1, 2), st.booleans(), st.none() | st.sampled_from("<>"))
def test_each_tools_spelling_agrees_with_throwing_the_dice(target, keep, keep_first, count):
    modifiers = [("r", *target), ("kh", "", keep)][:: -1 if keep_first else 1]
    modifiers += [("cs", count, 3)] * bool(count)
    text = "2d4" + "".join(f"{n}{s}{k}" for n, s, k in modifiers).replace("cs", "")
    hints = offers(reason(text))
    for tool in ("roll20", "foundry"):
        ((_, spelling, dialect),) = (hint for hint in hints if tool in hint[0].lower())
        mean = sum(thrown([a, b], modifiers, tool) for a in range(1, 5) for b in range(1, 5)) / 16
        assert parse(spelling, dialect=dialect).mean() == mean


MODIFIERS = (
    "r r1 r<2 ro<2 ro1 rr1 ! !>3 !! !!>3 x x4 x>3 xo k kh1 dl1 s >2 <=2 f1 cs>2 cs3 df1 min2"
)


@settings(max_examples=300)
@given(
    st.sampled_from(["d4", "3d4"]),
    st.lists(st.sampled_from(MODIFIERS.split()), min_size=1, max_size=3).map("".join),
    st.sampled_from([None, None, "foundry"]),
)
def test_every_offered_spelling_is_read_as_its_tool_reads_the_text(dice, modifiers, dialect):
    def result(text, dialect):
        try:
            return parse(text, dialect=dialect)
        except NotationError as error:
            return str(error).splitlines()[0]

    message = result(dice + modifiers, dialect)
    for meaning, spelling, other in offers(message, dialect) if isinstance(message, str) else ():
        offered = result(spelling, other)
        if isinstance(offered, str):  # The spelling is sound, but the dice cannot be rolled so.
            assert re.search("only|face|dropping|overlap", offered), (spelling, offered)
            assert not offers(offered)
            continue
        for tool in ("roll20", "foundry") if dialect is None else ():
            if tool in meaning.lower() and not isinstance(
                own := result(dice + modifiers, tool), str
            ):
                assert offered == own, (spelling, tool)


@pytest.mark.parametrize(
    "lark", ["__version__ = '0.9.0'; Lark = Token = Tree = UnexpectedInput = object", ""]
)
def test_an_overwritten_lark_is_explained(lark, tmp_path):
    (tmp_path / "lark.py").write_text(lark)
    path = os.pathsep.join([str(tmp_path), os.environ.get("PYTHONPATH", "")])
    done = subprocess.run(
        [sys.executable, "-m", "exactdice", "show", "d6"],
        capture_output=True,
        text=True,
        env=os.environ | {"PYTHONPATH": path},
    )
    assert "pip uninstall lark-parser" in done.stderr
    assert "Traceback" not in done.stderr


@pytest.mark.parametrize("text", ["d1!", "4d6r1", "2d6[fire]", "d8! * d6!", "1 + 9999999d6kh99999"])
def test_an_error_holds_its_cause_remedy_and_caret_apart(text):
    with pytest.raises((NotationError, LimitError)) as caught:
        parse(text)
    error = caught.value
    assert error.remedy
    assert "\n" not in error.cause + error.remedy
    assert error.excerpt.count("^") == 1
    assert str(error) in [f"{error.cause}{stop} {error.remedy}{error.excerpt}" for stop in ":."]
