"""JSON Lines, a JSON array, and the pages that X's API wraps its posts in. All of them stream."""

import json
import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

from arabsent.errors import ArabsentError
from arabsent.limits import MAX_JSON_KEYS, MAX_JSON_VALUE_CHARACTERS
from arabsent.tables.names import is_named
from arabsent.tables.readers.text import Text
from arabsent.tables.table import Table

# Keys under which an API or an export holds the records themselves.
_WRAPPERS = frozenset(
    ("data", "statuses", "tweet", "tweets", "results", "items", "records", "rows", "comments",
     "reviews", "posts")
)  # fmt: skip
_GAP = re.compile(r"[\s,\ufeff]*")


def read_json(text: Text) -> Iterator[Table]:
    """Read records, with a column for each key."""
    names: dict[str, None] = {}
    if not text.source.live:  # A key may first appear late, and a CSV header cannot grow.
        for records in _records(text):
            _note_keys(names, records)
    for records in _records(text):
        _note_keys(names, records)
        if records and names:
            yield Table.from_rows(records, names)
    if not names:
        raise ArabsentError("it holds no records.", "empty_file")


def _note_keys(names: dict[str, None], records: list[dict[str, Any]]) -> None:
    names.update(dict.fromkeys(chain.from_iterable(records)))
    if len(names) > MAX_JSON_KEYS:
        raise ArabsentError(
            "its records have over {limit:,} different keys, which is the limit. Each record "
            'should be an object such as {{"text": "..."}}.',
            "too_many_keys",
            limit=MAX_JSON_KEYS,
        )


def _records(text: Text) -> Iterator[list[dict[str, Any]]]:
    for values in _values(text):
        records = []
        for value in values:
            if type(value) is not dict:
                if isinstance(value, list):
                    raise ArabsentError(
                        'its rows are arrays. Each should be an object such as {"text": "..."}.',
                        "rows_are_arrays",
                    )
                records.append({"text": value})
            elif _WRAPPERS.isdisjoint(value):
                records.append(value)
            else:
                records += _unwrapped(value)
        yield records


def _unwrapped(value: dict[str, Any]) -> list[dict[str, Any]]:
    if not _has_text(value):
        for key in filter(_WRAPPERS.__contains__, value):
            inner = value[key] if isinstance(value[key], list) else [value[key]]
            all_records = all(isinstance(record, dict) for record in inner)
            if all_records and (len(value) == 1 or any(map(_has_text, inner))):
                return inner
    return [value]


def _has_text(record: dict[str, Any]) -> bool:
    return any(isinstance(cell, str) and is_named(key, "text") for key, cell in record.items())


def _values(text: Text) -> Iterator[list[Any]]:
    """The values that follow one another, or the items of the one array, as they arrive."""
    decode = json.JSONDecoder(strict=False).raw_decode  # People leave raw tabs in strings.
    rest, line, wanted = "", 1, 0
    state = "start"  # Then "values", or "array" and "closed".
    for piece in chain(text.pieces(), [None]):
        rest += piece or ""
        if piece is not None and len(rest) < wanted:
            continue
        values, position = [], 0
        while (position := _GAP.match(rest, position).end()) < len(rest):  # type: ignore[union-attr]
            if state == "start":
                state = "array" if rest[position] == "[" else "values"
                position += state == "array"
                continue
            if state == "array" and rest[position] == "]":
                state, position = "closed", position + 1
                continue
            try:
                if state == "closed":
                    raise json.JSONDecodeError("More after the array's end", rest, position)
                value, end = decode(rest, position)
            except json.JSONDecodeError as error:
                if piece is not None and "\n" not in rest[error.pos :]:
                    break  # The rest of the value has yet to be read.
                number = line + rest.count("\n", 0, min(error.pos, len(rest.rstrip())))
                raise ArabsentError(
                    "line {line:,} is not valid JSON ({reason}).",
                    "bad_json",
                    line=number,
                    reason=error.msg,
                ) from None
            except (RecursionError, ValueError):
                raise ArabsentError(
                    "a value is nested too deeply, or is too large.", "json_too_deep"
                ) from None
            if piece is not None and isinstance(value, int | float) and len(rest) - end < 3:
                break  # The number may go on.
            values.append(value)
            position = end
        line, rest = line + rest.count("\n", 0, position), rest[position:]
        if len(rest) > MAX_JSON_VALUE_CHARACTERS:
            raise ArabsentError(
                "the value at line {line:,} is longer than the limit of {limit:,} characters. "
                "Save its records as JSON Lines.",
                "json_too_long",
                line=line,
                limit=MAX_JSON_VALUE_CHARACTERS,
            )
        # Try a long value again only once it has doubled, or time would grow with its square.
        wanted = min(2 * len(rest), MAX_JSON_VALUE_CHARACTERS + 1) if len(rest) > 1e6 else 0
        yield values
    if state == "array":
        raise ArabsentError(
            "its JSON array is not closed, so the file is cut short.", "damaged_file"
        )
