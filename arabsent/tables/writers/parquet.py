"""Parquet."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, BinaryIO

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from arabsent.tables.cells import Labels, cell_text
from arabsent.tables.table import Table, strings, whole_characters
from arabsent.tables.writers import Write


@contextmanager
def parquet_writer(file: BinaryIO) -> Iterator[Write]:
    """Write Parquet. A column whose cells differ in type becomes text.

    A column's type is known only after its last cell, so the batches wait in a temporary file.
    """
    types: dict[str, pa.DataType] = {}
    sizes: list[int] = []
    long_integers: set[str] = set()
    with tempfile.TemporaryFile() as waiting:

        def write(batch: Table) -> None:
            arrays = {whole_characters(name): _typed(batch, name) for name in batch.names}
            for name, array in arrays.items():
                types[name] = _common(types.get(name, pa.null()), array.type)
                if array.type == pa.int64() and not _fits_float(array):
                    long_integers.add(name)
            start, table = waiting.tell(), pa.table(arrays)
            with pa.ipc.new_stream(waiting, table.schema) as stream:
                stream.write_table(table)
            sizes.append(waiting.tell() - start)

        yield write
        waiting.seek(0)
        types |= {name: pa.string() for name in long_integers if types[name] == pa.float64()}
        schema = pa.schema(types)
        with pq.ParquetWriter(file, schema) as writer:
            for size in sizes:
                table = pa.ipc.open_stream(waiting.read(size)).read_all()
                columns = [_cast(table[name], type) for name, type in types.items()]
                writer.write_table(pa.table(columns, schema=schema))


def _typed(batch: Table, name: str) -> pa.Array:
    column = batch.columns[name]
    if not isinstance(column, list):
        return column
    cells = batch.values(name)
    kinds = set(map(type, cells)) - {type(None)}
    # Nested values seldom agree in shape from one record to the next, so they become JSON text.
    if (len(kinds) <= 1 or kinds == {int, float}) and not kinds & {dict, list, Labels}:
        try:
            return pa.array(cells, from_pandas=True)
        except (pa.ArrowException, OverflowError, UnicodeError):
            pass
    return _as_strings(cells)


def _fits_float(integers: pa.Array) -> bool:
    return all(abs(end or 0) <= 2**53 for end in pc.min_max(integers).as_py().values())


def _common(one: pa.DataType, other: pa.DataType) -> pa.DataType:
    if pa.null() in (one, other) or one == other:
        return other if one == pa.null() else one
    if {one, other} == {pa.date32(), pa.timestamp("us")}:  # A workbook gives midnight as a day.
        return pa.timestamp("us")
    return pa.float64() if {one, other} == {pa.int64(), pa.float64()} else pa.string()


def _cast(column: pa.ChunkedArray, type: pa.DataType) -> Any:
    if column.type != type == pa.string():
        return _as_strings(column.to_pylist())
    return column.cast(type)


def _as_strings(cells: list[Any]) -> pa.Array:
    return strings([None if cell is None else cell_text(cell) for cell in cells])
