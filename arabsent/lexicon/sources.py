"""Putting the shipped tables together with a user's own."""

import os
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from arabsent.errors import ArabsentError
from arabsent.inputs import as_texts
from arabsent.lexicon.entries import FIELDS, read_row
from arabsent.lexicon.senses import SENSES
from arabsent.word_lists import Dialects, Row, in_dialects, shipped_rows

# A path, a {term: score} mapping or a list of rows; or a list of those.
OwnTables = str | os.PathLike[str] | Mapping[str, Any] | Iterable[Any] | None

# The column that shows which table a user's rows belong to. The first that is there decides.
_TELLING_COLUMNS = {
    "kind": "abusive",
    "score": "sentiment",
    "aspect": "aspects",
    "reach": "negators",
    "factor": "intensifiers",
    "role": "connectives",
}
_OTHER_NAMES = {
    "word": "term", "phrase": "term", "الكلمة": "term", "كلمة": "term",
    "polarity": "score", "sentiment": "score", "الدرجة": "score", "درجة": "score",
}  # fmt: skip


def assemble(
    additions: list[list[Row]], replacements: list[list[Row]], dialects: Dialects
) -> dict[str, list[Row]]:
    """The rows of every table: shipped or replaced, then added to."""
    tables = {name: in_dialects(shipped_rows(name), dialects) for name in (*FIELDS, SENSES)}
    for rows in replacements:
        tables[table_of(rows[0])] = []
    for rows in replacements + additions:
        tables[table_of(rows[0])] += rows
    return tables


def own_tables(sources: OwnTables) -> list[list[Row]]:
    """Read and check a user's tables. The result is itself a valid `sources`."""
    return [_checked(name, rows) for name, rows in _read(sources)]


def _read(sources: OwnTables) -> Iterator[tuple[str, list[Mapping[Any, Any]]]]:
    if sources is None:
        return
    if isinstance(sources, str | os.PathLike):
        from arabsent.tables import read_table

        table = read_table(sources)
        cells = zip(*map(table.texts, table.names), strict=True)
        yield str(sources), [dict(zip(table.names, row, strict=True)) for row in cells]
    elif isinstance(sources, Mapping):
        yield "the word list", [{"term": term, "score": score} for term, score in sources.items()]
    elif isinstance(sources, list | tuple):
        if sources and all(map(_is_row, sources)):
            yield "the word list", list(sources)
        else:
            for source in sources:
                yield from _read(source)
    else:
        raise ArabsentError(
            "A word list is a path, a {{term: score}} dict or a list of rows, not {kind}.",
            "bad_word_list",
            kind=type(sources).__name__,
        )


def _is_row(source: Any) -> bool:
    """Tell a row from a {term: score} dict, which may well list "word" or كلمة as a term."""
    if not isinstance(source, Mapping):
        return False
    columns = {_column(name): cell for name, cell in source.items()}
    has_kind = bool(_TELLING_COLUMNS.keys() & columns)
    return "term" in source or (has_kind and isinstance(columns.get("term"), str))


def _checked(name: str, given: list[Mapping[Any, Any]]) -> list[Row]:
    rows: list[Row] = [
        dict(zip(map(_column, row), map(str.strip, as_texts(list(row.values()))), strict=True))
        for row in given
    ]
    rows = [row for row in rows if any(row.values())]
    if not rows:
        raise ArabsentError("There are no terms in {name}.", "empty_word_list", name=name)
    if "term" not in rows[0] or not _TELLING_COLUMNS.keys() & rows[0]:
        raise ArabsentError(
            "Cannot use {name}: it needs a header with the column term and one of {needed}. "
            "It has {header:.100}.",
            "bad_word_list",
            name=name,
            needed=", ".join(_TELLING_COLUMNS),
            header=", ".join(rows[0]),
        )
    table = table_of(rows[0])
    for number, row in enumerate(rows, 1):
        try:
            if not row.get("term"):
                raise ValueError("the term is missing")
            read_row(table, row)
        except ValueError as error:
            place = f"entry {number} ({row.get('term', ''):.40})"
            raise ArabsentError(
                "Cannot use {name}: in {entry}, {reason}.",
                "bad_word_list",
                name=name,
                entry=place,
                reason=str(error),
            ) from None
    return rows


def _column(name: Any) -> str:
    plain = str(name).strip().lower()
    return _OTHER_NAMES.get(plain, plain)


def table_of(row: Row) -> str:
    """The table that a user's row belongs to."""
    return next(table for column, table in _TELLING_COLUMNS.items() if column in row)
