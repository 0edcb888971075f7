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
_LABEL = re.compile(r"\S{0,30}(?: \S{1,20})?")
_SIGNS = {"−1", "-1", "0", "1", "+1"}


def read_labelled_lines(text: Text, split: Split) -> Iterator[Table]:
    """Read the lines, each parted by `split`."""
    for batch in read_lines(text):
        rows = list(map(split, batch.texts("text")))
        yield Table({"text": [row[0] for row in rows], "label": [row[1] for row in rows]})


def is_fasttext(sample: str) -> bool:
    """Whether most of the first lines hold a label of fastText's."""
    lines = [line for line in split_lines(sample)[:SAMPLE_ROWS] if line.strip()]
    return 2 * sum(bool(_FASTTEXT_LABEL.search(line)) for line in lines) > len(lines)


def split_fasttext(line: str) -> tuple[str, Labels]:
    """Any word that starts `__label__` is a label, wherever it stands."""
    return _FASTTEXT_LABEL.sub("", line).strip(), Labels(_FASTTEXT_LABEL.findall(line))


class LabelledLines(NamedTuple):
    """How to part the lines, whether they keep to CSV, and whether only that parts them rightly."""

    split: Split
    is_csv: bool
    is_ragged: bool


def find_labels(sample: str) -> LabelledLines | None:
    """Whether nearly every line has a label at the same end."""
    lines = [line.strip("\r\n") for line in split_lines(sample)[:SAMPLE_ROWS] if line.strip()]
    for delimiter in DELIMITERS if len(lines) > 1 else "":
        counts = Counter(line.rstrip(delimiter).count(delimiter) for line in lines)
        if 3 * counts[1] < len(lines):  # With mostly more, there would be more columns.
            continue
        found = {}
        for label_first in (True, False):
            split = partial(_split, delimiter, label_first)
            texts, labels = zip(*map(split, lines), strict=True)
            has_header = sum(map(is_known, lines[0].split(delimiter))) > 1
            filled = [label.strip('"') for label in labels[has_header:] if label]
            if len(filled) >= 0.9 * len(lines[has_header:]) and _are_labels(filled):
                is_csv = (
                    has_header
                    or all(label.startswith('"') for label in labels)
                    or all(line.endswith(delimiter) for line in lines)
                    or any(_is_quoted(text, delimiter) for text in texts)
                )
                is_ragged = all(labels) and max(counts) > 1
                found[len(set(filled))] = LabelledLines(split, is_csv, is_ragged)
        if found:
            return found[min(found)]
    return None


def _split(delimiter: str, label_first: bool, line: str) -> tuple[str, str]:
    parts = line.partition(delimiter) if label_first else line.rpartition(delimiter)[::-1]
    label, found, text = parts[0].strip(), parts[1], parts[2].strip(" ")
    return (text, label) if found and _LABEL.fullmatch(label) else (line, "")


def _is_quoted(text: str, delimiter: str) -> bool:
    inner = text[1:-1]
    is_enclosed = text[:1] == text[-1:] == '"' and '"' not in inner.replace('""', "")
    return is_enclosed and (delimiter in inner or '""' in inner)


def _are_labels(words: list[str]) -> bool:
    """Many texts start with a greeting and a comma, so Arabic words must be known as labels."""
    if _SIGNS.issuperset(words) or all(meanings(words)):
        return True
    is_made_up = len(words) >= 20 or all(word.isascii() and " " not in word for word in words)
    return is_made_up and repeats(words) and (len(set(words)) > 1 or words[0].isdigit())
