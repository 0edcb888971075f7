"""How far several raters agree on the labels of the same items."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
from scipy import sparse
from scipy.special import stdtrit

from arabsent.errors import ArabsentError
from arabsent.metrics.display import figure, format_table
from arabsent.metrics.ratings import Ratings

_PAIRS_SHOWN = 21  # All those of seven raters.


@dataclass(frozen=True)
class Pair:
    """Two raters, on the items that both labelled."""

    first: str
    second: str
    items: int
    observed: float
    cohen_kappa: float | None


@dataclass(frozen=True)
class Agreement:
    """The agreement on the items that have two labels or more.

    A kappa is `None` where it is undefined, because only one label was ever used.

    Attributes
    ----------
    items, disputed : int
        How many such items there are, and how many of them got different labels.
    observed : float
        The share of an item's pairs of raters that agree, averaged over the items.
    fleiss_kappa : float or None
    interval : (float, float) or None
        The 95% interval of Fleiss' kappa.
    label_kappas : dict
        Fleiss' kappa of each label against all the others.
    pairs : list of Pair
        Every two raters who share an item.
    """

    raters: list[str]
    items: int
    disputed: int
    observed: float
    fleiss_kappa: float | None
    interval: tuple[float, float] | None
    label_kappas: dict[str, float | None]
    pairs: list[Pair]

    def as_dict(self) -> dict[str, Any]:
        """Everything as JSON values."""
        return asdict(self)

    def __str__(self) -> str:
        overall = f"Fleiss' kappa: {_shown(self.fleiss_kappa)}"
        if self.fleiss_kappa is None:
            overall += " (only one label was used)"
        elif self.interval:
            overall += " (95% interval {} to {})".format(*map(_shown, self.interval))
        summary = [
            overall,
            f"Raters: {len(self.raters):,}. Rows with two labels or more: {self.items:,}.",
            f"Observed agreement: {figure(self.observed)}%. Disputed rows: {self.disputed:,}.",
        ]
        pairs = [["rater", "rater", "rows", "agree %", "Cohen's kappa"]] + [
            [p.first, p.second, f"{p.items:,}", figure(p.observed), _shown(p.cohen_kappa)]
            for p in sorted(self.pairs, key=lambda pair: -pair.items)[:_PAIRS_SHOWN]
        ]
        more = len(self.pairs) - _PAIRS_SHOWN
        rest = f"\nand {more:,} more pairs, which share no more rows than these" * (more > 0)
        labels = [["label", "Fleiss' kappa"]]
        labels += [[label, _shown(kappa)] for label, kappa in self.label_kappas.items()]
        return "\n\n".join(
            ["\n".join(summary), format_table(pairs, left=2) + rest, format_table(labels)]
        )


def agreement(ratings: Ratings | Mapping[str, Iterable[Any]]) -> Agreement:
    """Measure Fleiss' kappa over all raters, and Cohen's for each pair.

    Parameters
    ----------
    ratings : dict or pandas DataFrame
        Each rater's labels for the same items, with `None`, NaN or `""` where there is none.

    Examples
    --------
    >>> result = agreement({"a": ["yes", "yes", "no", "no"], "b": ["yes", "no", "no", "no"]})
    >>> round(result.fleiss_kappa, 2), result.pairs[0].cohen_kappa, result.disputed
    (0.47, 0.5, 1)
    """
    if not isinstance(ratings, Ratings):
        ratings = Ratings.from_columns(ratings)
    votes = ratings.votes()
    votes = votes[votes.sum(axis=1) >= 2]
    if not votes.shape[0]:
        raise ArabsentError("No row has labels from two raters, so there is nothing to compare.")

    # Averaging item by item is Fleiss' formula where every item has as many labels as any other,
    # and still holds where some have fewer.
    sizes = votes.sum(axis=1)
    shares = sparse.diags_array(1 / sizes) @ votes
    # By item and label: the chance that, of two of its raters, only the first gave the label.
    clashes = sparse.diags_array(sizes / (sizes - 1)) @ (shares - shares * shares)
    prevalence = shares.mean(axis=0)
    expected_clashes = prevalence * (1 - prevalence)
    disputed = int(np.count_nonzero(np.diff(votes.indptr) > 1))
    disagreement = clashes.sum(axis=1)
    by_label = zip(ratings.label_names, clashes.mean(axis=0), expected_clashes, strict=True)
    return Agreement(
        raters=ratings.rater_names,
        items=len(sizes),
        disputed=disputed,
        observed=float(1 - disagreement.mean()),
        fleiss_kappa=_kappa(disagreement.mean(), expected_clashes.sum()),
        interval=_interval(disagreement, 1 - shares @ prevalence) if disputed else None,
        label_kappas={label: _kappa(seen, expected) for label, seen, expected in sorted(by_label)},
        pairs=_pairs(ratings),
    )


def _kappa(disagreement: float, by_chance: float) -> float | None:
    return float(1 - disagreement / by_chance) if by_chance > 1e-12 else None


def _interval(disagreement: np.ndarray, by_chance: np.ndarray) -> tuple[float, float] | None:
    """The 95% interval from each item's influence on kappa: the delta method."""
    if (count := len(disagreement)) < 2:
        return None
    ratio = disagreement.mean() / by_chance.mean()
    # Chance disagreement is quadratic in the labels' shares, so an item counts twice in it.
    influence = (disagreement - 2 * ratio * by_chance) / by_chance.mean()
    margin = stdtrit(count - 1, 0.975) * influence.std(ddof=1) / count**0.5
    return float(max(1 - ratio - margin, -1)), float(min(1 - ratio + margin, 1))


def _pairs(ratings: Ratings) -> list[Pair]:
    """Cohen's kappa of all pairs at once, so that a crowd costs only the overlaps that it has."""
    rated = ratings.by_rater()
    shared = sparse.csr_array(rated.T @ rated)
    same = by_chance = sparse.csr_array(shared.shape)
    for label in range(len(ratings.label_names)):
        gave = ratings.by_rater(label)
        same = same + gave.T @ gave
        used = gave.T @ rated  # How often one rater gave it, on the items shared with another.
        by_chance = by_chance + used * used.T
    first, second = sparse.triu(shared, k=1, format="csr").sorted_indices().nonzero()
    items = shared[first, second]
    observed, expected = same[first, second] / items, by_chance[first, second] / items**2
    names = ratings.rater_names
    return [
        Pair(names[a], names[b], int(count), float(seen), _kappa(1 - seen, 1 - chance))
        for a, b, count, seen, chance in zip(first, second, items, observed, expected, strict=True)
    ]


def _shown(kappa: float | None) -> str:
    return "undefined" if kappa is None else f"{kappa:z.3f}"
