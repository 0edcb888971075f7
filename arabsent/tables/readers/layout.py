"""Where a table starts among a file's first rows, and whether it starts with a header."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from arabsent.errors import ArabsentError, ArabsentWarning, Notice, Setting
from arabsent.tables.cells import kind, repeats
from arabsent.tables.names import (
    ASKING_WORDS,
    is_known,
    is_made_of_names,
    is_named,
    name_words,
    names_texts_only,
)
from arabsent.tables.notices import tell

SAMPLE_ROWS = 300
MOST_TITLE_ROWS = 30

Rows = Sequence[Sequence[str]]

_ENGLISH_QUESTIONS = ("what ", "how ", "which ", "any ")
_CODE_NAME = re.compile(r"[A-Za-z]{1,3}\d+|[A-Za-z]\w*_\w+|(Column|Unnamed:) ?\d+", re.ASCII)


class Layout(NamedTuple):
    """The table's first row, from 0, and whether that row names the columns."""

    start: int
    has_header: bool
    guessed: bool = True

    @property
    def header_row(self) -> int:
        """The layout as `Reading` gives it."""
        return self.start + 1 if self.has_header else 0

    def header(self, rows: Rows, width: int) -> list[str]:
        """The columns' headings, and a note of anything unusual about them."""
        if titles := [row for row in rows[: self.start] if _filled(row)]:
            wording = "Rows left out above the table, as its title: {rows}."
            tell(Notice(wording, "title_rows", rows=len(titles), setting=Setting("header_row")))
        if self.has_header:
            header = [*rows[self.start], *[""] * width][:width]
            if self.guessed and not any(
                is_known(cell) or names_texts_only(cell) for cell in header
            ):
                could_be_text = _filled(header) == 1 and kind("".join(header)) == "phrase"
                tell(
                    (ArabsentWarning if could_be_text else Notice)(
                        "Row {row} is read as the header. If there is none, give {setting}.",
                        "header_guessed",
                        row=self.start + 1,
                        setting=Setting("header_row", 0),
                    )
                )
            return header
        if self.guessed:
            wording = "The first row is read as data. If it is a header, give {setting}."
            tell(Notice(wording, "no_header", setting=Setting("header_row", 1)))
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
    if best is not None and _filled(rows[best]) > 1 and _is_header(rows, best):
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


def _is_header(rows: Rows, number: int) -> bool:
    """Whether a row names the columns. One that could hold a text does not."""
    row = rows[number]
    others = [other for other in rows[number + 1 :] if other != row]  # Joined files repeat it.
    cells = [
        _standing(cell.strip(), [other[place].strip() for other in others if other[place:]])
        for place, cell in enumerate(row)
        if cell.strip()
    ]
    if "text's name" in cells and "repeated" not in cells:
        return True
    if alike := cells.count("repeated") + cells.count("same type"):
        return cells.count("name") + cells.count("text's name") > alike
    if "name" in cells or "over dates" in cells:
        return True
    if "sentence" in cells:
        return False
    if "over values" in cells:
        return True
    if len(cells) == 1:
        return cells[0] in ("code name", "form's question")
    headings = not {"code name", "form's question", "over Arabic"}.isdisjoint(cells)
    return set(cells) == {"question"} or (headings and "other" not in cells)


def _standing(cell: str, column: list[str]) -> str:
    """How a cell stands to those below it."""
    below = [other for other in column if other]
    if names_texts_only(cell) and below.count(cell) <= len(below) / 10:
        return "text's name"
    if (is_known(cell) or is_made_of_names(cell)) and below.count(cell) <= len(below) / 10:
        return "name"
    own, kinds = kind(cell), Counter(map(kind, below))
    usual = kinds.most_common(1)[0][0] if below else "blank"
    if usual in ("number", "date", "code"):
        if own not in ("word", "phrase"):
            return "same type"
        return "over dates" if usual == "date" else "over values"
    if cell.casefold() in map(str.casefold, below) and not is_named(cell, "label"):
        return "repeated"
    over_arabic = cell.isascii() and usual == "phrase" and not any(map(str.isascii, below))
    asks = not ASKING_WORDS.isdisjoint(name_words(cell))
    if _is_question(cell) and (
        asks or (over_arabic and cell.lower().startswith(_ENGLISH_QUESTIONS))
    ):
        return "form's question"
    if _is_question(cell) and 3 * sum(map(_is_question, below)) <= len(below):
        return "question"
    if _CODE_NAME.fullmatch(cell) and not any(map(_CODE_NAME.fullmatch, below)):
        return "code name"
    if len(cell.split()) > 3:
        return "sentence"
    # Among a few rows, it is no surprise that the first has a label of its own.
    if usual == "word" and repeats(below) and len(below) >= 50:
        return "over values"
    if cell.isalpha() and over_arabic:
        return "over Arabic"
    return "word" if own == "word" else "other"


def _is_question(cell: str) -> bool:
    return cell.rstrip(" *").endswith(("?", "؟", ":"))
