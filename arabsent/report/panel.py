"""The models that label a report's posts: the shipped ones, or a user's own in their place."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np

from arabsent.asking import Answers, LoadedModel, ask_all
from arabsent.corpus.labels import LabelRules
from arabsent.errors import ArabsentError
from arabsent.labels.matching import standard_names
from arabsent.labels.spellings import CLASSES
from arabsent.tables import Table
from arabsent.targets.feelings import Feeler


@dataclass(frozen=True)
class Judge:
    """A model, and the posts that it labels."""

    role: str
    dialect: str | None  # None for all the posts that no other judge takes.
    model: LoadedModel
    names: dict[str, str]  # The report's name for each of the model's classes.

    def labels(self, answers: Answers) -> np.ndarray:
        """Its labels under the report's names."""
        return np.array([self.names[str(name)] for name in answers.classes], object)[answers.chosen]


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
                    "There is no dialect {name!r}. The dialects are {choices}.",
                    "no_such_dialect",
                    dialects,
                    name=judge.dialect,
                )
        return cls(judges)

    @property
    def feeler(self) -> Feeler:
        """The sentiment model that reads each clause."""
        (judge,) = (j for j in self.judges if j.role == "sentiment" and j.dialect is None)
        return Feeler(judge.model, judge.names)

    def judge(self, texts: list[str], table: Table) -> tuple[np.ndarray, dict[str, Verdicts]]:
        """The numbers of the rows that can be judged for every role, and each role's verdicts."""
        general = [judge for judge in self.judges if judge.dialect is None]
        asked = ask_all([judge.model for judge in general], texts, table)
        kept = np.flatnonzero(np.all([answers.judged for answers in asked], axis=0))
        verdicts = {
            judge.role: Verdicts(
                judge.labels(answers)[kept], answers.confidence[kept], np.full(len(kept), judge)
            )
            for judge, answers in zip(general, asked, strict=True)
        }
        for judge in (judge for judge in self.judges if judge.dialect):
            own = np.flatnonzero(verdicts["dialect"].labels == judge.dialect)
            answers = judge.model.ask([texts[row] for row in kept[own]], table.take(kept[own]))
            own, answers = own[answers.judged], answers.take(answers.judged)
            overruled = verdicts[judge.role]
            overruled.labels[own], overruled.judges[own] = judge.labels(answers), judge
            overruled.confidence[own] = answers.confidence
        return kept, verdicts


def _judge(seat: str, model: Any, mapping: Mapping[str, str]) -> Judge:
    role, _, dialect = seat.partition(":")
    if role not in CLASSES or (role == "dialect" and dialect):
        raise ArabsentError(
            f"A model cannot stand in for {seat!r}. Name sentiment, hate or dialect, "
            "or one of the first two for a dialect, as in sentiment:gulf."
        )
    name = Path(model).name if isinstance(model, str | os.PathLike) else None
    loaded = model if isinstance(model, LoadedModel) else LoadedModel(model, name)
    if loaded.several_labels:
        wording = "{name} gives several labels a text, and a report needs just one."
        raise ArabsentError(wording, "several_labels", name=loaded.name)
    names = standard_names(LabelRules(mapping).apply(loaded.classes)[0].tolist(), role, loaded.name)
    return Judge(role, dialect or None, loaded, dict(zip(loaded.classes, names, strict=True)))
