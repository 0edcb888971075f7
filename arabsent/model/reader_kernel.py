"""The compiled loops of the ready models' reader, which takes one text at a time.

A word's row holds its meaning, and a gate: how much of the memory of other words it lets pass, and
how much it replaces with that meaning. Half of that memory runs forwards and half backwards, so a
negator reaches the praise that follows it, and "but" can silence what came before. A word's
features are its row as its memories change it. The text keeps their strongest values and their sum.

Saved models rely on these sums, and `pretrained/recipe/network.py` learns them.
"""

from typing import NamedTuple

import numpy as np

from arabsent.compiled import helper, kernel
from arabsent.features.key_index import MISSING
from arabsent.features.ngram_kernel import character_keys, word_keys
from arabsent.features.term_kernel import (
    LONGEST_PIECE,
    ROOM,
    SHORTEST_PIECE,
    close_up,
    find_rows,
    letters_in,
)
from arabsent.model.products import LANES, add_product

ROW = LANES  # Bytes, so a word costs one cache line: its meaning, and then its gate.
MEMORY = ROW // 2
AHEAD = MEMORY // 2  # The part of the memory that runs forwards.
FEATURES = HIDDEN = OUTPUTS = LANES
FOREIGN = 0  # This output is the log-odds of a language that the reader does not know.
POOLED = 2 * FEATURES
LONGEST_LEARNT = 96  # Words. Past this, the sum is a mean and stops growing.

_ZERO, _HALF, _ONE = np.float32(0), np.float32(0.5), np.float32(1)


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
    """Space for the longest text, which afterwards holds what each layer made of the last one."""

    keys: np.ndarray
    places: np.ndarray  # Where each word starts, each key's row, and where its pieces end.
    words: np.ndarray  # (word, ROW)
    kept: np.ndarray  # (word, MEMORY): the share of the memory that each lets pass.
    memories: np.ndarray  # (word, MEMORY)
    features: np.ndarray  # (word, FEATURES)
    pooled: np.ndarray
    hidden: np.ndarray


@kernel
def _room_for(ends: np.ndarray) -> Room:
    cells = 0
    for text in range(len(ends)):
        cells = max(cells, ends[text] - (ends[text - 1] if text else -1))
    words = cells // 2 + 1
    return Room(
        np.empty(ROOM * cells + 1, np.uint64),
        np.empty((3, ROOM * cells + 1), np.int64),
        np.empty((words, ROW), np.float32),
        np.empty((words, MEMORY), np.float32),
        np.empty((words, MEMORY), np.float32),
        np.empty((words, FEATURES), np.float32),
        np.empty(POOLED, np.float32),
        np.empty(HIDDEN, np.float32),
    )


@helper
def _look_up(layers: Layers, room: Room, cells: np.ndarray, count: int) -> bool:
    """Fill in each word's row, or else its pieces' sum. Says whether most letters were known."""
    keys, starts, found, words = room.keys, room.places[0], room.places[1], room.words
    table, step = layers.rows, layers.step
    find_rows(layers.slots, table, keys, found, 0, count)
    size, piece_ends = count, room.places[2]
    for word in range(count):
        if found[word] == MISSING:
            start, stop = starts[word], starts[word + 1] - 1
            size = character_keys(cells, start, stop, SHORTEST_PIECE, LONGEST_PIECE, keys, size)
            piece_ends[word] = size
    find_rows(layers.slots, table, keys, found, count, size)
    letters, unknown, pieces = 0, 0, count
    for word in range(count):
        first, end, length = word, word + 1, letters_in(cells, starts, word)
        if found[word] == MISSING:
            first, end, pieces = pieces, close_up(found, pieces, piece_ends[word]), piece_ends[word]
        letters, unknown, row = letters + length, unknown + length * (end == first), words[word]
        for place in range(ROW):
            row[place] = 0
        for term in range(first, end):
            stored = table[found[term]]
            for place in range(ROW):
                row[place] += stored[place] * step
    return 2 * unknown <= letters


@helper
def _remember(room: Room, count: int, gate_bias: np.ndarray) -> None:
    """Work out the memory that reaches each word from either side."""
    words, kept, memories = room.words, room.kept, room.memories
    for word in range(count):
        row, share = words[word], kept[word]
        for place in range(MEMORY):
            gate = row[MEMORY + place] + gate_bias[place]
            share[place] = _HALF + _HALF * gate / np.sqrt(_ONE + gate * gate)
    for place in range(AHEAD):
        memories[0, place] = memories[max(count - 1, 0), AHEAD + place] = 0
    for word in range(count - 1):
        last = count - 1 - word
        _pass_on(memories[word + 1, :AHEAD], memories[word], words[word], kept[word])
        _pass_on(
            memories[last - 1, AHEAD:],
            memories[last, AHEAD:],
            words[last, AHEAD:],
            kept[last, AHEAD:],
        )


@helper
def _pass_on(after: np.ndarray, before: np.ndarray, meaning: np.ndarray, kept: np.ndarray) -> None:
    for place in range(AHEAD):
        after[place] = meaning[place] + (before[place] - meaning[place]) * kept[place]


@helper
def _layer(result: np.ndarray, inputs: np.ndarray, matrix: np.ndarray) -> None:
    bias = matrix[len(inputs)]
    for place in range(LANES):
        result[place] = bias[place]
    add_product(result, inputs, matrix)


@helper
def _sum_scale(count: int) -> np.float32:
    return np.float32(np.sqrt(min(count, LONGEST_LEARNT) + 1) / (count + 1))


@helper
def _read(layers: Layers, room: Room, cells: np.ndarray, start: int, end: int) -> tuple[int, bool]:
    """Run a text up to the hidden layer. Gives its number of words, and whether it is readable."""
    count = word_keys(cells, start, end, room.keys, room.places[0])
    is_readable = _look_up(layers, room, cells, count)
    _remember(room, count, layers.gate_bias)
    words, features, pooled, hidden = room.words, room.features, room.pooled, room.hidden
    for word in range(count):
        _layer(features[word], room.memories[word], layers.local)
    for place in range(POOLED):
        pooled[place] = 0
    scale = _sum_scale(count)
    for word in range(count):
        own, row = features[word], words[word]
        for place in range(FEATURES):
            value = own[place] + row[place]
            own[place] = value = value if value > _ZERO else _ZERO
            pooled[place] = value if value > pooled[place] else pooled[place]
            pooled[FEATURES + place] += value * scale
    _layer(hidden, pooled, layers.hidden)
    for place in range(HIDDEN):
        hidden[place] = hidden[place] if hidden[place] > _ZERO else _ZERO
    return count, is_readable


@kernel
def read_texts(
    layers: Layers,
    cells: np.ndarray,
    ends: np.ndarray,
    scores: np.ndarray,
    known: np.ndarray,
) -> None:
    """Each text's scores, and whether it is in a script and a language that the reader knows."""
    room = _room_for(ends)
    for text in range(len(ends)):
        _, is_readable = _read(layers, room, cells, ends[text - 1] + 1 if text else 0, ends[text])
        _layer(scores[text], room.hidden, layers.output)
        known[text] = is_readable and scores[text, FOREIGN] < 0


@helper
def _add_shares(scores: np.ndarray, members: np.ndarray, whole: float, shares: np.ndarray) -> None:
    """A merged class is explained by its likeliest members: a threat by the threat's score."""
    top, total = -np.inf, 0.0
    for output in range(OUTPUTS):
        top = max(top, scores[output]) if members[output] else top
    for output in range(OUTPUTS):
        if members[output]:
            total += members[output] * np.exp(scores[output] - top)
    for output in range(OUTPUTS):
        if members[output]:
            shares[output] += whole * members[output] * np.exp(scores[output] - top) / total


@kernel
def trace_words(
    layers: Layers,
    cells: np.ndarray,
    ends: np.ndarray,
    merging: np.ndarray,
    contrasts: np.ndarray,
    backwards: tuple[np.ndarray, ...],
    pushes: np.ndarray,
) -> None:
    """Share each text's contrast of the classes of `merging` (output, class) among its words.

    With the gates and the active units held as they are, a score is a sum of parts: one for what
    each word means, and one for what it said to the others. `backwards` holds the output,
    hidden and local matrices, transposed and padded to whole lanes.
    """
    room = _room_for(ends)
    scores, by_score = np.empty(OUTPUTS, np.float32), np.empty(OUTPUTS, np.float32)
    by_hidden, by_pooled = np.empty(HIDDEN, np.float32), np.empty(POOLED, np.float32)
    by_feature, by_memory = np.empty(FEATURES, np.float32), np.empty(MEMORY, np.float32)
    by_input = np.empty((len(room.words), LANES), np.float32)
    first = 0
    for text in range(len(ends)):
        count, _ = _read(layers, room, cells, ends[text - 1] + 1 if text else 0, ends[text])
        scale = _sum_scale(count)
        _layer(scores, room.hidden, layers.output)
        by_score[:] = by_hidden[:] = by_pooled[:] = by_memory[:] = by_input[:count] = 0
        for column in range(merging.shape[1]):
            _add_shares(scores, merging[:, column], contrasts[text, column], by_score)
        add_product(by_hidden, by_score, backwards[0])
        for place in range(HIDDEN):
            by_hidden[place] *= room.hidden[place] > 0
        add_product(by_pooled, by_hidden, backwards[1])
        for word in range(count):
            push = _ZERO
            for place in range(FEATURES):
                value = room.features[word, place]
                strongest = by_pooled[place] * (value == room.pooled[place])
                by_feature[place] = (value > 0) * (by_pooled[FEATURES + place] * scale + strongest)
                push += by_feature[place] * room.words[word, place]
            add_product(by_input[word], by_feature, backwards[2])
            pushes[first + word] = push
        # What a word said is heard by those that the memory reaches after it.
        for turn in range(count):
            for word, low in ((count - 1 - turn, 0), (turn, AHEAD)):
                push = _ZERO
                for place in range(low, low + AHEAD):
                    kept = room.kept[word, place]
                    push += by_memory[place] * (1 - kept) * room.words[word, place]
                    by_memory[place] = by_memory[place] * kept + by_input[word, place]
                pushes[first + word] += push
        first += count
