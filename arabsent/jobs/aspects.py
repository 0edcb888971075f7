"""Adding to a table what each text says about each aspect."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from arabsent.inputs import Texts, as_texts
from arabsent.lexicon.matching import Lexicon
from arabsent.lexicon.opinions import Analysis, Findings, Opinion
from arabsent.metrics.display import format_table
from arabsent.tables.extending import add_columns
from arabsent.tables.reading_options import AUTOMATIC, Reading
from arabsent.tables.sources import Input
from arabsent.tables.table import Table
from arabsent.tables.writing import Output

_LABELS = ("positive", "negative", "neutral")
_WHOLE_TEXT = "whole text"
_BETWEEN_WORDS = " | "


@dataclass
class AspectCounts:
    """How many texts got each polarity, as a whole and for each aspect."""

    rows: int = 0
    polarities: Counter[str] = field(default_factory=Counter)
    aspects: dict[str, Counter[str]] = field(default_factory=dict)

    @property
    def coverage(self) -> float:
        """The share of rows found positive or negative."""
        return (self.polarities["positive"] + self.polarities["negative"]) / max(self.rows, 1)

    def add(self, analyses: list[Analysis]) -> None:
        """Count some more texts."""
        self.rows += len(analyses)
        self.polarities.update(analysis.label for analysis in analyses if analysis.label)
        for analysis in analyses:
            for aspect, opinion in analysis.aspects.items():
                self.aspects[aspect][opinion.label] += 1

    def __str__(self) -> str:
        mentioned = sorted(self.aspects.items(), key=lambda item: -item[1].total())
        lines = [(_WHOLE_TEXT, self.polarities), *(item for item in mentioned if item[1])]
        cells = [[name, *(f"{counts[label]:,}" for label in _LABELS)] for name, counts in lines]
        return (
            f"{format_table([['', *_LABELS], *cells])}\n"
            f"Coverage: {self.coverage:.0%} of {self.rows:,} rows are positive or negative."
        )


def write_aspects(
    source: Input | Table,
    output: Output,
    reading: Reading = AUTOMATIC,
    lexicon: Lexicon | None = None,
    *,
    format: str | None = None,
) -> AspectCounts:
    """Write a table with each text's polarity, and each aspect's, beside the matched words.

    The new columns are `polarity`, `polarity_score` and `polarity_words`, then two for each
    aspect, such as `price` and `price_words`. They are empty where the rules found nothing.
    """
    words = lexicon or Lexicon()
    counts = AspectCounts(aspects={aspect: Counter() for aspect in words.aspects})

    def compute(texts: list[str], batch: Table) -> dict[str, Any]:
        analyses = Findings.by_rules(words.read(texts)).analyses()
        counts.add(analyses)
        return _columns(analyses, words.aspects)

    add_columns(source, output, compute, reading, format=format)
    return counts


def describe(texts: Texts, lexicon: Lexicon) -> str:
    """The same findings for a few texts, as lines to read."""
    rows = as_texts(texts)
    blocks = []
    for text, analysis in zip(rows, Findings.by_rules(lexicon.read(rows)).analyses(), strict=True):
        findings: list[tuple[str, Analysis | Opinion]]
        findings = [(_WHOLE_TEXT, analysis), *analysis.aspects.items()]
        cells = [
            [f"  {name}", found.label or "no opinion", _BETWEEN_WORDS.join(found.words)]
            for name, found in findings
        ]
        blocks.append(f"{format_table([[text]])}\n{format_table(cells, left=3)}")
    return "\n".join(blocks)


def _columns(analyses: list[Analysis], aspects: tuple[str, ...]) -> dict[str, Any]:
    labels: dict[str, list[str]] = {aspect: [""] * len(analyses) for aspect in aspects}
    words: dict[str, list[str]] = {aspect: [""] * len(analyses) for aspect in aspects}
    for row, analysis in enumerate(analyses):
        for aspect, opinion in analysis.aspects.items():
            labels[aspect][row] = opinion.label
            words[aspect][row] = _BETWEEN_WORDS.join(opinion.words)
    columns: dict[str, Any] = {
        "polarity": [analysis.label or "" for analysis in analyses],
        "polarity_score": np.array([a.score if a.label else np.nan for a in analyses]).round(2),
        "polarity_words": [_BETWEEN_WORDS.join(analysis.words) for analysis in analyses],
    }
    for aspect in aspects:
        name = aspect.replace(" ", "_")
        columns |= {name: labels[aspect], f"{name}_words": words[aspect]}
    return columns
