"""Sentiment from word lists and grammar rules, with no training."""

from itertools import chain
from typing import Any, Self

import numpy as np
from sklearn.base import ClassifierMixin
from sklearn.utils import check_consistent_length

from arabsent.compiled import garbage_left_alone
from arabsent.inputs import Texts, as_texts
from arabsent.labels.encoding import encode_labels, label_array
from arabsent.labels.matching import label_for
from arabsent.labels.spellings import CLASSES
from arabsent.lexicon.estimator import LexiconEstimator
from arabsent.lexicon.opinions import Analysis, Findings, totals

POLARITIES = CLASSES["sentiment"]
_SURE_SCORE = 4  # Two plain sentiment words.


class RuleBasedClassifier(ClassifierMixin, LexiconEstimator):
    """Judge texts, and each aspect that they mention, by word lists and grammar rules.

    It needs no fitting. Where it finds no opinion it abstains: `analyze` gives the label None
    and `predict` gives "neutral". `coverage` says how often it decides.

    Parameters
    ----------
    extra : path, dict or list, default=None
        Tables of your own to add: files, `{term: score}` dicts, or lists of rows. A table's
        columns show what it lists. Its rows override the shipped ones.
    replace : path, dict or list, default=None
        Tables of your own to use instead of the shipped tables of the same kind.
    dialects : str or list of str, default=None
        Use only the shipped terms common to all Arabic and those of these varieties: "msa",
        "levantine", "gulf", "egyptian", "iraqi", "maghrebi", "english", "french".

    Attributes
    ----------
    classes_ : ndarray
        "negative", "neutral" and "positive", or the labels given to `fit`.

    Examples
    --------
    >>> rules = RuleBasedClassifier()
    >>> analysis = rules.analyze(["ktir tayyeb l akel bas l delivery 2akhar"])[0]
    >>> {aspect: opinion.label for aspect, opinion in analysis.aspects.items()}
    {'product': 'positive', 'delivery': 'negative'}
    """

    # The classes, and the position among them of each polarity's.
    _labels: tuple[np.ndarray, list[int]] = (label_array(list(POLARITIES)), [0, 1, 2])

    @property
    def classes_(self) -> np.ndarray:
        """The labels that `predict` gives."""
        return self._labels[0]

    def fit(self, X: Texts, y: Any = None) -> Self:
        """Read the tables and, given labels, answer in those labels from now on.

        A polarity becomes the label that spells it, as `POS` does. If there is none, it becomes
        the commonest label of the texts that got that polarity. So the rules can be scored on star
        ratings, or on a corpus with no neutral class. The rules themselves learn nothing.
        """
        texts = as_texts(X)
        self.lexicon_ = self._read_lexicon()
        if y is None:
            self._labels = RuleBasedClassifier._labels
            return self
        classes, codes = encode_labels(y)
        check_consistent_length(texts, codes)
        names = [str(label) for label in classes]
        spelled = [label_for(polarity, names) for polarity in POLARITIES]
        signs = None if all(spelled) else np.sign(self._scores(texts))
        positions = []
        for sign, name in enumerate(spelled, -1):
            if name:
                positions.append(names.index(name))
            else:
                seen = codes[signs == sign]
                positions.append(int(np.bincount(seen if len(seen) else codes).argmax()))
        self._labels = (classes, positions)
        return self

    def analyze(self, X: Texts) -> list[Analysis]:
        """For each text: its `label`, `score` and matched `words`, and its `aspects`.

        `aspects` maps each aspect that the text mentions to a `label`, `score` and `words`.
        """
        batches = self.get_lexicon().map(lambda found: Findings.by_rules(found).analyses(), X)
        with garbage_left_alone():
            return list(chain.from_iterable(batches))

    def coverage(self, X: Texts) -> float:
        """The share of texts that the rules find positive or negative."""
        scores = self._scores(X)
        return np.count_nonzero(scores) / max(len(scores), 1)

    def predict(self, X: Texts) -> np.ndarray:
        """The label of each text."""
        return self.classes_[self.predict_proba(X).argmax(axis=1)]

    def predict_proba(self, X: Texts) -> np.ndarray:
        """A confidence that grows with the score. It ranks texts, but is not calibrated."""
        scores = self._scores(X)
        # Always above a half, so that the two other polarities cannot outvote it as one label.
        confidence = 0.55 + 0.44 * np.tanh(np.abs(scores) / _SURE_SCORE)
        classes, positions = self._labels
        probabilities = np.zeros((len(scores), len(classes)))
        for sign, position in enumerate(positions, -1):
            is_chosen = np.sign(scores) == sign
            probabilities[:, position] += np.where(is_chosen, confidence, (1 - confidence) / 2)
        return probabilities

    def export_state(self) -> dict[str, Any]:
        """What `arabsent.save` stores."""
        classes, positions = self._labels
        return super().export_state() | {"classes": classes.tolist(), "positions": positions}

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> Self:
        """Restore a classifier with the tables that it was saved with."""
        classifier = super().from_state(state)
        classes, positions = label_array(state["classes"]), state["positions"]
        if len(positions) != len(POLARITIES) or not set(positions) <= set(range(len(classes))):
            raise ValueError("the polarities do not fit the classes")
        classifier._labels = (classes, list(map(int, positions)))
        return classifier

    def _scores(self, X: Texts) -> np.ndarray:
        return np.concatenate(list(self.get_lexicon().map(totals, X)))
