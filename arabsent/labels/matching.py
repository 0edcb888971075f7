"""Lining up a test's labels with the classes of a model that was trained elsewhere."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from arabsent.errors import ArabsentError, Setting, listed
from arabsent.labels.spellings import CLASSES, label_key, meanings

# The harmless class of one scheme stands in for that of the other.
_NEAREST: dict[str | None, str] = {"normal": "not hate", "not hate": "normal"}
# Where a test has no label for a class, this wider label takes it in.
_WIDER: dict[str | None, str] = {"hate": "offensive", "offensive": "not hate"}


@dataclass(frozen=True)
class LabelMatch:
    """The name that each of a test's labels, and each of a model's classes, is scored under.

    A class that no label stands for is absent from `classes`, and is listed in `spare`.
    """

    labels: dict[str, str]
    classes: dict[str, str]
    spare: tuple[str, ...] = ()

    @classmethod
    def identity(cls, classes: Sequence[str]) -> "LabelMatch":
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

    def named_by_labels(self) -> "LabelMatch":
        """The match in the test's own spellings, which unlike the classes' suit every model."""
        label_of = {name: label for label, name in self.labels.items()}
        return LabelMatch(
            {label: label_of[name] for label, name in self.labels.items()},
            {old: label_of[name] for old, name in self.classes.items()},
            self.spare,
        )

    def with_spare_classes(self) -> "LabelMatch":
        """The match in which the model may still answer with a spare class, and be wrong."""
        return LabelMatch(self.labels, self.classes | {name: name for name in self.spare})


def match_classes(
    labels: Sequence[str],
    classes: Sequence[str],
    model: str,
    mapping: Mapping[str, str] | None = None,
) -> LabelMatch:
    """Find the classes that each label stands for, or name the labels that have none.

    Parameters
    ----------
    labels : sequence of str
        The distinct labels of a test, renamed by `mapping` already.
    classes : sequence of str
        The model's classes.
    model : str
        What to call the model in an error.
    mapping : dict of str to str, optional
        It also places any class that no label stands for.
    """
    meaning_of_label, meaning_of_class = _meaning_of(labels), _meaning_of(classes)
    label_names: dict[str, str] = {}
    class_names: dict[str, str] = {}

    for label, meaning in meaning_of_label.items():
        if found := _find(label, meaning, meaning_of_class):
            label_names[label] = class_names[found] = found
    for label, meaning in meaning_of_label.items():
        found = _find(label, _NEAREST.get(meaning), meaning_of_class)
        if found and label not in label_names:
            label_names[label] = class_names.setdefault(found, label)

    mapping = mapping or {}
    meaning_of_source = _meaning_of(list(mapping))
    for name, meaning in meaning_of_class.items():
        if name in class_names:
            continue
        if source := _find(name, meaning, meaning_of_source):
            found = _find(mapping[source], None, meaning_of_label)
        else:
            found = _find(name, _WIDER.get(meaning), meaning_of_label)
        if found:
            class_names[name] = label_names.setdefault(found, found)

    if unmatched := [label for label in labels if label not in label_names]:
        raise ArabsentError(
            "Cannot match {labels} to the classes of {model}: {choices}. Say what a label means, "
            "as in {mapping}, or leave it out with {drop}.",
            "label_without_class",
            classes,
            labels=listed(unmatched),
            model=model,
            mapping=Setting("mapping", {unmatched[0]: classes[0]}),
            drop=Setting("drop"),
        )
    return LabelMatch(
        label_names,
        {name: class_names[name] for name in classes if name in class_names},
        tuple(name for name in classes if name not in class_names),
    )


def standard_names(classes: Sequence[str], task: str, model: str) -> list[str]:
    """What the ready model for a task calls each class of a model that stands in for it."""
    standard = CLASSES[task]
    names = [
        "normal" if meaning == "not hate" else meaning or name
        for name, meaning in zip(classes, meanings(classes), strict=True)
    ]
    unknown = [name for name in names if name not in standard]
    if unknown and task != "dialect":  # A user's dialects may be finer than the shipped ones.
        raise ArabsentError(
            "The classes {unknown} of {model} are not among {choices}. "
            "Say what each means, as in {mapping}.",
            "class_without_meaning",
            standard,
            unknown=listed(unknown),
            model=model,
            mapping=Setting("mapping", {unknown[0]: standard[0]}),
        )
    return names


def label_for(meaning: str, labels: Sequence[str]) -> str | None:
    """The label that stands for a meaning such as "positive", if one plainly does."""
    return _find(meaning, meaning, _meaning_of(labels))


def _meaning_of(labels: Sequence[str]) -> dict[str, str | None]:
    return dict(zip(labels, meanings(labels), strict=True))


def _find(name: str, meaning: str | None, among: dict[str, str | None]) -> str | None:
    """The one that is spelled the same, or else the only one with this meaning."""
    fitting = [other for other in among if label_key(other) == label_key(name)]
    if meaning and not fitting:
        fitting = [other for other in among if among[other] == meaning]
    return fitting[0] if len(fitting) == 1 else None


def _respelled(names: dict[str, str]) -> list[tuple[str, str]]:
    return [(old, new) for old, new in names.items() if label_key(old) != label_key(new)]
