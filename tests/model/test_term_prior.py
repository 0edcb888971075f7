"""The compiled products give what the matrices that they stand for do."""

import numpy as np
import pytest
from scipy import sparse

from arabsent import ArabicClassifier
from arabsent.features.terms import count_terms
from arabsent.model.fitting import shipped_negators
from arabsent.model.term_prior import TermPrior
from arabsent.text.normalizing import normalize, tokens_of


@pytest.mark.parametrize("classes", [2, 4, 5, 16, 19])
def test_the_kernel_is_the_product_of_the_weighted_features(example_rows, classes):
    terms = count_terms([tokens_of(normalize(example_rows[0]))], shipped_negators())
    rng, texts = np.random.default_rng(0), len(terms.lengths)
    prior = TermPrior(terms, rng.random((classes, texts)), rng.random((3, texts)) < 0.7)
    duals = rng.standard_normal((classes, 3, texts), dtype=np.float32)
    pieces = prior.scaled[:, : prior.word_count] @ terms.pieces
    features = sparse.hstack([prior.scaled, pieces]).toarray()
    for fold in range(3):
        weights = (
            duals[:, fold] @ features * np.r_[prior.variance[fold], prior.piece_variance[fold]]
        )
        assert np.allclose(np.vstack(prior.weights(duals, fold)).T, weights, atol=1e-3)
        assert np.allclose(prior(duals)[:, fold], weights @ features.T, atol=1e-2)


def test_threads_change_no_answer_of_a_fit_that_is_large_enough_for_them(example_rows):
    rng, words = np.random.default_rng(0), " ".join(example_rows[0]).split()
    texts = [" ".join(each) for each in rng.choice(words, (2500, 30))]
    labels = rng.integers(3, size=len(texts))
    models = (ArabicClassifier(knowledge="vectors", n_jobs=n).fit(texts, labels) for n in (1, 3))
    alone, shared = (model.predict_proba(texts[:200]) for model in models)
    assert (alone == shared).all()
