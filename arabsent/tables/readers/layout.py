"""Where a table starts among a file's first rows, and whether it starts with a header."""

import logging
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from arabsent.errors import ArabsentError, Notice, Setting
from arabsent.tables.cells import kind, repeats
from arabsent.tables.names import hints_at, is_known, is_named

log = logging.getLogger(__name__)

SAMPLE_ROWS = 300
MOST_TITLE_ROWS = 30

Rows = Sequence[Sequence[str]]


class Layout(NamedTuple):
    """The table's first row, from 0, and whether that row names the columns."""

    start: int
    has_header: bool
    guessed: bool = True

    def header(self, rows: Rows, width: int) -> list[str]:
        """The columns' headings, and a note of anything unusual about them."""
        if skipped := sum(map(bool, map(_filled, rows[: self.start]))):
            log.info(f"Rows left out above the table, as its title: {skipped}.")
        if self.has_header:
            return [*rows[self.start], *[""] * width][:width]
        if self.guessed:
            wording = "The first row is read as data. If it is a header, give {setting}."
            log.info(Notice(wording, "no_header", setting=Setting("header_row", 1)))
        return [f"column_{number}" for number in range(1, width + 1)]


def find_layout(rows: Rows, header_row: int | None) -> Layout:
    """Find the layout. In doubt a row is data, since a row taken for a title would be lost."""
    if header_row:
        if header_row > len(rows) or not _filled(rows[header_row - 1]):
            raise ArabsentError(
                "{setting}: row {row} is empty.",
                "empty_header",
                setting=Setting("header_row"),
                row=header_row,
            )
        return Layout(header_row - 1, True, guessed=False)
    first = next((number for number, row in enumerate(rows) if _filled(row)), 0)
    if header_row == 0 or not any(map(_filled, rows)):
        return Layout(first, False, guessed=header_row is None)

    top = [n for n in range(first, min(first + MOST_TITLE_ROWS, len(rows))) if _filled(rows[n])]
    named = [n for n in top if _known(rows[n]) and _heads_titles(rows, first, n)]
    best = max(named, key=lambda n: (_known(rows[n]), _filled(rows[n])), default=None)
    if best is not None and _filled(rows[best]) > 1 and _is_header(rows, best, lead=2):
        return Layout(best, True)

    # The names are unusual, so the table starts at the first row that is as full as most.
    usual = Counter(filter(None, map(_filled, rows))).most_common(1)[0][0]
    possible = [n for n in top if 2 * _filled(rows[n]) > usual and _heads_titles(rows, first, n)]
    full = [n for n in possible if _filled(rows[n]) >= usual]
    after_gap = [n for n in possible if n > first and not _filled(rows[n - 1])]
    for number in full[:1] + after_gap[:1] + possible[:1]:
        if (number == first or _filled(rows[number]) > 1) and _is_header(rows, number):
            return Layout(number, True)
    if best is not None and _filled(rows[best]) == 1:
        return Layout(best, True)
    return Layout(first, _is_header(rows, first))


def names_texts(rows: Rows) -> bool:
    """Whether one of the first rows is a header of several cells, with a column of texts."""
    return any(
        _filled(row) > 1 and any(is_named(cell, "text") for cell in row)
        for row in rows[:MOST_TITLE_ROWS]
    )


def _filled(row: Sequence[str]) -> int:
    return sum(1 for cell in row if cell.strip())


def _known(row: Sequence[str]) -> int:
    """How strongly a row's cells read as the names of columns."""
    if _filled(row) == 2 and "date" in map(kind, row):  # A line such as `Date, 2024-01-31`.
        return 0
    return sum(is_known(cell) + is_named(cell, "text") for cell in row if len(cell) < 40)


def _heads_titles(rows: Rows, first: int, number: int) -> bool:
    """Whether the rows above this one could be a title, rather than rows of the same table."""
    above = rows[first:number]
    if not above or (_known(rows[number]) > 2 and _filled(rows[number]) > 1):
        return True
    narrower = all(_filled(row) < _filled(rows[number]) for row in above)
    return narrower or (not _filled(above[-1]) and len(above) <= 8)


def _is_header(rows: Rows, number: int, lead: int = 0) -> bool:
    """Let each column vote on whether this row's cell is of a piece with those below it."""
    votes = lead
    for position, cell in enumerate(rows[number]):
        below = [row[position] for row in rows[number + 1 :] if position < len(row)]
        below = [other for other in below if other.strip()]
        if not cell.strip() or not below:
            continue
        own, usual = kind(cell), Counter(map(kind, below)).most_common(1)[0][0]
        if is_known(cell) and below.count(cell) <= len(below) / 10:
            votes += 2
        elif usual in ("number", "date", "code"):
            votes += -1 if own == usual else 2 * (own in ("word", "phrase"))
        elif cell.strip().casefold() in {other.strip().casefold() for other in below}:
            votes -= 2
        elif repeats(below) and usual == "word":
            votes += 1
        elif usual == "phrase":
            votes += _vote_among_texts(cell, below)
    return votes > 0


def _vote_among_texts(cell: str, below: Sequence[str]) -> int:
    words = len(cell.split())
    short = words <= 3
    if short and hints_at(cell, "text") and (cell.isascii() or len(below[0].split()) > 3):
        return 1
    if cell.isascii() and cell.strip().isidentifier() and not any(map(str.isascii, below)):
        return 1
    # Among a few rows, it is no surprise that the first has a label of its own.
    like_a_heading = short or cell.rstrip().endswith(("?", "؟", ":"))
    return 0 if words == 1 or (like_a_heading and len(below) >= 50) else -1
