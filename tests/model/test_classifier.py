import multiprocessing
import zipfile
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, cross_val_score

import arabsent
from arabsent import ArabicClassifier, ArabsentError
from arabsent.asking import LoadedModel
from arabsent.features.term_table import add_tables
from arabsent.features.terms import count_terms
from arabsent.features.vectors import shipped_vectors
from arabsent.metrics.probabilities import expected_calibration_error
from arabsent.model.additive import AdditiveFit, TableFeatures
from arabsent.model.fitting import shipped_negators
from arabsent.model.plain import predict_proba_together
from arabsent.model.solver import softmax, solve
from arabsent.text.normalizing import normalize, tokens_of


@pytest.fixture(scope="module")
def model(example_rows):
    return ArabicClassifier().fit(*example_rows)


def noisy_rows(count, seed):
    """Skewed labels that two of a text's six words hint at."""
    rng = np.random.default_rng(seed)
    words = np.array([a + b + c for a in "بتجدرس" for b in "صطعفقك" for c in "لمنه"])
    labels = (rng.random(count) < 0.12).astype(int)
    hints = rng.integers(12, size=(count, 2)) + 6 * labels[:, None] * (rng.random((count, 2)) < 0.8)
    chosen = np.hstack([hints, rng.integers(20, len(words), size=(count, 4))])
    return [" ".join(row) for row in words[chosen]], labels


def test_the_solver_finds_what_scikit_learn_finds():
    rng = np.random.default_rng(0)
    features = rng.normal(size=(80, 10)).astype(np.float32)
    labels = features[:, :3].argmax(axis=1)
    gram = features[:, :6] @ features[:, :6].T
    weights = np.array([np.ones(80), np.arange(80) < 60], dtype=np.float32)
    targets = np.eye(3, dtype=np.float32)[labels].T
    scores = solve(lambda duals: duals @ gram, features[:, 6:], targets, weights, 60).scores
    for fold, weight in enumerate(weights):
        peer = LogisticRegression(fit_intercept=False, tol=1e-8).fit(features, labels, weight)
        np.testing.assert_allclose(
            softmax(scores[:, fold]).T, peer.predict_proba(features), atol=5e-3
        )


@pytest.mark.parametrize(("scale", "common"), [(100, 0), (10, 0.2)])
def test_the_solver_does_not_overshoot_with_many_classes(scale, common):
    labels = np.random.default_rng(0).integers(80, size=300)
    targets = np.eye(80, dtype=np.float32)[labels].T
    gram = scale * (np.eye(300) + (labels[:, None] == labels) + common).astype(np.float32)
    no_dense, weights = np.zeros((300, 1), np.float32), np.full((1, 300), 2, np.float32)
    scores = solve(lambda duals: duals @ gram, no_dense, targets, weights, 8).scores
    assert softmax(scores[:, 0])[labels, np.arange(300)].mean() > 0.9


def test_the_folded_table_scores_as_the_fit_did(example_rows):
    tokens, vectors = tokens_of(normalize(example_rows[0])), shipped_vectors()
    terms = count_terms([tokens], shipped_negators())
    targets = pd.get_dummies(example_rows[1]).to_numpy(np.float32).T
    source = TableFeatures(vectors.table, vectors.table.sums(tokens).scaled(), 2.0)
    extra = terms.lengths[:, None] / 10
    fit = AdditiveFit(terms, [source], extra, targets, np.ones((1, len(extra))), iterations=10)
    tables, bias, extra_weights = fit.model(0)
    table = add_tables(tables, tokens_of(terms.words + vectors.words))
    scores = table.sums(tokens).scaled() + bias + extra @ extra_weights
    # Now and then two keys collide.
    assert np.isclose(scores, fit.scores[:, 0].T, atol=1e-3).mean() > 0.95


def test_knowledge_reads_words_that_training_never_showed(example_rows):
    with_knowledge, without = (
        cross_val_score(ArabicClassifier(knowledge=k), *example_rows, cv=3).mean()
        for k in (True, False)
    )
    assert with_knowledge > max(0.8, without + 0.1)


def test_skewed_classes_are_found_and_stay_calibrated():
    (texts, labels), (new_texts, new_labels) = noisy_rows(3000, 0), noisy_rows(6000, 1)
    found = {}
    for class_weight in ("balanced", None):
        model = ArabicClassifier(knowledge=False, class_weight=class_weight).fit(texts, labels)
        probabilities = model.predict_proba(new_texts)
        chosen = model.predict(new_texts)
        assert abs(probabilities[:, 1].mean() - new_labels.mean()) < 0.025
        assert expected_calibration_error(probabilities[:, 1], new_labels == 1) < 0.04
        found[class_weight] = chosen[new_labels == 1].mean()
    assert found["balanced"] >= found[None] > 0.4


def test_probabilities_are_not_bent_to_match_the_label():
    model = ArabicClassifier(knowledge=False).fit(*noisy_rows(300, 0))
    texts = noisy_rows(3000, 1)[0]
    rare, labels = model.predict_proba(texts)[:, 1], model.predict(texts)
    assert np.histogram(rare, np.arange(0.2, 0.56, 0.05))[0].all()
    assert rare[labels == 0].max() < rare[labels == 1].min() < 0.4
    assert LoadedModel(model).ask(texts).labels.tolist() == labels.tolist()
    assert model.predict(["", "这家餐厅很好吃"]).tolist() == [0, 0]


def test_answers_do_not_depend_on_batch_or_threads(model, example_rows):
    texts = [f"{text} {n}" for n in range(60) for text in example_rows[0]]
    expected = model.set_params(n_jobs=1).predict_proba(texts)
    assert (model.set_params(n_jobs=3).predict_proba(texts) == expected).all()
    assert (model.predict_proba(texts[4321:4322]) == expected[4321]).all()
    with ThreadPoolExecutor(4) as pool:
        assert all((got == expected).all() for got in pool.map(model.predict_proba, [texts] * 4))


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="no fork")
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_scores_after_a_fork(model, example_rows):
    texts = example_rows[0] * 60
    expected = model.predict(texts).tolist()
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(model.predict, [texts]).get(60).tolist() == expected


def test_grid_search_in_processes(example_rows):
    search = GridSearchCV(ArabicClassifier(knowledge=False), {"C": [0.5, 2]}, cv=2, n_jobs=2)
    assert search.fit(pd.Series(example_rows[0]), pl.Series(example_rows[1])).best_score_ > 0.4


@given(st.lists(st.text(st.characters(exclude_categories=())), max_size=5))
def test_any_string_is_scored_and_explained(model, texts):
    probabilities = model.predict_proba(texts)
    assert probabilities.shape == (len(texts), 3)
    np.testing.assert_allclose(probabilities.sum(axis=1), 1)
    assert len(model.explain(texts)) == len(texts)


@pytest.mark.parametrize("labels", [[0, 7], [False, True], ["None", "سلبي"], [1.0, 2.0]])
def test_any_labels_survive_saving(tmp_path, labels):
    texts = ["الأكل بارد", "خدمة ممتازة"]
    model = ArabicClassifier(knowledge=False, class_weight={labels[0]: 1.1}).fit(texts, labels)
    arabsent.save(model, tmp_path / "m")
    loaded = arabsent.load(tmp_path / "m")
    assert loaded.predict(texts).tolist() == model.predict(texts).tolist() == labels
    assert loaded.classes_.dtype == model.classes_.dtype
    assert loaded.get_params() == model.get_params()


@pytest.mark.parametrize(
    ("texts", "labels", "params", "message"),
    [
        (["حلو", "زفت"], ["a", "a"], {}, "two classes"),
        (["حلو", "زفت"], ["a", None], {}, "Text 2 has no label"),
        (["حلو", "زفت"], ["a", 1], {}, "mix"),
        (["حلو", "زفت"], [0.5, 0.7], {}, "continuous"),
        (["حلو"], ["a", "b"], {}, "1 texts"),
        (["", None], ["a", "b"], {}, "nothing to learn"),
        (["حلو"] * 300, [f"n{n}" for n in range(300)], {}, "limit is 200"),
        (["حلو", "زفت"], ["a", "b"], {"C": 0}, "positive"),
        (["حلو", "زفت"], ["a", "b"], {"knowledge": "all"}, "knowledge must"),
        (["حلو", "زفت"], ["a", "b"], {"class_weight": "auto"}, "class_weight"),
    ],
)
def test_bad_training_input_is_a_clear_error(texts, labels, params, message):
    with pytest.raises(ValueError, match=message):
        ArabicClassifier(**params).fit(texts, labels)


def test_a_row_of_weight_zero_is_no_row(example_rows):
    texts, labels = example_rows
    plain = ArabicClassifier(knowledge=False).fit(texts[1:], labels[1:])
    weighted = ArabicClassifier(knowledge=False).fit(texts, labels, np.arange(len(texts)) > 0)
    assert (plain.predict_proba(texts) == weighted.predict_proba(texts)).all()


def test_learns_from_probabilities(model, example_rows):
    texts = example_rows[0]
    reversed_columns = model.predict_proba(texts)[:, ::-1]
    student = ArabicClassifier().fit_proba(texts, reversed_columns, model.classes_[::-1])
    assert (student.predict(texts) == model.predict(texts)).mean() > 0.95
    with pytest.raises(ArabsentError, match="add up to one"):
        student.fit_proba(texts, reversed_columns * 2, model.classes_)


def test_a_language_that_training_showed_is_not_foreign():
    good, bad = "the food was really good", "the service was very slow"
    texts = [f"{start} {text}" for start in ("well", "oh", "yes", "and") for text in (good, bad)]
    model = ArabicClassifier().fit(texts * 3, ["good", "bad"] * 12)
    assert model.predict_proba([good]).max() > 0.7
    assert model.predict_proba(["这家餐厅很好吃"]).max() < 0.52


def test_explanations_name_words_as_written(model):
    (words,) = model.explain(["وصل الطلب والخدمة مُمتااازة https://example.com"], top=None)
    assert words[0][0] == "مُمتااازة"
    assert {word for word, _ in words} == {"وصل", "الطلب", "والخدمة", "مُمتااازة"}


def test_explanations_quote_the_first_spelling_in_each_text(model):
    texts = ["أَكل طيييب! اكل طيب", "", "حم\nار*", "*"]
    quotes = [{word for word, _ in words} for words in model.explain(texts, top=None)]
    assert quotes == [{"أَكل", "طيييب", "!"}, set(), {"حم ار", "*"}, {"*"}]


def test_pushes_add_up_to_the_log_odds():
    model = ArabicClassifier(knowledge=False, class_weight=None).fit(*noisy_rows(500, 0))
    texts = noisy_rows(20, 1)[0]
    probabilities = model.predict_proba(texts)
    signs = 2 * model.predict(texts) - 1
    pushes = [sum(push for _, push in words) for words in model.explain(texts, top=None)]
    rest = np.log(probabilities[:, 1] / probabilities[:, 0]) - signs * pushes
    assert np.ptp(rest) < 1e-4  # The bias and the length term, which these texts share.


def test_top_words_and_no_training_text_in_the_file(tmp_path, example_rows):
    texts = [*example_rows[0], "ممتاز سريجدا 0599123456", "ممتاز 0599123456"]
    model = ArabicClassifier(knowledge=False).fit(texts, [*example_rows[1], "positive", "positive"])
    arabsent.save(model, tmp_path / "m")
    assert arabsent.load(tmp_path / "m").top_words() == model.top_words()
    assert "ممتاز" in dict(model.top_words()["positive"])
    assert not {"سريجدا", "0599123456"} & set(model.words_)
    assert b"0599123456" not in zipfile.ZipFile(tmp_path / "m").read("arabsent.json")


def test_several_models_share_normalising(model, example_rows):
    texts = [*example_rows[0], ""]
    other = arabsent.build_pipeline(classifier="lr", features="tfidf").fit(*example_rows)
    models = [other, model, arabsent.load("hate")]
    (apart, *shared), judged = zip(*predict_proba_together(models, texts), strict=True)
    assert apart is None
    assert all((p == m.predict_proba(texts)).all() for p, m in zip(shared, models[1:], strict=True))
    assert np.array(judged).tolist() == [[True] * (len(texts) - 1) + [False]] * 3


def test_an_endless_word_adds_no_more_to_a_model_than_its_start(example_rows):
    texts, labels = example_rows
    word = "".join(np.random.default_rng(0).choice(list("بتثجحخدذرزسشصضطظعغفق"), 100_000))
    whole, start = (
        ArabicClassifier(knowledge=False).fit([*texts, f"{each} حلو"], [*labels, labels[0]])
        for each in (word, word[:300])
    )
    assert np.array_equal(whole.predict_proba(texts), start.predict_proba(texts))
