"""Scores as text for a terminal."""

import unicodedata
from collections.abc import Sequence

import numpy as np

from arabsent.metrics.scores import PER_CLASS, Scores

TITLES = {
    "micro_f1": "micro-F1",
    "weighted_kappa": "weighted kappa",
    "mean_absolute_error": "mean absolute error",
}
_WIDEST_CONFUSION = 12  # A matrix of more classes fits no terminal.
_LEFT_TO_RIGHT_MARK = "\u200e"


def figure(share: float | None) -> str:
    """A figure from 0 to 100 with one decimal, or a dash where there is none."""
    return "-" if share is None else f"{100 * share:.1f}"


def named_figure(name: str, value: float | None) -> str:
    """As `figure`, but the mean absolute error stays in the ratings' units."""
    return f"{value:.3f}" if name == "mean_absolute_error" and value is not None else figure(value)


def interval(scores: Scores, name: str) -> str:
    """A figure's 95% interval, such as `71.2-75.0`."""
    return "-".join(named_figure(name, end) for end in scores.intervals[name])


def headline(scores: Scores) -> str:
    """The main figures in one line."""
    named = [("Macro-F1", "macro_f1"), ("accuracy", "accuracy"), ("AUC", "auc")]
    if scores.micro_f1 is not None:
        named[1] = ("all labels right", "accuracy")
    named[1:1] = [(TITLES[name], name) for name in scores.special]
    parts = [
        f"{title} {named_figure(name, getattr(scores, name))} ({interval(scores, name)})"
        for title, name in named
        if name in scores.intervals
    ]
    return f"{', '.join(parts)} on {scores.rows:,} rows, with 95% intervals."


def format_scores(scores: Scores) -> str:
    """The headline, a table of the classes and their averages, and the confusion matrix."""
    classes = [["", "precision", "recall", "F1", "AUC", "rows"]]
    for label, figures in scores.per_class.items():
        shown = [figure(getattr(figures, name)) for name in PER_CLASS]
        classes.append([label, *shown, f"{figures.support:,}"])
    for average, auc in (("macro", figure(scores.auc)), ("weighted", "")):
        shown = [figure(getattr(scores, f"{average}_{name}")) for name in PER_CLASS[:3]]
        classes.append([f"{average} average", *shown, auc, f"{scores.rows:,}"])

    parts = [headline(scores), format_table(classes)]
    if len(scores.confusion) > _WIDEST_CONFUSION:
        parts.append(format_table(_commonest_mistakes(scores), left=2))
    elif len(scores.confusion):
        confusion = [["true \\ predicted", *scores.labels]]
        for label, counts in zip(scores.labels, scores.confusion, strict=True):
            if label in scores.per_class:
                confusion.append([label, *(f"{count:,}" for count in counts)])
        parts.append(format_table(confusion))
    if scores.calibration_error is not None:
        parts.append(f"Expected calibration error: {figure(scores.calibration_error)}")
    return "\n\n".join(parts)


def _commonest_mistakes(scores: Scores) -> list[list[str]]:
    mistakes = scores.confusion * ~np.eye(len(scores.labels), dtype=bool)
    cells = np.argsort(-mistakes, axis=None, kind="stable")[: min(15, np.count_nonzero(mistakes))]
    return [["commonest mistakes: true", "predicted", "rows"]] + [
        [scores.labels[true], scores.labels[given], f"{mistakes[true, given]:,}"]
        for true, given in zip(*np.unravel_index(cells, mistakes.shape), strict=True)
    ]


def format_table(rows: Sequence[Sequence[str]], left: int = 1) -> str:
    """Line up rows of cells: the first `left` columns to the left, the rest to the right."""
    shown = [[_printable(cell) for cell in row] for row in rows]
    widths = [max(map(_width, column)) for column in zip(*shown, strict=True)]
    lines = []
    for row in shown:
        cells = []
        for position, (cell, width) in enumerate(zip(row, widths, strict=True)):
            padding = " " * (width - _width(cell))
            cells.append(cell + padding if position < left else padding + cell)
        lines.append("  ".join(cells).rstrip())
    return "\n".join(lines)


def _printable(cell: str) -> str:
    cell = "".join(" " if unicodedata.category(char) == "Cc" else char for char in cell)
    if any(unicodedata.bidirectional(char) in ("AL", "R") for char in cell):
        # Unfenced, an Arabic label makes a terminal show the numbers after it in reverse order.
        return f"{_LEFT_TO_RIGHT_MARK}{cell}{_LEFT_TO_RIGHT_MARK}"
    return cell


def _width(cell: str) -> int:
    visible = [char for char in cell if unicodedata.category(char) not in ("Mn", "Cf")]
    return len(visible) + sum(unicodedata.east_asian_width(char) == "W" for char in visible)
