"""A look inside a zipped workbook before it is loaded.

The loader holds a sheet's whole rectangle in memory, with a copy of a shared string for each use,
so the limits are checked here first. It also rounds long integers and blanks a formula that was
never calculated, which is how pandas stores a text such as `=) حلو`, and turns a
negative number in a date's format into midnight. Those cells are read here.
"""

import html
import posixpath
import re
import zipfile
from collections.abc import Iterator
from datetime import timedelta
from itertools import chain
from typing import IO, Any
from xml.etree import ElementTree

from arabsent.errors import ArabsentError
from arabsent.limits import MAX_LINE_BYTES, MAX_SHEET_CELLS, MAX_UNPACKED_BYTES
from arabsent.tables.sources import CHUNK_BYTES

# Each matches only cells that hold something, since formatted empty ones are not loaded.
_WIDE_CELL = re.compile(rb' r="([A-Z]{2,7})\d+"[^>/]*>')
_FAR_ROW = re.compile(rb' r="[A-Z]+(\d{4,12})"[^>/]*>')
_SHARED = re.compile(rb't="s"[^>]*><v>(\d{1,10})<')
_LONG_INTEGER = re.compile(rb"<v>(-?\d{16,40})</v>")
_FORMULA = re.compile(rb"<f>([^<]*)</f>(?:<v ?/>|<v>(0|#NAME\?)?</v>|(?=</c>))")
_CELL_START = re.compile(rb'<c r="([A-Z]+)(\d+)"([^>]*)>')
_ODD_NUMBER = re.compile(rb"<v>((?=-|[\d.]+[eE]|\d{10})-?\d+(?:\.\d*)?(?:[eE][-+]?\d+)?)</v>")
_STYLE = re.compile(rb' s="(\d+)"')
_DATE_FORMATS = dict.fromkeys(map(str, [*range(14, 23), 45, 47]), "d") | {"46": "[h]"}
_DURATION = re.compile(r"\[(h+|m+|s+)\]", re.IGNORECASE)
_LITERAL = re.compile(r'"[^"]*"|[\\_*].|\[[^\]]*\]')
_ARABIC_OUTSIDE_STRINGS = re.compile(r'[^"\'!(\[]*[\u0600-\u06ff][^"\'!(\[]*|[)(:].*')


class WorkbookZip:
    """The files inside a workbook. An old `.xls` has none, and a format that bounds its size."""

    def __init__(self, file: IO[bytes]) -> None:
        self._sheets: dict[str, str] = {}
        self._string_sizes: list[int] = []
        self._date_styles: dict[int, str] = {}  # Their formats' codes.
        if file.read(2) != b"PK":
            return
        self._zip = zipfile.ZipFile(file)
        # zipfile reads no more than the stated size, and then finds a false one by its checksum.
        _check_size(sum(part.file_size for part in self._zip.infolist()))
        names = set(self._zip.namelist())
        if not names & {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}:
            raise ArabsentError(
                "it is a zip archive but not a workbook. Unpack it first.", "not_a_table"
            )
        if {"xl/workbook.xml", "xl/_rels/workbook.xml.rels"} <= names:
            self._find_sheets(names)
        if "xl/styles.xml" in names:
            self._find_date_styles()
        if "xl/sharedStrings.xml" in names:
            for xml in self._pieces("xl/sharedStrings.xml", b"si>"):
                self._string_sizes += map(len, xml.split(b"</si>")[:-1])

    def inspect(self, sheet: str) -> dict[int, dict[int, Any]]:
        """Check a sheet's size, and return the cells to correct, by row and column from 0."""
        exact: dict[int, dict[int, Any]] = {}
        if sheet not in self._sheets:
            return exact
        columns, rows, text_bytes, sizes = 26, 1000, 0, self._string_sizes
        for xml in self._pieces(self._sheets[sheet], b"row>"):
            columns = max([columns, *map(_column_number, set(_WIDE_CELL.findall(xml)))])
            rows = max([rows, *map(int, _FAR_ROW.findall(xml))])
            text_bytes += sum(sizes[n] for n in map(int, _SHARED.findall(xml)) if n < len(sizes))
            _check_size(text_bytes)
            if rows * columns > MAX_SHEET_CELLS:
                raise ArabsentError(
                    'the sheet "{sheet}" reaches row {rows:,} and column {columns:,}, and the '
                    "limit is {limit:,} cells. Clear stray cells, or save it as CSV.",
                    "sheet_too_large",
                    sheet=sheet,
                    rows=rows,
                    columns=columns,
                    limit=MAX_SHEET_CELLS,
                )
            for position, value in chain(_inexact_cells(xml), self._misread_as_dates(xml)):
                cell = _CELL_START.match(xml, max(xml.rfind(b"<c ", 0, position), 0))
                if cell and not (isinstance(value, int) and b't="str"' in cell[3]):
                    exact.setdefault(int(cell[2]) - 1, {})[_column_number(cell[1]) - 1] = value
        return exact

    def _find_date_styles(self) -> None:
        styles = ElementTree.fromstring(b"".join(self._pieces("xl/styles.xml", b"/>")))
        own = {
            f.get("numFmtId", ""): f.get("formatCode", "") for f in styles.iterfind("{*}numFmts/*")
        }
        codes = _DATE_FORMATS | own
        for number, style in enumerate(styles.iterfind("{*}cellXfs/*")):
            code = codes.get(style.get("numFmtId", ""), "")
            if _DURATION.search(code) or set(_LITERAL.sub("", code).lower()) & set("dmyhs"):
                self._date_styles[number] = code

    def _misread_as_dates(self, xml: bytes) -> Iterator[tuple[int, Any]]:
        for match in _ODD_NUMBER.finditer(xml) if self._date_styles else ():
            cell = _CELL_START.match(xml, max(xml.rfind(b"<c ", 0, match.start()), 0))
            style = cell and b't="str"' not in cell[3] and _STYLE.search(cell[3])
            if not (cell and style and (code := self._date_styles.get(int(style[1])))):
                continue
            number = float(match[1])
            if not _DURATION.search(code):
                if number < 0:
                    yield match.start(), number
            elif abs(number) > timedelta.max.days:  # The loader would crash.
                raise too_long_a_time(f"the cell {(cell[1] + cell[2]).decode()}")

    def _find_sheets(self, names: set[str]) -> None:
        links, book = (
            ElementTree.fromstring(b"".join(self._pieces(name, b"\0")))
            for name in ("xl/_rels/workbook.xml.rels", "xl/workbook.xml")
        )
        targets = {link.get("Id"): link.get("Target", "") for link in links}
        for sheet in book.iterfind(".//{*}sheet"):
            link = next((value for key, value in sheet.items() if key.endswith("}id")), None)
            part = posixpath.join("/xl", targets.get(link, "")).lstrip("/")
            if part in names:
                self._sheets[sheet.get("name", "")] = part

    def _pieces(self, name: str, tag: bytes) -> Iterator[bytes]:
        """A part's XML, cut only after a closing tag."""
        rest = b""
        with self._zip.open(name) as part:
            while chunk := part.read(CHUNK_BYTES):
                whole, closing, rest = (rest + chunk).rpartition(tag)
                if len(rest) > MAX_LINE_BYTES:
                    raise ArabsentError(
                        "a row is longer than the limit of {limit:,} bytes.",
                        "line_too_long",
                        limit=MAX_LINE_BYTES,
                    )
                yield whole + closing
        yield rest


def too_long_a_time(cell: str) -> ArabsentError:
    """The error for a duration that Python cannot hold."""
    return ArabsentError(
        "{cell} is formatted as hours, but holds too large a number. Format it as a number.",
        "duration_too_long",
        cell=cell,
    )


def _inexact_cells(xml: bytes) -> Iterator[tuple[int, Any]]:
    for match in _LONG_INTEGER.finditer(xml):
        yield match.start(), int(match[1])
    for match in _FORMULA.finditer(xml):
        formula = html.unescape(match[1].decode(errors="replace"))
        # XlsxWriter stores 0 for what it has not calculated, but a real formula may give 0 too.
        # One that gives an empty string is marked as a string, and is left as it is.
        if match[2] == b"0" and not _ARABIC_OUTSIDE_STRINGS.fullmatch(formula):
            continue
        if not xml.endswith(b't="str">', 0, match.start()):
            yield match.start(), f"={formula}"


def _column_number(letters: bytes) -> int:
    number = 0
    for letter in letters:
        number = 26 * number + letter - ord("A") + 1
    return number


def _check_size(size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise ArabsentError(
            "it unpacks to more than the limit of {limit:,} bytes. Save it as CSV.",
            "unpacks_too_large",
            limit=MAX_UNPACKED_BYTES,
        )
