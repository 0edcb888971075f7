import json

import pytest
from click.testing import CliRunner
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

import arabsent
from arabsent.cli import main
from arabsent.errors import ArabsentError
from arabsent.inputs import with_categories
from arabsent.jobs.evaluation import evaluate
from arabsent.pipelines.building import build_pipeline

PLAIN = [
    ["الخدمة ممتازة والاكل رائع جدا", "positive"],
    ["شكرا لكم تجربة جميلة ورائعة 😍", "positive"],
    ["خدمة سيئة جدا واسوأ تعامل", "negative"],
    ["تطبيق فاشل وزفت ما انصح فيه", "negative"],
]


def run(*arguments):
    return CliRunner().invoke(main, ["evaluate", *map(str, arguments)], catch_exceptions=False)


def trained(rows, model=None):
    return (model or build_pipeline("lr", "tfidf")).fit(*map(list, zip(*rows, strict=True)))


def test_the_shipped_model_scores_a_file_with_two_of_its_classes_in_any_spelling(saved, tmp_path):
    spelled = [
        [text, new] for (text, _), new in zip(PLAIN, ["POS", "إيجابي", "neg", "سلبي"], strict=True)
    ]
    result = run(saved(spelled), "-o", tmp_path / "r.json")
    (figures,) = json.loads((tmp_path / "r.json").read_bytes())
    assert (figures["labels"], figures["confusion"]) == (["negative", "positive"], [[2, 0], [0, 2]])
    for expected in ("Macro-F1 100.0", "weighted average", 'No row is labelled "neutral"'):
        assert expected in result.stdout


def test_an_unmatched_label_is_named_and_can_be_mapped_or_dropped(saved):
    path = saved([*PLAIN, ["حلو بس غالي", "Mixed"]])
    assert 'Cannot match "Mixed"' in run(path).stderr
    assert "on 4 rows" in run(path, "--drop", "mixed").stdout
    assert "on 5 rows" in run(path, "--map", "mixed=neutral").stdout


def test_rows_that_a_shipped_model_has_seen_do_not_count(saved, seen):
    seen.add(PLAIN[0][0])
    (result,) = evaluate(saved(PLAIN))
    assert (result.scores.rows, result.knowledge) == (3, "saw training rows")
    assert "trained on 1 of these 4 texts" in result.notes[0]

    (result,) = evaluate(saved(PLAIN), all_rows=True)
    assert (result.scores.rows, result.knowledge) == (4, "saw test rows")
    seen.update(text for text, _ in PLAIN)
    assert "the score is too high" in run(saved(PLAIN)).stdout


def test_a_model_without_the_knowledge_is_scored_on_every_row(reviews, saved, seen):
    seen.update(text for text, _ in reviews())
    (result,) = evaluate(saved(reviews()), [trained(reviews(start=500))])
    assert (result.scores.rows, result.knowledge, result.notes) == (60, "", ())


def test_saved_models_are_compared_side_by_side(reviews, saved, tmp_path):
    models = tmp_path / "right.arabsent", tmp_path / "wrong.arabsent"
    arabsent.save(trained(reviews(names=("not-hate", "hate"))), models[0])
    arabsent.save(trained(reviews(names=("hate", "not-hate"))), models[1])
    path = saved(reviews(start=500, names=("normal", "abusive")))
    result = run(path, "-m", models[1], "-m", models[0], "--map", "abusive=hate")
    header, best, worst = result.stdout.splitlines()[-5:-2]
    assert "F1 hate" in header and "F1 normal" in header
    assert "right.arabsent" in best and "100.0" in best and "wrong.arabsent" in worst


def test_a_spare_class_is_a_mistake_only_with_all_classes(reviews, saved):
    model = trained(reviews() + [[f"يعني {text}", "so-so"] for text, _ in reviews(start=200)])
    path = saved([["يعني حلو", "good"], ["زفت", "bad"]])
    (restricted,), (free,) = (evaluate(path, [model], all_classes=flag) for flag in (False, True))
    assert (restricted.scores.accuracy, free.scores.accuracy) == (1, 0.5)
    assert "accuracy 50.0" in restricted.notes[-1]


def test_only_test_rows_with_something_to_judge_are_scored(reviews, saved):
    rows = [[*row, part] for row, part in zip(reviews(6), ["train", "test"] * 3, strict=True)]
    path = saved([*rows, ["https://example.com", "good", "test"]], "r.csv", "split")
    model = trained(reviews(), make_pipeline(CountVectorizer(), LinearSVC()))
    assert [evaluate(path, [model], all_rows=f)[0].scores.rows for f in (False, True)] == [3, 6]


def test_a_model_gets_its_category_column(reviews, saved):
    rows = [[text.split()[1], label, f"{label} city"] for text, label in reviews()]
    texts, labels, cities = map(list, zip(*rows, strict=True))
    model = build_pipeline("lr", "tfidf", categories=["city"])
    model.fit(with_categories(texts[:30], [cities[:30]]), labels[:30])
    assert evaluate(saved(rows[30:], "r.csv", "city"), [model])[0].scores.accuracy == 1


def test_a_model_that_is_no_classifier_is_refused(saved):
    with pytest.raises(ArabsentError, match="not a classifier"):
        evaluate(saved(PLAIN), [arabsent.ArabicNormalizer()])
