"""Labelled texts, ready to train on or to test against."""

import logging
import os
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path
from typing import Any, Self

import numpy as np

from arabsent.corpus.labels import NO_RULES, LabelRules
from arabsent.errors import ArabsentError, Setting
from arabsent.labels.several import fold_sets, parts_of
from arabsent.labels.spellings import fold_labels, label_key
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
    several : bool
        Whether each of `labels` is a set of labels, joined by commas.
    source : Table or None
        What its file holds beside them, and `places` says which of those rows are its own.
    """

    name: str
    texts: list[str]
    labels: np.ndarray
    categories: Sequence[list[str]] = ()
    is_test: np.ndarray | None = None
    several: bool = False
    source: Table | None = field(default=None, repr=False)
    places: np.ndarray | None = field(default=None, repr=False)

    def __len__(self) -> int:
        return len(self.texts)

    @property
    def classes(self) -> list[str]:
        """The labels that occur, in order."""
        cells = np.unique(self.labels).tolist()
        return sorted({x for cell in cells for x in parts_of(cell)}) if self.several else cells

    @property
    def targets(self) -> Any:
        """The labels as a classifier's `fit` takes them."""
        if not self.several:
            return self.labels
        sets = {cell: parts_of(cell) for cell in set(self.labels.tolist())}
        return [sets[cell] for cell in self.labels.tolist()]

    @property
    def row_numbers(self) -> np.ndarray:
        """What tells its rows apart, in any part that is taken of it."""
        return np.arange(len(self)) if self.places is None else self.places

    def as_table(self) -> Table:
        """Its rows with all their columns, after `row`: their number among the file's, from 1."""
        if self.source is None:
            return Table({"row": self.row_numbers + 1, "text": self.texts, "label": self.labels})
        return self.source.take(self.row_numbers)

    def take(self, rows: np.ndarray) -> Self:
        """The rows that these numbers, or this mask, pick."""
        numbers = np.arange(len(self))[rows].tolist()
        return replace(
            self,
            texts=[self.texts[row] for row in numbers],
            labels=self.labels[rows],
            categories=[[column[row] for row in numbers] for column in self.categories],
            is_test=None if self.is_test is None else self.is_test[rows],
            places=self.row_numbers[rows],
        )

    def training_rows(self) -> Self:
        """The training rows of its frozen split, or else all of it."""
        return self if self.is_test is None else replace(self.take(~self.is_test), is_test=None)

    def test_rows(self) -> Self:
        """The test rows of its frozen split, or else all of it."""
        return self if self.is_test is None else replace(self.take(self.is_test), is_test=None)

    def relabelled(self, rules: LabelRules) -> Self:
        """The dataset once its labels are mapped and dropped."""
        if self.several:
            return replace(self, labels=rules.apply_to_sets(self.labels))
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
        several=rows.several,
        source=_after({"row": np.array(rows.rows) + 1}, rows.table),
    )
    rules.check(dataset.classes)
    return dataset.relabelled(rules)


def combine(datasets: Sequence[Dataset]) -> Dataset:
    """Rounds of labelling as one dataset. Where a row comes again, the later file's label wins."""
    if len(datasets) == 1:
        return datasets[0]
    several = any(dataset.several for dataset in datasets)
    labels = [label for dataset in datasets for label in dataset.labels.tolist()]
    is_test = np.hstack(
        [np.zeros(len(d), bool) if d.is_test is None else d.is_test for d in datasets]
    )
    whole = Dataset(
        " + ".join(dataset.name for dataset in datasets),
        [text for dataset in datasets for text in dataset.texts],
        np.array((fold_sets if several else fold_labels)(labels), dtype=str),
        [list(chain(*parts)) for parts in zip(*(d.categories for d in datasets), strict=True)],
        is_test if is_test.any() else None,
        several,
        Table.concat(_after({"file": [d.name] * len(d)}, d.as_table()) for d in datasets),
    )
    files = np.repeat(np.arange(len(datasets)), list(map(len, datasets))).tolist()
    rows = list(zip(whole.texts, *whole.categories, strict=True))
    latest = dict(zip(rows, files, strict=True))
    kept = np.array([latest[row] == file for row, file in zip(rows, files, strict=True)])
    if not kept.all():
        logger.info(f"Rows left out because a later file labels them again: {(~kept).sum():,}.")
    return whole.take(kept)


def _after(columns: dict[str, Any], table: Table) -> Table:
    """A table with these columns before its own, which keep their names."""
    first = {f"{name}_in_file" if name in table.columns else name: c for name, c in columns.items()}
    return Table(first | table.columns, table.headings)


def _frozen_split(table: Table) -> np.ndarray | None:
    for name in table.names:
        if label_key(name) == "split":
            cells = table.texts(name)
            parts = {cell: label_key(cell) for cell in set(cells)}
            found = set(parts.values())
            if found - _TEST_PARTS <= _TRAINING_PARTS and found & _TEST_PARTS and len(found) > 1:
                return np.array([parts[cell] in _TEST_PARTS for cell in cells])
    return None
