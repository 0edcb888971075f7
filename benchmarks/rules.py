"""The word-list estimators: coverage and accuracy, and their speed and that of `aspects`.

python -m benchmarks.rules CORPORA
"""

import argparse
import io
import time
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import f1_score

from arabsent import Table, load, write_aspects
from arabsent.classifiers.rules import RuleBasedClassifier
from arabsent.features.lexicon import LexiconVectorizer
from arabsent.lexicon import Lexicon
from arabsent.metrics.display import format_table
from arabsent.text.arabizi.tables import shipped_tables
from arabsent.word_lists import cell_items
from benchmarks.corpora import train_and_test
from benchmarks.peers import stock
from pretrained.recipe.corpora import read

CORPORA = ("oclar", "ajgt", "saudi_banks", "arsentd_lev", "astd", "arsas", "arsarcasm_v2", "tunizi")
TIMED = ("arsas", "saudi_banks", "company_reviews", "tunizi")
REPEATS = 3


def quality(rules: RuleBasedClassifier, texts: list[str], labels: np.ndarray) -> list[str]:
    """Coverage, and macro-F1 on the rows covered."""
    predicted = rules.predict(texts)
    covered = predicted != "neutral"
    f1 = f1_score(labels[covered], predicted[covered], average="macro")
    return [f"{100 * covered.mean():.1f}", f"{100 * f1:.1f}"]


def without_entries_from(corpus: str) -> RuleBasedClassifier:
    """The classifier without the entries that were added after reading this corpus."""
    rules = RuleBasedClassifier()
    lexicon = rules.get_lexicon()
    tables = {
        name: [row for row in rows if corpus not in cell_items(row["source"])]
        for name, rows in lexicon.tables.items()
    }
    rules.lexicon_ = Lexicon.from_tables(tables, lexicon.own)
    return rules


def seconds(work: Callable[[list[str]], object], texts: list[str]) -> float:
    """The least time of a few calls. No word is remembered between them."""
    times = []
    for _ in range(REPEATS):
        shipped_tables().converted_alone.clear()
        start = time.perf_counter()
        work(texts)
        times.append(time.perf_counter() - start)
    return min(times)


def speeds(folder: str) -> str:
    """Each way's speed as a multiple of stock's, on every text of some corpora."""
    rules, vectorizer, model = RuleBasedClassifier(), LexiconVectorizer(), load("sentiment")

    def aspects(model: object) -> Callable[[list[str]], object]:
        return lambda texts: write_aspects(
            Table({"text": texts}), io.BytesIO(), model=model, format="csv"
        )

    table = [["corpus", "stock/s", "predict", "transform", "analyze", "aspects", "by rules"]]
    for name in TIMED:
        rows = read(folder, name)
        texts, peer = rows.text.tolist(), stock().fit(rows.text[:5000], rows.label[:5000])

        def label_file(texts: list[str], peer: Any = peer) -> None:
            pd.DataFrame({"text": texts, "label": peer.predict(texts)}).to_csv(io.BytesIO())

        alone, to_file = seconds(peer.predict, texts), seconds(label_file, texts)
        in_memory = (rules.predict, vectorizer.transform, rules.analyze)
        ratios = [alone / seconds(work, texts) for work in in_memory]
        ratios += [to_file / seconds(work, texts) for work in (aspects(model), aspects(None))]
        table.append([name, f"{len(texts) / alone:,.0f}", *(f"{ratio:.2f}" for ratio in ratios)])
    return format_table(table)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", help="the folder of prepared corpora")
    folder = parser.parse_args().corpora
    rules = RuleBasedClassifier()
    table = [["corpus", "rows", "coverage", "macro-F1", "coverage*", "macro-F1*"]]
    for name in CORPORA:
        test = train_and_test(folder, name)[1].query("label in ('positive', 'negative')")
        texts, labels = test.text.tolist(), test.label.to_numpy()
        table.append(
            [name, f"{len(texts):,}"]
            + quality(rules, texts, labels)
            + quality(without_entries_from(name), texts, labels)
        )
    print(format_table(table))
    print("* without the entries whose source names the corpus")
    warnings.simplefilter("ignore")  # Not all these texts are about a business.
    print(speeds(folder))


if __name__ == "__main__":
    main()
