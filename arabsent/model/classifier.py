"""The default classifier: raw texts and any labels in."""

import os
from collections.abc import Iterable, Mapping
from numbers import Real
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from sklearn.base import ClassifierMixin
from sklearn.utils import check_random_state
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted

from arabsent.compiled import one_blas_thread, thread_limit
from arabsent.errors import ArabsentError, Setting
from arabsent.inputs import Texts, as_texts
from arabsent.labels.encoding import (
    check_class_count,
    checked_ratings,
    checked_weights,
    encode_targets,
    ratings_of,
)
from arabsent.model.explaining import Weighted, strongest, word_margins
from arabsent.model.plain import PlainClassifier
from arabsent.model.ready import ready_state
from arabsent.model.scorer import TextScorer
from arabsent.text.base import TextEstimator
from arabsent.text.normalizing import has_text
from arabsent.text.privacy import has_long_number

if TYPE_CHECKING:
    from arabsent.features.vectors import SubwordVectors
    from arabsent.model.knowledge import Knowledge

_KEPT_WORDS = 500  # For each class, so that `top_words` works on a loaded model.


class ArabicClassifier(PlainClassifier, ClassifierMixin, TextEstimator):
    """Classify raw Arabic or Arabizi texts, with any labels and no tuning.

    A logistic model over words, word pairs, negated words and character n-grams, which starts from
    pretrained word vectors and from what pooled public corpora teach. After fitting, all of that
    is one table of weights. A text gets the same answer alone or in any batch.

    For several labels a text, give `fit` a list of labels for each; `predict` then gives lists too.

    Parameters
    ----------
    knowledge : bool, "vectors" or path, default=True
        What to start from: all the shipped knowledge; only the word vectors, which saw no labels;
        nothing (False); or the knowledge in a folder that the recipe in `pretrained/` wrote.
    class_weight : "balanced", dict or None, default="balanced"
        "balanced" favours rare classes as far as suits macro-F1; None aims at accuracy; a dict
        gives each label's weight. The probabilities are calibrated to the true shares either way.
    ordered : bool or list, default=False
        Whether the labels are ratings: True if they are numbers, or else a list of them from the
        lowest to the highest. The label is then the one that misses by least, rather than the one
        that is most often right, and `predict_rating` gives the expected rating.
    C : float, default=1.0
        Larger values follow the training texts more closely.
    random_state : int, RandomState or None, default=0
        Draws the folds on which the probabilities are calibrated.
    n_jobs : int or None, default=None
        Threads; None uses every core. It never changes a result.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The labels, sorted.

    Examples
    --------
    >>> texts = ["الأكل طيب كتير", "خدمة ممتازة", "الأكل بارد وسيء", "تأخير وزفت"]
    >>> model = ArabicClassifier().fit(texts, ["good", "good", "bad", "bad"])
    >>> model.predict(["مطعم رائع"]).tolist()
    ['good']
    """

    def fit(self, X: Texts, y: Iterable[Any], sample_weight: Any = None) -> Self:
        """Learn from texts and their labels: one for each text, or a list for each."""
        texts, (classes, targets, several) = as_texts(X), encode_targets(y)
        return self._fit(texts, targets, classes, sample_weight, several)

    def fit_proba(
        self, X: Texts, probabilities: Any, classes: Any, sample_weight: Any = None
    ) -> Self:
        """Learn from another model's probabilities, with a column for each of `classes`."""
        return self._fit(as_texts(X), probabilities, np.asarray(classes), sample_weight)

    def _fit(
        self,
        texts: list[str],
        targets: Any,
        labels: np.ndarray,
        sample_weight: Any,
        several: bool = False,
    ) -> Self:
        from arabsent.model.fitting import Lessons, fit_scorer

        check_class_count(labels)
        targets = np.asarray(targets, dtype=np.float32)
        if targets.shape != (len(texts), len(labels)):
            raise ArabsentError(
                f"There are {len(texts):,} texts, but {len(targets):,} labels; each text needs "
                f"one, over {len(labels)} classes."
            )
        weights = checked_weights(sample_weight, len(texts))
        add_up = (targets >= 0).all() and np.allclose(targets.sum(axis=1), 1, atol=0.01)
        if not (several or add_up):
            raise ArabsentError("Each row of probabilities must add up to one.")
        if not (isinstance(self.C, Real) and 0 < float(self.C) < np.inf):
            raise ArabsentError(f"C must be a positive number, not {self.C!r}.")
        if several and self.ordered:
            wording = "A text with several labels has no one rating, so leave {setting} out."
            raise ArabsentError(wording, "settings_clash", setting=Setting("ordered"))
        used = np.flatnonzero(weights)
        with thread_limit(self.n_jobs):
            judged = has_text(texts)
        if not judged[used].any():
            raise ArabsentError("There is nothing to learn from: no text has a word and a weight.")

        order = np.argsort(labels, kind="stable")
        labels, targets = labels[order], np.ascontiguousarray(targets[used][:, order].T)
        # Numbers may be a scale though the user did not say so. The held-out folds tell.
        ratings = checked_ratings(labels, self.ordered) if self.ordered else ratings_of(labels)
        lessons = [texts[row] for row in used], targets, weights[used], self._favour(labels)
        with thread_limit(self.n_jobs), one_blas_thread():
            scorer, words = fit_scorer(
                Lessons(*lessons, several, None if several else ratings, bool(self.ordered)),
                *self._pretrained(),
                self.C,
                check_random_state(self.random_state).randint(2**31 - 1),
                self.n_jobs,
            )
            return self.adopt(scorer, labels, words)

    def adopt(self, scorer: TextScorer, classes: np.ndarray, words: list[str]) -> Self:
        """Become fitted with a ready scorer. `words` are the candidates for `top_words`."""
        self.scorer_, self.classes_ = scorer, classes
        words = [word for word in words if not (word.isdigit() or has_long_number(word))]
        kept = strongest(word_margins(scorer, words, self._contrasts()), _KEPT_WORDS)
        self.words_ = sorted(words[row] for row in np.unique(np.concatenate(kept)).tolist())
        return self

    @available_if(lambda self: bool(self.ordered))
    def predict_rating(self, X: Texts) -> np.ndarray:
        """Each text's expected rating, such as 4.3. Labels in a list count from 1."""
        return (self.predict_proba(X) * self.ratings_).sum(axis=1)

    def score(self, X: Texts, y: Iterable[Any], sample_weight: Any = None) -> float:
        """The share of texts whose label is right; with several labels, whose labels all are."""
        if not self.several_labels_:
            return super().score(X, y, sample_weight)
        right = [set(given) == set(due) for given, due in zip(self.predict(X), y, strict=True)]
        return float(np.average(right, weights=sample_weight))

    def top_words(self, n: int = 20) -> dict[Any, Weighted]:
        """Each class's strongest words (at most 500), as (normalised word, weight)."""
        margins = word_margins(self._scorer(), self.words_, self._contrasts())
        kept = strongest(margins, min(n, _KEPT_WORDS))
        return {
            label: [(self.words_[row], float(margin[row])) for row in rows]
            for label, margin, rows in zip(self.classes_.tolist(), margins, kept, strict=True)
        }

    def export_state(self) -> dict[str, Any]:
        """What `arabsent.save` stores."""
        scorer, params = self._scorer(), self.get_params()
        if isinstance(self.class_weight, Mapping):  # JSON would turn its keys into strings.
            params["class_weight"] = list(self.class_weight.items())
        if isinstance(self.random_state, np.random.RandomState):
            params["random_state"] = None
        if self.knowledge not in (True, False, "vectors"):  # A folder on someone else's machine.
            params["knowledge"] = True
        state = {"params": params, "classes": self.classes_.tolist(), "words": self.words_}
        return state | scorer.export_state()

    def _scorer(self) -> TextScorer:
        if not hasattr(self, "scorer_"):  # Asked first, because the full check is slow.
            check_is_fitted(self)
        return self.scorer_

    def _pretrained(self) -> tuple["SubwordVectors | None", "Knowledge | None"]:
        from arabsent.features.vectors import shipped_vectors
        from arabsent.model.knowledge import read_knowledge

        if self.knowledge in (False, "vectors"):
            return shipped_vectors() if self.knowledge else None, None
        folder = self.knowledge if isinstance(self.knowledge, str | os.PathLike) else None
        if self.knowledge != True and not os.path.isdir(folder or ""):  # noqa: E712, PTH112
            raise ArabsentError(
                f'knowledge must be True, False, "vectors" or a folder, not {self.knowledge!r}.'
            )
        knowledge = read_knowledge(folder)
        return knowledge.vectors, knowledge

    def _favour(self, classes: np.ndarray) -> np.ndarray | None:
        if self.class_weight is None:
            return np.ones(len(classes))
        if self.class_weight == "balanced":
            return None
        labels = classes.tolist()
        if isinstance(self.class_weight, Mapping) and set(self.class_weight) & set(labels):
            favour = np.array([self.class_weight.get(label, 1) for label in labels], dtype=float)
            if (favour > 0).all():
                return favour
        raise ArabsentError(
            f'class_weight must be "balanced", None, or positive weights for labels in {labels}.'
        )


def ready_model(name: str, folder: str | os.PathLike[str] | None = None) -> ArabicClassifier:
    """A ready model, or its namesake in a folder that the recipe wrote."""
    return ArabicClassifier.from_state(ready_state(name, folder))
