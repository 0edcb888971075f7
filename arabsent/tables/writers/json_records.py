"""JSON Lines and a JSON array."""

import json
import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO

from arabsent.tables.cells import ABSENT, as_json
from arabsent.tables.table import Table
from arabsent.tables.writers import Write

_encode = json.JSONEncoder(ensure_ascii=False).encode


@contextmanager
def json_writer(file: BinaryIO, *, array: bool) -> Iterator[Write]:
    """Write an object a line, within an array if asked. A key that a record lacked stays out."""
    started = False

    def write(batch: Table) -> None:
        nonlocal started
        if not len(batch):
            return
        paths = {getattr(name, "keys", (name,)): name for name in batch.names}
        lines = [members or "{}" for members in _objects(batch, paths)]
        text = ",\n" * started + ",\n".join(lines) if array else "\n".join(lines) + "\n"
        # Some readers end a line at these three. A lone surrogate becomes its JSON escape too.
        for separator in "\u2028\u2029\x85":
            text = text.replace(separator, f"\\u{ord(separator):04x}")
        file.write(text.encode(errors="backslashreplace"))
        started = True

    file.write(b"[\n" * array)
    yield write
    file.write(b"\n]\n" * array)


def _objects(batch: Table, paths: dict[tuple[str, ...], str]) -> list[str]:
    """Each row's object, or nothing if it has none of these fields.

    A column at a time is twice as fast as a record at a time.
    """
    by_key: dict[str, dict[tuple[str, ...], str]] = {}
    for path, name in paths.items():
        by_key.setdefault(path[0], {})[path[1:]] = name
    members = []
    for key, within in by_key.items():
        values = _values(batch, within.pop(())) if () in within else [""] * len(batch)
        if within:
            values = [a or b for a, b in zip(_objects(batch, within), values, strict=True)]
        start = f"{_encode(key)}: "
        members.append([value and start + value for value in values])
    rows = (", ".join(filter(None, row)) for row in zip(*members, strict=True))
    return [row and "{" + row + "}" for row in rows]


def _values(batch: Table, name: str) -> list[str]:
    column, values = batch.columns[name], []
    for cell in column if isinstance(column, list) else batch.values(name):
        if cell is ABSENT:
            values.append("")
        elif type(cell) is int or (type(cell) is float and math.isfinite(cell)):
            values.append(repr(cell))
        else:
            values.append(_encode(cell) if type(cell) is str else as_json(cell))
    return values
