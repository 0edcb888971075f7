"""The pipelines that a benchmark compares."""

from collections.abc import Sequence

from sklearn.pipeline import Pipeline

from arabsent.pipelines.building import build_pipeline
from arabsent.pipelines.spec import check_extras, grid

DEFAULT_CLASSIFIERS = ("majority", "default", "lr", "linear-svm", "nb")
DEFAULT_FEATURES = ("tfidf", "tfidf+chars")


def grid_of_pipelines(
    classifiers: Sequence[str] = (),
    features: Sequence[str] = (),
    *,
    preprocess: Sequence[str] = (),
    imbalance: Sequence[str] = (),
    tune: bool = False,
    categories: Sequence[str] = (),
    knowledge: bool | str = True,
    trust_pickle: bool = False,
    seed: int = 0,
) -> dict[str, Pipeline]:
    """Build every combination of the named parts, each under its name.

    The parts are those of `build_pipeline`. With no classifiers named, the grid holds a majority
    baseline, the default classifier and three classical ones. With `tune`, each pipeline that can
    be tuned is there both ways.
    """
    if not classifiers:
        classifiers, features = DEFAULT_CLASSIFIERS, features or DEFAULT_FEATURES
    tunings = (False, True) if tune else (False,)
    specs = grid(classifiers, features, preprocess, imbalance, tunings, categories)
    check_extras(specs)
    return {
        spec.name: build_pipeline(
            **spec.arguments(),
            knowledge=knowledge,
            trust_pickle=trust_pickle,
            random_state=seed,
            n_jobs=1,  # The grid is what runs in parallel.
        )
        for spec in specs
    }
