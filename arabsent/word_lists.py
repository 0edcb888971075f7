"""The shipped tables in `lexicons/`, and the dialects that mark their rows."""

import csv
from collections.abc import Iterable, Mapping
from functools import cache

from arabsent.archive.shipped import data_folder
from arabsent.errors import check_choice

DIALECTS = ("msa", "levantine", "gulf", "egyptian", "iraqi", "maghrebi", "english", "french")
COMMON = "common"  # Marks a word that every variety of Arabic uses.

Row = Mapping[str, str]
Dialects = str | Iterable[str] | None


@cache
def shipped_rows(table: str) -> tuple[Row, ...]:
    """The rows of `lexicons/<table>.tsv`."""
    path = data_folder("lexicons") / f"{table}.tsv"
    with path.open(encoding="utf-8-sig", newline="") as file:
        return tuple(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE, restval=""))


def cell_items(cell: str) -> list[str]:
    """The items of a cell that holds several, parted by Latin or Arabic commas."""
    return [item for item in map(str.strip, cell.replace("،", ",").split(",")) if item]


def particles(group: str) -> tuple[str, ...]:
    """The forms of one group in `particles.tsv`."""
    (row,) = [row for row in shipped_rows("particles") if row["group"] == group]
    return tuple(cell_items(row["forms"]))


def pattern_of(kind: str) -> str:
    """A regular expression for any row of one kind in `patterns.tsv`."""
    rows = shipped_rows("patterns")
    return "(?:{})".format("|".join(row["pattern"] for row in rows if row["kind"] == kind))


def letter_changes(use: str) -> list[tuple[str, str]]:
    """Each letter that one use in `letters.tsv` changes, and what it becomes."""
    rows = [row for row in shipped_rows("letters") if row["use"] == use]
    return [(letter, row["become"]) for row in rows for letter in row["letters"].split()]


def spellings(row: Row) -> list[str]:
    """A row's term, then its Arabizi forms."""
    return [row["term"], *cell_items(row.get("arabizi", ""))]


def chosen(dialects: Dialects) -> frozenset[str] | None:
    """Check the name of a dialect, or several. `None` stands for all."""
    if dialects is None:
        return None
    names = frozenset([dialects] if isinstance(dialects, str) else dialects)
    for name in sorted(names, key=repr):
        check_choice("dialects", name, DIALECTS)
    return names


def as_json(dialects: Dialects) -> str | list[str] | None:
    """A choice of dialects, in a form that can be saved."""
    return dialects if dialects is None or isinstance(dialects, str) else list(dialects)


def in_dialects(rows: Iterable[Row], dialects: Dialects) -> list[Row]:
    """The rows marked for one of these dialects, as common, or not at all."""
    names = chosen(dialects)
    if names is None:
        return list(rows)
    names |= {COMMON}
    return [row for row in rows if names.intersection(cell_items(row.get("dialect") or COMMON))]
