import csv
import io
import json
import re
import shutil
import subprocess
import sys
from collections import Counter
from fractions import Fraction
from functools import cache

import pytest

from exactdice import InputError, d
from exactdice.audit import _audit_rows, _grime_article
from exactdice.audit._articles import ARTICLES
from exactdice.audit._audit_report import report
from exactdice.cli import main
from exactdice.games import ability_scores, grime


@cache
def whole(style):
    return report(list(ARTICLES), style)


def records(article, words=""):
    found = json.loads(whole("json"))
    return [row for row in found if row["article"] == article and words in row["claim"]]


def triples(article, words=""):
    return [(row["printed"], row["exact"], row["status"]) for row in records(article, words)]


def prose(text):
    return " ".join(text.split())


def test_json_is_five_strings_for_each_distinct_claim():
    rows = json.loads(whole("json"))
    for row in rows:
        assert list(row) == ["article", "claim", "printed", "exact", "status"]
        assert all(isinstance(value, str) and value for value in row.values())
    assert len({(row["article"], row["claim"]) for row in rows}) == len(rows)
    assert Counter(row["article"] for row in rows) == {
        "drop-dead": 20,
        "dice-game": 15,
        "ability-scores": 130,
        "maths-warriors": 20,
        "grime": 38,
    }


def test_just_these_are_wrong():
    wrong = [row for row in json.loads(whole("json")) if row["status"] == "wrong"]
    assert [(row["printed"], row["exact"]) for row in wrong] == [
        ("16.6", "837242/52117"),
        ("yes", "no: 13 dice give 17.2530"),
        ("conjectured", "no: 40 dice give 2.328307e-8 less than 39"),
        ("6", "5"),
        ("yes", "no: 0.467647 to 0.467661"),
        ("642058", "597860"),
        ("14", "15"),
        ("yes", "no: both are 1909/1920"),
        ("yes", "no: 93.96% against 91.51%"),
        ("49", "51"),
        ("298", "300"),
        ("208", "210"),
    ]


def test_drop_dead():
    assert {
        ("13%", "32/243", "rounded"),
        ("0.03%", str(Fraction(2, 3) ** 20), "rounded"),
        ("7", "7", "exact"),
        ("11.2", "56/5", "exact"),
        ("16.06", "837242/52117", "rounded"),
        ("837242/52117", "837242/52117", "exact"),
        ("16.064662202352395", "837242/52117", "float"),
        ("11.784411676332951", "41089702808/3486784401", "float"),
        ("11.916572262841498", "10096775941910/847288609443", "float"),
        ("11.724730741985242", "804672695324092/68630377364883", "float"),
        ("5", "5", "exact"),
        ("yes", "yes: 0.476022 to 0.460168", "exact"),
    } <= set(triples("drop-dead"))
    ((_, twelve, status),) = triples("drop-dead", ": 12 dice")
    assert (round(Fraction(twelve), 9), status) == (Fraction("17.243575959"), "rounded")
    for _, bounds, status in triples("drop-dead", "roughly"):
        assert bounds.count("17.26412424565525234876367") == 2 and status == "rounded"
    assert "5 for 15 of the 15 pairs" in prose(whole("text"))


def test_dice_game():
    assert triples("dice-game", "100,000") == [
        ("597603", "597860", "sampling"),
        ("9", "6", "unjudged"),
        ("171488", "171997", "unjudged"),
        ("415741", "414407", "unjudged"),
        ("831499", "828808", "unjudged"),
        ("7876177", "unbounded", "unjudged"),
    ]
    first = [row["printed"] for row in records("dice-game", "2,000") if row["status"] == "unjudged"]
    assert first == ["44", "183009", "444204", "891602", "4145846", "1.7978162"]
    for words in ("3.3 standard errors high", "2.00000000000314", "50.4657%", "75.8707%"):
        assert words in whole("text")


def test_all_128_ability_cells_are_right():
    cells = [row for row in records("ability-scores") if row["printed"].endswith("%")]
    assert len(cells) == 128
    assert {row["status"] for row in cells} == {"exact", "rounded"}
    assert ("49.1%", "11447/23328", "rounded") in triples("ability-scores", "6d6: 14 or less")


def test_maths_warriors():
    captures = triples("maths-warriors", "of a capture")
    exact = "1909/1920 937/960 917/960 117/128 157/192 5/6 35/48 31/48 1/6 5/24"
    assert [row[1] for row in captures] == exact.split()
    assert {row[2] for row in captures} == {"rounded", "sampling"}
    game = triples("maths-warriors", "first player")
    assert {row[2] for row in game} == {"unjudged"}
    assert all("99% confidence interval" in row[1] for row in game[:2])
    assert [row[1] for row in game[2:]] == ["4637/10368", "97885/165888"]
    assert "1,000 is assumed" in prose(whole("text"))


def test_grime():
    assert [row[2] for row in triples("grime", "beats ")[:20]] == ["rounded"] * 20
    assert ("0.518", "671/1296", "rounded") in triples("grime", "Red beats Olive")
    assert triples("grime", "larger hand")[0][2] == "exact"
    assert (
        "hides 2 wins of 2917/5832 ≈ 0.500171. Without them there are 208 wins and 49 cycles"
        in prose(whole("text"))
    )


def test_the_values_come_from_the_library(monkeypatch):
    monkeypatch.setattr(ability_scores, "score", lambda dice: d(6, count=3) + d(2))
    statuses = Counter(row["status"] for row in json.loads(report(["ability-scores"], "json")))
    assert statuses["wrong"] > 100


def test_a_claim_in_words_follows_its_evidence():
    assert _audit_rows.statement("so", True, "why")[2:] == ("yes: why", "exact")
    assert _audit_rows.statement("so", False, "why")[2:] == ("no: why", "wrong")
    backwards = {size: grime.tournament(3 - size) for size in (1, 2)}
    assert _grime_article._larger_hands_win(backwards).status == "wrong"


def test_text_fits_a_terminal_and_marks_what_is_wrong():
    lines = whole("text").splitlines()
    assert max(map(len, lines)) < 100
    marked = [line for line in lines if line.startswith(">")]
    assert marked == [line for line in lines if "WRONG" in line]
    assert len(marked) == 2 * 12  # In its place, and again in the summary.
    assert re.search(r"^>.* 16\.6 +WRONG +837242/52117 ≈ 16\.0647$", whole("text"), re.MULTILINE)


@pytest.mark.parametrize(
    ("style", "mark"), [("markdown", "**wrong**"), ("latex", r"\textbf{wrong}")]
)
def test_documents_mark_what_is_wrong(style, mark):
    assert whole(style).count(mark) == 2 * 12


@pytest.mark.parametrize("style", ["text", "markdown", "latex", "csv"])
def test_every_article_is_credited(style):
    for words in ("Ben Orlin", "Yeng Miller-Chang", "Bruce McLaren", "SIMCC", "latkin.org"):
        assert words in prose(whole(style))


def test_csv_holds_what_json_does():
    rows = list(csv.DictReader(io.StringIO(whole("csv"))))
    assert [row.pop("credit") for row in rows] == [ARTICLES[row["article"]].credit for row in rows]
    assert rows == json.loads(whole("json"))


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs LaTeX")
def test_latex_compiles_and_fits_the_page(tmp_path):
    source = "\\documentclass{article}\\begin{document}\n" + whole("latex") + "\n\\end{document}"
    (tmp_path / "audit.tex").write_text(source, encoding="utf-8")
    command = ["pdflatex", "-interaction=nonstopmode", "audit.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0 and "Overfull" not in done.stdout, done.stdout


@pytest.mark.parametrize("name", ARTICLES)
def test_the_command_audits_one_article(name, capsys):
    assert main(["audit", name, "--format", "json"]) == 0
    out, err = capsys.readouterr()
    assert (json.loads(out), err) == (records(name), "")


def test_the_command_gives_the_same_report_in_a_new_process():
    command = [sys.executable, "-X", "utf8", "-m", "exactdice", "audit"]
    done = subprocess.run(command, capture_output=True, encoding="utf-8")
    assert (done.returncode, done.stdout, done.stderr) == (0, whole("text") + "\n", "")


def test_progress_goes_to_standard_error(capsys):
    report(["grime"], "text", progress=True)
    out, err = capsys.readouterr()
    assert not out and "recomputing" in err


def test_bad_input(capsys):
    assert main(["audit", "yahtzee"]) == 2
    assert "drop-dead" in capsys.readouterr().err
    with pytest.raises(InputError, match="markdown"):
        report(["grime"], "pdf")
