"""Stream a table, add columns computed from its texts, and write it."""

import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from contextvars import copy_context
from typing import Any

import numpy as np
import pyarrow as pa

from arabsent.errors import ArabsentError
from arabsent.limits import MAX_TEXT_CHARACTERS
from arabsent.running.progress import Bar, progress_bar
from arabsent.tables.columns import find_column
from arabsent.tables.reading import OpenTable, open_table
from arabsent.tables.reading_options import AUTOMATIC, Reading
from arabsent.tables.sources import Input
from arabsent.tables.table import Column, Table, cell_bytes
from arabsent.tables.writers import Write
from arabsent.tables.writing import (
    Output,
    check_table_output,
    is_path,
    output_format,
    stream_format,
    table_writer,
)

Compute = Callable[[Any, Table], Mapping[str, Any]]


def add_columns(
    path: Input | Table,
    output: Output,
    compute: Compute,
    reading: Reading = AUTOMATIC,
    *,
    format: str | None = None,
    alone: bool = False,
    quick: bool = False,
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
    quick : bool
        Whether `compute` is compiled code that takes only a moment. It may then be given the
        texts as an Arrow array, and is called on two batches at once, so that no core waits.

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
            bar = progress_bar("", "rows", shown=False if prints_rows else None)
            batches = _with_progress(source, stack.enter_context(bar))
        text_column = find_column(first, "text", reading)

        # Lines in, as many lines out: a header would put each answer one line late.
        line_for_line = own_format == "txt" and not is_path(output) and format is None
        if is_path(output):
            if format not in (None, output_format(output)):
                raise ArabsentError(
                    "The format {format} does not match the extension of {output}.",
                    "settings_clash",
                    format=format,
                    output=output,
                )
            format = output_format(output)
        format = format or stream_format(own_format)
        alone = alone and own_format == format == "txt"
        if line_for_line and not alone:
            format = "tsv"
        write = stack.enter_context(table_writer(output, format, header=not line_for_line))

        # While one batch is computed, the one after is read and the one before is written.
        # Not with a pipe: reading it may wait for ever, and each answer is due at once.
        if not live:
            threads = stack.enter_context(ThreadPoolExecutor(2))
            batches = _read_ahead(iter(batches), threads)
            write = stack.enter_context(_written_behind(write, threads))
        work = _with_texts(batches, text_column, packed=quick)
        if quick and not live:
            results = _in_pairs(compute, work, stack.enter_context(ThreadPoolExecutor(2)))
        else:  # On this thread, Ctrl-C stops a slow model at once.
            results = ((batch, compute(texts, batch)) for texts, batch in work)
        rows, names = 0, None
        for number, (batch, added) in enumerate(results, 1):
            names = names or batch.free_names(added)
            new = dict(zip(names, added.values(), strict=True))
            write(Table(new) if alone else batch.with_columns(new))
            rows += len(batch)
            if number % 64 == 0:  # Or the gaps in each thread's heap slowly add up.
                pa.default_memory_pool().release_unused()
    return rows


def _read_ahead(batches: Iterator[Table], threads: Executor) -> Iterator[Table]:
    context = copy_context()  # So that whoever collects the notices gets the reader's.

    def read() -> Table | None:
        return context.run(lambda: next(batches, None))

    upcoming = threads.submit(read)
    while (batch := upcoming.result()) is not None:
        upcoming = threads.submit(read)
        yield batch


def _in_pairs(
    compute: Compute, work: Iterable[tuple[Column, Table]], threads: Executor
) -> Iterator[tuple[Table, Mapping[str, Any]]]:
    from arabsent.compiled import shared_context

    pending: deque[tuple[Table, Future[Mapping[str, Any]]]] = deque()
    for texts, batch in work:
        pending.append((batch, threads.submit(shared_context(2).run, compute, texts, batch)))
        if len(pending) > 2:  # A third waits its turn, so that neither thread rests.
            oldest, added = pending.popleft()
            yield oldest, added.result()
    yield from ((batch, added.result()) for batch, added in pending)


@contextmanager
def _written_behind(write: Write, threads: Executor) -> Iterator[Write]:
    pending: list[Future[None]] = []

    def write_later(batch: Table) -> None:
        if pending:
            pending.pop().result()
        pending.append(threads.submit(write, batch))

    yield write_later
    for last in pending:
        last.result()


def _with_progress(source: OpenTable, bar: Bar) -> Iterator[Table]:
    for batch in source:
        yield batch
        bar.total = source.estimated_rows()
        bar.update(len(batch))


def _with_texts(
    batches: Iterable[Table], name: str, packed: bool
) -> Iterator[tuple[Column, Table]]:
    rows = 0
    for batch in batches:
        column = batch.columns[name]
        is_ready = packed and isinstance(column, pa.StringArray) and not column.null_count
        if not is_ready or np.diff(cell_bytes(column)[1]).max(initial=0) > MAX_TEXT_CHARACTERS:
            column = _checked(batch.texts(name), rows)
        yield column, batch
        rows += len(batch)


def _checked(texts: list[str], rows_before: int) -> list[str]:
    if (longest := max(map(len, texts), default=0)) > MAX_TEXT_CHARACTERS:
        row = rows_before + [len(text) for text in texts].index(longest) + 1
        raise ArabsentError(
            "The text in row {row:,} has {longest:,} characters; the limit is {limit:,}.",
            "text_too_long",
            row=row,
            longest=longest,
            limit=MAX_TEXT_CHARACTERS,
        )
    return texts
