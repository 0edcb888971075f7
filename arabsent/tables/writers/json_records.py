"""JSON Lines and a JSON array."""

import json
import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, BinaryIO

import numpy as np

from arabsent.tables.cells import ABSENT, cell_text
from arabsent.tables.table import Table
from arabsent.tables.writers import Write


@contextmanager
def json_writer(file: BinaryIO, *, array: bool) -> Iterator[Write]:
    """Write an object a line, within an array if asked. A key that a record lacked stays out."""
    encode = json.JSONEncoder(ensure_ascii=False, default=_plain).encode
    started = False

    def write(batch: Table) -> None:
        nonlocal started
        if not len(batch):
            return
        names = batch.names
        columns = [
            column if isinstance(column, list) else batch.values(name)
            for name, column in batch.columns.items()
        ]
        lines = [
            encode(
                {
                    name: None if type(cell) is float and not math.isfinite(cell) else cell
                    for name, cell in zip(names, row, strict=True)
                    if cell is not ABSENT
                }
            )
            for row in zip(*columns, strict=True)
        ]
        text = ",\n" * started + ",\n".join(lines) if array else "\n".join(lines) + "\n"
        # Some readers end a line at these three. A lone surrogate becomes its JSON escape too.
        for separator in "\u2028\u2029\x85":
            text = text.replace(separator, f"\\u{ord(separator):04x}")
        file.write(text.encode(errors="backslashreplace"))
        started = True

    file.write(b"[\n" * array)
    yield write
    file.write(b"\n]\n" * array)


def _plain(cell: Any) -> Any:
    return cell.item() if isinstance(cell, np.generic) else cell_text(cell)
