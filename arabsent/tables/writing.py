"""Write a table to a file that appears whole or not at all, or to a stream."""

import gzip
import os
import stat
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO

from arabsent.archive.shipped import SHIPPED_MODELS, model_path
from arabsent.atomic import atomic_write, check_writable
from arabsent.errors import ArabsentError, Setting
from arabsent.tables.reading import MOST_BATCH_ROWS
from arabsent.tables.reading_options import (
    EXTENSIONS,
    FORMATS,
    STANDARD_STREAM,
    FilePath,
    extension_of,
)
from arabsent.tables.table import Table
from arabsent.tables.writers import Write
from arabsent.tables.writers.delimited import delimited_writer, lines_writer
from arabsent.tables.writers.json_records import json_writer

# A path, an open binary file, or `None` or `"-"` for standard output.
Output = FilePath | BinaryIO | None

_READ_ONLY_EXTENSIONS = (".xlsm", ".xlsb", ".xls", ".ods", ".js", ".arff")


def is_path(output: Output) -> bool:
    """Whether an output names a file."""
    return isinstance(output, str | os.PathLike) and output != STANDARD_STREAM


def check_output(output: Output, *inputs: Any) -> None:
    """Refuse, before any long work, an output that cannot be written or is read by that work.

    `inputs` are files, folders and models, or collections and estimators that name any.
    """
    if is_path(output):
        assert isinstance(output, str | os.PathLike)
        check_writable(output)
    written = _status(output or STANDARD_STREAM, sys.stdout)  # As after `>> input.csv`.
    if written and stat.S_ISREG(written.st_mode):
        for file in _files_named(inputs):
            if (read := _status(file, sys.stdin)) and os.path.samestat(read, written):
                raise ArabsentError(
                    "Cannot write {output}: it is the input, or a file that the work reads. Give "
                    "the output another name.",
                    "output_is_input",
                    output=output if is_path(output) else file,
                )


def _status(file: Any, standard_stream: Any) -> os.stat_result | None:
    with suppress(OSError, ValueError, TypeError, AttributeError):  # It may not be a file.
        return os.fstat(standard_stream.fileno()) if file == STANDARD_STREAM else Path(file).stat()
    return None


def _files_named(value: Any) -> Iterator[str | Path]:
    if isinstance(value, str | os.PathLike):
        path = model_path(value) if value in SHIPPED_MODELS else os.fspath(value)
        yield path
        if path and os.path.isdir(folder := str(path).removeprefix("hf:")):  # noqa: PTH112
            yield from Path(folder).rglob("*")
    elif hasattr(value, "get_params"):
        yield from _files_named(value.get_params(deep=False))
    elif isinstance(value, list | tuple | dict):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _files_named(each)


def check_table_output(output: Output, *inputs: Any) -> None:
    """As `check_output`, and refuse an extension that names no format for tables."""
    check_output(output, *inputs)
    if is_path(output):
        output_format(output)


def output_format(path: Any) -> str:
    """The format that a file's extension asks for."""
    extension = extension_of(path)
    if extension not in EXTENSIONS or extension in _READ_ONLY_EXTENSIONS:
        raise ArabsentError(
            "Cannot write {path}: its extension sets the format, and must be one of {choices}.",
            "unknown_extension",
            ["." + name for name in FORMATS],
            path=path,
        )
    if os.fspath(path).lower().endswith(".xlsx.gz"):
        raise ArabsentError(
            "Cannot write {path}: a workbook is compressed already. Drop the .gz.",
            "compressed_workbook",
            path=path,
        )
    return EXTENSIONS[extension]


def stream_format(input_format: str) -> str:
    """The format in which an input's rows are printed: its own, if that is text."""
    return input_format if input_format in ("tsv", "txt", "json", "jsonl") else "csv"


@contextmanager
def table_writer(output: Output, format: str = "csv", *, header: bool = True) -> Iterator[Write]:
    """Give a function that writes one batch after another.

    Parameters
    ----------
    output : path, binary file or None
        A path is replaced only if the block ends without an error. `None` is standard output.
    format : str
        The format for a stream. That of a path follows its extension.
    header : bool
        Whether CSV and TSV begin with the columns' names.
    """
    with ExitStack() as stack:
        file: Any = output
        saved = True
        if is_path(output):
            format = output_format(output)
            file = stack.enter_context(atomic_write(file))
            if str(output).lower().endswith(".gz"):
                file = stack.enter_context(gzip.GzipFile("", "wb", 3, file, mtime=0))
        elif output in (None, STANDARD_STREAM):
            sys.stdout.flush()
            file = sys.stdout.buffer
            saved = header and _is_new_file(file)
            if format in ("xlsx", "parquet") and file.isatty():
                raise ArabsentError(
                    "A terminal cannot show {format}. Name a file with {setting}.",
                    "binary_to_terminal",
                    format=format,
                    setting=Setting("output"),
                )
        write_batch = stack.enter_context(_writer(file, format, header, saved))
        names: list[str] = []

        def write(batch: Table) -> None:
            names[:] = names or batch.names
            if batch.names != names and format not in ("json", "jsonl"):
                raise ArabsentError(
                    "A later record has a key that the first ones lack, and the header is "
                    "written already. Read it from a file rather than a pipe, or write .jsonl.",
                    "late_key",
                )
            for start in range(0, len(batch) or 1, MOST_BATCH_ROWS):
                write_batch(batch.slice(start, start + MOST_BATCH_ROWS))
            if not is_path(output):
                file.flush()

        yield write


def write_table(table: Table, output: Output, format: str = "csv") -> None:
    """Write a whole table. The parameters are those of `table_writer`."""
    with table_writer(output, format) as write:
        write(table)


def _writer(
    file: BinaryIO, format: str, header: bool, saved: bool
) -> AbstractContextManager[Write]:
    if format == "xlsx":
        from arabsent.tables.writers.workbook import workbook_writer

        return workbook_writer(file)
    if format == "parquet":
        from arabsent.tables.writers.parquet import parquet_writer

        return parquet_writer(file)
    if format in ("json", "jsonl"):
        return json_writer(file, array=format == "json")
    if format == "txt":
        return lines_writer(file, saved=saved)
    return delimited_writer(file, "\t" if format == "tsv" else ",", header=header, saved=saved)


def _is_new_file(stream: BinaryIO) -> bool:
    """Whether a stream is redirected to an empty file, as by `> scored.csv`."""
    try:
        status = os.fstat(stream.fileno())
    except (OSError, ValueError):
        return False
    return stat.S_ISREG(status.st_mode) and not status.st_size
