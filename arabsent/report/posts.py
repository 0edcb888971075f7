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

FEWEST_POSTS = 3  # No word, name or claim rests on fewer.
# Such a post says something, and can be read at a glance.
_QUOTABLE_TERMS, _QUOTABLE_CHARACTERS = 6, 220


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

    def typical(self, wanted: np.ndarray, count: int) -> list[str]:
        """The wanted posts that lie nearest to the centre of their topic."""
        if not self.topics:
            return []
        return [self.texts[row] for row in self.best(wanted, self.model.similarities_)[:count]]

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


def ratio(part: int, whole: int) -> float | None:
    """A share, or `None` of nothing."""
    return round(part / whole, 6) if whole else None
