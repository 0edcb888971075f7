"""Arabic script to Arabizi, in the varied ways that people write it."""

import re
from collections.abc import Iterator
from typing import NamedTuple, Protocol

import numpy as np
from numba import int64

from arabsent.compiled import helper, kernel
from arabsent.inputs import Texts, as_texts
from arabsent.text.arabizi import spelling
from arabsent.text.arabizi.alphabet import LETTERS, LONGEST_WORD, fold, habits_of, numbered
from arabsent.text.arabizi.listed import ARTICLES, ListedWords
from arabsent.text.arabizi.spelling import SHORT_VOWEL, SpellingRules
from arabsent.text.arabizi.tables import shipped_tables
from arabsent.text.arabizi.vocabulary import NOWHERE, Vocabulary, ending_of, word_number

# By habit: Lebanese, Jordanian, Gulf, Egyptian, Maghrebi.
_WRITERS = np.array([0.2, 0.08, 0.22, 0.27, 0.23])
_TERSENESS = np.array([0.12, 0.4, 0.35, 0.2, 0.3])  # The share of words with their vowels dropped.
_ARTICLE_APART = np.array([0.8, 0.35, 0.5, 0.8, 0.35])
_LISTED_SHARE = 0.85  # How often a listed word has one of its listed spellings.
_CHUNK_TEXTS = 2048
_ROOM = (2 * LONGEST_WORD + 1) * spelling.LONGEST_RULE + 1

_ARABIC_WORD = re.compile(f"([{LETTERS[1:]}]{{1,{LONGEST_WORD}}})")
_TO_LATIN = str.maketrans("،؛؟٠١٢٣٤٥٦٧٨٩", ",;?0123456789", "ـًٌٍَُِّْ")
_PARTICLE = re.compile(f"({'|'.join(ARTICLES)}|و)(?=...)")
# A particle is one only if what follows is about as common alone: not in والد or التزام.
_RARER_STEM = 3


class Speller(Protocol):
    """The part of the tables that romanising needs. The others are learnt from its output."""

    listed: ListedWords
    rules: SpellingRules
    vocabulary: Vocabulary


class _Writers(NamedTuple):
    """Each keeps to one set of habits, and to one spelling of each sound."""

    habits: np.ndarray
    terseness: np.ndarray
    tastes: np.ndarray  # A number between 0 and 1 for each letter.


def spellings(word: str, dialect: str | None, count: int, rng: np.random.Generator) -> list[str]:
    """How `count` writers drawn at random would spell an Arabic word. Likely spellings recur.

    Parameters
    ----------
    word : str
        As written or normalised.
    dialect : {"levantine", "gulf", "egyptian", "maghrebi"} or None
        `None` draws each writer's dialect too.
    count : int
    rng : numpy.random.Generator

    Returns
    -------
    list of str
        A spelling holds a space where its writer sets the article or `w` apart.
    """
    return romanise_with(shipped_tables(), [word] * count, dialect, rng)


def romanise(texts: Texts, dialect: str | None = None, seed: int = 0) -> list[str]:
    """Write texts in Arabizi, each as one writer would. What is not Arabic stays as it is.

    Parameters
    ----------
    texts : iterable of str
        As written or normalised.
    dialect : {"levantine", "gulf", "egyptian", "maghrebi"}, optional
        Whose spelling habits to follow; by default each text's are drawn at random. The words
        themselves are never translated.
    seed : int, default=0

    Returns
    -------
    list of str
    """
    return romanise_with(shipped_tables(), as_texts(texts), dialect, np.random.default_rng(seed))


def romanise_with(
    tables: Speller, texts: list[str], dialect: str | None, rng: np.random.Generator
) -> list[str]:
    """`romanise`, by the given tables."""
    thresholds = np.cumsum(_WRITERS * habits_of(dialect))
    romanised: list[str] = []
    for start in range(0, len(texts), _CHUNK_TEXTS):
        chunk = texts[start : start + _CHUNK_TEXTS]
        draws = rng.random((len(chunk), len(LETTERS) + 2))
        habits = np.searchsorted(thresholds, draws[:, -1] * thresholds[-1], side="right")
        writers = _Writers(habits, _TERSENESS[habits] * 2 * draws[:, -2], draws)
        romanised += _write(tables, chunk, writers, rng)
    return romanised


def _write(
    tables: Speller, texts: list[str], writers: _Writers, rng: np.random.Generator
) -> Iterator[str]:
    pieces = [_ARABIC_WORD.split(fold(text.translate(_TO_LATIN))) for text in texts]
    authors = [row for row, parts in enumerate(pieces) for _ in parts[1::2]]
    words = [word for parts in pieces for word in parts[1::2]]
    particles = _particles(tables.vocabulary, set(words))
    habits, draws = writers.habits[authors], rng.random((3, len(words)))
    is_apart = (draws[0] < _ARTICLE_APART[habits]).tolist()

    openings, stems, listed = [], [], []
    for word, habit, apart, chance, taste in zip(
        words, habits.tolist(), is_apart, draws[1].tolist(), draws[2].tolist(), strict=True
    ):
        particle = particles.get(word, "") if not tables.listed.draw(word, habit, 0) else ""
        opening = tables.listed.draw(particle, habit, taste) if apart else None
        stem = word.removeprefix(particle) if opening else word
        openings.append(opening + " " if opening else "")
        stems.append(stem)
        is_listed = chance < _LISTED_SHARE
        listed.append(is_listed and tables.listed.draw(stem, habit, chance / _LISTED_SHARE))

    out = np.zeros((len(stems), _ROOM), dtype=np.uint8)
    rules, vocabulary, seed = tables.rules, tables.vocabulary, int(rng.integers(2**62))
    rows = np.array(authors, dtype=np.int64)
    _spell_all(numbered(stems), rows, writers, rules, vocabulary, seed, *spelling.workspace(), out)
    spelt = (
        opening + (known or drawn.decode() or "a")  # A lone alef may come out silent.
        for opening, known, drawn in zip(openings, listed, out.view(f"S{_ROOM}").flat, strict=True)
    )
    for parts in pieces:
        parts[1::2] = [next(spelt) for _ in parts[1::2]]
        yield "".join(parts)


def _particles(vocabulary: Vocabulary, words: set[str]) -> dict[str, str]:
    """The article or و that each word opens with, for those that do."""
    found = {word: match[0] for word in words if (match := _PARTICLE.match(word))}
    if not found:
        return {}
    stems = [word.removeprefix(particle) for word, particle in found.items()]
    numbers = vocabulary.find(numbered([*found, *stems]))
    frequencies = np.where(numbers == NOWHERE, 0, vocabulary.frequencies[numbers].astype(int))
    whole, stem = frequencies.reshape(2, -1)
    margins = [_RARER_STEM * (-1 if particle == "و" else 3) for particle in found.values()]
    is_particle = stem + margins >= whole
    return {word: found[word] for word, kept in zip(found, is_particle, strict=True) if kept}


@kernel
def _spell_all(
    words: np.ndarray,
    authors: np.ndarray,
    writers: _Writers,
    rules: SpellingRules,
    vocabulary: Vocabulary,
    seed: int,
    contexts: np.ndarray,
    tilted: np.ndarray,
    out: np.ndarray,
) -> None:
    for row in range(len(words)):
        word, author = words[row], authors[row]
        habit, length = writers.habits[author], spelling.length_of(word)
        seed += 1
        terse = _uniform(seed) < writers.terseness[author]
        style = terse << 1 | ending_of(vocabulary, word_number(vocabulary, word)) << 2
        position, is_vowel, trail, size = -1, True, 0, 0
        while position < length:
            letter = SHORT_VOWEL if is_vowel else int64(word[position])
            place = spelling.place_of(position, length, is_vowel)
            spelling.find_contexts(word, length, position, style | is_vowel, trail, contexts)
            spelling.tilt_kinds(rules.tilts, contexts, tilted)
            kind_shares = rules.kind_shares[habit, place, letter]
            seed += 1
            kind = _draw_kind(kind_shares, tilted, _uniform(seed))
            left = writers.tastes[author, letter] * kind_shares[kind]
            rule = 0
            for other in range(rules.first[letter], rules.first[letter + 1]):
                if rules.kinds[other] == kind and left >= 0:
                    rule, left = other, left - rules.shares[habit, place, other]
            for index in range(spelling.length_of(rules.texts[rule])):
                out[row, size] = rules.texts[rule, index]
                size += 1
            trail = spelling.extend_trail(trail, kind)
            is_vowel = not is_vowel and spelling.takes_vowel(letter, kind)
            position += not is_vowel


@helper
def _draw_kind(shares: np.ndarray, tilted: np.ndarray, chance: float) -> int:
    """Odds are raised to a power: the model's doubt about a word is not variety among writers."""
    total = 0.0
    for kind in range(spelling.KINDS):
        tilted[kind] = (shares[kind] * tilted[kind]) ** 1.5
        total += tilted[kind]
    drawn, left = 0, chance * total
    for kind in range(spelling.KINDS):
        if tilted[kind] > 0 and left >= 0:
            drawn, left = kind, left - tilted[kind]
    return drawn


@helper
def _uniform(seed: int) -> float:
    return spelling.scramble(seed) / 2**31
