"""Compiled matching: words through their affixes, then phrases through their words."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from arabsent.compiled import helper, kernel
from arabsent.lexicon.inflection import AS_LISTED, NEGATED_BY_SH

ROOT, NOWHERE = 0, -1
_SYMBOL_BITS = 32
NONE = -1

# A stem is a row of these columns. Of two readings, that with the lower cost wins.
WAYS, LEMMA, STEM_ENTRY, COST = range(4)
LETTER_COST = 4  # For each letter taken off a word.

# A word is a row of these columns, then of every listed word that it may be a form of.
ENTRY, NEGATED, JOINED, EXACT_LEMMA, LEMMAS = range(5)
WORD_COLUMNS = LEMMAS + 6

_AND_LETTERS = (ord("و"), ord("w"))
_LINE_END = ord("\n")


class Trie(NamedTuple):
    """The edges out of node `n` are `first[n]` to `first[n + 1]`, in the order of their symbols."""

    first: np.ndarray
    symbols: np.ndarray
    children: np.ndarray

    def spread(self, nodes: np.ndarray, values: Iterable[int], default: int = 0) -> np.ndarray:
        """An array with each value at its node."""
        by_node = np.full(len(self.first) - 1, default, dtype=np.int64)
        by_node[nodes] = list(values)
        return by_node


def build_trie(sequences: Iterable[Iterable[int]]) -> tuple[Trie, np.ndarray]:
    """The tree, and the node at which each sequence ends."""
    edges: dict[int, int] = {}
    ends = []
    for sequence in sequences:
        node = ROOT
        for symbol in sequence:
            node = edges.setdefault(node << _SYMBOL_BITS | symbol, len(edges) + 1)
        ends.append(node)
    keys = np.fromiter(edges, dtype=np.int64, count=len(edges))
    order = np.argsort(keys)
    parents, symbols = np.divmod(keys[order], 1 << _SYMBOL_BITS)
    first = np.searchsorted(parents, np.arange(len(edges) + 2))
    return Trie(first, symbols, order + 1), np.array(ends, dtype=np.int64)


@helper
def step(trie: Trie, node: int, symbol: int) -> int:
    """The child of a node by a symbol, or NOWHERE."""
    low, high = trie.first[node], trie.first[node + 1]
    while low < high:
        middle = (low + high) // 2
        if trie.symbols[middle] == symbol:
            return trie.children[middle]
        if trie.symbols[middle] < symbol:
            low = middle + 1
        else:
            high = middle
    return NOWHERE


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
                if ways & AS_LISTED:
                    word[EXACT_LEMMA] = stem[LEMMA]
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
def find_terms(tokens: np.ndarray, words: np.ndarray, index: PhraseIndex) -> np.ndarray:
    """The entry, start and end of each term. The longest wins, then the least inflected.

    `tokens` holds rows of `words`, and ends with one that is no word.
    """
    found = np.empty((len(tokens), 3), dtype=np.int64)
    branches = [(ROOT, 0, 0)][:0]  # A node, the position after it, and how many words inflected.
    start = count = 0
    while start < len(tokens):
        entry, best = np.int64(words[tokens[start], ENTRY]), (start + 1, 0)
        branches.append((ROOT, start, 0))
        while branches:
            node, position, inflected = branches.pop()
            if index.entries[node] != NONE and (position, -inflected) > best:
                entry, best = index.entries[node], (position, -inflected)
            word = words[tokens[position]]
            if node != ROOT and word[ENTRY] != NONE and index.may_intrude[word[ENTRY]]:
                _follow(
                    index.tree, node, words[tokens[position + 1]], position + 2, inflected, branches
                )
            _follow(index.tree, node, word, position + 1, inflected, branches)
        if entry != NONE:
            found[count, 0], found[count, 1], found[count, 2] = entry, start, best[0]
            count += 1
        start = best[0]
    return found[:count]


@kernel(inline="always")
def _follow(
    tree: Trie,
    node: int,
    word: np.ndarray,
    end: int,
    inflected: int,
    branches: list[tuple[int, int, int]],
) -> None:
    for column in range(LEMMAS, WORD_COLUMNS):
        child = step(tree, node, word[column]) if word[column] != NONE else NOWHERE
        if child != NOWHERE:
            branches.append((child, end, inflected + (word[column] != word[EXACT_LEMMA])))
