"""The labels that several raters gave to the same items."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from itertools import chain, compress, repeat
from typing import Any, Self

import numpy as np
from scipy import sparse

from arabsent.errors import ArabsentError
from arabsent.limits import MAX_CLASSES
from arabsent.tables.cells import cell_text

MAX_RATERS = 2_000  # Every pair of raters is compared.


@dataclass(frozen=True)
class Ratings:
    """Who gave which label to which item. The three arrays have an entry for each label given.

    Attributes
    ----------
    items : ndarray of int
        Item numbers. No rater has two entries for one item.
    raters, labels : ndarray of int
        Positions in `rater_names` and `label_names`.
    """

    items: np.ndarray
    raters: np.ndarray
    labels: np.ndarray
    rater_names: list[str]
    label_names: list[str]

    @classmethod
    def from_entries(
        cls, items: Iterable[int], raters: Iterable[str], labels: Iterable[str]
    ) -> Self:
        """Number the raters and labels of three parallel sequences."""
        rater_codes, rater_names = numbered(raters)
        label_codes, label_names = numbered(labels)
        for names, limit, what in (
            (rater_names, MAX_RATERS, "raters"),
            (label_names, MAX_CLASSES, "different labels"),
        ):
            if len(names) > limit:
                raise ArabsentError(f"There are {len(names):,} {what}; the limit is {limit:,}.")
        return cls(np.fromiter(items, int), rater_codes, label_codes, rater_names, label_names)

    @classmethod
    def from_columns(cls, columns: Mapping[str, Iterable[Any]]) -> Self:
        """Read each rater's labels for the same items. `None`, NaN and `""` mean no label."""
        cells = {str(rater): list(column) for rater, column in columns.items()}
        if len(lengths := set(map(len, cells.values()))) > 1:
            raise ArabsentError("Every rater needs a cell for every item; use None for no label.")
        size = max(lengths, default=0)
        codes, values = numbered(chain.from_iterable(cells.values()))
        labels = np.array([_label(value) for value in values], dtype=object)[codes]
        given = labels != ""
        raters = chain.from_iterable(repeat(rater, size) for rater in cells)
        items = np.tile(np.arange(size), len(cells))
        return cls.from_entries(items[given], compress(raters, given), labels[given])

    def votes(self) -> sparse.csr_array:
        """How many raters gave each item (a row) each label (a column)."""
        return self._count(self.labels, len(self.label_names))

    def by_rater(self, label: int | None = None) -> sparse.csr_array:
        """Which items (rows) each rater (a column) gave this label, or any label."""
        chosen = slice(None) if label is None else self.labels == label
        return self._count(self.raters, len(self.rater_names), chosen)

    def _count(self, columns: np.ndarray, width: int, chosen: Any = slice(None)) -> Any:
        places = self.items[chosen], columns[chosen]
        shape = self.items.max(initial=-1) + 1, width
        return sparse.csr_array((np.ones(len(places[0])), places), shape=shape)


def numbered(values: Iterable[Hashable]) -> tuple[np.ndarray, list[Any]]:
    """Number values in the order of their first appearance; return the numbers and the values."""
    numbers: dict[Hashable, int] = {}
    codes = [numbers.setdefault(value, len(numbers)) for value in values]
    return np.array(codes, dtype=int), list(numbers)


def _label(value: Any) -> str:
    return "" if type(value).__name__ == "NAType" else cell_text(value).strip()  # pandas' NA
