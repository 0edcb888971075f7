"""Compiled matching: words through their affixes, then phrases through their words."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from arabsent.compiled import helper, inlined, kernel
from arabsent.lexicon.entries import LONGEST_TERM
from arabsent.lexicon.inflection import AS_LISTED, NEGATED_BY_SH
from arabsent.text.characters import CODE

ROOT, NOWHERE = 0, -1
_SYMBOL_BITS = 32
NONE = -1

# A stem is a row of these columns. Of two readings, that with the lower cost wins.
WAYS, LEMMA, STEM_ENTRY, COST = range(4)
LETTER_COST = 4  # For each letter taken off a word.

# A word is a row of these columns, then of every listed word that it may be a form of.
ENTRY, NEGATED, JOINED, EXACT_LEMMA, LEMMAS = range(5)
WORD_COLUMNS = LEMMAS + 6
# At each word of a phrase, a branch for each lemma of the next word and of the one after it.
_MOST_BRANCHES = LONGEST_TERM * 2 * (WORD_COLUMNS - LEMMAS)

_AND_LETTERS = (ord("و"), ord("w"))
_LINE_END = ord("\n")
_LONG_VOWELS = tuple(map(ord, "اوي"))
_A, _Z, _HAMZA, _YA, _LIGHTEST_TONE, _DARKEST_TONE = map(ord, "azءي\U0001f3fb\U0001f3ff")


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
    return Trie(*(array.astype(np.int32) for array in (first, symbols, order + 1))), np.array(
        ends, dtype=np.int64
    )


@inlined
def step(trie: Trie, node: int, symbol: int) -> int:
    """The child of a node by a symbol, or NOWHERE."""
    # Unsigned, an index is not checked for counting from the end.
    low, high = np.uint64(trie.first[np.uint64(node)]), np.uint64(trie.first[np.uint64(node + 1)])
    if low == high:
        return NOWHERE
    size = high - low
    while size > 1:  # With no branch on the symbol, which a processor could not foresee.
        half = size >> np.uint64(1)
        low += half * np.uint64(trie.symbols[low + half] <= symbol)
        size -= half
    return trie.children[low] if trie.symbols[low] == symbol else NOWHERE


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
def recognise_words(cells: np.ndarray, index: WordIndex, retries: bool) -> np.ndarray:
    """A row for each line. With `retries`, an unlisted word is tried again without ornaments."""
    codes = (cells & CODE).astype(np.int32)
    words = np.full(((codes == _LINE_END).sum(), WORD_COLUMNS), NONE, dtype=np.int32)
    start = row = 0
    for end in range(len(codes)):
        if codes[end] == _LINE_END:
            _recognise(codes, start, end, index, words[row])
            if retries and words[row, LEMMAS] == NONE:
                plain_end = _drop_ornaments(codes, start, end)
                if plain_end < end:
                    _recognise(codes, start, plain_end, index, words[row])
            start, row = end + 1, row + 1
    return words


@helper
def _drop_ornaments(codes: np.ndarray, start: int, end: int) -> int:
    """Drop a skin tone, or a doubled letter, which is too short a run for the normaliser."""
    size = start
    for position in range(start, end):
        code = codes[position]
        is_last_letter = position + 2 == end and (_A <= code <= _Z or _HAMZA <= code <= _YA)
        is_doubled = code == codes[position + 1] and (code in _LONG_VOWELS or is_last_letter)
        if not (is_doubled or _LIGHTEST_TONE <= code <= _DARKEST_TONE):
            codes[size], size = code, size + 1
    return size


@inlined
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
            first, last = index.first_row[node], index.first_row[node + 1]
            fitting = allowed & _suffix_ways(codes, stop, end, index) if first < last else 0
            for row in range(first, last if fitting else 0):
                stem = index.rows[row]
                ways = stem[WAYS] & fitting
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


@inlined
def _suffix_ways(codes: np.ndarray, start: int, end: int, index: WordIndex) -> int:
    node = ROOT
    for position in range(start, end):
        node = step(index.suffixes, node, codes[position])
        if node == NOWHERE:
            return 0
    return index.suffix_ways[node]


@inlined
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
    found = np.empty((len(tokens), 3), np.int32)
    branches = np.empty((_MOST_BRANCHES, 3), np.int64)
    opens_phrase = np.empty(len(words), np.bool_)
    for word in range(len(words)):
        opens_phrase[word] = _follow(index.tree, ROOT, words, word, 0, 0, branches, 0) > 0
    start = count = 0
    while start < len(tokens):
        word = tokens[start]
        entry, end = np.int64(words[word, ENTRY]), start + 1
        if opens_phrase[word] and words[tokens[end], LEMMAS] != NONE:
            entry, end = _longest_term(tokens, start, words, index, branches)
        found[count, 0], found[count, 1], found[count, 2] = entry, start, end
        count, start = count + (entry != NONE), end
    return found[:count]


@inlined
def _longest_term(
    tokens: np.ndarray, start: int, words: np.ndarray, index: PhraseIndex, branches: np.ndarray
) -> tuple[int, int]:
    """Its entry and its end."""
    tree = index.tree
    entry, best = np.int64(words[tokens[start], ENTRY]), (start + 1, 0)
    size = _follow(tree, ROOT, words, tokens[start], start + 1, 0, branches, 0)
    while size:
        size -= 1
        node, end, inflected = branches[size, 0], branches[size, 1], branches[size, 2]
        if index.entries[node] != NONE and (end, -inflected) > best:
            entry, best = index.entries[node], (end, -inflected)
        word = tokens[end]
        if words[word, ENTRY] != NONE and index.may_intrude[words[word, ENTRY]]:
            size = _follow(tree, node, words, tokens[end + 1], end + 2, inflected, branches, size)
        size = _follow(tree, node, words, word, end + 1, inflected, branches, size)
    return int(entry), best[0]


@inlined
def _follow(
    tree: Trie,
    node: int,
    words: np.ndarray,
    word: int,
    end: int,
    inflected: int,
    branches: np.ndarray,
    size: int,
) -> int:
    """Stack each node that a word leads to, with its end and how many words were inflected."""
    for column in range(LEMMAS, WORD_COLUMNS):
        lemma = words[word, column]
        if lemma == NONE:
            break
        child = step(tree, node, lemma)
        if child != NOWHERE:
            branches[size, 0], branches[size, 1] = child, end
            branches[size, 2] = inflected + (lemma != words[word, EXACT_LEMMA])
            size += 1
    return size
