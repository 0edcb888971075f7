"""CSV and its kin.

Arrow parses each block that keeps to CSV's rules. It would read a stray quote or a ragged row
wrongly or refuse it without a line number, so a block with either is read row by row.
"""

import codecs
from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.csv

from arabsent.errors import ArabsentError, ArabsentWarning, Setting, settings
from arabsent.limits import MAX_TEXT_CHARACTERS
from arabsent.tables.cells import kind
from arabsent.tables.guard import unguarded
from arabsent.tables.notices import tell
from arabsent.tables.readers.dialect import NO_DELIMITER, find_form, split_lines
from arabsent.tables.readers.stray_quotes import ColumnShape, QuoteCheck
from arabsent.tables.readers.text import Block, Text, count_lines
from arabsent.tables.reading_options import Reading
from arabsent.tables.sources import SettingAsRead
from arabsent.tables.table import Table, strings

_QUOTE, _CR, _LF = b'"\r\n'


def read_delimited(text: Text, reading: Reading) -> Iterator[Table]:
    """Read a delimited file, every cell as a string."""
    parser = _Parser(text, reading)
    check_quotes = QuoteCheck(parser.dialect.delimiter, text.sample)
    for batch in parser.batches(text):
        if reading.quotes is None:
            check_quotes(batch, parser.line)
        columns = {name: unguarded(column) for name, column in batch.columns.items()}
        yield Table(columns, batch.headings)
    check_quotes.finish()


class _Parser:
    def __init__(self, text: Text, reading: Reading) -> None:
        form = find_form(text.sample, reading)
        self.dialect, self.skipped = form.dialect, form.skipped_lines
        self.header = unguarded(strings(form.header)).to_pylist()
        self.width = len(self.header)
        self.last_column = ColumnShape([row[-1] for row in form.sample if len(row) == self.width])
        text.source.found["header_row"] = SettingAsRead(form.header_row)
        self.quotes = reading.quotes
        self.line = 1  # The first line of the latest batch.
        self.warned = False

    def batches(self, text: Text) -> Iterator[Table]:
        rest, started = b"", False
        delimiter = self.dialect.delimiter.encode()
        for block in text.blocks(padding=b" \r\n" + delimiter * (len(delimiter) == 1)):
            block = self._below_header(block)
            if rest:
                block = Block(block.line - count_lines(rest), rest + block.data)
            self.line = block.line
            batch, rest = self._in_bulk(block.data) or self._row_by_row(block, last=False)
            if len(batch) or (text.source.live and not started):
                started = True
                yield batch
        if rest or not started:
            if rest:
                self.line += count_lines(block.data) - count_lines(rest)
            yield self._row_by_row(Block(self.line, rest), last=True)[0]

    def _below_header(self, block: Block) -> Block:
        if not self.skipped:
            return block
        above = block.data.splitlines(keepends=True)[: self.skipped]
        self.skipped -= len(above)
        return Block(block.line + len(above), block.data[sum(map(len, above)) :])

    def _in_bulk(self, data: bytes) -> tuple[Table, bytes] | None:
        """The block's whole rows and the bytes after them, if Arrow can be trusted with it."""
        delimiter = self.dialect.delimiter
        # Arrow would drop a U+FEFF that starts the block's first cell.
        if self.dialect.spaced or not delimiter.isascii() or data.startswith(codecs.BOM_UTF8):
            return None
        end = len(data) if self.dialect.plain else _end_of_regular_rows(data, ord(delimiter))
        if not end:
            return None
        names = list(map(str, range(self.width)))
        try:
            table = pyarrow.csv.read_csv(
                pa.py_buffer(data)[:end],
                pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=end + 1),
                pyarrow.csv.ParseOptions(
                    delimiter=delimiter,
                    quote_char=False if self.dialect.plain else '"',
                    newlines_in_values=True,
                    ignore_empty_lines=False,
                ),
                pyarrow.csv.ConvertOptions(
                    column_types=dict.fromkeys(names, pa.string()), check_utf8=False
                ),
            )
        except pa.ArrowInvalid:
            return None
        (batch,) = table.combine_chunks().to_batches()  # Unlike a column's, this copies nothing.
        return Table.from_header(self.header, batch.columns), data[end:]

    def _row_by_row(self, block: Block, last: bool) -> tuple[Table, bytes]:
        lines = split_lines(block.data.decode())
        rows: list[list[str]] = []
        position, short_row = 0, None
        while position < len(lines):
            number = block.line + position
            cells: list[str] | None = self.dialect.split(lines[position])
            assert cells is not None
            plain_fits, used = len(cells) == self.width, 1
            is_plain = self.quotes == "plain" or (self.dialect.plain and plain_fits)
            if '"' in lines[position] and not is_plain:
                quoted, used = self.dialect.parse(lines, position, self.width)
                if quoted is not None and (len(quoted) == self.width or not plain_fits):
                    cells = quoted
                elif quoted is None and not last and self._may_go_on(lines, position, used):
                    break
                elif plain_fits and self.quotes is None and _one_cell_has_quotes(cells):
                    used = 1  # A text that merely starts with a quote.
                elif quoted is not None:
                    cells = quoted
                else:
                    raise ArabsentError(
                        "line {line:,} opens a quote that is not closed as CSV requires. Mend "
                        "it, or give {setting} if the file's quotes enclose no cells.",
                        "open_quote",
                        line=number,
                        setting=Setting("quotes", "plain"),
                    )
            if self._ends_in_spare_cells(cells):
                cells = cells[: self.width]
            if len(cells) != self.width:
                self._check_ragged(cells, number, used, short_row)
            short_row = cells if len(cells) < self.width and any(cells) else None
            rows.append(self._fitted(cells))
            position += used
        columns = zip(*rows, strict=True) if rows else [()] * self.width
        batch = Table.from_header(self.header, [pa.array(cells, pa.string()) for cells in columns])
        return batch, "".join(lines[position:]).encode()

    @staticmethod
    def _may_go_on(lines: list[str], start: int, used: int) -> bool:
        """Whether a quoted cell is still open where the block ends, and of a possible length."""
        return start + used == len(lines) and sum(map(len, lines[start:])) <= MAX_TEXT_CHARACTERS

    def _ends_in_spare_cells(self, cells: list[str]) -> bool:
        """Whether a row only ends in delimiters, and no part of a text moved into the last cell."""
        if not 1 < self.width < len(cells) or any(map(str.strip, cells[self.width :])):
            return False
        last = cells[self.width - 1]
        return not last or self.last_column.has_texts or self.last_column.fit(last) > 0

    def _fitted(self, cells: list[str]) -> list[str]:
        if len(cells) > self.width:
            return [self.dialect.delimiter.join(cells)] if self.width == 1 else [""] * self.width
        return cells + [""] * (self.width - len(cells))

    def _check_ragged(
        self, cells: list[str], number: int, used: int, short_row: list[str] | None
    ) -> None:
        if self.dialect.delimiter == NO_DELIMITER or not any(map(str.strip, cells)):
            return
        if len(cells) > self.width:
            facts: dict[str, Any]
            if used > 1:
                cure = "It opens a quote that runs over later lines: mend it, or give {quotes}."
                facts = {"quotes": Setting("quotes", "plain")}
            else:
                cure = (
                    "Put quotes around a text that holds {between!r}, or give the right "
                    "{delimiter} (`none` for one column) or {header_row}."
                )
                facts = {"between": self.dialect.delimiter, **settings("delimiter", "header_row")}
            raise ArabsentError(
                "line {line:,} has {cells} cells, but the table has {columns} columns. " + cure,
                "too_many_cells",
                line=number,
                cells=len(cells),
                columns=self.width,
                **facts,
            )
        completes = short_row and len(short_row) + len(cells) - 1 == self.width
        if short_row and completes and kind(short_row[0]) != kind(cells[0]):
            raise ArabsentError(
                "lines {first:,} and {second:,} look like one row cut in two. "
                "Put quotes around a text that holds a line break.",
                "row_cut_in_two",
                first=number - 1,
                second=number,
            )
        if not self.warned:
            self.warned = True
            tell(
                ArabsentWarning(
                    "line {line:,} has fewer cells than the table has columns. "
                    "The last cells of such rows are read as empty.",
                    "too_few_cells",
                    line=number,
                )
            )


def _one_cell_has_quotes(cells: list[str]) -> bool:
    """Otherwise the row was written with quoting, and reading it plainly would garble it."""
    return sum(cell.startswith('"') for cell in cells) == 1


def _end_of_regular_rows(data: bytes, delimiter: int) -> int:
    """Where the last whole row ends, or 0 if a quote before that neither opens nor ends a cell."""
    if _QUOTE not in data:
        return len(data)
    codes = np.frombuffer(data, np.uint8)
    quotes = np.flatnonzero(codes == _QUOTE)
    end = len(data)
    while len(quotes) % 2:  # The block ends inside a quoted cell, so leave that row for later.
        end = max(data.rfind(b"\n", 0, quotes[-1]), -1) + 1
        quotes = quotes[: np.searchsorted(quotes, end)]
    # Blocks end with a line break, so position -1 stands in for the start too.
    neighbours = codes[np.concatenate([quotes[0::2] - 1, quotes[1::2] + 1])]
    return 0 if neighbours.tobytes().strip(bytes([delimiter, _QUOTE, _CR, _LF])) else end
