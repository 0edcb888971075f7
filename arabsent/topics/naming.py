"""A short name for a group of texts."""

from collections import Counter

import numpy as np

from arabsent.topics.words import Words

_PARTS = 3
_LONGEST_PART = 3


def name_group(words: Words, keywords: list[int]) -> str:
    """The first keywords, each with the words that it often comes with.

    So a topic is called "حظر التجول · غرامة", not "التجول · حظر · غرامة".
    """
    parts: list[str] = []
    used: set[str] = set()
    for keyword in keywords:
        if len(parts) == _PARTS or len(used) >= 2 * _PARTS - 1:
            break
        spans = _grow(words, np.flatnonzero(words.term_of_token == keyword)[:, None])
        terms = set(words.terms[words.term_of_token[spans[0]]])
        if not any(_are_forms_of_one_word(new, old) for new in terms for old in used):
            used |= terms
            spellings = Counter(map(tuple, words.tokens[spans].tolist()))
            parts.append(" ".join(words.spellings[at] for at in spellings.most_common(1)[0][0]))
    return " · ".join(parts)


def _are_forms_of_one_word(first: str, second: str) -> bool:
    shorter, longer = sorted((first, second), key=len)
    return shorter == longer or (len(shorter) > 2 and shorter in longer)


def _grow(words: Words, spans: np.ndarray) -> np.ndarray:
    """Widen rows of token positions, for as long as a third of them have the same neighbour."""
    enough = max(2, len(spans) / 3)
    while spans.shape[1] < _LONGEST_PART:
        options = []
        # Every text ends with a break, so neither side leaves the array or the text.
        for beside in (spans[:, -1] + 1, spans[:, 0] - 1):
            terms = words.term_of_token[beside]
            commonest = np.bincount(terms[terms >= 0], minlength=1).argmax()
            options.append(np.sort(np.column_stack([spans, beside])[terms == commonest]))
        wider = max(options, key=len)
        if len(wider) < enough:
            break
        spans = wider
    return spans
