"""Running many fits: in parallel, sharing their features, and never twice."""

import logging
from collections.abc import Iterator, Sequence

from joblib import effective_n_jobs
from tqdm import tqdm

from arabsent.jobs.benchmark.checkpoints import Checkpoints
from arabsent.jobs.benchmark.fits import Fit
from arabsent.jobs.benchmark.steps import Features, Outcome, compute_features, fit_and_test
from arabsent.jobs.cluster import joblib_on
from arabsent.jobs.pool import Failure, call_each

logger = logging.getLogger(__name__)

# The texts whose features are held at once: about 100,000 tweets, or 400 MB of character n-grams.
_WAVE_CHARACTERS = 10_000_000
# With less text than this over all the fits, starting workers takes longer than the work.
_WORTH_WORKERS_CHARACTERS = 1_000_000


def run_fits(
    fits: Sequence[Fit], n_jobs: int | None = None, scheduler: str | None = None
) -> dict[str, Outcome | Failure]:
    """The outcome of each fit, by its key."""
    checkpoints = Checkpoints()
    distinct = {fit.key: fit for fit in fits}
    outcomes: dict[str, Outcome | Failure] = {
        key: saved for key in distinct if (saved := checkpoints.load(key))
    }
    if outcomes:
        logger.info(f"Resuming: {len(outcomes):,} of {len(distinct):,} fits are done already.")
    waiting = [fit for key, fit in distinct.items() if key not in outcomes]

    if scheduler:
        queues = [(waiting, -1)]
    else:
        is_small = sum(fit.fold.characters for fit in waiting) < _WORTH_WORKERS_CHARACTERS
        neural = [fit for fit in waiting if fit.parts.is_neural]
        others = [fit for fit in waiting if not fit.parts.is_neural]
        # One neural fit fills every core, or the GPU.
        queues = [(others, n_jobs or (1 if is_small else -1)), (neural, 1)]
    progress = tqdm(
        total=len(distinct), initial=len(outcomes), unit="fit", leave=False, disable=None
    )
    with progress, joblib_on(scheduler):
        for queue, workers in queues:
            for wave in _waves(queue, effective_n_jobs(workers)):
                for key, outcome in _run_wave(wave, workers):
                    outcomes[key] = outcome
                    if isinstance(outcome, Outcome):
                        checkpoints.save(key, outcome)
                    progress.update()
    checkpoints.remove(distinct)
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
        if group[0].parts.steps is not None:
            feature_sets += 1
            characters += group[0].fold.characters
        if feature_sets >= workers and characters >= _WAVE_CHARACTERS:
            yield wave
            wave, feature_sets, characters = [], 0, 0
    if wave:
        yield wave


def _run_wave(wave: list[Fit], n_jobs: int) -> Iterator[tuple[str, Outcome | Failure]]:
    """Compute each feature set once, then fit all the classifiers."""
    firsts = {fit.features_key: fit for fit in wave if fit.parts.steps is not None}
    calls = {key: (fit.parts.steps, *fit.inputs()) for key, fit in firsts.items()}
    computed = dict(call_each(compute_features, calls, n_jobs))

    calls, costs = {}, {}
    for fit in wave:
        training, labels, testing = fit.inputs()
        features = computed.get(fit.features_key, Features(training, testing))
        if isinstance(features, Failure):
            yield fit.key, features
        else:
            calls[fit.key] = (fit.parts.classifier, features.training, labels, features.testing)
            costs[fit.key] = features.costs
    for key, outcome in call_each(fit_and_test, calls, n_jobs):
        if isinstance(outcome, Outcome):
            outcome = outcome._replace(features=costs[key])
        yield key, outcome
