"""No row vanishes, and no right cell is called wrong, however a table was pasted."""

import random
from fractions import Fraction as F

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from exactdice import Die, InputError, P, check_table, d, exact, explode, table

TWO = d(6, count=2)
STYLES = ["text", "markdown", "latex", "html", "csv", "json"]


def checked(text, name="Exactly", function=TWO.prob):
    return check_table(text, {name: function}, percent=True)


def joined(rows, separator, before="", after=""):
    return "".join(before + separator.join(row) + after + "\n" for row in rows)


def aligned(rows):
    return joined([[cell.rjust(9) for cell in row] for row in rows], " ")


def markdown(rows):
    return joined([rows[0], ["---"] * len(rows[0]), *rows[1:]], " | ", "| ", " |")


def html(rows):
    return "<table>" + joined(rows, "</td><td>", "<tr><td>", "</td></tr>") + "</table>"


def latex(rows):
    head, body = joined(rows[:1], " & ", "", r" \\ \midrule"), joined(rows[1:], " & ", "", r" \\")
    return "\\begin{tabular}{@{}lr@{}}\\toprule\n" + head + body + "\\bottomrule\\end{tabular}\n"


def boxed(rows):
    rule = "+---" * len(rows[0]) + "+\n"
    return rule + joined(rows, " | ", "| ", " |\n" + rule[:-1])


LAYOUTS = [
    *(lambda rows, mark=mark: joined(rows, mark) for mark in (",", ";", "\t", " ", "|", ", ")),
    *(aligned, markdown, html, latex, boxed),
    lambda rows: latex(rows).replace("\n", " "),
    lambda rows: html(rows).replace("</td>", "").replace("</tr>", ""),
]
SHAPES = {
    "down": lambda rows: [rows],
    "across": lambda rows: [list(zip(*rows, strict=True))],
    "in two": lambda rows: [rows[:2], [rows[0], *rows[2:]]],
    "in two, across": lambda rows: [
        list(zip(*part, strict=True)) for part in (rows[:2], [rows[0], *rows[2:]])
    ],
    "a column each": lambda rows: [[(row[0], row[i]) for row in rows] for i in (1, 2)],
    "bold": lambda rows: [[[f"**{heading}**" for heading in rows[0]], *rows[1:]]],
}


@settings(max_examples=100)
@given(st.data())
def test_a_table_passes_in_any_layout_until_any_cell_is_spoilt(data):
    totals = data.draw(st.lists(st.integers(2, 12), min_size=2, max_size=4, unique=True))
    expected = {"Exactly": TWO.prob, "Below": TWO.cdf}
    rows = [["Total", *expected]]
    rows += [[str(n), *(f"{float(100 * f(n)):.1f}" for f in expected.values())] for n in totals]
    shape = SHAPES[data.draw(st.sampled_from(list(SHAPES)))]
    layouts = [data.draw(st.sampled_from(LAYOUTS)) for _ in range(2)]
    between = data.draw(
        st.sampled_from(["\n\n", "\n\nTwo dice, in percent\n", "\n\n## Table 2\n\n"])
    )
    quote = data.draw(st.sampled_from(["", "", "> ", "> > "]))

    def report():
        text = between.join(
            layout(part) for layout, part in zip(layouts, shape(rows), strict=False)
        )
        text = "".join(quote + line for line in text.splitlines(keepends=True))
        return check_table(text, expected, percent=True)

    clean = report()
    assert clean.ok and len(clean.cells) == 2 * len(totals)
    row, column = data.draw(st.sampled_from(rows[1:])), data.draw(st.integers(0, 2))
    spoils = ["77.7", "7x.7", "7,7,7", "7 7 7", "7;7", "7|7", "7&7", '"7', "oops"]
    row[column] = data.draw(st.sampled_from(spoils))
    try:
        assert not report().ok
    except InputError as error:
        assert "column" in str(error) or "header" in str(error)


NAMES = st.sampled_from(
    ["hit", "a_b & c", "50%", "two words", "*", "a|b", "=1+1", "x, y", "<b>", "é"]
)
DICE = st.one_of(
    st.dictionaries(
        st.integers(-1200, 1200) | st.fractions(-3, 3, max_denominator=4),
        st.integers(1, 10**6),
        min_size=1,
        max_size=4,
    ).map(Die),
    st.sampled_from([explode(d(4)), explode(d(3)) - 9]),
)


@settings(max_examples=40)
@given(
    DICE,
    NAMES,
    st.sampled_from(STYLES),
    st.sampled_from(["probability", "at_least", "at_most"]),
    st.sampled_from(["both", "exact", "percent"]),
)
def test_whatever_table_prints_passes(die, name, style, kind, cells):
    function = {"probability": die.prob, "at_least": lambda x: P(die >= x), "at_most": die.cdf}[
        kind
    ]
    title = name if kind == "probability" else f"{name} {kind.replace('_', ' ')}"
    headings = [title, f"{title} %"][: 1 + (cells == "both")]
    text = table({name: die}, style=style, kind=kind, cells=cells)
    report = check_table(text, dict.fromkeys(headings, function))
    rows = table(die, style="csv", kind=kind).count("\n")
    assert report.ok and len(report.cells) == rows * len(headings)


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize(
    "outcomes",
    [["a_b & c", "50%", "A|B", "a|b", "=x", "x, y", "<b>", "1", "2-3"], [(1, 2), (2, 1)], [True]],
)
def test_outcomes_that_are_not_numbers_are_found_again(style, outcomes):
    die = Die({outcome: n for n, outcome in enumerate(outcomes, 1)})
    report = check_table(table(die, style=style), {"probability": die.prob, "percent": die.prob})
    assert report.ok and len(report.cells) == 2 * len(outcomes)


@pytest.mark.parametrize(
    "text",
    [
        ",Total,Exactly\n0,2,2.8\n1,7,16.7",
        "Unnamed: 0,Total,Exactly\n1,2,2.8\n0,7,16.7",
        ",Exactly,Ways\n2,2.8,1\n7,16.7,6",
        ",Ways,Exactly\n2,1,2.8\n7,6,16.7",
        "   Total  Exactly\n0      2      2.8\n1      7     16.7\n\n[2 rows x 2 columns]",
        "       Exactly\nTotal         \n2          2.8\n7         16.7",
        "2 dice, rounded to 0.1\nTotal,Exactly\n2,2.8\n7,16.7\nSource: page 12",
        '"output 1",7,2.41,2,12\n#,Exactly\n2,2.8\n7,16.7',
        "2024\nDice: 2\nTrials,1000\nTotal,Exactly\n2,2.8\n7,16.7\nMade in 2024",
        "|Total|Exactly\n0|2|2.8\n1|7|16.7",
        "'Total','Exactly'\n'2','2.8'\n'7','16.7'",
        ",0,1\nTotal,2,7\nExactly,2.8,16.7",
        "Total & Exactly \\\\ \\midrule\n2 & 2.8 \\\\\n7 & 16.7 \\\\ \\bottomrule",
        "Total & \\textbf{Exactly} (\\%) \\\\\n\\textbf{2} & 2.8 \\\\ % least\n$7$ & 16.7",
        "\\multicolumn{2}{c}{Total} & Exactly \\\\\n2 & x & 2.8 \\\\\n7 & y & 16.7 \\\\",
        "Total,Exactly (%)\n2,2.8\n7,16.7",
        "Dice total Exactly %\n2 2.8\n7 16.7",
        "Dice total 2 7\nWays 1 6\nExactly 2.8 16.7",
        "Total,2\nExactly,2.8\nTotal,7\nExactly,16.7",
        'Total,Exactly,Note\n2,2.8,"two\nlines"\n7,16.7,',
        'Total,Exactly,Note\n2,2.8,"\n7,16.7,"',
        "Total Exactly\n2 2.8\n\nHigh rolls\n7 16.7",
        "Total Exactly\n2 2.8\n\nNot exactly rare\n7 16.7",
        '[{"Total": 2, "Exactly": 2.8}, {"Exactly": 16.7, "Total": 7}]',
        "<p>Dice</p><table><tr><th>Total<th colspan=2>Ways<th><b>Exactly</b><tr><td>2<td "
        "rowspan=2>a<td>b<td>2.8&nbsp;%<tr><td>7<td>b<td>16.7</table><p>Source: 2 dice</p>",
    ],
)
def test_plain_tables_are_read(text):
    report = checked(text)
    assert report.ok and len(report.cells) == 2


def test_a_name_of_several_words_among_single_spaces():
    assert checked("Total Exactly Rolled\n2 2.8", "Exactly Rolled").ok


def test_a_unit_in_the_heading_makes_percentages():
    assert check_table("Total,Exactly (%)\n2,2.8", {"Exactly": TWO.prob}).ok


def test_names_may_be_numbers():
    expected = {1: lambda n: n, 2: lambda n: 2 * n}
    report = check_table("n,1,2\n1,1,2\n\n2,2,4\n3,1,2,1\n4,4,8", expected)
    assert len(report.cells) == 6 and not report.wrong and report.unreadable


@pytest.mark.parametrize(
    "text",
    [
        "Total,Exactly\n2,99\n\nTotal;Exactly\n3;5.6\n4;8.3",
        "Total,Exactly\n2,2.8\n3,5.6\nSnake eyes or more,99.9,see note",
        "Total Exactly\n2 2.8\nSnake eyes or more 99.9 see note",
        "Total,Exactly\n2,2.8\n\nSnake eyes, 99.9, see note",
        "Total Exactly\n2 2.8\nSnake eyes 1 in 30",
        "Total,Exactly\n2,2.8\nSnake eyes,one in six,see note",
        "Total,Exactly\n2,2.8\nSnake eyes,9x.9,see note",
        "Total,2,3\nExactly,2.8,oops",
        "Total,Exactly\n2,2.8\n3;99",
        "Total,Exactly\n2,2.8\n3;99,",
        "Total,Ways,Exactly\n2,1,2.8\n3,99",
        "Total,Exactly\n2,2.8\nThree: 99",
        "Total Exactly\n2 2.8\n3\n99",
        "Total Exactly\n2 2.8\n\nTotal continued\n3 99",
        "Total,Exactly\n2,2.8\n\nRolled by Ann, Bob, and Cy\n3,99,ok",
        "Snake eyes;99.9;see note\nTotal,Exactly\n3,5.6",
        "3,99\nTotal,Exactly\n2,2.8",
        "Total,Exactly\n2,2.8\n\nTotal,Exacly\n3,99",
        "Total,Exactly\n2,2.8\n\nHigh rolls,continued\n11,99",
        "Total,Exactly\n2,2.8\n\n| 3 | 99 |\n|--|--|\n| 4 | 99 |",
        "Total,2,3\nExactly,2.8,5.6\n\nExactly,99,99,99",
        "Total,2\nExactly,2.8\nExactly & 7&7",
        "Total,2,3\nExactly,2.8,5.6\nSum,4,5,6\n",
        ",Total,Exactly\n0,2,0.0\n1,3,0.0",
        "<table><tr><th>Total<th>Exactly<tr><td>2<td>2.8</tr>3 99</table>",
        "<table><tr><th>Total<th>Exactly<tr><td>2<td>2.8</table>\n3,99",
    ],
)
def test_no_row_vanishes(text):
    assert not checked(text).ok


@pytest.mark.parametrize("layout", [markdown, html, latex, boxed, LAYOUTS[0], aligned])
@pytest.mark.parametrize("header", [["Total", "Gold"], ["Level", "Gold"], ["d6", "Gold", "Gems"]])
def test_a_table_of_something_else_is_not_more_rows(layout, header):
    other = layout([header, ["3", "300", "1"][: len(header)]])
    report = checked(layout([["Total", "Exactly"], ["2", "2.8"]]) + "\n\n# Loot\n\n" + other)
    assert [cell.status for cell in report.cells] == ["rounded"]
    if layout in (LAYOUTS[0], aligned) and header[0] != "Total":
        assert "may head another table" in report.unreadable[0][2]
    else:
        assert report.ok


@pytest.mark.parametrize(
    ("label", "totals"),
    [
        ("2-6", range(2, 7)),
        ("8 – 12", range(8, 13)),
        ("2−6", range(2, 7)),
        ("3 to 4", [3, 4]),
        ("10+", [10, 11, 12]),
        ("11 or more", [11, 12]),
        ("≤ 3", [2, 3]),
        ("<4", [2, 3]),
        (">10", [11, 12]),
    ],
)
def test_a_range_is_summed_by_prob_and_unreadable_to_another_function(label, totals):
    text = f"Total,Exactly\n{label},{sum(F(6 - abs(n - 7), 36) for n in totals)}"
    assert checked(text).cells[0].status == "exact"
    assert checked(text + "1").wrong
    for function in (lambda n: TWO.prob(n), lambda n: F(6 - abs(n - 7), 36)):
        report = checked(text, function=function)
        assert not report.wrong and repr(label) in report.unreadable[0][2]


def test_an_open_range_suits_a_cumulative_column():
    assert checked("Total,Exactly\n4 or less,16.7", function=TWO.cdf).ok
    assert checked("Total,Exactly\n10+,16.7", function=TWO.cdf).unreadable


@pytest.mark.parametrize(
    "text",
    [
        "Total,Exactly\nTwo,2.8\nSeven,16.7",
        "Total,Exactly\n2/12,5.6\n7,16.7",
        "- Total, Exactly\n- 2, 2.8",
        "Total,Exactly\n2 or 12,5.6",
        ",Total,Exactly\n5,7,16.7",
        "Rank,Total,Exactly\n1,7,16.7\n2,6,13.9",
        ",Ways,Exactly\n0,0,0.0\n1,0,0.0\n2,1,2.8",
    ],
)
def test_a_label_that_may_be_misread_makes_no_cell_wrong(text):
    report = checked(text)
    assert report.unreadable and not report.wrong


def test_an_impossible_outcome_is_still_wrong():
    assert checked("Total,Exactly\n13,2.8").wrong
    assert checked("Face,Exactly\nhit,100\nmiss,5", function=Die(["hit"]).prob).wrong


@pytest.mark.parametrize("heading", ["Exacly", "Exactly (of 36)", "P(exactly)"])
def test_a_near_match_is_named(heading):
    with pytest.raises(InputError, match="nearest header") as caught:
        checked(f"Two dice, in percent\nTotal,{heading}\n2,2.8")
    assert heading in str(caught.value)


def test_another_encoding_is_named_by_the_caller(tmp_path):
    path = tmp_path / "table.csv"
    path.write_bytes("Сумма;Точно\n2;1/36".encode("cp1251"))
    assert check_table(path, {"Точно": TWO.prob}, encoding="cp1251").ok
    for encoding, words in [(None, "encoding"), ("utf-8", "'utf-8'"), ("runes", "'runes'")]:
        with pytest.raises(InputError, match=words):
            check_table(path, {"Точно": TWO.prob}, encoding=encoding)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("header", ["Total,Exactly", "Total , Exactly"])
@pytest.mark.parametrize("row", ["≥ 0,58.3", "−5,2.8", "≤ −3,16.7"])
def test_one_typographic_sign_does_not_change_the_encoding(tmp_path, encoding, header, row):
    path = tmp_path / "table.csv"
    path.write_text(f"{header}\n0,16.7\n{row}\n", encoding=encoding)
    assert check_table(path, {"Exactly": (d(6) - d(6)).prob}, percent=True).ok


def tails_and_a_d2():
    tails = 0
    while random.random() < 0.5:
        tails += 1
    return tails, random.randint(1, 2)


@pytest.mark.parametrize("style", STYLES)
def test_the_table_of_a_joint_is_read_back(style):
    pair = exact(tails_and_a_d2)
    report = check_table(table(pair, style=style), {"probability": pair.prob})
    assert report.ok and len(report.cells) == 15


def test_any_other_means_the_tuples_that_are_not_listed():
    text, prob = "Pair;Exactly\n(0, 1);1/4\nany other;", exact(tails_and_a_d2).prob
    assert checked(text + "3/4", function=prob).ok
    assert checked(text + "1/128", function=prob).wrong
