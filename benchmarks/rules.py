"""The rule-based classifier: coverage, accuracy and speed on positive and negative test rows.

python -m benchmarks.rules CORPORA
"""

import argparse
import time
from collections.abc import Callable

import numpy as np
from sklearn.metrics import f1_score

from arabsent.classifiers.rules import RuleBasedClassifier
from arabsent.features.lexicon import LexiconVectorizer
from arabsent.lexicon import Lexicon
from arabsent.metrics.display import format_table
from arabsent.word_lists import cell_items
from benchmarks.corpora import train_and_test

CORPORA = ("oclar", "ajgt", "saudi_banks", "arsentd_lev", "astd", "arsas", "arsarcasm_v2", "tunizi")
REPEATS = 5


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


def speed(work: Callable[[list[str]], object], texts: list[str]) -> str:
    """Texts a second of processor time, as a median. No word is remembered between calls."""
    seconds = []
    for _ in range(REPEATS):
        start = time.process_time()
        work(texts)
        seconds.append(time.process_time() - start)
    return f"{len(texts) / np.median(seconds):,.0f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", help="the folder of prepared corpora")
    folder = parser.parse_args().corpora
    rules, vectorizer = RuleBasedClassifier(), LexiconVectorizer()
    table = [["corpus", "rows", "coverage", "macro-F1", "coverage*", "macro-F1*",
              "predict/s", "analyze/s", "transform/s"]]  # fmt: skip
    for name in CORPORA:
        test = train_and_test(folder, name)[1].query("label in ('positive', 'negative')")
        texts, labels = test.text.tolist(), test.label.to_numpy()
        table.append(
            [name, f"{len(texts):,}"]
            + quality(rules, texts, labels)
            + quality(without_entries_from(name), texts, labels)
            + [speed(work, texts) for work in (rules.predict, rules.analyze, vectorizer.transform)]
        )
    print(format_table(table))
    print("* without the entries whose source names the corpus")


if __name__ == "__main__":
    main()
