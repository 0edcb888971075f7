"""Open any input as batches of rows."""

import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from arabsent.errors import ArabsentError, ArabsentWarning, Setting, check_choice
from arabsent.tables.notices import collected_notices, tell
from arabsent.tables.readers.delimited import read_delimited
from arabsent.tables.readers.dialect import is_table
from arabsent.tables.readers.json_cursor import SCRIPT_START
from arabsent.tables.readers.json_records import read_json
from arabsent.tables.readers.text import Text, read_lines
from arabsent.tables.reading_options import AUTOMATIC, EXTENSIONS, FORMATS, Reading
from arabsent.tables.sources import Bytes, Input, name_of, open_bytes
from arabsent.tables.table import Table

MOST_BATCH_ROWS = 50_000

_SIGNATURES = {b"PK\x03\x04": "xlsx", b"\xd0\xcf\x11\xe0": "xlsx", b"PAR1\x15": "parquet"}
_NOT_TABLES = (b"%PDF-", b"\x89PNG", b"\xff\xd8\xff", b"Rar!\x1a", b"7z\xbc\xaf", b"\xfd7zXZ")
_JSON_START = re.compile(r'\s*(\[\s*)?\{\s*"')


class OpenTable:
    """An open table. Iterating over it gives its batches of rows, once.

    Attributes
    ----------
    name : str
        What messages call it.
    format : str
        The format that it is read in.
    first : Table
        Its first batch, which has no rows only if the table has none, or is yet to arrive.
    live : bool
        Whether it is a pipe, whose batches are whatever has arrived.
    found : dict
        For each of `sheet`, `records`, `header_row` and `encoding` that applies, the `value` that
        it is read with and its `choices`.
    """

    def __init__(self, content: Bytes, reading: Reading) -> None:
        self.name, self.live, self._content = content.name, content.live, content
        self.found = content.found
        self.format, self._batches = _open(content, reading)
        first = next(self._batches, None)
        if first is None:
            raise ArabsentError("it is empty.", "empty_file")
        self._first_read = first
        self.first = first.slice(0, MOST_BATCH_ROWS)
        self._rows = 0

    def __iter__(self) -> Iterator[Table]:
        batch: Table | None = self._first_read
        while batch is not None:
            for start in range(0, len(batch) or 1, MOST_BATCH_ROWS):
                part = batch.slice(start, start + MOST_BATCH_ROWS)
                self._rows += len(part)
                yield part
            with _naming(self.name):
                batch = next(self._batches, None)

    def estimated_rows(self) -> int | None:
        """About how many rows there are in all, where that can be told from those read."""
        share = self._content.share_read()
        return self._content.rows or (round(self._rows / share) if share else None)


@contextmanager
def open_table(path: Input, reading: Reading = AUTOMATIC) -> Iterator[OpenTable]:
    """Open a file, an `Upload` or standard input (`"-"`), to read it in batches."""
    with ExitStack() as stack:
        with _naming(name_of(path)):
            source = OpenTable(stack.enter_context(open_bytes(path)), reading)
        yield source


def read_table(path: Input, reading: Reading = AUTOMATIC) -> Table:
    """Read a whole file, an `Upload` or standard input (`"-"`)."""
    with open_table(path, reading) as source:
        return Table.concat(source)


@contextmanager
def _naming(name: str) -> Iterator[None]:
    """Put the file's name before its errors and warnings."""
    try:
        with collected_notices() as notices:
            yield
    except ArabsentError as error:
        raise error.within(name) from error.__cause__
    for notice in notices:
        tell(notice.within(name) if isinstance(notice, ArabsentWarning) else notice)


def _open(content: Bytes, reading: Reading) -> tuple[str, Iterator[Table]]:
    if reading.format is not None:
        check_choice("format", reading.format, FORMATS)
    if not content.head:
        raise ArabsentError("it is empty.", "empty_file")
    if content.head.startswith(_NOT_TABLES):
        raise ArabsentError(
            "it is not a table. The formats are {formats}.",
            "not_a_table",
            formats=", ".join(FORMATS),
        )
    # Exports often have the wrong extension, and the first bytes of these formats do not lie.
    signed = [name for start, name in _SIGNATURES.items() if content.head.startswith(start)]
    format = reading.format or next(iter(signed), EXTENSIONS.get(content.extension))
    if format in ("xlsx", "parquet") and not signed:
        raise ArabsentError(
            "it is damaged, or is not really {format}. If it is text, give {setting}.",
            "damaged_file",
            format=format,
            setting=Setting("format", "csv"),
        )
    if format == "xlsx":
        from arabsent.tables.readers.workbook import read_workbook

        return format, read_workbook(content, reading)
    if format == "parquet":
        from arabsent.tables.readers.parquet import read_parquet

        return format, read_parquet(content)

    text = Text(content, reading.encoding)
    if reading.format is None and format in (None, "txt"):
        format = _text_format(text, reading, has_extension=format is not None)
    if format in ("json", "jsonl"):
        return format, read_json(text, reading, lines=format == "jsonl")
    if format in ("csv", "tsv"):
        return format, read_delimited(text, reading)
    return "txt", read_lines(text)


def _text_format(text: Text, reading: Reading, has_extension: bool) -> str:
    script = SCRIPT_START.match(text.sample)
    if _JSON_START.match(text.sample, script.end() if script else 0):
        return "jsonl"
    described = reading.delimiter is not None or reading.header_row
    if described or is_table(text.sample, named_header=not has_extension):
        return "tsv" if "\t" in text.sample[:1000] else "csv"
    return "txt"
