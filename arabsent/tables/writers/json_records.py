"""JSON Lines and a JSON array."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from json.encoder import encode_basestring
from typing import Any, BinaryIO

from arabsent.tables.cells import ABSENT, as_json
from arabsent.tables.table import Table
from arabsent.tables.writers import Write

# The common cells, for which `as_json` would take several times as long.
_SPELLINGS: dict[type, Callable[[Any], str]] = {
    str: encode_basestring,
    int: repr,
    float: lambda cell: repr(cell) if math.isfinite(cell) else "null",
    bool: lambda cell: "true" if cell else "false",
    type(None): lambda _: "null",
    type(ABSENT): lambda _: "",
}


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
        start = f"{encode_basestring(key)}: "
        members.append([value and start + value for value in values])
    rows = (", ".join(filter(None, row)) for row in zip(*members, strict=True))
    return [row and "{" + row + "}" for row in rows]


def _values(batch: Table, name: str) -> list[str]:
    column = batch.columns[name]
    cells = column if isinstance(column, list) else batch.values(name)
    return [_SPELLINGS.get(type(cell), as_json)(cell) for cell in cells]
