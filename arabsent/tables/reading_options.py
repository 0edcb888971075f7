"""What a user can say about a file. This module is light, so that `--help` can import it."""

import os
from dataclasses import dataclass
from pathlib import PurePath

FilePath = str | os.PathLike[str]

STANDARD_STREAM = "-"
FORMATS = ("csv", "tsv", "txt", "xlsx", "jsonl", "json", "parquet")
INPUT_FORMATS = (*FORMATS, "whatsapp", "fasttext", "arff")
EXTENSIONS = {f".{name}": name for name in FORMATS} | {
    ".tab": "tsv", ".ndjson": "jsonl", ".js": "json", ".pq": "parquet", ".arff": "arff",
    ".xlsm": "xlsx", ".xlsb": "xlsx", ".xls": "xlsx", ".ods": "xlsx",
}  # fmt: skip
QUOTES = ("csv", "plain")


def extension_of(path: FilePath) -> str:
    """A file's extension in lower case, looking through `.gz`."""
    return PurePath(os.fspath(path).lower().removesuffix(".gz")).suffix


@dataclass(frozen=True)
class Reading:
    """How to read a table. Whatever is left as `None` is found from the file.

    Parameters
    ----------
    text_column, label_column, date_column : str, optional
        A column's name, or its number from 1.
    sheet : str, optional
        A sheet's name, or its number from 1.
    format : str, optional
        Overrides the extension: csv, tsv, txt, xlsx, jsonl, json, parquet, whatsapp, fasttext or
        arff. `"txt"` is one text a line, whatever the lines hold.
    encoding : str, optional
        Any encoding that Python knows.
    delimiter : str, optional
        The character between cells, `"tab"`, or `"none"` for a table of one column.
    header_row : int, optional
        The header's row, from 1. With 0 there is none, and the columns are `column_1` and so on.
    quotes : {"csv", "plain"}, optional
        Whether double quotes enclose cells, or are characters like any other.
    records : str, optional
        The dotted path of the list that holds a JSON file's records, or `"."` for the outermost.
    several_labels : bool, optional
        Whether a cell such as `price,delivery` lists several labels, or is the name of one.
    """

    text_column: str | None = None
    label_column: str | None = None
    date_column: str | None = None
    sheet: str | None = None
    format: str | None = None
    encoding: str | None = None
    delimiter: str | None = None
    header_row: int | None = None
    quotes: str | None = None
    records: str | None = None
    several_labels: bool | None = None


AUTOMATIC = Reading()
