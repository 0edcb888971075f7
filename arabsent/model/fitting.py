"""How the default classifier learns: from texts and targets to a `Scorer`.

The constants were chosen on the training rows of corpora that the knowledge had not seen.
"""

import math
from itertools import compress
from typing import NamedTuple

import numpy as np

from arabsent.compiled import side_by_side
from arabsent.features.key_index import KeyIndex
from arabsent.features.term_table import TermTable, keys_of_words
from arabsent.features.terms import Terms, count_terms, text_frequency
from arabsent.features.vectors import SubwordVectors
from arabsent.limits import MAX_LEARNT_LETTERS
from arabsent.model.additive import AdditiveFit, AdditiveModel, TableFeatures
from arabsent.model.calibration import balanced_favour, balanced_odds, calibrate
from arabsent.model.folding import Apart, Folding, IndexedWords, Source, Weights, as_stored
from arabsent.model.knowledge import Knowledge
from arabsent.model.opinions import Opinions, trends
from arabsent.model.scorer import Scorer
from arabsent.model.solver import Link
from arabsent.splitting import inner_folds
from arabsent.text.duplicates import duplicate_groups
from arabsent.text.normalizing import FEATURISER_VERSION, Tokens, map_tokens, tables_for, tokens_of
from arabsent.text.stop_words import negators

_LOSS_WEIGHT_ALONE = 1.0
_LOSS_WEIGHT_WITH_SCORES = 0.3
_VECTOR_SCALE = 2.0  # At 300 texts. The more there are, the more their own words can say.
_SCORE_SCALE = 0.6
_BALANCING_POWER = 0.75
_RATING_POWER = 0.2  # A plain median shuns rare ratings; this costs next to nothing in error.
_FEW_TEXTS = 500  # Below this, a pair or a piece that occurs once is still worth a weight.
_FOLDS = 4
# Enough to blend and calibrate on, so a large fit needs fewer folds.
_HELD_OUT_TEXTS, _HELD_OUT_A_CLASS = 3500, 100
_MOST_FOREIGN = 0.1  # If more of the training texts look foreign, that language is the user's.
_NEVER_FOREIGN = -30.0
_MOST_FOLDED_CLASSES = 20  # With more, the one table would outgrow those that it is made of.


class Lessons(NamedTuple):
    """What there is to learn from."""

    texts: list[str]
    targets: np.ndarray  # (class, text)
    weights: np.ndarray  # Of each text.
    favour: np.ndarray | None  # Each class's weight, or None to suit macro-F1.
    several: bool = False  # Whether a text has any number of labels.
    ratings: np.ndarray | None = None  # The number that each class stands for, if they are numbers.
    ordered: bool = False  # Whether the label is to be the median rating.


class Fitted(NamedTuple):
    """A scorer, and the words that several distinct training texts hold."""

    scorer: Scorer
    words: list[str]


def shipped_negators() -> KeyIndex:
    """The keys of the negators in `lexicons/`."""
    return KeyIndex(keys_of_words(tokens_of(sorted(negators()))))


def fit_scorer(
    lessons: Lessons,
    vectors: SubwordVectors | None,
    knowledge: Knowledge | None,
    strength: float,
    seed: int,
    n_jobs: int | None,
) -> Fitted:
    """Fit, then blend and calibrate on held-out folds."""
    texts, targets, link = lessons.texts, lessons.targets, Link(lessons.several)
    # What it starts from was learnt on tokens, and these must be cut in the same way.
    basis = knowledge.vectors if knowledge else vectors
    characters = tables_for(basis.characters.featuriser if basis else FEATURISER_VERSION)
    chunks = list(
        map_tokens(lambda tokens: tokens.shortened(MAX_LEARNT_LETTERS), texts, characters, n_jobs)
    )
    negator_keys = knowledge.scores.negators if knowledge else shipped_negators()
    terms, sources, groups = side_by_side(
        lambda: count_terms(chunks, negator_keys, min_count=1 if len(texts) < _FEW_TEXTS else 2),
        lambda: _sources(chunks, vectors, knowledge),
        lambda: duplicate_groups(texts),
        n_jobs=n_jobs if len(chunks) > 1 else 1,
    )
    chunks.clear()  # They take four bytes a letter.

    # For counting and for dealing folds, having none of several labels is one more class.
    shares = np.vstack([targets, targets.sum(axis=0) == 0]) if link.several else targets
    held_out = _held_out_folds(groups, shares, seed)
    in_fold = np.vstack([np.ones(len(texts), dtype=bool), ~held_out])
    shares = shares * lessons.weights / lessons.weights.mean()
    sizes = np.maximum(shares[: len(targets)].sum(axis=1), 0.5)
    text_weights, expected_shift = _text_weights(lessons, sizes)
    text_weights *= strength * (_LOSS_WEIGHT_WITH_SCORES if knowledge else _LOSS_WEIGHT_ALONE)
    log_lengths = np.log1p(terms.lengths)[:, None]
    iterations = int(np.clip(1.5 * len(texts) ** 0.3, 12, 30))
    fit = AdditiveFit(
        terms, sources, log_lengths, targets, in_fold * text_weights, shares,
        iterations=iterations, link=link,
    )  # fmt: skip

    opinions = Opinions(fit, shares, in_fold, trends(lessons.ratings))
    scores, expected = opinions.held_out(held_out)
    rows = np.nonzero(held_out)[1]
    strengths, shift = calibrate(
        scores, expected, targets[:, rows], lessons.weights[rows], expected_shift, link
    )
    model, favour = opinions.blend(strengths), lessons.favour
    if favour is None and lessons.ordered:
        favour = sizes**-_RATING_POWER
    elif favour is None:
        blended = np.tensordot(strengths.astype(np.float32), scores, 1) + shift[:, None]
        held = link.probabilities(blended)
        favour = balanced_odds(held) if link.several else balanced_favour(held, sizes)

    knows_foreign, foreign_bias = _foreign_test(knowledge, sources, log_lengths[:, 0])
    scorer = Scorer(
        characters,
        _table(model, terms, vectors, knowledge, knows_foreign, n_jobs),
        np.r_[model.bias + shift, foreign_bias[0]],
        np.r_[model.extra_weights[0], foreign_bias[1]],
        favour,
        link.several,
    )
    uses = text_frequency(terms.counts[np.unique(groups, return_index=True)[1]])
    return Fitted(scorer, list(compress(terms.words, uses > 1)))


def _text_weights(lessons: Lessons, sizes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each text's weight in the loss, and the shift of the scores that undoes the classes' part."""
    if lessons.several:  # Two classes' scores move apart twice as fast as one label's moves.
        return 2.0 * lessons.weights, np.zeros(len(sizes))
    favour = sizes**-_BALANCING_POWER if lessons.favour is None else lessons.favour
    favour = favour / np.average(favour @ lessons.targets, weights=lessons.weights)
    # The more classes there are, the further a text's own must rise above the rest.
    reach = np.sqrt(len(sizes) / 2)
    return reach * lessons.weights * (favour @ lessons.targets), -np.log(favour)


def _table(
    model: AdditiveModel,
    terms: Terms,
    vectors: SubwordVectors | None,
    knowledge: Knowledge | None,
    knows_foreign: bool,
    n_jobs: int | None,
) -> Weights:
    """The model's weights, with one more column for the knowledge's test for other languages."""

    def widened(values: np.ndarray) -> np.ndarray:
        return np.pad(np.ascontiguousarray(values, dtype=np.float32), ((0, 0), (0, 1)))

    own = TermTable(model.table.index, widened(model.table.values), terms.negators)
    if vectors is None:
        return as_stored(own)
    sources = [Source(vectors, widened(model.source_weights[0]))]
    if knowledge:
        sources.append(Source(knowledge.scores, widened(model.source_weights[1])))
        sources[-1].weights[-1, -1] = knows_foreign
    if len(model.bias) > _MOST_FOLDED_CLASSES:
        return Apart(as_stored(own), sources)
    known = knowledge.words if knowledge else IndexedWords(vectors.words, vectors.table.index)
    folding = Folding(Apart(own, sources), [IndexedWords.of(terms.words), known], n_jobs)
    return folding.after_fit(len(terms.lengths))


def _sources(
    chunks: list[Tokens], vectors: SubwordVectors | None, knowledge: Knowledge | None
) -> list[TableFeatures]:
    sources = []
    if vectors:
        features = np.vstack([vectors.table.sums(chunk).scaled() for chunk in chunks])
        scale = _VECTOR_SCALE * float(np.clip(len(features) / 300, 1, 20)) ** -0.17
        sources.append(TableFeatures(vectors.table, features, scale))
    if knowledge:
        features = np.vstack([knowledge.held_out_scores(chunk) for chunk in chunks])
        scale = np.r_[np.full(features.shape[1] - 1, _SCORE_SCALE), 0]
        sources.append(TableFeatures(knowledge.scores, features, scale.astype(np.float32)))
    return sources


def _foreign_test(
    knowledge: Knowledge | None, sources: list[TableFeatures], log_lengths: np.ndarray
) -> tuple[bool, tuple[float, float]]:
    """The knowledge's test for other languages, unless the training texts themselves fail it."""
    if knowledge:
        bias, length_weight = knowledge.foreign_bias
        looks_foreign = sources[-1].features[:, -1] + bias + length_weight * log_lengths > 0
        if looks_foreign.mean() <= _MOST_FOREIGN:
            return True, knowledge.foreign_bias
    return False, (_NEVER_FOREIGN, 0.0)


def _held_out_folds(groups: np.ndarray, targets: np.ndarray, seed: int) -> np.ndarray:
    """(fold, text): which texts each fold leaves out."""
    enough = _FOLDS * max(_HELD_OUT_TEXTS, _HELD_OUT_A_CLASS * len(targets))
    splits = inner_folds(groups, targets.argmax(axis=0), _FOLDS, seed, 2 * enough)
    splits = splits[: math.ceil(enough / len(groups))]
    held_out = np.zeros((max(len(splits), 1), len(groups)), dtype=bool)
    for fold, (_, tested) in enumerate(splits):
        held_out[fold, tested] = True
    return held_out
