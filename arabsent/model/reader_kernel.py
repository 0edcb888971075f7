"""The compiled loops of the ready models' reader.

A word's row holds its meaning, and a gate: how much of the memory of other words it lets pass, and
how much it replaces with that meaning. Half of that memory runs forwards and half backwards, so a
negator reaches the praise that follows it, and "but" can silence what came before. A word's
features are its row as its memories change it. The text keeps their strongest values and their sum.

Saved models rely on these sums, and `pretrained/recipe/reader/network.py` learns them.
"""

from typing import Any, NamedTuple

import numpy as np

from arabsent import lanes
from arabsent.compiled import allocating, helper, inlined, kernel
from arabsent.features.term_kernel import FoundRows, WordBlock, block_end, look_up
from arabsent.lanes import PAIR, load, store

ROW = 64  # Bytes, so a word costs one cache line: its meaning, and then its gate.
MEMORY = ROW // 2
AHEAD = MEMORY // 2  # The part of the memory that runs forwards.
FEATURES = HIDDEN = OUTPUTS = ROW
FOREIGN = 0  # This output is the log-odds of a language that the reader does not know.
POOLED = 2 * FEATURES
LONGEST_LEARNT = 96  # Words. Past this, the sum is a mean and stops growing.

_ZERO = np.float32(0)
_LINE = 16  # The float32s of a cache line.


class Layers(NamedTuple):
    """The reader's weights. Each matrix is inputs by outputs, with the bias as its last row."""

    slots: np.ndarray  # Finds the row of a word, or of a piece of one.
    rows: np.ndarray  # Whole numbers, to be multiplied by `step`.
    step: np.float32
    gate_bias: np.ndarray
    local: np.ndarray
    hidden: np.ndarray
    output: np.ndarray


class Room(NamedTuple):
    """What each layer made of each word."""

    words: np.ndarray  # (word, ROW)
    kept: np.ndarray  # (word, MEMORY): the share of the memory that each lets pass.
    memories: np.ndarray  # (word, MEMORY)
    features: np.ndarray  # (word, FEATURES)


@allocating
def matrix(height: int, width: int) -> np.ndarray:
    """An empty one that starts on a cache line."""
    room = np.empty(height * width + _LINE, np.float32)
    start = -(np.int64(room.ctypes.data) // 4) % _LINE
    return room[start : start + height * width].reshape(height, width)


@allocating
def members(merging: np.ndarray, first: int, end: int) -> np.ndarray:
    """The outputs that have a share in some of the classes of `merging` (output, class)."""
    outputs, count = np.empty(OUTPUTS, np.int64), 0
    for output in range(OUTPUTS):
        outputs[count], share = output, 0.0
        for column in range(first, end):
            share += merging[output, column]
        count += share > 0
    return outputs[:count]


@helper
def apply_layer(result: np.ndarray, inputs: np.ndarray, layer: np.ndarray, count: int) -> None:
    """The first rows of `inputs` times a layer's weights, plus its bias.

    BLAS would round a row differently in batches of different sizes. Four rows share each load of
    a weight, and the last row stands in for those that are missing.
    """
    depth, width, last = inputs.shape[1], layer.shape[1], count - 1
    for a in range(0, count, 4):
        b, c, d = min(a + 1, last), min(a + 2, last), min(a + 3, last)
        for column in range(0, width, PAIR):
            for_a = for_b = for_c = for_d = load(layer, depth * width + column, PAIR)
            for place in range(np.uint64(depth)):
                weights = load(layer, np.int64(place) * width + column, PAIR)
                for_a = for_a + weights * inputs[np.uint64(a), place]
                for_b = for_b + weights * inputs[np.uint64(b), place]
                for_c = for_c + weights * inputs[np.uint64(c), place]
                for_d = for_d + weights * inputs[np.uint64(d), place]
            store(result, a * width + column, for_a)
            store(result, b * width + column, for_b)
            store(result, c * width + column, for_c)
            store(result, d * width + column, for_d)


@inlined
def _add_rows(
    layers: Layers, found: FoundRows, term: int, first: int, end: int, words: np.ndarray
) -> int:
    """Add what was found for a text's words, from this term on. Returns the next text's term."""
    while term < len(found.rows) and found.owners[np.uint64(term)] < end:
        own = (found.owners[np.uint64(term)] - first) * ROW
        row = lanes.floats(load(layers.rows, np.int64(found.rows[np.uint64(term)]) * ROW, ROW))
        store(words, own, load(words, own, ROW) + row * layers.step)
        term += 1
    return term


@inlined
def _pass_on(layers: Layers, room: Room, word: int, side: int, memory: Any) -> Any:
    """Note the half of the memory that reaches a word, and return what leaves it."""
    gate = load(room.words, word * ROW + MEMORY + side, AHEAD) + load(layers.gate_bias, side, AHEAD)
    kept = gate / lanes.sqrt(gate * gate + 1) * 0.5 + 0.5
    meaning = load(room.words, word * ROW + side, AHEAD)
    store(room.kept, word * MEMORY + side, kept)
    store(room.memories, word * MEMORY + side, memory)
    return meaning + (memory - meaning) * kept


@helper
def sum_scale(count: int) -> np.float32:
    """What the sum of so many words' features is multiplied by."""
    return np.float32(np.sqrt(min(count, LONGEST_LEARNT) + 1) / (count + 1))


@helper
def _pool(
    layers: Layers,
    words: WordBlock,
    text: int,
    terms: tuple[int, int],
    shared: Room,
    at: int,
    pooled: np.ndarray,
) -> tuple[int, int]:
    """Read a text as far as its `pooled` features. `terms` is how many of each kind are spent."""
    room = Room(shared.words[at:], shared.kept[at:], shared.memories[at:], shared.features[at:])
    first, end = words.bounds[text], words.bounds[text + 1]
    count, nothing = end - first, lanes.filled(_ZERO, ROW)
    for word in range(count):
        store(room.words, word * ROW, nothing)
    whole = _add_rows(layers, words.whole, terms[0], first, end, room.words)
    pieces = _add_rows(layers, words.pieces, terms[1], first, end, room.words)
    ahead = behind = lanes.filled(_ZERO, AHEAD)
    for word in range(count):
        ahead = _pass_on(layers, room, word, 0, ahead)
        behind = _pass_on(layers, room, count - 1 - word, AHEAD, behind)
    apply_layer(room.features, room.memories, layers.local, count)
    strongest = total = nothing
    for own in range(0, count * ROW, ROW):
        features = lanes.maximum(load(room.features, own, ROW) + load(room.words, own, ROW), 0)
        store(room.features, own, features)
        strongest, total = lanes.maximum(features, strongest), total + features
    store(pooled, text * POOLED, strongest)
    store(pooled, text * POOLED + FEATURES, total * sum_scale(count))
    return whole, pieces


@allocating
def read_block(
    layers: Layers, words: WordBlock, keep: bool, scores: np.ndarray
) -> tuple[Room, np.ndarray, np.ndarray]:
    """Write the scores of a block of texts, and give the pooled and hidden layers behind them.

    Unless told to `keep` every word's room, each text reuses the last one's, which is in the cache.
    """
    bounds, texts, most = words.bounds, len(scores), 0
    for text in range(texts):
        most = max(most, bounds[text + 1] - bounds[text] * (not keep))
    room = Room(
        matrix(most, ROW), matrix(most, MEMORY), matrix(most, MEMORY), matrix(most, FEATURES)
    )
    pooled, hidden, terms = matrix(texts, POOLED), matrix(texts, HIDDEN), (0, 0)
    for text in range(texts):
        terms = _pool(layers, words, text, terms, room, bounds[text] * keep, pooled)
    apply_layer(hidden, pooled, layers.hidden, texts)
    for own in range(0, texts * HIDDEN, HIDDEN):
        store(hidden, own, lanes.maximum(load(hidden, own, HIDDEN), 0))
    apply_layer(scores, hidden, layers.output, texts)
    return room, pooled, hidden


@kernel
def read_texts(
    weights: tuple[Any, ...],
    cells: np.ndarray,
    ends: np.ndarray,
    has_text: np.ndarray,
    scores: np.ndarray,
    is_understood: np.ndarray,
) -> None:
    """Each text's scores, and whether it has words in a language that the reader knows."""
    layers = Layers(*weights)  # A plain tuple is a microsecond quicker to pass.
    first, unknown = 0, np.empty(len(ends))
    while first < len(ends):
        end = block_end(ends, first)
        words = look_up(cells, ends, first, end, layers.slots, layers.rows, unknown)
        read_block(layers, words, False, scores[first:end])
        for text in range(first, end):
            is_understood[text] = (
                has_text[text] and unknown[text] <= 0.5 and scores[text, FOREIGN] < 0
            )
        first = end
