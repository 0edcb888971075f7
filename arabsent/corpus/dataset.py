"""Labelled texts, ready to train on or to test against."""

import logging
import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np

from arabsent.corpus.labels import NO_RULES, LabelRules
from arabsent.errors import ArabsentError, Setting
from arabsent.labels.spellings import label_key
from arabsent.tables import AUTOMATIC, Reading, Table, named_column, read_labelled

logger = logging.getLogger(__name__)

_TRAINING_PARTS = {"train", "training", "dev", "val", "valid", "validation"}
_TEST_PARTS = {"test", "testing"}


@dataclass(frozen=True)
class Dataset:
    """Texts and their labels.

    Attributes
    ----------
    categories : list of list of str
        The cells of each categorical column that was asked for.
    is_test : array of bool or None
        Which rows are the test rows of its frozen split, if it has one.
    """

    name: str
    texts: list[str]
    labels: np.ndarray
    categories: Sequence[list[str]] = ()
    is_test: np.ndarray | None = None

    def __len__(self) -> int:
        return len(self.texts)

    @property
    def classes(self) -> list[str]:
        """The labels that occur, in order."""
        return np.unique(self.labels).tolist()

    def take(self, rows: np.ndarray) -> Self:
        """The rows that these numbers, or this mask, pick."""
        numbers = np.arange(len(self))[rows].tolist()
        return replace(
            self,
            texts=[self.texts[row] for row in numbers],
            labels=self.labels[rows],
            categories=[[column[row] for row in numbers] for column in self.categories],
            is_test=None if self.is_test is None else self.is_test[rows],
        )

    def training_rows(self) -> Self:
        """The training rows of its frozen split, or else all of it."""
        return self if self.is_test is None else replace(self.take(~self.is_test), is_test=None)

    def test_rows(self) -> Self:
        """The test rows of its frozen split, or else all of it."""
        return self if self.is_test is None else replace(self.take(self.is_test), is_test=None)

    def relabelled(self, rules: LabelRules) -> Self:
        """The dataset once its labels are mapped and dropped."""
        labels, kept = rules.apply(self.labels)
        if not len(kept):
            raise ArabsentError(
                "{drop} leaves no row of {name}.", "no_rows", drop=Setting("drop"), name=self.name
            )
        if len(kept) < len(self):
            logger.info(f"Dropped {len(self) - len(kept):,} of the rows of {self.name} by label.")
        return replace(self.take(kept), labels=labels)


def read_dataset(
    path: str | os.PathLike[str],
    reading: Reading = AUTOMATIC,
    rules: LabelRules = NO_RULES,
    categories: Sequence[str] = (),
) -> Dataset:
    """Read a table of texts and labels. A column `split` of `train` and `test` is its frozen split.

    Parameters
    ----------
    path : path
        A table in any format that `arabsent.tables` reads.
    reading : Reading
        Overrides for what is otherwise found out: the columns, the sheet and so on.
    rules : LabelRules
        Labels to map and to drop.
    categories : sequence of str
        Further columns to keep.
    """
    rows = read_labelled(path, reading)
    dataset = Dataset(
        name="standard input" if path == "-" else Path(path).name,
        texts=rows.texts,
        labels=np.array(rows.labels, dtype=str),
        categories=[
            rows.table.texts(named_column(rows.table, name, Setting("categories")))
            for name in categories
        ],
        is_test=_frozen_split(rows.table),
    )
    rules.check(dataset.classes)
    return dataset.relabelled(rules)


def _frozen_split(table: Table) -> np.ndarray | None:
    for name in table.names:
        if label_key(name) == "split":
            cells = table.texts(name)
            parts = {cell: label_key(cell) for cell in set(cells)}
            found = set(parts.values())
            if found - _TEST_PARTS <= _TRAINING_PARTS and found & _TEST_PARTS and len(found) > 1:
                return np.array([parts[cell] in _TEST_PARTS for cell in cells])
    return None
