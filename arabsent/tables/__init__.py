"""Users' files in and out. Every command that reads or writes a table goes through here."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from arabsent.tables.reading_options import AUTOMATIC, FilePath, Reading

if TYPE_CHECKING:
    from arabsent.tables.columns import find_column, named_column
    from arabsent.tables.extending import add_columns
    from arabsent.tables.guard import no_guard
    from arabsent.tables.labels import Labelled, read_labelled
    from arabsent.tables.notices import collected_notices
    from arabsent.tables.reading import open_table, read_table
    from arabsent.tables.sources import Upload
    from arabsent.tables.table import Table
    from arabsent.tables.writing import check_output, check_table_output, table_writer, write_table

__all__ = [
    "AUTOMATIC", "FilePath", "Labelled", "Reading", "Table", "Upload", "add_columns",
    "check_output", "check_table_output", "collected_notices", "find_column", "named_column",
    "no_guard", "open_table", "read_labelled", "read_table", "table_writer", "write_table",
]  # fmt: skip
_MODULES = (
    "notices", "table", "guard", "sources", "columns", "reading", "writing", "labels", "extending",
)  # fmt: skip


def __getattr__(name: str) -> Any:
    # The names load on first use, since `--help` needs `Reading` and cannot wait for Arrow.
    if name in __all__:
        for module in _MODULES:
            if found := getattr(import_module(f"{__name__}.{module}"), name, None):
                return found
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
