import csv
import io
import json
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

import arabsent
from arabsent.classifiers.thresholds import Thresholded
from arabsent.cli import main
from arabsent.inputs import with_categories
from arabsent.pipelines.building import build_pipeline
from arabsent.tables import read_labelled, read_table

EXAMPLES = Path(__file__).parents[2] / "examples"
GOOD, BAD = "الأكل كتير طيب والخدمة سريعة", "الأكل بارد والخدمة بطيئة كتير"
INDONESIAN = "Barangnya sudah sampai dengan selamat dan pengirimannya sangat cepat sekali"


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    folder = tmp_path_factory.mktemp("نماذج")
    texts, labels, *_ = read_labelled(EXAMPLES / "labelled.csv")
    default = arabsent.ArabicClassifier(knowledge=False).fit(texts, labels)
    cities = [["Beirut" if label == "positive" else "Amman" for label in labels]]
    fitted = {
        "mine": default,
        "piped": make_pipeline(arabsent.ArabicNormalizer(), default),
        "svm": make_pipeline(arabsent.NgramVectorizer(), LinearSVC()).fit(texts, labels),
        "city": build_pipeline("lr", "tfidf", categories=("city",)).fit(
            with_categories(texts, cities), labels
        ),
    }
    for name, model in fitted.items():
        arabsent.save(model, folder / f"{name}.arabsent")
    return {name: f"--model={folder / name}.arabsent" for name in fitted}


def predict(*arguments, **options):
    return CliRunner().invoke(
        main, ["predict", *map(str, arguments)], catch_exceptions=False, **options
    )


def records(result):
    return list(csv.DictReader(io.StringIO(result.stdout)))


def test_the_example_with_the_shipped_models(tmp_path):
    output = tmp_path / "scored.xlsx"
    result = predict(EXAMPLES / "comments.csv", "-m", "sentiment", "-m", "hate", "-o", output)
    assert "Scored 19 of 20 rows" in result.stderr
    table = read_table(output)
    assert table.names[4:] == ["sentiment", "sentiment_confidence", "hate", "hate_confidence"]
    assert table.texts("sentiment")[:2] == ["positive", "negative"]
    assert predict("--text", GOOD).stdout.startswith("positive\t0.")


def test_rows_in_another_language_are_left_empty_and_counted():
    content = "\n".join(["id,text", f"1,{GOOD}", "2,", f"3,{INDONESIAN}"])
    result = predict("-", "-m", "sentiment", "-m", "dialect", input=content)
    assert [row["sentiment"] for row in records(result)] == ["positive", "", ""]
    assert [row["dialect"] for row in records(result)][1:] == ["", "other"]
    assert "no text to judge: 1." in result.stderr and "another language: 1." in result.stderr
    assert "positive 1 (100%)" in result.stderr and "other 1 (50%)" in result.stderr


def test_a_threshold_does_not_make_another_language_look_harmless(tmp_path):
    hate = arabsent.load("hate")
    path = tmp_path / "queue.arabsent"
    arabsent.save(Thresholded(hate, ["hate", "offensive"], 0.4).adopt(hate), path)
    result = predict("-", "-m", path, input=f"id,text\n1,{GOOD}\n2,{INDONESIAN}\n")
    assert [row["queue"] for row in records(result)] == ["normal", ""]


def test_the_columns_are_what_the_model_gives_in_python(models):
    result = predict(EXAMPLES / "labelled.csv", models["mine"])
    model = arabsent.load(models["mine"].partition("=")[2])
    texts = [row["text"] for row in records(result)]
    assert [row["mine"] for row in records(result)] == model.predict(texts).tolist()
    assert [float(row["mine_confidence"]) for row in records(result)] == pytest.approx(
        model.predict_proba(texts).max(axis=1), abs=1e-4
    )
    assert 'texts from the column "text"' in result.stderr
    assert "Scored 90 of 90 rows" in result.stderr and "positive 30 (33%)" in result.stderr


def test_6000_rows_with_the_100th_blank(models):
    texts = [GOOD, BAD] * 3000
    texts[99:102] = ["", "https://example.com", "  "]
    content = "id,text\n" + "".join(f"{n},{text}\n" for n, text in enumerate(texts))
    result = predict("-", models["mine"], input=content)
    rows = records(result)
    assert [(row["id"], row["text"]) for row in rows] == [(str(n), t) for n, t in enumerate(texts)]
    assert [row["mine"] for row in rows[98:103]] == ["positive", "", "", "", "positive"]
    assert rows[99]["mine_confidence"] == ""
    assert "no text to judge: 3" in result.stderr


def test_standard_output_follows_the_input(models):
    lines = predict("-", models["mine"], input=f"{GOOD}\n\n{BAD}\n").stdout.splitlines()
    assert [line.split("\t")[:2] for line in lines] == [
        [GOOD, "positive"], ["", ""], [BAD, "negative"],
    ]  # fmt: skip
    posts = json.dumps({"id": 5, "text": BAD}) + "\n" + json.dumps({"id": 6, "text": None})
    first, second = map(json.loads, predict("-", models["mine"], input=posts).stdout.splitlines())
    assert (first["id"], first["mine"]) == (5, "negative")
    assert second == {"id": 6, "text": None, "mine": None, "mine_confidence": None}
    shown = predict("--text", GOOD, models["mine"], "--output-format", "json").stdout
    assert json.loads(shown)[0]["mine"] == "positive"


def test_texts_on_the_command_line(models):
    result = predict("--text", GOOD, "--text", "@shop", "--text", BAD, models["mine"])
    assert [line.split("\t")[0] for line in result.stdout.splitlines()] == [
        "positive", "", "negative",
    ]  # fmt: skip


def test_a_header_without_rows(models):
    result = predict("-", *models.values(), input="text,city\n")
    assert result.stdout.startswith("text,city,mine,mine_confidence,piped,")
    assert "Scored 0 of 0" in result.stderr


@pytest.mark.parametrize("name", ["mine", "piped"])
def test_explain(models, name):
    rows = records(predict("-", models[name], "--explain", input=f"id,text\n1,{BAD}\n2,\n"))
    shown = [part.split() for part in rows[0][f"{name}_explanation"].split("; ")]
    (expected,) = arabsent.load(models["mine"].partition("=")[2]).explain([BAD])
    assert [push for _, push in shown] == [f"{push:+.2f}" for _, push in expected]
    assert "بارد" in [word for word, _ in shown]
    assert rows[1][f"{name}_explanation"] == ""


def test_models_without_probabilities_or_with_other_columns(models):
    content = f"City,text\nBeirut,{GOOD}\nAmman,\n"
    first, second = records(predict("-", models["svm"], models["city"], input=content))
    assert (first["svm"], first["svm_confidence"], first["city"]) == ("positive", "", "positive")
    assert second["svm"] == second["city"] == ""


def test_mistakes_get_one_line(models, tmp_path):
    example = EXAMPLES / "comments.csv"
    for arguments, cause in [
        ([example, models["city"]], 'no column "city"'),
        (["--text", GOOD, models["city"]], "give it a file"),
        ([example, models["svm"], "--explain"], "cannot name the words"),
        ([example, "-m", "sentimnet"], "no model"),
        ([tmp_path / "absent.csv", models["mine"]], "absent.csv"),
        ([example, models["mine"], "-o", example], "it is the input"),
        (
            [example, models["mine"], "-o", tmp_path / "a.csv", "--output-format", "json"],
            "does not match",
        ),
        ([example, example, models["mine"]], "-o FOLDER"),
        ([example, EXAMPLES / "labelled.csv", "-o", tmp_path / "a.csv"], "into a folder"),
    ]:
        result = predict(*arguments)
        assert result.exit_code and cause in result.stderr.splitlines()[-1]
    assert not list(tmp_path.iterdir())


def test_a_pattern_into_a_folder(models, tmp_path):
    result = predict(
        EXAMPLES / "*.csv", models["mine"], "-o", tmp_path / "out", "--output-format", "parquet"
    )
    assert "Scored 109 of 110 rows" in result.stderr
    assert len(read_table(tmp_path / "out" / "comments.parquet").texts("mine")) == 20


def test_a_saved_transformer_is_not_taken_for_a_classifier(tmp_path):
    arabsent.save(arabsent.NgramVectorizer().fit([GOOD, BAD]), tmp_path / "words.arabsent")
    result = predict("--text", GOOD, "-m", tmp_path / "words.arabsent")
    assert result.exit_code == 1 and "not a classifier" in result.stderr


def test_the_model_is_not_overwritten(models, tmp_path):
    model = tmp_path / "model.json"
    arabsent.save(arabsent.load(models["mine"].removeprefix("--model=")), model)
    assert "it is the input" in predict("--text", GOOD, "-m", model, "-o", model).stderr


def test_the_default_classifier_is_asked_without_scikit_learn(example_rows, tmp_path):
    model = arabsent.build_pipeline(knowledge=False).fit(*example_rows)
    arabsent.save(model, tmp_path / "mine")
    script = "import sys; sys.modules['sklearn'] = None; from arabsent.cli import main; main()"
    text = example_rows[0][0]
    arguments = ["predict", "--text", text, "-m", tmp_path / "mine", "-m", "hate", "--explain"]
    output = subprocess.check_output([sys.executable, "-c", script, *arguments], encoding="utf-8")
    assert output.split("\t")[::3] == [model.predict([text])[0], "normal"]
