"""Taking the article, conjunctions and prepositions off the front of normalised words."""

import re
from collections.abc import Iterable
from functools import cache

from arabsent.text.normalizing import normalize
from arabsent.word_lists import particles, shipped_rows

_ARTICLE = re.compile(
    f"(?:{'|'.join(particles('conjunction'))})?(?:{'|'.join(particles('article'))})(?=..)"
)
_LONE_PARTICLES = particles("lone_particle")
_ONE_LETTER = particles("conjunction") + particles("preposition")


@cache
def whole_words() -> frozenset[str]:
    """The words whose first letters only look like a particle."""
    return frozenset(normalize([row["term"] for row in shipped_rows("whole_words")]))


def strip_article(word: str) -> str:
    """Take off the article and whatever is attached before it.

    >>> [strip_article(word) for word in ("والسعر", "للسعر", "وسخ", "والد")]
    ['سعر', 'سعر', 'وسخ', 'والد']
    """
    article = _ARTICLE.match(word)
    if article is None or word in whole_words():
        return word
    if word[0] in _ONE_LETTER and word[1:] in whole_words():  # وألوان
        return word[1:]
    return word[article.end() :]


def bare_forms(vocabulary: Iterable[str]) -> dict[str, str]:
    """Map each word of some texts to itself without particles.

    A lone و, ب or ل may be a word's own first letter. It goes only if the texts use the rest
    with the article, and never the whole word with it.

    >>> bare_forms(["السعر", "وسعر", "وسخ"])
    {'السعر': 'سعر', 'وسعر': 'سعر', 'وسخ': 'وسخ'}
    """
    forms = {word: strip_article(word) for word in vocabulary}
    nouns = {bare for word, bare in forms.items() if bare != word}
    for word, bare in forms.items():
        if bare == word and word not in nouns and word not in whole_words():
            rests = (word.removeprefix(particle) for particle in _LONE_PARTICLES)
            forms[word] = next((rest for rest in rests if len(rest) > 2 and rest in nouns), word)
    return forms
