import re

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

import arabsent
from arabsent import errors
from arabsent.cli import main
from arabsent.jobs import training
from arabsent.model import knowledge
from arabsent.pipelines.building import build_pipeline

CUES = {"good": ["ممتاز", "رائع", "بتجنن"], "bad": ["زفت", "مقرف", "سيء"]}


def nonsense(rng):
    return "".join(rng.choice(list("بتجدرسصطعفقكلمن"), 7))


@pytest.fixture(autouse=True)
def rows(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rng = np.random.default_rng(0)
    labels = ["good", "bad"] * 30
    texts = [f"{nonsense(rng)} {rng.choice(CUES[label])}" for label in labels]
    table = pd.DataFrame({"text": texts, "label": labels})
    table.to_csv("rows.csv", index=False)
    return table


def run(options="", table=None, output="m.arabsent", **settings):
    if table is not None:
        table.to_csv("rows.csv", index=False)
    arguments = ["train", "rows.csv", "-o", output, *options.split()]
    return CliRunner().invoke(main, arguments, catch_exceptions=False, **settings)


def macro_f1(result):
    return float(re.search(r"Macro-F1 ([\d.]+)", result.stdout)[1])


@pytest.fixture
def no_training(monkeypatch):
    for step in ("cross_validate", "clone"):
        monkeypatch.setattr(training, step, lambda *_: pytest.fail("training began"))


def test_with_no_options_it_scores_and_saves_the_default_classifier():
    result = run()
    assert "5-fold cross-validation" in result.stdout and macro_f1(result) > 90
    model = arabsent.load("m.arabsent")
    assert isinstance(model, arabsent.ArabicClassifier)
    assert model.predict(["رائع", "زفت"]).tolist() == ["good", "bad"]


def test_duplicates_do_not_flatter_the_score():
    rng = np.random.default_rng(1)
    table = pd.DataFrame({"text": [nonsense(rng) for _ in range(80)], "label": ["a", "b"] * 40})
    retweets = table.assign(text="RT @someone: " + table.text)
    assert macro_f1(run("-c lr", pd.concat([table, table, retweets]))) < 70


def test_knowledge_that_saw_the_rows_is_off_for_the_score_but_on_in_the_model(monkeypatch):
    monkeypatch.setattr(knowledge, "seen_rows", lambda texts: np.ones(len(texts), dtype=bool))
    fit, used = arabsent.ArabicClassifier.fit, []
    monkeypatch.setattr(
        arabsent.ArabicClassifier, "fit", lambda m, *rows: used.append(m.knowledge) or fit(m, *rows)
    )
    assert "switched off" in run("--folds 2").stdout
    assert used == ["vectors", "vectors", True]


def test_a_large_file_is_scored_on_a_stated_sample(monkeypatch):
    monkeypatch.setattr(training, "MAX_SCORED_ROWS", 40)
    printed = run("-c nb").stdout
    assert "on a random 40 of the 60 rows" in printed and "trained on 60 rows" in printed


def test_labels_are_folded_mapped_and_dropped(rows):
    labels = ["5", "1", "4", "2", " Mixed", "mixed"] * 10
    run("-c lr --map 1,2=bad --map 4,5=good --drop mixed --folds 0", rows.assign(label=labels))
    assert arabsent.load("m.arabsent").classes_.tolist() == ["bad", "good"]


def test_test_rows_stay_unseen_unless_asked_for(rows):
    table = rows.assign(split=["train"] * 50 + ["test"] * 10)
    assert "trained on 50 rows" in run("-c nb --folds 0", table).stdout
    assert "trained on 60 rows" in run("-c nb --folds 0 --all-rows").stdout


@pytest.mark.parametrize("options", ["", "--imbalance smote", "-c lr --tune"])
@pytest.mark.parametrize("rare", [1, 2])
def test_a_tiny_class_trains_with_a_warning(options, rare, rows):
    result = run(f"{options} --folds 2", rows[:10].assign(label=["a"] * (10 - rare) + ["b"] * rare))
    assert result.exit_code == 0 and f"'b' ({rare}). Label more" in result.stderr


def test_settings_and_tuning():
    assert "lr__C=" in run("-c soft:lr+nb -f bow -f chars --tune --folds 0").stdout
    run("-c lr -f tfidf --set max_features=7 --set tfidf__lowercase=false --folds 0")
    vectorizer = arabsent.load("m.arabsent")["tfidf"]
    assert len(vectorizer.idf_) == 7 and vectorizer.lowercase is False
    assert "--set values: The 'C' parameter" in run("-c lr --set C=-1").stderr


def test_a_category_column_is_trained_on_and_read_again_by_predict(rows):
    table = rows.assign(city=["جدة", "عمان", "عمان"] * 20, label=["yes", "no", "no"] * 20)
    assert macro_f1(run("--category-column city --imbalance smotenc", table)) > 90
    scored = CliRunner().invoke(main, ["predict", "rows.csv", "-m", "m.arabsent", "-o", "out.csv"])
    assert scored.exit_code == 0, scored.output
    assert pd.read_csv("out.csv")["m"].tolist() == table.label.tolist()


def test_a_kernel_svm_needs_consent_before_training(no_training):
    result = run("-c hard-all")
    assert result.exit_code == 1 and "--allow-training-rows" in result.stderr


@pytest.mark.parametrize(("answer", "saved"), [("y", True), ("n", False)])
def test_on_a_terminal_consent_is_asked_for(answer, saved, monkeypatch, tmp_path):
    monkeypatch.setattr("arabsent.cli.train._can_ask", lambda file: True)
    assert "recover their words" in run("-c kernel-svm --folds 0", input=answer).stderr
    assert (tmp_path / "m.arabsent").exists() == saved


@pytest.mark.parametrize(
    ("output", "message"),
    [
        ("missing/m.arabsent", "missing"),
        (".", "folder"),
        ("rows.csv", "rows.csv"),
        ("scored.xlsx", "scored.arabsent"),
        ("sentiment", "sentiment.arabsent"),
    ],
)
def test_a_bad_output_is_refused_before_training(output, message, no_training):
    result = run(output=output)
    assert result.exit_code == 1 and message in result.stderr


@pytest.mark.parametrize(
    ("labels", "options", "message"),
    [
        (["same"] * 300, "", "only 'same'"),
        ([f"id {row}" for row in range(300)], "", "--label-column"),
        ([f"id {row}" for row in range(60)], "", "--label-column"),
        (["a", "b"] * 30, "--folds 1", "at least 2 folds"),
        (["a", "b"] * 30, "--category-column label", "gives the labels away"),
        (["a", "b"] * 30, "--category-column 1", "by its name"),
        (["a", "b"] * 60, "-c kernel-svm --allow-training-rows", "at most 100 rows"),
        (["a", "b"] * 30, "-c sgd --tune --set alpha=1", "chosen by a search"),
        (["a", "b"] * 30, "-c lr -c nb", "give it once"),
    ],
)
def test_bad_input_is_refused_before_training(
    labels, options, message, rows, no_training, monkeypatch
):
    monkeypatch.setattr("arabsent.classifiers.kernel_svm.MAX_KERNEL_ROWS", 100)
    table = pd.concat([rows] * 5)[: len(labels)].assign(label=labels)
    result = run(options, table)
    assert result.exit_code and message in result.stderr


def test_a_missing_extra_comes_before_any_other_complaint(monkeypatch):
    monkeypatch.setattr(errors, "find_spec", lambda module: None)
    result = CliRunner().invoke(main, ["train", "absent.csv", "--folds", "-1", "-c", "bert"])
    assert "arabsent[transformers]" in result.stderr and len(result.stderr.splitlines()) == 1


def test_python_can_do_the_same():
    done = training.train("rows.csv", "m.arabsent", build_pipeline("nb"), folds=3)
    assert (done.rows, done.scores.rows) == (60, 60)
    assert arabsent.load("m.arabsent").predict(["رائع"]) == done.model.predict(["رائع"])


@pytest.mark.parametrize("options", ["-c bert:encoder --set epochs=1", "-f bert:encoder+tfidf"])
def test_bert_is_scored_on_one_fold_and_saved(options, rows, tmp_path):
    pytest.importorskip("transformers")
    from benchmarks.small_models import tiny_encoder

    tiny_encoder(tmp_path / "encoder", rows.text.tolist())
    assert "One fold" in run(options).stdout
    (tmp_path / "encoder").rename(tmp_path / "moved")
    assert arabsent.load("m.arabsent").predict_proba(["رائع"]).shape == (1, 2)
