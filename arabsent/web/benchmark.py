"""The page of a benchmark or an evaluation, and the choice of a format for its results."""

import math
import os
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from arabsent import __version__
from arabsent.atomic import atomic_write
from arabsent.errors import ArabsentError
from arabsent.jobs.result_formats import as_json, as_latex, as_markdown, as_table
from arabsent.metrics.display import figure, interval
from arabsent.metrics.scores import Scores
from arabsent.tables import check_output, write_table
from arabsent.tables.writing import output_format
from arabsent.validation.results import Leaderboard, Result, leaderboards, means
from arabsent.web.rendering import render

_MISTAKES_SHOWN = 10


def as_html(results: Sequence[Result]) -> str:
    """One self-contained page, with each pipeline's ROC curves and confusion matrix."""
    return render(
        "benchmark.html",
        leaderboards=leaderboards(results),
        means=means(results),
        version=__version__,
        figure=figure,
        interval=interval,
        points=_points,
        axis=_axis,
        mistakes=_mistakes,
    )


_DOCUMENTS: dict[str, Callable[[Sequence[Result]], str]] = {
    ".html": as_html,
    ".htm": as_html,
    ".json": as_json,
    ".md": as_markdown,
    ".tex": as_latex,
}


def check_results_output(path: str | os.PathLike[str], *inputs: object) -> None:
    """Refuse, before any work is done, a path that `write_results` cannot or must not write."""
    check_output(path, *inputs)
    if Path(path).suffix.lower() not in _DOCUMENTS:
        try:
            output_format(path)
        except ArabsentError as error:
            wording = "{error} Results also go to .md, .tex and .html."
            raise ArabsentError(wording, error.cause, error=error) from None


def write_results(results: Sequence[Result], path: str | os.PathLike[str]) -> None:
    """Write results as HTML, JSON, Markdown, LaTeX or a table, by the path's extension."""
    if document := _DOCUMENTS.get(Path(path).suffix.lower()):
        with atomic_write(path) as file:
            file.write(document(results).encode("utf-8", "replace"))
    else:
        write_table(as_table(results), path)


def _points(curve: np.ndarray) -> str:
    """A ROC curve as SVG points in a square of 100, whose origin is at the top."""
    return " ".join(f"{100 * x:.1f},{100 * (1 - y):.1f}" for x, y in curve)


def _mistakes(scores: Scores) -> list[tuple[str, str, int]]:
    """The largest cells of a confusion matrix that lie off its diagonal."""
    cells = [
        (true, predicted, int(count))
        for true, row in zip(scores.labels, scores.confusion, strict=False)
        for predicted, count in zip(scores.labels, row, strict=True)
        if count and true != predicted
    ]
    return sorted(cells, key=lambda cell: -cell[2])[:_MISTAKES_SHOWN]


def _axis(board: Leaderboard) -> tuple[int, int]:
    """Round ends, from 0 to 100, that hold every pipeline's interval of macro-F1."""
    ends = [end for _, scores in board.scored for end in scores.intervals["macro_f1"]]
    low = min(10 * math.floor(10 * min(ends)), 90)
    return low, max(10 * math.ceil(10 * max(ends)), low + 10)
