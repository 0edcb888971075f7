from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from sklearn.svm import LinearSVC

from arabsent.cli import main
from arabsent.corpus.sampling import at_random, by_lexicon, by_uncertainty
from arabsent.errors import ArabsentError
from arabsent.jobs.sampling import sample_file
from arabsent.lexicon import Lexicon
from arabsent.tables import Table, read_table, write_table

POOL = [
    "الخدمة ممتازة والأكل لذيذ",
    "انت واحد حقير",
    "وين الفرع الجديد",
    "والتوصيل وصل الساعة خمسة",
    "بكرا عندي موعد",
    "الخدمه ممتااازة والاكل لذيذ!",
    "",
    "The parcel arrived late and nobody answered the phone",
]


class ReadsItsAnswer:
    def predict_proba(self, texts):
        return np.array([text.split()[1:] for text in texts], dtype=float)


@pytest.fixture(scope="module")
def lexicon():
    return Lexicon()


@pytest.fixture
def pool(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_table(Table({"id": list(range(len(POOL))), "text": POOL}), "pool.csv")
    return "pool.csv"


def run(*arguments):
    return CliRunner().invoke(main, ["sample", *arguments])


def picked(*arguments):
    result = run(*arguments, "-o", "out.csv")
    assert result.exit_code == 0, result.output
    return read_table("out.csv")


def test_uncertainty_is_the_gap_between_the_two_likeliest_classes():
    texts = [
        "a .9 .1 0",
        "a .5 .5 0",
        "a .2 .2 .6",
        "a .3 .4 .3",
        "1 .5 .5 0",
    ]  # The last has no word.
    sample = by_uncertainty(texts, 3, ReadsItsAnswer())
    assert sample.rows.tolist() == [1, 3, 2]
    assert sample.evidence["uncertainty"].tolist() == [1, 0.9, 0.6]


def test_ties_follow_the_seed_and_not_the_order_of_the_file():
    draws = [
        by_uncertainty(["a .5 .5"] * 50, 5, ReadsItsAnswer(), s).rows.tolist() for s in (0, 0, 1)
    ]
    assert draws[0] == draws[1] != draws[2]


def test_a_model_without_probabilities_is_refused():
    with pytest.raises(ArabsentError, match="no probabilities"):
        by_uncertainty(POOL, 1, LinearSVC())


def test_one_word_cannot_fill_the_sample(lexicon):
    texts = [f"ممتاز {number}" for number in range(30)] + ["لذيذ", "زفت", "طاولة"]
    assert {30, 31} < set(by_lexicon(texts, 5, lexicon).rows)
    assert sorted(by_lexicon(texts, 99, lexicon).rows) == list(range(32))


def test_nothing_to_pick_from(lexicon):
    assert not len(by_lexicon([], 5, lexicon).rows)
    assert not len(by_uncertainty([], 5, ReadsItsAnswer()).rows)
    with pytest.raises(ArabsentError, match="at least one"):
        at_random(POOL, 0)


def test_by_default_the_shipped_model_ranks_the_usable_rows(pool):
    table = picked(pool)
    assert sorted(table.texts("id")) == list("01234")
    uncertainty = list(map(float, table.texts("uncertainty")))
    assert uncertainty == sorted(uncertainty, reverse=True)
    assert len(picked(pool, "-n", "2", "-m", "hate")) == 2
    assert "7" in picked(pool, "--any-language").texts("id")


def test_the_abusive_list(pool):
    assert picked(pool, "--terms", "abusive").to_dict() == {
        "id": ["1"],
        "text": [POOL[1]],
        "lexicon_hits": ["حقير"],
    }


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("terms.txt", "توصيل\n\nموعد\n"),
        ("terms.csv", "توصيل\nموعد\n"),
        ("terms.csv", "term\nتوصيل\nموعد\n"),
        ("terms.csv", "Term,note\nتوصيل,a\nموعد,b\n"),
    ],
)
def test_a_list_of_ones_own(pool, name, content):
    Path(name).write_text(content, encoding="utf-8")
    assert sorted(picked(pool, "--terms", name).texts("lexicon_hits")) == ["موعد", "والتوصيل"]


def test_a_second_round_repeats_nothing(pool):
    first = sample_file(pool, "first.xlsx", size=3, method="random").texts("id")
    second = picked(pool, "--method", "random", "--exclude", "first.xlsx").texts("id")
    assert sorted(first + second) == list("01234")


def test_labelled_rows_and_their_copies_are_passed_over(pool):
    labels = [""] * 4 + ["neutral", "positive", "", ""]
    write_table(read_table(pool).with_columns({"label": labels}), "partly.csv")
    assert sorted(picked("partly.csv", "--method", "random").texts("id")) == list("123")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--terms", "abusive", "-m", "hate"], "--model is for picking by uncertainty"),
        (["--method", "random", "--terms", "abusive"], "--terms is for"),
        (["--terms", "missing.txt"], "or a file"),
        (["--terms", "pool.csv"], "column called term"),
        (["-m", "missing"], "no model"),
        (["-o", "pool.csv"], "it is the input"),
    ],
)
def test_refusals(pool, arguments, message):
    result = run(pool, *arguments)
    assert result.exit_code == 1
    assert message in result.stderr
