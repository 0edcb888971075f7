"""The figures that follow from a confusion matrix, and how sure each one is."""

import numpy as np

_DRAWS = 1000
_MEASURES = ("precision", "recall", "f1")


def class_figures(confusion: np.ndarray) -> dict[str, np.ndarray]:
    """Precision, recall and F1 of each class. Rows are true labels; matrices may be stacked."""
    right = np.diagonal(confusion, axis1=-2, axis2=-1)
    actual, answered = confusion.sum(axis=-1), confusion.sum(axis=-2)
    return {
        "precision": _ratio(right, answered),
        "recall": _ratio(right, actual),
        "f1": _ratio(2 * right, actual + answered),
    }


def overall_figures(confusion: np.ndarray) -> dict[str, np.ndarray]:
    """Accuracy, and the macro and weighted means over the classes that really occur."""
    actual = confusion.sum(axis=-1)
    by_class = class_figures(confusion)
    figures = {"accuracy": np.average(by_class["recall"], axis=-1, weights=actual)}
    for average, weights in (("macro", actual > 0), ("weighted", actual)):
        for name in _MEASURES:
            figures[f"{average}_{name}"] = np.average(by_class[name], axis=-1, weights=weights)
    return figures


def intervals(confusion: np.ndarray, seed: int = 0) -> dict[str, tuple[float, float]]:
    """The 95% interval of each overall figure, by a Bayesian bootstrap of the matrix's cells.

    Drawing cells rather than rows takes the same time for any number of rows.
    """
    if len(confusion) == 1:
        confusion = np.pad(confusion, (0, 1))  # A mistake needs somewhere to go.
    # Jeffreys' prior, half a row right and half a row wrong: without it, ten right answers out of
    # ten would be "100 to 100".
    occurs = (confusion.sum(axis=1) > 0)[:, None]
    right = np.eye(len(confusion), dtype=bool) & occurs
    wrong = ~right & occurs
    cells = confusion + 0.5 * right / right.sum() + 0.5 * wrong / wrong.sum()

    rng = np.random.default_rng(seed)
    batch = _DRAWS if len(cells) < 40 else 50  # Bounds the memory for hundreds of classes.
    draws = [
        overall_figures(rng.standard_gamma(cells, size=(batch, *cells.shape)))
        for _ in range(_DRAWS // batch)
    ]
    result = {}
    for name, value in overall_figures(confusion).items():
        low, high = np.quantile([draw[name] for draw in draws], [0.025, 0.975])
        result[name] = (float(min(low, value)), float(max(high, value)))
    return result


def _ratio(part: np.ndarray, whole: np.ndarray) -> np.ndarray:
    return np.divide(part, whole, out=np.zeros(part.shape), where=whole > 0)
