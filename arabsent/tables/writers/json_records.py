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
    started = False

    def write(batch: Table) -> None:
        nonlocal started
        if not len(batch):
            return
        members = zip(*(_members(batch, name) for name in batch.names), strict=True)
        lines = ["{" + ", ".join(filter(None, row)) + "}" for row in members]
        text = ",\n" * started + ",\n".join(lines) if array else "\n".join(lines) + "\n"
        # Some readers end a line at these three. A lone surrogate becomes its JSON escape too.
        for separator in "\u2028\u2029\x85":
            text = text.replace(separator, f"\\u{ord(separator):04x}")
        file.write(text.encode(errors="backslashreplace"))
        started = True

    file.write(b"[\n" * array)
    yield write
    file.write(b"\n]\n" * array)


def _members(batch: Table, name: str) -> list[str]:
    """Each row's `"name": value`. A column at a time is twice as fast as a record at a time."""
    encode = json.JSONEncoder(ensure_ascii=False, default=_plain).encode
    key, column = f"{encode(name)}: ", batch.columns[name]
    members = []
    for cell in column if isinstance(column, list) else batch.values(name):
        if cell is ABSENT:
            members.append("")
        elif type(cell) is int or (type(cell) is float and math.isfinite(cell)):
            members.append(key + repr(cell))
        else:
            members.append(key + ("null" if cell is None or type(cell) is float else encode(cell)))
    return members


def _plain(cell: Any) -> Any:
    return cell.item() if isinstance(cell, np.generic) else cell_text(cell)
