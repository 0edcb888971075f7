"""A fine-tuned BERT as a scikit-learn classifier."""

import numbers
import os
from collections.abc import Iterable
from typing import Any, Self

import numpy as np
from scipy.special import softmax
from sklearn.base import ClassifierMixin
from sklearn.utils import check_random_state, check_scalar
from sklearn.utils.class_weight import compute_class_weight
from sklearn.utils.validation import check_is_fitted

from arabsent.errors import ArabsentError, check_choice
from arabsent.inputs import Texts, as_texts
from arabsent.labels.encoding import checked_weights, encode_labels, label_array
from arabsent.neural import DEFAULT_ENCODER
from arabsent.neural.base import POOLINGS, BertEstimator, network_type
from arabsent.neural.schedule import Schedule
from arabsent.splitting import hold_out
from arabsent.text.duplicates import duplicate_groups

HEADS = ("linear", "dense")


class BertClassifier(ClassifierMixin, BertEstimator):
    """Fine-tune a BERT encoder on raw texts, or use one that is fine-tuned already.

    Training uses AdamW. The learning rate rises over the first tenth of the steps and then falls
    linearly. Needs the `transformers` extra.

    Parameters
    ----------
    model : str or path, default="CAMeL-Lab/bert-base-arabic-camelbert-mix"
        A name on the Hugging Face hub, or a folder.
    head : {"linear", "dense"}, default="linear"
        One linear layer, or ReLU layers of 512 and 256 units before it.
    pooling : {"mean", "cls"}, default="mean"
        Whether the head reads the mean of the tokens or the first token.
    dropout : float, default=0.1
        The dropout before each layer of the head.
    epochs : int, default=5
        The most passes over the training rows.
    learning_rate : float, default=1e-4
        The peak learning rate.
    weight_decay : float, default=0.01
        AdamW's weight decay.
    batch_size : int, default=32
        Texts in a training step.
    max_length : int, default=128
        The number of tokens that are read of each text.
    class_weight : {"balanced", None}, default="balanced"
        Whether each class weighs the same in the loss, or each row.
    validation_fraction : float, default=0.2
        The share of each class that is held out, to choose the best weights by macro-F1. With 0,
        every row trains and the last weights are kept.
    validate_every : int, default=100
        Steps between validations. A shorter epoch is validated at its end.
    patience : int, default=3
        Stop after this many validations with neither a better macro-F1 nor a lower loss.
    device : str, optional
        "cpu", "cuda", "cuda:1" or "mps". By default, the fastest that is present.
    verbose : bool, default=False
        Whether `fit` shows a progress bar.
    random_state : int, RandomState or None, default=0
        Seeds the split, the head, the batches and the dropout.

    Attributes
    ----------
    classes_ : ndarray
        The labels, sorted.
    history_ : list of dict
        The "step", "macro_f1" and "loss" of each validation.
    best_step_ : int
        The step whose weights were kept.
    network_ : torch.nn.Module
        The encoder, its tokenizer and the head.
    """

    def __init__(
        self,
        model: str | os.PathLike[str] = DEFAULT_ENCODER,
        *,
        head: str = "linear",
        pooling: str = "mean",
        dropout: float = 0.1,
        epochs: int = 5,
        learning_rate: float = 1e-4,
        weight_decay: float = 0.01,
        batch_size: int = 32,
        max_length: int = 128,
        class_weight: str | None = "balanced",
        validation_fraction: float = 0.2,
        validate_every: int = 100,
        patience: int = 3,
        device: str | None = None,
        verbose: bool = False,
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        self.model = model
        self.head = head
        self.pooling = pooling
        self.dropout = dropout
        self.epochs = epochs
        self.learning_rate = learning_rate
        self.weight_decay = weight_decay
        self.batch_size = batch_size
        self.max_length = max_length
        self.class_weight = class_weight
        self.validation_fraction = validation_fraction
        self.validate_every = validate_every
        self.patience = patience
        self.device = device
        self.verbose = verbose
        self.random_state = random_state

    @classmethod
    def from_pretrained(
        cls, model: str | os.PathLike[str], *, max_length: int = 128, device: str | None = None
    ) -> Self:
        """Wrap a fine-tuned sequence classifier, taking the labels from its config.

        The result predicts at once. Fitting it trains a new head on the same encoder.
        """
        self = cls(model, max_length=max_length, device=device)
        self.network_ = network_type().read(model, None, max_length, device)
        self.classes_ = label_array(sorted(self._labels_of_outputs()))
        return self

    def fit(self, X: Texts, y: Iterable[Any], sample_weight: Any = None) -> Self:
        """Fine-tune on texts and their labels, downloading the encoder if need be."""
        reader = network_type()
        from arabsent.neural.labelling import learn_labels
        from arabsent.neural.runtime import seeded

        self._check_params()
        texts = as_texts(X)
        classes, labels = encode_labels(y)
        if len(labels) != len(texts):
            raise ArabsentError(f"There are {len(texts):,} texts, but {len(labels):,} labels.")
        seed = int(check_random_state(self.random_state).randint(2**31))
        held = hold_out(duplicate_groups(texts), labels, self.validation_fraction, seed)
        schedule = Schedule(
            rows=int(np.count_nonzero(~held)),
            epochs=self.epochs,
            batch_size=self.batch_size,
            learning_rate=self.learning_rate,
            weight_decay=self.weight_decay,
            validate_every=self.validate_every,
            patience=self.patience,
            seed=seed,
        )
        weights = compute_class_weight(self.class_weight, classes=np.unique(labels), y=labels)
        weights = weights[labels] * checked_weights(sample_weight, len(texts))

        network = reader.read(self.model, self.pooling, self.max_length, self.device)
        with seeded(seed, network.body.device):
            network.add_head(self.head, len(classes), self.dropout)
        self.history_, self.best_step_ = learn_labels(
            network, texts, labels, held, weights, schedule, self.verbose
        )
        self.network_, self.classes_ = network, classes
        return self

    def predict_proba(self, X: Texts) -> np.ndarray:
        """Return each text's probabilities, in the order of `classes_`."""
        check_is_fitted(self)
        scores = self.network_.run(as_texts(X)).astype(np.float64)
        if self.network_.pooling is None:
            scores = scores[:, np.argsort(self._labels_of_outputs())]
        return softmax(scores, axis=1)

    def predict(self, X: Texts) -> np.ndarray:
        """Return each text's likeliest label."""
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]

    def export_state(self) -> dict[str, Any]:
        """The parameters, labels, tokenizer and weights, so that loading needs no download."""
        state = super().export_state()
        if not isinstance(self.random_state, numbers.Integral):
            state["params"]["random_state"] = None
        return state | {"classes": self.classes_.tolist(), "wrapped": self.network_.pooling is None}

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> Self:
        """Rebuild what `export_state` gave."""
        self = cls(**state["params"])
        self._check_params()
        self.classes_ = label_array(state["classes"])
        head = (self.head, len(self.classes_), self.dropout)
        parts = () if state["wrapped"] else (self.pooling, head)
        self.network_ = network_type().from_files(state["files"], self.max_length, *parts)
        if self.network_.width != len(self.classes_):
            raise ValueError("its labels do not fit its weights")
        return self

    def _check_params(self) -> None:
        check_choice("head", self.head, HEADS)
        check_choice("pooling", self.pooling, POOLINGS)
        check_choice("class_weight", self.class_weight, ("balanced", None))
        for name in ("dropout", "validation_fraction"):
            share = getattr(self, name)
            check_scalar(share, name, numbers.Real, min_val=0, max_val=1, include_boundaries="left")

    def _labels_of_outputs(self) -> list[str]:
        config = self.network_.body.config
        labels = [str(name) for _, name in sorted(config.id2label.items())]
        exclusive = config.problem_type in (None, "single_label_classification")
        if not exclusive or len(set(labels)) < max(2, len(labels)):
            raise ArabsentError(f"{self.model} does not choose one of several distinct labels.")
        return labels
