"""Labelling texts and files with one or more models."""

import os
import threading
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import TYPE_CHECKING, Any

import numpy as np

from arabsent import tables
from arabsent.asking import Answers, LoadedModel, ask_all
from arabsent.errors import ArabsentError, Setting
from arabsent.tables import AUTOMATIC, FilePath, Reading

if TYPE_CHECKING:  # Arrow would add to the wait for one text, which needs no table.
    from arabsent.tables.sources import Input
    from arabsent.tables.table import Column, Table
    from arabsent.tables.writing import Output

# Ready models' names and saved models' paths, or those or loaded models by column name.
Models = FilePath | Iterable[FilePath] | Mapping[str, Any]

_COUNTING = threading.Lock()  # A labeller cannot hold its own, since it travels to workers.


@dataclass
class Summary:
    """How many rows were read, how many of them could not be judged, and each model's labels."""

    rows: int = 0
    without_text: int = 0
    labels: dict[str, Counter[str]] = field(default_factory=dict)
    in_other_language: int = 0  # Rows with text that a model left empty.
    judged: Counter[str] = field(default_factory=Counter)  # How many rows each model labelled.

    def add(self, other: "Summary") -> None:
        """Count another's rows too."""
        self.rows += other.rows
        self.without_text += other.without_text
        self.in_other_language += other.in_other_language
        self.judged.update(other.judged)
        for name, counts in other.labels.items():
            self.labels.setdefault(name, Counter()).update(counts)

    def left_empty(self) -> list[str]:
        """A sentence for each reason why some rows got no label."""
        counts = {
            "with no text to judge": self.without_text,
            "in another language": self.in_other_language,
        }
        return [f"Left empty, {reason}: {count:,}." for reason, count in counts.items() if count]

    def __str__(self) -> str:
        scored = self.rows - self.without_text - self.in_other_language
        lines = [" ".join([f"Scored {scored:,} of {self.rows:,} rows.", *self.left_empty()])]
        for name, counts in self.labels.items():
            total, common = self.judged[name], (+counts).most_common()
            shares = [f"{label} {count:,} ({count / total:.0%})" for label, count in common[:8]]
            if shares:
                lines.append(f"{name}: {', '.join(shares + ['...'] * (len(common) > 8))}")
        return "\n".join(lines)


class Labeller:
    """Gives the columns that `predict` adds for a batch of texts, and counts as it goes.

    With `explain`, those include the words that pushed each label, and with `probabilities` each
    class's probability. Any number of threads may call it at once.
    """

    def __init__(
        self, models: list[LoadedModel], explain: bool = False, probabilities: bool = False
    ) -> None:
        self.models, self.explain, self.summary = models, explain, Summary()
        self.probabilities = probabilities
        self.is_quick = not explain and all(model.is_quick for model in models)
        if probabilities and (blunt := [m.name for m in models if not m.gives_probabilities]):
            raise ArabsentError(
                '{setting}: the model "{name}" gives labels only.',
                "model_without_probabilities",
                setting=Setting("probabilities"),
                name=blunt[0],
            )
        if explain and (mute := [model.name for model in models if not model.explains]):
            raise ArabsentError(
                '{setting}: the model "{name}" cannot name the words behind its labels. '
                "The ready models can, and so can any trained with the default classifier.",
                "model_cannot_explain",
                setting=Setting("explain"),
                name=mute[0],
            )

    def __call__(self, texts: "Column", batch: "Table | None" = None) -> dict[str, Any]:
        """The new columns. `batch` holds the other columns, which some models read."""
        asked = ask_all(self.models, texts, batch)
        summary = self._summary(texts, asked)
        with _COUNTING:
            self.summary.add(summary)
        return self.columns(texts, asked)

    def columns(self, texts: "Column", asked: list[Answers]) -> dict[str, Any]:
        """The new columns, from each model's answers. Nothing is counted."""
        columns: dict[str, Any] = {}
        for model, answers in zip(self.models, asked, strict=True):
            name = model.name
            added: dict[str, Any] = {name: answers.labels, f"{name}_confidence": answers.confidence}
            added |= self._figures(model, answers)
            if self.explain:
                added[f"{name}_explanation"] = [
                    "; ".join(f"{word} {push:+.2f}" for word, push in words) if is_judged else None
                    for words, is_judged in zip(model.explain(texts), answers.judged, strict=True)
                ]
            if not columns.keys().isdisjoint(added):
                wording = 'The columns of the model "{name}" clash. Rename its file.'
                raise ArabsentError(wording, "columns_clash", name=name)
            columns |= added
        return columns

    def _summary(self, texts: "Column", asked: list[Answers]) -> Summary:
        summary = Summary(len(texts))
        judged = np.ones(len(texts), dtype=bool)
        for model, answers in zip(self.models, asked, strict=True):
            totals = zip(map(str, answers.classes), answers.counts.tolist(), strict=True)
            summary.labels[model.name] = Counter(dict(totals))
            summary.judged[model.name] = int(answers.judged.sum())
            judged &= answers.judged
        if unjudged := [str(texts[row]) for row in np.flatnonzero(~judged).tolist()]:
            summary.in_other_language = int(self.models[0].has_text(unjudged).sum())
            summary.without_text = len(unjudged) - summary.in_other_language
        return summary

    def _figures(self, model: LoadedModel, answers: Answers) -> dict[str, np.ndarray]:
        """The expected rating, and the probabilities if they were asked for."""
        if not (self.probabilities or model.is_ordered):
            return {}
        shares = answers.shares if len(answers.judged) else np.zeros((0, len(model.classes)))
        figures = {}
        if model.is_ordered:
            ratings = 0 if answers.ratings is None else answers.ratings
            figures["rating"] = (shares * ratings).sum(axis=1)
        if self.probabilities:
            for label, column in zip(model.classes, shares.T, strict=True):
                is_taken = label in ("confidence", "explanation", *figures)
                figures[f"{label}_probability" if is_taken else label] = column
        return {f"{model.name}_{name}": answers.shown(column) for name, column in figures.items()}


def score_file(
    path: "Input | Table",
    output: "Output",
    models: Models = "sentiment",
    reading: Reading = AUTOMATIC,
    *,
    explain: bool = False,
    probabilities: bool = False,
    format: str | None = None,
) -> Summary:
    """Write every row and column of a file, with a label and a confidence from each model.

    Parameters
    ----------
    path : path, "-" or Table
    output : path, binary file or None
        A path's extension sets the format. `None` is standard output.
    models : str, path, list of them, or mapping
        Ready models' names or saved models' paths. A mapping names each model's columns
        itself, and may hold loaded models.
    reading : Reading
    explain : bool
        Whether to add the words that pushed each label.
    probabilities : bool
        Whether to add each class's probability, in columns such as `hate_offensive`.
    format : str, optional
        The format for a stream.

    Returns
    -------
    Summary
    """
    models = named_models(models)
    tables.check_table_output(output, path, *models.values())
    labeller = Labeller(load_models(models), explain, probabilities)
    tables.add_columns(path, output, labeller, reading, format=format, quick=labeller.is_quick)
    return labeller.summary


def load_models(models: Models) -> list[LoadedModel]:
    """Each model under the name of its column."""
    return [LoadedModel(model, name, plain=True) for name, model in named_models(models).items()]


def named_models(models: Models) -> dict[str, Any]:
    """Each model by the name of its column: `reviews` for `models/reviews.arabsent`."""
    if isinstance(models, Mapping):
        return dict(models)
    named: dict[str, Any] = {}
    for model in dict.fromkeys([models] if isinstance(models, str | os.PathLike) else models):
        name = PurePath(os.fspath(model).removeprefix("hf:")).name.removesuffix(".arabsent")
        named[f"{name}_{len(named) + 1}" if name in named else name or "model"] = model
    return named
