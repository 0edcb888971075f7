"""The ready models on text from sources that they never saw, and on our own test sets.

    python -m benchmarks.unseen CORPORA WORK

WORK is what `benchmarks.leave_out` wrote.
"""

import csv
import sys
import zlib
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import accuracy_score, f1_score

import arabsent
from arabsent.metrics.probabilities import expected_calibration_error
from arabsent.text.duplicates import duplicate_key
from benchmarks.corpora import read
from benchmarks.leave_out import DIALECT, LEVANTINE, OFFENCE, SENTIMENT
from benchmarks.tables import markdown
from pretrained.recipe.corpora import labels_for


def scores(truth: Any, labels: Any) -> dict[str, float]:
    """Macro-F1 is over the classes that the rows have."""
    macro_f1 = f1_score(truth, labels, labels=np.unique(truth), average="macro")
    return {"accuracy": 100 * accuracy_score(truth, labels), "macro-F1": 100 * macro_f1}


def polarity(model: Any, rows: pd.DataFrame) -> dict[str, float]:
    """On the positive and negative rows: which of the two is likelier?"""
    rows = rows[rows.label != "neutral"]
    negative, _, positive = model.predict_proba(rows.text).T
    return scores(rows.label == "positive", positive > negative)


def sentiment(folder: Path, work: Path, split: str) -> pd.DataFrame:
    results = {}
    for group in (*zip(SENTIMENT), LEVANTINE):
        name = "+".join(group)
        model = arabsent.load(work / name / "sentiment.arabsent")
        rows = pd.concat(read(folder, corpus) for corpus in group)
        rows = rows[rows.split == split]
        results[name] = polarity(model, rows)
        if len(group) == 1 and rows.label.nunique() == 3:
            results[name]["three classes, macro-F1"] = scores(rows.label, model.predict(rows.text))[
                "macro-F1"
            ]
    return pd.DataFrame(results).T


def offence(folder: Path, work: Path, split: str) -> pd.DataFrame:
    results = {}
    for name in OFFENCE:
        model = arabsent.load(work / name / "hate.arabsent")
        rows = read(folder, name)
        rows = rows[rows.split == split]
        is_normal = labels_for("hate", name, rows) == "normal"
        results[name] = scores(is_normal, model.predict(rows.text) == "normal")
    return pd.DataFrame(results).T


def dialect(folder: Path, work: Path, split: str) -> pd.DataFrame:
    """These corpora have no frozen split, so the suite's hash rule sets a fifth aside."""
    results = {}
    for name in DIALECT:
        model = arabsent.load(work / name / "dialect.arabsent")
        rows = read(folder, name)
        is_test = rows.text.map(lambda text: zlib.crc32(duplicate_key(text).encode()) % 5 == 0)
        rows = rows[is_test == (split == "test")]
        truth, labels = labels_for("dialect", name, rows), model.predict(rows.text)
        confidence = model.predict_proba(rows.text).max(axis=1)
        results[name] = scores(truth, labels)
        results[name]["ECE, %"] = 100 * expected_calibration_error(confidence, truth == labels)
    table = pd.DataFrame(results).T
    table.loc["mean"] = table.mean()
    return table


def own_sets() -> dict[str, float]:
    """The shipped models on the model-labelled sentences in `benchmarks/data`."""
    fairness, arabizi, foreign = (
        pd.read_csv(Path(__file__).parent / f"data/{name}.tsv", sep="\t", quoting=csv.QUOTE_NONE)
        for name in ("fairness", "arabizi_sentiment", "foreign")
    )
    labels = pd.Series(arabsent.load("hate").predict(fairness.text))
    is_hate, is_complaint = fairness.label == "hate", fairness.group == "none"
    results = {
        "harmless mentions flagged, %": 100 * (labels != "normal")[~is_hate & ~is_complaint].mean(),
        "product complaints flagged, %": 100 * (labels != "normal")[is_complaint].mean(),
        "hateful sentences flagged, %": 100 * (labels != "normal")[is_hate].mean(),
        "hateful sentences labelled hate, %": 100 * (labels == "hate")[is_hate].mean(),
    }
    converted = arabizi.assign(text=arabsent.ArabiziTransliterator().transform(arabizi.text))
    for name, rows in (("as written", arabizi), ("transliterated first", converted)):
        results[f"Arabizi {name}, macro-F1"] = polarity(arabsent.load("sentiment"), rows)[
            "macro-F1"
        ]
    for name in ("sentiment", "hate", "dialect"):
        confidence = arabsent.load(name).predict_proba(foreign.text).max(axis=1)
        results[f"other languages with {name} confidence over 0.6, %"] = 100 * np.mean(
            confidence > 0.6
        )
    return results


def main(folder: Path, work: Path, split: str = "test") -> None:
    print(f"Positive against negative\n\n{markdown(sentiment(folder, work, split))}\n")
    print(f"Normal against the rest\n\n{markdown(offence(folder, work, split))}\n")
    print(f"Dialect\n\n{markdown(dialect(folder, work, split))}\n")
    if split == "test":
        print(markdown(pd.Series(own_sets(), name="shipped models").to_frame()))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), *sys.argv[3:])
