"""Comparing pipelines on labelled data."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import product
from typing import Any

from sklearn.base import BaseEstimator, clone
from sklearn.pipeline import Pipeline

from arabsent.archive.shipped import cache_folder
from arabsent.classifiers.deciding import category_columns
from arabsent.classifiers.kernel_svm import check_kernel_rows
from arabsent.corpus.catalogue import catalogue
from arabsent.corpus.fetching import Folder, is_on_disk
from arabsent.corpus.labels import NO_RULES, LabelRules
from arabsent.corpus.loading import DatasetSource, load_datasets
from arabsent.errors import ArabsentError, ArabsentWarning, Setting, settings
from arabsent.inputs import one_or_several
from arabsent.pipelines.building import build_pipeline
from arabsent.pipelines.spec import check_extras, grid
from arabsent.running.cluster import open_pool
from arabsent.tables import AUTOMATIC, Reading
from arabsent.validation import protocols
from arabsent.validation.comparing import over_seeds, with_paired_tests
from arabsent.validation.cross_validation import Run, cross_validate
from arabsent.validation.exposure import uses_knowledge
from arabsent.validation.results import Result

DEFAULT_CLASSIFIERS = ("majority", "default", "lr", "linear-svm", "nb")
DEFAULT_FEATURES = ("tfidf", "tfidf+chars")


def benchmark(
    sources: DatasetSource | Sequence[DatasetSource],
    pipelines: Mapping[str, BaseEstimator] | None = None,
    *,
    tests: DatasetSource | Sequence[DatasetSource] = (),
    folds: int | None = None,
    holdout: float | None = None,
    all_rows: bool = False,
    reading: Reading = AUTOMATIC,
    rules: LabelRules = NO_RULES,
    data_dir: Folder = None,
    seed: int = 0,
    seeds: int = 1,
    n_jobs: int | None = None,
    scheduler: str | None = None,
) -> list[Result]:
    """Train and test every pipeline on every dataset.

    By default a dataset is tested by its frozen split if it has one, and otherwise in five
    stratified folds. An interrupted run resumes when it is called again.

    Parameters
    ----------
    sources : path, catalogue name or Dataset, or a list of them
        If there are none, every dataset of the catalogue that is on disk.
    pipelines : dict of str to estimator, optional
        Any classifiers of raw texts, by name. By default, `grid_of_pipelines()`.
    tests : path, catalogue name or Dataset, or a list of them
        Train on each source and test on each of these instead.
    folds : int, optional
        Cross-validate in this many folds instead.
    holdout : float, optional
        Test on this share of the rows instead.
    all_rows : bool, default=False
        Ignore frozen splits, so that every row is used.
    reading : Reading
        Overrides for what is otherwise found out from the files.
    rules : LabelRules
        Labels to map and to drop, in every dataset that has them.
    data_dir : path, optional
        A folder that holds the catalogue's files.
    seed : int, default=0
        Seeds the splits, the intervals and the default pipelines.
    seeds : int, default=1
        Repeat everything with so many seeds, from `seed` up, and give the mean and the deviation.
        Each repeat adds its number to every `random_state` of every pipeline.
    n_jobs : int, optional
        How many processes fit. By default, one for each core.
    scheduler : str, optional
        The address of a Dask scheduler, to fit on its cluster instead.

    Returns
    -------
    list of Result
        One for each test and pipeline. A pipeline that failed has an `error` and no `scores`.
        Each but the best of its test has the `p_value` of its gap to the best.
    """
    if bool(tests) + (folds is not None) + (holdout is not None) > 1:
        raise ArabsentError(
            "Choose one of {tests}, {folds} and {holdout}.",
            "settings_clash",
            **settings("tests", "folds", "holdout"),
        )
    if not (isinstance(seeds, int) and seeds >= 1):
        raise ArabsentError("{seeds} must be 1 or more.", "unknown_choice", **settings("seeds"))
    models = grid_of_pipelines(seed=seed) if pipelines is None else pipelines
    columns = {category_columns(model) for model in models.values()} - {()}
    if len(columns) > 1:
        raise ArabsentError("The pipelines that read categorical columns must read the same ones.")

    sources, tests = one_or_several(sources) or _datasets_on_disk(data_dir), one_or_several(tests)
    datasets = load_datasets([*sources, *tests], reading, next(iter(columns), ()), data_dir)
    rules.check(label for dataset in datasets for label in dataset.classes)
    datasets = [dataset.relabelled(rules) for dataset in datasets]
    if all_rows:
        datasets = [replace(dataset, is_test=None) for dataset in datasets]

    guard = any(map(uses_knowledge, models.values()))

    def trials(seed: int) -> list[protocols.Trial]:
        if tests:
            return [
                protocols.across(training, testing, rules, guard=guard)
                for testing in datasets[len(sources) :]
                for training in datasets[: len(sources)]
            ]
        return [
            protocols.frozen(dataset, guard=guard)
            if dataset.is_test is not None and folds is None and holdout is None
            else protocols.divided(dataset, folds, holdout, seed=seed, guard=guard)
            for dataset in datasets
        ]

    repeats = [trials(seed + repeat) for repeat in range(seeds)]
    for trial, model in product(repeats[0], models.values()):
        check_kernel_rows(model, len(trial.splits[0][0]), trial.training.name)
    runs = [
        Run(own, {name: _reseeded(model, n) for name, model in models.items()}, seed + n)
        for n, own in enumerate(repeats)
    ]
    with open_pool(scheduler, n_jobs or 1) as pool:
        chosen = pool if scheduler or n_jobs else None
        by_seed = cross_validate(runs, chosen, cache_folder("benchmark"))
    return with_paired_tests([over_seeds(each) for each in zip(*by_seed, strict=True)], seed)


def _reseeded(model: BaseEstimator, step: int) -> BaseEstimator:
    seeds = {
        name: (value + step) % 2**32
        for name, value in model.get_params().items()
        if name.rpartition("__")[2] == "random_state" and isinstance(value, int)
    }
    return clone(model).set_params(**seeds)


def grid_of_pipelines(
    classifiers: Sequence[str] = (),
    features: Sequence[str] = (),
    *,
    preprocess: Sequence[str] = (),
    imbalance: Sequence[str] = (),
    tune: bool = False,
    categories: Sequence[str] = (),
    ordered: bool | Sequence[Any] = False,
    knowledge: bool | str = True,
    trust_pickle: bool = False,
    seed: int = 0,
) -> dict[str, Pipeline]:
    """Build every combination of the named parts, each under its name.

    The parts are those of `build_pipeline`. With no classifiers named, the grid holds a majority
    baseline, the default classifier and three classical ones. With `tune`, each pipeline that can
    be tuned is there both ways. With `ordered`, the default classifier treats the labels as
    ratings, and every pipeline is scored on how far it misses.
    """
    if not classifiers:
        classifiers, features = DEFAULT_CLASSIFIERS, features or DEFAULT_FEATURES
    tunings = (False, True) if tune else (False,)
    specs = grid(classifiers, features, preprocess, imbalance, tunings, categories)
    check_extras(specs)
    if categories and (
        blind := [spec.name for spec in specs if not spec.categories and spec.name != "majority"]
    ):
        wording = "These pipelines read the text alone, and not {setting}: {choices}."
        notice = ArabsentWarning(wording, "setting_unused", blind, setting=Setting("categories"))
        warnings.warn(notice, stacklevel=2)
    if ordered and not any(spec.classifier == "default" for spec in specs):
        wording = "{setting} needs the default classifier among the pipelines."
        raise ArabsentError(wording, "settings_clash", setting=Setting("ordered"))
    return {
        spec.name: build_pipeline(
            **spec.arguments(),
            ordered=spec.classifier == "default" and ordered,
            knowledge=knowledge,
            trust_pickle=trust_pickle,
            random_state=seed,
            n_jobs=1,  # The grid is what runs in parallel.
        )
        for spec in specs
    }


def _datasets_on_disk(data_dir: Folder) -> list[str]:
    if names := [name for name, corpus in catalogue().items() if is_on_disk(corpus, data_dir)]:
        return names
    raise ArabsentError(
        "Name a labelled file, or one of the datasets: {choices}.", "no_dataset", catalogue()
    )
