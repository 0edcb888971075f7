"""The words that set groups of texts apart, how well they hang together, and a name of them."""

from collections import Counter
from itertools import combinations

import numpy as np

from arabsent.topics.geometry import membership
from arabsent.topics.words import BREAK, Words

FEWEST_TEXTS = 3  # No word, name or claim rests on fewer.
_HANDFUL = 15  # Texts.
# At 1, a word that fills the whole collection names every group. At 0.5, rare words crowd in.
_DAMPING = 0.7
_PARTS = 3
_LONGEST_PART = 3


def fewest_texts(words: Words) -> int:
    """How many texts a keyword or phrase must be in. A mere handful of texts repeat nothing."""
    return FEWEST_TEXTS if words.n_texts > _HANDFUL else 1


def rank_keywords(
    words: Words, groups: np.ndarray, n_groups: int, top: int
) -> list[dict[int, float]]:
    """Each group's best terms and their scores, by class-based TF-IDF."""
    members = membership(groups, n_groups)
    counts = members @ words.presence
    totals = np.maximum(counts.sum(axis=0), 1)
    rarity = np.log1p(counts.sum() / max(n_groups, 1) / totals) * words.names_a_subject
    in_arabic = members @ (words.presence @ words.arabic_terms > 0) * 2 > members.sum(axis=1)
    ranked = []
    for group in range(n_groups):
        row = slice(*counts.indptr[group : group + 2])
        terms, uses = counts.indices[row], counts.data[row]
        scores = uses**_DAMPING * rarity[terms] * (uses >= fewest_texts(words))
        if in_arabic[group]:
            scores *= words.arabic_terms[terms]
        best = [at for at in np.lexsort((terms, -scores))[:top] if scores[at] > 0]
        ranked.append({int(terms[at]): float(scores[at]) for at in best})
    return ranked


def distinctive_terms(words: Words, inside: np.ndarray, top: int) -> dict[int, float]:
    """The terms that some texts use most above the others' rate, with their scores.

    With only two or three groups, class-based TF-IDF would give each the same common words.
    """
    uses = words.presence.T @ inside.astype(np.float32)
    rate_elsewhere = (words.presence.sum(axis=0) - uses) / max((~inside).sum(), 1)
    expected = rate_elsewhere * inside.sum()
    scores = (uses - expected) / np.sqrt(uses + expected + 1) * words.stands_alone
    scores[uses < FEWEST_TEXTS] = 0
    best = np.argsort(-scores, kind="stable")[:top]
    return {int(term): float(scores[term]) for term in best if scores[term] > 0}


def coherence(words: Words, terms: list[int]) -> float:
    """Mean normalised PMI over pairs of terms: -1 if they never share a text, 1 if always."""
    if len(terms) < 2:
        return 0.0
    columns = words.presence[:, terms]
    joint = (columns.T @ columns).toarray().astype(float) / words.n_texts

    def npmi(first: int, second: int) -> float:
        both = joint[first, second]
        if both in (0, 1):
            return 2 * both - 1
        return np.log(both / (joint[first, first] * joint[second, second])) / -np.log(both)

    return float(np.mean([npmi(*pair) for pair in combinations(range(len(terms)), 2)]))


def name_group(words: Words, keywords: list[int], fewest: int = 2) -> str:
    """The first keywords, each with the words that it often comes with.

    So a topic is called "حظر التجول · غرامة", not "التجول · حظر · غرامة".
    """
    parts: list[str] = []
    used: set[str] = set()
    for keyword in keywords:
        if len(parts) == _PARTS or len(used) >= 2 * _PARTS - 1:
            break
        spans = _grow(words, np.flatnonzero(words.term_of_token == keyword)[:, None], fewest)
        terms = set(words.terms[words.term_of_token[spans[0]]])
        if not any(_are_forms_of_one_word(new, old) for new in terms for old in used):
            used |= terms
            spellings = Counter(map(tuple, words.tokens[spans].tolist()))
            parts.append(" ".join(words.spellings[at] for at in spellings.most_common(1)[0][0]))
    return " · ".join(parts)


def _are_forms_of_one_word(first: str, second: str) -> bool:
    shorter, longer = sorted((first, second), key=len)
    return shorter == longer or (len(shorter) > 2 and shorter in longer)


def _grow(words: Words, spans: np.ndarray, fewest: int) -> np.ndarray:
    """Widen rows of token positions, for as long as a third of them have the same neighbour."""
    enough = max(2, fewest, len(spans) / 3)
    while spans.shape[1] < _LONGEST_PART:
        options = []
        # Every text ends with a break, so neither side leaves the array or the text.
        for beside in (spans[:, -1] + 1, spans[:, 0] - 1):
            terms = words.term_of_token[beside]
            terms = np.where(words.is_feeling[terms], BREAK, terms)
            commonest = np.bincount(terms[terms >= 0], minlength=1).argmax()
            options.append(np.sort(np.column_stack([spans, beside])[terms == commonest]))
        wider = max(options, key=len)
        if len(wider) < enough:
            break
        spans = wider
    return spans
