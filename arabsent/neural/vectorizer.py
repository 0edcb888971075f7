"""A frozen BERT encoder as a scikit-learn transformer."""

import os
from typing import Any, Self

import numpy as np
from sklearn.base import TransformerMixin
from sklearn.utils.validation import check_is_fitted

from arabsent.errors import check_choice
from arabsent.inputs import Texts, as_texts
from arabsent.neural import DEFAULT_ENCODER
from arabsent.neural.base import POOLINGS, BertEstimator, network_type


class BertVectorizer(TransformerMixin, BertEstimator):
    """Turn raw texts into dense vectors with a frozen BERT encoder.

    Needs the `transformers` extra.

    Parameters
    ----------
    model : str or path, default="CAMeL-Lab/bert-base-arabic-camelbert-mix"
        A name on the Hugging Face hub, or a folder.
    pooling : {"mean", "cls"}, default="mean"
        Whether a text's vector is the mean of its tokens' or that of its first token.
    max_length : int, default=128
        The number of tokens that are read of each text.
    device : str, optional
        "cpu", "cuda", "cuda:1" or "mps". By default, the fastest that is present.

    Attributes
    ----------
    network_ : torch.nn.Module
        The encoder and its tokenizer.
    """

    def __init__(
        self,
        model: str | os.PathLike[str] = DEFAULT_ENCODER,
        *,
        pooling: str = "mean",
        max_length: int = 128,
        device: str | None = None,
    ) -> None:
        self.model = model
        self.pooling = pooling
        self.max_length = max_length
        self.device = device

    def fit(self, X: Texts, y: Any = None) -> Self:
        """Load the encoder, downloading it if need be. Nothing is learned from `X`."""
        network = network_type()
        as_texts(X)
        check_choice("pooling", self.pooling, POOLINGS)
        self.network_ = network.read(self.model, self.pooling, self.max_length, self.device)
        return self

    def transform(self, X: Texts) -> np.ndarray:
        """Return a float32 array with one row for each text."""
        check_is_fitted(self)
        return self.network_.run(as_texts(X))

    def fit_transform(self, X: Texts, y: Any = None) -> np.ndarray:
        """Load the encoder and transform, reading `X` once, so that it may be a generator."""
        return self.fit([]).transform(X)

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        """Name the columns `bert0`, `bert1` and so on."""
        check_is_fitted(self)
        return np.array([f"bert{column}" for column in range(self.network_.width)], dtype=object)

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> Self:
        """Rebuild what `export_state` gave."""
        self = cls(**state["params"])
        check_choice("pooling", self.pooling, POOLINGS)
        self.network_ = network_type().from_files(state["files"], self.max_length, self.pooling)
        return self
