"""Word vectors from any source, as one scikit-learn step."""

import os
from pathlib import Path
from typing import Any, Self

import numpy as np
from sklearn.base import TransformerMixin, clone
from sklearn.utils.validation import check_is_fitted

from arabsent.errors import ArabsentError, Setting, check_choice
from arabsent.features.embeddings.importing import import_table
from arabsent.features.embeddings.table import WordTable
from arabsent.features.embeddings.training import train_table
from arabsent.inputs import Texts, as_texts
from arabsent.text.base import TextEstimator
from arabsent.text.normalizer import ArabicNormalizer

_TRAINED = ("word2vec", "fasttext")


class WordVectorizer(TransformerMixin, TextEstimator):
    """Represent each raw text by the mean of its words' vectors.

    Parameters
    ----------
    vectors : str or path, default="shipped"
        `"shipped"` for arabsent's own subword vectors; `"word2vec"` or `"fasttext"` to train with
        gensim on the texts given to `fit`; or a pretrained file: word2vec text or binary, fastText
        `.vec` or `.bin`, any of them gzipped, or a gensim model such as AraVec's.
    preprocessor : transformer or "passthrough", optional
        A step from texts to texts, `ArabicNormalizer()` by default. Both the texts and a file's
        vocabulary go through it, so a stemmer belongs here rather than earlier in the Pipeline.
    architecture : {"skipgram", "cbow"}, default="skipgram"
    dimensions : int, default=100
    window : int, default=5
    min_count : int, default=2
    epochs : int, optional
        These five are for training. Without `epochs`, a smaller corpus gets more, from 5 to 40.
    max_words : int, default=200_000
        How many of the commonest words to keep. A file's rarer words are kept too if the texts
        given to `fit` use them, and its n-gram table if that has no more rows than this.
    trust_pickle : bool, default=False
        Let the file be a gensim model. That is a pickle, which can run code as it loads.
    random_state : int, default=0

    Examples
    --------
    >>> WordVectorizer("word2vec", dimensions=8).fit_transform(["أكل طيب", "اكل بارد"]).shape
    (2, 8)
    """

    def __init__(
        self,
        vectors: str | os.PathLike[str] = "shipped",
        *,
        preprocessor: Any = None,
        architecture: str = "skipgram",
        dimensions: int = 100,
        window: int = 5,
        min_count: int = 2,
        epochs: int | None = None,
        max_words: int = 200_000,
        trust_pickle: bool = False,
        random_state: int | None = 0,
    ) -> None:
        self.vectors = vectors
        self.preprocessor = preprocessor
        self.architecture = architecture
        self.dimensions = dimensions
        self.window = window
        self.min_count = min_count
        self.epochs = epochs
        self.max_words = max_words
        self.trust_pickle = trust_pickle
        self.random_state = random_state

    def fit(self, X: Texts, y: Any = None) -> Self:
        """Train the vectors, or take them from their file."""
        texts = as_texts(X)
        check_choice("architecture", self.architecture, ("skipgram", "cbow"))
        for name in ("dimensions", "window", "epochs", "max_words"):
            if (size := getattr(self, name)) is not None and size < 1:
                raise ArabsentError(
                    "{setting} must be at least 1.", "bad_value", setting=Setting(name)
                )
        step = ArabicNormalizer() if self.preprocessor is None else self.preprocessor
        self.preprocessor_ = None if step == "passthrough" else clone(step).fit(texts)
        self.table_ = self._make_table(texts)
        return self

    def fit_transform(self, X: Texts, y: Any = None) -> np.ndarray:
        """Fit and transform, reading `X` once, so that it may be a generator."""
        texts = as_texts(X)
        return self.fit(texts).transform(texts)

    def transform(self, X: Texts) -> np.ndarray:
        """One float32 row for each text: zeros where none of its words has a vector."""
        check_is_fitted(self, "table_")
        return self.table_.embed(self._preprocess(as_texts(X)))

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        """Number the dimensions."""
        width = self.transform([""]).shape[1]
        return np.array([f"vector{column}" for column in range(width)], dtype=object)

    def export_state(self) -> dict[str, Any]:
        """What `arabsent.save` stores: the vectors themselves, and of a file only its name."""
        check_is_fitted(self, "table_")
        fitted = {"vectors": Path(self.vectors).name, "preprocessor": self.preprocessor_}
        return {
            "params": self.get_params(deep=False) | fitted,
            "shipped": not isinstance(self.table_, WordTable),
            "table": self.table_.export_state(),
        }

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> Self:
        """Restore what `export_state` gave."""
        # Consent to unpickle is the user's to give, never a file's.
        vectorizer = cls(**state["params"] | {"trust_pickle": False})
        vectorizer.preprocessor_ = vectorizer.preprocessor
        if vectorizer.preprocessor is None:
            vectorizer.preprocessor = "passthrough"
        elif not hasattr(vectorizer.preprocessor, "transform"):
            raise ValueError("the preprocessor is not a transformer")
        if state["shipped"]:
            from arabsent.features.vectors import SubwordVectors

            vectorizer.table_ = SubwordVectors.from_state(state["table"])
        else:
            vectorizer.table_ = WordTable.from_state(state["table"])
        return vectorizer

    def _preprocess(self, texts: list[str]) -> list[str]:
        step = self.preprocessor_
        return texts if step is None else as_texts(step.transform(texts))

    def _make_table(self, texts: list[str]) -> Any:
        if self.vectors == "shipped":
            from arabsent.features.vectors import shipped_vectors

            return shipped_vectors()
        if self.vectors not in _TRAINED:
            path = Path(self.vectors).expanduser().resolve()
            return import_table(path, texts, self._preprocess, self.max_words, self.trust_pickle)
        return train_table(
            self._preprocess(texts),
            with_subwords=self.vectors == "fasttext",
            skipgram=self.architecture == "skipgram",
            dimensions=self.dimensions,
            window=self.window,
            min_count=self.min_count,
            max_words=self.max_words,
            epochs=self.epochs,
            seed=self.random_state,
        )
