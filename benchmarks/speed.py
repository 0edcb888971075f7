"""Scoring and fitting speed, beside the peers, in one run.

    python -m benchmarks.speed CORPORA

No text is scored twice by a model, and none is a whole training text: see `fresh_texts`.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from itertools import product
from pathlib import Path
from statistics import median
from typing import Any

import joblib
import pandas as pd

import arabsent
from arabsent.archive import SHIPPED_MODELS
from arabsent.asking import LoadedModel, ask_all
from arabsent.compiled import thread_limit
from benchmarks.corpora import train_and_test
from benchmarks.fresh_texts import FreshTexts
from benchmarks.peers import STOCK_SCRIPT, FastText, expert, stock
from benchmarks.tables import markdown

Work = Callable[[list[str]], Any]

ROUNDS = 3
_SLOW_PEERS = ("fastText", "expert")  # They get a tenth of the texts.


def seconds(work: Callable[..., Any], *arguments: Any) -> float:
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def in_turns(works: dict[str, Work], fresh: FreshTexts, count: int) -> dict[str, float]:
    """Texts a second: the median of rounds in which each piece of work takes the same new texts."""
    rates: dict[str, list[float]] = {name: [] for name in works}
    for _ in range(ROUNDS):
        texts = fresh.take(count)
        for name, work in works.items():
            some = texts[: count // 10] if name in _SLOW_PEERS else texts
            rates[name].append(len(some) / seconds(work, some))
    return {name: median(measured) for name, measured in rates.items()}


def one_at_a_time(works: dict[str, Work], fresh: FreshTexts) -> dict[str, float]:
    texts = fresh.take(1000)
    return {n: 1 / median(seconds(work, [text]) for text in texts) for n, work in works.items()}


def on_threads(work: Work, threads: int) -> Work:
    def limited(texts: list[str]) -> Any:
        if hasattr(work, "__self__"):  # A model's own setting adds nothing to a call's time.
            work.__self__.n_jobs = threads
            return work(texts)
        with thread_limit(threads):
            return work(texts)

    return limited


def whole_processes(texts: list[str], stock_model: Any) -> pd.DataFrame:
    """Seconds for `predict` and for its baseline, on one core and on two. Linux only."""
    lines = {
        "`predict --text`": ["-m", "arabsent", "predict", "--text", texts[0]],
        "*importing `sklearn.linear_model`*": ["-c", "import sklearn.linear_model"],
        "`predict`, CSV to CSV": ["-m", "arabsent", "predict", "in.csv", "-o", "out.csv"],
        "*pandas around stock*": ["-c", STOCK_SCRIPT],
    }
    cores, times = sorted(os.sched_getaffinity(0)), defaultdict(list)
    with tempfile.TemporaryDirectory() as folder:
        pd.DataFrame({"text": texts}).to_csv(Path(folder, "in.csv"), index_label="id")
        joblib.dump(stock_model, Path(folder, "stock.joblib"))
        run = partial(subprocess.run, cwd=folder, check=True, capture_output=True)
        for _, count, (name, line) in product(range(ROUNDS), (1, 2), lines.items()):
            if "pandas" in name and times[name, count]:
                continue  # It is too slow to repeat.
            os.sched_setaffinity(0, cores[:count])
            times[name, count].append(seconds(run, [sys.executable, *line]))
    os.sched_setaffinity(0, cores)
    by_cores = {"One core": 1, "Two cores": 2}
    return pd.DataFrame(
        {title: {name: median(times[name, n]) for name in lines} for title, n in by_cores.items()}
    )


def main(folder: Path) -> None:
    train, _ = train_and_test(folder, "arsas")
    few = train.sample(300, random_state=0)
    first_fit = seconds(arabsent.ArabicClassifier().fit, few.text, few.label)
    peers = {"stock": stock(), "fastText": FastText(), "expert": expert()}
    trained, ready = arabsent.ArabicClassifier(), arabsent.load("sentiment")
    fits = {
        f"{len(rows):,} rows": {
            name: seconds(model.fit, rows.text, rows.label)
            for name, model in ({"arabsent": trained} | peers).items()
        }
        for rows in (few, train)
    }
    print(f"Seconds to fit on arsas\n\n{markdown(pd.DataFrame(fits).T, 2)}\n")
    print(f"The first fit in a process, which reads the knowledge: {first_fit:.2f} s\n")

    ours = {
        "a trained model": trained.predict,
        "the ready `sentiment`": ready.predict,
        "all three ready models": partial(ask_all, list(map(LoadedModel, SHIPPED_MODELS))),
        "`explain`, trained": trained.explain,
        "`explain`, ready": ready.explain,
    }
    works = {
        f"{name}, {threads}": on_threads(work, count)
        for name, work in ours.items()
        for threads, count in (("one thread", 1), ("two threads", 2))
    } | {name: model.predict for name, model in peers.items()}
    tweets = FreshTexts(folder, "tweets")
    in_turns(works, tweets, 100)  # Compiled code loads on its first call.
    rates = {
        "100,000 tweets": in_turns(works, tweets, 100_000),
        "30,000 Arabizi posts": in_turns(works, FreshTexts(folder, "arabizi"), 30_000),
        "1,000 long reviews": in_turns(works, FreshTexts(folder, "reviews"), 1000),
        "One tweet a call": one_at_a_time(works, tweets),
    }
    print(f"Texts a second\n\n{markdown(pd.DataFrame(rates), 0)}\n", flush=True)
    times = whole_processes(tweets.take(1_000_000), peers["stock"])
    print(f"Seconds for a whole process\n\n{markdown(times, 2)}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
