"""Light and root stemming, through NLTK."""

import re
from collections.abc import Callable
from functools import cache, lru_cache

from arabsent.errors import ArabsentError
from arabsent.text.word_by_word import WordByWord

_ARABIC_WORD = re.compile(r"[\u0621-\u065f\u0671-\u06d3]+")


class ArabicStemmer(WordByWord):
    """Cut each Arabic word to its stem or its root. Put it after `ArabicNormalizer`.

    Negators, Latin words, numbers and emoji stay as they are. It needs no fitting and no data.

    Parameters
    ----------
    kind : {"light", "root"}, default="light"
        `light` strips prefixes and suffixes (ARLSTem). `root` goes on to the root (ISRI), which
        merges more words, some of them unrelated.

    Examples
    --------
    >>> ArabicStemmer("root").transform(["الموظفين مش محترمين 😡"])
    ['وظف مش حرم 😡']
    """

    def __init__(self, kind: str = "light") -> None:
        self.kind = kind

    def _rewriter(self, kept: frozenset[str]) -> Callable[[str], str]:
        return _stemmer(self.kind, kept)


@cache
def _stemmer(kind: str, kept: frozenset[str]) -> Callable[[str], str]:
    if kind not in ("light", "root"):
        raise ArabsentError(f"The kind of stemming must be 'light' or 'root', not {kind!r}.")
    # NLTK's third Arabic stemmer, Snowball, carries state over from one word to the next.
    from nltk.stem import ARLSTem, ISRIStemmer

    stemmer = ARLSTem() if kind == "light" else ISRIStemmer()

    @lru_cache(maxsize=2**17)  # Batch after batch brings the same words.
    def stem(word: str) -> str:
        if word in kept or not _ARABIC_WORD.fullmatch(word):
            return word
        return stemmer.stem(word) or word

    return stem
