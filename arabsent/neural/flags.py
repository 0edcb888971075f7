"""The signs that a translation has failed."""

from collections.abc import Sequence
from itertools import pairwise

import regex

from arabsent.neural.markup import has_letters

FLAGS = ("empty", "copied", "looping")

_WORD = regex.compile(r"[\p{L}\p{M}]+")
_ARABIC_WORD = regex.compile(r"\p{Arabic}+")
_STUTTER = regex.compile(r"(\p{L}{1,8}?)\1{2,}+")  # As in "sooo" and "hahaha".
_LONG_STUTTER = 12


def flag(sources: Sequence[str], translations: Sequence[str], into_arabic: bool) -> str:
    """One of `FLAGS` for the sentences of a text, or `""` if they pass."""
    if not sources:
        return ""
    if not all(map(has_letters, translations)):
        return "empty"
    if any(map(loops, sources, translations)):
        return "looping"
    source, translation = " ".join(sources), " ".join(translations)
    if _words(source) == _words(translation) or mostly_arabic(translation) != into_arabic:
        return "copied"
    return ""


def loops(source: str, translation: str) -> bool:
    """Whether a translation repeats itself where its source does not."""
    written = _words(translation)
    repeats = _repeated_pairs(written) - _repeated_pairs(_words(source))
    stutters = any(len(run[0]) >= _LONG_STUTTER for run in _STUTTER.finditer(translation))
    return repeats >= max(2, len(written) / 4) or (stutters and not _STUTTER.search(source))


def mostly_arabic(text: str) -> bool:
    """Whether at least half of the words are in Arabic letters."""
    words = _words(text)
    return 2 * sum(_ARABIC_WORD.match(word) is not None for word in words) >= max(1, len(words))


def _words(text: str) -> list[str]:
    return _WORD.findall(text.casefold())


def _repeated_pairs(words: list[str]) -> int:
    pairs = list(pairwise(words))
    return len(pairs) - len(set(pairs))
