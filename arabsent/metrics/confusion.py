"""The figures that follow from a confusion matrix, and how sure each one is."""

import numpy as np

_DRAWS = 1000
_MEASURES = ("precision", "recall", "f1")


def class_figures(confusion: np.ndarray) -> dict[str, np.ndarray]:
    """Precision, recall and F1 of each class. Rows are true labels; matrices may be stacked."""
    right = np.diagonal(confusion, axis1=-2, axis2=-1)
    return counted_figures(right, confusion.sum(axis=-1), confusion.sum(axis=-2))


def counted_figures(
    right: np.ndarray, actual: np.ndarray, answered: np.ndarray
) -> dict[str, np.ndarray]:
    """The same, from how often each class was given rightly, occurred, and was given."""
    return {
        "precision": _ratio(right, answered),
        "recall": _ratio(right, actual),
        "f1": _ratio(2 * right, actual + answered),
    }


def averages(by_class: dict[str, np.ndarray], actual: np.ndarray) -> dict[str, np.ndarray]:
    """The macro and the weighted means over the classes that really occur."""
    return {
        f"{average}_{name}": np.average(by_class[name], axis=-1, weights=weights)
        for average, weights in (("macro", actual > 0), ("weighted", actual))
        for name in _MEASURES
    }


def overall_figures(
    confusion: np.ndarray, ratings: np.ndarray | None = None
) -> dict[str, np.ndarray]:
    """Accuracy and the averages, and for classes with `ratings` how far the answers miss."""
    actual = confusion.sum(axis=-1)
    by_class = class_figures(confusion)
    figures = {"accuracy": np.average(by_class["recall"], axis=-1, weights=actual)}
    if ratings is not None:
        misses, rows = abs(np.subtract.outer(ratings, ratings)), actual.sum(axis=-1)
        by_chance = ((actual @ misses**2) * confusion.sum(axis=-2)).sum(axis=-1) / rows
        squares = (confusion * misses**2).sum(axis=(-2, -1))
        figures["mean_absolute_error"] = (confusion * misses).sum(axis=(-2, -1)) / rows
        figures["weighted_kappa"] = 1 - _ratio(np.asarray(squares), np.asarray(by_chance))
    return figures | averages(by_class, actual)


def intervals(
    confusion: np.ndarray, seed: int = 0, ratings: np.ndarray | None = None
) -> dict[str, tuple[float, float]]:
    """The 95% interval of each overall figure, by a Bayesian bootstrap of the matrix's cells.

    Drawing cells rather than rows takes the same time for any number of rows.
    """
    if len(confusion) == 1:
        confusion = np.pad(confusion, (0, 1))  # A mistake needs somewhere to go.
        ratings = None if ratings is None else np.r_[ratings, ratings + 1]
    # Jeffreys' prior, half a row right and half a row wrong: without it, ten right answers out of
    # ten would be "100 to 100".
    occurs = (confusion.sum(axis=1) > 0)[:, None]
    right = np.eye(len(confusion), dtype=bool) & occurs
    wrong = ~right & occurs
    cells = confusion + 0.5 * right / right.sum() + 0.5 * wrong / wrong.sum()

    rng = np.random.default_rng(seed)
    batch = _DRAWS if len(cells) < 40 else 50  # Bounds the memory for hundreds of classes.
    draws = [
        overall_figures(rng.standard_gamma(cells, size=(batch, *cells.shape)), ratings)
        for _ in range(_DRAWS // batch)
    ]
    return middle_95(overall_figures(confusion, ratings), draws)


def middle_95(
    figures: dict[str, np.ndarray], draws: list[dict[str, np.ndarray]]
) -> dict[str, tuple[float, float]]:
    """The range of each figure over batches of draws, which always holds the figure itself."""
    result = {}
    for name, value in figures.items():
        low, high = np.quantile([draw[name] for draw in draws], [0.025, 0.975])
        result[name] = (float(min(low, value)), float(max(high, value)))
    return result


def _ratio(part: np.ndarray, whole: np.ndarray) -> np.ndarray:
    return np.divide(part, whole, out=np.zeros(part.shape), where=whole > 0)
