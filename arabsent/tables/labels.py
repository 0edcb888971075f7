"""The rows of a file that have a text and a label."""

from dataclasses import replace
from itertools import chain
from typing import NamedTuple

from arabsent.errors import ArabsentError, Notice, Setting, listed, settings
from arabsent.labels.several import fold_sets, holds_several, parts_of
from arabsent.labels.spellings import fold_labels, label_key
from arabsent.limits import MAX_CLASSES
from arabsent.tables.columns import find_column
from arabsent.tables.notices import tell
from arabsent.tables.reading import open_table
from arabsent.tables.reading_options import AUTOMATIC, Reading
from arabsent.tables.sources import Input
from arabsent.tables.table import Table


class Labelled(NamedTuple):
    """The rows of a file that have both a text and a label."""

    texts: list[str]
    labels: list[str]
    table: Table
    text_column: str
    label_column: str
    rows: list[int]  # Where each lies among the file's rows, from 0.
    several: bool  # Whether each label is a set of labels, joined by commas.


def read_labelled(path: Input, reading: Reading = AUTOMATIC) -> Labelled:
    """Read a file's texts and labels, leaving out the rows that lack either."""
    with open_table(path, reading) as source:
        batches = []
        for batch in source:
            batches.append(batch)
            if len(batches) == 1 and reading.label_column:  # Refuse a wrong column at once.
                _check_count(batch, find_column(batch, "label", reading), several=True)
    table = Table.concat(batches)
    if not len(table):
        raise ArabsentError("{name} has a header but no rows.", "no_rows", name=source.name)
    text_column = find_column(table, "text", reading)
    if reading.label_column is None:  # So that short texts are not taken for the labels too.
        reading = replace(reading, text_column=text_column)
    label_column = find_column(table, "label", reading)
    texts, (labels, several) = table.texts(text_column), _labels(table, label_column, reading)
    if label_column == text_column:
        raise ArabsentError(
            'The column "{name}" cannot hold both the texts and the labels. '
            "Name them with {text_column} and {label_column}.",
            "one_column_for_both",
            table.names,
            name=text_column,
            **settings("text_column", "label_column"),
        )
    kept = [row for row, label in enumerate(labels) if label and texts[row].strip()]
    if not kept:
        raise ArabsentError(
            'No row has both a text in "{text_column}" and a label in "{label_column}".',
            "no_rows",
            text_column=text_column,
            label_column=label_column,
        )
    if len(kept) < len(table):
        wording = "Rows left out for lack of a text or a label: {rows:,}."
        wording += ' Write "none" for a text that has none of the labels.' * several
        tell(Notice(wording, "rows_unlabelled", rows=len(table) - len(kept)))
        texts, labels = [texts[row] for row in kept], [labels[row] for row in kept]
        table = table.take(kept)
    return Labelled(texts, labels, table, text_column, label_column, kept, several)


def _labels(table: Table, name: str, reading: Reading) -> tuple[list[str], bool]:
    """Each row's label, empty if it is yet to be labelled, and whether those are sets."""
    cells, several = table.texts(name), reading.several_labels
    if several is None:
        _check_count(table, name, several=True)
        listed_several = any(isinstance(c, list) and len(c) > 1 for c in table.values(name))
        if several := listed_several or holds_several(cells):
            wording = 'Reading several labels a text from "{name}", as in "price,delivery".'
            tell(Notice(wording, "several_labels", name=name))
    _check_count(table, name, bool(several))
    if not several:
        return fold_labels(cells), False
    # A blank means none of the labels, unless the file has a word for that or labelling stopped.
    blank = [cell.strip() in ("", "[]") for cell in cells]
    says_none = any(not parts_of(cell) for cell in set(cells) if cell.strip() not in ("", "[]"))
    last = -1 if says_none else max((row for row, b in enumerate(blank) if not b), default=-1)
    if count := sum(blank[: last + 1]):
        wording = "Blank cells that are read as a text with none of the labels: {rows:,}."
        tell(Notice(wording, "blank_is_no_label", rows=count))
    sets = enumerate(fold_sets(cells))
    return ["" if blank[row] and row > last else labels for row, labels in sets], True


def _check_count(table: Table, name: str, several: bool) -> None:
    cells = dict.fromkeys(table.texts(name))
    classes: set[str] = set()
    for label in chain.from_iterable(map(parts_of, cells)) if several else cells:
        classes.add(label_key(label))
        if len(classes - {""}) > MAX_CLASSES:
            raise ArabsentError(
                'The column "{name}" has over {limit} different labels, such as {label}; the limit '
                "is {limit} classes. If it holds texts or ids, name the column of labels with "
                "{setting}.",
                "too_many_classes",
                table.names,
                name=name,
                limit=MAX_CLASSES,
                label=listed([label]),
                setting=Setting("label_column"),
            )
