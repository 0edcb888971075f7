"""Adding to a table what each text says about each aspect."""

import warnings
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pyarrow as pa

from arabsent.errors import ArabsentWarning
from arabsent.inputs import Texts, as_texts
from arabsent.lexicon.matching import Found, Lexicon, shipped_lexicon
from arabsent.lexicon.opinions import Analysis, Findings, Opinion, labels_of
from arabsent.metrics.display import format_table
from arabsent.tables.extending import add_columns
from arabsent.tables.reading_options import AUTOMATIC, Reading
from arabsent.tables.sources import Input
from arabsent.tables.table import Table, strings
from arabsent.tables.writing import Output
from arabsent.targets.aspects import count_customers, findings_of, is_about_a_business
from arabsent.targets.feelings import Feeler, Feelings

_LABELS = ("positive", "negative", "neutral")
_WHOLE_TEXT = "whole text"
_BETWEEN_WORDS = " | "
_ENOUGH_TO_TELL = 100  # Rows, to tell whether they are about a business.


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

    def add(self, findings: Findings) -> None:
        """Count some more texts."""
        self.rows += len(findings.found)
        self.polarities.update(filter(None, labels_of(findings.scores).tolist()))
        pairs = zip(findings.pair_aspects.tolist(), labels_of(findings.pair_scores), strict=True)
        for (aspect, label), count in Counter(pairs).items():
            self.aspects[findings.found.aspects[aspect]][label] += count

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
    model: Any = "sentiment",
    mapping: Mapping[str, str] | None = None,
    format: str | None = None,
) -> AspectCounts:
    """Write a table with each text's polarity, and each aspect's, beside the deciding words.

    The new columns are `polarity`, `polarity_score` and `polarity_words`, then two for each
    aspect, such as `price` and `price_words`. They are empty where nothing was found. `model` is
    the sentiment model that reads each clause beside the rules, or None for the rules alone.
    `mapping` says what its classes mean, where that is not plain.
    """
    words = lexicon or shipped_lexicon()
    feeler = None if model is None else Feeler.load(model, mapping)
    counts = AspectCounts(aspects={aspect: Counter() for aspect in words.aspects})
    customers = 0

    def compute(texts: list[str], batch: Table) -> dict[str, Any]:
        nonlocal customers

        def read(found: Found) -> tuple[Findings, Table]:
            findings = _findings(found, feeler, batch)
            return findings, _columns(findings)

        parts = []
        for findings, columns in words.map(read, texts, feeler.n_jobs if feeler else None):
            counts.add(findings)
            customers += count_customers(findings)
            parts.append(columns)
        return Table.concat(parts).columns

    add_columns(source, output, compute, reading, format=format)
    opinions = counts.polarities.total()
    suits = words.has_own_aspects or is_about_a_business(customers, opinions)
    if opinions >= _ENOUGH_TO_TELL and not suits:
        sentence = (
            "These posts do not seem to be about a business, which the built-in aspects are made "
            "for. List aspects of your own, or let a report find the posts' subjects."
        )
        warnings.warn(ArabsentWarning(sentence, "not_about_a_business"), stacklevel=2)
    return counts


def describe(
    texts: Texts,
    lexicon: Lexicon,
    model: Any = "sentiment",
    mapping: Mapping[str, str] | None = None,
) -> str:
    """The same findings for a few texts, as lines to read."""
    rows = as_texts(texts)
    feeler = None if model is None else Feeler.load(model, mapping)
    blocks = []
    analyses = _findings(lexicon.read(rows), feeler).analyses()
    for text, analysis in zip(rows, analyses, strict=True):
        findings: list[tuple[str, Analysis | Opinion]]
        findings = [(_WHOLE_TEXT, analysis), *analysis.aspects.items()]
        cells = [
            [f"  {name}", found.label or "no opinion", _BETWEEN_WORDS.join(found.words)]
            for name, found in findings
        ]
        blocks.append(f"{format_table([[text]])}\n{format_table(cells, left=3)}")
    return "\n".join(blocks)


def _findings(found: Found, feeler: Feeler | None, table: Table | None = None) -> Findings:
    return findings_of(Feelings.of(found, feeler, table)) if feeler else Findings.by_rules(found)


def _columns(findings: Findings) -> Table:
    found, n_pairs = findings.found, len(findings.pair_scores)
    columns: dict[str, Any] = {
        "polarity": _labels(findings.scores),
        "polarity_score": findings.scores.round(2),
        "polarity_words": strings(findings.evidence.words(found, len(found), _BETWEEN_WORDS)),
    }
    # After the last pair comes an empty one, for the texts that do not mention an aspect.
    labels = _labels(np.append(findings.pair_scores, np.nan))
    words = strings([*findings.pair_evidence.words(found, n_pairs, _BETWEEN_WORDS), ""])
    pairs = np.full((len(found.aspects), len(found)), n_pairs)
    pairs[findings.pair_aspects, findings.pair_texts] = np.arange(n_pairs)
    for aspect, own in zip(found.aspects, pairs, strict=True):
        name = aspect.replace(" ", "_")
        columns |= {name: labels.take(own), f"{name}_words": words.take(own)}
    return Table(columns)


def _labels(scores: np.ndarray) -> pa.Array:
    return strings(labels_of(scores).tolist())
