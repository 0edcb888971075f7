"""Turning entries into the trees that the kernels walk."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import count

import numpy as np

from arabsent.lexicon import inflection
from arabsent.lexicon.entries import Entry, check_length
from arabsent.lexicon.kernels import NONE, PhraseIndex, Trie, WordIndex, build_trie
from arabsent.text.characters import CharacterTables
from arabsent.text.normalizing import normalize
from arabsent.text.particles import strip_article

# Added to the cost of a reading. All but the last only settle ties between equally long affixes,
# as when المهم is the whole word مهم rather than a form of ألم.
_AS_LISTED, _MEANINGFUL, _RESPELLED, _ONLY_IN_PHRASES = -2, 1, 2, 1000

# A word, its form, the word that it stands for, and its entry's number.
_Listing = tuple[str, str, str, int]


def build_indexes(
    entries: dict[str, Entry], characters: CharacterTables, cues: Iterable[str]
) -> tuple[WordIndex, PhraseIndex, dict[str, int]]:
    """Index the entries by their normalised terms and Arabizi forms. They keep their order.

    The cues are words that mean nothing alone, but must be recognised. Last come the lemmas.
    """
    listings: list[_Listing] = []
    phrases: dict[tuple[str, ...], int] = {}
    for spelling, key, number in _spellings(entries, characters):
        entry = entries[key]
        if " " in spelling:
            words = tuple(spelling.split())
            phrases.setdefault(words, number)
            listings += [
                (word, form, word, NONE) for word in words for form in _in_phrase(word, entries)
            ]
            continue
        for form in sorted(entry.forms):
            listings.append((spelling, form, key, number))
            if form == "noun" and entry.has_meaning and entry.term.startswith("ال"):
                listings.append((strip_article(spelling), form, key, number))  # الخدمة as خدمة

    listings += [(cue, form, cue, NONE) for cue in cues for form in _in_phrase(cue, entries)]

    lemmas: dict[str, int] = defaultdict(count().__next__)
    costs = [_MEANINGFUL * entry.has_meaning for entry in entries.values()]
    words_index = _word_index(dict.fromkeys(listings), lemmas, [*costs, _ONLY_IN_PHRASES])
    tree, ends = build_trie([lemmas[word] for word in phrase] for phrase in phrases)
    intensifiers = np.array([entry.factor != 1 for entry in entries.values()], dtype=np.bool_)
    phrases_index = PhraseIndex(tree, tree.spread(ends, phrases.values(), NONE), intensifiers)
    return words_index, phrases_index, lemmas


def _spellings(
    entries: dict[str, Entry], characters: CharacterTables
) -> Iterator[tuple[str, str, int]]:
    """Terms come before Arabizi forms, and so win where the two are spelled alike."""
    keys = list(entries)
    yield from zip(keys, keys, count())
    forms = [(form, n) for n, entry in enumerate(entries.values()) for form in entry.arabizi]
    normalised = normalize([form for form, _ in forms], characters)
    for spelling, (form, number) in zip(normalised, forms, strict=True):
        if spelling:
            check_length(form, spelling)
            yield spelling, keys[number], number


def _in_phrase(word: str, entries: dict[str, Entry]) -> tuple[str, ...]:
    """The words of a phrase vouch for each other, so all but function words inflect freely."""
    is_fixed = word in entries and entries[word].forms == {"fixed"}
    if is_fixed or len(word) <= 2 or word.startswith("ال") or word.isascii():
        return ("fixed",)
    return ("verb", "noun") if word.startswith("ي") and len(word) > 3 else ("noun", "adjective")


def _word_index(
    listings: Iterable[_Listing], lemmas: dict[str, int], costs: list[int]
) -> WordIndex:
    ways: dict[tuple[str, int, int, int], int] = defaultdict(int)
    for word, form, lemma, entry in listings:
        number, cost = lemmas[lemma], costs[entry]
        ways[word, number, entry, cost + _AS_LISTED] |= inflection.AS_LISTED
        for spelling in (word, *inflection.respellings(word)):
            for stem, bits in inflection.stems(spelling, form):
                ways[stem, number, entry, cost + _RESPELLED * (spelling != word)] |= bits
    stems, nodes = _letter_trie(key[0] for key in ways)
    rows = np.array([(bits, *key[1:]) for key, bits in ways.items()], dtype=np.int64)
    order = np.argsort(nodes, kind="stable")
    first_row = np.searchsorted(nodes[order], np.arange(len(stems.first)))

    prefixes, prefix_nodes = _letter_trie(inflection.PREFIXES)
    suffixes, suffix_nodes = _letter_trie(inflection.SUFFIXES)
    negating = (inflection.NEGATING_PREFIXES.get(prefix, 0) for prefix in inflection.PREFIXES)
    return WordIndex(
        prefixes,
        prefixes.spread(prefix_nodes, inflection.PREFIXES.values()),
        prefixes.spread(prefix_nodes, negating),
        stems,
        first_row,
        rows[order],
        suffixes,
        suffixes.spread(suffix_nodes, inflection.SUFFIXES.values()),
    )


def _letter_trie(words: Iterable[str]) -> tuple[Trie, np.ndarray]:
    return build_trie(map(ord, word) for word in words)
