"""The transliterator's ranking weights, learnt on words that the rules and vocabulary never saw."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import optimize, sparse, special

from arabsent.text.arabizi.alphabet import as_rows, numbered
from arabsent.text.arabizi.candidates import CLUE_KINDS, EVIDENCE, find_candidates
from arabsent.text.arabizi.ranking import CLUE_UNIT, CLUED_HABIT, affinities
from arabsent.text.arabizi.spelling import SpellingRules
from arabsent.text.arabizi.vocabulary import Vocabulary
from pretrained.recipe.arabizi.rules import Pair

FOLDS = 5
CLUE_PENALTY = 15.0
# The pairs list each word once. In running text, common words are as common as they were counted.
RUNNING_TEXT_BONUS = 0.25 * (np.array([*EVIDENCE, "spelling", "affinity"]) == "frequency")

Learner = Callable[[list[Pair]], tuple[SpellingRules, Vocabulary]]


def learn_ranking(pairs: list[Pair], learn: Learner) -> dict[str, Any]:
    """The stored form of `Ranking`. `learn` builds the other tables from some of the pairs."""
    folds = []
    for fold in range(FOLDS):
        rules, vocabulary = learn([pair for row, pair in enumerate(pairs) if row % FOLDS != fold])
        folds.append(_examples(pairs[fold::FOLDS], rules, vocabulary))
    evidence, clues, is_used, is_right = map(np.concatenate, zip(*folds, strict=True))

    scale = 3 * evidence[is_used].std(axis=0)
    dense = sparse.csr_array(
        ((evidence - evidence[is_used].mean(axis=0)) / scale).reshape(-1, len(scale))
    )
    clues = clues.reshape(dense.shape[0], -1)
    rows, columns = np.nonzero(clues)
    clued = sparse.csr_array(
        (np.ones(len(rows)), (rows, clues[rows, columns])), shape=(len(clues), CLUE_KINDS)
    )
    penalties = np.repeat([0.003, CLUE_PENALTY], [len(scale), CLUE_KINDS])
    alone = _fit(dense, penalties[: len(scale)], is_used, is_right)
    both = _fit(sparse.hstack([dense, clued], format="csr"), penalties, is_used, is_right)
    return {
        "weights": (alone / scale + RUNNING_TEXT_BONUS).astype(np.float32),
        "clued_weights": (both[: len(scale)] / scale).astype(np.float32),
        "clues": np.round(both[len(scale) :] / CLUE_UNIT).clip(-127, 127).astype(np.int8),
    }


def _examples(pairs: list[Pair], rules: SpellingRules, vocabulary: Vocabulary) -> list[np.ndarray]:
    """The readings of the words whose right one is among them."""
    found = find_candidates(as_rows([pair.latin for pair in pairs]), rules, vocabulary)
    leanings = affinities(found, vocabulary)[..., CLUED_HABIT]
    evidence = np.dstack([found.evidence, found.spelling[..., CLUED_HABIT], leanings])
    is_right = (found.letters == numbered([pair.arabic for pair in pairs])[:, None]).all(axis=2)
    columns = evidence.astype(float), found.clues, found.letters[..., 0] > 0, is_right
    return [column[is_right.any(axis=1)] for column in columns]


def _fit(
    features: sparse.csr_array, penalties: np.ndarray, is_used: np.ndarray, is_right: np.ndarray
) -> np.ndarray:
    """Weights that make the right reading likely among each word's readings."""

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores = np.where(is_used, (features @ weights).reshape(is_used.shape), -np.inf)
        log_chances = special.log_softmax(scores, axis=1)
        slope = features.T @ (np.exp(log_chances) - is_right).ravel() + penalties * weights
        return penalties @ weights**2 / 2 - log_chances[is_right].sum(), slope

    start = np.zeros(features.shape[1])
    return optimize.minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 120}).x
