"""Every figure in a table is judged, or unreadable, or named as passed over."""

import pickle
from collections import Counter
from functools import cache

import pytest

from exactdice import InputError, check_table, d

TWO = d(6, count=2)
CHANCES = dict(TWO.items())


def checked(text, function=TWO.prob):
    return check_table(text, {"Exactly": function}, percent=True)


@pytest.mark.parametrize("separator", [",", "\t", "   ", " | ", " & "])
@pytest.mark.parametrize(
    "second",
    [
        "Total,Exactly",
        "Total.1,Exactly.1",
        "Total,EXACTLY",
        "Total,Exactly (%)",
        "Total2,Exactly3",
        "Total_1,Exactly_1",
        "Total (2),Exactly (2)",
        "Total_duplicated_0,Exactly_duplicated_0",
    ],
)
def test_blocks_side_by_side_have_their_own_labels(second, separator):
    text = f"Total,Exactly,{second}\n2,2.8,8,13.9\n3,5.6,9,11.1".replace(",", separator)
    report = checked(text)
    assert report.ok and not report.passed_over
    assert [cell.row for cell in report.cells] == ["2", "8", "3", "9"]
    for slip in ("19.9", "2.8"):
        assert [cell.row for cell in checked(text.replace("13.9", slip)).wrong] == ["8"]


@pytest.mark.parametrize(
    "text",
    [
        "Total,Exactly,,Total,Exactly,,Total,Exactly\n2,2.8,,4,8.3,,7,16.7\n3,5.6,,,,,,",
        "Total,Exactly,Total.1,Exactly.1,Total.2,Exactly.2\n2,2.8,4,8.3,7,16.7\n3,5.6",
        ",Total,Exactly,Total.1,Exactly.1\n0,2,2.8,4.0,8.3\n1,3,5.6,7.0,16.7",
        "Exactly.1,n.1,Exactly,n\n2.8,2,8.3,4\n5.6,3,16.7,7",
        "Exactly,n,Exactly.1,n.1\n2.8,2,8.3,4\n5.6,3,16.7,7",
        "Total,2,3\nExactly,2.8,5.6\nTotal.1,4,7\nExactly.1,8.3,16.7",
    ],
)
def test_blocks_of_any_number_and_length(text):
    report = checked(text)
    assert report.ok and len(report.cells) == 4 and not report.passed_over
    assert len(checked(text.replace("16.7", "17.6")).wrong) == 1


def test_a_block_may_have_other_columns():
    expected = {"Exactly": TWO.prob, "Below": TWO.cdf}
    assert check_table("Total,Exactly,Total,Below\n2,1/36,3,1/12", expected).ok
    assert check_table("Total,Exactly,Total,Below\n2,1/36,3,1/36", expected).wrong


@pytest.mark.parametrize("header", ["Low,Exactly,High,Exactly.1", "n,Exactly,Exactly.1,Note"])
def test_a_copied_heading_with_no_labels_of_its_own_is_refused(header):
    with pytest.raises(InputError, match="2 columns are headed 'Exactly'"):
        checked(f"{header}\n2,2.8,8,19.9")


@pytest.mark.parametrize("header", ["n,N,Exactly", "n,n2,Exactly", "n,Exactly 2,Exactly"])
def test_a_heading_that_is_only_like_another_starts_no_block(header):
    report = checked(f"{header}\n2,4,2.8")
    assert report.ok and len(report.cells) == len(report.passed_over) == 1


class Series:
    """Like pandas' own, it finds a label without hashing it."""

    def __contains__(self, label):
        return label in list(CHANCES)

    def get(self, label):
        return CHANCES[label] if label in self else None


def if_known(n):
    if n in CHANCES:
        return CHANCES[n]
    return None


@pytest.mark.parametrize("label", ["3-4", "13", "10+", "Seven", "5/2"])
@pytest.mark.parametrize(
    "function",
    [CHANCES.get, Counter(CHANCES).get, Series().get, lambda n: CHANCES.get(n), if_known],
)
def test_a_missing_key_is_no_request_to_pass_over(label, function):
    report = checked(f"Total,Exactly\n2,2.8\n{label},55.6", function)
    assert not report.ok and len(report.cells) == 1
    assert report.unreadable[0][0] == label and "no such key" in report.unreadable[0][2]


@pytest.mark.parametrize(
    "function",
    [
        {**CHANCES, "All": None, 3: None}.get,
        lambda n: None if n in {"All", 3} else CHANCES.get(n),
        lambda n: TWO.prob(n) if n == 2 else None,
        lambda n: None if isinstance(n, str) or n > 2 else CHANCES[n],
        cache(lambda n: None if isinstance(n, str) or n > 2 else CHANCES[n]),
    ],
)
def test_a_none_that_is_meant_passes_over_the_cell_and_names_it(function):
    report = checked("Total,Exactly\n2,2.8\n3,99\nAll,100", function)
    assert report.ok
    assert report.passed_over == ("row '3', column 'Exactly'", "row 'All', column 'Exactly'")


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("{}\n\nTotal,Chance\n3,99", "Chance"),
        ("Total,Chance\n3,99\n\n{}", "Chance"),
        ("{}\n\n|Level|Gold|\n|-|-|\n|3|99|", "Gold"),
        ("{}\n<table><tr><th>Level<th>Gold<tr><td>3<td>99</table>", "Gold"),
        ("{}\n\nTotal,Chance\n3,99\n\nMade with 99 dice", "99 dice"),
        ("Trials,1000\n{}", "1000"),
        ("The chance of 7 is 99% here\n{}", "99%"),
        ("{}\nSource: page 12", "page 12"),
        ("{}\n13,-", "13"),
        ("{}\nSeven is 99%,", "99%"),
        ("Total,Exactly,Chance\n2,2.8,99", "Chance"),
        ("Total,2\nExactly,2.8\nChance,99", "Chance"),
    ],
)
def test_whatever_is_passed_over_is_named(text, named):
    report = checked(text.format("Total,Exactly\n2,2.8"))
    assert report.ok and len(report.cells) == 1
    assert named in "".join(report.passed_over)
    assert named in str(report) and named in report._repr_html_() and "passed over" in repr(report)
    assert pickle.loads(pickle.dumps(report)).passed_over == report.passed_over


def test_words_alone_are_not_named():
    assert not checked("Two dice\nTotal,Exactly,Note\n2,2.8,rare\n\nThe end").passed_over


@pytest.mark.parametrize(("left", "right"), [("_x", "_y"), (".x", ".y"), ("", "_right")])
def test_each_side_of_a_join_has_its_own_labels(left, right):
    columns = dict.fromkeys([f"P{left}", f"P{right}"], (2 @ d(6)).prob)
    header = f"Total{left},P{left},Total{right},P{right}"
    assert check_table(f"{header}\n2,2.8,8,13.9", columns, percent=True).ok
    assert not check_table(f"{header}\n2,2.8,8,2.8", columns, percent=True).ok
