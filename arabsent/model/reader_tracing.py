"""Following the reader's scores back to the words that caused them.

With the gates and the active units held as they are, a score is a sum of parts: one for what each
word means, and one for what it said to the others. A name that starts with `by_` says how much the
score grows with each number of that layer.
"""

from typing import Any, NamedTuple

import numpy as np

from arabsent import lanes
from arabsent.compiled import allocating, helper, inlined, kernel
from arabsent.features.term_kernel import block_end, look_up
from arabsent.lanes import aligned, floats, load, store
from arabsent.model.reader_kernel import (
    AHEAD,
    FEATURES,
    HIDDEN,
    MEMORY,
    OUTPUTS,
    POOLED,
    ROW,
    Layers,
    Room,
    apply_layer,
    matrix,
    members,
    read_block,
    sum_scale,
)


class Backwards(NamedTuple):
    """The reader's layers, transposed and with no bias."""

    output: np.ndarray
    hidden: np.ndarray
    local: np.ndarray


def backwards_of(layers: Layers) -> Backwards:
    """Turn the layers round."""
    matrices = layers.output, layers.hidden, layers.local
    return Backwards(*(aligned(np.pad(it[:-1].T, ((0, 1), (0, 0)))) for it in matrices))


@allocating
def _by_score(scores: np.ndarray, merging: np.ndarray, contrasts: np.ndarray) -> np.ndarray:
    """A merged class is explained by its likeliest members: a threat by the threat's score."""
    shares = np.zeros(scores.shape, np.float32)
    odds = np.empty(OUTPUTS)
    for column in range(merging.shape[1]):
        own = members(merging, column, column + 1)
        for text in range(len(scores)):
            top, total = -np.inf, 0.0
            for output in own:
                top = max(top, scores[text, output])
            for output in own:
                odds[output] = merging[output, column] * np.exp(scores[text, output] - top)
                total += odds[output]
            for output in own:
                shares[text, output] += contrasts[text, column] * odds[output] / total
    return shares


@helper
def _own_parts(
    room: Room, first: int, end: int, pooled: np.ndarray, by_pooled: np.ndarray, pushes: np.ndarray
) -> None:
    """Note what each word of a text means, and write over its features what they are worth."""
    by_strongest, by_sum = load(by_pooled, 0, FEATURES), load(by_pooled, FEATURES, FEATURES)
    for word in range(first, end):
        features = load(room.features, word * FEATURES, FEATURES)
        is_strongest = floats(features == load(pooled, 0, FEATURES))
        by_feature = by_sum * sum_scale(end - first) + by_strongest * is_strongest
        by_feature = by_feature * floats(features > 0)
        store(room.features, word * FEATURES, by_feature)
        pushes[word] = lanes.total(by_feature * load(room.words, word * ROW, ROW))


@inlined
def _heard(
    room: Room, word: int, side: int, by_input: np.ndarray, by_memory: Any, pushes: np.ndarray
) -> Any:
    """Add what a word said to those that its memory reaches, and step back past the word."""
    kept = load(room.kept, word * MEMORY + side, AHEAD)
    meaning = load(room.words, word * ROW + side, AHEAD)
    pushes[word] += lanes.total((by_memory - by_memory * kept) * meaning)
    return by_memory * kept + load(by_input, word * MEMORY + side, AHEAD)


@kernel
def trace_words(
    layers: Layers,
    backwards: Backwards,
    cells: np.ndarray,
    ends: np.ndarray,
    merging: np.ndarray,
    contrasts: np.ndarray,
    pushes: np.ndarray,
) -> int:
    """Share each text's contrast of the classes of `merging` (output, class) among its words.

    Returns the count of words.
    """
    first, done, unknown = 0, 0, np.empty(len(ends))
    while first < len(ends):
        end = block_end(ends, first)
        words = look_up(cells, ends, first, end, layers.slots, layers.rows, unknown)
        texts, count, bounds, own = end - first, len(words.keys), words.bounds, pushes[done:]
        scores, by_hidden = matrix(texts, OUTPUTS), matrix(texts, HIDDEN)
        by_pooled, by_input = matrix(texts, POOLED), matrix(count, MEMORY)
        room, pooled, hidden = read_block(layers, words, True, scores)

        by_score = _by_score(scores, merging, contrasts[first:end])
        apply_layer(by_hidden, by_score, backwards.output, texts)
        for place in range(0, texts * HIDDEN, HIDDEN):
            is_active = floats(load(hidden, place, HIDDEN) > 0)
            store(by_hidden, place, load(by_hidden, place, HIDDEN) * is_active)
        apply_layer(by_pooled, by_hidden, backwards.hidden, texts)
        for text in range(texts):
            _own_parts(room, bounds[text], bounds[text + 1], pooled[text], by_pooled[text], own)
        apply_layer(by_input, room.features, backwards.local, count)
        for text in range(texts):
            ahead = behind = lanes.filled(np.float32(0), AHEAD)
            for word in range(bounds[text], bounds[text + 1]):
                opposite = bounds[text] + bounds[text + 1] - 1 - word
                ahead = _heard(room, opposite, 0, by_input, ahead, own)
                behind = _heard(room, word, AHEAD, by_input, behind, own)
        first, done = end, done + count
    return done
