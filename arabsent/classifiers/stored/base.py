"""What the stored classifiers have in common."""

from dataclasses import dataclass
from typing import Any, ClassVar, NoReturn, Self

import numpy as np
from sklearn.utils.validation import check_array

from arabsent.classifiers.wrappers import MatrixClassifier
from arabsent.errors import ArabsentError
from arabsent.labels.encoding import label_array


@dataclass(eq=False, repr=False)
class StoredClassifier(MatrixClassifier):
    """A classifier whose fields are its whole state. It predicts, but cannot be fitted again."""

    classes: list[Any]

    holds_training_rows: ClassVar[bool] = False

    @property
    def classes_(self) -> np.ndarray:
        """The labels, in the order of the score columns."""
        return label_array(self.classes)

    def fit(self, X: Any, y: Any = None) -> NoReturn:
        """Refuse: the file held what was learned, not how."""
        raise ArabsentError("A loaded classifier only predicts. To train, build a new pipeline.")

    def predict(self, X: Any) -> np.ndarray:
        """The label of each row."""
        return self.classes_[self._scores(X).argmax(axis=1)]

    def export_state(self) -> dict[str, Any]:
        """What `arabsent.save` stores."""
        return self.get_params(deep=False)

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> Self:
        """Restore what `export_state` gave, if it is consistent."""
        model = cls(**state)
        model._check(len(checked_classes(model.classes)))
        return model

    def _scores(self, X: Any) -> np.ndarray:
        """One column for each class; the largest wins."""
        raise NotImplementedError

    def _check(self, n_classes: int) -> None:
        """Raise ValueError unless the fields fit together."""
        raise NotImplementedError

    def _matrix(self, X: Any, dtype: Any = "numeric") -> Any:
        X = check_array(X, accept_sparse="csr", dtype=dtype, ensure_min_samples=0)
        if X.shape[1] != self.n_features_in_:
            raise ArabsentError(
                f"X has {X.shape[1]} features, but {type(self).__name__} is expecting "
                f"{self.n_features_in_} features as input."
            )
        return X

    def __sklearn_is_fitted__(self) -> bool:
        return True

    def __repr__(self, N_CHAR_MAX: int = 700) -> str:
        return f"{type(self).__name__}(classes={self.classes})"


def checked_classes(classes: Any) -> np.ndarray:
    """Stored labels as an array, if they are distinct plain values."""
    plain = isinstance(classes, list) and all(isinstance(c, str | int | float) for c in classes)
    require(plain and 0 < len(set(classes)) == len(classes), "the classes are not distinct labels")
    return label_array(classes)


def margins_by_class(margins: np.ndarray) -> np.ndarray:
    """A `decision_function` with one column for each class, even where there are only two."""
    margins = margins.astype(np.float64)
    return np.column_stack([-margins, margins]) / 2 if margins.ndim == 1 else margins


def require(condition: Any, complaint: str) -> None:
    """Refuse a stored state for which `condition` does not hold."""
    if not condition:
        raise ValueError(complaint)


def refuse(what: str) -> NoReturn:
    """Say that an estimator has no stored form, and what to use instead."""
    raise ArabsentError(
        f"arabsent cannot save {what} without pickle. Use joblib.dump for this model, and load "
        "that file only where you trust it and with the same library versions."
    )
