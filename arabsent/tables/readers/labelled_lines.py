"""A text and its label on each line: `__label__x text`, `label;text` and `text;label`."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from arabsent.labels.spellings import meanings
from arabsent.tables.cells import Labels, repeats
from arabsent.tables.names import is_known
from arabsent.tables.readers.dialect import DELIMITERS, split_lines
from arabsent.tables.readers.layout import SAMPLE_ROWS
from arabsent.tables.readers.text import Text, read_lines
from arabsent.tables.table import Table

Split = Callable[[str], tuple[str, str | Labels]]

_FASTTEXT_LABEL = re.compile(r"(?<!\S)__label__(\S+)(?: , |\s?)")  # Its examples add a comma.
_LABEL = re.compile(r"\s*[-+]?[\w.-]{1,30}\s*")
_SIGNS = {"-1", "0", "1", "+1"}


def read_labelled_lines(text: Text, split: Split) -> Iterator[Table]:
    """Read the lines, each parted by `split`."""
    for batch in read_lines(text):
        rows = list(map(split, batch.texts("text")))
        yield Table({"text": [row[0] for row in rows], "label": [row[1] for row in rows]})


def is_fasttext(sample: str) -> bool:
    """Whether the first line holds a label of fastText's."""
    return bool(_FASTTEXT_LABEL.search(next(iter(split_lines(sample.lstrip())), "")))


def split_fasttext(line: str) -> tuple[str, Labels]:
    """Any word that starts `__label__` is a label, wherever it stands."""
    return _FASTTEXT_LABEL.sub("", line).strip(), Labels(_FASTTEXT_LABEL.findall(line))


class LabelledLines(NamedTuple):
    """How to part the lines, whether they keep to CSV, and whether texts hold the delimiter."""

    split: Split
    is_csv: bool
    is_ragged: bool


def find_labels(sample: str) -> LabelledLines | None:
    """Whether each line has a label at the same end."""
    lines = [line.strip("\r\n") for line in split_lines(sample)[:SAMPLE_ROWS] if line.strip()]
    for delimiter in DELIMITERS if len(lines) > 1 else "":
        counts = Counter(line.count(delimiter) for line in lines)
        # Mostly more delimiters than one would be more columns.
        for label_first in (True, False) if 3 * counts[1] >= len(lines) else ():
            split = partial(_split, delimiter, label_first)
            texts, labels = zip(*map(split, lines), strict=True)
            has_header = is_known(texts[0]) and is_known(labels[0])
            filled = list(filter(None, labels[has_header:]))
            if labels[0] and len(filled) >= 0.95 * len(lines[has_header:]) and _are_labels(filled):
                is_csv = has_header or any(_is_quoted(text, delimiter) for text in texts)
                return LabelledLines(split, is_csv, max(counts) > 1)
    return None


def _split(delimiter: str, label_first: bool, line: str) -> tuple[str, str]:
    label, found, text = (
        line.partition(delimiter) if label_first else line.rpartition(delimiter)[::-1]
    )
    return (text, label.strip()) if found and _LABEL.fullmatch(label) else (line, "")


def _is_quoted(text: str, delimiter: str) -> bool:
    inner = text[1:-1]
    is_enclosed = text[:1] == text[-1:] == '"' and '"' not in inner.replace('""', "")
    return is_enclosed and (delimiter in inner or '""' in inner)


def _are_labels(words: list[str]) -> bool:
    """Many texts start with a greeting and a comma, so Arabic words must be known as labels."""
    if _SIGNS.issuperset(words) or all(meanings(words)):
        return True
    is_made_up = all(map(str.isascii, words)) or len(words) >= 20
    return is_made_up and repeats(words) and (len(set(words)) > 1 or words[0].isdigit())
