"""scikit-learn's contract, for every public estimator and every part of the toolbox.

scikit-learn's own checks skip estimators that take text, so the ones that matter are here.
"""

import copy
import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse
from sklearn.base import BaseEstimator, clone, is_classifier
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC
from sklearn.utils import estimator_checks, get_tags

import arabsent
from arabsent.classifiers.bayes import NaiveBayes
from arabsent.classifiers.boosting import CatBoost, XGBoost
from arabsent.classifiers.deciding import choose
from arabsent.classifiers.kernel_svm import KernelSVM
from arabsent.classifiers.margins import Calibrated
from arabsent.classifiers.resampling import Oversampled
from arabsent.classifiers.thresholds import Thresholded
from arabsent.classifiers.tuning import Tuned
from arabsent.classifiers.voting import Vote
from arabsent.classifiers.wrappers import Balanced
from arabsent.features.categories import TextAndCategories
from arabsent.features.scaling import VectorScaler
from arabsent.features.selection import StrongestColumns

ESTIMATORS = [
    name
    for name in arabsent.__all__
    if isinstance(getattr(arabsent, name), type)
    and issubclass(getattr(arabsent, name), BaseEstimator)
]
QUICK = {
    "WordVectorizer": {"dimensions": 8, "epochs": 2},
    "BertClassifier": {"epochs": 1},
}
# Floating-point sums in a network depend a little on the batch's padding.
TOLERANCE = {"BertClassifier": 1e-4, "BertVectorizer": 1e-4}


@pytest.fixture(scope="module", params=ESTIMATORS)
def estimator(request, example_rows, tmp_path_factory):
    name, params = request.param, dict(QUICK.get(request.param, {}))
    if name == "CamelPreprocessor":
        pytest.importorskip("camel_tools")
    if getattr(arabsent, name).__module__.startswith("arabsent.neural"):
        pytest.importorskip("transformers")
        from benchmarks import small_models

        folder = tmp_path_factory.mktemp(name)
        if name == "Translator":
            small_models.tiny_translator(folder, example_rows[0], "nllb")
            params["beams"] = 1
        else:
            small_models.tiny_encoder(folder, example_rows[0])
        params["model"] = str(folder)
    return getattr(arabsent, name)(**params)


@pytest.fixture(scope="module")
def fitted(estimator, example_rows):
    return clone(estimator).fit(*example_rows)


@pytest.fixture
def texts(example_rows):
    return example_rows[0][::8]


def answer(estimator, texts):
    method = next(m for m in ("predict_proba", "predict", "transform") if hasattr(estimator, m))
    result = getattr(estimator, method)(texts)
    return result.toarray() if sparse.issparse(result) else result


def assert_same(estimator, first, second):
    if isinstance(first, np.ndarray) and first.dtype.kind == "f":
        tolerance = TOLERANCE.get(type(estimator).__name__, 1e-6)
        np.testing.assert_allclose(first, second, atol=tolerance, rtol=0)
    else:
        assert list(first) == list(second)


each_check_without_data = pytest.mark.parametrize(
    "check",
    [
        estimator_checks.check_estimator_cloneable,
        estimator_checks.check_estimator_repr,
        estimator_checks.check_no_attributes_set_in_init,
        estimator_checks.check_parameters_default_constructible,
        estimator_checks.check_get_params_invariance,
        estimator_checks.check_set_params,
        estimator_checks.check_do_not_raise_errors_in_init_or_set_params,
        estimator_checks.check_mixin_order,
        estimator_checks.check_valid_tag_types,
    ],
    ids=lambda check: check.__name__,
)


@each_check_without_data
def test_scikit_learns_checks_that_need_no_data(estimator, check):
    check(type(estimator).__name__, clone(estimator))


def test_declares_text_input(estimator):
    assert get_tags(estimator).input_tags.string


def test_refuses_to_answer_before_a_fit_that_it_needs(estimator, texts):
    if get_tags(estimator).requires_fit:
        with pytest.raises(NotFittedError):
            answer(clone(estimator), texts)
    else:
        assert len(answer(clone(estimator), texts)) == len(texts)


def test_fit_returns_self_and_changes_neither_parameters_nor_input(estimator, example_rows):
    model, rows = clone(estimator), copy.deepcopy(example_rows)
    before = dict(vars(model))
    assert model.fit(*rows) is model
    assert rows == example_rows
    assert model.get_params() == estimator.get_params()
    assert all(name.endswith("_") or name[0] == "_" for name in vars(model).keys() - before.keys())


def test_a_second_fit_forgets_the_first(estimator, fitted, example_rows, texts):
    model = clone(estimator).fit(example_rows[0][::2], example_rows[1][::2]).fit(*example_rows)
    assert_same(fitted, answer(model, texts), answer(fitted, texts))


@pytest.mark.parametrize(
    "container",
    [tuple, np.array, lambda t: np.array(t, object), pl.Series, iter]
    + [lambda t: pd.Series(t, index=range(len(t), 0, -1))],
    ids=["tuple", "unicode", "object", "polars", "iterator", "pandas"],
)
def test_any_container_gives_the_same_answer(fitted, texts, container):
    assert_same(fitted, answer(fitted, container(texts)), answer(fitted, texts))


def test_a_text_gets_the_same_answer_in_any_batch(fitted, texts):
    together = answer(fitted, texts)
    assert_same(fitted, answer(fitted, texts[::-1])[::-1], together)
    assert_same(fitted, answer(fitted, texts[3:4]), together[3:4])


def test_missing_values_are_empty_texts(fitted):
    assert_same(fitted, answer(fitted, [None, float("nan"), pd.NA]), answer(fitted, [""] * 3))


def test_no_texts_give_no_answers(fitted):
    assert len(answer(fitted, [])) == 0


def test_a_bare_string_is_a_clear_error(fitted):
    with pytest.raises(ValueError, match="list of texts"):
        answer(fitted, "الخدمة حلوة")


def test_survives_pickling_for_joblib(fitted, texts):
    assert_same(fitted, answer(pickle.loads(pickle.dumps(fitted)), texts), answer(fitted, texts))


def test_works_as_a_pipeline_step(estimator, fitted, example_rows, texts):
    pipeline = make_pipeline(clone(estimator)).fit(*example_rows)
    assert_same(fitted, answer(pipeline, texts), answer(fitted, texts))


def test_outputs_agree_with_each_other(estimator, fitted, example_rows, texts):
    if is_classifier(fitted):
        labels = fitted.predict(texts)
        assert set(labels) <= set(fitted.classes_)
        assert list(fitted.classes_) == sorted(fitted.classes_)
        if hasattr(fitted, "predict_proba"):
            probabilities = fitted.predict_proba(texts)
            np.testing.assert_allclose(probabilities.sum(axis=1), 1, atol=1e-6)
            assert list(fitted.classes_[choose(fitted, texts, probabilities)]) == list(labels)
    elif hasattr(fitted, "fit_predict"):
        assert list(clone(estimator).fit_predict(example_rows[0])) == list(
            fitted.predict(example_rows[0])
        )
    else:
        at_once = clone(estimator).fit_transform(*example_rows)
        at_once = at_once.toarray() if sparse.issparse(at_once) else at_once
        assert_same(fitted, at_once, answer(fitted, example_rows[0]))


# The toolbox's parts that read matrices, to which scikit-learn's own checks apply in full.
PARTS = [
    Balanced(LogisticRegression()),
    Oversampled(LogisticRegression()),
    Tuned(LogisticRegression(), {"C": [0.1, 1]}),
    Calibrated(LinearSVC(random_state=0)),
    Vote([("lr", LogisticRegression()), ("nb", NaiveBayes())]),
    Thresholded(LogisticRegression(), [1], 0.5),
    NaiveBayes(),
    KernelSVM(),
    XGBoost(n_estimators=5, n_jobs=1),
    CatBoost(n_estimators=10, n_jobs=1),
    VectorScaler(),
    StrongestColumns(),
]
_WEIGHTS_AS_REPEATS = [f"check_sample_weight_equivalence_on_{x}_data" for x in ("dense", "sparse")]
EXEMPT = {
    Thresholded: {
        "check_classifiers_classes": "Its parameter names a class.",
        "check_classifiers_train": "Its label need not be the likeliest class.",
    },
    Oversampled: dict.fromkeys(_WEIGHTS_AS_REPEATS, "A repeated row is its own neighbour."),
    Tuned: dict.fromkeys(_WEIGHTS_AS_REPEATS, "Repeats change the folds."),
    Calibrated: dict.fromkeys(_WEIGHTS_AS_REPEATS, "Repeats change the folds."),
    KernelSVM: dict.fromkeys(_WEIGHTS_AS_REPEATS, "Nor does scikit-learn's SVC pass."),
    XGBoost: dict.fromkeys(_WEIGHTS_AS_REPEATS, "It adds in single precision."),
    CatBoost: dict.fromkeys(_WEIGHTS_AS_REPEATS, "It samples rows, and bins them unweighted."),
    VectorScaler: {"check_transformer_preserve_dtypes": "It always gives float32."},
}


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("part", PARTS, ids=lambda part: type(part).__name__)
def test_a_part_of_the_toolbox_passes_scikit_learns_checks(part):
    if isinstance(part, XGBoost | CatBoost):
        pytest.importorskip(type(part).__name__.lower())
    results = estimator_checks.check_estimator(
        part, expected_failed_checks=EXEMPT.get(type(part)), on_fail=None
    )
    assert not {r["check_name"]: r["exception"] for r in results if r["status"] == "failed"}


class TestTextAndCategories:
    """The twelfth part reads a table of texts, which suits neither set of checks as a whole."""

    @pytest.fixture
    def part(self):
        return TextAndCategories(arabsent.NgramVectorizer(), ["city"])

    @pytest.fixture
    def table(self, texts):
        return pd.DataFrame({"city": np.resize(["بيروت", "جدة", None], len(texts)), "text": texts})

    @each_check_without_data
    def test_scikit_learns_checks_that_need_no_data(self, part, check):
        check(type(part).__name__, part)

    def test_fitting(self, part, table):
        with pytest.raises(NotFittedError):
            part.transform(table)
        before = table.copy()
        assert part.fit(table[:3]).fit(table) is part
        assert table.equals(before) and not hasattr(part.text_features, "idf_")
        assert_same(part, answer(part, table), clone(part).fit_transform(table).toarray())

    def test_any_container_batch_or_copy_gives_the_same_answer(self, part, table):
        expected = answer(part.fit(table), table)
        rows = table[["text", "city"]].to_numpy().tolist()
        assert_same(part, answer(part, rows), expected)
        assert_same(part, answer(part, pl.DataFrame(table.fillna("").to_dict("list"))), expected)
        assert_same(part, answer(part, table[3:4]), expected[3:4])
        assert_same(part, answer(pickle.loads(pickle.dumps(part)), table), expected)
        assert len(answer(part, table[:0])) == 0
