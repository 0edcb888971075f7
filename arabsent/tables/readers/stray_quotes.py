"""Rows swallowed between a quote that one text opens and a later text closes.

That is valid CSV for one cell with line breaks, so no parser objects. What gives it away is that
the cell's lines begin and end with the other cells of whole rows, or, in a table of one column,
that it has many lines which are each as long as a row.
"""

import logging
from collections.abc import Iterator
from statistics import median

import pyarrow.compute as pc

from arabsent.errors import ArabsentError, Notice, Setting
from arabsent.tables.cells import kind, repeats
from arabsent.tables.readers.dialect import split_lines
from arabsent.tables.readers.layout import SAMPLE_ROWS
from arabsent.tables.table import Table

log = logging.getLogger(__name__)

# In a file with more texts of several lines than this, line breaks are a habit.
_FEW_CELLS = 2
# Texts of fewer lines are too common to doubt, and fewer rows show no usual length.
_LEAST_LINES = 4


class QuoteCheck:
    """Refuses the batches of a file in which a quoted cell seems to hold rows of the table."""

    def __init__(self, delimiter: str, sample: str) -> None:
        self._delimiter = delimiter
        self._rows_end_in_crlf = sample.partition("\n")[0].endswith("\r")
        self._cells_with_breaks = 0

    def __call__(self, batch: Table, first_line: int) -> None:
        suspects = self._in_one_column if len(batch.names) == 1 else self._in_several_columns
        for name, cell in suspects(batch):
            raise ArabsentError(
                'the quote before "{opening}" (near line {line:,}) closes only in a later row, '
                "which would merge the rows between. Give {plain} to read quotes as "
                "ordinary characters, or {csv} if that is really one text.",
                "quotes_in_doubt",
                ("plain", "csv"),
                opening=_opening(cell),
                line=first_line + batch.texts(name).index(cell),
                plain=Setting("quotes", "plain"),
                csv=Setting("quotes", "csv"),
            )

    def _in_several_columns(self, batch: Table) -> Iterator[tuple[str, str]]:
        delimiter = self._delimiter
        columns: list[_Column] = []
        for position, name in enumerate(batch.names):
            cells = _with_line_breaks(batch, name)
            after = len(batch.names) - 1 - position
            for cell in cells:
                pieces = cell.count(delimiter) >= position + after and list(
                    _outer_pieces(cell, delimiter, position, after)
                )
                if not pieces:
                    continue
                columns = columns or [_Column(batch, name) for name in batch.names]
                # Where line breaks are a habit, only sure signs count.
                lenient = delimiter == "\t" or len(cells) <= _FEW_CELLS
                fits = [columns[place].holds(piece, lenient) for place, piece in pieces if piece]
                if fits and sum(fits) >= 0.75 * len(fits):
                    yield name, cell

    def _in_one_column(self, batch: Table) -> Iterator[tuple[str, str]]:
        (name,) = batch.names
        cells = _with_line_breaks(batch, name)
        self._cells_with_breaks += len(cells)
        if not cells or self._cells_with_breaks > _FEW_CELLS:
            return
        rows = [text for text in batch.texts(name) if text.strip() and text not in cells]
        for cell in cells:
            # Only a CSV writer doubles a quote, or breaks a text otherwise than it ends a row.
            if '"' in cell or (self._rows_end_in_crlf and "\r\n" not in cell):
                continue
            if _are_like(split_lines(cell), rows):
                yield name, cell
            log.warning(
                Notice(
                    'The text that starts "{opening}" is in quotes over several lines, and '
                    "is read as one row. If they are separate texts, give {setting}.",
                    "quoted_lines",
                    opening=_opening(cell),
                    setting=Setting("quotes", "plain"),
                )
            )


def _are_like(lines: list[str], rows: list[str]) -> bool:
    """Whether a cell's lines could be rows. A real text's are shorter, or parted by blank ones."""
    lengths = [len(line.strip()) for line in lines if line.strip()]
    if min(len(lengths), len(rows)) < _LEAST_LINES or len(lengths) <= 0.75 * len(lines):
        return False
    return 0.5 <= median(lengths) / median(map(len, rows)) <= 2


class _Column:
    """What a column's cells are like."""

    def __init__(self, batch: Table, name: str) -> None:
        cells = batch.slice(0, SAMPLE_ROWS).texts(name)
        self.values = set(batch.texts(name))
        self.kinds = set(map(kind, cells))
        self.is_open = not repeats(cells)

    def holds(self, piece: str, lenient: bool) -> bool:
        """Whether `piece` could be a cell of this column."""
        if piece in self.values:
            return True
        own = kind(piece)
        if own not in self.kinds or piece.startswith(" "):  # As after a comma in a sentence.
            return False
        return own in ("date", "code") or (self.is_open and (lenient or own == "number"))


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
