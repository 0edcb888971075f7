"""How a delimited file is written: its delimiter, its quoting and its header."""

import csv
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace

from arabsent.errors import ArabsentError, Setting
from arabsent.limits import MAX_LINE_BYTES
from arabsent.tables.names import is_known, is_named
from arabsent.tables.readers.layout import SAMPLE_ROWS, Layout, find_layout, names_texts
from arabsent.tables.reading_options import Reading

DELIMITERS = "\t;,|؛"  # A tie goes to the one that texts are least likely to hold.
NO_DELIMITER = "\x1f"  # What the parsers are given for a table of one column.

_DELIMITER_NAMES = {"tab": "\t", "\\t": "\t", "none": ""}
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_ESCAPE = re.compile(r'\\(["\\])')
_QUOTED = re.compile(r'"[^"]*"')
_SEP_LINE = re.compile(r'"?sep=(.)"?\1*[\r\n]', re.IGNORECASE)

csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_BYTES))


@dataclass(frozen=True)
class Dialect:
    """How lines divide into cells.

    `plain` says that quotes are ordinary characters, and `spaced` that a space follows each
    delimiter.
    """

    delimiter: str
    plain: bool = False
    spaced: bool = False

    def split(self, line: str) -> list[str]:
        """A line's cells, with quotes as ordinary characters."""
        cells = line.rstrip("\r\n").split(self.delimiter)
        return [cell.lstrip(" ") for cell in cells] if self.spaced else cells

    def parse(self, lines: list[str], start: int, width: int = 0) -> tuple[list[str] | None, int]:
        """The cells of the row at `start`, or `None` if it breaks CSV's rules; and its lines.

        Databases and PHP write a quote as `\\"`. That is tried where CSV's own rule does not fit.
        """
        rest = range(start, len(lines))
        cells, used = self._parse(lines[number] for number in rest)
        misfit = cells is None or width not in (0, len(cells))
        if misfit and any('\\"' in line for line in lines[start : start + used]):
            other, span = self._parse(_ESCAPE.sub(_unescaped, lines[number]) for number in rest)
            if other is not None and width in (0, len(other)):
                return other, span
            if cells is None and other is None:
                used = max(used, span)
        return cells, used

    def _parse(self, lines: Iterable[str]) -> tuple[list[str] | None, int]:
        reader = csv.reader(
            lines,
            delimiter=self.delimiter,
            skipinitialspace=self.spaced,
            strict=True,
        )
        try:
            return next(reader), reader.line_num
        except csv.Error:
            return None, reader.line_num


def _unescaped(escape: re.Match[str]) -> str:
    return escape[1].replace('"', '""')


@dataclass(frozen=True)
class Form:
    """A delimited file's dialect and header, the lines before its data, and its first rows."""

    dialect: Dialect
    header: list[str]
    header_row: int
    skipped_lines: int
    sample: list[list[str]]


def split_lines(text: str) -> list[str]:
    """Lines with their ends. Only CR and LF end one, unlike in `str.splitlines`."""
    return _LINE.findall(text)


def find_form(sample: str, reading: Reading) -> Form:
    """Judge a file's form from its first lines."""
    lines = split_lines(sample)
    declared = _SEP_LINE.match(sample)  # Excel's way of naming the delimiter.
    lines = lines[bool(declared) :]
    given = declared[1] if declared and reading.delimiter is None else reading.delimiter
    given = given and _DELIMITER_NAMES.get(given, given)
    if given and (len(given) > 1 or given in '"\r\n'):
        raise ArabsentError(
            "{setting} takes one character, `tab` or `none`, not {value!r}.",
            "bad_value",
            setting=Setting("delimiter"),
            value=given,
        )

    dialect = _dialect(lines, _sniff(lines) if given is None else given or NO_DELIMITER, reading)
    rows, starts = _first_rows(lines, dialect, reading)
    layout = find_layout(rows, reading.header_row)
    if given is None and rows and _is_one_column(rows[layout.start :], layout, dialect):
        dialect = _dialect(lines, NO_DELIMITER, reading)
        rows, starts = _first_rows(lines, dialect, reading)
        layout = find_layout(rows, reading.header_row)
    if not rows:
        raise ArabsentError("it is empty.", "empty_file")

    first, *others = rows[layout.start :]
    if len(first) > 1 and all(cell.startswith(" ") for cell in first[1:] if cell):
        dialect = replace(dialect, spaced=any(first[1:]) and layout.has_header)
        rows, starts = _first_rows(lines, dialect, reading)
        first, *others = rows[layout.start :]
    others = [row for row in others if any(row)]
    width = len(first)
    if others and not layout.has_header:
        width = max(width, Counter(map(len, others)).most_common(1)[0][0])
    elif len(others) > 1 and all(row[width:] == [""] for row in others):
        width += 1  # A delimiter ends every row but the header.
    skipped = bool(declared) + starts[layout.start + layout.has_header]
    return Form(dialect, layout.header(rows, width), layout.header_row, skipped, others)


def is_table(sample: str, named_header: bool) -> bool:
    """Whether lines hold consistent tabs, or start with usual names only.

    With `named_header`, any header that names a column of texts is enough.
    """
    lines = split_lines(sample)
    for delimiter in DELIMITERS:
        first = Dialect(delimiter).split(next(iter(lines), ""))
        if len(first) > 1 and all(map(is_known, first)) and names_texts([first]):
            return True
    for delimiter in DELIMITERS if named_header else "\t":
        rows, _ = _first_rows(lines, _dialect(lines, delimiter, Reading()), Reading())
        widths = Counter(len(row) for row in rows if any(row))
        if names_texts(rows) and (delimiter == "\t" or len(widths) < 5):
            return True
        if delimiter == "\t" and widths.total() > 1:
            width, count = widths.most_common(1)[0]
            if width > 1 and count >= 0.9 * widths.total():
                return True
    return len(lines) > 1 and bool(
        _SEP_LINE.match(sample) or (named_header and is_named(lines[0], "text"))
    )


def _sniff(lines: list[str]) -> str:
    """The delimiter that gives the most regular rows, whether or not quotes enclose cells."""
    plain = [line for line in lines[:100] if line.strip()]
    quoted = split_lines(_QUOTED.sub("x", "".join(plain)))
    return max(DELIMITERS, key=lambda mark: max(_regularity(r, mark) for r in (plain, quoted)))


def _regularity(rows: list[str], delimiter: str) -> float:
    """The pattern score of van den Burg et al. (2019): many rows, wide, and of few widths."""
    counts = Counter(row.count(delimiter) for row in rows)
    return sum(n * max(marks, 1e-3) / (marks + 1) / len(counts) for marks, n in counts.items())


def _dialect(lines: list[str], delimiter: str, reading: Reading) -> Dialect:
    """A CSV writer leaves no quote outside a quoted cell, so many such show that none was used."""
    if reading.quotes:
        return Dialect(delimiter, plain=reading.quotes == "plain")
    edge = rf"[^{re.escape(delimiter)}\r\n]"
    for quote in ('""', rf'\\"(?={edge})'):
        cell = rf'(?<!{edge}) ?"(?:{quote}|[^"])*+"(?!{edge})'
        rest, quoted = re.subn(cell, "", "".join(lines))
        if rest.count('"') // 2 <= quoted:
            return Dialect(delimiter)
    return Dialect(delimiter, plain=True)


def _first_rows(
    lines: list[str], dialect: Dialect, reading: Reading
) -> tuple[list[list[str]], list[int]]:
    """The first rows, and the line at which each of them, and the next, starts."""
    rows: list[list[str]] = []
    starts = [0]
    while starts[-1] < len(lines) and len(rows) < SAMPLE_ROWS + (reading.header_row or 0):
        cells, used = (None, 1) if dialect.plain else dialect.parse(lines, starts[-1])
        if cells is None:
            cells, used = dialect.split(lines[starts[-1]]), 1
        rows.append(cells)
        starts.append(starts[-1] + used)
    return rows, starts


def _is_one_column(rows: list[list[str]], layout: Layout, dialect: Dialect) -> bool:
    """Whether the delimiter is only punctuation inside the texts."""
    if layout.has_header:
        return len(rows[0]) == 1
    filled = [row for row in rows if any(row)]
    widths = Counter(map(len, filled))
    if not widths or widths.most_common(1)[0][0] == 1:
        return True
    if dialect.delimiter == "\t":
        return False
    as_in_prose = all(cell.startswith(" ") for row in filled for cell in row[1:])
    return as_in_prose or widths.most_common(1)[0][1] < 0.75 * len(filled)
