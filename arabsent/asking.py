"""Loading any model and asking it about texts. Every command gets its answers here.

So this module alone decides which label a model gives, and which rows it could judge.
"""

import os
from collections.abc import Mapping, Sequence
from itertools import compress
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np

from arabsent import tables
from arabsent.classifiers.deciding import category_columns, choose, last_step, without_thresholds
from arabsent.errors import ArabsentError, Notice
from arabsent.inputs import with_categories
from arabsent.labels.several import joined
from arabsent.model.explaining import Weighted
from arabsent.model.plain import PlainClassifier, predict_proba_together
from arabsent.pipelines.persistence import load, load_plain
from arabsent.text.normalizing import has_text

if TYPE_CHECKING:  # Arrow would add to the wait for one text, which needs no table.
    from arabsent.tables.table import Column, Table


class Answers(NamedTuple):
    """What a classifier said of some rows.

    Attributes
    ----------
    classes : list
    chosen : array of int
        The position of each row's label among the classes. With several labels a text, a matrix of
        bool that says which classes each row has.
    probabilities : array of shape (n_rows, n_classes), or None if the classifier gives none
    judged : array of bool
        The rows that it could judge. What it said of the others means nothing.
    ratings : array of float, or None
        The number that each class stands for, if the model's classes are ordered.
    is_firm : bool
        Whether the labels follow a threshold that the user chose.
    """

    classes: list[Any]
    chosen: np.ndarray
    probabilities: np.ndarray | None
    judged: np.ndarray
    ratings: np.ndarray | None = None
    is_firm: bool = False

    @classmethod
    def of(
        cls,
        classifier: Any,
        rows: Any,
        judged: np.ndarray | None = None,
        probabilities: np.ndarray | None = None,
    ) -> Self:
        """Ask a fitted classifier about texts or features, unless its probabilities are at hand."""
        if hasattr(classifier, "predict_proba"):
            if probabilities is None:
                probabilities = classifier.predict_proba(rows)
            probabilities = np.asarray(probabilities, dtype=float)
            classes = np.asarray(getattr(classifier, "classes_", range(probabilities.shape[1])))
            chosen = choose(classifier, rows, probabilities)
        else:
            classes, chosen = np.unique(np.ravel(classifier.predict(rows)), return_inverse=True)
        judged = np.ones(len(chosen), dtype=bool) if judged is None else judged
        last = last_step(classifier)
        ratings, is_firm = getattr(last, "ratings_", None), getattr(last, "is_firm", False)
        return cls(classes.tolist(), chosen, probabilities, judged, ratings, is_firm)

    @classmethod
    def joined(cls, parts: Sequence["Answers"]) -> Self:
        """Several batches or folds, one after another. A fold may lack a rare class."""
        classes = sorted({name for part in parts for name in part.classes})
        moves = [np.equal.outer(part.classes, classes) for part in parts]
        pairs = list(zip(parts, moves, strict=True))
        chosen = np.concatenate(
            [p.chosen @ move if p.several else move.argmax(axis=1)[p.chosen] for p, move in pairs]
        )
        shares = np.vstack([part.shares @ move for part, move in pairs])
        graded = all(part.probabilities is not None for part in parts)
        rated = {
            name: rating
            for part in parts
            if part.ratings is not None
            for name, rating in zip(part.classes, part.ratings, strict=True)
        }
        ratings = (
            np.array([rated[name] for name in classes]) if len(rated) == len(classes) else None
        )
        judged = np.hstack([part.judged for part in parts])
        return cls(classes, chosen, shares if graded else None, judged, ratings, parts[0].is_firm)

    @property
    def several(self) -> bool:
        """Whether a row has any number of labels."""
        return self.chosen.ndim == 2

    @property
    def labels(self) -> np.ndarray:
        """Each row's label, or None where it could not be judged. Several are joined by commas."""
        names, chosen = self.classes, self.chosen
        if self.several:
            sets, chosen = np.unique(chosen, axis=0, return_inverse=True)
            names = [joined(compress(names, has)) for has in sets]
        return np.array([*names, None], dtype=object)[np.where(self.judged, chosen.ravel(), -1)]

    @property
    def counts(self) -> np.ndarray:
        """How many of the judged rows got each class."""
        chosen = self.chosen[self.judged]
        return chosen.sum(axis=0) if self.several else np.bincount(chosen, None, len(self.classes))

    @property
    def shares(self) -> np.ndarray:
        """The probabilities. Without any, the label has the whole share."""
        votes = self.probabilities is None
        return np.eye(len(self.classes))[self.chosen] if votes else np.asarray(self.probabilities)

    @property
    def confidence(self) -> np.ndarray:
        """The probability of each row's label to four decimals, or NaN where there is none.

        For several labels, it is the probability that just those are right.
        """
        if self.probabilities is None:
            return np.full(len(self.chosen), np.nan)
        if self.several:
            own = np.where(self.chosen, self.probabilities, 1 - self.probabilities).prod(axis=1)
        else:
            own = self.probabilities[np.arange(len(self.chosen)), self.chosen]
        return self.shown(own)

    def shown(self, figures: np.ndarray) -> np.ndarray:
        """A figure for each row to four decimals, or NaN where the row could not be judged."""
        return np.where(self.judged, figures.round(4), np.nan)

    def take(self, rows: np.ndarray) -> "Answers":
        """The answers for the rows that these numbers, or this mask, pick."""
        probabilities = None if self.probabilities is None else self.probabilities[rows]
        return self._replace(
            chosen=self.chosen[rows], probabilities=probabilities, judged=self.judged[rows]
        )

    def regrouped(self, names: Mapping[str, str]) -> "Answers":
        """The answers under new names for the classes. A class without one is set aside.

        Where classes share a name, their probabilities add up and the likeliest name wins, unless
        the model's own rule chose a label over a likelier class.
        """
        classes = sorted(set(names.values()))
        moves = np.array([[names.get(str(old)) == new for new in classes] for old in self.classes])
        if self.several:
            shares = np.array([self.shares[:, members].max(axis=1) for members in moves.T]).T
            return Answers(classes, self.chosen @ moves, shares, self.judged)
        shares = self.shares @ moves + np.finfo(float).tiny  # All of a row's may be set aside.
        shares /= shares.sum(axis=1, keepdims=True)
        overruled = self.is_firm | (self.chosen != self.shares.argmax(axis=1))
        stands = moves[self.chosen].any(axis=1) & (overruled | (len(classes) == len(names)))
        chosen = np.where(stands, moves.argmax(axis=1)[self.chosen], shares.argmax(axis=1))
        ratings = None if self.ratings is None else self.ratings @ moves / moves.sum(axis=0)
        probabilities = None if self.probabilities is None else shares
        return Answers(classes, chosen, probabilities, self.judged, ratings, self.is_firm)


class LoadedModel:
    """A fitted classifier of texts, which any number of threads may ask at once.

    `model` is a ready model's name, a saved one's path, or the classifier itself. Messages call
    it by `name`, or else as it was given. With `plain`, a default classifier is loaded without
    scikit-learn, for a caller that will only ask it. Such a classifier `is_quick`, however loaded.
    """

    def __init__(self, model: Any, name: str | None = None, *, plain: bool = False) -> None:
        is_path = isinstance(model, str | os.PathLike)
        self.name = name or (os.fspath(model) if is_path else type(model).__name__)
        estimator = (load_plain if plain else load)(model) if is_path else model
        # Out of its Pipeline, a default classifier can share the normalising with other models.
        steps = getattr(estimator, "steps", ())
        self._last_step = steps[-1][1] if steps else estimator
        self.estimator = estimator if len(steps) > 1 else self._last_step
        self.category_columns = category_columns(estimator)
        self.gives_probabilities = hasattr(estimator, "predict_proba")
        self.several_labels = getattr(last_step(estimator), "several_labels_", False)
        self.is_ordered = getattr(last_step(estimator), "ratings_", None) is not None
        self.is_quick = isinstance(without_thresholds(self.estimator), PlainClassifier)
        self.explains = hasattr(self._last_step, "explain")
        if not (self.gives_probabilities or hasattr(estimator, "predict")):
            raise ArabsentError(f"{self.name} is not a classifier.")

    @property
    def classes(self) -> list[str]:
        """Its classes, as a file would spell them."""
        if not hasattr(self.estimator, "classes_"):
            raise ArabsentError(f"{self.name} is not a trained classifier.")
        return [str(name) for name in self.estimator.classes_]

    def ask(self, texts: list[str], table: "Table | None" = None) -> Answers:
        """Its answers. `table` holds the rows' other columns, which some models read."""
        return ask_all([self], texts, table)[0]

    def has_text(self, texts: list[str]) -> np.ndarray:
        """Which texts hold a word or an emoji. A model's own tables spare working any out."""
        own = without_thresholds(self.estimator).scorer_.characters if self.is_quick else None
        return has_text(texts, own)

    def explain(
        self, texts: list[str], top: int = 5, labels: list[Any] | None = None
    ) -> list[Weighted]:
        """The words that pushed each text's label, and how far; none if the model cannot say.

        Given the `labels` that it answered with, it need not score the texts again.
        """
        if not texts or not self.explains:
            return [[] for _ in texts]
        if self.estimator is not self._last_step:
            texts = self.estimator[:-1].transform(texts)
        return self._last_step.explain(texts, top, None if self.several_labels else labels)

    def _rows(self, texts: list[str], table: "Table | None") -> Any:
        if not self.category_columns:
            return texts
        needs = f'The model "{self.name}" reads {", ".join(self.category_columns)} beside the text'
        if table is None:
            raise ArabsentError(f"{needs}, so give it a file with those columns.")
        names = [tables.named_column(table, name, Notice(needs)) for name in self.category_columns]
        return with_categories(texts, list(map(table.texts, names)))


def ask_all(
    models: Sequence[LoadedModel], texts: "Column", table: "Table | None" = None
) -> list[Answers]:
    """Each model's answers, with the work that they have in common done once.

    If every model `is_quick`, the texts may be an Arrow array.
    """
    inputs = [model._rows(texts, table) for model in models]
    if not len(texts):  # Most of scikit-learn's classifiers refuse an empty batch.
        return [Answers([], np.zeros(0, int), None, np.zeros(0, bool)) for _ in models]
    shared = predict_proba_together([without_thresholds(m.estimator) for m in models], texts)
    return [
        Answers.of(model.estimator, rows, judged, probabilities)
        for model, rows, (probabilities, judged) in zip(models, inputs, shared, strict=True)
    ]
