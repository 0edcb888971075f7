"""Labelling texts and files with one or more models."""

import os
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import TYPE_CHECKING, Any

import numpy as np

from arabsent import tables
from arabsent.asking import LoadedModel, ask_all
from arabsent.errors import ArabsentError, Setting
from arabsent.tables import AUTOMATIC, FilePath, Reading

if TYPE_CHECKING:  # Arrow would add to the wait for one text, which needs no table.
    from arabsent.tables import Table
    from arabsent.tables.sources import Input
    from arabsent.tables.writing import Output

# Shipped models' names and saved models' paths, or those or loaded models by column name.
Models = FilePath | Iterable[FilePath] | Mapping[str, Any]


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


class Labeller:
    """Gives the columns that `predict` adds for a batch of texts, and counts as it goes.

    With `explain`, those include the words that pushed each label.
    """

    def __init__(self, models: list[LoadedModel], explain: bool = False) -> None:
        self.models, self.explain, self.summary = models, explain, Summary()
        if explain and (mute := [model.name for model in models if not model.explains]):
            raise ArabsentError(
                '{setting}: the model "{name}" cannot name the words behind its labels. '
                "The shipped models can, and so can any trained with the default classifier.",
                "model_cannot_explain",
                setting=Setting("explain"),
                name=mute[0],
            )

    def __call__(self, texts: list[str], batch: "Table | None" = None) -> dict[str, Any]:
        """The new columns. `batch` holds the other columns, which some models read."""
        columns: dict[str, Any] = {}
        counts: dict[str, Counter[str]] = {}
        judged = np.zeros(len(texts), dtype=bool)
        for model, answers in zip(self.models, ask_all(self.models, texts, batch), strict=True):
            name = model.name
            totals = np.bincount(answers.chosen[answers.judged], minlength=len(answers.classes))
            counts[name] = Counter(
                dict(zip(map(str, answers.classes), totals.tolist(), strict=True))
            )
            judged |= answers.judged
            added: dict[str, Any] = {name: answers.labels, f"{name}_confidence": answers.confidence}
            if self.explain:
                added[f"{name}_explanation"] = [
                    "; ".join(f"{word} {push:+.2f}" for word, push in words) if is_judged else None
                    for words, is_judged in zip(model.explain(texts), answers.judged, strict=True)
                ]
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
    labeller = Labeller(load_models(models), explain)
    tables.add_columns(path, output, labeller, reading, format=format)
    return labeller.summary


def load_models(models: Models) -> list[LoadedModel]:
    """Each model under the name of its column."""
    return [LoadedModel(model, name) for name, model in named_models(models).items()]


def named_models(models: Models) -> dict[str, Any]:
    """Each model by the name of its column: `reviews` for `models/reviews.arabsent`."""
    if isinstance(models, Mapping):
        return dict(models)
    named: dict[str, Any] = {}
    for model in dict.fromkeys([models] if isinstance(models, str | os.PathLike) else models):
        name = PurePath(os.fspath(model).removeprefix("hf:")).name.removesuffix(".arabsent")
        named[f"{name}_{len(named) + 1}" if name in named else name or "model"] = model
    return named
