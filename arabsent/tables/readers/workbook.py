"""Excel and OpenDocument workbooks."""

import zipfile
import zlib
from collections.abc import Iterable, Iterator
from datetime import date, datetime, time
from itertools import chain, islice
from typing import Any
from xml.etree.ElementTree import ParseError

from python_calamine import (
    CalamineError,
    CalamineWorkbook,
    CellError,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from arabsent.errors import ArabsentError, ArabsentWarning, Setting
from arabsent.limits import MAX_UNPACKED_BYTES
from arabsent.tables.cells import cell_text
from arabsent.tables.names import is_named, name_words
from arabsent.tables.notices import tell
from arabsent.tables.readers.layout import MOST_TITLE_ROWS, SAMPLE_ROWS, find_layout
from arabsent.tables.readers.workbook_parts import WorkbookZip, too_long_a_time
from arabsent.tables.reading_options import Reading
from arabsent.tables.sources import Bytes, SettingAsRead
from arabsent.tables.table import Table

BATCH_CELLS = 60_000

# The last two are how zipfile meets an unknown compression, and XML an unknown encoding.
_DAMAGE = (
    CalamineError, zipfile.BadZipFile, zlib.error, EOFError, ParseError, RuntimeError, LookupError,
)  # fmt: skip


def read_workbook(source: Bytes, reading: Reading) -> Iterator[Table]:
    """Read one sheet, each cell with its own type."""
    file = source.whole(MAX_UNPACKED_BYTES)
    try:
        parts = WorkbookZip(file)
        file.seek(0)
        sheet, others = _choose(CalamineWorkbook.from_filelike(file), parts, reading)
    except PasswordError:
        raise ArabsentError("it has a password. Save a copy without one.", "password") from None
    except _DAMAGE as error:
        raise ArabsentError(
            "it is damaged, or is not a workbook ({reason}).", "damaged_file", reason=str(error)
        ) from error

    source.found["sheet"] = SettingAsRead(sheet.name, others)
    top = sheet.top(SAMPLE_ROWS + (reading.header_row or 0))
    layout = find_layout(top, reading.header_row)
    header = layout.header(top, len(top[0]))
    source.found["header_row"] = SettingAsRead(layout.header_row)
    rows = islice(sheet.rows(), layout.start + layout.has_header, None)
    source.rows = sheet.height - layout.start - layout.has_header
    if not source.rows:
        yield Table.from_header(header, [[] for _ in header])
    while batch := list(islice(rows, max(BATCH_CELLS // len(header), 100))):
        yield Table.from_header(header, map(_tidy, zip(*batch, strict=True)))


class _Sheet:
    """A loaded sheet."""

    def __init__(self, workbook: CalamineWorkbook, parts: WorkbookZip, name: str) -> None:
        self.name = name
        self._exact = parts.inspect(name)
        self._cells = workbook.get_sheet_by_name(name, load_merged_cells=False)
        start, end = self._cells.start or (0, 0), self._cells.end or (-1, -1)
        exact_columns = [column for cells in self._exact.values() for column in cells]
        self.height = max([end[0], *self._exact]) + 1
        self._left = min([start[1], *exact_columns])
        self._margins = start[1] - self._left, max([end[1], *exact_columns]) - end[1]

    def rows(self) -> Iterator[list[Any]]:
        """Every row from the sheet's first, and from its first column in use."""
        width = self._cells.width if self._cells.end else 0
        stored: Any = (
            self._cells.iter_rows(preserve_errors=True, empty_as_none=True) if width else ()
        )
        left, right = ([None] * margin for margin in self._margins)
        missing = iter(lambda: [None] * width, None)
        for number, row in enumerate(islice(chain(_unless_too_long(stored), missing), self.height)):
            cells = [*left, *row, *right]
            if number in self._exact:
                for column, cell in self._exact[number].items():
                    cells[column - self._left] = cell
            yield cells

    def top(self, count: int) -> list[list[str]]:
        """The first rows, as text."""
        return [list(map(cell_text, _tidy(row))) for row in islice(self.rows(), count)]


def _unless_too_long(rows: Iterable[list[Any]]) -> Iterator[list[Any]]:
    try:
        yield from rows
    except OverflowError:
        raise too_long_a_time("a cell") from None


def _choose(
    workbook: CalamineWorkbook, parts: WorkbookZip, reading: Reading
) -> tuple[_Sheet, tuple[str, ...]]:
    """The sheet that the user names or that alone can hold the texts, and all the choices."""
    sheets = [sheet for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    if reading.sheet is None:
        names = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    else:
        names = [_named([sheet.name for sheet in sheets], reading.sheet)]
    filled, with_texts, chosen = [], [], None
    for name in names:
        sheet = _Sheet(workbook, parts, name)
        if not sheet.height:
            continue
        filled.append(name)
        if _names_texts(sheet, reading):
            with_texts.append(name)
        if chosen is None or with_texts == [name]:  # Keep one only: each is wholly in memory.
            chosen = sheet
    if chosen is None and reading.sheet is not None:
        raise ArabsentError(
            "that sheet is empty. Choose another with {setting}.",
            "empty_sheet",
            [sheet.name for sheet in sheets],
            setting=Setting("sheet"),
        )
    if chosen is None:
        raise ArabsentError("it is empty.", "empty_file")
    choices = tuple(
        sheet.name for sheet in sheets if sheet.name in filled or sheet.name not in names
    )
    if len(with_texts or filled) > 1:
        raise ArabsentError(
            "it has several sheets: {choices}. Choose one with {setting}.",
            "sheet_in_doubt",
            choices,
            setting=Setting("sheet"),
        )
    if reading.sheet is None and len(choices) > 1:
        tell(
            ArabsentWarning(
                'only the sheet "{sheet}" is read, and not {choices}. Choose another with '
                "{setting}.",
                "sheets_skipped",
                [name for name in choices if name != chosen.name],
                sheet=chosen.name,
                setting=Setting("sheet"),
            )
        )
    return chosen, choices


def _named(names: list[str], wanted: str) -> str:
    alike = [name for name in names if name.strip().casefold() == wanted.strip().casefold()]
    if alike:
        return alike[0]
    if wanted.isdecimal() and 1 <= int(wanted) <= len(names):
        return names[int(wanted) - 1]
    raise ArabsentError(
        '{setting}: there is no sheet "{name}". The sheets are {choices}.',
        "no_such_sheet",
        names,
        setting=Setting("sheet"),
        name=wanted,
    )


def _names_texts(sheet: _Sheet, reading: Reading) -> bool:
    top = sheet.top(MOST_TITLE_ROWS)
    layout = find_layout(top, None)
    header = top[layout.start] if layout.has_header and sheet.height > layout.start + 1 else []
    if reading.text_column and not reading.text_column.isdecimal():
        return name_words(reading.text_column) in map(name_words, header)
    return any(is_named(cell, "text") for cell in header)


def _tidy(cells: Any) -> list[Any]:
    """Whole numbers as integers, since a workbook has only floats, and errors as their text."""
    types = set(map(type, cells))
    if CellError in types:
        cells = [cell.value if isinstance(cell, CellError) else cell for cell in cells]
    if types - {type(None)} == {date, datetime}:  # The loader gives midnight as a bare day.
        cells = [datetime.combine(cell, time()) if type(cell) is date else cell for cell in cells]
    if float in types:
        return [
            int(cell) if type(cell) is float and cell.is_integer() and abs(cell) < 1e15 else cell
            for cell in cells
        ]
    return list(cells)
