"""One writer for each format: a context manager that gives a function to call with each batch."""

from collections.abc import Callable

from arabsent.tables.table import Table

Write = Callable[[Table], None]
