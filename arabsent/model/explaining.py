"""Which words pushed a text's label, and which words a model holds strongest."""

from collections import defaultdict

import numpy as np

from arabsent.features.term_table import length_scale
from arabsent.model.scorer import TextScorer
from arabsent.text.normalizing import tokenize, tokens_of
from arabsent.text.spans import as_typed

Weighted = list[tuple[str, float]]


def explain(
    scorer: TextScorer, texts: list[str], towards: np.ndarray, top: int | None
) -> list[Weighted]:
    """Each text's words, by how far they raise the log-odds of its class in `towards`."""
    tokens = tokenize(texts, scorer.characters)
    normalised = [text.split(" ") if text else [] for text in tokens.strings()]
    classes = np.repeat(towards, list(map(len, normalised)))
    remaining = iter(_margins(scorer.pushes(tokens))[np.arange(len(classes)), classes].tolist())

    explanations = []
    spellings = as_typed(texts, normalised, scorer.characters)
    for spelling, own_tokens in zip(spellings, normalised, strict=True):
        totals: dict[str, float] = defaultdict(float)
        for token in own_tokens:
            totals[spelling.get(token, token)] += next(remaining)
        explanations.append(sorted(totals.items(), key=lambda item: -item[1])[:top])
    return explanations


def strongest_words(scorer: TextScorer, words: list[str], count: int) -> list[Weighted]:
    """For each class, those of the normalised words that speak most for it."""
    margins = _margins(scorer.pushes(tokens_of(words))) / length_scale(np.ones(1))
    return [
        [(words[row], float(column[row])) for row in np.argsort(-column)[:count] if column[row] > 0]
        for column in margins.T
    ]


def _margins(values: np.ndarray) -> np.ndarray:
    """Each class's score less the mean of the others'."""
    scores = values.astype(np.float64)
    return scores - (scores.sum(axis=1, keepdims=True) - scores) / (scores.shape[1] - 1)
