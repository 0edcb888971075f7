"""Which words pushed a text's label, and which words a model holds strongest."""

from collections import defaultdict

import numpy as np

from arabsent.features.term_table import length_scale
from arabsent.model.scorer import TextScorer
from arabsent.text.normalizing import tokenize, tokens_of
from arabsent.text.spans import as_typed

Weighted = list[tuple[str, float]]


def explain(
    scorer: TextScorer, texts: list[str], contrasts: np.ndarray, top: int | None
) -> list[Weighted]:
    """Each text's words, by their pushes times the text's row of `contrasts`."""
    tokens = tokenize(texts, scorer.characters)
    normalised = [text.split(" ") if text else [] for text in tokens.strings()]
    by_word = np.repeat(contrasts, list(map(len, normalised)), axis=0)
    remaining = iter((scorer.pushes(tokens) * by_word).sum(axis=1).tolist())

    explanations = []
    spellings = as_typed(texts, normalised, scorer.characters)
    for spelling, own_tokens in zip(spellings, normalised, strict=True):
        totals: dict[str, float] = defaultdict(float)
        for token in own_tokens:
            totals[spelling.get(token, token)] += next(remaining)
        explanations.append(sorted(totals.items(), key=lambda item: -item[1])[:top])
    return explanations


def word_margins(scorer: TextScorer, words: list[str], contrasts: np.ndarray) -> np.ndarray:
    """(class, word): how far each normalised word, on its own, speaks for each class."""
    return contrasts @ scorer.pushes(tokens_of(words)).T / length_scale(np.ones(1))


def strongest(margins: np.ndarray, count: int) -> list[np.ndarray]:
    """For each class, the numbers of the words that speak most for it."""
    return [np.argsort(-row)[: min(count, np.count_nonzero(row > 0))] for row in margins]
