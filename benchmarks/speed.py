"""Scoring and fitting speed, beside the peers, in one run.

    python -m benchmarks.speed CORPORA

No text is scored twice by a model, and none is a whole training text: see `fresh_texts`.
"""

import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import Any

import pandas as pd

import arabsent
from benchmarks.corpora import train_and_test
from benchmarks.fresh_texts import FreshTexts
from benchmarks.peers import FastText, expert, stock
from benchmarks.tables import markdown

ROUNDS = 3
_SLOW_PEER_TEXTS = 30_000


def seconds(work: Callable[..., Any], *arguments: Any) -> float:
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def processor_seconds(work: Callable[..., Any], *arguments: Any) -> float:
    """Processor time, which neither a second core nor other work on the machine changes much."""
    start = time.process_time()
    work(*arguments)
    return time.process_time() - start


def scoring(models: dict[str, Any], fresh: FreshTexts, count: int) -> dict[str, float]:
    """Texts a second: the median of rounds in which the models take turns on new texts."""
    rates: dict[str, list[float]] = {name: [] for name in models}
    for round_ in range(ROUNDS):
        texts = fresh.take(count)
        for name, model in models.items():
            if name in ("stock", "arabsent"):
                rates[name].append(count / processor_seconds(model.predict, texts))
            elif not round_:
                some = texts[:_SLOW_PEER_TEXTS]
                rates[name].append(len(some) / processor_seconds(model.predict, some))
    return {name: median(measured) for name, measured in rates.items()}


def one_at_a_time(model: Any, texts: list[str]) -> float:
    return 1 / median(seconds(model.predict, [text]) for text in texts)


def main(folder: Path) -> None:
    train, _ = train_and_test(folder, "arsas")
    few = train.sample(300, random_state=0)
    first_fit = seconds(arabsent.ArabicClassifier().fit, few.text, few.label)
    models = {"arabsent": arabsent.ArabicClassifier(), "stock": stock()}
    models |= {"fastText": FastText(), "expert": expert()}
    fits = {
        f"{len(rows):,} rows": {
            name: seconds(model.fit, rows.text, rows.label) for name, model in models.items()
        }
        for rows in (few, train)
    }
    print(f"Seconds to fit on arsas\n\n{markdown(pd.DataFrame(fits).T, 2)}\n")
    print(f"The first fit in a process, which reads the knowledge: {first_fit:.2f} s\n")

    models["arabsent"] = arabsent.load("sentiment").set_params(n_jobs=1)  # As the peers score.
    tweets = FreshTexts(folder, "tweets")
    scoring(models, tweets, 100)  # Compiled code loads on its first call.
    rates = {
        "30,000 tweets": scoring(models, tweets, 30_000),
        "300,000 tweets": scoring(models, tweets, 300_000),
        "30,000 Arabizi posts": scoring(models, FreshTexts(folder, "arabizi"), 30_000),
        "5,000 long reviews": scoring(models, FreshTexts(folder, "reviews"), 5_000),
    }
    singles = tweets.take(1000)
    rates["one tweet a call"] = {name: one_at_a_time(m, singles) for name, m in models.items()}
    table = pd.DataFrame(rates).T
    table["times stock"] = (table.arabsent / table.stock).map("{:.1f}".format)
    print(f"Texts a second, on one thread\n\n{markdown(table, 0)}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
