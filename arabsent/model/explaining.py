"""Which words pushed a text's label, and which words a model holds strongest."""

import re
from collections import defaultdict

import numpy as np

from arabsent.features.term_table import length_scale
from arabsent.model.scorer import Scorer
from arabsent.text.normalizing import Tokens, tokenize, tokens_of

Weighted = list[tuple[str, float]]

# A word as it was typed: letters, with the marks that the normaliser sees through.
_WRITTEN = re.compile(r"(?:[^\W_]|[\u0300-\u036f\u064b-\u065f\u0670\u200b-\u200f$]|\b'\b)+")


def explain(scorer: Scorer, texts: list[str], top: int | None) -> list[Weighted]:
    """Each text's words, by how far they raise its label's log-odds over the other classes."""
    tokens = tokenize(texts, scorer.characters)
    labels = scorer.probabilities(tokens).argmax(axis=1)
    sums = scorer.table.sums(tokens, by_word=True)
    owner = np.repeat(np.arange(len(texts)), sums.lengths)
    pushes = _margins(sums.values)[np.arange(len(owner)), labels[owner]]
    remaining = iter((pushes * length_scale(sums.lengths)[owner]).tolist())

    written = [_WRITTEN.findall(text) for text in texts]
    distinct = list({word for words in written for word in words})
    token_of = dict(zip(distinct, tokenize(distinct, scorer.characters).strings(), strict=True))
    explanations = []
    for words, normalised in zip(written, tokens.strings(), strict=True):
        spelling = {token_of[word]: word for word in reversed(words)}
        totals: dict[str, float] = defaultdict(float)
        for token in normalised.split(" ") if normalised else ():
            totals[spelling.get(token, token)] += next(remaining)
        explanations.append(sorted(totals.items(), key=lambda item: -item[1])[:top])
    return explanations


def strongest_words(scorer: Scorer, words: list[str], count: int) -> list[Weighted]:
    """For each class, those of the normalised words that speak most for it."""
    tokens: Tokens = tokens_of(words)
    margins = _margins(scorer.table.sums(tokens).values)
    return [
        [(words[row], float(column[row])) for row in np.argsort(-column)[:count] if column[row] > 0]
        for column in margins.T
    ]


def _margins(values: np.ndarray) -> np.ndarray:
    """Each class's score less the mean of the others'. The last column is not a class."""
    scores = values[:, :-1].astype(np.float64)
    return scores - (scores.sum(axis=1, keepdims=True) - scores) / (scores.shape[1] - 1)
