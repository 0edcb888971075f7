"""The default classifier as far as answering goes. It does not import scikit-learn."""

import os
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from typing import Any, Self

import numpy as np

from arabsent.compiled import garbage_left_alone, in_threads
from arabsent.errors import ArabsentError
from arabsent.inputs import Texts, measured_texts
from arabsent.labels.encoding import (
    check_class_count,
    checked_ratings,
    label_array,
)
from arabsent.model.explaining import Weighted, explain
from arabsent.model.ready import ReadyScorer
from arabsent.model.scorer import Scorer, TextScorer, most_favoured
from arabsent.text.normalizing import (
    Tokens,
    chunks_of,
    code_points,
    has_text,
    map_tokens,
    tokenize_codes,
)
from arabsent.text.spans import RawTexts


class PlainClassifier:
    """An `ArabicClassifier` that can be restored and asked, but not fitted.

    Importing scikit-learn takes longer than all the rest of scoring a small file.
    """

    scorer_: TextScorer
    classes_: np.ndarray
    words_: list[str]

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
        a ready model gives it, and an empty text, wholly to `neutral`, `normal` or `other`.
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

    def choose(self, probabilities: np.ndarray) -> np.ndarray:
        """The place in `classes_` of the label that `predict` gives for each row of probabilities.

        Each probability is multiplied by its class's favour, which `class_weight` sets. The label
        is then the largest, or for ratings the median. With several labels a text, the answer is
        a matrix that says which of them now outweigh their absence.
        """
        favour = self._scorer().favour
        if self.several_labels_:
            return probabilities * favour > 1 - probabilities
        if self.ordered and (ratings := self.ratings_) is not None:
            order = ratings.argsort()
            below = (probabilities * favour)[:, order].cumsum(axis=1)
            return order[(below >= below[:, -1:] / 2).argmax(axis=1)]
        return most_favoured(probabilities, favour)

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
            codes = code_points(texts[part])
            tokens = tokenize_codes(*codes, scorer.characters)
            chosen = self.choose(scorer.probabilities(tokens)) if asked is None else asked[part]
            if chosen.ndim == 1:
                contrasts = self._contrasts()[chosen]
            else:  # Towards all of a text's labels, or against every label if it has none.
                has_any = chosen.any(axis=1, keepdims=True)
                contrasts = np.where(has_any, chosen, -1 / chosen.shape[1])
            return explain(scorer, RawTexts(*codes, scorer.characters), tokens, contrasts, top)

        parts = in_threads(explain_part, chunks_of(lengths), self.n_jobs)
        with garbage_left_alone():
            return list(chain.from_iterable(parts))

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
        count = len(self.classes_)
        contrasts = np.full((count, count), 0.0 if self.several_labels_ else -1 / (count - 1))
        contrasts.flat[:: count + 1] = 1
        return contrasts


def _joined(chunks: Iterable[np.ndarray]) -> np.ndarray:
    first, *others = chunks
    return np.concatenate([first, *others]) if others else first


def predict_proba_together(
    models: Sequence[Any], texts: Texts
) -> list[tuple[np.ndarray | None, np.ndarray]]:
    """For each model, its probabilities and whether it could judge each text.

    The default classifiers that normalise alike share one pass. Any other model gets None.
    """
    scorers = {
        n: model._scorer()
        for n, model in enumerate(models)
        if getattr(type(model), "predict_proba", None) is PlainClassifier.predict_proba
    }
    if not scorers:
        return [(None, has_text(texts))] * len(models)
    first = min(scorers)
    characters = scorers[first].characters
    sharing = {n: scorer for n, scorer in scorers.items() if characters.same_as(scorer.characters)}
    readers = {scorer.reader for scorer in sharing.values() if isinstance(scorer, ReadyScorer)}

    def score(tokens: Tokens) -> list[np.ndarray]:
        read = {reader: reader.read(tokens) for reader in readers}
        answers = [
            scorer.judge(read[scorer.reader])
            if isinstance(scorer, ReadyScorer)
            else (scorer.probabilities(tokens), tokens.has_text)
            for scorer in sharing.values()
        ]
        return [tokens.has_text, *chain.from_iterable(answers)]

    chunks = map_tokens(score, texts, characters, models[first].n_jobs)
    with_text, *results = map(_joined, zip(*chunks, strict=True))
    shared = dict(zip(sharing, zip(results[::2], results[1::2], strict=True), strict=True))
    return [shared.get(n, (None, with_text)) for n in range(len(models))]
