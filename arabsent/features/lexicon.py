"""Counts of sentiment and abusive words, as features."""

from typing import Any, Self

import numpy as np
from sklearn.base import TransformerMixin

from arabsent.inputs import Texts, as_texts
from arabsent.labels.encoding import check_labelled
from arabsent.lexicon.entries import ABUSE_KINDS
from arabsent.lexicon.estimator import LexiconEstimator
from arabsent.lexicon.matching import Found
from arabsent.lexicon.records import CONTRAST
from arabsent.lexicon.sources import OwnTables
from arabsent.word_lists import Dialects

COLUMNS = (
    "positive", "negative", "praise", "blame", "positive_emoji", "negative_emoji",
    "negators", "intensifiers", "contrasts", *ABUSE_KINDS, "maybe_abusive",
)  # fmt: skip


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
        counts = np.vstack(list(self.get_lexicon().map(_count, X)))
        return np.log1p(counts) if self.sublinear else counts

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        """The names of the columns."""
        return np.array(COLUMNS, dtype=object)

    def export_state(self) -> dict[str, Any]:
        """What `arabsent.save` stores."""
        state = super().export_state()
        state["params"]["sublinear"] = bool(self.sublinear)
        return state


def _count(found: Found) -> np.ndarray:
    fields = ("text", "score", "force", "is_emoji", "abuse", "abuse_score", "factor")
    texts, score, force, is_emoji, abuse, abuse_score, factor = (
        found.matches[name].copy() for name in fields
    )
    negates = (found.matches["reach"] > 0) | found.matches["negated"]
    is_sure = abuse_score < -1
    weights = {
        "positive": (score > 0) & ~is_emoji,
        "negative": (score < 0) & ~is_emoji,
        "praise": np.maximum(force, 0),
        "blame": np.maximum(-force, 0),
        "positive_emoji": (score > 0) & is_emoji,
        "negative_emoji": (score < 0) & is_emoji,
        "negators": negates,
        "intensifiers": ~negates & (factor > 1),
        "contrasts": ~negates & (factor <= 1) & (found.matches["role"] == CONTRAST),
        **{kind: is_sure & (abuse == number) for number, kind in enumerate(ABUSE_KINDS)},
        "maybe_abusive": ~is_sure & (abuse >= 0),
    }
    columns = [np.bincount(texts, weights[name], len(found)) for name in COLUMNS]
    return np.column_stack(columns).astype(np.float32)
