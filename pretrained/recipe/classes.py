"""The classes that the recipe learns, which are finer than those that the ready models give.

A label names one class, or several joined by "|" when the text is known to be one of them.
"""

import numpy as np
import pandas as pd

from arabsent.model.reader_kernel import FOREIGN

VARIETIES = ("egyptian", "gulf", "iraqi", "levantine", "maghrebi", "msa")
FINE = {
    "sentiment": ("negative", "neutral", "positive", "mixed"),
    "hate": ("normal", "rude", "offensive", "threat", "hate"),
    # English and French are "western", and get a sentiment. Any other language is "foreign".
    "dialect": (*VARIETIES, "western", "foreign"),
}
TASKS = tuple(FINE)
_ENDS = np.cumsum([FOREIGN + 1, *map(len, FINE.values())]).tolist()
PLACES = dict(zip(TASKS, map(slice, _ENDS, _ENDS[1:]), strict=True))  # Among the reader's outputs.
ABUSIVE = "offensive|threat|hate"


def allowed(labels: pd.Series, classes: tuple[str, ...]) -> np.ndarray:
    """Rows by classes: one where the label allows the class. A missing label allows none."""
    codes, distinct = pd.factorize(labels)
    table = [[name in label.split("|") for name in classes] for label in [*distinct, ""]]
    return np.array(table, dtype=np.float32)[codes]
