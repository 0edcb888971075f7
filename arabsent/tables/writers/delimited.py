"""CSV, TSV and plain lines, put together a column at a time."""

import codecs
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from arabsent.errors import ArabsentError, Notice
from arabsent.tables.notices import tell
from arabsent.tables.table import Table, strings, text_array
from arabsent.tables.writers import Write

_FORMULA = r"^[\t\r\n]*[-=+@]"
_NEGATIVE_NUMBER = r"^-([0-9٠-٩]+([.,٫][0-9٠-٩]+)*|\.[0-9]+)([eE][-+]?[0-9]+)?%?$"


@contextmanager
def delimited_writer(
    file: BinaryIO, delimiter: str, *, header: bool = True, saved: bool = True
) -> Iterator[Write]:
    """Write CSV or TSV. A `saved` file starts with the mark that tells Excel it is UTF-8."""
    guard = not file.isatty()
    guarded, started = 0, False

    def write_rows(columns: list[pa.Array]) -> None:
        nonlocal guarded
        for position, column in enumerate(columns):
            if guard:
                column, count = _as_text_in_spreadsheets(column)
                guarded += count
            columns[position] = _quoted(column, delimiter, alone=len(columns) == 1)
        _write_lines(file, columns, delimiter)

    def write(batch: Table) -> None:
        nonlocal started
        if not started:
            started = True
            file.write(codecs.BOM_UTF8 * saved)
            if header:
                write_rows([strings([heading]) for heading in batch.header])
        write_rows([text_array(batch, name) for name in batch.names])

    yield write
    if guarded:
        tell(
            Notice(
                "Cells given a leading apostrophe, so that no spreadsheet runs them as formulas: "
                "{count:,}.",
                "cells_guarded",
                count=guarded,
            )
        )


@contextmanager
def lines_writer(file: BinaryIO, *, saved: bool = True) -> Iterator[Write]:
    """Write one column as a text a line, and several as TSV, as Excel's `.txt` files are."""
    with delimited_writer(file, "\t", saved=saved) as write_table:

        def write(batch: Table) -> None:
            if len(batch.names) > 1:
                return write_table(batch)
            column = text_array(batch, batch.names[0])
            if _holding(column, b"\r\n").any():
                raise ArabsentError(
                    "A text holds a line break, so it cannot be written as one line. "
                    "Write a .csv file instead.",
                    "line_break_in_line",
                )
            return _write_lines(file, [column], "")

        yield write


def _write_lines(file: BinaryIO, columns: list[pa.Array], delimiter: str) -> None:
    parts = [part for column in columns for part in (column, delimiter)]
    lines = pc.binary_join_element_wise(*parts[:-1], "\n", "")
    file.write(_bytes(lines)[0].data)  # The lines lie end to end in Arrow's buffer.


def _as_text_in_spreadsheets(column: pa.Array) -> tuple[pa.Array, int]:
    data, starts = _bytes(column)
    filled = np.flatnonzero(np.diff(starts))
    rows = filled[np.isin(data[starts[filled]], list(b"=+-@\t\r\n"))]
    if not len(rows):
        return column, 0
    cells = column.take(rows)
    risky = pc.and_not(
        pc.match_substring_regex(cells, _FORMULA), pc.match_substring_regex(cells, _NEGATIVE_NUMBER)
    )
    chosen = np.zeros(len(column), bool)
    chosen[rows] = risky.to_numpy(zero_copy_only=False)
    marked = pc.binary_join_element_wise("'", cells.filter(risky), "")
    return pc.replace_with_mask(column, chosen, marked), len(marked)


def _quoted(column: pa.Array, delimiter: str, alone: bool) -> pa.Array:
    # Some locales' Excel splits a .csv at semicolons, and ours sniffs tabs.
    chosen = _holding(column, b'"\r\n\t' + (b",;" if delimiter == "," else b""))
    if alone:  # An empty line would be taken for no row at all.
        chosen |= np.diff(_bytes(column)[1]) == 0
    if not chosen.any():
        return column
    escaped = pc.replace_substring(column.filter(chosen), '"', '""')
    return pc.replace_with_mask(column, chosen, pc.binary_join_element_wise('"', escaped, '"', ""))


def _holding(column: pa.Array, characters: bytes) -> np.ndarray:
    """Which cells hold one of some ASCII characters. This is several times a regex's speed."""
    data, starts = _bytes(column)
    found = data == characters[0]
    for character in characters[1:]:
        found |= data == character
    cells = np.zeros(len(column), bool)
    cells[np.searchsorted(starts, np.flatnonzero(found), side="right") - 1] = True
    return cells


def _bytes(column: pa.Array) -> tuple[np.ndarray, np.ndarray]:
    """A string array's UTF-8, and where in it each cell starts and the last one ends."""
    _, offsets, data = column.buffers()
    starts = np.frombuffer(offsets, np.int32)[column.offset :][: len(column) + 1]
    return np.frombuffer(data or b"", np.uint8)[starts[0] : starts[-1]], starts - starts[0]
