"""The ready models on text from sources that they never saw, and on our own test sets.

    python -m benchmarks.unseen CORPORA WORK [train]

WORK is what `benchmarks.leave_out` wrote. With `train`, it scores the rows that may be tuned on.
"""

import csv
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import f1_score

import arabsent
from arabsent.asking import LoadedModel
from arabsent.metrics.probabilities import expected_calibration_error
from arabsent.model.classifier import ready_model
from arabsent.text.duplicates import checksums
from benchmarks.leave_out import build_without
from benchmarks.tables import markdown
from pretrained.recipe.corpora import FROZEN, read
from pretrained.recipe.public import labels_for

CORPORA = {
    "hate": [
        ("lhsab", "osact4", "osact5", "mpold"),
        ("thsab", "omcd", "darija_offensive", "dzdc12"),
    ],
    "sentiment": [
        ("arsarcasm_v2", "astd", "arsas", "arsentd_lev", "saudi_banks", "marsa", "company_reviews")
    ],
    "dialect": [("aoc", "dart", "naous_dialogues")],
}
POLES = ["negative", "positive"]
Rows = Callable[[str], pd.DataFrame]


def rows_of(folder: Path, split: str, name: str) -> pd.DataFrame:
    """Where a corpus has no frozen split, the suite's hash rule sets a fifth aside."""
    rows = read(folder, name)
    by_hash = checksums(rows.text) % 5 == 0
    return rows[(rows.split == "test" if name in FROZEN else by_hash) == (split == "test")]


def macro_f1(truth: Any, labels: Any) -> float:
    """Over the classes that the rows have."""
    return 100 * f1_score(truth, labels, labels=np.unique(truth), average="macro")


def polarity(model: Any, rows: pd.DataFrame) -> float:
    """Macro-F1 on the positive and negative rows, asking only which of the two is likelier."""
    rows = rows[rows.label.isin(POLES)]
    negative, _, positive = model.predict_proba(rows.text).T
    return macro_f1(rows.label == "positive", positive > negative)


def scores(task: str, name: str, model: Any, rows: pd.DataFrame) -> dict[str, float]:
    truth = rows.label if task == "sentiment" else labels_for(task, name, rows)
    rows = rows.assign(label=truth).dropna(subset="label")
    if task == "sentiment":
        rows = rows[rows.label.isin(model.classes_)]
    labels, probabilities = model.predict(rows.text), model.predict_proba(rows.text)
    if task == "hate":
        return {"macro-F1": macro_f1(rows.label == "normal", labels == "normal")}
    confidence = probabilities[np.arange(len(rows)), model.classes_.searchsorted(labels)]
    result = {
        "macro-F1": macro_f1(rows.label, labels),
        "calibration error, %": 100 * expected_calibration_error(confidence, rows.label == labels),
    }
    if task == "sentiment":
        is_opposite = np.isin(labels, POLES) & (labels != rows.label)
        result["opposite polarity, %"] = 100 * is_opposite[rows.label.isin(POLES)].mean()
        result["positive against negative"] = polarity(model, rows)
    return result


def as_shipped(rows: Rows) -> dict[str, float]:
    """On test rows of corpora whose training rows the shipped models did see."""
    hate, sentiment = arabsent.load("hate"), arabsent.load("sentiment")
    threats = rows("dangerous").query("label == 'dangerous'").text
    result = {"threats of dangerous flagged, %": 100 * np.mean(hate.predict(threats) != "normal")}
    for name in ("company_reviews", "omcca", "oclar", "aaste_amazon_eg", "absa_hotels"):
        flagged = hate.predict(rows(name).text.unique()) != "normal"
        result[f"reviews of {name} flagged, %"] = 100 * flagged.mean()
    rated = rows("company_reviews").query("label != 'neutral'").text
    return result | {
        "clearly rated company_reviews called neutral, %": 100
        * np.mean(sentiment.predict(rated) == "neutral"),
        "lebanese_arabizi, positive against negative": polarity(
            sentiment, rows("lebanese_arabizi")
        ),
    }


def own_set(name: str) -> pd.DataFrame:
    path = Path(__file__).parent / f"data/{name}.tsv"
    return pd.read_csv(path, sep="\t", quoting=csv.QUOTE_NONE, keep_default_na=False)


def reading() -> pd.DataFrame:
    """The share right of each kind of sentence. A threat may be `offensive` or `hate`."""
    rows = own_set("reading")
    for task, texts in rows.text.groupby(rows.task):
        rows.loc[texts.index, "answer"] = arabsent.load(task).predict(texts)
    exact = rows.answer == rows.label
    either = exact | (rows[["answer", "label"]].isin(["offensive", "hate"]).all(axis=1))
    is_right = either.where(rows.kind.str.contains("threat"), exact)
    table = (100 * is_right.groupby(rows.kind, sort=False).mean()).to_frame("right, %")
    table.loc["mean"] = table.mean()
    return table


def own_sets() -> dict[str, float]:
    """The shipped models on the other model-labelled sentences in `benchmarks/data`."""
    fairness, foreign = own_set("fairness"), own_set("foreign")
    labels = pd.Series(arabsent.load("hate").predict(fairness.text))
    is_hate, is_complaint = fairness.label == "hate", fairness.group == "none"
    is_western = foreign.language.isin(["english", "french"])
    judged = LoadedModel("sentiment").ask(foreign.text.tolist()).judged
    shares = {
        "harmless mentions flagged": (labels != "normal")[~is_hate & ~is_complaint],
        "product complaints flagged": (labels != "normal")[is_complaint],
        "hateful sentences flagged": (labels != "normal")[is_hate],
        "hateful sentences labelled hate": (labels == "hate")[is_hate],
        "other languages given the dialect other": arabsent.load("dialect").predict(foreign.text)
        == "other",
        "English and French given a sentiment": judged[is_western],
        "other languages given a sentiment": judged[~is_western],
    }
    arabizi = polarity(arabsent.load("sentiment"), own_set("arabizi_sentiment"))
    return {f"{name}, %": 100 * share.mean() for name, share in shares.items()} | {
        "Arabizi, positive against negative": arabizi
    }


def main(folder: Path, work: Path, split: str = "test") -> None:
    rows = partial(rows_of, folder, split)
    for task, groups in CORPORA.items():
        for names in groups:
            models = {name: ready_model(task, build_without(work, name)) for name in names}
            table = pd.DataFrame({n: scores(task, n, m, rows(n)) for n, m in models.items()}).T
            table.loc["mean"] = table.mean()
            print(f"{task}\n\n{markdown(table)}\n")
    if split == "test":
        figures = pd.Series(as_shipped(rows) | own_sets(), name="shipped models")
        print(f"{markdown(figures.to_frame())}\n\n{markdown(reading())}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), *sys.argv[3:])
