"""Compiled matching: words through their affixes, then phrases through their words."""

from typing import NamedTuple

import numpy as np

from arabsent.compiled import helper, kernel
from arabsent.lexicon.entries import LONGEST_TERM
from arabsent.lexicon.inflection import NEGATED_BY_SH
from arabsent.lexicon.trie import NOWHERE, ROOT, Trie, step

NONE = -1

# A stem is a row of these columns. Of two readings, that with the lower cost wins.
WAYS, LEMMA, STEM_ENTRY, COST = range(4)
LETTER_COST = 4  # For each letter taken off a word.

# A word is a row of these columns, then of every listed word that it may be a form of.
ENTRY, NEGATED, JOINED, LEMMAS = range(4)
WORD_COLUMNS = LEMMAS + 6

_AND_LETTERS = (ord("و"), ord("w"))
_LINE_END = ord("\n")


class WordIndex(NamedTuple):
    """Prefixes, stems and suffixes. Each array but `rows` is indexed by the nodes of a tree."""

    prefixes: Trie
    prefix_ways: np.ndarray
    negating_ways: np.ndarray
    stems: Trie
    first_row: np.ndarray
    rows: np.ndarray
    suffixes: Trie
    suffix_ways: np.ndarray


class PhraseIndex(NamedTuple):
    """Phrases, as sequences of lemmas."""

    tree: Trie
    entries: np.ndarray  # By node.
    may_intrude: np.ndarray  # By entry: an intensifier does not break الأسعار كتير عالية.


@kernel
def recognise_words(codes: np.ndarray, index: WordIndex, words: np.ndarray) -> None:
    """Fill a row of `words` for each line of `codes`."""
    start = row = 0
    for end in range(len(codes)):
        if codes[end] == _LINE_END:
            _recognise(codes, start, end, index, words[row])
            start, row = end + 1, row + 1


@helper
def _recognise(codes: np.ndarray, start: int, end: int, index: WordIndex, word: np.ndarray) -> None:
    """Try every way to read a word as a prefix, a stem and a suffix that fit together."""
    least = 1 << 40
    prefix = ROOT
    for cut in range(start, end):
        allowed, node = index.prefix_ways[prefix], ROOT
        for stop in range(cut + 1, end + 1 if allowed else 0):
            node = step(index.stems, node, codes[stop - 1])
            if node == NOWHERE:
                break
            for row in range(index.first_row[node], index.first_row[node + 1]):
                stem = index.rows[row]
                ways = stem[WAYS] & allowed & _suffix_ways(codes, stop, end, index)
                if not ways:
                    continue
                _note_lemma(word, stem[LEMMA])
                cost = stem[COST] + LETTER_COST * (cut - start + end - stop)
                if cost < least:
                    least, word[ENTRY] = cost, stem[STEM_ENTRY]
                    word[NEGATED] = ways & (NEGATED_BY_SH | index.negating_ways[prefix]) != 0
                    word[JOINED] = cut > start and codes[start] in _AND_LETTERS
        prefix = step(index.prefixes, prefix, codes[cut])
        if prefix == NOWHERE:
            break


@helper
def _suffix_ways(codes: np.ndarray, start: int, end: int, index: WordIndex) -> int:
    node = ROOT
    for position in range(start, end):
        node = step(index.suffixes, node, codes[position])
        if node == NOWHERE:
            return 0
    return index.suffix_ways[node]


@helper
def _note_lemma(word: np.ndarray, lemma: int) -> None:
    for column in range(LEMMAS, WORD_COLUMNS):
        if word[column] in (NONE, lemma):
            word[column] = lemma
            return


@kernel
def find_terms(
    tokens: np.ndarray, words: np.ndarray, index: PhraseIndex, stack: np.ndarray, found: np.ndarray
) -> int:
    """Write the entry, start and end of each longest term to `found`, and return how many.

    `tokens` holds rows of `words`, and ends with one that is no word.
    """
    start = count = 0
    while start < len(tokens):
        entry, end = words[tokens[start], ENTRY], start + 1
        stack[0, 0], stack[0, 1], depth = ROOT, start, 1
        while depth:
            depth -= 1
            node, position = stack[depth, 0], stack[depth, 1]
            if position - start >= LONGEST_TERM:
                continue
            word = words[tokens[position]]
            if node != ROOT and word[ENTRY] != NONE and index.may_intrude[word[ENTRY]]:
                stack[depth, 1], depth = position + 1, depth + 1
            for column in range(LEMMAS, WORD_COLUMNS):
                if word[column] == NONE:
                    break
                child = step(index.tree, node, word[column])
                if child != NOWHERE:
                    stack[depth, 0], stack[depth, 1], depth = child, position + 1, depth + 1
                    if index.entries[child] != NONE and position >= end:
                        entry, end = index.entries[child], position + 1
        if entry != NONE:
            found[count, 0], found[count, 1], found[count, 2] = entry, start, end
            count += 1
        start = end
    return count


def new_stack() -> np.ndarray:
    """Room for every branch that `find_terms` may have to come back to."""
    return np.empty(((LONGEST_TERM + 1) * WORD_COLUMNS, 2), dtype=np.int64)
