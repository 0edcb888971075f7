import warnings

import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import confusion_matrix
from sklearn.model_selection import cross_val_predict
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.svm import LinearSVC

from arabsent.corpus.splits import kfold
from arabsent.jobs.benchmark import benchmark, grid_of_pipelines
from arabsent.jobs.result_formats import as_text
from arabsent.jobs.training import train
from arabsent.metrics.scores import score


def pipeline(classifier, **features):
    return make_pipeline(CountVectorizer(**features), classifier)


def three_pipelines():
    classifiers = {"nb": MultinomialNB(), "lr": LogisticRegression(), "svm": LinearSVC()}
    return {name: pipeline(classifier) for name, classifier in classifiers.items()}


def figures(results):
    return [result.scores.as_dict() for result in results]


def watch(monkeypatch, owner, method, before=lambda calls: None):
    """Record the first argument of each call of a method."""
    calls, original = [], getattr(owner, method)

    def watched(self, X, *rest, **named):
        before(calls)
        calls.append(X)
        return original(self, X, *rest, **named)

    monkeypatch.setattr(owner, method, watched)
    return calls


@pytest.fixture
def noisy(reviews):
    rows = reviews(90)
    for row in rows[::7]:
        row[1] = "odd"
    return rows


def test_scores_equal_a_plain_cross_validation(noisy, saved):
    texts, labels = map(list, zip(*noisy, strict=True))
    pipelines = grid_of_pipelines(["lr", "nb"], ["tfidf"], imbalance=["none", "smote"], seed=3)
    for result in benchmark([saved(noisy)], pipelines, folds=3, seed=3):
        splits = kfold(texts, labels, 3, seed=3)
        expected = cross_val_predict(pipelines[result.pipeline], texts, labels, cv=splits)
        assert result.scores.confusion.tolist() == confusion_matrix(labels, expected).tolist()
        assert result.fit_seconds > 0 and result.texts_per_second > 0


def test_each_feature_set_is_fitted_once_a_fold_on_training_rows_only(reviews, saved, monkeypatch):
    fitted = watch(monkeypatch, CountVectorizer, "fit_transform")
    pipelines = three_pipelines() | {"pairs": pipeline(MultinomialNB(), ngram_range=(1, 2))}
    benchmark([saved(reviews())], pipelines, folds=3)
    assert list(map(len, fitted)) == [40] * 6


def test_votes_share_their_members_and_score_as_if_fitted_whole(noisy, saved, monkeypatch):
    texts, labels = map(list, zip(*noisy, strict=True))
    pipelines = grid_of_pipelines(["lr", "hard:lr+nb+sgd", "soft:lr+nb+sgd"], ["tfidf"])
    fits = watch(monkeypatch, LogisticRegression, "fit")
    results = benchmark([saved(noisy)], pipelines, folds=2)
    assert len(fits) == 2

    for result in results:
        whole, splits = pipelines[result.pipeline], kfold(texts, labels, 2)
        shares = cross_val_predict(whole, texts, labels, cv=splits, method="predict_proba")
        expected = score(labels, np.unique(labels)[shares.argmax(axis=1)], shares)
        assert result.scores.as_dict() == expected.as_dict()


def test_a_failing_classifier_or_feature_set_fails_alone(reviews, saved):
    broken = {"c": pipeline(MultinomialNB(alpha=-1)), "f": pipeline(MultinomialNB(), min_df=999)}
    results = benchmark([saved(reviews())], broken | three_pipelines())
    assert [bool(result.scores) for result in results] == [False, False, True, True, True]
    assert "c failed: InvalidParameterError" in as_text(results)
    assert results[-1].scores.auc is None  # LinearSVC gives no probabilities.


def test_warnings_become_notes_of_their_pipeline(reviews, saved):
    def complain(X):
        warnings.warn("Something is odd.\nA long story.", stacklevel=1)
        return X

    model = make_pipeline(FunctionTransformer(complain), CountVectorizer(), MultinomialNB())
    results = benchmark([saved(reviews())], {"loud": model} | three_pipelines())
    assert "loud: Something is odd." in as_text(results).splitlines()


def test_workers_give_the_same_scores(noisy, saved):
    alone, together = (benchmark([saved(noisy)], three_pipelines(), n_jobs=n) for n in (1, 2))
    assert figures(alone) == figures(together)


def test_a_cluster_gives_the_same_scores(noisy, saved):
    distributed = pytest.importorskip("distributed")
    path = saved(noisy)
    with distributed.LocalCluster(
        n_workers=1, threads_per_worker=2, host="127.0.0.1", dashboard_address="127.0.0.1:0"
    ) as cluster:
        results = benchmark([path], three_pipelines(), scheduler=cluster.scheduler_address)
        assert cluster.scheduler.n_tasks >= 5 + 15
    assert figures(results) == figures(benchmark([path], three_pipelines()))


def interrupt(monkeypatch, path):
    """Press Ctrl-C during the fourth of five folds."""

    def press(calls):
        if len(calls) == 3:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        watch(patch, MultinomialNB, "fit", press)
        benchmark([path], {"nb": pipeline(MultinomialNB())})


def test_an_interrupted_run_resumes_and_then_cleans_up(noisy, saved, monkeypatch, cache):
    path, pipelines = saved(noisy), {"nb": pipeline(MultinomialNB())}
    whole = benchmark([path], pipelines)
    interrupt(monkeypatch, path)
    next(cache.rglob("*.fit")).write_bytes(b"PK damaged")

    fits = watch(monkeypatch, MultinomialNB, "fit")
    assert figures(benchmark([path], pipelines)) == figures(whole)
    assert len(fits) == 3
    assert not list(cache.rglob("*.fit"))


@pytest.mark.parametrize("change", ["text", "setting", "seed"])
def test_nothing_stale_is_resumed(noisy, saved, monkeypatch, change):
    interrupt(monkeypatch, saved(noisy))
    noisy[0][0] += " جدا" * (change == "text")
    model = pipeline(MultinomialNB(alpha=2.0 if change == "setting" else 1.0))
    fits = watch(monkeypatch, MultinomialNB, "fit")
    benchmark([saved(noisy)], {"nb": model}, seed=int(change == "seed"))
    assert len(fits) == 5


def test_an_unwritable_cache_costs_only_the_resuming(reviews, saved, cache):
    cache.write_text("a file where the folder should be")
    with pytest.warns(UserWarning, match="cannot be resumed") as caught:
        results = benchmark([saved(reviews())], three_pipelines())
    assert len({str(warning.message) for warning in caught}) == 1
    assert all(result.scores for result in results)


@pytest.mark.parametrize("classifier", ["default", "lr", "hard:lr+nb+sgd"])
def test_train_and_benchmark_give_the_same_score(noisy, saved, tmp_path, classifier):
    pipelines = grid_of_pipelines([classifier])
    (result,) = benchmark(saved(noisy), pipelines, folds=3)
    trained = train(saved(noisy), tmp_path / "m.arabsent", *pipelines.values(), folds=3)
    assert trained.scores.as_dict() == result.scores.as_dict()


def test_a_fold_left_with_one_class_guesses_it(reviews, saved):
    rows = [[text, "common"] for text, _ in reviews(9)] + [["نادر جدا", "rare"]]
    (result,) = benchmark(saved(rows), {"lr": pipeline(LogisticRegression())})
    assert result.scores.confusion.tolist() == [[9, 0], [1, 0]]
