"""Several labels in one cell, such as `price,delivery`."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from arabsent.labels.spellings import fold_labels, label_key

NO_LABEL = "none"  # The cell of a text that has none of the labels.

_SEPARATOR = re.compile(r"[,،;؛|]| \+ ")
_LIST_MARKS = "[]'\" \t"  # As pandas writes a list into a cell.
_NO_LABEL_KEYS = set(map(label_key, (NO_LABEL, "-", "لا شيء", "لا يوجد")))
_HALF_STARS = re.compile(r"\d+(,[05])?")


def parts_of(cell: str) -> list[str]:
    """The labels that a cell names."""
    parts = (part.strip(_LIST_MARKS) for part in _SEPARATOR.split(cell))
    return [part for part in parts if part and label_key(part) not in _NO_LABEL_KEYS]


def joined(labels: Iterable[object]) -> str:
    """The one cell for a set of labels, in whatever order they come."""
    return ",".join(sorted(set(map(str, labels)))) or NO_LABEL


def holds_several(cells: Iterable[str]) -> bool:
    """Whether the cells list labels, rather than being labels with a comma in their name.

    They do if a listed label also stands alone, or if all of a cell's labels occur elsewhere too.
    """
    distinct = {label_key(cell): cell for cell in set(cells)}
    if all(_HALF_STARS.fullmatch(key) for key in distinct if key):
        return False
    sets = [set(map(label_key, parts_of(cell))) for cell in distinct.values()]
    uses = Counter(label for labels in sets for label in labels)
    alone = {label for labels in sets if len(labels) == 1 for label in labels}
    return any(
        labels & alone or all(uses[label] > 1 for label in labels)
        for labels in sets
        if len(labels) > 1
    )


def fold_sets(cells: Sequence[str]) -> list[str]:
    """Give each label its commonest spelling, and each set of labels one cell."""
    distinct = {cell: parts_of(cell) for cell in set(cells)}
    given = [part for cell in cells for part in distinct[cell]]
    spelling = dict(zip(given, fold_labels(given), strict=True))
    folded = {cell: joined(map(spelling.get, parts)) for cell, parts in distinct.items()}
    return [folded[cell] for cell in cells]
