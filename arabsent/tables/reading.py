"""Open any input as batches of rows."""

import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from arabsent.errors import ArabsentError, ArabsentWarning, Setting, check_choice
from arabsent.tables.notices import collected_notices, tell
from arabsent.tables.readers.arff import ARFF_START, read_arff
from arabsent.tables.readers.delimited import read_delimited
from arabsent.tables.readers.dialect import is_table
from arabsent.tables.readers.folder import read_folder
from arabsent.tables.readers.json_cursor import SCRIPT_START
from arabsent.tables.readers.json_records import read_json
from arabsent.tables.readers.labelled_lines import (
    find_labels,
    is_fasttext,
    read_labelled_lines,
    split_fasttext,
)
from arabsent.tables.readers.text import Text, read_lines
from arabsent.tables.readers.whatsapp import chat_style, read_whatsapp
from arabsent.tables.reading_options import AUTOMATIC, EXTENSIONS, INPUT_FORMATS, Reading
from arabsent.tables.sources import Bytes, Input, name_of, open_bytes
from arabsent.tables.table import Table

MOST_BATCH_ROWS = 50_000

_SIGNATURES = {b"PK\x03\x04": "xlsx", b"\xd0\xcf\x11\xe0": "xlsx", b"PAR1\x15": "parquet"}
_NOT_TABLES = (b"%PDF-", b"\x89PNG", b"\xff\xd8\xff", b"Rar!\x1a", b"7z\xbc\xaf", b"\xfd7zXZ")
_FASTTEXT_START = re.compile(r"__label__[-+\w]+ ")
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
    """Read a whole file, a folder of classes, an `Upload` or standard input (`"-"`)."""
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
        check_choice("format", reading.format, INPUT_FORMATS)
    if content.folder:
        return "csv", read_folder(content.folder, content, reading.encoding)
    if not content.head:
        raise ArabsentError("it is empty.", "empty_file")
    if content.head.startswith(_NOT_TABLES):
        raise ArabsentError(
            "it is not a table. The formats are {formats}.",
            "not_a_table",
            formats=", ".join(INPUT_FORMATS),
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
    if reading.format is None:
        format = _text_format(text, reading, format)
        is_described = (reading.delimiter, reading.header_row, reading.quotes) != (None,) * 3
        if format in ("txt", "csv", "tsv") and not is_described:
            found = find_labels(text.sample)
            if found and not found.is_csv and (format == "txt" or found.is_ragged):
                return "csv", read_labelled_lines(text, found.split)
            format = "csv" if found and format == "txt" else format
    match format:
        case "json" | "jsonl":
            return format, read_json(text, reading, lines=format == "jsonl")
        case "csv" | "tsv":
            return format, read_delimited(text, reading)
        case "whatsapp":
            return format, read_whatsapp(text)
        case "fasttext":
            return format, read_labelled_lines(text, split_fasttext)
        case "arff":
            return format, read_arff(text)
    return "txt", read_lines(text)


def _text_format(text: Text, reading: Reading, by_extension: str | None) -> str:
    """The format of a text file. Only `.txt` and unknown extensions leave it open."""
    sample = text.sample
    if by_extension == "csv" and _FASTTEXT_START.match(sample) and not reading.delimiter:
        return "fasttext"
    if by_extension not in (None, "txt"):
        return by_extension
    script = SCRIPT_START.match(sample)
    if _JSON_START.match(sample, script.end() if script else 0):
        return "jsonl"
    if reading.delimiter is None and not reading.header_row:
        if ARFF_START.match(sample):
            return "arff"
        if is_fasttext(sample):
            return "fasttext"
        if chat_style(sample):
            return "whatsapp"
        if not is_table(sample, named_header=by_extension is None):
            return "txt"
    return "tsv" if "\t" in sample[:1000] else "csv"
