"""Renaming, merging and dropping labels."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from arabsent.errors import ArabsentError, Setting, listed
from arabsent.labels.several import joined, parts_of
from arabsent.labels.spellings import label_key


@dataclass(frozen=True)
class LabelRules:
    """What to do with a file's labels before using them. Case and spacing do not matter.

    Parameters
    ----------
    mapping : dict of str to str
        Old labels and their new names. Labels that get the same name become one class. Each label
        is renamed once, so two can swap.
    drop : tuple of str
        Labels whose rows are left out: as the file has them, or else as `mapping` names them.

    Examples
    --------
    >>> LabelRules({"1": "bad", "2": "bad", "5": "good"}, drop=("3",)).apply(["2", "3", "5"])
    (array(['bad', 'good'], dtype='<U4'), array([0, 2]))
    """

    mapping: Mapping[str, str] = field(default_factory=dict)
    drop: tuple[str, ...] = ()

    def apply(self, labels: Sequence[str] | np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The new labels of the rows that remain, and the numbers of those rows."""
        found, codes = np.unique(np.asarray(labels, dtype=str), return_inverse=True)
        old = [label_key(label) for label in found]
        renames = {label_key(source): target for source, target in self.mapping.items()}
        new = [label_key(renames.get(key, key)) for key in old]
        # A label that others are merged into takes the spelling that the user asked for.
        spelling = dict(zip(old, found, strict=True))
        spelling |= {label_key(target): target for target in renames.values()}

        dropped = {label_key(label) for label in self.drop}
        goes = np.isin(old, list(dropped)) | np.isin(new, list(dropped - set(old)))
        kept = np.flatnonzero(~goes[codes])
        return np.array([spelling[key] for key in new], dtype=str)[codes[kept]], kept

    def apply_to_sets(self, cells: Sequence[str] | np.ndarray) -> np.ndarray:
        """The same for cells of several labels. A dropped label goes, and its rows stay."""
        sets = {cell: parts_of(cell) for cell in set(cells)}
        old = sorted({label for labels in sets.values() for label in labels})
        new, kept = self.apply(old)
        renamed = {old[row]: label for row, label in zip(kept, new, strict=True)}
        after = {
            c: joined(renamed[x] for x in labels if x in renamed) for c, labels in sets.items()
        }
        return np.array([after[cell] for cell in cells], dtype=str)

    def check(self, labels: Iterable[str]) -> None:
        """Refuse a rule that names none of these labels, since it is probably a slip."""
        names = sorted(set(labels))
        known = set(map(label_key, names))
        renamed = set(map(label_key, self.mapping.values()))
        for setting, named, allowed in (
            ("mapping", self.mapping, known),
            ("drop", self.drop, known | renamed),
        ):
            if unknown := [label for label in named if label_key(label) not in allowed]:
                raise ArabsentError(
                    "{setting} names {unknown}, but the labels are {choices}.",
                    "unknown_label",
                    names,
                    setting=Setting(setting),
                    unknown=listed(unknown),
                )


NO_RULES = LabelRules()
