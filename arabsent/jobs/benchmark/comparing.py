"""From datasets and pipelines to results."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from statistics import median

import numpy as np
from sklearn.base import BaseEstimator

from arabsent.corpus import protocols
from arabsent.corpus.catalogue import catalogue
from arabsent.corpus.exposure import uses_knowledge
from arabsent.corpus.fetching import Folder, is_on_disk
from arabsent.corpus.labels import NO_RULES, LabelRules
from arabsent.corpus.loading import Source, load_datasets
from arabsent.corpus.protocols import Trial
from arabsent.errors import ArabsentError
from arabsent.features.categories import category_columns
from arabsent.inputs import one_or_several
from arabsent.jobs.benchmark.fits import Fit, Fold
from arabsent.jobs.benchmark.pipelines import grid_of_pipelines
from arabsent.jobs.benchmark.running import run_fits
from arabsent.jobs.benchmark.sharing import Assembly
from arabsent.jobs.benchmark.steps import Costs, Outcome
from arabsent.jobs.pool import Failure
from arabsent.jobs.results import KNOWLEDGE_OFF, KNOWLEDGE_ON, KNOWLEDGE_SAW_TRAINING_ROWS, Result
from arabsent.jobs.training import MAX_KERNEL_ROWS, keeps_training_rows
from arabsent.metrics.answers import Answers
from arabsent.tables import AUTOMATIC, Reading


def benchmark(
    sources: Source | Sequence[Source],
    pipelines: Mapping[str, BaseEstimator] | None = None,
    *,
    tests: Source | Sequence[Source] = (),
    folds: int | None = None,
    holdout: float | None = None,
    all_rows: bool = False,
    reading: Reading = AUTOMATIC,
    rules: LabelRules = NO_RULES,
    data_dir: Folder = None,
    seed: int = 0,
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
    n_jobs : int, optional
        How many processes fit. By default, one for each core.
    scheduler : str, optional
        The address of a Dask scheduler, to fit on its cluster instead.

    Returns
    -------
    list of Result
        One for each test and pipeline. A pipeline that failed has an `error` and no `scores`.
    """
    if bool(tests) + (folds is not None) + (holdout is not None) > 1:
        raise ArabsentError("Choose one of --test, --folds and --holdout.")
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
    if tests:
        trials = [
            protocols.across(training, testing, rules, guard=guard)
            for testing in datasets[len(sources) :]
            for training in datasets[: len(sources)]
        ]
    else:
        trials = [
            protocols.frozen(dataset, guard=guard)
            if dataset.is_test is not None and folds is None and holdout is None
            else protocols.divided(dataset, folds, holdout, seed=seed, guard=guard)
            for dataset in datasets
        ]

    return _run(trials, models, seed, n_jobs, scheduler)


def _run(
    trials: list[Trial],
    models: Mapping[str, BaseEstimator],
    seed: int,
    n_jobs: int | None,
    scheduler: str | None,
) -> list[Result]:
    cells = []
    for trial in trials:
        folds = [Fold(trial.training.take(a), trial.testing.take(b)) for a, b in trial.splits]
        for name, model in models.items():
            if len(folds[0].training) > MAX_KERNEL_ROWS and keeps_training_rows(model):
                raise ArabsentError(
                    f"{name} has a kernel SVM, which takes at most {MAX_KERNEL_ROWS:,} training "
                    f"rows; {trial.training.name} has more. Use linear-svm."
                )
            assembly = Assembly(trial.exposure.fair(model))
            fits = [[Fit(parts, fold) for parts in assembly.parts] for fold in folds]
            cells.append((trial, name, assembly, fits))

    done = run_fits([fit for *_, fits in cells for fold in fits for fit in fold], n_jobs, scheduler)
    results = []
    for trial, name, assembly, fits in cells:
        outcomes = [assembly.outcome([done[fit.key] for fit in fold]) for fold in fits]
        results.append(_result(trial, name, models[name], outcomes, seed))
    return results


def _datasets_on_disk(data_dir: Folder) -> list[str]:
    if names := [name for name, corpus in catalogue().items() if is_on_disk(corpus, data_dir)]:
        return names
    raise ArabsentError("Name a labelled file, or a dataset that `arabsent datasets` lists.")


def _result(
    trial: Trial, name: str, model: BaseEstimator, folds: list[Outcome | Failure], seed: int
) -> Result:
    """Score a pipeline's answers from all the folds together."""
    result = Result(
        trial.training.name,
        name,
        trial.protocol,
        tested_on=trial.testing.name if trial.protocol == protocols.ACROSS else "",
        train_rows=round(median(len(train) for train, _ in trial.splits)),
        knowledge=_knowledge(trial) if uses_knowledge(model) else "",
        notes=tuple(filter(None, [*trial.notes, trial.exposure.note])),
    )
    finished = []
    for fold in folds:
        if isinstance(fold, Failure):
            return replace(result, error=fold.reason)
        finished.append(fold)

    answers = Answers.joined([fold.answers for fold in finished])
    match = trial.match if answers.graded else trial.match.with_spare_classes()
    tested = np.concatenate([test for _, test in trial.splits])
    labels = trial.testing.labels[tested[trial.scored]]
    answers = answers._replace(shares=answers.shares[trial.scored])
    costs = [Costs.total([fold.features, fold.classifier]) for fold in finished]
    total = Costs.total(costs)
    return replace(
        result,
        scores=match.score(labels, answers, seed),
        fit_seconds=median(fold.fit_seconds for fold in costs),
        texts_per_second=len(tested) / total.scoring_seconds,
        notes=(*result.notes, *match.notes, *dict.fromkeys(total.warnings)),
    )


def _knowledge(trial: Trial) -> str:
    if trial.exposure.is_known_corpus:
        return KNOWLEDGE_OFF
    return KNOWLEDGE_SAW_TRAINING_ROWS if trial.saw_training_rows else KNOWLEDGE_ON
