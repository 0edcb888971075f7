"""Excel workbooks, in which a text is always a text and never a formula, a link or a number.

The rows' XML is streamed straight into the zip. XlsxWriter takes nearly four times as long: see
docs/benchmarks/files.md.
"""

import datetime
import math
import numbers
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any, BinaryIO

from arabsent.errors import ArabsentError
from arabsent.tables.cells import cell_text
from arabsent.tables.table import Table
from arabsent.tables.writers import Write
from arabsent.tables.writers import workbook_package as package

# Excel's own limits. It counts a cell's length in UTF-16 units, and keeps 15 digits of a number.
SHEET_ROWS = 1_048_576
SHEET_COLUMNS = 16_384
CELL_CHARACTERS = 32_767
LARGEST_EXACT = 10**15 - 1
SHEET_BYTES = 2 * 10**9  # Beyond this it needs Zip64, which not every spreadsheet opens.

_OTHER_FORMATS = "Write .csv, .jsonl or .parquet instead."
_DAY_ZERO = datetime.datetime(1899, 12, 30)
_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", "\r": "&#13;"}
# XML cannot hold control characters, so Excel spells them `_x0001_`, and that `_` as `_x005F_`.
_SPECIAL = re.compile(r"[&<>\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff_](?<!_(?!x[0-9A-Fa-f]{4}))")


@contextmanager
def workbook_writer(file: BinaryIO) -> Iterator[Write]:
    """Write one sheet, a batch at a time."""
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=2) as workbook:
        for name, xml in package.PARTS.items():
            with workbook.open(name, "w") as part:  # Undated, so equal tables give equal bytes.
                part.write(xml.encode())
        with workbook.open(package.SHEET, "w") as part:
            sheet = _SheetWriter(part)
            yield sheet.write
            if not sheet.rows:
                sheet.write(Table({}))
            part.write(package.SHEET_END.encode())


class _SheetWriter:
    def __init__(self, part: IO[bytes]) -> None:
        self.part = part
        self.rows = self.size = 0

    def write(self, batch: Table) -> None:
        if not self.rows:
            self._start(batch)
        if self.rows + len(batch) > SHEET_ROWS:
            raise ArabsentError(
                "A sheet holds {limit:,} rows below its header, and there are more. "
                + _OTHER_FORMATS,
                "too_many_rows",
                limit=SHEET_ROWS - 1,
            )
        self._write_rows(list(map(batch.values, batch.names)), len(batch))

    def _start(self, batch: Table) -> None:
        if len(batch.names) > SHEET_COLUMNS:
            raise ArabsentError(
                "A sheet holds {limit:,} columns. " + _OTHER_FORMATS,
                "too_many_columns",
                limit=SHEET_COLUMNS,
            )
        sample = batch.slice(0, 100)
        longest = [max(map(len, [name, *sample.texts(name)])) for name in batch.names]
        self.part.write(package.sheet_start([min(max(n + 2, 9), 60) for n in longest]).encode())
        self._write_rows([[heading] for heading in batch.header], 1, f' s="{package.BOLD}"')

    def _write_rows(self, columns: list[list[Any]], count: int, style: str = "") -> None:
        rows = [str(self.rows + number) for number in range(1, count + 1)]
        pieces = [[f'<row r="{row}">' for row in rows]]
        for position, cells in enumerate(columns):
            letters = _column_letters(position)
            pieces.append(
                [_cell(letters + row, cell, style) for row, cell in zip(rows, cells, strict=True)]
            )
        xml = "".join(["".join(row) + "</row>" for row in zip(*pieces, strict=True)]).encode()
        self.rows, self.size = self.rows + count, self.size + len(xml)
        if self.size > SHEET_BYTES:
            raise ArabsentError(
                "The sheet would pass {limit:,} bytes. " + _OTHER_FORMATS,
                "sheet_too_large",
                limit=SHEET_BYTES,
            )
        self.part.write(xml)


def _cell(place: str, cell: Any, style: str) -> str:
    if type(cell) is not str:
        if cell is None:
            return ""
        if isinstance(cell, bool):
            return f'<c r="{place}" t="b"><v>{cell:d}</v></c>'
        if _is_exact_number(cell):
            return f'<c r="{place}"><v>{cell}</v></c>'
        if type(cell) in package.DATE_STYLES and _is_sheet_date(cell):
            return f'<c r="{place}" s="{package.DATE_STYLES[type(cell)]}"><v>{_days(cell)}</v></c>'
        cell = cell_text(cell)
    if not cell:
        return ""
    if 2 * len(cell) > CELL_CHARACTERS:
        _check_length(place, cell)
    text = _SPECIAL.sub(_escape, cell)
    return f'<c r="{place}"{style} t="inlineStr"><is><t xml:space="preserve">{text}</t></is></c>'


def _escape(match: re.Match[str]) -> str:
    character = match[0]
    if "\ud800" <= character <= "\udfff":  # Half an emoji, which only JSON can hold.
        return "\ufffd"
    return _ENTITIES.get(character) or f"_x{ord(character):04X}_"


def _check_length(place: str, text: str) -> None:
    if len(text.encode("utf-16-le", "surrogatepass")) > 2 * CELL_CHARACTERS:
        raise ArabsentError(
            "The text for {cell} is longer than the {limit:,} characters that a cell holds. "
            + _OTHER_FORMATS,
            "cell_too_long",
            cell=place,
            limit=CELL_CHARACTERS,
        )


def _is_exact_number(cell: Any) -> bool:
    if isinstance(cell, float):
        return math.isfinite(cell)
    return isinstance(cell, int | numbers.Integral) and abs(int(cell)) <= LARGEST_EXACT


def _is_sheet_date(cell: Any) -> bool:
    """A sheet has no time zones, and no reliable dates before March 1900."""
    return getattr(cell, "tzinfo", None) is None and getattr(cell, "year", 2000) > 1900


def _days(cell: Any) -> float:
    if type(cell) is datetime.date:
        cell = datetime.datetime.combine(cell, datetime.time())
    elif type(cell) is datetime.time:
        cell = datetime.datetime.combine(_DAY_ZERO, cell)
    span = cell if type(cell) is datetime.timedelta else cell - _DAY_ZERO
    return span / datetime.timedelta(days=1)


def _column_letters(position: int) -> str:
    before, last = divmod(position, 26)
    return (_column_letters(before - 1) if before else "") + chr(ord("A") + last)
