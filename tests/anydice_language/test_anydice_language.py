"""The language, rule by rule. Each expected result is worked out here, by hand or by listing."""

import pickle
from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

from exactdice import Die, InputError, NotationError, Unbounded, anydice, check, d, explode, highest

ADDS_ON = "function: more N:n { if N = 4 { result: N + [more d4] } result: N }\n"
REROLLS = "function: again N:n { if N = 1 { result: [again d4] } result: N }\n"
COUNTS_DOWN = "function: down N:n { if N = 0 { result: 0 } result: 1 + [down N - 1] }\n"


def die(program, **options):
    (output,) = anydice(program, **options)
    return output.die


def listing(f, *sides):
    """The die of `f` on every roll of dice with so many sides."""
    return Die(Counter(f(*roll) for roll in product(*(range(1, n + 1) for n in sides))))


@pytest.mark.parametrize(
    ("expression", "number"),
    {
        "2 + 3 * 4 ^ 2": 50, "2 ^ 3 ^ 2": 64, "-3 ^ 2": 9, "1 | 1 & 0": 0, "3 > 2 > 1": 0,
        "20 - 1 - 2 - 3 - 4 - 5 * (1 + 1 + 1 + 1 + 1 + 1) / 6": 5, "2 @ {5, 7} ^ 2": 49,
        "-9 / 2": -4, "9 / -2": -4, "9 / 0": 0, "0 ^ 0": 1, "d{3} ^ -1": 0, "-1 ^ d{-3}": -1,
        "7 ^ 30": 7**30, "!{1, -1}": 1, "-{1..4}": -10, "#-305": 3, "#0": 1, "#(5d8)": 5,
        "#(0d8)": 1, "#(2d8 + 0)": 1, "#(-(4d8))": 4, "#(1d(3d8))": 3, "#(2d(3d8))": 2,
        "#(3d{})": 0, "#(d2d{})": 1,
        "2 @ d2d{}": 0, "#{2d4}": 7, "#{1..3:2, 9:-1, {}, 5..4}": 6,
        "{1, 3} @ -987": -16, "4 @ 987": 0, "0 @ {1}": 0, "{1, 1} @ {6}": 12, "3 @ 2d6": 0,
        "{1..5} >= 4": 2, "4 > {1..5}": 3, "{2, 9} < {3}": 1, "{1, 2} = {2, 1}": 0, "3 > = 3": 1,
        "{1 . . 3} * 1": 6, "d{} + 4": 4, "d{} - 4": -4, "d{} | 4": 1, "d0": 0, "{}d6": 0,
        "[count {2, 2, 3} in {2, 3, 4}]": 3, "[count {1..30} in {5, 5, 40}]": 2,
        "[{4, 5} contains {2, 3}]": 1, "[maximum of 3d{-2, 5}]": 15, "[maximum of d{}]": 0,
        "[highest 1 of {2, 3}]": 5, "[lowest -1 of 3d6]": 0, "[absolute {-4, 1}]": 3,
        "1 @ [sort {2, 8, 5}]": 8, "1 @ [reverse {2, 8, 5}]": 5, "[explode d{3}]": 9,
    }.items(),
)  # fmt: skip
def test_numbers(expression, number):
    assert die(f"output {expression}") == Die([number])


@pytest.mark.parametrize(
    ("expression", "f", "sides"),
    [
        ("{1, 1, 2}", lambda a: max(a - 1, 1), [3]),
        ("#25d3", lambda a, b: a + b, [3, 3]),
        ("-2d3", lambda a, b: -a - b, [3, 3]),
        ("d-3", lambda a: -a, [3]),
        ("d2d3", lambda n, a, b: a + b * (n - 1), [2, 3, 3]),
        ("(d3 - 2)d4", lambda n, a: (n - 2) * a, [3, 4]),
        ("(d6 - 4) / (d3 - 1)", lambda a, b: b - 1 and int((a - 4) / (b - 1)), [6, 3]),
        ("d3 ^ d2", pow, [3, 2]),
        ("d6 <= {1, 3}", lambda a: int(a <= 4), [6]),
        ("{1, 1, 4} @ 4d4", lambda *r: 2 * max(r) + min(r), [4] * 4),
        ("[middle 1 of 4d4]", lambda *r: sorted(r)[2], [4] * 4),
        ("[highest d2 of 3d4]", lambda n, *r: sum(sorted(r)[-n:]), [2, 4, 4, 4]),
        ("[lowest 2 of 2d4 and d6]", lambda *r: sum(sorted(r)[:2]), [4, 4, 6]),
        ("[highest 2 of d4 and d6 and 3]", lambda *r: sum(sorted([*r, 3])[1:]), [4, 6]),
        ("[count d3 in 2d4]", lambda n, *r: r.count(n), [3, 4, 4]),
        ("[explode d3]", lambda a, b, c: a + (a == 3) * (b + (b == 3) * c), [3] * 3),
        ("[explode -d3]", lambda a, b, c: -a - (a == 1) * (b + (b == 1) * c), [3] * 3),
        ("[explode d3 - 3]", lambda a, b, c: a - 3 or b - 3 or c - 3, [3] * 3),
    ],
)
def test_dice(expression, f, sides):
    assert die(f"output {expression}") == listing(f, *sides)


@pytest.mark.parametrize("expression", ["{}", "d{} + d{}", "2 * d{}", "d{} < 3", "[absolute d{}]"])
def test_an_empty_result_has_no_die(expression):
    assert die(f"output {expression}") is None


def test_the_position_order_turns_rolls_digits_and_sort_round():
    outputs = anydice("""set "position order" to "lowest first"
        function: first of R:s { result: 1@R }
        output 1@3d4 output [first of 3d4] output 1@123 output 1@[sort {5, 2}] output 1@{5, 2}""")
    lowest = listing(min, 4, 4, 4)
    assert [o.die for o in outputs] == [lowest, lowest, Die([3]), Die([2]), Die([5])]


def test_a_function_sees_its_callers_variables_and_changes_none():
    outputs = anydice("""function: inner { X: X + 1 result: X }
        function: outer { X: 10 result: [inner] + X }
        X: 1 output [outer] output [inner] X: 5 output [inner] output X
        function: inner { result: 0 } output [outer]""")
    assert [o.die.outcomes() for o in outputs] == [[21], [2], [6], [5], [10]]


def test_variables_last_from_one_outcome_to_the_next_and_parameters_do_not():
    counter = "I: 0 function: A:s B:n { I: I + 1 B: B + 1 result: 1000 * I + 100 * B + A * 1 }"
    assert die(f"{counter} output [2d2 (d2)]").outcomes() == [1204, 2203, 3202, 4304, 5303, 6302]


def test_rolls_with_no_result_are_left_out():
    assert die("function: f N:n { if N > 4 { result: dN } } output [f d6]") == Die([d(5), d(6)])


def test_keywords_are_words_in_a_name_and_a_built_in_can_be_replaced():
    assert (
        die("function: set A to B if over { result: A - B } output [set 5 to 2 if over]").mean()
        == 3
    )
    assert die("function: A d B { result: 1 } output 2").mean() == 2
    assert die("function: absolute A:? { result: 7 } output [absolute 1]").mean() == 7


def test_a_function_that_reads_little_of_a_roll_does_not_list_the_rolls():
    top = die("function: top R:s { result: 1@R - 2@R } output [top 40d20]")
    ties = 1 - sum(Fraction(40 * (x - 1) ** 39, 20**40) for x in range(1, 21))
    assert top.prob(0) == ties
    hits = die("function: hits R:s { result: (R > 15) - [count {1, 1} in R] } output [hits 40d20]")
    assert hits == 40 @ Die({1: 5, -2: 1, 0: 14})


@pytest.mark.parametrize("order", ["highest", "lowest"])
@pytest.mark.parametrize(
    "reading", ["2@S", "{1, 2}@S", "(S > 3) - [count 1 in S]", "S + 1@A", "#S@S * (S = 1@S)"]
)
def test_a_mixed_pool_is_read_as_its_listed_rolls_are(order, reading):
    def result(merged):
        return die(f"""set "position order" to "{order} first"
            function: f A:s B:s C:s {{ D: A S: [sort {merged}] result: {reading} }}
            output [f 3d3 2d4 1d5]""")

    assert result("{A, B, C}") == result("{A, B, C, {}}")
    assert result("{A, C, D}") == result("{A, C, A}")


def test_a_large_mixed_pool_is_not_listed():
    best = die("function: f A:s B:s { result: 1@[sort {A, B}] } output [f 20d12 20d20]")
    assert best == highest(*[d(12), d(20)] * 20)


def test_names():
    outputs = anydice('''loop N over {-1, 2} { output N named "at [N] of [M] \\ [n]" }
        D: 2d6 E: d{1, 3} S: {1} output 1 output 1 named "[D] [E] [S] {0} %s"''')
    assert [o.name for o in outputs] == [
        "at -1 of [M] \\ [n]", "at 2 of [M] \\ [n]", "output 3", "2d6 d{?} {?} {0} %s",
    ]  # fmt: skip


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r", "\u2028", "\x85"])
def test_any_line_ending(ending):
    lines = ["\ufeff\\ a comment", 'with "two lines \\', "X:\xa03", "output XdX"]
    assert die(ending.join(lines)) == 3 @ d(3)
    with pytest.raises(NotationError, match=r"line 5: output Y\n {17}\^$"):
        anydice(ending.join([*lines, "output Y", ""]))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file(encoding, tmp_path):
    (tmp_path / "p.txt").write_text('output 2d6 named "dégâts à l\'épée"\n', encoding)
    assert anydice(tmp_path / "p.txt") == [("dégâts à l'épée", 2 @ d(6), False)]


def test_results_are_ordinary_values():
    outputs = anydice("output [highest 3 of 4d6] output d6 > 2")
    assert pickle.loads(pickle.dumps(outputs)) == outputs
    assert check(outputs[0].die.mean(), "12.24").ok
    assert [type(x) for x in outputs[1].die.outcomes()] == [int, int]


@pytest.mark.parametrize(
    ("program", "truncated"),
    {
        "output [explode d6] output d6": [True, False],
        "X: [explode d6] output d6 output X + 1 X: 2 output X": [False, True, False],
        "X: [explode d6] function: f { result: X } output [f] output [f]": [True, True],
        "output [explode d6] > 5000 output [explode d6] = 200": [True, True],
        "output [explode d6] * [explode d6] = 1009": [True],
        "output [explode d6] = 7 ^ 4 output [explode d6] / 1000 = 5": [True, True],
        "X: 1 output X if [maximum of [explode d6]] = 999 { X: 2 } output X": [False, True],
        "X: 0 loop N over {[explode d2]} { X: N = 999 } output X": [True],
        ADDS_ON + "output [more d4] = 201 output [more d4] * [more d4] = 1009": [True, True],
        ADDS_ON + "output [more d3] output [more d4]": [False, True],
        REROLLS + "output [again d4 + 1] output [again d4]": [False, True],
        COUNTS_DOWN + "output [down 9] output [down 10] output [down 11]": [False, True, True],
    }.items(),
)  # fmt: skip
def test_truncated_is_false_only_if_nothing_was_cut_off(program, truncated):
    assert [output.truncated for output in anydice(program)] == truncated


def test_a_result_is_reused_only_where_it_has_room():
    wrapped = "function: wrapped N:n { result: [down N] }"
    program = f"{COUNTS_DOWN} {wrapped} output [down 30] output [wrapped 30] output [down 25]"
    assert [output.die.mean() for output in anydice(program)] == [10, 9, 10]


def test_recursion_goes_deeper_than_pythons():
    deep = 'set "maximum function depth" to 5000\n'
    assert anydice(f"{deep}{COUNTS_DOWN} output [down 1500 + d2]")[0][1:] == (1500 + d(2), False)


X = explode(d(6))


@pytest.mark.parametrize(
    ("expression", "expected"),
    {
        "X": lambda: X,
        "2dX + d4": lambda: 2 @ X + d(4),
        "X - X": lambda: X - X,
        "-X * 3": lambda: -3 * X,
        "X > X": lambda: (X > X).map(int),
        "X / 4": lambda: X // 4,
        "d2dX": lambda: d(2) @ X,
        "1@2dX": lambda: highest(X, X),
        "[absolute X - 9]": lambda: abs(X - 9),
        "[lowest of X and 9]": lambda: X.capped(9),
        "[count {1, 8} in 2dX]": lambda: 2 @ Die({1: 7, 0: 29}),
        "[raises X]": lambda: X.map(lambda x: 0 if x < 4 else x // 4),
        "[raises X] & 1": lambda: Die([0, 1]),
        "[above X and d2]": lambda: Die.from_pairs([(1, 5), (2, 4)]).map(
            lambda n: X.given(lambda x: x > n)
        ),
        "[damage X]": lambda: Die([0, d(4)]),
    }.items(),
)
def test_uncut(expression, expected):
    program = f"""function: raises N:n {{ if N < 4 {{ result: 0 }} result: N / 4 }}
        function: damage N:n {{ if [raises N] {{ result: d4 }} result: 0 }}
        function: above A:n and B:n {{ if A > B {{ result: A }} }}
        X: [explode d6] output {expression}"""
    assert anydice(program, cut=False) == [("output 1", expected(), False)]
    assert isinstance(die(program, cut=False), Unbounded) == isinstance(expected(), Unbounded)


@pytest.mark.parametrize(
    "expression",
    ["X * X", "2 ^ X", "{X}", "[maximum of X]", "[explode X]", "[explode d1]", "[sides X]"],
)
def test_uncut_refuses_what_has_no_exact_form(expression):
    program = f"function: sides N:n {{ result: dN }} X: [explode d6] output {expression}"
    with pytest.raises(InputError, match=r"(?s)cut=False.*changes the answer.*\^$"):
        anydice(program, cut=False)


@pytest.mark.parametrize(
    ("body", "expected"),
    {
        "result: N + d6": lambda: X + d(6),
        "Y: 2d4 - N result: -Y + 1 - d2 + N": lambda: 2 * X - 2 @ d(4) + 1 - d(2),
        "Y: N + d4 result: Y + Y": lambda: 2 * X + 2 @ d(4),
        "Y: N + d4 result: Y - Y + d{}": lambda: d(4) - d(4),
        "result: N + [explode d4]": lambda: X + explode(d(4)),
        "result: N > d20": lambda: (d(20) < X).map(int),
        "result: d12 <= N + d6": lambda: (X + d(6) >= d(12)).map(int),
        "if N > 6 { result: N + d4 } result: 0": lambda: Die([0] * 5 + [6]).map(
            lambda x: x and x + X + d(4)
        ),
    }.items(),
)
def test_an_uncut_outcome_is_added_to_and_compared_with_dice(body, expected):
    assert die(f"function: f N:n {{ {body} }} output [f [explode d6]]", cut=False) == expected()


@pytest.mark.parametrize("use", ["#{Y}", "Y * Y", "[twice Y]", "2dY", "[highest of Y and 3]"])
def test_an_uncut_outcome_plus_dice_is_never_taken_for_a_number(use):
    program = f"""function: twice N:n {{ result: N + N }}
        function: f N:n {{ Y: N + d4 result: {use} }} output [f [explode d6]]"""
    with pytest.raises(InputError, match="cut=False"):
        anydice(program, cut=False)


def test_uncut_keeps_the_function_depth():
    assert anydice(ADDS_ON + "output [more d4]", cut=False) == [
        ("output 1", explode(d(4), times=9), True)
    ]


@pytest.mark.parametrize(
    ("marked", "words"),
    {
        "output 3d6 +¦": "ends too soon",
        "output ¦(3d6": "never closed",
        "output (3d6¦]": "close the (",
        "output {1, 2,¦}": "must come next",
        "output 1 ¦\\ remark": "comment never ends",
        "output 1 named ¦“a”": "quotation mark",
        'output ¦legacy "4d6h3"': "legacy",
        "output 1¦.5": "whole numbers",
        "output 7 ¦% 2": "remainder",
        "output 3D¦6": "small d",
        "X¦1: 3": "no digits",
        "X ¦= 3": "colon",
        "¦3d6": "a statement starts",
        "X: 1¦": "no output",
        "output ¦X": "no value",
        "output ¦[highest of 3d6]": "no function [highest of ?]",
        "output ¦[f] function: f { result: 1 }": "define it before",
        "if ¦d6 > 3 { output 1 }": "this is a die",
        "if ¦{1} { output 1 }": "this is a sequence",
        "loop N over ¦3 { output N }": "this is a number",
        "output {1..¦d6}": "must be a number",
        "output {1:¦d6}": "must be a number",
        "output d2¦@3d6": "not a die",
        "output 100 * 2¦^-1": "no negative power",
        "output {1} ¦^ {-1, -2}": "no negative power",
        "function: f N:n { result: 2 ¦^ N } output [f d3 - 2]": "no negative power",
        "output d{0, 1} ¦^ -1": "no negative power",
        "¦result: 1": "outside a function",
        "function: f { ¦output 1 }": "inside a function",
        "function: f { result: 1 ¦X: 2 }": "follow a result",
        "function: f X:¦q { result: 1 }": "type is n, s, d",
        'set ¦"depth" to 3': "no setting",
        'set "position order" to ¦1': "highest first",
        'set "explode depth" to ¦d6': "must be a number",
        "output ¦exec(1)": "out of place",
    }.items(),
)
def test_a_rejected_program_gets_its_line_and_a_caret(marked, words):
    with pytest.raises(NotationError) as caught:
        anydice("\\ first \\\n  " + marked.replace("¦", ""))
    message, line, caret = str(caught.value).split("\n")
    assert words in message
    assert line == "  line 2: " + marked.replace("¦", "")
    assert caret == " " * (10 + marked.index("¦")) + "^"


def test_wrong_types():
    with pytest.raises(NotationError, match="pathlib"):
        anydice("games/attack.txt")
    for source, cut in [(3, True), (None, True), ("output 1", "no")]:
        with pytest.raises(TypeError):
            anydice(source, cut=cut)
