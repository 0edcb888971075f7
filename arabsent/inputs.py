"""Whatever holds the user's texts, as a list of strings."""

import numbers
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set, ValuesView
from typing import Any

import numpy as np

from arabsent.errors import ArabsentError
from arabsent.limits import MAX_TEXT_CHARACTERS

Texts = Iterable[Any]


def as_texts(texts: Texts) -> list[str]:
    """Read a list, an array, or a pandas or Polars column. A missing value becomes `""`."""
    return measured_texts(texts)[0]


def measured_texts(texts: Texts, skipped: int = 0) -> tuple[list[str], np.ndarray]:
    """As `as_texts`, with the length of each. An error also counts `skipped` texts before them."""
    rows = as_list(texts)
    if not set(map(type, rows)) <= {str}:
        rows = [_as_text(row) for row in rows]
    lengths = np.fromiter(map(len, rows), np.int64, len(rows))
    if rows and lengths.item(position := lengths.argmax()) > MAX_TEXT_CHARACTERS:
        raise ArabsentError(
            "Text {row:,} has {longest:,} characters; the limit is {limit:,}.",
            "text_too_long",
            row=skipped + int(position) + 1,
            longest=int(lengths[position]),
            limit=MAX_TEXT_CHARACTERS,
        )
    return rows, lengths


def with_categories(texts: list[str], columns: Sequence[Sequence[str]]) -> Any:
    """The input of a model that reads these categorical columns: just `texts` if there are none."""
    return np.array([texts, *columns], dtype=object).T if columns else texts


def one_or_several(given: Any) -> list[Any]:
    """The items of an argument that takes one item, such as a path, or several."""
    is_several = isinstance(given, list | tuple | Set | ValuesView | Iterator | np.ndarray)
    return list(given) if is_several else [given]


def is_missing(value: Any) -> bool:
    """Whether a cell is `None`, NaN, or pandas' NA or NaT."""
    if value is None or type(value).__name__ in ("NAType", "NaTType"):
        return True
    return isinstance(value, numbers.Real) and value != value


def as_list(texts: Any) -> list[Any]:
    """The cells of any container of texts, as they are."""
    if type(texts) is list:
        return texts
    if isinstance(texts, str | bytes):
        raise ArabsentError("Expected a list of texts, not a single string. Wrap it: [text].")
    if isinstance(texts, Mapping) or not isinstance(texts, Iterable):
        raise ArabsentError(f"Expected a list of texts, not {type(texts).__name__}.")
    shape = getattr(texts, "shape", ())
    if len(shape) > 1:
        if shape[1:] != (1,):
            raise ArabsentError(f"Expected one column of texts, not a table of shape {shape}.")
        return np.asarray(texts, dtype=object)[:, 0].tolist()
    for method in ("tolist", "to_list", "to_pylist"):  # NumPy and pandas, Polars, Arrow
        if hasattr(texts, method):
            return getattr(texts, method)()
    return list(texts)


def _as_text(value: Any) -> str:
    if isinstance(value, str):
        return str(value)
    if is_missing(value):
        return ""
    if isinstance(value, numbers.Number):  # A spreadsheet turns the comment "100" into a number.
        return str(value)
    raise ArabsentError(f"Expected a text, not {type(value).__name__}: {value!r:.60}")
