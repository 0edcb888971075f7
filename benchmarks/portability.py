"""Check that saved pipelines predict the same under another scikit-learn version.

Usage: python -m benchmarks.portability save CORPORA FOLDER    (in one environment)
       python -m benchmarks.portability check CORPORA FOLDER   (in another)
"""

import argparse
from pathlib import Path

import numpy as np
import sklearn

import arabsent
from arabsent.pipelines import names
from arabsent.pipelines.building import build_pipeline
from benchmarks.corpora import train_and_test

CLASSIFIERS = ("default", "majority", *names.CLASSIFIERS, "hard-all", "soft-all")


def save(texts: list[str], labels: np.ndarray, unseen: list[str], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    tasks = {"three": labels, "two": np.where(labels == "normal", "normal", "other")}
    for task, features in (("three", "tfidf:1"), ("two", "bow:1+fasttext")):
        steps = build_pipeline("lr", features, preprocess="stopwords+light-stem")[:-1]
        matrix = steps.fit_transform(texts)
        for name in CLASSIFIERS:
            if name in names.TEXT_CLASSIFIERS:
                pipeline = build_pipeline(name).fit(texts, tasks[task])
            else:
                pipeline = build_pipeline(name, imbalance="smote" if task == "two" else None)
                pipeline.steps = [*steps.steps, ("last", pipeline[-1].fit(matrix, tasks[task]))]
            path = folder / f"{name}-{task}.arabsent"
            arabsent.save(pipeline, path, allow_training_rows=True)
            np.savez(
                path.with_suffix(".npz"),
                labels=pipeline.predict(unseen).astype(str),
                probabilities=pipeline.predict_proba(unseen),
                version=sklearn.__version__,
            )


def check(unseen: list[str], folder: Path) -> None:
    paths, changed, largest = sorted(folder.glob("*.arabsent")), 0, 0.0
    for path in paths:
        model, expected = arabsent.load(path), np.load(path.with_suffix(".npz"))
        changed += int((model.predict(unseen) != expected["labels"]).sum())
        largest = max(largest, abs(model.predict_proba(unseen) - expected["probabilities"]).max())
    print(
        f"{len(paths)} models saved under {expected['version']}, loaded under "
        f"{sklearn.__version__}, {len(unseen)} texts each: {changed} labels changed, "
        f"largest change of a probability {largest:.0e}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=["save", "check"])
    parser.add_argument("corpora", type=Path)
    parser.add_argument("folder", type=Path)
    arguments = parser.parse_args()
    rows = train_and_test(arguments.corpora, "lhsab")[0].sample(1100, random_state=0)
    texts, labels = rows.text.tolist(), np.array(rows.label.tolist())
    if arguments.action == "save":
        save(texts[:600], labels[:600], texts[600:], arguments.folder)
    else:
        check(texts[600:], arguments.folder)


if __name__ == "__main__":
    main()
