"""The outcome of testing a model, and how several compare."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

from arabsent.metrics.display import TITLES, figure, interval, named_figure
from arabsent.metrics.scores import Scores, percent
from arabsent.validation.predictions import Predictions

# The values of `Result.knowledge`, where the shipped supervised knowledge is in play.
KNOWLEDGE_ON = "on"
KNOWLEDGE_OFF = "off"
KNOWLEDGE_SAW_TRAINING_ROWS = "saw training rows"
KNOWLEDGE_SAW_TEST_ROWS = "saw test rows"

_MARKED = {
    KNOWLEDGE_OFF: "Without the shipped supervised knowledge, which was trained on this data.",
    KNOWLEDGE_SAW_TRAINING_ROWS: (
        "The shipped knowledge was trained on other rows of this dataset, but on no scored row."
    ),
    KNOWLEDGE_SAW_TEST_ROWS: "Trained on the rows that it is scored on: the score is too high.",
}
P_VALUE_NOTE = (
    "p is the chance of so large a gap to the best macro-F1 if the two were equally good, by a "
    "paired randomisation test with Holm's correction."
)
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
    tested_on : str
        The other dataset, if it was trained on `dataset` and tested on another.
    p_value : float or None
        Of its gap in macro-F1 to the best of its test, corrected for the number of such gaps.
    deviations : dict of str to float
        With several seeds, the standard deviation of each figure, of which `scores` has the mean.
    predictions : tuple of Predictions
        Each row's answer, for each seed.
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
    tested_on: str = ""
    p_value: float | None = None
    deviations: dict[str, float] = field(default_factory=dict)
    predictions: tuple[Predictions, ...] = field(default=(), repr=False, compare=False)

    @property
    def name(self) -> str:
        """What tells it from the other results of its test."""
        return f"{self.dataset} / {self.pipeline}" if self.tested_on else self.pipeline

    @property
    def title(self) -> str:
        """Its name, starred if its score needs the footnote."""
        return f"{self.name} *" if self.knowledge in _MARKED else self.name

    @property
    def shown_p_value(self) -> str:
        """Its p-value as a table has it."""
        if self.p_value is None:
            return "best"
        return "<0.001" if self.p_value < 0.001 else f"{self.p_value:.3f}"

    def shown(self, name: str) -> str:
        """One of its figures as a table has it, with the deviation if there were several seeds."""
        value = named_figure(name, getattr(self.scores, name))
        if name not in self.deviations:
            return value
        return f"{value} ± {named_figure(name, self.deviations[name])}"

    def as_dict(self) -> dict[str, Any]:
        """Everything as JSON values, with scores from 0 to 100."""
        return {
            "dataset": self.dataset,
            "pipeline": self.pipeline,
            "protocol": self.protocol,
            "tested_on": self.tested_on or self.dataset,
            **(self.scores.as_dict() if self.scores else {}),
            **({} if self.p_value is None else {"p_value": round(self.p_value, 4)}),
            **{
                f"{name}_sd": round(value, 4) if name == "mean_absolute_error" else percent(value)
                for name, value in self.deviations.items()
            },
            "train_rows": self.train_rows,
            "fit_seconds": self.fit_seconds and round(self.fit_seconds, 3),
            "texts_per_second": self.texts_per_second and round(self.texts_per_second),
            "knowledge": self.knowledge,
            "notes": list(self.notes),
            "error": self.error,
        }


@dataclass(frozen=True)
class Leaderboard:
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
        lines = [f"{each.name} failed: {each.error}" for each in self.results if each.error]
        for note in dict.fromkeys(note for result in self.results for note in result.notes):
            whose = [result.name for result in self.results if note in result.notes]
            lines.append(note if len(whose) == len(self.results) else f"{', '.join(whose)}: {note}")
        if any(result.p_value is not None for result in self.results):
            lines.append(P_VALUE_NOTE)
        marks = dict.fromkeys(result.knowledge for result in self.results)
        return lines + [f"* {_MARKED[mark]}" for mark in marks if mark in _MARKED]

    def summary(self) -> list[list[str]]:
        """A header, then the main figures of each pipeline."""
        labels = sorted({label for _, scores in self.scored for label in scores.per_class})
        labels = labels if len(labels) <= _CLASSES_SHOWN else []
        special = list(dict.fromkeys(name for _, scores in self.scored for name in scores.special))
        tested = any(result.p_value is not None for result in self.results)
        header = ["pipeline", "macro-F1", "95% interval", *["p"] * tested]
        header += [*(TITLES[name] for name in special), "accuracy", "AUC"]
        rows = [[*header, *(f"F1 {label}" for label in labels), "fit (s)", "texts/s"]]
        for result, scores in self.scored:
            class_f1 = {label: figures.f1 for label, figures in scores.per_class.items()}
            rows.append(
                [
                    result.title,
                    result.shown("macro_f1"),
                    interval(scores, "macro_f1"),
                    *[result.shown_p_value] * tested,
                    *map(result.shown, [*special, "accuracy", "auc"]),
                    *(figure(class_f1.get(label)) for label in labels),
                    "-" if result.fit_seconds is None else f"{result.fit_seconds:.2f}",
                    f"{float(f'{result.texts_per_second:.2g}'):,.0f}",
                ]
            )
        return rows


def leaderboards(results: Sequence[Result]) -> list[Leaderboard]:
    """Gather the results of each test."""
    return [
        Leaderboard(
            *test, sorted(group, key=lambda each: -each.scores.macro_f1 if each.scores else 1)
        )
        for test, group in groupby(results, lambda r: (r.tested_on or r.dataset, r.protocol))
    ]


def means(results: Sequence[Result]) -> list[list[str]]:
    """A header, then the mean macro-F1 of each pipeline that finished all of several tests."""
    tests = len(leaderboards(results))
    figures: dict[str, list[float]] = {}
    for result in results:
        if result.scores:
            figures.setdefault(result.name, []).append(result.scores.macro_f1)
    finished = [(sum(f1) / tests, name) for name, f1 in figures.items() if len(f1) == tests > 1]
    rows = [[name, figure(mean)] for mean, name in sorted(finished, reverse=True)]
    return [["pipeline", "mean macro-F1"], *rows] if rows else []
