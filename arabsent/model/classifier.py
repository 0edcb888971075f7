"""The default classifier: raw texts and any labels in."""

import os
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from numbers import Real
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from sklearn.base import ClassifierMixin
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted

from arabsent.errors import ArabsentError
from arabsent.inputs import Texts, as_texts
from arabsent.labels.encoding import check_class_count, checked_weights, encode_labels, label_array
from arabsent.model.explaining import Weighted, explain, strongest_words
from arabsent.model.scorer import Scorer, TextScorer
from arabsent.text.base import TextEstimator
from arabsent.text.normalizing import CHUNK_TEXTS, Tokens, has_text, map_tokens

if TYPE_CHECKING:
    from arabsent.features.vectors import SubwordVectors
    from arabsent.model.knowledge import Knowledge

_KEPT_WORDS = 500  # For each class, so that `top_words` works on a loaded model.


class ArabicClassifier(ClassifierMixin, TextEstimator):
    """Classify raw Arabic or Arabizi texts, with any labels and no tuning.

    A logistic model over words, word pairs, negated words and character n-grams, which starts from
    pretrained word vectors and from what pooled public corpora teach. After fitting, all of that
    is one table of weights. A text gets the same answer alone or in any batch.

    Parameters
    ----------
    knowledge : bool, "vectors" or path, default=True
        What to start from: all the shipped knowledge; only the word vectors, which saw no labels;
        nothing (False); or the knowledge in a folder that the recipe in `pretrained/` wrote.
    class_weight : "balanced", dict or None, default="balanced"
        "balanced" favours rare classes as far as suits macro-F1; None aims at accuracy; a dict
        gives each label's weight. The probabilities are calibrated to the true shares either way.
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

    def __init__(
        self,
        *,
        knowledge: bool | str | os.PathLike[str] = True,
        class_weight: str | Mapping[Any, float] | None = "balanced",
        C: float = 1.0,
        random_state: Any = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.knowledge = knowledge
        self.class_weight = class_weight
        self.C = C
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: Texts, y: Iterable[Any], sample_weight: Any = None) -> Self:
        """Learn from texts and their labels."""
        texts = as_texts(X)
        classes, codes = encode_labels(y)
        return self.fit_proba(
            texts, codes[:, None] == np.arange(len(classes)), classes, sample_weight
        )

    def fit_proba(
        self, X: Texts, probabilities: Any, classes: Any, sample_weight: Any = None
    ) -> Self:
        """Learn from another model's probabilities, with a column for each of `classes`."""
        from arabsent.model.fitting import fit_scorer

        texts, labels = as_texts(X), np.asarray(classes)
        check_class_count(labels)
        targets = np.asarray(probabilities, dtype=np.float32)
        if targets.shape != (len(texts), len(labels)):
            raise ArabsentError(
                f"There are {len(texts):,} texts, but {len(targets):,} labels; each text needs "
                f"one, over {len(labels)} classes."
            )
        weights = checked_weights(sample_weight, len(texts))
        if not ((targets >= 0).all() and np.allclose(targets.sum(axis=1), 1, atol=0.01)):
            raise ArabsentError("Each row of probabilities must add up to one.")
        if not (isinstance(self.C, Real) and 0 < float(self.C) < np.inf):
            raise ArabsentError(f"C must be a positive number, not {self.C!r}.")
        used = np.flatnonzero(weights)
        if not has_text(texts)[used].any():
            raise ArabsentError("There is nothing to learn from: no text has a word and a weight.")

        order = np.argsort(labels, kind="stable")
        labels, targets = labels[order], np.ascontiguousarray(targets[used][:, order].T)
        scorer, words, frequency = fit_scorer(
            [texts[row] for row in used],
            targets,
            weights[used],
            self._favour(labels, targets @ weights[used]),
            *self._pretrained(),
            self.C,
            check_random_state(self.random_state).randint(2**31 - 1),
            self.n_jobs,
        )
        # A word that one text holds may be a name or a secret, so it is never written out.
        shared = [word for word, count in zip(words, frequency, strict=True) if count > 1]
        return self.adopt(scorer, labels, shared)

    def adopt(self, scorer: TextScorer, classes: np.ndarray, words: list[str]) -> Self:
        """Become fitted with a ready scorer. `words` are the candidates for `top_words`."""
        self.scorer_, self.classes_ = scorer, classes
        words = [word for word in words if sum(map(str.isdigit, word)) < min(5, len(word))]
        strongest = chain.from_iterable(strongest_words(scorer, words, _KEPT_WORDS))
        self.words_ = sorted({word for word, _ in strongest})
        return self

    def predict_proba(self, X: Texts) -> np.ndarray:
        """Each text's probabilities, in the order of `classes_`.

        They are calibrated, so a rare class may be the label without being the likeliest. For a
        text in a language that the model does not know, they are near a tie between all classes.
        """
        scorer = self._scorer()
        return np.vstack(list(map_tokens(scorer.probabilities, X, scorer.characters, self.n_jobs)))

    def predict(self, X: Texts) -> np.ndarray:
        """Each text's label."""
        scorer = self._scorer()

        def choose(tokens: Tokens) -> np.ndarray:
            return self.choose(scorer.probabilities(tokens))

        chosen = np.concatenate(list(map_tokens(choose, X, scorer.characters, self.n_jobs)))
        return self.classes_[chosen]

    def choose(self, probabilities: np.ndarray) -> np.ndarray:
        """The place in `classes_` of the label that `predict` gives for each row of probabilities.

        It is the largest once each is multiplied by its class's favour, which `class_weight` sets.
        """
        return (probabilities * self._scorer().favour).argmax(axis=1)

    def explain(
        self, X: Texts, top: int | None = 5, towards: Iterable[Any] | None = None
    ) -> list[Weighted]:
        """For each text, the words that pushed hardest towards its label, as (word, push).

        A push is in log-odds against the other classes; a negative one speaks against the label.
        A pair's weight is shared between its two words. `top=None` gives every word, and
        `towards` names for each text a label to explain in place of its own.
        """
        scorer, texts = self._scorer(), as_texts(X)
        labels = self.predict(texts) if towards is None else list(towards)
        places = {label: place for place, label in enumerate(self.classes_.tolist())}
        if len(labels) != len(texts) or not set(labels) <= places.keys():
            raise ArabsentError(f"towards needs, for each text, one of {list(places)}.")
        classes = np.array([places[label] for label in labels], dtype=int)
        parts = (slice(start, start + CHUNK_TEXTS) for start in range(0, len(texts), CHUNK_TEXTS))
        return [
            words for part in parts for words in explain(scorer, texts[part], classes[part], top)
        ]

    def top_words(self, n: int = 20) -> dict[Any, Weighted]:
        """Each class's strongest words (at most 500), as (normalised word, weight)."""
        strongest = strongest_words(self._scorer(), self.words_, min(n, _KEPT_WORDS))
        return dict(zip(self.classes_.tolist(), strongest, strict=True))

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

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> Self:
        """Restore what `export_state` gave."""
        model = cls(**state["params"])
        if isinstance(model.class_weight, list):
            model.class_weight = dict(model.class_weight)
        model.classes_ = label_array(state["classes"])
        check_class_count(model.classes_)
        model.scorer_ = Scorer.from_state(state, len(model.classes_))
        model.words_ = " ".join(state["words"]).split()
        return model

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

    def _favour(self, classes: np.ndarray, sizes: np.ndarray) -> np.ndarray:
        if self.class_weight is None:
            return np.ones(len(classes))
        if self.class_weight == "balanced":
            return balanced_favour(sizes)
        labels = classes.tolist()
        if isinstance(self.class_weight, Mapping) and set(self.class_weight) & set(labels):
            favour = np.array([self.class_weight.get(label, 1) for label in labels], dtype=float)
            if (favour > 0).all():
                return favour
        raise ArabsentError(
            f'class_weight must be "balanced", None, or positive weights for labels in {labels}.'
        )


def balanced_favour(sizes: np.ndarray) -> np.ndarray:
    """Fully inverse weights would suit recall. Macro-F1 is best about half way there."""
    return np.maximum(sizes.astype(np.float64), 0.5) ** -0.5


def predict_proba_together(
    models: Sequence[Any], texts: Texts
) -> tuple[list[np.ndarray | None], np.ndarray]:
    """The probabilities of the default classifiers that normalise alike, from one pass.

    Any other model gets None. Last comes whether each text has anything to judge.
    """
    scorers = {n: m._scorer() for n, m in enumerate(models) if type(m) is ArabicClassifier}
    if not scorers:
        return [None] * len(models), has_text(texts)
    first = min(scorers)
    characters = scorers[first].characters
    sharing = {n: scorer for n, scorer in scorers.items() if characters.same_as(scorer.characters)}

    def score(tokens: Tokens) -> list[np.ndarray]:
        return [tokens.has_text, *(scorer.probabilities(tokens) for scorer in sharing.values())]

    chunks = map_tokens(score, texts, characters, models[first].n_jobs)
    judged, *results = map(np.concatenate, zip(*chunks, strict=True))
    shared = dict(zip(sharing, results, strict=True))
    return [shared.get(n) for n in range(len(models))], judged
