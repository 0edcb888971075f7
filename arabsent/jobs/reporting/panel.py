"""The models that label a report's posts: the shipped ones, or a user's own in their place."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np

from arabsent.corpus.labels import LabelRules
from arabsent.errors import ArabsentError, listed
from arabsent.jobs.scoring import Scorer
from arabsent.labels.spellings import CLASSES, meanings
from arabsent.pipelines.persistence import load
from arabsent.tables import Table


@dataclass(frozen=True)
class Judge:
    """A model, and the posts that it labels."""

    role: str
    dialect: str | None  # None for all the posts that no other judge takes.
    name: str
    model: Any
    names: dict[str, str]  # The report's name for each of the model's classes.

    def label(self, texts: list[str], table: Table) -> tuple[np.ndarray, np.ndarray]:
        """Each text's label and confidence. Some models read other columns of the table too."""
        columns = Scorer({self.name: self.model})(texts, table)
        labels = [self.names[str(label)] for label in columns[self.name]]
        return np.array(labels, dtype=object), columns[f"{self.name}_confidence"]


@dataclass(frozen=True)
class Verdicts:
    """What one role's judges said of each post."""

    labels: np.ndarray
    confidence: np.ndarray
    judges: np.ndarray


@dataclass(frozen=True)
class Panel:
    """Every judge. Those of one dialect come last, so that they overrule."""

    judges: list[Judge]

    @classmethod
    def load(cls, stand_ins: Mapping[str, Any], mapping: Mapping[str, str]) -> Self:
        """Take models or their paths, under keys such as `"hate"` and `"sentiment:gulf"`."""
        chosen = {role: role for role in CLASSES} | dict(stand_ins)
        judges = [_judge(seat, model, mapping) for seat, model in chosen.items()]
        dialects = sorted(set(judges[0].names.values()))
        for judge in judges:
            if judge.dialect not in (None, *dialects):
                raise ArabsentError(
                    f"There is no dialect {judge.dialect!r}. The dialects are {listed(dialects)}."
                )
        return cls(judges)

    def judge(self, texts: list[str], table: Table) -> dict[str, Verdicts]:
        """Label the texts for each role."""
        verdicts: dict[str, Verdicts] = {}
        for judge in self.judges:
            if judge.dialect is None:
                everyone = np.full(len(texts), judge, dtype=object)
                verdicts[judge.role] = Verdicts(*judge.label(texts, table), everyone)
                continue
            rows = np.flatnonzero(verdicts["dialect"].labels == judge.dialect)
            overruled = verdicts[judge.role]
            overruled.judges[rows] = judge
            overruled.labels[rows], overruled.confidence[rows] = judge.label(
                [texts[row] for row in rows], table.take(rows)
            )
        return verdicts


def _judge(seat: str, model: Any, mapping: Mapping[str, str]) -> Judge:
    role, _, dialect = seat.partition(":")
    if role not in CLASSES or (role == "dialect" and dialect):
        raise ArabsentError(
            f"A model cannot stand in for {seat!r}. Name sentiment, hate or dialect, "
            "or one of the first two for a dialect, as in sentiment:gulf."
        )
    is_path = isinstance(model, str | os.PathLike)
    name = Path(model).name if is_path else type(model).__name__
    model = load(model) if is_path else model
    if not hasattr(model, "classes_"):
        raise ArabsentError(f"{name} is not a trained classifier.")
    own = [str(label) for label in model.classes_]
    classes = LabelRules(mapping).apply(own)[0].tolist()
    labels = [
        "normal" if meaning == "not hate" else meaning or label
        for label, meaning in zip(classes, meanings(classes), strict=True)
    ]
    unknown = [label for label in labels if label not in CLASSES[role]]
    if unknown and role != "dialect":  # A user's dialects may be finer than the shipped ones.
        raise ArabsentError(
            f"The classes {listed(unknown)} of {name} are not among {listed(CLASSES[role])}. "
            f"Say what each means, as in --map {unknown[0]}={CLASSES[role][0]}."
        )
    return Judge(role, dialect or None, name, model, dict(zip(own, labels, strict=True)))
