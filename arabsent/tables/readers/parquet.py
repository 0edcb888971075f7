"""Parquet, with each column's type kept."""

from collections.abc import Iterator

import pyarrow as pa
import pyarrow.parquet as pq

from arabsent.errors import ArabsentError
from arabsent.limits import MAX_UNPACKED_BYTES
from arabsent.tables.sources import CHUNK_BYTES, Bytes
from arabsent.tables.table import Table


def read_parquet(source: Bytes) -> Iterator[Table]:
    """Read a Parquet file."""
    try:
        file = pq.ParquetFile(
            source.whole(MAX_UNPACKED_BYTES), buffer_size=CHUNK_BYTES // 4, pre_buffer=False
        )
        source.rows = file.metadata.num_rows
        if not source.rows:
            empty = file.schema_arrow.empty_table()
            yield Table.from_header(empty.column_names, empty.columns)
            return
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        row_bytes = sum(group.total_byte_size for group in groups) / source.rows
        rows = min(max(int(CHUNK_BYTES / max(row_bytes, 1)), 1), 20_000)
        for batch in file.iter_batches(rows, use_threads=False):
            batch.validate(full=True)
            yield Table.from_header(batch.schema.names, batch.columns)
    except (pa.ArrowException, OSError, UnicodeError) as error:
        reason = " ".join(str(error).split())
        raise ArabsentError(
            "it is damaged, or is not Parquet ({reason}).", "damaged_file", reason=reason
        ) from error
