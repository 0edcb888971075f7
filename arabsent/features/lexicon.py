"""Counts of sentiment and abusive words, as features."""

from typing import Any, Self

import numpy as np
from sklearn.base import TransformerMixin

from arabsent.inputs import Texts, as_texts
from arabsent.labels.encoding import check_labelled
from arabsent.lexicon.entries import ABUSE_KINDS
from arabsent.lexicon.estimator import LexiconEstimator
from arabsent.lexicon.grammar import sentences
from arabsent.lexicon.matching import TermMatch
from arabsent.lexicon.sources import OwnTables
from arabsent.word_lists import Dialects

COLUMNS = (
    "positive", "negative", "praise", "blame", "positive_emoji", "negative_emoji",
    "negators", "intensifiers", "contrasts", *ABUSE_KINDS, "maybe_abusive",
)  # fmt: skip
_AT = {name: column for column, name in enumerate(COLUMNS)}


class LexiconVectorizer(TransformerMixin, LexiconEstimator):
    """Count what the word lists find in each text. Join it to n-grams for a hybrid model.

    It takes raw or normalised texts and needs no fitting. No value is negative. The columns:

    - `positive`, `negative`: sentiment words and idioms, as listed.
    - `praise`, `blame`: their summed force once the grammar rules have acted.
    - `positive_emoji`, `negative_emoji`, `negators`, `intensifiers`, `contrasts`.
    - `insult`, `obscene`, `curse`, `threat`, `slur`: abusive terms by kind.
    - `maybe_abusive`: words that are insults only in some uses, such as كلب.

    Parameters
    ----------
    extra : path, dict or list, default=None
        Tables of your own to add: files, `{term: score}` dicts, or lists of rows.
    replace : path, dict or list, default=None
        Tables of your own to use instead of the shipped tables of the same kind.
    dialects : str or list of str, default=None
        Use only the shipped terms common to all Arabic and those of these varieties.
    sublinear : bool, default=True
        Give log(1 + count), which keeps long texts on the scale of TF-IDF.

    Examples
    --------
    >>> vectorizer = LexiconVectorizer(sublinear=False)
    >>> counts = vectorizer.transform(["الأكل مش طيب"])[0]
    >>> vectorizer.get_feature_names_out()[counts > 0].tolist()
    ['positive', 'blame', 'negators']
    """

    def __init__(
        self,
        extra: OwnTables = None,
        replace: OwnTables = None,
        dialects: Dialects = None,
        sublinear: bool = True,
    ) -> None:
        super().__init__(extra, replace, dialects)
        self.sublinear = sublinear

    def fit(self, X: Texts, y: Any = None) -> Self:
        """Read the tables. Nothing is learnt from the texts."""
        as_texts(X)
        check_labelled(y)
        self.lexicon_ = self._read_lexicon()
        return self

    def fit_transform(self, X: Texts, y: Any = None) -> np.ndarray:
        """Read the tables and count, going through `X` once, so that it may be a generator."""
        return self.fit([], y).transform(X)

    def transform(self, X: Texts) -> np.ndarray:
        """A dense row of counts for each text."""
        rows = map(_count, self.get_lexicon().scan(X))
        counts = np.fromiter(rows, dtype=(np.float32, len(COLUMNS)))
        return np.log1p(counts) if self.sublinear else counts

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        """The names of the columns."""
        return np.array(COLUMNS, dtype=object)

    def export_state(self) -> dict[str, Any]:
        """What `arabsent.save` stores."""
        state = super().export_state()
        state["params"]["sublinear"] = bool(self.sublinear)
        return state


def _count(matches: list[TermMatch]) -> list[float]:
    counts = [0.0] * len(COLUMNS)
    for match in matches:
        entry = match.entry
        if entry.score:
            name = "positive" if entry.score > 0 else "negative"
            counts[_AT[f"{name}_emoji" if entry.is_emoji else name]] += 1
        if entry.abuse:
            counts[_AT[entry.abuse if entry.abuse_score < -1 else "maybe_abusive"]] += 1
        if entry.reach or match.negated:
            counts[_AT["negators"]] += 1
        elif entry.factor > 1:
            counts[_AT["intensifiers"]] += 1
        elif entry.role == "contrast":
            counts[_AT["contrasts"]] += 1
    for sentence in sentences(matches):
        for clause in sentence:
            for judgement in clause.judgements:
                counts[_AT["praise" if judgement.score > 0 else "blame"]] += abs(judgement.score)
    return counts
