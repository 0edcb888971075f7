"""Compare the labels that several raters gave, and list the rows that they dispute."""

import logging
from collections.abc import Sequence

import numpy as np

from arabsent.corpus.annotations import Annotations, read_annotations
from arabsent.corpus.labels import NO_RULES, LabelRules
from arabsent.errors import ArabsentError
from arabsent.inputs import one_or_several
from arabsent.metrics.agreement import Agreement, agreement
from arabsent.tables import AUTOMATIC, FilePath, Reading, Table, check_table_output, write_table

log = logging.getLogger(__name__)


def compare_raters(
    files: FilePath | Sequence[FilePath],
    output: FilePath | None = None,
    reading: Reading = AUTOMATIC,
    *,
    raters: Sequence[str] = (),
    rater_column: str | None = None,
    id_column: str | None = None,
    rules: LabelRules = NO_RULES,
    all_rows: bool = False,
) -> tuple[Agreement, Table]:
    """Measure the agreement between raters.

    Parameters
    ----------
    files : path or list of paths
        One file with a column for each rater or a row for each label, or a file for each rater.
    output : path, optional
        Where to write the disputed rows.
    reading : Reading
    raters : list of str
        The raters' columns, in a file that has one for each. By default they are found.
    rater_column : str, optional
        The column of raters' names, in a file that has a row for each label.
    id_column : str, optional
        The column by which rows are matched across raters. By default it is the text.
    rules : LabelRules
        Labels to rename first, or to treat as not given.
    all_rows : bool
        Whether to list every row, and not only those disputed.

    Returns
    -------
    agreement : Agreement
    rows : Table
        The disputed rows, with the columns `majority` (empty on a tie) and `votes` added.
    """
    paths = one_or_several(files)
    if not paths:
        raise ArabsentError("Give a file of labels, or one for each rater.")
    check_table_output(output, *paths)
    annotations = read_annotations(
        paths, reading, raters=raters, rater_column=rater_column, id_column=id_column, rules=rules
    )
    result = agreement(annotations.ratings)
    if left_out := len(annotations.items) - result.items:
        log.info(f"Rows left out of the figures for having fewer than two labels: {left_out:,}.")
    rows = _verdicts(annotations, all_rows)
    if output is not None:
        write_table(rows, output)
    return result, rows


def _verdicts(annotations: Annotations, all_rows: bool) -> Table:
    table, ratings = annotations
    listed = np.arange(len(table))
    if not all_rows:
        listed = np.flatnonzero(np.diff(ratings.votes().indptr) > 1)
    voters: dict[int, dict[str, list[str]]] = {item: {} for item in listed.tolist()}
    entries = np.column_stack([ratings.items, ratings.raters, ratings.labels])
    for item, rater, label in entries[np.isin(ratings.items, listed)].tolist():
        voters[item].setdefault(ratings.label_names[label], []).append(ratings.rater_names[rater])

    majorities, votes = [], []
    for by_label in voters.values():
        ranked = sorted(by_label, key=lambda label: -len(by_label[label]))
        is_tied = len(ranked) > 1 and len(by_label[ranked[0]]) == len(by_label[ranked[1]])
        majorities.append(ranked[0] if ranked and not is_tied else None)
        votes.append("; ".join([f"{label} ({', '.join(by_label[label])})" for label in ranked]))
    return table.take(listed).with_columns({"majority": majorities, "votes": votes})
