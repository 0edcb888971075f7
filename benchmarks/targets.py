"""Opinions on a target: their accuracy, and whether a report's complaints are the labellers'.

python -m benchmarks.targets CORPORA WITHOUT_HOTELS WITHOUT_AMAZON [--split train]

The two folders are builds of the recipe that each left one of the corpora out.
"""

import argparse
from collections import Counter
from typing import Any

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression

import arabsent
from arabsent.lexicon.matching import shipped_lexicon
from arabsent.lexicon.opinions import labels_of
from arabsent.metrics.display import format_table
from arabsent.model.classifier import ready_model
from arabsent.targets.aspects import target_scores
from arabsent.targets.feelings import WEIGHTS, Feeler, Feelings
from arabsent.text.normalizing import normalize
from arabsent.text.particles import strip_article
from pretrained.recipe.corpora import read

REPORTED = ("absa_hotels", "aaste_amazon_eg")
LABELLED = (*REPORTED, "haad", "at_odtsa")


def opinions(folder: str, name: str, split: str) -> pd.DataFrame:
    """A row for each marked opinion. One with no stated target has an empty one."""
    rows = read(folder, name).query("split == @split")
    return rows.assign(target=rows.target.replace("NULL", ""))


def feelings_of(rows: pd.DataFrame, feeler: Feeler) -> Feelings:
    return Feelings.of(shipped_lexicon().read(rows.text.tolist()), feeler)


def examples(rows: pd.DataFrame, feeler: Feeler) -> tuple[np.ndarray, np.ndarray]:
    """The signs around each stated target that is praised or blamed, and whether it is praised."""
    rows = rows.query("target != '' and label in ('positive', 'negative')")
    feelings, targets = feelings_of(rows, feeler), rows.target.tolist()
    clauses = target_scores(feelings, targets, np.ones(len(feelings.clauses)))
    signs = [target_scores(feelings, targets, sign) for sign in feelings.signs().T]
    return np.column_stack(signs) / np.maximum(clauses, 1)[:, None], rows.label == "positive"


def fit(parts: list[tuple[np.ndarray, np.ndarray]]) -> np.ndarray:
    signs, is_praise = map(np.concatenate, zip(*parts, strict=True))
    return LogisticRegression(fit_intercept=False).fit(signs, is_praise).coef_[0]


def polarity(folder: str, models: dict[str, Any], split: str) -> None:
    """Accuracy with the shipped weights, and with weights that never saw the corpus."""
    table = [["corpus", "rows", "whole text", "shipped", "left out", "mixed: whole", "mixed: ours"]]
    for name, model in models.items():
        rows, feeler = opinions(folder, name, split), Feeler.load(model)
        feelings, targets = feelings_of(rows, feeler), rows.target.tolist()
        others = (opinions(folder, other, "train") for other in LABELLED if other != name)
        weights = fit([examples(other, feeler) for other in others])
        print(f"Without {name}:", dict(zip(WEIGHTS, weights.round(2).tolist(), strict=True)))
        whole, shipped, left_out = (
            np.asarray(labels) == rows.label.to_numpy()
            for labels in (
                labels_of(feeler.ask(rows.text.tolist(), None)[0]),
                arabsent.judge_targets(rows.text, targets, model),
                labels_of(target_scores(feelings, targets, feelings.scores(weights))),
            )
        )
        kinds = rows.groupby("text").label.transform(lambda own: {"positive", "negative"} <= {*own})
        mixed = kinds.to_numpy(bool)
        figures = (whole, shipped, left_out, whole[mixed], left_out[mixed])
        table.append([name, f"{len(rows):,}", *(f"{100 * right.mean():.1f}" for right in figures)])
    print(format_table(table))


def bare(phrase: str) -> str:
    """Normalised words without articles, between spaces."""
    return f" {' '.join(map(strip_article, normalize([phrase])[0].split()))} "


def complaints(folder: str, models: dict[str, Any], split: str) -> None:
    """Do the largest complaints name the commonest blamed targets, and do their quotes hold one?"""
    table = [["corpus", "texts", "of the ten largest", "quotes", "marked negative"]]
    for name, model in models.items():
        rows = opinions(folder, name, split)
        blamed = rows.query("label == 'negative' and target != ''")
        commonest = [target for target, _ in Counter(map(bare, blamed.target)).most_common(20)]
        texts = arabsent.Table({"text": rows.text.unique().tolist()})
        largest = arabsent.build_report(texts, models={"sentiment": model}).tables["complaints"][
            :10
        ]
        named = sum(any(t in bare(row["subject"] or "") for t in commonest) for row in largest)
        marks = blamed.assign(opinion=blamed.get("opinion", blamed.target))
        holds = [
            any(
                quote in mark.text and (mark.target.strip() in quote or mark.opinion in quote)
                for mark in marks.itertuples()
            )
            for row in largest
            for quote in row["quotes"]
        ]
        table.append(
            [name, f"{len(texts):,}", str(named), str(len(holds)), f"{np.mean(holds):.0%}"]
        )
    print(format_table(table))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", help="the folder of prepared corpora")
    parser.add_argument("builds", nargs=len(REPORTED), help="a build without each corpus")
    parser.add_argument("--split", default="test", choices=["train", "test"])
    arguments = parser.parse_args()
    pairs = zip(REPORTED, arguments.builds, strict=True)
    models = {name: ready_model("sentiment", build) for name, build in pairs}
    polarity(arguments.corpora, models, arguments.split)
    complaints(arguments.corpora, models, arguments.split)


if __name__ == "__main__":
    main()
