import csv
import subprocess
import sys

import pytest
from click.testing import CliRunner

from arabsent.cli import main


def run(*arguments):
    return CliRunner().invoke(main, ["aspects", *map(str, arguments)])


@pytest.fixture
def comments(tmp_path):
    path = tmp_path / "comments.csv"
    rows = "id,text,price\n007,الأكل بومبا,9\n008,,9\n009,الأكل طيب بس التوصيل غالي,9\n"
    path.write_text(rows, encoding="utf-8")
    return path


def read(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_every_row_and_column_is_kept(comments, tmp_path):
    result = run(comments, "--rules-only", "-o", tmp_path / "out.csv")
    assert result.exit_code == 0, result.output
    unknown, blank, mixed = read(tmp_path / "out.csv")
    assert (unknown["id"], unknown["polarity"], unknown["product"]) == ("007", "", "neutral")
    assert set(blank.values()) == {"008", "9", ""}
    assert (mixed["price"], mixed["price_2"], mixed["product"]) == ("9", "negative", "positive")
    assert mixed["product_words"] == "الأكل | طيب"
    assert "Coverage: 33% of 3 rows" in result.stderr


def test_a_users_word_list_is_used_and_never_overwritten(comments, tmp_path):
    words = tmp_path / "words.csv"
    words.write_text("term,score\nبومبا,3\n", encoding="utf-8")
    run(comments, "--rules-only", "--replace-lexicon", words, "-o", tmp_path / "out.csv")
    assert [row["product"] for row in read(tmp_path / "out.csv")] == ["positive", "", "neutral"]
    result = run(comments, "--lexicon", words, "-o", words)
    assert result.exit_code == 1 and "it is the input" in result.stderr
    assert read(words) == [{"term": "بومبا", "score": "3"}]


def test_typed_texts_are_answered_in_lines():
    lines = run("--text", "ktir tayyeb l akel bas l delivery 2akhar").stdout.splitlines()
    assert [line.split()[:2] for line in lines[2:]] == [
        ["product", "positive"],
        ["delivery", "negative"],
    ]


def test_an_unknown_dialect_is_one_line(comments):
    result = run(comments, "--dialect", "klingon")
    assert result.exit_code == 1 and result.stderr.startswith("Error: --dialect cannot be")


def test_it_does_not_wait_for_scikit_learn():
    script = "import sys; sys.modules['sklearn'] = None; from arabsent.cli import main; main()"
    line = [sys.executable, "-c", script, "aspects", "--text", "l akel moqref"]
    assert "negative" in subprocess.check_output(line, encoding="utf-8")
