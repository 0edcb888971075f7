"""The tables that show what lies behind the labels: words and examples."""

import numpy as np

from arabsent.labels.spellings import CLASSES
from arabsent.report.posts import Posts, Row, excerpt
from arabsent.topics.keywords import distinctive_terms

_CLOUD_WORDS = 36
_EXAMPLES = 3
_DECIDING_WORDS = 4
# The least confidence of a clear case. Calling a post abusive is an accusation, and needs more.
_CLEAR = {"sentiment": 0.6, "hate": 0.9}


def _clear_cases(posts: Posts) -> dict[str, np.ndarray]:
    """For each class, the posts that surely have it. A model without probabilities is trusted."""
    return {
        label: posts.has_label[label] & ~(posts.verdicts[role].confidence < least)
        for role, least in _CLEAR.items()
        for label in CLASSES[role]
    }


def class_words(posts: Posts) -> list[Row]:
    """The words that set the clear cases of each class apart, best first."""
    rows = []
    for label, is_clear in _clear_cases(posts).items():
        inside = is_clear[posts.sample.rows]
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
    rows, is_clear = [], _clear_cases(posts)
    # A model can be very sure of a stray word or a run of letters.
    says_something = np.zeros(len(posts.texts), bool)
    says_something[posts.sample.rows] = posts.sample.words.n_terms > 1
    for role in _CLEAR:
        verdicts = posts.verdicts[role]
        # The surest negative posts are curses, which the other classes show already.
        merit = verdicts.confidence + (role == "sentiment") * posts.has_label["normal"]
        for label in CLASSES[role]:
            for row in _varied(posts.best(is_clear[label] & says_something, merit), posts.topic_of):
                text, confidence = excerpt(posts.texts[row]), float(verdicts.confidence[row])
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
