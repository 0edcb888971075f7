"""Lining up a test's labels with the classes of a model that was trained elsewhere."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from arabsent.corpus.labels import NO_RULES, LabelRules
from arabsent.errors import ArabsentError, listed
from arabsent.labels.spellings import label_key, meanings
from arabsent.metrics.answers import Answers
from arabsent.metrics.scores import Scores, score

# The harmless class of one scheme stands in for that of the other.
_NEAREST: dict[str | None, str] = {"normal": "not hate", "not hate": "normal"}
# Where a test has no label for a class, this wider label takes it in.
_WIDER: dict[str | None, str] = {"hate": "offensive", "offensive": "not hate"}


@dataclass(frozen=True)
class Match:
    """The name that each of a test's labels, and each of a model's classes, is scored under.

    A class that no label stands for is absent from `classes`, and is listed in `spare`.
    """

    labels: dict[str, str]
    classes: dict[str, str]
    spare: tuple[str, ...] = ()

    @classmethod
    def identity(cls, classes: Sequence[str]) -> "Match":
        """The match for a model that was trained on the test's own labels."""
        same = {name: name for name in classes}
        return cls(same, same)

    @property
    def sets_aside(self) -> bool:
        """Whether the model must choose without its spare classes. With one left, it would win."""
        return bool(self.spare) and len(set(self.classes.values())) > 1

    @property
    def notes(self) -> list[str]:
        """What a reader of the score must know."""
        notes = []
        if renamed := [f'"{old}" as "{new}"' for old, new in _respelled(self.labels)]:
            notes.append(f"Read {', '.join(renamed)}.")
        notes += [f'The answer "{old}" counts as "{new}".' for old, new in _respelled(self.classes)]
        if self.sets_aside:
            notes.append(
                f"No row is labelled {listed(self.spare)}, so the model chose among its other "
                "classes."
            )
        return notes

    def named_by_labels(self) -> "Match":
        """The match in the test's own spellings, which unlike the classes' suit every model."""
        label_of = {name: label for label, name in self.labels.items()}
        return Match(
            {label: label_of[name] for label, name in self.labels.items()},
            {old: label_of[name] for old, name in self.classes.items()},
            self.spare,
        )

    def with_spare_classes(self) -> "Match":
        """The match in which the model may still answer with a spare class, and be wrong."""
        return Match(self.labels, self.classes | {name: name for name in self.spare})

    def score(self, labels: np.ndarray, answers: Answers, seed: int = 0) -> Scores:
        """Score a model's answers against the labels."""
        counted = (self if self.sets_aside else self.with_spare_classes()).classes
        names = sorted(set(counted.values()))
        pooling = np.array([[counted.get(old) == new for new in names] for old in answers.classes])
        pooled = answers.shares @ pooling + np.finfo(float).tiny  # Votes may all go to spares.
        pooled /= pooled.sum(axis=1, keepdims=True)
        true = [self.labels[label] for label in labels.tolist()]
        predicted = np.array(names)[pooled.argmax(axis=1)]
        return score(true, predicted, pooled if answers.graded else None, names, seed=seed)


def match_classes(
    labels: Sequence[str], classes: Sequence[str], model: str, rules: LabelRules = NO_RULES
) -> Match:
    """Find the classes that each label stands for, or name the labels that have none.

    Parameters
    ----------
    labels : sequence of str
        The distinct labels of a test, with `rules` applied already.
    classes : sequence of str
        The model's classes.
    model : str
        What to call the model in an error.
    rules : LabelRules
        Its mapping also places any class that no label stands for.
    """
    meaning_of_label = dict(zip(labels, meanings(labels), strict=True))
    meaning_of_class = dict(zip(classes, meanings(classes), strict=True))
    label_names: dict[str, str] = {}
    class_names: dict[str, str] = {}

    for label, meaning in meaning_of_label.items():
        if found := _find(label, meaning, meaning_of_class):
            label_names[label] = class_names[found] = found
    for label, meaning in meaning_of_label.items():
        found = _find(label, _NEAREST.get(meaning), meaning_of_class)
        if found and label not in label_names:
            label_names[label] = class_names.setdefault(found, label)

    sources = list(rules.mapping)
    meaning_of_source = dict(zip(sources, meanings(sources), strict=True))
    for name, meaning in meaning_of_class.items():
        if name in class_names:
            continue
        if source := _find(name, meaning, meaning_of_source):
            found = _find(rules.mapping[source], None, meaning_of_label)
        else:
            found = _find(name, _WIDER.get(meaning), meaning_of_label)
        if found:
            class_names[name] = label_names.setdefault(found, found)

    if unmatched := [label for label in labels if label not in label_names]:
        raise ArabsentError(
            f"Cannot match {listed(unmatched)} to the classes of {model}: {listed(classes)}. "
            "Say what a label means with --map LABEL=CLASS, or leave it out with --drop LABEL."
        )
    return Match(
        label_names,
        {name: class_names[name] for name in classes if name in class_names},
        tuple(name for name in classes if name not in class_names),
    )


def _find(name: str, meaning: str | None, among: dict[str, str | None]) -> str | None:
    """The one that is spelled the same, or else the only one with this meaning."""
    fitting = [other for other in among if label_key(other) == label_key(name)]
    if meaning and not fitting:
        fitting = [other for other in among if among[other] == meaning]
    return fitting[0] if len(fitting) == 1 else None


def _respelled(names: dict[str, str]) -> list[tuple[str, str]]:
    return [(old, new) for old, new in names.items() if label_key(old) != label_key(new)]
