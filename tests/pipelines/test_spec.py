import pytest

from arabsent import errors
from arabsent.errors import ArabsentError, MissingExtraError
from arabsent.pipelines import names
from arabsent.pipelines.building import build_pipeline
from arabsent.pipelines.spec import PipelineSpec, grid


def test_defaults_follow_from_what_is_named():
    assert PipelineSpec.of().name == "default"
    assert PipelineSpec.of(features="bow").name == "bow / linear-svm"
    assert PipelineSpec.of("nb", imbalance="smote", tune=True).name == (
        "tfidf+chars / nb / smote / tuned"
    )


def test_steps_run_in_one_order_however_they_are_given():
    spec = PipelineSpec.of("lr", preprocess=["root-stem", "stopwords+arabizi"])
    assert spec.preprocess == ("arabizi", "stopwords", "root-stem")


def test_a_path_may_hold_plus_signs_and_colons():
    spec = PipelineSpec.of("lr", r"tfidf:3+vectors:C:\a+b\news+tweets.vec+chars")
    assert spec.feature_sets == [
        ("tfidf", "3"), ("vectors", r"C:\a+b\news+tweets.vec"), ("chars", ""),
    ]  # fmt: skip


def test_presets_use_cross_validated_regression_and_a_kernel():
    assert len(names.PRESETS) == 8
    spec = PipelineSpec.of("hard-lr-sgd-svm")
    assert (spec.voting, spec.members) == ("hard", ["lr-cv", "sgd", "kernel-svm"])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"classifier": "svm"}, '"linear-svm", "kernel-svm"'),
        ({"classifier": "hard:lr"}, "two or more"),
        ({"classifier": "soft:lr+lr"}, "different"),
        ({"classifier": "soft:lr+default"}, "cannot be 'default'"),
        ({"classifier": "default", "features": "tfidf"}, "reads texts by itself"),
        ({"classifier": "rules", "preprocess": "root-stem"}, "no effect"),
        ({"classifier": "majority", "tune": True}, "Tuning has no effect"),
        ({"features": "glove"}, "`features` cannot be 'glove'"),
        ({"features": "tfidf:4"}, "tfidf:3"),
        ({"features": "lexicon", "preprocess": "stopwords"}, "no effect"),
        ({"preprocess": "light-stem+root-stem"}, "only one"),
        ({"imbalance": "smotenc"}, "`categories`"),
    ],
)
def test_a_wrong_choice_is_explained(arguments, message):
    with pytest.raises(ArabsentError, match=message):
        build_pipeline(**arguments)


def test_a_grid_holds_each_distinct_pipeline_once():
    specs = grid(
        ["majority", "default", "lr", "presets"],
        ["bow", "lexicon"],
        ["none", "light-stem"],
        ["none", "smote"],
    )
    assert len({spec.name for spec in specs}) == len(specs) == 1 + 2 * 2 + 9 * 3 * 2
    assert all(PipelineSpec.of(**spec.arguments()) == spec for spec in specs)


@pytest.mark.parametrize(
    ("arguments", "extra"),
    [
        ({"classifier": "bert", "features": "nonsense"}, "transformers"),
        ({"classifier": "nonsense", "features": ["tfidf", "bert:some/model"]}, "transformers"),
        ({"classifier": "soft:lr+xgboost"}, "boost"),
        ({"classifier": "lr", "preprocess": "camel"}, "camel"),
    ],
)
def test_a_missing_extra_is_named(monkeypatch, arguments, extra):
    monkeypatch.setattr(errors, "find_spec", lambda module: None)
    with pytest.raises(MissingExtraError, match=rf"arabsent\[{extra}\]"):
        build_pipeline(**arguments)
