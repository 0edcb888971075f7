"""The tables that show what lies behind the labels: aspects, words and examples."""

from collections import Counter, defaultdict
from itertools import islice

import numpy as np

from arabsent.classifiers.rules import RuleBasedClassifier
from arabsent.labels.spellings import CLASSES
from arabsent.report.posts import Posts, Row, ratio
from arabsent.topics.keywords import distinctive_terms

_BATCH = 20_000
_ASPECT_WORDS = 4
_CLOUD_WORDS = 36
_EXAMPLES = 3
_DECIDING_WORDS = 4


def aspects(posts: Posts) -> list[Row]:
    """How often each aspect is praised and criticised, and in which words."""
    rules = RuleBasedClassifier()
    labels: dict[str, Counter[str]] = defaultdict(Counter)
    words: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for start in range(0, len(posts.texts), _BATCH):
        for analysis in rules.analyze(posts.texts[start : start + _BATCH]):
            for aspect, opinion in analysis.aspects.items():
                labels[aspect][opinion.label] += 1
                words[aspect, opinion.label].update(opinion.words)

    def telling(aspect: str, label: str, opposite: str) -> list[str]:
        """The words that merely name the aspect are as common on the other side, and drop out."""
        own, other = words[aspect, label], words[aspect, opposite]
        scale = 2 * own.total() / max(other.total(), 1)
        leaning = (word for word, uses in own.most_common() if uses > scale * other[word])
        return list(islice(leaning, _ASPECT_WORDS))

    return [
        {
            "aspect": aspect,
            "posts": counts.total(),
            "share": ratio(counts.total(), len(posts.texts)),
        }
        | {label: counts[label] for label in CLASSES["sentiment"]}
        | {
            "net_sentiment": ratio(counts["positive"] - counts["negative"], counts.total()),
            "praise": telling(aspect, "positive", "negative"),
            "complaints": telling(aspect, "negative", "positive"),
        }
        for aspect, counts in sorted(labels.items(), key=lambda item: -item[1].total())
    ]


def class_words(posts: Posts) -> list[Row]:
    """The words that set each class apart, best first."""
    rows = []
    for label, has_label in posts.has_label.items():
        inside = has_label[posts.sample.rows]
        scores = distinctive_terms(posts.sample.words, inside, _CLOUD_WORDS)
        rows += [
            {"label": label, "word": word, "weight": round(score / max(scores.values()), 3)}
            for word, score in zip(
                posts.sample.words.take(inside).spell(scores), scores.values(), strict=True
            )
        ]
    return rows


def examples(posts: Posts) -> list[Row]:
    """Clear cases of each class, with the words that decided them."""
    rows = []
    for role in ("sentiment", "hate"):
        verdicts = posts.verdicts[role]
        # The surest negative posts are curses, which the other classes show already.
        merit = verdicts.confidence + (role == "sentiment") * posts.has_label["normal"]
        for label in CLASSES[role]:
            for row in _varied(posts.best(posts.has_label[label], merit), posts.topic_of):
                text, confidence = posts.texts[row], float(verdicts.confidence[row])
                (pushes,) = verdicts.judges[row].model.explain([text], _DECIDING_WORDS)
                rows.append(
                    {
                        "label": label,
                        "text": text,
                        "confidence": None if np.isnan(confidence) else confidence,
                        "words": [word for word, push in pushes if push > max(pushes[0][1], 0) / 4],
                    }
                )
    return rows


def _varied(ranked: np.ndarray, topic_of: np.ndarray) -> list[int]:
    """A few of the leading rows, from different topics where that can be."""
    leaders = ranked[: 10 * _EXAMPLES]
    first_of_topic = np.sort(np.unique(topic_of[leaders], return_index=True)[1])
    return list(dict.fromkeys([*leaders[first_of_topic], *leaders]))[:_EXAMPLES]
