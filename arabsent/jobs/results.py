"""The outcome of testing a model, and its forms: a terminal table, a table file, JSON, Markdown."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from arabsent.metrics.display import figure, format_scores, format_table, interval
from arabsent.metrics.scores import OVERALL, Scores
from arabsent.tables import Table

# The values of `Result.knowledge`, where the shipped supervised knowledge is in play.
KNOWLEDGE_ON = "on"
KNOWLEDGE_OFF = "off"
KNOWLEDGE_SAW_TRAINING_ROWS = "saw training rows"
KNOWLEDGE_SAW_TEST_ROWS = "saw test rows"

_MARKED = {
    KNOWLEDGE_OFF: "Without the shipped supervised knowledge, which was trained on this data.",
    KNOWLEDGE_SAW_TRAINING_ROWS: (
        "The shipped knowledge was trained on this dataset's training rows, but on no scored row."
    ),
    KNOWLEDGE_SAW_TEST_ROWS: "Trained on the rows that it is scored on: the score is too high.",
}
_CLASSES_SHOWN = 6


@dataclass(frozen=True)
class Result:
    """How one pipeline did on one dataset.

    Attributes
    ----------
    scores : Scores or None
        None if it failed, and then `error` says why.
    fit_seconds : float or None
        The median over the folds, features included.
    texts_per_second : float or None
        From raw texts to probabilities.
    knowledge : str
        What became of the shipped supervised knowledge; empty for a pipeline that has none.
    notes : tuple of str
        What a reader must know about the test.
    """

    dataset: str
    pipeline: str
    protocol: str
    scores: Scores | None = None
    train_rows: int | None = None
    fit_seconds: float | None = None
    texts_per_second: float | None = None
    knowledge: str = ""
    notes: tuple[str, ...] = ()
    error: str = ""

    @property
    def title(self) -> str:
        """The pipeline's name, starred if its score needs the footnote."""
        return f"{self.pipeline} *" if self.knowledge in _MARKED else self.pipeline

    def as_dict(self) -> dict[str, Any]:
        """Everything as JSON values, with scores from 0 to 100."""
        return {
            "dataset": self.dataset,
            "pipeline": self.pipeline,
            "protocol": self.protocol,
            **(self.scores.as_dict() if self.scores else {}),
            "train_rows": self.train_rows,
            "fit_seconds": self.fit_seconds and round(self.fit_seconds, 3),
            "texts_per_second": self.texts_per_second and round(self.texts_per_second),
            "knowledge": self.knowledge,
            "notes": list(self.notes),
            "error": self.error,
        }


@dataclass(frozen=True)
class Ranking:
    """The results of one test, best first."""

    dataset: str
    protocol: str
    results: list[Result]

    @property
    def scored(self) -> list[tuple[Result, Scores]]:
        """The results that did not fail."""
        return [(result, result.scores) for result in self.results if result.scores]

    @property
    def caption(self) -> str:
        """The protocol, and how many rows it scored."""
        if not self.scored:
            return self.protocol
        return f"{self.protocol}, {self.scored[0][1].rows:,} rows scored"

    @property
    def notes(self) -> list[str]:
        """The failures, the notes and the footnote, each once."""
        lines = [f"{each.pipeline} failed: {each.error}" for each in self.results if each.error]
        for note in dict.fromkeys(note for result in self.results for note in result.notes):
            whose = [result.pipeline for result in self.results if note in result.notes]
            lines.append(note if len(whose) == len(self.results) else f"{', '.join(whose)}: {note}")
        marks = dict.fromkeys(result.knowledge for result in self.results)
        return lines + [f"* {_MARKED[mark]}" for mark in marks if mark in _MARKED]

    def summary(self) -> list[list[str]]:
        """A header, then the main figures of each pipeline."""
        labels = sorted({label for _, scores in self.scored for label in scores.per_class})
        labels = labels if len(labels) <= _CLASSES_SHOWN else []
        header = ["pipeline", "macro-F1", "95% interval", "accuracy", "AUC"]
        rows = [[*header, *(f"F1 {label}" for label in labels), "fit (s)", "texts/s"]]
        for result, scores in self.scored:
            class_f1 = {label: figures.f1 for label, figures in scores.per_class.items()}
            rows.append(
                [
                    result.title,
                    figure(scores.macro_f1),
                    interval(scores, "macro_f1"),
                    figure(scores.accuracy),
                    figure(scores.auc),
                    *(figure(class_f1.get(label)) for label in labels),
                    "-" if result.fit_seconds is None else f"{result.fit_seconds:.2f}",
                    f"{float(f'{result.texts_per_second:.2g}'):,.0f}",
                ]
            )
        return rows


def rankings(results: Sequence[Result]) -> list[Ranking]:
    """Gather the results of each test."""
    return [
        Ranking(*test, sorted(group, key=lambda each: -each.scores.macro_f1 if each.scores else 1))
        for test, group in groupby(results, lambda result: (result.dataset, result.protocol))
    ]


def means(results: Sequence[Result]) -> list[list[str]]:
    """A header, then the mean macro-F1 of each pipeline that finished all of several tests."""
    tests = len(rankings(results))
    figures: dict[str, list[float]] = {}
    for result in results:
        if result.scores:
            figures.setdefault(result.pipeline, []).append(result.scores.macro_f1)
    finished = [(sum(f1) / tests, name) for name, f1 in figures.items() if len(f1) == tests > 1]
    rows = [[name, figure(mean)] for mean, name in sorted(finished, reverse=True)]
    return [["pipeline", "mean macro-F1"], *rows] if rows else []


def as_text(results: Sequence[Result]) -> str:
    """The results for a terminal."""
    return "\n\n".join(
        "\n".join([title, format_table(rows), *notes]) for title, rows, notes in _sections(results)
    )


def as_detailed_text(results: Sequence[Result]) -> str:
    """Each result in full for a terminal, then side by side if there are several."""
    blocks = []
    for result in results:
        title = f"{result.title} on {result.dataset}"
        notes = Ranking(result.dataset, result.protocol, [result]).notes
        blocks.append("\n".join([title, *notes]))
        if result.scores:
            blocks.append(format_scores(result.scores))
    if len(results) > 1:
        blocks += [format_table(ranking.summary()) for ranking in rankings(results)]
    return "\n\n".join(blocks)


def as_markdown(results: Sequence[Result]) -> str:
    """The results as Markdown tables."""
    blocks = []
    for title, rows, notes in _sections(results):
        lines = [f"| {' | '.join(map(_literal, row))} |" for row in rows]
        lines.insert(1, "|---|" + "---:|" * (len(rows[0]) - 1))
        blocks += [f"## {_literal(title)}", "\n".join(lines), *map(_literal, notes)]
    return "\n\n".join(blocks) + "\n"


def as_json(results: Sequence[Result]) -> str:
    """The results as a JSON array, with the intervals and confusion matrices."""
    return json.dumps([result.as_dict() for result in results], ensure_ascii=False, indent=1) + "\n"


def as_table(results: Sequence[Result]) -> Table:
    """The results as a flat table, with one row for each dataset and pipeline."""
    rows = []
    for result in results:
        whole = result.as_dict()
        row = {name: whole[name] for name in ("dataset", "pipeline", "protocol")}
        for name in ("macro_f1", *OVERALL):
            row[name] = whole.get(name)
        for name in ("macro_f1", "accuracy", "auc"):
            ends = whole.get("intervals", {}).get(name, (None, None))
            row[f"{name}_low"], row[f"{name}_high"] = ends
        row["test_rows"] = whole.get("rows")
        for name in ("train_rows", "fit_seconds", "texts_per_second", "knowledge", "error"):
            row[name] = whole[name]
        row["notes"] = " ".join(result.notes)
        for label, figures in whole.get("per_class", {}).items():
            row |= {f"{name}:{label}": value for name, value in figures.items()}
        rows.append(row)
    names = dict.fromkeys(name for row in rows for name in row)
    return Table({name: [row.get(name) for row in rows] for name in names})


def _sections(results: Sequence[Result]) -> list[tuple[str, list[list[str]], list[str]]]:
    sections = [
        (f"{ranking.dataset}: {ranking.caption}", ranking.summary(), ranking.notes)
        for ranking in rankings(results)
    ]
    if rows := means(results):
        sections.append((f"Over {len(sections)} tests", rows, []))
    return sections


def _literal(text: str) -> str:
    """Text that Markdown shows as it is."""
    return re.sub(
        r"[\\`*\[\]<>|&~$]|(?<![^\W_])_|_(?![^\W_])|^#", r"\\\g<0>", " ".join(text.split())
    )
