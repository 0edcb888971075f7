"""Write a table to a file that appears whole or not at all, or to a stream."""

import gzip
import os
import stat
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO

from arabsent.atomic import atomic_write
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

_READ_ONLY_EXTENSIONS = (".xlsm", ".xlsb", ".xls", ".ods")


def is_path(output: Output) -> bool:
    """Whether an output names a file."""
    return isinstance(output, str | os.PathLike) and output != STANDARD_STREAM


def check_output(output: Output, *inputs: Any) -> None:
    """Refuse, before any long work, an output that cannot be written or is one of the inputs."""
    if not is_path(output):
        return
    assert isinstance(output, str | os.PathLike)
    target = Path(output)
    if target.is_dir():
        raise ArabsentError(
            "Cannot write {output}: it is a folder. Give a file's name.",
            "output_is_folder",
            output=output,
        )
    folder = target.resolve().parent
    if not folder.is_dir():
        raise ArabsentError(
            "Cannot write {output}: the folder {folder} does not exist.",
            "no_output_folder",
            output=output,
            folder=folder,
        )
    if not os.access(folder, os.W_OK) or (target.exists() and not os.access(target, os.W_OK)):
        raise ArabsentError(
            "Cannot write {output}: it or its folder is read-only.",
            "output_read_only",
            output=output,
        )
    for source in inputs:
        with suppress(OSError, ValueError):  # Either may not exist, or not be a file.
            if isinstance(source, str | os.PathLike):
                read = os.fstat(sys.stdin.fileno()) if source == "-" else Path(source).stat()
                if os.path.samestat(read, target.stat()):
                    break
    else:
        return
    raise ArabsentError(
        "Cannot write {output}: it is the input. Give the output another name.",
        "output_is_input",
        output=output,
    )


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
    return "csv" if input_format in ("xlsx", "parquet") else input_format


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
