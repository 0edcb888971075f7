"""The ways to test: which rows train, which are scored, and what the reader must be told."""

from dataclasses import dataclass, field, replace

import numpy as np

from arabsent.corpus.dataset import Dataset
from arabsent.corpus.labels import LabelRules
from arabsent.corpus.splits import holdout, kfold
from arabsent.errors import ArabsentError, Notice, Remark, Setting
from arabsent.labels.matching import LabelMatch, match_classes
from arabsent.splitting import Split
from arabsent.text.duplicates import duplicate_groups
from arabsent.validation.exposure import Exposure

DEFAULT_FOLDS = 5
ACROSS = "trained elsewhere"


@dataclass(frozen=True)
class Trial:
    """One test that every pipeline takes.

    Attributes
    ----------
    splits : list of (train, test)
        Row numbers in `training` and in `testing`, which may be the same dataset.
    exposure : Exposure
        What the shipped knowledge has seen of the rows that decide whether it may be used.
    scored : array of bool
        Which of the splits' test rows, one split after another, may count towards a score.
    saw_training_rows : bool
        Whether that knowledge was trained on the training rows of this frozen split.
    """

    protocol: str
    training: Dataset
    testing: Dataset
    splits: list[Split]
    match: LabelMatch
    exposure: Exposure
    scored: np.ndarray
    saw_training_rows: bool = False
    notes: list[str] = field(default_factory=list)

    @property
    def all_notes(self) -> tuple[str, ...]:
        """What every reader of its scores must be told."""
        return tuple(filter(None, [*self.notes, self.exposure.note]))

    def first_split(self) -> "Trial":
        """The trial cut short, for a model that is slow to fit."""
        return replace(self, splits=self.splits[:1], scored=self.scored[: len(self.splits[0][1])])


def frozen(dataset: Dataset, *, guard: bool) -> Trial:
    """Test a dataset by its frozen split. `guard` says whether the shipped knowledge is in play."""
    training, testing = _sides(dataset, dataset)
    copies = _copies(testing, training)
    notes = (
        [f"Test texts that are among the training rows too: {copies.sum():,}."]
        if copies.any()
        else []
    )
    # Every pipeline trains on those, so having seen them gives the knowledge no edge.
    exposure = Exposure(Exposure.of(testing.texts, guard).seen & ~copies)
    return Trial(
        "frozen split",
        training,
        testing,
        _whole(training, testing),
        LabelMatch.identity(dataset.classes),
        exposure,
        exposure.scored,
        saw_training_rows=Exposure.of(training.texts, guard).is_known_corpus,
        notes=notes,
    )


def divided(
    dataset: Dataset, folds: int | None, test_share: float | None, *, seed: int, guard: bool
) -> Trial:
    """Test a dataset on a share of its rows, or else in folds."""
    notes: list[str] = []
    if dataset.is_test is not None:
        dataset = dataset.training_rows()
        unused = "The frozen split's test rows were not used; {setting} includes them."
        notes.append(Remark(Notice(unused, setting=Setting("all_rows", True))))
    _check_classes(dataset)
    if test_share is None:
        splits = kfold(
            dataset.texts, dataset.labels, DEFAULT_FOLDS if folds is None else folds, seed
        )
        protocol = f"{len(splits)} folds"
    else:
        splits = [holdout(dataset.texts, dataset.labels, test_share, seed)]
        protocol = f"{100 * test_share:g}% holdout"

    tested = np.concatenate([test for _, test in splits])
    exposure = Exposure.of(dataset.take(tested).texts, guard)
    match = LabelMatch.identity(dataset.classes)
    return Trial(protocol, dataset, dataset, splits, match, exposure, exposure.scored, notes=notes)


def across(training: Dataset, testing: Dataset, rules: LabelRules, *, guard: bool) -> Trial:
    """Train on one dataset and test on another, each on its side of any frozen split."""
    if training.several != testing.several:
        one, several = sorted((training, testing), key=lambda dataset: dataset.several)
        raise ArabsentError(
            "{several} has several labels a text, and {one} one. Read both alike with {setting}.",
            "settings_clash",
            several=several.name,
            one=one.name,
            setting=Setting("several_labels"),
        )
    # The score stands for a corpus never trained on, so having seen any part of it is too much.
    exposure = Exposure.of(testing.texts, guard)
    scored = exposure.scored if testing.is_test is None else exposure.scored[testing.is_test]
    training, testing = _sides(training, testing)

    copies = _copies(training, testing)
    if copies.all():
        raise ArabsentError(f"Every training text of {training.name} is also in {testing.name}.")
    notes = (
        [f"Training rows left out as copies of test texts: {copies.sum():,}."]
        if copies.any()
        else []
    )
    training = training.take(~copies)

    match = match_classes(testing.classes, training.classes, training.name, rules.mapping)
    match = match.named_by_labels()
    splits = _whole(training, testing)
    return Trial(ACROSS, training, testing, splits, match, exposure, scored, notes=notes)


def _sides(training: Dataset, testing: Dataset) -> tuple[Dataset, Dataset]:
    training, testing = training.training_rows(), testing.test_rows()
    _check_classes(training)
    if not len(testing):
        raise ArabsentError(f"No test row of {testing.name} is left.")
    return training, testing


def _whole(training: Dataset, testing: Dataset) -> list[Split]:
    return [(np.arange(len(training)), np.arange(len(testing)))]


def _copies(dataset: Dataset, other: Dataset) -> np.ndarray:
    """Which rows of a dataset have a copy in another."""
    groups = duplicate_groups(dataset.texts + other.texts)
    return np.isin(groups[: len(dataset)], groups[len(dataset) :])


def _check_classes(training: Dataset) -> None:
    if len(training.classes) < 2:
        raise ArabsentError(f"Training needs two labels or more, and {training.name} has fewer.")
