"""Several raters' labels, read from the three layouts in which people keep them."""

import logging
import warnings
from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np

from arabsent.corpus.labels import NO_RULES, LabelRules
from arabsent.corpus.rater_columns import column_of_names, columns_of_labels
from arabsent.errors import ArabsentError, ArabsentWarning, Setting, listed, settings
from arabsent.labels.spellings import fold_labels
from arabsent.metrics.ratings import Ratings, numbered
from arabsent.tables import (
    AUTOMATIC,
    FilePath,
    Reading,
    Table,
    find_column,
    named_column,
    read_table,
)
from arabsent.tables.names import name_words

log = logging.getLogger(__name__)


class Annotations(NamedTuple):
    """The items that were labelled, one a row, and the labels that they got."""

    items: Table
    ratings: Ratings


class _Entries(NamedTuple):
    """The items, and then for each cell that could hold a label: its item, rater and content."""

    table: Table
    items: np.ndarray
    raters: list[str]
    labels: list[str]


def read_annotations(
    paths: Sequence[FilePath],
    reading: Reading = AUTOMATIC,
    *,
    raters: Sequence[str] = (),
    rater_column: str | None = None,
    id_column: str | None = None,
    rules: LabelRules = NO_RULES,
) -> Annotations:
    """Read a file with a column for each rater or a row for each label, or a file for each rater.

    The parameters are those of `arabsent.jobs.agreement.compare_raters`.
    """
    if len(paths) > 1 and (raters or rater_column):
        raise ArabsentError(
            "Each of several files is one rater's, so {raters} and {rater_column} do not apply. "
            "Name their column of labels with {label_column}.",
            "settings_clash",
            **settings("label_column", "raters", "rater_column"),
        )
    if raters and (rater_column or id_column or reading.label_column):
        raise ArabsentError(
            "{raters} is for a file with a column for each rater. It does not go with "
            "{rater_column}, {label_column} or {id_column}.",
            "settings_clash",
            **settings("raters", "rater_column", "label_column", "id_column"),
        )
    tables = [read_table(path, reading) for path in paths]
    if len(tables) > 1:
        entries = _from_files(
            dict(zip(_rater_names(paths), tables, strict=True)), reading, id_column
        )
    elif rater_column:
        names = named_column(tables[0], rater_column, Setting("rater_column"))
        entries = _from_rows(tables[0], names, reading, id_column)
    elif not raters and (found := column_of_names(tables[0])):
        entries = _from_rows(tables[0], found, reading, id_column)
    elif id_column or reading.label_column:
        raise ArabsentError(
            "With one column of labels, give one file for each rater, or name the column of "
            "raters' names with {rater_column}.",
            "raters_not_found",
            **settings("rater_column"),
        )
    else:
        entries = _from_columns(tables[0], raters)
    return Annotations(entries.table, _ratings(entries, rules))


def _from_columns(table: Table, raters: Sequence[str]) -> _Entries:
    names = [named_column(table, name, Setting("raters")) for name in raters] or columns_of_labels(
        table
    )
    if len(set(names)) < max(len(names), 2):
        raise ArabsentError(
            "{raters} must name two or more different columns.",
            "raters_not_found",
            **settings("raters"),
        )
    return _Entries(
        table,
        np.tile(np.arange(len(table)), len(names)),
        [name for name in names for _ in range(len(table))],
        list(chain.from_iterable(map(table.texts, names))),
    )


def _from_rows(table: Table, names: str, reading: Reading, id_column: str | None) -> _Entries:
    raters = fold_labels(table.texts(names))
    rest, labels = _take_labels(_without(table, names), _by_name(table, reading))
    if any(label.strip() and not rater for rater, label in zip(raters, labels, strict=True)):
        raise ArabsentError(f'Some rows have a label, but no rater in the column "{names}".')
    id_column = id_column and named_column(table, id_column, Setting("id_column"))
    keys = _keys(rest, _by_name(table, reading), id_column)
    if keys is None:
        raise ArabsentError(
            "Name the column that identifies each text with {id_column}.",
            "ids_not_found",
            **settings("id_column"),
        )
    return _matched(rest, keys, raters, labels)


def _from_files(tables: dict[str, Table], reading: Reading, id_column: str | None) -> _Entries:
    parts, keys, raters, labels = [], [], [], []
    for rater, table in tables.items():
        try:
            named = _by_name(table, reading)
            rest, own_labels = _take_labels(table, named)
            own_ids = id_column and named_column(table, id_column, Setting("id_column"))
            keys.append(_keys(rest, named, own_ids))
        except ArabsentError as error:
            raise error.within(rater) from None
        parts.append(rest if rest.names else Table({"row": np.arange(len(table)) + 1}))
        raters += [rater] * len(table)
        labels += own_labels
    if None in keys:
        if any(keys) or len(set(map(len, parts))) > 1:
            raise ArabsentError(
                "Cannot match the files' rows: each needs the texts, or a column that you name "
                "with {id_column}.",
                "ids_not_found",
                **settings("id_column"),
            )
        log.info("The files have no texts or ids, so their rows are matched in order.")
    matched_by = [own or map(str, range(len(part))) for own, part in zip(keys, parts, strict=True)]
    return _matched(Table.concat(parts), list(chain(*matched_by)), raters, labels)


def _rater_names(paths: Sequence[FilePath]) -> list[str]:
    if len({Path(path).resolve() for path in paths}) < len(paths):
        raise ArabsentError("One file is given twice. Give one file for each rater.")
    stems = [Path(path).stem for path in paths]
    return stems if len(set(stems)) == len(stems) else list(map(str, paths))


def _by_name(table: Table, reading: Reading) -> Reading:
    """Turn the numbers of columns into names, which stay right when a column is taken out."""
    text, label = reading.text_column, reading.label_column
    return replace(
        reading,
        text_column=text and named_column(table, text, Setting("text_column")),
        label_column=label and named_column(table, label, Setting("label_column")),
    )


def _take_labels(table: Table, reading: Reading) -> tuple[Table, list[str]]:
    name = find_column(table, "label", reading)
    return _without(table, name), table.texts(name)


def _without(table: Table, name: str) -> Table:
    return Table({own: table.columns[own] for own in table.names if own != name}, table.headings)


def _keys(table: Table, reading: Reading, id_column: str | None) -> list[str] | None:
    """What identifies each row's item. Texts come before ids, which may only number the rows."""
    if id_column is None and table.names:
        ids = [name for name in table.names if name_words(name)[-1:] == ("id",)]
        text = find_column(table, "text", replace(reading, label_column=None), required=False)
        id_column = text or (ids[0] if len(ids) == 1 else None)
    if id_column is None:
        return None
    if id_column not in table.columns:
        raise ArabsentError(f'The column "{id_column}" cannot also identify the texts.')
    # A spreadsheet may change the spacing, and the apostrophe that guards a leading = or @.
    return [" ".join(cell.split()).lstrip("'") for cell in table.texts(id_column)]


def _matched(table: Table, keys: list[str], raters: list[str], labels: list[str]) -> _Entries:
    """Give the rows of one item the same number, and keep the first of them as the item's row."""
    seen: Counter[Hashable] = Counter()
    identities = []
    for row, entry in enumerate(zip(keys, raters, strict=True)):
        # A rater's second copy of a text meets the others' second copies. A blank meets nothing.
        seen[entry] += 1
        identities.append((entry[0], seen[entry]) if entry[0] else row)
    items, _ = numbered(identities)
    return _Entries(table.take(np.unique(items, return_index=True)[1]), items, raters, labels)


def _ratings(entries: _Entries, rules: LabelRules) -> Ratings:
    codes, spellings = numbered(fold_labels(entries.labels))
    rules.check(filter(None, spellings))
    # The rules see each label once, so that the work does not grow with a label's length.
    renamed: np.ndarray = np.full(len(spellings), "", dtype=object)
    if spellings:
        new, kept = rules.apply(spellings)
        renamed[kept] = new.tolist()
    labels = renamed[codes]
    given = labels != ""
    raters = np.array(entries.raters, dtype=object)[given]
    ratings = Ratings.from_entries(entries.items[given], raters, labels[given])
    _warn_of_own_labels(ratings)
    return ratings


def _warn_of_own_labels(ratings: Ratings) -> None:
    """One rater's `pos` against another's `positive` would pass for disagreement."""
    uses = np.unique(ratings.labels * len(ratings.rater_names) + ratings.raters)
    labels, raters = np.divmod(uses, max(len(ratings.rater_names), 1))
    alone = np.bincount(labels)[labels] == 1
    if len(ratings.rater_names) > 1 and alone.any():
        own = [
            f"{listed([ratings.label_names[label]])} ({ratings.rater_names[rater]})"
            for label, rater in zip(labels[alone][:10], raters[alone], strict=False)
        ]
        warning = ArabsentWarning(
            "Only one rater used {labels}. If that is another spelling of a label, merge the two "
            "with {mapping}.",
            "label_of_one_rater",
            labels=", ".join(own),
            mapping=Setting("mapping"),
        )
        warnings.warn(warning, stacklevel=2)
