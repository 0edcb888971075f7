"""CSV, TSV and plain lines, put together a column at a time."""

import codecs
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from arabsent.errors import ArabsentError, Notice, Setting
from arabsent.tables.guard import guarded, is_guarding
from arabsent.tables.notices import tell
from arabsent.tables.table import Table, cell_bytes, strings, text_array
from arabsent.tables.writers import Write


@contextmanager
def delimited_writer(
    file: BinaryIO, delimiter: str, *, header: bool = True, saved: bool = True
) -> Iterator[Write]:
    """Write CSV or TSV. A `saved` file starts with the mark that tells Excel it is UTF-8."""
    guard = is_guarding.get() and not file.isatty()
    count, started = 0, False

    def write_rows(columns: list[pa.Array]) -> None:
        nonlocal count
        for position, column in enumerate(columns):
            if guard:
                column, more = guarded(column)
                count += more
            columns[position] = _quoted(column, delimiter, alone=len(columns) == 1)
        _write_lines(file, columns, delimiter)

    def write(batch: Table) -> None:
        nonlocal started
        if not started:
            started = True
            file.write(codecs.BOM_UTF8 * (saved and guard))
            if header:
                write_rows([strings([heading]) for heading in batch.header])
        write_rows([text_array(batch, name) for name in batch.names])

    yield write
    if count:
        tell(
            Notice(
                "Cells given a leading apostrophe, so that no spreadsheet runs them as formulas: "
                "{count:,}. Reading the file takes it off again. For other programs, write "
                "without it: {setting}.",
                "cells_guarded",
                count=count,
                setting=Setting("no_guard"),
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
    file.write(cell_bytes(lines)[0].data)  # The lines lie end to end in Arrow's buffer.


def _quoted(column: pa.Array, delimiter: str, alone: bool) -> pa.Array:
    # Some locales' Excel splits a .csv at semicolons, and ours sniffs tabs.
    chosen = _holding(column, b'"\r\n\t' + (b",;" if delimiter == "," else b""))
    if alone:  # An empty line would be taken for no row at all.
        chosen |= np.diff(cell_bytes(column)[1]) == 0
    if not chosen.any():
        return column
    escaped = pc.replace_substring(column.filter(chosen), '"', '""')
    return pc.replace_with_mask(column, chosen, pc.binary_join_element_wise('"', escaped, '"', ""))


def _holding(column: pa.Array, characters: bytes) -> np.ndarray:
    """Which cells hold one of some ASCII characters. This is several times a regex's speed."""
    data, starts = cell_bytes(column)
    found = data == characters[0]
    for character in characters[1:]:
        found |= data == character
    cells = np.zeros(len(column), bool)
    cells[np.searchsorted(starts, np.flatnonzero(found), side="right") - 1] = True
    return cells
