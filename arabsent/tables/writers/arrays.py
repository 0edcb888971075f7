"""Columns as Arrow arrays, for the writers that work on whole columns."""

from contextlib import suppress

import pyarrow as pa

from arabsent.tables.table import Table, is_text


def text_array(table: Table, name: str) -> pa.Array:
    """A column as strings, with `""` for a missing cell."""
    column = table.columns[name]
    if isinstance(column, list):
        with suppress(pa.ArrowException, UnicodeError):  # Most hold only strings and None.
            return pa.array(column, pa.string()).fill_null("")
    else:
        if isinstance(column, pa.ChunkedArray):
            column = column.combine_chunks()
        if is_text(column) or pa.types.is_integer(column.type) or pa.types.is_floating(column.type):
            return column.cast(pa.string()).fill_null("")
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
