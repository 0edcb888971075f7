"""Time a grid of 20 pipelines in `benchmark`, and as a plain `cross_validate` loop.

Usage: python -m benchmarks.grid CORPORA [--corpus NAME] [--features NAME ...] [--rows N]
"""

import argparse
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from joblib.externals.loky import get_reusable_executor
from sklearn.model_selection import cross_validate

from arabsent.corpus.loading import load_corpus
from arabsent.corpus.splits import kfold
from arabsent.jobs.benchmark import benchmark, grid_of_pipelines

CLASSIFIERS = ("lr", "linear-svm", "sgd", "nb", "bnb")
FEATURES = ("bow", "tfidf", "chars", "tfidf+chars")
FOLDS = 5


def timed(run: Callable[[], list[float]]) -> tuple[float, list[float]]:
    started = time.perf_counter()
    figures = run()
    seconds = time.perf_counter() - started
    get_reusable_executor().shutdown()  # So that each side pays for starting its own workers.
    return seconds, figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--corpus", default="lhsab")
    parser.add_argument("--features", nargs="+", default=FEATURES)
    parser.add_argument("--rows", type=int, help="Take only the first rows.")
    arguments = parser.parse_args()

    data = load_corpus(arguments.corpus, arguments.corpora).training_rows()
    data = data.take(np.arange(len(data))[: arguments.rows])
    pipelines = grid_of_pipelines(CLASSIFIERS, arguments.features)
    for pipeline in pipelines.values():  # Imports and compiled code load before any clock starts.
        pipeline.fit(data.texts[:60], data.labels[:60])

    def loop(n_jobs: int | None) -> list[float]:
        choices = {"cv": kfold(data.texts, data.labels, FOLDS), "scoring": "f1_macro"}
        return [
            cross_validate(each, data.texts, data.labels, n_jobs=n_jobs, **choices)[
                "test_score"
            ].mean()
            for each in pipelines.values()
        ]

    def ours() -> list[float]:
        results = benchmark([data], pipelines, folds=FOLDS, all_rows=True)
        return [result.scores.macro_f1 for result in results]

    print(f"{len(pipelines)} pipelines, {FOLDS} folds, {len(data):,} rows")
    our_seconds, our_figures = timed(ours)
    print(f"benchmark                  {our_seconds:5.1f} s")
    for n_jobs in (None, -1):
        seconds, figures = timed(lambda n_jobs=n_jobs: loop(n_jobs))
        gap = 100 * np.abs(np.subtract(figures, our_figures)).max()
        print(
            f"cross_validate n_jobs={n_jobs!s:4} {seconds:5.1f} s  {seconds / our_seconds:.1f}x  "
            f"(macro-F1 differs by at most {gap:.2f})"
        )


if __name__ == "__main__":
    main()
