"""Macro-F1 on the suite's test rows, beside the peers, with all labels and with few.

    python -m benchmarks.accuracy CORPORA WORK [--plot docs/images/learning-curves.svg]

WORK is what `benchmarks.leave_out` wrote, so the knowledge never saw the corpus under test.
"""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import click
import pandas as pd
from sklearn.metrics import f1_score
from sklearn.model_selection import train_test_split

from arabsent import ArabicClassifier
from arabsent.asking import LoadedModel
from arabsent.metrics.probabilities import expected_calibration_error
from benchmarks.corpora import train_and_test
from benchmarks.leave_out import build_without
from benchmarks.peers import FastText, expert, stock
from benchmarks.tables import markdown
from pretrained.recipe.corpora import SUITE

SIZES = (100, 300, 1000)
ALL = 0
# Each model, and the numbers of labels at which it is measured.
MODELS: dict[str, tuple[Callable[[Path], Any], tuple[int, ...]]] = {
    "stock": (lambda _: stock(), (*SIZES, ALL)),
    "fastText": (lambda _: FastText(), (300, ALL)),
    "expert": (lambda _: expert(), (*SIZES, ALL)),
    "no knowledge": (lambda _: ArabicClassifier(knowledge=False), (300, ALL)),
    "arabsent": (lambda knowledge: ArabicClassifier(knowledge=knowledge), (*SIZES, ALL)),
}


def draws(train: pd.DataFrame, size: int) -> list[pd.DataFrame]:
    """All the rows, or three stratified samples of them."""
    if size == ALL:
        return [train]
    return [
        train_test_split(train, train_size=size, stratify=train.label, random_state=seed)[0]
        for seed in range(3)
    ]


def measure(folder: Path, work: Path, corpus: str) -> Iterator[dict[str, Any]]:
    train, test = train_and_test(folder, corpus)
    for name, (make, sizes) in MODELS.items():
        for size, rows in [(n, sample) for n in sizes for sample in draws(train, n)]:
            model = make(build_without(work, corpus)).fit(rows.text, rows.label)
            labels = model.predict(test.text)
            result = {"corpus": corpus, "model": name, "labels": size}
            result["macro_f1"] = 100 * f1_score(test.label, labels, average="macro")
            if corpus == "arsarcasm_v2":
                polar = ["negative", "positive"]
                result["polar_f1"] = 100 * f1_score(
                    test.label, labels, labels=polar, average="macro"
                )
            if isinstance(model, ArabicClassifier):
                answers = LoadedModel(model).ask(list(test.text))
                right, judged = labels == test.label, answers.judged
                result["ece"] = expected_calibration_error(
                    answers.confidence[judged], right[judged]
                )
            yield result


def plot(results: pd.DataFrame, path: Path) -> None:
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    means = results.groupby(["model", "labels"]).macro_f1.mean()
    figure = Figure(figsize=(6.4, 3.4), layout="constrained")
    axes = figure.subplots()
    ticks = [*map("{:,}".format, SIZES), "all (1,400 to 15,000)"]
    for name, colour in (("arabsent", "#0b7a6b"), ("expert", "#b45f06"), ("stock", "#777777")):
        curve = means[name][[*SIZES, ALL]]
        axes.plot(ticks, curve, "o-", color=colour, label=name)
        for tick, value in zip(ticks, curve, strict=True):
            place = {"xytext": (0, 6), "textcoords": "offset points", "ha": "center"}
            axes.annotate(f"{value:.1f}", (tick, value), color=colour, **place)
    axes.set(xlabel="Labelled texts", ylabel="Mean macro-F1, 12 corpora")
    axes.margins(0.1)
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False, loc="lower right")
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "arabsent"}):
        figure.savefig(path, metadata={"Date": None})


@click.command()
@click.argument("folder", type=Path)
@click.argument("work", type=Path)
@click.option("--plot", "picture", type=Path, help="Where to draw the learning curves.")
def main(folder: Path, work: Path, picture: Path | None) -> None:
    results = pd.DataFrame([row for name in SUITE for row in measure(folder, work, name)])
    results.to_csv(work / "accuracy.csv", index=False)
    for value, size, digits in (("macro_f1", ALL, 1), ("macro_f1", 300, 1), ("ece", ALL, 3)):
        rows = results[results.labels == size]
        table = rows.pivot_table(value, "corpus", "model", sort=False).dropna(axis=1)
        table.loc["mean"] = table.mean()
        print(f"{value}, {size or 'all'} labels\n\n{markdown(table, digits)}\n")
    polar = results[results.labels == ALL].pivot_table("polar_f1", "corpus", "model", sort=False)
    print(f"Mean F1 of positive and negative\n\n{markdown(polar.dropna())}")
    if picture:
        plot(results, picture)


if __name__ == "__main__":
    main()
