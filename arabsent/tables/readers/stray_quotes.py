"""Rows swallowed between a quote that one text opens and a later text closes.

That is valid CSV for one cell with line breaks, so no parser objects. What gives it away is that
the cell's lines begin and end with the other cells of whole rows. A table of one column has no
other cells, so there the user is told how many texts span lines.
"""

from collections.abc import Iterator
from functools import partial
from statistics import median

import pyarrow.compute as pc

from arabsent.errors import ArabsentError, ArabsentWarning, Setting
from arabsent.tables.cells import kind, repeats
from arabsent.tables.notices import tell
from arabsent.tables.readers.dialect import split_lines
from arabsent.tables.readers.layout import SAMPLE_ROWS
from arabsent.tables.table import Table

_POSSIBLE, _SURE = 1, 2
# In one column, a text that is this rare and this long, and looks like rows, is refused.
_FEW_CELLS, _LEAST_LINES = 2, 4


class QuoteCheck:
    """Refuses the batches of a file in which a quoted cell seems to hold rows of the table."""

    def __init__(self, delimiter: str, sample: str) -> None:
        self._delimiter = delimiter
        self._rows_end_in_crlf = sample.partition("\n")[0].endswith("\r")
        self._doubted, self._first_doubted = 0, ""

    def __call__(self, batch: Table, first_line: int) -> None:
        columns: list[ColumnShape] = []
        for position, name in enumerate(batch.names):
            cells = _with_line_breaks(batch, name)
            if len(batch.names) == 1:
                # Only a CSV writer breaks a text otherwise than it ends a row.
                cells = [cell for cell in cells if "\r\n" in cell or not self._rows_end_in_crlf]
                self._doubt(cells)
                if cells and self._doubted <= _FEW_CELLS:
                    texts = batch.texts(name)
                    for cell in filter(partial(_is_like_rows, texts), cells):
                        raise _refusal(cell, first_line + texts.index(cell))
                continue
            fits: list[tuple[int, str]] = []
            after = len(batch.names) - 1 - position
            for cell in cells:
                if pieces := list(_outer_pieces(cell, self._delimiter, position, after)):
                    columns = columns or [ColumnShape(batch.texts(name)) for name in batch.names]
                    found = sorted(columns[place].fit(piece) for place, piece in pieces if piece)
                    if found and found[len(found) // 4]:  # Three quarters of them fit.
                        fits.append((found[len(found) // 4], cell))
            if not fits:
                continue
            # Where no quoting was meant, every cell of several lines is made of rows.
            fit, cell = max(fits, key=lambda pair: pair[0])
            if fit == _SURE or 2 * len(fits) >= len(cells):
                raise _refusal(cell, first_line + batch.texts(name).index(cell))
            self._doubt([cell for _, cell in fits])

    def finish(self) -> None:
        """Warn of the texts that may each be several rows."""
        if self._doubted:
            tell(
                ArabsentWarning(
                    "texts that are in quotes over several lines, and are each read as one row: "
                    '{count:,}. The first starts "{opening}". To read a text a line, give '
                    "{setting}.",
                    "quoted_lines",
                    ("plain", "csv"),
                    count=self._doubted,
                    opening=_opening(self._first_doubted),
                    setting=Setting("quotes", "plain"),
                )
            )

    def _doubt(self, cells: list[str]) -> None:
        self._doubted += len(cells)
        self._first_doubted = self._first_doubted or next(iter(cells), "")


def _is_like_rows(texts: list[str], cell: str) -> bool:
    """A real text's lines are shorter than rows, or are parted by blank ones."""
    lines, rows = split_lines(cell), [len(text) for text in texts if text and text != cell]
    lengths = [len(line.strip()) for line in lines if line.strip()]
    if min(len(lengths), len(rows)) < _LEAST_LINES or len(lengths) <= 0.75 * len(lines):
        return False
    # Only a CSV writer doubles a quote.
    return '"' not in cell and 0.5 <= median(lengths) / median(rows) <= 2


def _refusal(cell: str, line: int) -> ArabsentError:
    return ArabsentError(
        'the quote before "{opening}" (near line {line:,}) closes only in a later row, '
        "which would merge the rows between. Give {plain} to read quotes as "
        "ordinary characters, or {csv} if that is really one text.",
        "quotes_in_doubt",
        ("plain", "csv"),
        opening=_opening(cell),
        line=line,
        plain=Setting("quotes", "plain"),
        csv=Setting("quotes", "csv"),
    )


class ColumnShape:
    """What a column's cells are like."""

    def __init__(self, cells: list[str]) -> None:
        self._values = set(cells)
        self._shapes = set(map(_shape, cells[:SAMPLE_ROWS]))
        self._is_open = not repeats(cells[:SAMPLE_ROWS])
        self.has_texts = self._is_open and any(own == "phrase" for own, _ in self._shapes)

    def fit(self, piece: str) -> int:
        """Whether `piece` is surely a cell of this column, possibly one, or none (0)."""
        if piece in self._values:
            return _SURE
        shape = _shape(piece)
        if shape not in self._shapes or piece.startswith(" "):  # As after a comma in a sentence.
            return 0
        if shape[0] in ("date", "code") or (shape[0] == "number" and self._is_open):
            return _SURE
        return _POSSIBLE * self._is_open


def _shape(cell: str) -> tuple[str, bool]:
    return kind(cell), cell.isascii()


def _with_line_breaks(batch: Table, name: str) -> list[str]:
    column = batch.columns[name]
    assert not isinstance(column, list)
    data = bytes(column.buffers()[2] or b"")
    if b"\n" not in data and b"\r" not in data:  # Far quicker than searching cell by cell.
        return []
    line_break = "\n" if b"\n" in data else "\r"
    return column.filter(pc.match_substring(column, line_break)).to_pylist()


def _outer_pieces(cell: str, delimiter: str, before: int, after: int) -> Iterator[tuple[int, str]]:
    """What would be other columns' cells if each line were a row; nothing if one falls short."""
    if cell.count(delimiter) < before + after:
        return
    lines = [line.rstrip("\r\n").split(delimiter) for line in split_lines(cell + " ")]
    pieces: list[tuple[int, str]] = []
    for number, parts in enumerate(lines):
        leading, trailing = before * (number > 0), after * (number < len(lines) - 1)
        if len(parts) > leading + trailing:
            pieces += enumerate(parts[:leading])
            pieces += enumerate(parts[len(parts) - trailing :], before + 1)
        elif parts != [""]:
            return
    yield from pieces


def _opening(cell: str) -> str:
    return split_lines(cell)[0].strip()[:30]
