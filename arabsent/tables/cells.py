"""Single cells: how any of them reads as text, and what kind of thing a text is."""

import datetime
import json
import re
import unicodedata
from collections.abc import Sequence
from typing import Any

import numpy as np

from arabsent.word_lists import cell_items, shipped_rows


class _Absent:
    """The cell of a JSON record that lacks the key, which is not the same as holding null."""


ABSENT = _Absent()


class Labels(list[Any]):
    """A row's labels, where a file gives them as a list. As text, one label is just itself."""


def unmarked(text: str) -> str:
    """A text with Western digits, and no accents, hamzas or direction marks."""
    if text.isascii():
        return text
    return "".join(
        str(unicodedata.decimal(character, character))
        for character in unicodedata.normalize("NFKD", text).replace("٫", ".")
        if unicodedata.category(character) not in ("Mn", "Cf")
    )


MONTHS = {
    unmarked(name): int(row["month"])
    for row in shipped_rows("months")
    for cell in list(row.values())[1:]
    for name in cell_items(cell)
}
_NUMBER = re.compile(r"[-+]?[\d.,٫٬]*\d(e[-+]?\d+)?%?", re.IGNORECASE)
_MONTH = f"({'|'.join(MONTHS)})"
_DATE = re.compile(
    r"(\d{1,4}[-/.]\d\d?[-/.]\d{1,4}"
    rf"|([a-z]+,? )?(\d\d?[- ]{_MONTH}|{_MONTH} \d\d?),?[- ]\d\d+)"
    r"([-+:.,\d ]|[TZصم،]|[AP]\.?M\.?|UTC|GMT|غرينتش)*",
    re.IGNORECASE,
)
_CODE = re.compile(r"""https?://\S+|\[\]|[\[{]+["'].*[\]}]""", re.DOTALL)
_DIRECTION_MARKS = re.compile("[\u061c\u200e\u200f]")
_DIGIT = re.compile(r"\d")
_LETTER = re.compile(r"[^\W\d_]")


def cell_text(cell: Any) -> str:
    """Any cell as text. A missing one is empty, and a date is in ISO form."""
    if isinstance(cell, str):
        return cell
    if cell is None or cell is ABSENT or (isinstance(cell, float) and cell != cell):
        return ""
    if isinstance(cell, Labels):
        return " + ".join(map(str, cell))
    if isinstance(cell, dict | list):
        return as_json(cell)
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e21:
        return str(int(cell))  # The label 1.0 is the label 1.
    if isinstance(cell, bytes):
        return cell.decode(errors="backslashreplace")
    if isinstance(cell, datetime.datetime):
        return cell.isoformat(sep=" ")
    return str(cell)


def as_json(cell: Any) -> str:
    """Any cell as JSON, which has no NaN or infinity: those become null."""
    try:
        return _encode(cell)
    except ValueError:
        lenient = json.dumps(cell, default=_plain)
        return _encode(json.loads(lenient, parse_constant=lambda _: None))


def _plain(cell: Any) -> Any:
    return cell.item() if isinstance(cell, np.generic) else cell_text(cell)


_encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False, default=_plain).encode


def kind(text: str) -> str:
    """One of blank, date, number, code (a link or a nested value), symbols, word and phrase."""
    ends = text if len(text) < 2000 else text[:1000] + text[-1000:]
    text = _DIRECTION_MARKS.sub("", ends).strip()
    if not text:
        return "blank"
    if len(text) < 50 and _DIGIT.search(text):
        if _DATE.fullmatch(unmarked(text)):
            return "date"
        if _NUMBER.fullmatch(text):
            return "number"
    if _CODE.fullmatch(text):
        return "code"
    if not _LETTER.search(text):
        return "symbols"
    return "phrase" if len(text.split(maxsplit=1)) > 1 else "word"


def repeats(texts: Sequence[str]) -> bool:
    """Whether the filled cells keep to a few values, as labels do."""
    filled = [text.strip().casefold() for text in texts if text.strip()]
    return 0 < len(set(filled)) <= min(len(filled) / 2, 50)
