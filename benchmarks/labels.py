"""The default classifier on other kinds of label, its thresholds, and the cost of a fit.

    python -m benchmarks.labels CORPORA WORK [PART]...

WORK has a folder for each corpus, with knowledge that was rebuilt without it.
"""

import resource
import subprocess
import sys
import time
from pathlib import Path

import click
import numpy as np
import pandas as pd
from sklearn.linear_model import RidgeCV
from sklearn.metrics import cohen_kappa_score, f1_score
from sklearn.model_selection import train_test_split
from sklearn.multiclass import OneVsRestClassifier
from sklearn.preprocessing import MultiLabelBinarizer

from arabsent import Aim, ArabicClassifier, ArabsentError, build_pipeline, choose_threshold
from arabsent.asking import LoadedModel
from arabsent.corpus.dataset import Dataset
from arabsent.labels.several import parts_of
from arabsent.metrics.operating import OperatingPoint
from arabsent.metrics.probabilities import expected_calibration_error
from benchmarks.accuracy import ALL, draws
from benchmarks.corpora import WIDER, train_and_test
from benchmarks.leave_out import build_without
from benchmarks.peers import expert
from benchmarks.tables import markdown
from pretrained.recipe.corpora import read

FLAGGED = {
    "osact4": ["OFF"], "osact5": ["OFF"], "mpold": ["Offensive"],
    "lhsab": ["abusive", "hate"], "saudi_banks": ["positive"], "company_reviews": ["negative"],
    "emotional_tone": ["anger"], "marsa": ["negative"],
}  # fmt: skip
MANY_CLASSES = """
import sys, arabsent
from pretrained.recipe.corpora import read
texts = read(sys.argv[1], "arsas").text.sample(5000, random_state=0)
model = arabsent.ArabicClassifier().fit(texts, [f"c{n % 200}" for n in range(5000)])
arabsent.save(model, sys.argv[2])
"""


def macro_f1(true, predicted) -> float:
    return 100 * f1_score(true, predicted, average="macro")


def wider(folder: Path, work: Path, peers: bool) -> None:
    rows = []
    for corpus in WIDER:
        train, test = train_and_test(folder, corpus)
        for size, name in ((ALL, "all labels"), (300, "300 labels")):
            for sample in draws(train, size):
                model = ArabicClassifier(knowledge=build_without(work, corpus)).fit(
                    sample.text, sample.label
                )
                answers = LoadedModel(model).ask(list(test.text))
                labels = np.array(answers.classes)[answers.chosen]
                right = (labels == test.label)[answers.judged]
                error = expected_calibration_error(answers.confidence[answers.judged], right)
                row = {"corpus": corpus, name: macro_f1(test.label, labels)}
                row[f"calibration error, {name}"] = 100 * error
                if peers:
                    peer = expert().fit(sample.text, sample.label).predict(test.text)
                    row[f"expert, {name}"] = macro_f1(test.label, peer)
                rows.append(row)
                if corpus == "arbanking77" and size == ALL:
                    for dialect, part in test.assign(given=labels).groupby("dialect"):
                        print(f"arbanking77, {dialect}: {macro_f1(part.label, part.given):.1f}")
    table = pd.DataFrame(rows).groupby("corpus", sort=False).mean()
    table.loc["mean"] = table.mean()
    print(markdown(table))


def several(folder: Path, work: Path, _peers: bool) -> None:
    train, test = train_and_test(folder, "brighter")
    sets, marks = train.label.map(parts_of), MultiLabelBinarizer()
    peer = expert()
    peer.steps[-1] = ("each", OneVsRestClassifier(peer[-1]))
    peer.fit(train.text, marks.fit_transform(sets))
    ours = ArabicClassifier(knowledge=build_without(work, "brighter")).fit(train.text, sets)
    true = marks.transform(test.label.map(parts_of))
    answers = {
        "one-against-the-rest expert": peer.predict(test.text),
        "arabsent": marks.transform(ours.predict(test.text)),
    }
    figures = {
        name: {f"{a}-F1": 100 * f1_score(true, given, average=a) for a in ("macro", "micro")}
        for name, given in answers.items()
    }
    print(markdown(pd.DataFrame(figures).T))
    error = expected_calibration_error(ours.predict_proba(test.text).ravel(), true.ravel())
    print(f"Calibration error: {100 * error:.1f}")


def ratings(folder: Path, work: Path, _peers: bool) -> None:
    train, test = train_and_test(folder, "omcca")
    stars, true = train.label.astype(int), test.label.astype(int)
    steps = expert()[:-1]
    features = steps.fit_transform(train.text)
    ridge = RidgeCV(alphas=[1, 3], cv=2).fit(features, stars).predict(steps.transform(test.text))
    ours = ArabicClassifier(knowledge=build_without(work, "omcca"), ordered=True).fit(
        train.text, stars
    )
    answers = {
        "ridge regression": (ridge.round().clip(1, 5), ridge.clip(1, 5)),
        "arabsent": (ours.predict(test.text), ours.predict_rating(test.text)),
    }
    figures = {
        name: {
            "mean absolute error": abs(given - true).mean(),
            "weighted kappa": cohen_kappa_score(true, given, weights="quadratic"),
            "root mean squared error, unrounded": np.sqrt(((expected - true) ** 2).mean()),
        }
        for name, (given, expected) in answers.items()
    }
    print(markdown(pd.DataFrame(figures).T, 3))


def categories(folder: Path, work: Path, _peers: bool) -> None:
    train, test = train_and_test(folder, "omcca")
    train, columns = draws(train, 1000)[0], ["text", "category"]
    knowledge = str(build_without(work, "omcca"))
    for name, model, given in (
        ("text alone", build_pipeline(knowledge=knowledge), "text"),
        ("with the category", build_pipeline(categories=columns[1:], knowledge=knowledge), columns),
        ("linear-svm with it", build_pipeline("linear-svm", categories=columns[1:]), columns),
    ):
        labels = model.fit(train[given], train.label).predict(test[given])
        print(f"{name}: {macro_f1(test.label, labels):.1f}")


def thresholds(folder: Path, _work: Path, _peers: bool) -> None:
    print("| corpus | flagged | precision | 95% interval | recall |\n|---|---|---|---|---|")
    for corpus, classes in FLAGGED.items():
        train, test = train_and_test(folder, corpus)
        train, spare = train_test_split(train, test_size=0.3, stratify=train.label, random_state=0)
        model = ArabicClassifier(knowledge="vectors").fit(train.text, train.label)
        rows = Dataset(corpus, list(spare.text), spare.label.to_numpy(str))
        try:
            model, _ = choose_threshold(rows, model, Aim(classes, precision=0.9))
        except ArabsentError as error:
            print(f"| {corpus} | {error} |")
            continue
        flagged = np.isin(model.predict(test.text), classes)
        point = OperatingPoint.of(test.label.isin(classes).to_numpy(), flagged)
        low, high = point.interval("precision")
        print(
            f"| {corpus} | {', '.join(classes)} | {100 * point.precision:.1f} "
            f"| {100 * low:.1f}-{100 * high:.1f} | {100 * point.recall:.1f} |"
        )


def cost(folder: Path, work: Path, _peers: bool) -> None:
    # First, because a child's peak memory starts at its parent's.
    path = work / "many.arabsent"
    subprocess.run([sys.executable, "-c", MANY_CLASSES, folder, path], check=True)
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    print(
        f"200 classes on 5,000 rows: {usage.ru_utime + usage.ru_stime:.0f} s of CPU, "
        f"{megabytes:,.0f} MB of memory, a file of {path.stat().st_size / 1e6:.0f} MB"
    )
    seconds = {}
    for corpus in WIDER:
        rows = read(folder, corpus)
        sample, new = draws(rows[rows.split == "train"], 300)[0], rows.text[-300:]
        seconds[corpus] = {}
        for name, make in (("arabsent", lambda: ArabicClassifier(n_jobs=1)), ("expert", expert)):
            times = []
            for _ in range(5):
                started = time.process_time()
                make().fit(sample.text, sample.label).predict(new)
                times.append(time.process_time() - started)
            seconds[corpus][name] = min(times)
    table = pd.DataFrame(seconds).T
    print(markdown(table.assign(ratio=table.arabsent / table.expert), 2))


PARTS = {part.__name__: part for part in (cost, wider, several, ratings, categories, thresholds)}


@click.command()
@click.argument("folder", type=Path)
@click.argument("work", type=Path)
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
@click.option("--peers/--no-peers", default=True, help="Whether the wider table reruns expert.")
def main(folder: Path, work: Path, parts: tuple[str, ...], peers: bool) -> None:
    for name in parts or PARTS:
        print(f"\n{name}\n", flush=True)
        PARTS[name](folder, work, peers)


if __name__ == "__main__":
    main()
