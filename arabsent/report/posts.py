"""Labelled posts, and the counts that every table of a report shares."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from arabsent.labels.spellings import CLASSES
from arabsent.report.panel import Verdicts
from arabsent.topics.model import Subject, TopicModel
from arabsent.topics.sample import DistinctTexts

Row = dict[str, Any]

# Such a post says something, and can be read at a glance.
_QUOTABLE_TERMS, _QUOTABLE_CHARACTERS = 5, 220
_LONGEST_EXCERPT = 420


@dataclass(frozen=True)
class Posts:
    """The rows that have a text, with all that the models said of them."""

    texts: list[str]
    verdicts: dict[str, Verdicts]
    sample: DistinctTexts
    model: TopicModel
    topics: list[Subject]
    topic_of: np.ndarray

    @classmethod
    def of(cls, texts: list[str], verdicts: dict[str, Verdicts], model: TopicModel) -> Self:
        """Find the topics too. Posts of emoji alone have feelings, but no topics."""
        sample = DistinctTexts.draw(texts, model.random_state)
        if not len(sample.rows):
            return cls(texts, verdicts, sample, model, [], np.full(len(texts), -1))
        model.fit_sample(sample, texts)
        return cls(texts, verdicts, sample, model, model.topics_, model.labels_)

    def tally(self, groups: np.ndarray, n_groups: int) -> list[Row]:
        """Count the labels of numbered groups. A negative number is no group."""
        inside = groups >= 0
        counts = {
            label: np.bincount(groups[inside & has_label], minlength=n_groups).tolist()
            for label, has_label in self.has_label.items()
        }
        rows = []
        for group, posts in enumerate(np.bincount(groups[inside], minlength=n_groups).tolist()):
            row: Row = {"posts": posts, "share": ratio(posts, len(self.texts))}
            row |= {label: counts[label][group] for label in counts}
            row["net_sentiment"] = ratio(row["positive"] - row["negative"], posts)
            row["hate_share"] = ratio(row["hate"], posts)
            row["offensive_share"] = ratio(row["offensive"], posts)
            rows.append(row)
        return rows

    def best(self, wanted: np.ndarray, merit: np.ndarray) -> np.ndarray:
        """The wanted rows, best first, with no near-identical two and the quotable ones ahead."""
        chosen = wanted[self.sample.rows]
        rows = self.sample.rows[chosen]
        return rows[np.lexsort((-merit[rows], ~self._is_quotable[chosen]))]

    def typical(self, wanted: np.ndarray, count: int) -> Row:
        """Wanted posts that lie near the centre of their topic, in the mix of all the wanted."""
        if not self.topics:
            return {"typical_posts": [], "typical_labels": []}
        sentiment = self.verdicts["sentiment"]
        merit = self.model.similarities_ + np.nan_to_num(sentiment.confidence)
        sizes = {label: (wanted & self.has_label[label]).sum() for label in CLASSES["sentiment"]}
        # As Sainte-Laguë's method deals out seats. A class too small for one gives no quote.
        seats = [
            (size / (2 * n + 1), label, n) for label, size in sizes.items() for n in range(count)
        ]
        ranked = {label: self.best(wanted & self.has_label[label], merit) for label in sizes}
        won = sorted(seats, reverse=True)[:count]
        rows = [ranked[label][n] for _, label, n in won if n < len(ranked[label])]
        return {
            "typical_posts": [excerpt(self.texts[row]) for row in rows],
            "typical_labels": sentiment.labels[rows].tolist(),
        }

    def exact(self, phrases: list[str]) -> list[str]:
        """Those that somebody typed just so, and not as a hashtag or around a link."""
        return [phrase for phrase in phrases if phrase in self._sampled_text]

    @cached_property
    def _sampled_text(self) -> str:
        return "\n".join(self.texts[row] for row in self.sample.rows.tolist())

    @cached_property
    def has_label(self) -> dict[str, np.ndarray]:
        """For each class of sentiment and of hate, which posts have it."""
        return {
            label: self.verdicts[role].labels == label
            for role in ("sentiment", "hate")
            for label in CLASSES[role]
        }

    @cached_property
    def _is_quotable(self) -> np.ndarray:
        lengths = np.array([len(self.texts[row]) for row in self.sample.rows])
        return (self.sample.words.n_terms >= _QUOTABLE_TERMS) & (lengths <= _QUOTABLE_CHARACTERS)


def excerpt(text: str) -> str:
    """A text, or as much of its start as anyone would read, up to a space."""
    return text if len(text) <= _LONGEST_EXCERPT else text[:_LONGEST_EXCERPT].rsplit(" ", 1)[0]


def ratio(part: int, whole: int) -> float | None:
    """A share, or `None` of nothing."""
    return round(part / whole, 6) if whole else None
