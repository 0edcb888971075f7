"""How the default classifier learns: from texts and targets to a `Scorer`.

The constants were chosen on the suite's training rows, each corpus left out of the knowledge.
"""

from typing import NamedTuple

import numpy as np

from arabsent.features.key_index import KeyIndex
from arabsent.features.term_table import TermTable, add_tables
from arabsent.features.terms import count_terms, keys_of_words, text_frequency
from arabsent.features.vectors import SubwordVectors
from arabsent.model.additive import AdditiveFit, TableFeatures
from arabsent.model.calibration import calibrate
from arabsent.model.knowledge import Knowledge
from arabsent.model.scorer import Scorer
from arabsent.splitting import inner_folds
from arabsent.text.normalizing import FEATURISER_VERSION, Tokens, map_tokens, tables_for, tokens_of
from arabsent.text.stop_words import negators

_LOSS_WEIGHT_ALONE = 1.0
_LOSS_WEIGHT_WITH_SCORES = 0.3
_VECTOR_SCALE = 1.2
_SCORE_SCALE = 1.0
_FEW_TEXTS = 500  # Below this, a pair or a piece that occurs once is still worth a weight.
_MANY_TEXTS = 6000  # From here on, one held-out fold is enough to calibrate on.
_MOST_FOREIGN = 0.1  # If more of the training texts look foreign, that language is the user's.
_NEVER_FOREIGN = -30.0
_WEIGHT_STEP = 1 / 128  # Finer weights change no accuracy, and pack worse.


class Fitted(NamedTuple):
    """A scorer, and the words that it met in training."""

    scorer: Scorer
    words: list[str]
    frequency: np.ndarray  # In how many texts each word occurs.


def shipped_negators() -> KeyIndex:
    """The keys of the negators in `lexicons/`."""
    return KeyIndex(keys_of_words(tokens_of(sorted(negators()))))


def fit_scorer(
    texts: list[str],
    targets: np.ndarray,
    row_weights: np.ndarray,
    favour: np.ndarray,
    vectors: SubwordVectors | None,
    knowledge: Knowledge | None,
    strength: float,
    seed: int,
    n_jobs: int | None,
) -> Fitted:
    """Fit, calibrate on held-out folds, and fold everything into one table.

    `targets` is (class, text). `favour` weighs the classes, in training and in choosing a label.
    """
    # What it starts from was learnt on tokens, and these must be cut in the same way.
    basis = knowledge.vectors if knowledge else vectors
    characters = tables_for(basis.characters.featuriser if basis else FEATURISER_VERSION)
    chunks = list(map_tokens(lambda tokens: tokens, texts, characters, n_jobs))
    negator_keys = knowledge.scores.negators if knowledge else shipped_negators()
    terms = count_terms(chunks, negator_keys, min_count=1 if len(texts) < _FEW_TEXTS else 2)
    sources = _sources(chunks, vectors, knowledge)

    held_out = _held_out_folds(texts, targets, seed)
    favour = favour / np.average(favour @ targets, weights=row_weights)
    weights = np.vstack([np.ones(len(texts)), ~held_out]) * row_weights * (favour @ targets)
    weights *= strength * (_LOSS_WEIGHT_WITH_SCORES if knowledge else _LOSS_WEIGHT_ALONE)
    log_lengths = np.log1p(terms.lengths)[:, None]
    iterations = int(np.clip(2 * np.log(len(texts)), 14, 24))
    fit = AdditiveFit(terms, sources, log_lengths, targets, weights, iterations=iterations)
    model = fit.model(0)

    fold, row = np.nonzero(held_out)
    slope, shift = calibrate(
        fit.scores[:, fold + 1, row], targets[:, row], row_weights[row], -np.log(favour)
    )
    known_words = knowledge.words if knowledge else vectors.words if vectors else []
    foreign, foreign_bias = _foreign_column(knowledge, sources, log_lengths[:, 0])
    # One more column, for the foreign score, which only the knowledge's table fills.
    tables = [table.times(slope * np.eye(len(targets), len(targets) + 1)) for table in model.tables]
    if foreign is not None:
        tables[-1].values[:, -1] = foreign
    table = add_tables(tables, tokens_of(terms.words + known_words), n_jobs)
    scorer = Scorer(
        characters,
        as_stored(table),
        np.r_[slope * model.bias + shift, foreign_bias[0]],
        np.r_[slope * model.extra_weights[0], foreign_bias[1]],
        favour,
    )
    return Fitted(scorer, terms.words, text_frequency(terms.counts)[: len(terms.words)])


def as_stored(table: TermTable) -> TermTable:
    """Round to the precision of the model file, so that saving changes no prediction."""
    values = (np.rint(table.values / _WEIGHT_STEP) * _WEIGHT_STEP).clip(-1e4, 1e4)
    # By key, because the order of first appearance would spell out the training texts.
    order = np.argsort(table.index.keys)
    keys = KeyIndex(table.index.keys[order])
    return TermTable(keys, values[order].astype(np.float16), table.negators)


def _sources(
    chunks: list[Tokens], vectors: SubwordVectors | None, knowledge: Knowledge | None
) -> list[TableFeatures]:
    sources = []
    if vectors:
        features = np.vstack([vectors.table.sums(chunk).scaled() for chunk in chunks])
        sources.append(TableFeatures(vectors.table, features, _VECTOR_SCALE))
    if knowledge:
        features = np.vstack([knowledge.held_out_scores(chunk) for chunk in chunks])
        scale = np.r_[np.full(features.shape[1] - 1, _SCORE_SCALE), 0]
        sources.append(TableFeatures(knowledge.scores, features, scale.astype(np.float32)))
    return sources


def _foreign_column(
    knowledge: Knowledge | None, sources: list[TableFeatures], log_lengths: np.ndarray
) -> tuple[np.ndarray | None, tuple[float, float]]:
    """The knowledge's test for other languages, unless the training texts themselves fail it."""
    if knowledge:
        bias, length_weight = knowledge.foreign_bias
        looks_foreign = sources[-1].features[:, -1] + bias + length_weight * log_lengths > 0
        if looks_foreign.mean() <= _MOST_FOREIGN:
            return knowledge.scores.values[:, -1], knowledge.foreign_bias
    return None, (_NEVER_FOREIGN, 0.0)


def _held_out_folds(texts: list[str], targets: np.ndarray, seed: int) -> np.ndarray:
    """(fold, text): which texts each fold leaves out."""
    splits = inner_folds(texts, targets.argmax(axis=0), 4, seed)
    held_out = np.zeros((len(splits), len(texts)), dtype=bool)
    for fold, (_, tested) in enumerate(splits):
        held_out[fold, tested] = True
    return held_out if len(texts) < _MANY_TEXTS else held_out[:1]
