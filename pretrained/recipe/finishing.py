"""What a pooled model goes through before it ships: the bridge to Arabizi, and pruning."""

from collections import Counter

import numpy as np

from arabsent.features.key_index import MISSING, KeyIndex
from arabsent.features.term_table import TermTable, keys_of_words
from arabsent.text.normalizing import tokens_of
from pretrained.recipe import written
from pretrained.recipe.corpora import Corpora, training_form
from pretrained.recipe.pooling import PooledModel, negated_keys
from pretrained.recipe.spellings import Spellings, sample_spellings

_ROWS = {"sentiment": 620_000, "hate": 420_000, "dialect": 250_000, "foreign": 130_000}
_BRIDGED = ("sentiment", "hate")
_PULL = 0.5  # How far a spelling's row moves towards its Arabic words'.
_REAL_USE = 20  # One real occurrence of a spelling outweighs this many expected ones.
_SHARE_IN_ARABIZI = 0.1  # For pruning: how common Arabizi is beside Arabic script.
_LISTED_COUNT = 10  # A word of the lexicons counts as this many more occurrences.


def likely_spellings(corpora: Corpora, seed: int) -> Spellings:
    """For the words of the corpora and of the lexicons."""
    counts = Counter(word for text in corpora.unlabelled().text for word in text.split())
    listed = [*written.lexicon_terms("sentiment").text, *written.lexicon_terms("abusive").text]
    for word in sorted(set(" ".join(training_form(listed)).split())):
        counts[word] += _LISTED_COUNT * (not word.isascii())
    return sample_spellings(counts, seed)


def finished(task: str, model: PooledModel, spellings: Spellings) -> PooledModel:
    """The model as it ships."""
    return _pruned(_bridged(model, spellings) if task in _BRIDGED else model, _ROWS[task])


def _bridged(model: PooledModel, spellings: Spellings) -> PooledModel:
    """Transliteration, done ahead of time: a spelling borrows from the words that it spells."""
    table, latin, arabic = model.table, tokens_of(spellings.latin), tokens_of(spellings.arabic)
    pull = _PULL * spellings.expected / (spellings.expected + _REAL_USE * spellings.seen)
    index = KeyIndex(table.index.keys)
    word_rows = index.add(keys_of_words(latin))
    negated_rows = index.add(negated_keys(spellings.latin, table.negators))
    values = np.zeros((len(index), table.values.shape[1]), dtype=np.float32)
    values[: len(table.values)] = table.values
    frequency = np.pad(model.frequency, (0, len(index) - len(table.index)))

    rows = table.index.find(negated_keys(spellings.arabic, table.negators))
    negated = table.values[rows] * (rows != MISSING)[:, None]
    for rows, own, borrowed, share in (
        (word_rows, table.sums(latin).values, table.sums(arabic).values, _SHARE_IN_ARABIZI),
        (negated_rows, values[negated_rows], negated, _SHARE_IN_ARABIZI**2),
    ):
        values[rows] = own + pull[:, None] * (spellings.meaning @ borrowed - own)
        # Pruning adds one to every count, which a spelling that nobody has used must not get.
        frequency[rows] += spellings.expected * share - (frequency[rows] == 0)
    words = list(dict.fromkeys(model.words + spellings.latin))
    bridged = TermTable(index, values, table.negators)
    return PooledModel(bridged, model.bias, model.length_weight, words, frequency)


def _pruned(model: PooledModel, size: int) -> PooledModel:
    """Keep the rows that matter most. A dropped word falls back on its pieces."""
    table, words = model.table, tokens_of(model.words)
    word_rows = table.index.find(keys_of_words(words))
    is_word = np.zeros(len(table.index), dtype=bool)
    is_word[word_rows] = True
    pieces = TermTable(KeyIndex(table.index.keys[~is_word]), table.values[~is_word], table.negators)
    loss = table.values.copy()
    loss[word_rows] -= pieces.sums(words).values
    importance = (model.frequency + 1) * loss.var(axis=1)
    importance[is_word & (model.frequency >= 5)] = np.inf  # Each saves twenty look-ups.

    kept = np.zeros(len(importance), dtype=bool)
    kept[np.argsort(-importance, kind="stable")[:size]] = True
    return PooledModel(
        TermTable(KeyIndex(table.index.keys[kept]), table.values[kept], table.negators),
        model.bias,
        model.length_weight,
        [word for word, row in zip(model.words, word_rows, strict=True) if kept[row]],
        model.frequency[kept],
    )
