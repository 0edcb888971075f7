"""The loop that fits and scores pipelines on the splits of trials, for `train` and `benchmark`.

Fits run in parallel, share their features, and are never done twice.
"""

import logging
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

import numpy as np
from sklearn.base import BaseEstimator

from arabsent.asking import Answers
from arabsent.labels.encoding import checked_ratings
from arabsent.running.pool import Failure, Pool
from arabsent.running.progress import progress_bar
from arabsent.running.resuming import SavedWork
from arabsent.validation.exposure import uses_knowledge
from arabsent.validation.fits import ONE_LABEL_ONLY, Assembly, Fit, Fold, takes_several_labels
from arabsent.validation.predictions import Predictions
from arabsent.validation.protocols import ACROSS, Trial
from arabsent.validation.results import (
    KNOWLEDGE_OFF,
    KNOWLEDGE_ON,
    KNOWLEDGE_SAW_TRAINING_ROWS,
    Result,
)
from arabsent.validation.steps import Costs, Features, Outcome, compute_features, fit_and_test

logger = logging.getLogger(__name__)

# The texts whose features are held at once: about 100,000 tweets, or 400 MB of character n-grams.
_WAVE_CHARACTERS = 10_000_000
# With less text than this over all the fits, starting workers takes longer than the work.
_WORTH_WORKERS_CHARACTERS = 1_000_000

Outcomes = dict[str, Outcome | Failure]


class Run(NamedTuple):
    """Models to try in each of some trials, and the seed that made both."""

    trials: Sequence[Trial]
    models: Mapping[str, BaseEstimator]
    seed: int


def cross_validate(
    runs: Sequence[Run], pool: Pool | None = None, folder: Path | None = None
) -> list[list[Result]]:
    """For each run, the result of each model in each trial.

    Parameters
    ----------
    pool : Pool, optional
        Where the fits run. By default on every core, if there is enough work for that.
    folder : path, optional
        Where each finished fit's answers are kept until the end, so that a run can be resumed.
    """
    cells = []
    for number, (trials, models, _) in enumerate(runs):
        for trial in trials:
            folds = [Fold(trial.training.take(a), trial.testing.take(b)) for a, b in trial.splits]
            for name, model in models.items():
                assembly = Assembly(trial.exposure.fair(model))
                able = not trial.training.several or takes_several_labels(model)
                by_fold = list(map(assembly.fits, folds)) if able else []
                cells.append((number, trial, name, assembly, by_fold))

    fits = {fit.key: fit for *_, by_fold in cells for fold in by_fold for fit in fold}
    done = _run_fits(fits, pool, folder)
    finished = {key: outcome for key, outcome in done.items() if isinstance(outcome, Outcome)}
    results: list[list[Result]] = [[] for _ in runs]
    orders = [_order_among(run.models) for run in runs]
    for number, trial, name, assembly, by_fold in cells:
        _, models, seed = runs[number]
        result = _untested(trial, name, models[name])
        outcomes = (done[fit.key] for fold in by_fold for fit in fold)
        if not by_fold:
            result = replace(result, error=ONE_LABEL_ONLY)
        elif failure := next((each for each in outcomes if isinstance(each, Failure)), None):
            result = replace(result, error=failure.reason)
        else:
            whole = [assembly.outcome([finished[fit.key] for fit in fold]) for fold in by_fold]
            result = _scored(result, trial, whole, seed, orders[number])
        results[number].append(result)
    return results


def _order_among(models: Mapping[str, BaseEstimator]) -> Any:
    """If one model takes the labels as ratings, all are scored on them."""
    settings = (item for model in models.values() for item in model.get_params().items())
    return next((v for name, v in settings if name.rpartition("__")[2] == "ordered" and v), False)


def _run_fits(fits: dict[str, Fit], pool: Pool | None, folder: Path | None) -> Outcomes:
    saved = {key: SavedWork(folder / f"{key}.fit", key) for key in fits} if folder else {}
    outcomes: Outcomes = {
        key: Outcome.from_state(state) for key, work in saved.items() if (state := work.load())
    }
    if outcomes:
        logger.info(f"Resuming: {len(outcomes):,} of {len(fits):,} fits are done already.")
    waiting = [fit for key, fit in fits.items() if key not in outcomes]

    is_small = sum(fit.fold.characters for fit in waiting) < _WORTH_WORKERS_CHARACTERS
    pool = pool or Pool(1 if is_small else -1)
    queues = [
        (pool, [fit for fit in waiting if not fit.learner.is_neural]),
        (pool.one_for_each_machine(), [fit for fit in waiting if fit.learner.is_neural]),
    ]
    with progress_bar("Cross-validating", "fits", len(fits), done=len(outcomes)) as bar:
        for workers, queue in queues:
            for wave in _waves(queue, workers.size):
                for key, outcome in _run_wave(wave, workers):
                    outcomes[key] = outcome
                    if saved and isinstance(outcome, Outcome):
                        saved[key].save(outcome)
                    bar.update()
    for work in saved.values():
        work.remove()
    return outcomes


def _waves(fits: Sequence[Fit], workers: int) -> Iterator[list[Fit]]:
    """Batches whose features fit in memory together, yet keep every worker busy."""
    sharing: dict[str, list[Fit]] = {}
    for fit in fits:
        sharing.setdefault(fit.features_key, []).append(fit)
    wave: list[Fit] = []
    feature_sets = characters = 0
    for group in sharing.values():
        wave += group
        if group[0].learner.steps is not None:
            feature_sets += 1
            characters += group[0].fold.characters
        if workers == 1 or (feature_sets >= workers and characters >= _WAVE_CHARACTERS):
            yield wave
            wave, feature_sets, characters = [], 0, 0
    if wave:
        yield wave


def _run_wave(wave: list[Fit], pool: Pool) -> Iterator[tuple[str, Outcome | Failure]]:
    """Compute each feature set once, then fit all the classifiers."""
    firsts = {fit.features_key: fit for fit in wave if fit.learner.steps is not None}
    calls = {key: (fit.learner.steps, *fit.inputs()) for key, fit in firsts.items()}
    computed = dict(pool.call_each(compute_features, calls))

    calls, costs = {}, {}
    for fit in wave:
        training, labels, testing = fit.inputs()
        features = computed.get(fit.features_key, Features(training, testing))
        if isinstance(features, Failure):
            yield fit.key, features
        else:
            calls[fit.key] = (fit.learner.classifier, features.training, labels, features.testing)
            costs[fit.key] = features.costs
    for key, outcome in pool.call_each(fit_and_test, calls):
        if isinstance(outcome, Outcome):
            outcome = outcome._replace(features=costs[key])
        yield key, outcome


def _untested(trial: Trial, name: str, model: BaseEstimator) -> Result:
    knowledge = KNOWLEDGE_SAW_TRAINING_ROWS if trial.saw_training_rows else KNOWLEDGE_ON
    if trial.exposure.is_known_corpus:
        knowledge = KNOWLEDGE_OFF
    return Result(
        trial.training.name,
        name,
        trial.protocol,
        tested_on=trial.testing.name if trial.protocol == ACROSS else "",
        train_rows=round(median(len(train) for train, _ in trial.splits)),
        knowledge=knowledge if uses_knowledge(model) else "",
        notes=trial.all_notes,
    )


def _scored(result: Result, trial: Trial, folds: list[Outcome], seed: int, ordered: Any) -> Result:
    """Score a pipeline's answers from all the folds together."""
    answers = Answers.joined([fold.answers for fold in folds])
    if ordered and not answers.several:
        answers = answers._replace(ratings=checked_ratings(answers.classes, ordered))
    match = trial.match.with_spare_classes() if answers.probabilities is None else trial.match
    tested = np.concatenate([test for _, test in trial.splits])
    counts = trial.scored & answers.judged
    costs = [Costs.total([fold.features, fold.classifier]) for fold in folds]
    total = Costs.total(costs)
    fold_of_row = np.repeat(np.arange(len(folds)), [len(test) for _, test in trial.splits])
    whole = Predictions(trial.testing.take(tested), answers, match, fold_of_row, seed)
    predictions = whole.take(counts)
    return replace(
        result,
        predictions=(predictions,),
        scores=predictions.scores(),
        fit_seconds=median(fold.fit_seconds for fold in costs),
        texts_per_second=len(tested) / total.scoring_seconds,
        notes=(*result.notes, *match.notes, *dict.fromkeys(total.warnings)),
    )
