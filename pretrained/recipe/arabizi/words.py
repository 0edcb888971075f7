"""The transliterator's Arabic vocabulary: words counted in the corpora, packed as a trie."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from arabsent.text.arabizi.alphabet import DIALECTS, LETTERS, LONGEST_WORD, fold
from arabsent.text.arabizi.vocabulary import AFFINITY_UNIT, ALEF_FORMS, FREQUENCY_UNIT

# Arabizi is speech written down, so a word counts for less in text that is not known to be dialect.
OTHER_TEXT_WEIGHT = 0.25
# A word that someone transliterated counts as this many sightings.
PAIR_WEIGHT = 12
_AFFINITY_DOUBT = 1.5  # Imagined sightings that pull a word towards being common to all dialects.
_WORD = re.compile(f"[{LETTERS[1:]}أإآةىگڨڭڤپچ]+")


class WordCounts(NamedTuple):
    """How many texts hold each word."""

    written: Counter[str]  # As written, in all texts.
    by_dialect: dict[str, Counter[str]]  # Folded.


def count_words(texts: Iterable[tuple[str, str | None]]) -> WordCounts:
    """Count the words of texts, each given with its dialect if that is known."""
    found: dict[str | None, Counter[str]] = {name: Counter() for name in (*DIALECTS, None)}
    for text, dialect in texts:
        found[dialect].update(set(_WORD.findall(text)))
    written = sum(found.values(), Counter())
    return WordCounts(written, {name: _folded(found[name]) for name in DIALECTS})


def build_vocabulary(counts: WordCounts, paired_words: Iterable[str]) -> dict[str, Any]:
    """The stored form of `Vocabulary`."""
    total = _folded(counts.written)
    dialectal = sum(counts.by_dialect.values(), Counter())
    paired = Counter(paired_words)
    # A word that was seen once outside dialect text is most often a slip or a name.
    kept = {word for word, count in total.items() if count > 1} | set(dialectal) | set(paired)
    words = sorted((word for word in kept if len(word) <= LONGEST_WORD // 2), key=_breadth_first)

    def column(counter: Counter[str]) -> np.ndarray:
        return np.array([counter[word] for word in words], dtype=float)

    weighted = OTHER_TEXT_WEIGHT * column(total) + (1 - OTHER_TEXT_WEIGHT) * column(dialectal)
    weighted += PAIR_WEIGHT * column(paired)
    seen = np.stack([column(counts.by_dialect[name]) for name in DIALECTS])
    expected = seen.sum(axis=1, keepdims=True) * seen.sum(axis=0) / seen.sum()
    affinities = np.log((seen + _AFFINITY_DOUBT) / (expected + _AFFINITY_DOUBT))
    marked_ends, hamzas = _usual_marks(counts.written, words)
    return {
        "branches": _branches(words),
        "frequencies": np.round(np.log(weighted.clip(1)) / FREQUENCY_UNIT).astype(np.uint8),
        "paired": column(paired).clip(max=255).astype(np.uint8),
        "affinities": np.round(affinities / AFFINITY_UNIT).astype(np.int8),
        "marked_ends": marked_ends,
        "hamzas": hamzas,
    }


def _folded(written: Counter[str]) -> Counter[str]:
    folded: Counter[str] = Counter()
    for word, count in zip(fold(" ".join(written)).split(), written.values(), strict=True):
        folded[word] += count
    return folded


_ORDER = str.maketrans(LETTERS, "".join(map(chr, range(len(LETTERS)))))


def _breadth_first(word: str) -> tuple[int, str]:
    return len(word), word.translate(_ORDER)


def _branches(words: list[str]) -> np.ndarray:
    bits: dict[str, int] = {}
    for word in (word.translate(_ORDER) for word in words):
        bit = 1
        while word not in bits and word:
            bits[word] = bit
            word, bit = word[:-1], 1 << ord(word[-1])
        bits[word] = bits.get(word, 0) | bit
    return np.array([bits[node] for node in sorted(sorted(bits), key=len)], dtype=np.uint32)


def _usual_marks(written: Counter[str], words: list[str]) -> tuple[np.ndarray, np.ndarray]:
    """Many leave out the hamza and the dots of ة, so a large minority is enough to restore them."""
    rows = {word: row for row, word in enumerate(words)}
    totals, marked, best = np.zeros((3, len(words)))
    hamzas = np.zeros(len(words), dtype=np.uint8)
    for word, count in sorted(written.items()):
        row = rows.get(fold(word))
        if row is None:
            continue
        totals[row] += count
        marked[row] += count * {"ة": 3, "ى": 1}.get(word[-1], 0)
        hamza = re.search("[أإآ]", word)
        if hamza and count > best[row]:
            best[row] = count
            hamzas[row] = hamza.start() * len(ALEF_FORMS) + ALEF_FORMS.index(hamza[0])
    return marked > totals / 2, np.where(best > totals / 4, hamzas, 0).astype(np.uint8)
