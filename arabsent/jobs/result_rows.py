"""Results row by row: every prediction, each fold's scores, the misses and the doubtful labels."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from arabsent.metrics.scores import OVERALL, SPECIAL
from arabsent.tables import FilePath, Table, write_table
from arabsent.validation.predictions import Predictions
from arabsent.validation.results import Result


def write_predictions(results: Sequence[Result], path: FilePath) -> None:
    """Write a row for each scored text, pipeline and seed, with the probability of each class."""
    parts = []
    for result in results:
        for run in result.predictions:
            rows, answers = run.rows, run.answers
            about = _about(result, run)
            columns = {name: [value] * len(rows) for name, value in about.items()} | {
                "fold": run.folds + 1,
                "row": _row_numbers(run),
                "text": rows.texts,
                "label": rows.labels
                if rows.several
                else [run.match.labels[x] for x in rows.labels],
                "predicted": answers.labels,
            }
            if answers.probabilities is not None:
                for name, column in zip(answers.classes, answers.probabilities.T, strict=True):
                    columns[f"probability:{name}"] = column.round(6)
            parts.append(Table(columns))
    write_table(Table.concat(parts), path)


def write_fold_scores(results: Sequence[Result], path: FilePath) -> None:
    """Write a row for each pipeline, seed and fold, with that fold's own figures."""
    rows = []
    for result in results:
        for run in result.predictions:
            for fold in np.unique(run.folds).tolist():
                figures = run.take(run.folds == fold).scores().as_dict()
                names = ("rows", "macro_f1", *OVERALL, *SPECIAL)
                own = {name: figures[name] for name in names if name in figures}
                rows.append(_about(result, run) | {"fold": fold + 1} | own)
    write_table(Table.from_rows(rows), path)


def missed_rows(results: Sequence[Result]) -> Table:
    """Each model's wrong answers with their rows' own columns, the surest first."""
    parts = []
    for result in results:
        (run,) = result.predictions
        true, given, shares = _dense(run)
        wrong = true != given
        if run.given.several:  # As sure as it was of its surest wrong decision.
            sureness = (np.where(given, shares, 1 - shares) * wrong).max(axis=1)
        else:
            sureness = (shares * given).sum(axis=1)
        rows = np.flatnonzero(wrong.any(axis=1))
        rows = rows[np.argsort(-sureness[rows], kind="stable")]
        graded = run.given.probabilities is not None
        added: dict[str, Any] = {"model": [result.pipeline] * len(rows)} if len(results) > 1 else {}
        added["predicted"] = run.answers.labels[rows].tolist()
        added["confidence"] = sureness[rows].round(4).tolist() if graded else [None] * len(rows)
        parts.append(run.rows.take(rows).as_table().with_columns(added))
    return Table.concat(parts)


def suspect_rows(run: Predictions) -> Table:
    """The rows whose labels look wrong to a model that never saw them, the most doubtful first.

    As in confident learning (Northcutt et al., 2021), the model must be surer of another class
    than it usually is of that class's own rows. So a weak model does not cry wolf at every miss.
    """
    true, given, shares = _dense(run)
    usual = (shares * true).sum(axis=0) / np.maximum(true.sum(axis=0), 1)
    sure, suggested = given & ~true & (shares >= usual), run.answers
    if run.given.several:  # A row has a chance to look wrong for each label, so the bar is higher.
        absent = (shares * ~true).sum(axis=0) / np.maximum((~true).sum(axis=0), 1)
        sure = (sure & (shares > 0.75)) | (true & (shares <= absent / 4))
        doubt = (abs(2 * shares - 1) * sure).max(axis=1)
        suggested = suggested._replace(classes=run.names, chosen=true ^ sure)
    else:
        doubt = (shares * sure).max(axis=1) - (shares * true).sum(axis=1)
    rows = np.flatnonzero(doubt > 0)
    rows = rows[np.argsort(-doubt[rows], kind="stable")]
    added = {"suggested": suggested.labels[rows], "doubt": doubt[rows].round(4)}
    return run.rows.take(rows).as_table().with_columns(added)


def _dense(run: Predictions) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """(row, name): the true labels, the answers and the probabilities."""
    answers, names = run.answers, run.names
    true, given = (marks.toarray() for marks in run.marks(names))
    return true, given, answers.shares @ np.equal.outer(answers.classes, names)


def _about(result: Result, run: Predictions) -> dict[str, Any]:
    about = {"dataset": result.dataset, "pipeline": result.pipeline}
    return about | {"tested_on": result.tested_on or result.dataset, "seed": run.seed}


def _row_numbers(run: Predictions) -> Any:
    table = run.rows.as_table()
    return table.columns[table.names[0]]
