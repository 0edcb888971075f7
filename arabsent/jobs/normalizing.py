"""Normalising the texts of a file."""

from arabsent.tables import AUTOMATIC, Reading, Table, add_columns
from arabsent.tables.sources import Input
from arabsent.tables.writing import Output
from arabsent.text.characters import Steps, character_tables
from arabsent.text.normalizing import normalize


def normalize_file(
    path: Input | Table,
    output: Output,
    reading: Reading = AUTOMATIC,
    *,
    format: str | None = None,
    **switches: bool,
) -> int:
    """Write a file with one more column, `normalized`, and return how many rows it has.

    Plain lines become plain lines. `switches` are the parameters of `ArabicNormalizer`.
    """
    characters = character_tables(Steps(**switches))
    return add_columns(
        path,
        output,
        lambda texts, _: {"normalized": normalize(texts, characters)},
        reading,
        format=format,
        alone=True,
        quick=True,
    )
