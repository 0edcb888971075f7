"""Light and root stemming, through NLTK."""

import re
from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any, Self

from arabsent.errors import ArabsentError
from arabsent.text.base import TextToText
from arabsent.text.inputs import Texts
from arabsent.text.stop_words import negators
from arabsent.text.word_by_word import rewrite_words

_ARABIC_WORD = re.compile(r"[\u0621-\u065f\u0671-\u06d3]+")


class ArabicStemmer(TextToText):
    """Cut each Arabic word to its stem or its root. Put it after `ArabicNormalizer`.

    Negators, Latin words, numbers and emoji stay as they are. It needs no fitting and no data.

    Parameters
    ----------
    kind : {"light", "root"}, default="light"
        `light` strips prefixes and suffixes (ARLSTem). `root` goes on to the root (ISRI), which
        merges more words, some of them unrelated.

    Examples
    --------
    >>> ArabicStemmer("root").transform(["الموظفين ليست متعاونين 😡"])
    ['وظف ليست تعا 😡']
    """

    def __init__(self, kind: str = "light") -> None:
        self.kind = kind

    def transform(self, X: Texts) -> list[str]:
        """Stem each word of each text."""
        return rewrite_words(X, _stemmer(self.kind))

    def export_state(self) -> dict[str, Any]:
        """What `arabsent.save` stores."""
        return self.get_params()

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> Self:
        """Restore what `export_state` gave."""
        _stemmer(state["kind"])
        return cls(**state)


@cache
def _stemmer(kind: str) -> Callable[[str], str]:
    if kind not in ("light", "root"):
        raise ArabsentError(f"The kind of stemming must be 'light' or 'root', not {kind!r}.")
    # NLTK's third Arabic stemmer, Snowball, carries state over from one word to the next.
    from nltk.stem import ARLSTem, ISRIStemmer

    stemmer, kept = ARLSTem() if kind == "light" else ISRIStemmer(), negators()

    @lru_cache(maxsize=2**17)  # Batch after batch brings the same words.
    def stem(word: str) -> str:
        if word in kept or not _ARABIC_WORD.fullmatch(word):
            return word
        return stemmer.stem(word) or word

    return stem
