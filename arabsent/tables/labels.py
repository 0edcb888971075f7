"""The rows of a file that have a text and a label."""

from dataclasses import replace
from typing import NamedTuple

from arabsent.errors import ArabsentError, ArabsentWarning, Notice, Setting, listed, settings
from arabsent.labels.spellings import fold_labels, label_key
from arabsent.limits import MAX_CLASSES
from arabsent.tables.cells import Labels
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


def read_labelled(path: Input, reading: Reading = AUTOMATIC) -> Labelled:
    """Read a file's texts and labels, leaving out the rows that lack either."""
    with open_table(path, reading) as source:
        batches = []
        for batch in source:
            batches.append(batch)
            if len(batches) == 1 and reading.label_column:  # Refuse a wrong column at once.
                _checked_labels(batch, find_column(batch, "label", reading))
    table = Table.concat(batches)
    if not len(table):
        raise ArabsentError("{name} has a header but no rows.", "no_rows", name=source.name)
    text_column = find_column(table, "text", reading)
    if reading.label_column is None:  # So that short texts are not taken for the labels too.
        reading = replace(reading, text_column=text_column)
    label_column = find_column(table, "label", reading)
    texts, labels = table.texts(text_column), _checked_labels(table, label_column)
    if label_column == text_column:
        raise ArabsentError(
            'The column "{name}" cannot hold both the texts and the labels. '
            "Name them with {text_column} and {label_column}.",
            "one_column_for_both",
            table.names,
            name=text_column,
            **settings("text_column", "label_column"),
        )
    several = sum(map(_has_several, table.values(label_column)))
    if several:
        wording = 'Rows left out because they have several labels in "{name}": {rows:,}.'
        tell(ArabsentWarning(wording, "several_labels", name=label_column, rows=several))
    kept = [row for row, label in enumerate(labels) if label and texts[row].strip()]
    if not kept:
        raise ArabsentError(
            'No row has both a text in "{text_column}" and a label in "{label_column}".',
            "no_rows",
            text_column=text_column,
            label_column=label_column,
        )
    if len(kept) < len(table):
        if lacking := len(table) - len(kept) - several:
            wording = "Rows left out for lack of a text or a label: {rows:,}."
            tell(Notice(wording, "rows_unlabelled", rows=lacking))
        texts, labels = [texts[row] for row in kept], [labels[row] for row in kept]
        table = table.take(kept)
    return Labelled(texts, labels, table, text_column, label_column)


def _has_several(cell: object) -> bool:
    return isinstance(cell, Labels) and len(cell) > 1


def _checked_labels(table: Table, name: str) -> list[str]:
    cells = table.texts(name)
    if isinstance(column := table.columns[name], list):
        cells = ["" if _has_several(own) else cell for own, cell in zip(column, cells, strict=True)]
    classes: set[str] = set()
    for label in dict.fromkeys(cells):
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
    return fold_labels(cells)
