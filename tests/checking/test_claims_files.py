from fractions import Fraction as F

import pytest

from exactdice import InputError
from exactdice.checking._claims import read_claims

CLEAN = [("mean(4d6kh3)", "12.24", None), ("P(max(d6, d6) = 6)", "30.2%", 2000)]


@pytest.mark.parametrize(
    "text",
    [
        'question,printed,trials\nmean(4d6kh3),12.24\n"P(max(d6, d6) = 6)",30.2%,"2,000"',
        "question,printed,trials\nmean(4d6kh3),12.24,\nP(max(d6, d6) = 6),30.2%,2.000E+03",
        "Mine\r\r TRIALS ;Question;Printed;Note\r;mean(4d6kh3);12.24;x\r"
        "2.000;P(max(d6, d6) = 6);30.2%",
        "question\tprinted\ttrials\n# 4d6\nmean(4d6kh3)\t12.24\t-\n"
        "P(max(d6, d6) = 6)\t30.2%\t2k\nEnd",
        "question            printed  trials\n"
        "mean(4d6kh3)        12.24\n"
        "P(max(d6, d6) = 6)  30.2%    2000\n",
        "|question|printed|trials|\n|-|-|-|\n|mean(4d6kh3)|12.24||\n"
        "|P(max(d6, d6) = 6)|30.2%|2000.0|",
    ],
)
@pytest.mark.parametrize("encoding", [None, "utf-16"])
def test_every_form_gives_the_same_claims(text, encoding):
    claims = read_claims(text.encode(encoding) if encoding else text)
    assert [(claim.question, claim.printed, claim.trials) for claim in claims] == CLEAN
    assert not any(claim.problem for claim in claims)
    assert claims[0].check(F(15869, 1296)).status == "rounded"
    assert claims[1].check(F(11, 36)).status == "sampling"


def test_bad_rows_are_kept_with_their_lines():
    lines = ["question,printed,trials", "mean(d6),,", ",3.5", "", "mean(d6),3.5,many"]
    lines += ["mean(d6),3.5,2.5", "mean(d6),3,5,1", "mean(d6) 3.5", "mean(d6),3.5"]
    claims = read_claims("\n".join(lines))
    assert [claim.line for claim in claims if claim.problem] == [2, 3, 5, 6, 7, 8]
    assert claims[-1].check(3.5).ok
    with pytest.raises(InputError, match="printed is empty"):
        claims[0].check(3.5)


def test_the_files_decimal_mark_is_used():
    claims = read_claims("question;printed\nmean(d6);3,5\nmean(2d20kh);13,825")
    assert claims[1].check(F(553, 40)).status == "exact"


@pytest.mark.parametrize("text", ["", "question,printed\n", "question,figure\nmean(d6),3.5"])
def test_a_file_without_claims_is_refused(text):
    with pytest.raises(InputError, match=r"header"):
        read_claims(text)


@pytest.mark.parametrize(
    ("text", "problems"),
    [
        ("question,printed\nmean(d6),9\n\nprinted;question\n3,5;mean(d6)", [False, False]),
        ("> question,printed\n> mean(d6),9\n> the average of a die;3.5", [False, True]),
        ("mean(d6),9\nquestion,printed\nmean(d6),3.5", [True, False]),
        ("question,printed\nmean(d6),3.5\nsix,1/6,see note", [False, True]),
        ("question,printed\nmean(d6),3.5\n\nquestion;printd\nmean(d6);9", [False, True]),
        (
            "|question|printed|\n|-|-|\n|mean(d6)|3.5|\n\n|q|p|\n|-|-|\n|d8|9|",
            [False, False, False],
        ),
        ("Claims on 4d6\nquestion,printed\nmean(d6),3.5\n# mean(d6),9\nThe end", [False]),
    ],
)
def test_every_line_with_a_figure_is_a_claim_or_a_problem(text, problems):
    assert [bool(claim.problem) for claim in read_claims(text)] == problems


@pytest.mark.parametrize(
    "second", ["question,printed", "question.1,printed.1", "question2,printed3"]
)
def test_claims_side_by_side_are_all_read(second):
    claims = read_claims(f"question,printed,{second}\nmean(d6),3.5,mean(d8),9\nmean(d4),2.5,,")
    assert [claim.printed for claim in claims] == ["3.5", "9", "2.5"]
