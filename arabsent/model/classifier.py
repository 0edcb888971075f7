"""The default classifier: raw texts and any labels in."""

import os
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import chain
from numbers import Real
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from sklearn.base import ClassifierMixin
from sklearn.utils import check_random_state
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted

from arabsent.compiled import in_threads, thread_limit
from arabsent.errors import ArabsentError, Setting
from arabsent.inputs import Texts, as_texts, measured_texts
from arabsent.labels.encoding import (
    check_class_count,
    checked_ratings,
    checked_weights,
    encode_targets,
    label_array,
    ratings_of,
)
from arabsent.model.explaining import Weighted, explain, strongest, word_margins
from arabsent.model.ready import ReadyScorer, ready_state
from arabsent.model.scorer import Scorer, TextScorer
from arabsent.text.base import TextEstimator
from arabsent.text.normalizing import Tokens, chunks_of, has_text, map_tokens, tokenize
from arabsent.text.privacy import has_long_number

if TYPE_CHECKING:
    from arabsent.features.vectors import SubwordVectors
    from arabsent.model.knowledge import Knowledge

_KEPT_WORDS = 500  # For each class, so that `top_words` works on a loaded model.


def _joined(chunks: Iterable[np.ndarray]) -> np.ndarray:
    first, *others = chunks
    return np.concatenate([first, *others]) if others else first


class ArabicClassifier(ClassifierMixin, TextEstimator):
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

    def __init__(
        self,
        *,
        knowledge: bool | str | os.PathLike[str] = True,
        class_weight: str | Mapping[Any, float] | None = "balanced",
        ordered: bool | Sequence[Any] = False,
        C: float = 1.0,
        random_state: Any = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.knowledge = knowledge
        self.class_weight = class_weight
        self.ordered = ordered
        self.C = C
        self.random_state = random_state
        self.n_jobs = n_jobs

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
        with thread_limit(self.n_jobs):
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

    @property
    def several_labels_(self) -> bool:
        """Whether it was fitted on a list of labels for each text."""
        return getattr(self._scorer(), "several", False)

    @property
    def ratings_(self) -> np.ndarray | None:
        """The number that each of `classes_` stands for, if they are `ordered`."""
        self._scorer()
        return checked_ratings(self.classes_, self.ordered) if self.ordered else None

    def predict_proba(self, X: Texts) -> np.ndarray:
        """Each text's probabilities, in the order of `classes_`.

        They are calibrated, so a rare class may be the label without being the likeliest. For a
        text in a language that the model does not know, they are near a tie between all classes;
        a shipped model gives it, and an empty text, wholly to `neutral`, `normal` or `other`.
        With several labels a text, each has a probability of its own, and they need not add up.
        """
        scorer = self._scorer()
        return _joined(map_tokens(scorer.probabilities, X, scorer.characters, self.n_jobs))

    def predict(self, X: Texts) -> Any:
        """An array of each text's label. With several labels a text, a list of lists."""
        chosen = self._chosen(X)
        if self.several_labels_:
            return [self.classes_[has].tolist() for has in chosen]
        return self.classes_[chosen]

    @available_if(lambda self: bool(self.ordered))
    def predict_rating(self, X: Texts) -> np.ndarray:
        """Each text's expected rating, such as 4.3. Labels in a list count from 1."""
        return (self.predict_proba(X) * self.ratings_).sum(axis=1)

    def choose(self, probabilities: np.ndarray) -> np.ndarray:
        """The place in `classes_` of the label that `predict` gives for each row of probabilities.

        Each probability is multiplied by its class's favour, which `class_weight` sets. The label
        is then the largest, or for ratings the median. With several labels a text, the answer is
        a matrix that says which of them now outweigh their absence.
        """
        favoured = probabilities * self._scorer().favour
        if self.several_labels_:
            return favoured > 1 - probabilities
        if self.ordered and (ratings := self.ratings_) is not None:
            order = ratings.argsort()
            below = favoured[:, order].cumsum(axis=1)
            return order[(below >= below[:, -1:] / 2).argmax(axis=1)]
        return favoured.argmax(axis=1)

    def score(self, X: Texts, y: Iterable[Any], sample_weight: Any = None) -> float:
        """The share of texts whose label is right; with several labels, whose labels all are."""
        if not self.several_labels_:
            return super().score(X, y, sample_weight)
        right = [set(given) == set(due) for given, due in zip(self.predict(X), y, strict=True)]
        return float(np.average(right, weights=sample_weight))

    def explain(
        self, X: Texts, top: int | None = 5, towards: Iterable[Any] | None = None
    ) -> list[Weighted]:
        """For each text, the words that pushed hardest towards its label, as (word, push).

        A push is in log-odds against the other classes; a negative one speaks against the label.
        A pair's weight is shared between its two words. `top=None` gives every word, and
        `towards` names for each text a label to explain in place of its own.
        """
        scorer, (texts, lengths) = self._scorer(), measured_texts(X)
        asked = None if towards is None else self._places(towards, len(texts))

        def explain_part(part: slice) -> list[Weighted]:
            tokens = tokenize(texts[part], scorer.characters)
            chosen = self.choose(scorer.probabilities(tokens)) if asked is None else asked[part]
            if chosen.ndim == 1:
                contrasts = self._contrasts()[chosen]
            else:  # Towards all of a text's labels, or against every label if it has none.
                has_any = chosen.any(axis=1, keepdims=True)
                contrasts = np.where(has_any, chosen, -1 / chosen.shape[1])
            return explain(scorer, texts[part], tokens, contrasts, top)

        parts = in_threads(explain_part, chunks_of(lengths), self.n_jobs)
        return [words for part in parts for words in part]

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

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> Self:
        """Restore what `export_state` gave."""
        model = cls(**state["params"])
        if isinstance(model.class_weight, list):
            model.class_weight = dict(model.class_weight)
        model.classes_ = label_array(state["classes"])
        check_class_count(model.classes_)
        kind = ReadyScorer if "reader" in state else Scorer
        model.scorer_ = kind.from_state(state, len(model.classes_))
        if model.ordered:
            checked_ratings(model.classes_, model.ordered)
        model.words_ = " ".join(state["words"]).split()
        return model

    def _scorer(self) -> TextScorer:
        if not hasattr(self, "scorer_"):  # Asked first, because the full check is slow.
            check_is_fitted(self)
        return self.scorer_

    def _chosen(self, texts: Texts) -> np.ndarray:
        scorer = self._scorer()

        def choose(tokens: Tokens) -> np.ndarray:
            return self.choose(scorer.probabilities(tokens))

        return _joined(map_tokens(choose, texts, scorer.characters, self.n_jobs))

    def _places(self, labels: Iterable[Any], count: int) -> np.ndarray:
        places = {label: place for place, label in enumerate(self.classes_.tolist())}
        several = self.several_labels_
        rows = [
            [places.get(name, -1) for name in each] for each in (labels if several else zip(labels))
        ]
        if len(rows) != count or any(-1 in row for row in rows):
            raise ArabsentError(f"towards needs a label for each text, out of {list(places)}.")
        if several:
            return np.array([np.isin(range(len(places)), row) for row in rows]).reshape(
                -1, len(places)
            )
        return np.array(rows, dtype=int).ravel()

    def _contrasts(self) -> np.ndarray:
        """What makes the classes' scores into each one's log-odds against the others."""
        own = np.eye(len(self.classes_))
        return own if self.several_labels_ else own - (1 - own) / (len(own) - 1)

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
    """A shipped model, or its namesake in a folder that the recipe wrote."""
    return ArabicClassifier.from_state(ready_state(name, folder))


def predict_proba_together(
    models: Sequence[Any], texts: Texts
) -> list[tuple[np.ndarray | None, np.ndarray]]:
    """For each model, its probabilities and whether it could judge each text.

    The default classifiers that normalise alike share one pass. Any other model gets None.
    """
    scorers = {n: m._scorer() for n, m in enumerate(models) if type(m) is ArabicClassifier}
    if not scorers:
        return [(None, has_text(texts))] * len(models)
    first = min(scorers)
    characters = scorers[first].characters
    sharing = {n: scorer for n, scorer in scorers.items() if characters.same_as(scorer.characters)}

    def score(tokens: Tokens) -> list[np.ndarray]:
        read = cache(lambda reader: reader.read(tokens))
        answers = [
            scorer.judge(read(scorer.reader))
            if isinstance(scorer, ReadyScorer)
            else (scorer.probabilities(tokens), tokens.has_text)
            for scorer in sharing.values()
        ]
        return [tokens.has_text, *chain.from_iterable(answers)]

    chunks = map_tokens(score, texts, characters, models[first].n_jobs)
    with_text, *results = map(np.concatenate, zip(*chunks, strict=True))
    shared = dict(zip(sharing, zip(results[::2], results[1::2], strict=True), strict=True))
    return [shared.get(n, (None, with_text)) for n in range(len(models))]
