"""Stream a table, add columns computed from its texts, and write it."""

import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from typing import Any

from tqdm import tqdm

from arabsent.errors import ArabsentError
from arabsent.limits import MAX_TEXT_CHARACTERS
from arabsent.tables.columns import find_column
from arabsent.tables.reading import Source, open_table
from arabsent.tables.reading_options import AUTOMATIC, Reading
from arabsent.tables.sources import Input
from arabsent.tables.table import Table
from arabsent.tables.writing import Output, check_table_output, is_path, output_format, table_writer

Compute = Callable[[list[str], Table], Mapping[str, Any]]


def add_columns(
    path: Input | Table,
    output: Output,
    compute: Compute,
    reading: Reading = AUTOMATIC,
    *,
    format: str | None = None,
    alone: bool = False,
) -> int:
    """Write every row and column of a table, and after them the columns that `compute` gives.

    Memory stays flat however long the table is, and lines from a pipe are answered as they come.

    Parameters
    ----------
    path : path, "-", Upload or Table
    output : path, binary file or None
        `None` is standard output.
    compute : callable
        Takes a batch's texts and the batch, and returns the new columns by name. A batch may
        be empty.
    reading : Reading
    format : str, optional
        The format for a stream. By default it is the input's, or CSV if that is not text.
    alone : bool
        Whether plain lines become plain lines of the one new column, without the input.

    Returns
    -------
    int
        How many rows were written.
    """
    check_table_output(output, path)
    with ExitStack() as stack:
        batches: Iterable[Table]
        if isinstance(path, Table):
            first, batches, own_format, live = path, [path], "txt", False
        else:
            source = stack.enter_context(open_table(path, reading))
            first, own_format, live = source.first, source.format, source.live
            prints_rows = not is_path(output) and sys.stdout.isatty()
            batches = source if prints_rows else _with_progress(source, stack)
        text_column = find_column(first, "text", reading)

        # Lines in, as many lines out: a header would put each answer one line late.
        line_for_line = own_format == "txt" and not is_path(output) and format is None
        if is_path(output):
            if format not in (None, output_format(output)):
                raise ArabsentError(f"--to {format} does not match the extension of {output}.")
            format = output_format(output)
        format = format or {"xlsx": "csv", "parquet": "csv"}.get(own_format, own_format)
        alone = alone and own_format == format == "txt"
        if line_for_line and not alone:
            format = "tsv"
        write = stack.enter_context(table_writer(output, format, header=not line_for_line))

        # One batch is written while the next is computed.
        background = stack.enter_context(ThreadPoolExecutor(1))
        written: Future[None] | None = None
        rows, names = 0, None
        for batch in batches:
            added = compute(_checked(batch.texts(text_column), rows), batch)
            names = names or batch.free_names(added)
            new = dict(zip(names, added.values(), strict=True))
            if written:
                written.result()
            written = background.submit(write, Table(new) if alone else batch.with_columns(new))
            if live:  # Reading may now wait for ever, and a closed pipe must be noticed first.
                written.result()
            rows += len(batch)
        if written:
            written.result()
    return rows


def _with_progress(source: Source, stack: ExitStack) -> Iterator[Table]:
    bar = stack.enter_context(
        tqdm(unit=" rows", unit_scale=True, disable=None, leave=False, delay=0.5)
    )
    for batch in source:
        yield batch
        bar.total = source.estimated_rows()
        bar.update(len(batch))


def _checked(texts: list[str], rows_before: int) -> list[str]:
    if (longest := max(map(len, texts), default=0)) > MAX_TEXT_CHARACTERS:
        row = rows_before + [len(text) for text in texts].index(longest) + 1
        raise ArabsentError(
            f"The text in row {row:,} has {longest:,} characters; "
            f"the limit is {MAX_TEXT_CHARACTERS:,}."
        )
    return texts
