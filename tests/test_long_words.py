"""A pasted blob costs memory in proportion to its length, and teaches nothing past its start."""

import tracemalloc
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

import arabsent
from arabsent.cli import main
from arabsent.limits import MAX_LEARNT_LETTERS

LETTERS = 1_000_000
BYTES_A_LETTER = 100
BLOB = "".join(np.random.default_rng(0).choice(list("بتثجحخدذرزسشصضطظعغفقكلمنه"), LETTERS))
PIPELINES = {
    "default": {"knowledge": False},
    "n-grams": {"features": "bow+chars", "preprocess": "arabizi+stopwords+light-stem"},
    "word lists": {"features": "lexicon"},
    "shipped vectors": {"features": "vectors"},
    "fasttext": {"features": "fasttext"},
}
COMMANDS = [
    "predict in.csv -o out.csv --explain",
    "normalize in.csv -o out.csv",
    "transliterate in.csv -o out.csv",
    "aspects in.csv -o out.csv",
    "clean in.csv -o out.csv",
    "sample in.csv -n 10 -o out.csv",
    "topics in.csv -o out.csv",
    "report in.csv -o out.html",
    "train in.csv -o out.arabsent --folds 0",
]


def peak_bytes(work, word):
    """All that Python, NumPy and the kernels set aside, which Windows charges even if untouched."""
    tracemalloc.start()
    try:
        work(word)
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def bytes_a_letter(work):
    """How much more memory `work(word)` takes for the blob than for a short word."""
    work(BLOB[::-1])  # Tables load, and kernels compile.
    return (peak_bytes(work, BLOB) - peak_bytes(work, BLOB[:300])) / LETTERS


@pytest.mark.parametrize("name", PIPELINES)
def test_fitting_and_scoring(name, example_rows):
    texts, labels = example_rows

    def work(word):
        rows = [f"{texts[0]} {word}", *texts[1:]]
        arabsent.build_pipeline(**PIPELINES[name]).fit(rows, labels).predict(rows)

    assert bytes_a_letter(work) < BYTES_A_LETTER


@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command.split()[0])
def test_commands(command, example_rows, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    texts, labels = example_rows

    def work(word):
        rows = pd.DataFrame({"text": [f"{texts[0]} {word}", *texts[1:]], "label": labels})
        rows.to_csv("in.csv", index=False)
        result = CliRunner().invoke(main, command.split())
        assert result.exit_code == 0, result.output

    assert bytes_a_letter(work) < BYTES_A_LETTER
    if command.startswith("report"):
        work(BLOB)
        assert Path("out.html").stat().st_size < LETTERS


def test_n_grams_are_learnt_from_a_words_start_and_counted_in_all_of_it():
    texts, vectorizer = ["حلو", BLOB], arabsent.NgramVectorizer(weighting="count")
    counts = vectorizer.fit_transform(texts)
    assert counts.shape[1] < 5 * MAX_LEARNT_LETTERS < counts[1].sum()
    assert (counts != vectorizer.transform(texts)).nnz == 0


def test_word_vectors_are_not_learnt_for_the_whole_of_a_repeated_blob():
    vectorizer = arabsent.WordVectorizer("fasttext", dimensions=8, epochs=1)
    table = vectorizer.fit([f"حلو {BLOB}", f"سيء {BLOB}"]).table_
    assert max(map(len, table.row_of)) == MAX_LEARNT_LETTERS
