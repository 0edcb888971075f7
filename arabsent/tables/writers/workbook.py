"""Excel workbooks, in which a text is always a text and never a formula, a link or a number."""

import datetime
import math
import numbers
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, BinaryIO

import xlsxwriter
from xlsxwriter.exceptions import FileCreateError

from arabsent.errors import ArabsentError
from arabsent.tables.cells import cell_text
from arabsent.tables.table import Table
from arabsent.tables.writers import Write
from arabsent.tables.writers.arrays import whole_characters

# Excel's own limits. It counts a cell's length in UTF-16 units, and keeps 15 digits of a number.
SHEET_ROWS = 1_048_576
SHEET_COLUMNS = 16_384
CELL_CHARACTERS = 32_767
LARGEST_EXACT = 10**15 - 1

_DATE_FORMATS = {
    datetime.datetime: "yyyy-mm-dd hh:mm:ss",
    datetime.date: "yyyy-mm-dd",
    datetime.time: "hh:mm:ss",
    datetime.timedelta: "[h]:mm:ss",
}
_OTHER_FORMATS = "Write .csv, .jsonl or .parquet instead."


@contextmanager
def workbook_writer(file: BinaryIO) -> Iterator[Write]:
    """Write one sheet, a row at a time."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        options = {"constant_memory": True, "tmpdir": folder, "use_zip64": True}
        workbook = xlsxwriter.Workbook(file, options)
        sheet = _Sheet(workbook)
        try:
            yield sheet.write
            workbook.close()
        except FileCreateError as error:
            raise error.args[0] from None  # The OSError, such as a full disk.
        finally:
            sheet.cells.row_data_fh.close()  # Windows cannot delete a file that is open.


class _Sheet:
    def __init__(self, workbook: xlsxwriter.Workbook) -> None:
        self.cells = workbook.add_worksheet()
        self.bold = workbook.add_format({"bold": True})
        self.dates = {
            type: workbook.add_format({"num_format": form}) for type, form in _DATE_FORMATS.items()
        }
        self.row = 0

    def write(self, batch: Table) -> None:
        if not self.row:
            self._start(batch)
        if self.row + len(batch) > SHEET_ROWS:
            raise ArabsentError(
                f"A sheet holds {SHEET_ROWS - 1:,} rows below its header, and there are more. "
                + _OTHER_FORMATS
            )
        for cells in zip(*map(batch.values, batch.names), strict=True):
            for column, cell in enumerate(cells):
                if type(cell) is str:
                    self._write_text(column, cell)
                elif cell is not None:
                    self._write_value(column, cell)
            if not any(cells) and all(cell in (None, "") for cell in cells):
                self.cells.write_blank(self.row, 0, None, self.bold)  # Keeps a last blank row.
            self.row += 1

    def _start(self, batch: Table) -> None:
        if len(batch.names) > SHEET_COLUMNS:
            raise ArabsentError(f"A sheet holds {SHEET_COLUMNS:,} columns. {_OTHER_FORMATS}")
        self.cells.freeze_panes(1, 0)
        sample = batch.slice(0, 100)
        for column, (name, heading) in enumerate(zip(batch.names, batch.header, strict=True)):
            longest = max(map(len, [heading, *sample.texts(name)]))
            self.cells.set_column(column, column, min(max(longest + 2, 9), 60))
            self._write_text(column, heading, self.bold)
        self.row = 1

    def _write_text(self, column: int, text: str, style: Any = None) -> None:
        if not text:
            return
        if not text.isprintable():
            text = whole_characters(text)
        if 2 * len(text) > CELL_CHARACTERS and len(text.encode("utf-16-le")) > 2 * CELL_CHARACTERS:
            raise ArabsentError(
                f"Row {self.row + 1:,} has a text longer than the {CELL_CHARACTERS:,} characters "
                f"that a cell holds. {_OTHER_FORMATS}"
            )
        self.cells.write_string(self.row, column, text, style)

    def _write_value(self, column: int, cell: Any) -> None:
        if isinstance(cell, bool):
            self.cells.write_boolean(self.row, column, cell)
        elif _is_exact_number(cell):
            self.cells.write_number(self.row, column, cell)
        elif type(cell) in self.dates and _is_sheet_date(cell):
            self.cells.write_datetime(self.row, column, cell, self.dates[type(cell)])
        else:
            self._write_text(column, cell_text(cell))


def _is_exact_number(cell: Any) -> bool:
    if isinstance(cell, numbers.Integral):
        return abs(int(cell)) <= LARGEST_EXACT
    return isinstance(cell, numbers.Real) and math.isfinite(cell)


def _is_sheet_date(cell: Any) -> bool:
    """A sheet has no time zones, and no reliable dates before March 1900."""
    return getattr(cell, "tzinfo", None) is None and getattr(cell, "year", 2000) > 1900
