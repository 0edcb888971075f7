"""The tables that split posts by topic, by time, and by dialect or any column."""

from collections import Counter
from dataclasses import asdict
from typing import NamedTuple

import numpy as np

from arabsent.report.posts import Posts, Row
from arabsent.topics import Rake
from arabsent.topics.model import Subject

_TYPICAL_POSTS = 3
_MOST_VALUES = 30
_MOST_PERIODS = 100
# NumPy's unit, and a shift in days: its weeks begin on Thursday, and ours on Monday.
_PERIODS = {
    "hour": ("h", 0),
    "day": ("D", 0),
    "week": ("W", 3),
    "month": ("M", 0),
    "year": ("Y", 0),
}


class Periods(NamedTuple):
    """The stretches of time that a timeline counts by."""

    unit: str
    starts: list[str]
    of_post: np.ndarray  # -1 where a post has no date.


def by_subject(posts: Posts) -> dict[str, list[Row]]:
    """The tables `topics` and `themes`."""
    if not posts.topics:
        return {"themes": [], "topics": []}
    model = posts.model
    return {
        "themes": _subject_rows(posts, "theme", model.themes_, model.theme_of(model.labels_)),
        "topics": _subject_rows(posts, "topic", model.topics_, model.labels_),
    }


def periods_of(dates: np.ndarray) -> Periods:
    """The shortest periods that suit some dates."""
    known = dates[~np.isnat(dates)]
    has_times = (known != known.astype("datetime64[D]")).any()
    # Periods of a post or two would draw only noise.
    most = np.clip(len(known) // 10, 12, _MOST_PERIODS)
    for period, (unit, days) in _PERIODS.items():
        shift = np.timedelta64(days, "D")
        steps = (known + shift).astype(f"datetime64[{unit}]")
        if (steps.max() - steps.min()).astype(int) < most and (has_times or period != "hour"):
            break
    numbers = steps.astype(np.int64)
    starts = np.arange(numbers.min(), numbers.max() + 1).astype(steps.dtype)
    groups = np.full(len(dates), -1)
    groups[~np.isnat(dates)] = (steps - steps.min()).astype(int)
    starts = (starts - shift).astype(f"datetime64[{'m' if period == 'hour' else 'D'}]")
    return Periods(period, list(map(str, starts)), groups)


def by_time(posts: Posts, periods: Periods) -> tuple[list[Row], list[Row]]:
    """A row for each period, and one for each of its topics."""
    keys = [{"period": start} for start in periods.starts]
    counts = posts.tally(periods.of_post, len(keys))
    timeline = [key | row for key, row in zip(keys, counts, strict=True)]
    return timeline, _by_topic_too(posts, periods.of_post, keys)


def by_value(posts: Posts, column: str, values: list[str]) -> tuple[list[Row], list[Row]]:
    """A row for each value, and one for each of its topics. The rarest share the value `None`."""
    counted = Counter(values)
    named: list[str | None] = [value for value, _ in counted.most_common(_MOST_VALUES)]
    numbers = {value: number for number, value in enumerate(named)}
    groups = np.fromiter((numbers.get(value, len(numbers)) for value in values), int, len(values))
    named += [None] * (len(counted) > len(named))
    keys = [{"column": column, "value": value} for value in named]
    descriptions = posts.sample.describe(
        groups, len(keys), posts.model.n_keywords, Rake(posts.model.phrase_metric)
    )
    rows = [
        key
        | {"keywords": description.keywords, "phrases": posts.exact(description.phrases)}
        | counts
        | posts.typical(groups == number, _TYPICAL_POSTS)
        for number, (key, description, counts) in enumerate(
            zip(keys, descriptions, posts.tally(groups, len(keys)), strict=True)
        )
    ]
    return rows, _by_topic_too(posts, groups, keys)


def _subject_rows(
    posts: Posts, kind: str, subjects: list[Subject], labels: np.ndarray
) -> list[Row]:
    rows = []
    for subject, counts in zip(subjects, posts.tally(labels, len(subjects)), strict=True):
        row = {kind: subject.number} | asdict(subject) | counts
        del row["number"], row["size"]
        row["phrases"] = posts.exact(subject.phrases)
        rows.append(row | posts.typical(labels == subject.number, _TYPICAL_POSTS))
    return rows


def _by_topic_too(posts: Posts, groups: np.ndarray, keys: list[Row]) -> list[Row]:
    topics, n_topics = posts.topic_of, len(posts.topics)
    cells = np.where((groups >= 0) & (topics >= 0), groups * n_topics + topics, -1)
    return [
        keys[cell // n_topics] | {"topic": cell % n_topics} | counts
        for cell, counts in enumerate(posts.tally(cells, len(keys) * n_topics))
        if counts["posts"]
    ]
