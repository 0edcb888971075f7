"""From the reader's fine classes to the three ready models.

The shares and favours were chosen on the training rows of corpora that the reader had not seen.
"""

from typing import Any

import numpy as np

from arabsent.labels.encoding import label_array
from arabsent.model.classifier import ArabicClassifier
from arabsent.model.reader import Reader
from arabsent.model.reader_kernel import OUTPUTS
from arabsent.model.ready import ReadyScorer
from pretrained.recipe.classes import FINE, PLACES

# How a fine class is shared among a model's classes, where it is not itself one of them.
_SHARES: dict[str, dict[str, float]] = {
    "mixed": {"negative": 0.25, "neutral": 0.5, "positive": 0.25},
    "rude": {"normal": 0.15, "offensive": 0.85},
    "threat": {"offensive": 1.0},
    "western": {"other": 1.0},
    "foreign": {"other": 1.0},
}
_FAVOUR = {"negative": 0.7, "hate": 1.2, "offensive": 0.85, "iraqi": 1.5, "msa": 1.5}
_RESTING = {"sentiment": "neutral", "hate": "normal", "dialect": "other"}


def ready_models(reader: Reader, common_words: list[str]) -> dict[str, Any]:
    """The content of `ready.tables`. `top_words` chooses among the `common_words`."""
    models = {task: _classifier(task, reader, common_words).export_state() for task in FINE}
    for state in models.values():
        del state["reader"]
    return {"reader": reader.state, "models": models}


def _classifier(task: str, reader: Reader, common_words: list[str]) -> ArabicClassifier:
    shares = [_SHARES.get(name, {name: 1.0}) for name in FINE[task]]
    classes = sorted({name for share in shares for name in share})
    merging = np.zeros((OUTPUTS, len(classes)))
    merging[PLACES[task]] = [[share.get(name, 0) for name in classes] for share in shares]
    favour = np.array([_FAVOUR.get(name, 1.0) for name in classes])
    scorer = ReadyScorer(reader, merging, favour, classes.index(_RESTING[task]), task == "dialect")
    return ArabicClassifier().adopt(scorer, label_array(classes), common_words)
