"""Named columns of equal length: a whole file, or one batch of its rows."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import chain
from typing import Any, Self, TypeAlias

import numpy as np
import pyarrow as pa

from arabsent.errors import Notice
from arabsent.tables.cells import ABSENT, cell_text
from arabsent.tables.notices import tell

# Arrow where a column has one type, for speed. A list where each cell has its own, as in a
# workbook or JSON, so that cells are written back as they came.
Column: TypeAlias = pa.Array | list[Any]


class NestedName(str):
    """The dotted name of a nested field. It keeps the keys, so that JSON is written as it came."""

    keys: tuple[str, ...]

    def __new__(cls, keys: tuple[str, ...]) -> Self:
        name = super().__new__(cls, ".".join(keys))
        name.keys = keys
        return name

    def __getnewargs__(self) -> tuple[Any, ...]:
        return (self.keys,)


class Table:
    """Named columns of equal length.

    Parameters
    ----------
    columns : mapping of str to list, NumPy array or Arrow array
    headings : mapping of str to str, optional
        What the file's header holds for a column whose name differs from it, because the
        heading was blank or repeated.
    """

    def __init__(
        self, columns: Mapping[str, Any], headings: Mapping[str, str] | None = None
    ) -> None:
        self.columns = {name: _as_column(cells) for name, cells in columns.items()}
        self.headings = dict(headings or {})
        if len(set(map(len, self.columns.values()))) > 1:
            raise ValueError("The columns of a table must be equally long.")

    @classmethod
    def from_header(cls, header: Sequence[str], columns: Iterable[Any]) -> Self:
        """Name columns after a header row, in which cells may be blank or repeated."""
        names: dict[str, str] = {}
        for number, heading in enumerate(header, 1):
            wanted = heading if heading.strip() else f"column_{number}"
            names[_free_name(wanted, names)] = heading
        headings = {name: heading for name, heading in names.items() if name != heading}
        return cls(dict(zip(names, columns, strict=True)), headings)

    @classmethod
    def from_rows(cls, rows: Sequence[Mapping[str, Any]], names: Iterable[str] = ()) -> Self:
        """Make a table of records, with a column for each of `names` and each other key."""
        keys = dict.fromkeys(chain(names, chain.from_iterable(rows)))
        return cls({key: [row.get(key, ABSENT) for row in rows] for key in keys})

    @classmethod
    def concat(cls, tables: Iterable["Table"]) -> Self:
        """Stack tables. A column that some of them lack is empty there."""
        parts = list(tables)
        columns: dict[str, Column] = {}
        for name in dict.fromkeys(chain.from_iterable(part.names for part in parts)):
            pieces = [part.columns.get(name, [ABSENT] * len(part)) for part in parts]
            if len({getattr(piece, "type", None) for piece in pieces}) == 1 and not isinstance(
                pieces[0], list
            ):
                columns[name] = pa.chunked_array(pieces)
            else:
                columns[name] = list(chain.from_iterable(map(_as_list, pieces)))
        return cls(columns, parts[0].headings if parts else None)

    def __len__(self) -> int:
        return len(next(iter(self.columns.values()), ()))

    def __repr__(self) -> str:
        return f"<Table of {len(self):,} rows: {', '.join(self.names)}>"

    @property
    def names(self) -> list[str]:
        """The columns' names, each one different."""
        return list(self.columns)

    @property
    def header(self) -> list[str]:
        """The header row to write."""
        return [self.headings.get(name, name) for name in self.columns]

    def texts(self, name: str) -> list[str]:
        """A column's cells as strings, with `""` for a missing one."""
        column = self.columns[name]
        if not isinstance(column, list) and is_text(column) and not column.null_count:
            return _as_list(column)
        return [cell if type(cell) is str else cell_text(cell) for cell in _as_list(column)]

    def values(self, name: str) -> list[Any]:
        """A column's cells with their own types, and `None` for a missing one."""
        return [None if cell is ABSENT else cell for cell in _as_list(self.columns[name])]

    def to_dict(self) -> dict[str, list[Any]]:
        """The columns as lists, ready for a pandas or Polars data frame."""
        return {name: self.values(name) for name in self.columns}

    def slice(self, start: int, stop: int) -> Self:
        """The rows from `start` up to `stop`."""
        columns = {name: column[start:stop] for name, column in self.columns.items()}
        return type(self)(columns, self.headings)

    def take(self, rows: Sequence[int] | np.ndarray) -> Self:
        """The rows at these positions, in this order."""
        positions = np.asarray(rows, dtype=np.int64)
        columns = {
            name: [column[row] for row in positions.tolist()]
            if isinstance(column, list)
            else _take(column, positions)
            for name, column in self.columns.items()
        }
        return type(self)(columns, self.headings)

    def free_names(self, names: Iterable[str]) -> list[str]:
        """Names for new columns that overwrite none: `label_2` where `label` is taken."""
        taken = dict.fromkeys(self.columns, "")
        for name in names:
            free = _free_name(name, taken)
            if free != name:
                wording = 'There is a column "{name}" already, so the new one is "{free}".'
                tell(Notice(wording, "column_renamed", name=name, free=free))
            taken[free] = name
        return list(taken)[len(self.columns) :]

    def with_columns(self, columns: Mapping[str, Any]) -> Self:
        """This table with more columns after its own, none of which is overwritten."""
        added = dict(zip(self.free_names(columns), columns.values(), strict=True))
        return type(self)(self.columns | added, self.headings)


def is_text(column: Column) -> bool:
    """Whether a column is an Arrow array of strings."""
    return not isinstance(column, list) and column.type in (pa.string(), pa.large_string())


def _take(column: pa.Array, positions: np.ndarray) -> pa.Array:
    try:
        return column.take(positions)
    except pa.ArrowNotImplementedError:  # As for the string views that Polars may write.
        rows = [column.slice(row, 1) for row in positions.tolist()] or [column.slice(0, 0)]
        return pa.concat_arrays([chunk for row in rows for chunk in getattr(row, "chunks", [row])])


def _free_name(name: str, taken: Mapping[str, str]) -> str:
    free, number = name, 1
    while free in taken:
        number += 1
        free = f"{name}_{number}"
    return free


def _as_column(cells: Any) -> Column:
    if isinstance(cells, list | pa.Array | pa.ChunkedArray):
        return cells
    if isinstance(cells, np.ndarray):
        if cells.dtype.kind in "iufb" and cells.ndim == 1:
            return pa.array(cells, from_pandas=True)  # NaN becomes a missing cell.
        return cells.tolist()
    return list(cells)


def _as_list(column: Column) -> list[Any]:
    if isinstance(column, list):
        return column
    if is_text(column):  # Several times as fast as to_pylist.
        return column.to_numpy(zero_copy_only=False).tolist()
    if getattr(column.type, "unit", None) == "ns":  # Else it needs pandas.
        column = column.cast(_in_microseconds(column.type), safe=False)
    try:
        return column.to_pylist()
    except (OverflowError, ValueError):
        return list(map(_as_cell, column))


def _in_microseconds(type: pa.DataType) -> pa.DataType:
    if pa.types.is_timestamp(type):
        return pa.timestamp("us", type.tz)
    return pa.duration("us") if pa.types.is_duration(type) else pa.time64("us")


def _as_cell(cell: pa.Scalar) -> Any:
    """What Python cannot hold, such as the year 10000, becomes text."""
    with suppress(OverflowError, ValueError):
        return cell.as_py()
    if isinstance(cell, pa.StructScalar):
        return {key: _as_cell(cell[key]) for key in cell}
    if isinstance(cell, pa.ListScalar):
        return list(map(_as_cell, cell.values))
    return cell.cast(pa.string()).as_py()


def cell_bytes(column: pa.Array) -> tuple[np.ndarray, np.ndarray]:
    """A string array's UTF-8, and where in it each cell starts and the last one ends."""
    _, offsets, data = column.buffers()
    starts = np.frombuffer(offsets, np.int32)[column.offset :][: len(column) + 1]
    return np.frombuffer(data or b"", np.uint8)[starts[0] : starts[-1]], starts - starts[0]


def text_array(table: Table, name: str) -> pa.Array:
    """A column as strings, with `""` for a missing cell."""
    column = table.columns[name]
    if isinstance(column, list):
        with suppress(pa.ArrowException, UnicodeError):  # Most hold only strings and None.
            return pa.array(column, pa.string()).fill_null("")
    else:
        if isinstance(column, pa.ChunkedArray):
            column = column.combine_chunks()
        if is_text(column) or pa.types.is_integer(column.type):
            return column.cast(pa.string()).fill_null("")
        if pa.types.is_floating(column.type):
            texts = column.cast(pa.string()).fill_null("")
            if b"+" not in cell_bytes(texts)[0].tobytes():  # Arrow writes a phone as 9.6e+12.
                return texts
    return strings(table.texts(name))


def strings(texts: list[str] | list[str | None]) -> pa.Array:
    """Strings as an array. Half an emoji, which JSON can hold and UTF-8 cannot, becomes U+FFFD."""
    try:
        return pa.array(texts, pa.string())
    except UnicodeError:
        return pa.array([text and whole_characters(text) for text in texts], pa.string())


def whole_characters(text: str) -> str:
    """A text with U+FFFD for each lone surrogate."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
