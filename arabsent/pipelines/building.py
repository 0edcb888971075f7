"""A plain scikit-learn Pipeline from names."""

from collections.abc import Sequence
from typing import Any

from sklearn.pipeline import Pipeline

from arabsent.classifiers import wrappers
from arabsent.classifiers.majority import Majority
from arabsent.classifiers.tuning import Tuned
from arabsent.errors import ArabsentError, Setting
from arabsent.pipelines.feature_steps import feature_steps
from arabsent.pipelines.spec import Names, PipelineSpec, check_extras
from arabsent.text.base import TextEstimator


def build_pipeline(
    classifier: str | None = None,
    features: Names | None = None,
    *,
    preprocess: Names = (),
    imbalance: str | None = None,
    tune: bool = False,
    categories: Sequence[str] = (),
    ordered: bool | Sequence[Any] = False,
    knowledge: bool | str = True,
    trust_pickle: bool = False,
    random_state: int | None = 0,
    n_jobs: int | None = None,
) -> Pipeline:
    """Build an unfitted Pipeline that takes raw texts, from the names that the commands use.

    The last step is called `classifier`. Resampling and tuning happen inside it, so they only ever
    see training rows. It always has `predict_proba`.

    Parameters
    ----------
    classifier : str, optional
        `default`, `majority`, `rules` or `bert[:MODEL]`, which read texts. Or, on features: `lr`,
        `lr-cv`, `linear-svm`, `kernel-svm`, `sgd`, `nb`, `bnb`, `rf`, `adaboost`, `xgboost`,
        `catboost`; a vote of those such as `hard:lr+rf+nb` or `soft:lr+sgd`; or a voting preset.
        Left out, it is `default`, or `linear-svm` if another argument calls for features.
    features : str or sequence of str, optional
        Any of `bow[:N]`, `tfidf[:N]`, `chars`, `lexicon`, `word2vec[:cbow]`, `fasttext[:cbow]`,
        `vectors[:FILE]` and `bert[:MODEL]`, joined by `+`. Left out, it is `tfidf+chars`.
    preprocess : str or sequence of str, default=()
        Any of `arabizi`, `raw`, `camel`, `camel-lemmas`, `stopwords`, `light-stem`, `root-stem`.
    imbalance : {"weights", "none", "smote", "smotenc"}, optional
        How to treat classes of unequal size. Left out, it is `weights`.
    tune : bool, default=False
        Choose the classifier's settings by cross-validation on the training rows.
    categories : sequence of str, default=()
        Names of categorical columns. The pipeline then takes rows of a text followed by these.
    ordered : bool or list, default=False
        Whether the labels are ratings, as for `ArabicClassifier`. Only that classifier takes it.
    knowledge : bool or "vectors", default=True
        How much of the shipped knowledge the `default` classifier starts from.
    trust_pickle : bool, default=False
        Let `vectors:FILE` be a gensim pickle, which can run code as it loads.
    random_state : int, default=0
        Seeds every step.
    n_jobs : int, optional
        Threads for each step that can use several. Every core by default.

    Examples
    --------
    >>> build_pipeline("lr", "tfidf", preprocess="light-stem").named_steps.keys()
    dict_keys(['normalize', 'stem', 'tfidf', 'classifier'])
    """
    spec = PipelineSpec.of(
        classifier,
        features,
        preprocess=preprocess,
        imbalance=imbalance,
        tune=tune,
        categories=categories,
    )
    check_extras([spec])
    if ordered and spec.classifier != "default":
        wording = "{setting} is for the default classifier, not for {name}."
        raise ArabsentError(wording, "settings_clash", setting=Setting("ordered"), name=spec.name)
    steps = feature_steps(spec, trust_pickle, random_state)
    if spec.features:
        last = _feature_classifier(spec, random_state, n_jobs)
    else:
        last = _text_classifier(spec, ordered, knowledge, random_state, n_jobs)
    if spec.categories and not spec.features:
        from arabsent.classifiers.categorical import WithCategories

        inner = wrappers.Pipeline([*steps, ("classifier", last)]) if steps else last
        steps, last = [], WithCategories(inner, spec.categories, random_state=random_state)
    pipeline = Pipeline([*steps, ("classifier", last)])
    for part in pipeline.get_params().values():
        if isinstance(part, TextEstimator) and hasattr(part, "n_jobs"):
            part.n_jobs = n_jobs
    return pipeline


def _text_classifier(
    spec: PipelineSpec,
    ordered: bool | Sequence[Any],
    knowledge: bool | str,
    seed: int | None,
    n_jobs: int | None,
) -> Any:
    kind, _, model = spec.classifier.partition(":")
    weights = "balanced" if spec.imbalance == "weights" else None
    if kind == "default":
        from arabsent.model.classifier import ArabicClassifier

        default = ArabicClassifier(
            knowledge=knowledge,
            class_weight=weights,
            ordered=ordered,
            random_state=seed,
            n_jobs=n_jobs,
        )
        return Tuned(default, {"C": [0.3, 1, 3]}, random_state=seed) if spec.tune else default
    if kind == "rules":
        from arabsent.classifiers.rules import RuleBasedClassifier

        return RuleBasedClassifier()
    if kind == "bert":
        from arabsent.neural import DEFAULT_ENCODER
        from arabsent.neural.classifier import BertClassifier

        return BertClassifier(model or DEFAULT_ENCODER, class_weight=weights, random_state=seed)
    return Majority(strategy="prior")


def _feature_classifier(spec: PipelineSpec, seed: int | None, n_jobs: int | None) -> Any:
    from arabsent.classifiers.classical import make_classifier
    from arabsent.classifiers.voting import Vote

    members = [
        (name, make_classifier(name, spec.imbalance, spec.tune, len(spec.categories), seed, n_jobs))
        for name in spec.members
    ]
    return Vote(members, voting=spec.voting) if spec.voting else members[0][1]
