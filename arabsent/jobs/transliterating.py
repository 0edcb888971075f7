"""Transliterating the Arabizi in a file's texts."""

from arabsent.tables import AUTOMATIC, Reading, Table, add_columns
from arabsent.tables.sources import Input
from arabsent.tables.writing import Output
from arabsent.text.arabizi.alphabet import habits_of
from arabsent.text.arabizi.converting import convert
from arabsent.text.arabizi.tables import shipped_tables


def transliterate_file(
    path: Input | Table,
    output: Output,
    reading: Reading = AUTOMATIC,
    *,
    format: str | None = None,
    dialect: str | None = None,
    n_jobs: int | None = None,
) -> int:
    """Write a file with one more column, `transliterated`, and return how many rows it has.

    Plain lines become plain lines. `dialect` and `n_jobs` are those of `ArabiziTransliterator`.
    """
    habits_of(dialect)
    return add_columns(
        path,
        output,
        lambda texts, _: {"transliterated": convert(shipped_tables(), texts, dialect, n_jobs)},
        reading,
        format=format,
        alone=True,
    )
