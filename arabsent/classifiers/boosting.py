"""XGBoost and CatBoost, made to behave like every other classifier.

Both take any labels, answer the same for dense and sparse input, write no logs, and are saved as
their own JSON documents.
"""

import json
import tempfile
from pathlib import Path
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.utils.validation import check_is_fitted, validate_data

from arabsent.classifiers.stored.base import checked_classes
from arabsent.classifiers.stored.boosters import check_catboost, check_xgboost
from arabsent.classifiers.wrappers import MatrixClassifier
from arabsent.compiled import thread_count
from arabsent.errors import ArabsentError, MissingExtraError, import_extra
from arabsent.labels.encoding import checked_weights, encode_labels


class _Booster(MatrixClassifier):
    """Gradient-boosted trees.

    Parameters
    ----------
    n_estimators : int, default=200
    learning_rate : float, default=0.2
    max_depth : int, default=6
    n_jobs : int, optional
        Threads. Every core by default.
    random_state : int, default=0
    """

    def __init__(
        self,
        *,
        n_estimators: int = 200,
        learning_rate: float = 0.2,
        max_depth: int = 6,
        n_jobs: int | None = None,
        random_state: int | None = 0,
    ) -> None:
        self.n_estimators = n_estimators
        self.learning_rate = learning_rate
        self.max_depth = max_depth
        self.n_jobs = n_jobs
        self.random_state = random_state

    def fit(self, X: Any, y: Any, sample_weight: np.ndarray | None = None) -> Self:
        """Grow the trees."""
        X, y = validate_data(self, X, y, accept_sparse="csr", dtype=np.float32)
        self.classes_, codes = encode_labels(y)
        self.booster_ = self._train(
            _without_zeros(X), codes, checked_weights(sample_weight, len(y))
        )
        return self

    def predict_proba(self, X: Any) -> np.ndarray:
        """The probability of each class, for each row."""
        check_is_fitted(self)
        X = validate_data(
            self, X, accept_sparse="csr", dtype=np.float32, reset=False, ensure_min_samples=0
        )
        if not X.shape[0]:
            return np.empty((0, len(self.classes_)))
        found = self._probabilities(_without_zeros(X)).astype(np.float64)
        return found / found.sum(axis=1, keepdims=True)

    def predict(self, X: Any) -> np.ndarray:
        """The likeliest class of each row."""
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]

    def export_state(self) -> dict[str, Any]:
        """What `arabsent.save` stores."""
        check_is_fitted(self)
        return {
            "params": self.get_params() | {"n_jobs": None},  # The next machine has its own cores.
            "classes": self.classes_.tolist(),
            "n_features": self.n_features_in_,
            "document": np.frombuffer(self._dump(), dtype=np.uint8),
        }

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> Self:
        """Restore what `export_state` gave."""
        model = cls(**state["params"])
        model.classes_ = checked_classes(state["classes"])
        model.n_features_in_ = int(state["n_features"])
        model.booster_ = model._parse(json.loads(state["document"].tobytes()))
        return model

    def _train(self, X: Any, codes: np.ndarray, weights: np.ndarray) -> Any:
        raise NotImplementedError

    def _probabilities(self, X: Any) -> np.ndarray:
        raise NotImplementedError

    def _dump(self) -> bytes:
        raise NotImplementedError

    def _parse(self, document: dict[str, Any]) -> Any:
        raise NotImplementedError


class XGBoost(_Booster):
    __doc__ = _Booster.__doc__

    def _train(self, X: Any, codes: np.ndarray, weights: np.ndarray) -> Any:
        xgboost = _import_xgboost()
        settings = {
            "objective": "binary:logistic",
            "learning_rate": self.learning_rate,
            "max_depth": self.max_depth,
            "max_bin": 32,
            "colsample_bytree": 0.5,
            "nthread": thread_count(self.n_jobs),
            "seed": self.random_state or 0,
        }
        if len(self.classes_) > 2:
            settings |= {"objective": "multi:softprob", "num_class": len(self.classes_)}
        return xgboost.train(settings, xgboost.DMatrix(X, codes, weight=weights), self.n_estimators)

    def _probabilities(self, X: Any) -> np.ndarray:
        found = self.booster_.inplace_predict(X)
        return np.column_stack([1 - found, found]) if found.ndim == 1 else found

    def _dump(self) -> bytes:
        return bytes(self.booster_.save_raw("json"))

    def _parse(self, document: dict[str, Any]) -> Any:
        xgboost = _import_xgboost()
        check_xgboost(document, self.n_features_in_, len(self.classes_))
        return xgboost.Booster(model_file=bytearray(_as_json(document), "ascii"))


class CatBoost(_Booster):
    __doc__ = _Booster.__doc__

    def _train(self, X: Any, codes: np.ndarray, weights: np.ndarray) -> Any:
        catboost = import_extra("catboost", "boost")
        booster = catboost.CatBoostClassifier(
            iterations=self.n_estimators,
            learning_rate=self.learning_rate,
            depth=self.max_depth,
            border_count=32,
            rsm=0.25,
            thread_count=thread_count(self.n_jobs),
            random_seed=self.random_state,
            allow_writing_files=False,
            verbose=False,
        )
        try:
            return booster.fit(X, codes, sample_weight=weights)
        except catboost.CatBoostError as error:  # For one, if no feature varies.
            raise ArabsentError(f"CatBoost cannot learn from these rows ({error}).") from None

    def _probabilities(self, X: Any) -> np.ndarray:
        return self.booster_.predict_proba(X, thread_count=thread_count(self.n_jobs))

    def _dump(self) -> bytes:
        with tempfile.TemporaryDirectory() as folder:  # CatBoost reads and writes only files.
            path = Path(folder, "model.json")
            self.booster_.save_model(str(path), format="json")
            document = json.loads(path.read_bytes())
        # Its own also records the run: the time, a random id and the machine's settings.
        return _as_json(document | {"model_info": self._model_info()}).encode()

    def _parse(self, document: dict[str, Any]) -> Any:
        catboost = import_extra("catboost", "boost")
        check_catboost(document, self.n_features_in_, len(self.classes_))
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "model.json")
            path.write_bytes(_as_json(document | {"model_info": self._model_info()}).encode())
            try:
                return catboost.CatBoostClassifier().load_model(str(path), format="json")
            except catboost.CatBoostError as error:
                raise ValueError("CatBoost cannot read its trees") from error

    def _model_info(self) -> dict[str, Any]:
        codes = list(range(len(self.classes_)))
        classes = {"class_label_type": "Integer", "class_names": codes, "class_to_label": codes}
        loss: dict[str, Any] = {
            "type": "Logloss" if len(codes) == 2 else "MultiClass",
            "params": {},
        }
        return {"class_params": classes | {"classes_count": 0}, "loss_function": loss}


def _import_xgboost() -> Any:
    try:
        return import_extra("xgboost", "boost")
    except ValueError as error:  # Its own XGBoostError, which cannot be imported either.
        if "libomp" not in str(error):
            raise
        raise MissingExtraError(
            "XGBoost cannot load, most likely for lack of the OpenMP runtime. "
            "On a Mac, run: brew install libomp"
        ) from error


def _without_zeros(X: Any) -> Any:
    """XGBoost reads an absent cell as missing but a stored zero as a value, so store none."""
    rows = sparse.csr_matrix(X, copy=True)
    rows.eliminate_zeros()
    # Built anew, it gets the 32-bit indices that CatBoost needs.
    return sparse.csr_matrix((rows.data, rows.indices, rows.indptr), rows.shape)


def _as_json(document: dict[str, Any]) -> str:
    """The library gets the very document that was checked, never the stored bytes."""
    return json.dumps(document, separators=(",", ":"), allow_nan=False)
