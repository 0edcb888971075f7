import random

import numpy as np
import pytest

from arabsent.features.key_index import MISSING, KeyIndex
from arabsent.features.ngram_kernel import NONE, ngrams
from arabsent.features.term_kernel import KEPT_BITS
from arabsent.features.term_table import TermTable, find_contexts, keys_of_words
from arabsent.features.terms import count_pieces
from arabsent.text.normalizing import tokens_of

KNOWN = ["مش", "حلو", "غالي", "ktir"]
WORDS = [*KNOWN, "حلوين", "استغاليات" * 4, "你好", "k"]
NEGATORS = KeyIndex(keys_of_words(tokens_of(["مش"])))


def pieces_of(word):
    counts, keys = count_pieces([word])
    return np.repeat(keys[counts.indices], counts.data.astype(int))


def contexts_of(text):
    return find_contexts(ngrams(tokens_of([text]), (1, 1), NONE), NEGATORS).keys


@pytest.mark.parametrize("width", [1, 4, 39])
def test_sums_are_those_of_each_term_looked_up_on_its_own(width):
    draw = random.Random(0)
    texts = [" ".join(draw.choices(WORDS, k=draw.choice([0, 0, 1, 9]))) for _ in range(400)]
    terms = [keys_of_words(tokens_of(KNOWN)), *map(pieces_of, KNOWN), contexts_of("مش حلو غالي")]
    index = KeyIndex(np.concatenate(terms))
    values = np.random.default_rng(0).integers(-9, 9, (len(index), width))
    table = TermTable(index, values, NEGATORS)

    def total(keys):
        rows = index.find(keys & KEPT_BITS)
        return values[rows[rows != MISSING]].sum(axis=0)

    own = {word: total(pieces_of(word)) for word in WORDS}
    own |= {word: total(keys_of_words(tokens_of([word]))) for word in KNOWN}
    due = [sum(map(own.get, text.split()), total(contexts_of(text))) for text in texts]
    sums = table.sums(tokens_of(texts))
    assert np.array_equal(sums.values, due)
    assert sums.lengths.tolist() == [len(text.split()) for text in texts]

    by_word = table.sums(tokens_of(texts), by_word=True).values
    parts = np.split(by_word, np.cumsum(sums.lengths)[:-1])
    assert np.array_equal([part.sum(axis=0) for part in parts], due)


def test_every_key_is_found_in_a_crowded_corner_of_the_index():
    """Their search starts in the last slot, and goes on from the first."""
    keys = np.arange(1, 41, dtype=np.uint64) * 1024 - 1
    negators = KeyIndex(keys)
    words = ngrams(tokens_of(["a b"]), (1, 1), NONE)
    for key, is_negator in [(keys[0], True), (keys[-1], True), (keys[-1] + 1024, False)]:
        contexts = find_contexts(words._replace(keys=np.array([key, 5], np.uint64)), negators)
        assert len(contexts.keys) == 1 + is_negator
