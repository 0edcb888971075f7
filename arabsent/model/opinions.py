"""What each part of a fit says of a text, so that the held-out folds can weigh the parts.

Words decide among 77 intents, vectors among a dozen topics, and the pooled scores for sentiment. No
one set of constants suits them all. Every part is a sum over terms, so their blend is one too.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from arabsent.model.additive import AdditiveFit, AdditiveModel
from arabsent.model.term_prior import log_counts

_BAYES_SMOOTHING = 0.3
# These bring naive Bayes' scores to about the size of the regression's.
_BAYES_TERM_SCALE, _BAYES_PIECE_SCALE = 0.3, 0.03
_CENTROID_SHRINKAGE = 2.0
_CENTROID_PRIOR_TEXTS = 2


class PartWeights(NamedTuple):
    """Weights for some rows of the `terms`, the `pieces` or the `dense` features."""

    block: str
    rows: slice
    weights: np.ndarray
    is_fitted: bool  # Whether the regression made it. The others count only as far as they help.


class Opinions:
    """The parts of each fold's regression, and two simpler models that need fewer texts.

    Those are naive Bayes on the terms, and the nearest class mean among the dense features.
    `shares` is (class, text), and `trends` are matrices that draw the classes' scores together.
    """

    def __init__(
        self, fit: AdditiveFit, shares: np.ndarray, in_fold: np.ndarray, trends: list[np.ndarray]
    ) -> None:
        self._fit, self._shares, self._in_fold, self._trends = fit, shares, in_fold, trends
        self._classes = len(fit.scores)

    def held_out(self, held_out: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """(opinion, class, text) for the texts that each fold left out, and the expected blend."""
        prior, by_fold = self._fit.prior, []
        for fold, left_out in enumerate(held_out, 1):
            terms = prior.scaled[left_out]
            pieces = terms[:, : prior.word_count] @ prior.terms.pieces
            blocks = {"terms": terms, "pieces": pieces, "dense": self._fit.dense[left_out]}
            said = [
                ((blocks[block][:, rows] @ weights).T, is_fitted)
                for block, rows, weights, is_fitted in self._of(fold)
            ]
            scores, expected = (np.array(each, np.float32) for each in zip(*said, strict=True))
            total = np.tensordot(expected, scores, 1)
            by_fold.append(np.array([*scores, *(trend @ total for trend in self._trends)]))
        return np.concatenate(by_fold, axis=2), np.r_[expected, np.zeros(len(self._trends))]

    def blend(self, strengths: np.ndarray) -> AdditiveModel:
        """The model of all the texts, with each opinion at its strength."""
        prior, first_trend = self._fit.prior, len(strengths) - len(self._trends)
        heights = prior.variance.shape[1], prior.piece_variance.shape[1], self._fit.dense.shape[1]
        terms, pieces, dense = (np.zeros((n, self._classes), np.float32) for n in heights)
        blocks = {"terms": terms, "pieces": pieces, "dense": dense}
        for (block, rows, weights, is_fitted), strength in zip(
            self._of(0), strengths[:first_trend].tolist(), strict=True
        ):
            blocks[block][rows] += strength * weights
            if is_fitted and self._trends:
                blocks[block][rows] += weights @ np.tensordot(
                    strengths[first_trend:], self._trends, 1
                )
        return self._fit.assembled(terms, pieces, dense)

    def _of(self, fold: int) -> Iterator[PartWeights]:
        fit, whole = self._fit, slice(None)
        words, contexts = slice(fit.prior.word_count), slice(fit.prior.word_count, None)
        terms, pieces, dense = fit.weights(fold)
        yield PartWeights("terms", words, terms[words], True)
        yield PartWeights("terms", contexts, terms[contexts], True)
        yield PartWeights("pieces", whole, pieces, True)
        for rows in (slice(*ends) for ends in pairwise([0, *fit.source_ends, None])):
            yield PartWeights("dense", rows, dense[rows], True)

        del terms, pieces  # With many classes, they are large.
        term_counts, piece_counts = fit.prior.class_counts[fold]
        terms = self._bayes(term_counts, _BAYES_TERM_SCALE)
        yield PartWeights("terms", words, terms[words], False)
        yield PartWeights("terms", contexts, terms[contexts], False)
        yield PartWeights("pieces", whole, self._bayes(piece_counts, _BAYES_PIECE_SCALE), False)
        if fit.source_ends:
            yield PartWeights("dense", whole, self._nearest_mean(fold), False)

    def _bayes(self, counts: np.ndarray, scale: float) -> np.ndarray:
        logs = (scale * log_counts(counts, _BAYES_SMOOTHING)).T.toarray(order="C")
        logs -= logs.mean(axis=1, keepdims=True)
        return logs[:, : self._classes]

    def _nearest_mean(self, fold: int) -> np.ndarray:
        """Linear discriminant analysis, shrunk. The last dense feature is a constant."""
        fit, rows = self._fit, self._in_fold[fold]
        features = fit.dense[rows, : fit.source_ends[-1]]
        centre, shares = features.mean(axis=0), self._shares[:, rows]
        features -= centre
        sizes = shares.sum(axis=1, keepdims=True)
        means = shares.astype(np.float32) @ features / (sizes + _CENTROID_PRIOR_TEXTS)
        spread = (features.T @ features).astype(np.float64) / len(features)
        spread += (_CENTROID_SHRINKAGE * spread.diagonal().mean() + 1e-9) * np.eye(len(spread))
        directions = np.linalg.solve(spread, means.T)
        weights = np.zeros((fit.dense.shape[1], len(shares)), dtype=np.float32)
        weights[: len(directions)] = directions
        weights[-1] = -((centre + means / 2) * directions.T).sum(axis=1) / fit.dense[0, -1]
        return weights[:, : self._classes]


def trends(ratings: np.ndarray | None) -> list[np.ndarray]:
    """For classes on a scale: the projections of their scores on a line, and on a parabola."""
    if ratings is None or len(ratings) < 3:
        return []
    ranks = ratings.argsort().argsort()
    shapes = np.linalg.qr(np.vander(ranks - ranks.mean(), 3, increasing=True))[0].T
    return [np.outer(shape, shape).astype(np.float32) for shape in shapes[1:]]
