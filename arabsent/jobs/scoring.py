"""Labelling texts and files with one or more models."""

import os
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import TYPE_CHECKING, Any

import numpy as np

from arabsent import tables
from arabsent.errors import ArabsentError
from arabsent.features.categories import category_columns, with_categories
from arabsent.model.classifier import predict_proba_together
from arabsent.pipelines.persistence import load
from arabsent.tables import AUTOMATIC, FilePath, Reading

if TYPE_CHECKING:  # Arrow would add to the wait for one text, which needs no table.
    from arabsent.tables import Table
    from arabsent.tables.sources import Input
    from arabsent.tables.writing import Output

# Shipped models' names and saved models' paths, or those or loaded models by column name.
Models = FilePath | Iterable[FilePath] | Mapping[str, Any]

DECIMALS = 4


@dataclass
class Summary:
    """How many rows were read, how many had no text to judge, and each model's label counts."""

    rows: int = 0
    without_text: int = 0
    labels: dict[str, Counter[str]] = field(default_factory=dict)

    def add(self, other: "Summary") -> None:
        """Count another's rows too."""
        self.rows += other.rows
        self.without_text += other.without_text
        for name, counts in other.labels.items():
            self.labels.setdefault(name, Counter()).update(counts)

    def __str__(self) -> str:
        lines = [f"Scored {self.rows - self.without_text:,} of {self.rows:,} rows."]
        if self.without_text:
            lines[0] += f" Left empty, with no text to judge: {self.without_text:,}."
        for name, counts in self.labels.items():
            total, common = counts.total(), (+counts).most_common()
            shares = [f"{label} {count:,} ({count / total:.0%})" for label, count in common[:8]]
            if shares:
                lines.append(f"{name}: {', '.join(shares + ['...'] * (len(common) > 8))}")
        return "\n".join(lines)


class Scorer:
    """Gives the columns that `predict` adds for a batch of texts, and counts as it goes.

    Parameters
    ----------
    models : str, path, list of them, or mapping
        As for `score_file`.
    explain : bool
        Whether to add the words that pushed each label.
    """

    def __init__(self, models: Models = "sentiment", explain: bool = False) -> None:
        self.models = {name: _loaded(model) for name, model in named_models(models).items()}
        self.explain = explain
        self.summary = Summary()
        for name, model in self.models.items():
            if not (hasattr(model, "predict") or hasattr(model, "predict_proba")):
                raise ArabsentError(f'The model "{name}" is not a classifier.')
            if explain and not hasattr(_last_step(model), "explain"):
                raise ArabsentError(
                    f'--explain: the model "{name}" cannot name the words behind its labels. '
                    "The shipped models can, and so can any trained with the default classifier."
                )

    def __call__(self, texts: list[str], batch: "Table | None" = None) -> dict[str, Any]:
        """The new columns. `batch` holds the other columns, which some models read."""
        shared = {
            name: model
            for name, model in self.models.items()
            if hasattr(model, "predict_proba") and not category_columns(model)
        }
        answers: list[np.ndarray] = []
        judged = np.zeros(0, bool)
        if texts:
            answers, judged = predict_proba_together(list(shared.values()), texts)
        probabilities = dict(zip(shared, answers, strict=False))

        columns: dict[str, Any] = {}
        counts: dict[str, Counter[str]] = {}
        for name, model in self.models.items():
            rows = with_categories(texts, _categories(name, model, batch))
            classes, chosen, confidence = _decide(model, rows, probabilities.get(name))
            totals = np.bincount(chosen[judged], minlength=len(classes)).tolist()
            counts[name] = Counter(dict(zip(map(str, classes), totals, strict=True)))
            labels = np.array([*classes, None], dtype=object)[np.where(judged, chosen, -1)]
            added: dict[str, Any] = {name: labels}
            added[f"{name}_confidence"] = np.where(judged, confidence, np.nan)
            if self.explain:
                added[f"{name}_explanation"] = _explanations(model, texts, judged)
            if not columns.keys().isdisjoint(added):
                raise ArabsentError(f'The columns of the model "{name}" clash. Rename its file.')
            columns |= added
        self.summary.add(Summary(len(texts), int((~judged).sum()), counts))
        return columns


def score_file(
    path: "Input | Table",
    output: "Output",
    models: Models = "sentiment",
    reading: Reading = AUTOMATIC,
    *,
    explain: bool = False,
    format: str | None = None,
) -> Summary:
    """Write every row and column of a file, with a label and a confidence from each model.

    Parameters
    ----------
    path : path, "-" or Table
    output : path, binary file or None
        A path's extension sets the format. `None` is standard output.
    models : str, path, list of them, or mapping
        Shipped models' names or saved models' paths. A mapping names each model's columns
        itself, and may hold loaded models.
    reading : Reading
    explain : bool
        Whether to add the words that pushed each label.
    format : str, optional
        The format for a stream.

    Returns
    -------
    Summary
    """
    models = named_models(models)
    tables.check_table_output(output, path, *models.values())
    scorer = Scorer(models, explain)
    tables.add_columns(path, output, scorer, reading, format=format)
    return scorer.summary


def named_models(models: Models) -> dict[str, Any]:
    """Each model by the name of its column: `reviews` for `models/reviews.arabsent`."""
    if isinstance(models, Mapping):
        return dict(models)
    named: dict[str, Any] = {}
    for model in dict.fromkeys([models] if isinstance(models, str | os.PathLike) else models):
        name = PurePath(os.fspath(model).removeprefix("hf:")).name.removesuffix(".arabsent")
        named[f"{name}_{len(named) + 1}" if name in named else name or "model"] = model
    return named


def word_pushes(model: Any, texts: list[str], top: int = 5) -> list[list[tuple[str, float]]]:
    """The words that pushed each text's label, and how far; none if the model cannot say."""
    if not texts or not hasattr(_last_step(model), "explain"):
        return [[] for _ in texts]
    if len(getattr(model, "steps", ())) > 1:
        texts = model[:-1].transform(texts)
    return _last_step(model).explain(texts, top=top)


def _loaded(model: Any) -> Any:
    if isinstance(model, str | os.PathLike):
        model = load(model)
    # Out of its Pipeline, a default classifier can share the normalising with other models.
    return _last_step(model) if len(getattr(model, "steps", ())) == 1 else model


def _decide(
    model: Any, rows: Any, probabilities: np.ndarray | None
) -> tuple[list[Any], np.ndarray, np.ndarray]:
    """The classes, each row's position among them, and its confidence where there is one."""
    if not len(rows):
        return [], np.zeros(0, int), np.zeros(0)
    if not hasattr(model, "predict_proba"):
        classes, chosen = np.unique(model.predict(rows), return_inverse=True)
        return classes.tolist(), chosen, np.full(len(rows), np.nan)
    if probabilities is None:
        probabilities = model.predict_proba(rows)
    chosen = probabilities.argmax(axis=1)
    confidence = probabilities[np.arange(len(chosen)), chosen].astype(float).round(DECIMALS)
    return np.asarray(model.classes_).tolist(), chosen, confidence


def _categories(name: str, model: Any, batch: "Table | None") -> list[list[str]]:
    wanted = category_columns(model)
    if not wanted:
        return []
    needs = f'The model "{name}" reads {", ".join(wanted)} beside the text'
    if batch is None:
        raise ArabsentError(f"{needs}, so give it a file with those columns.")
    return [batch.texts(tables.named_column(batch, column, needs)) for column in wanted]


def _last_step(model: Any) -> Any:
    return model.steps[-1][1] if hasattr(model, "steps") else model


def _explanations(model: Any, texts: list[str], judged: np.ndarray) -> list[str | None]:
    return [
        "; ".join(f"{word} {push:+.2f}" for word, push in words) if has_text else None
        for words, has_text in zip(word_pushes(model, texts), judged, strict=True)
    ]
