"""Transformer models: BERT features, a fine-tuned classifier and a translator.

The estimators' modules are light. Those that import torch are loaded when a model is.
"""

from typing import Any

from arabsent.errors import check_extra

DEFAULT_ENCODER = "CAMeL-Lab/bert-base-arabic-camelbert-mix"
DEFAULT_TRANSLATOR = "facebook/mbart-large-50-many-to-many-mmt"


def check_transformers(*also: str) -> None:
    """Say how to install the `transformers` extra, unless it is there. Imports none of it."""
    for module in ("torch", "transformers", *also):
        check_extra(module, "transformers")


def is_neural(model: Any) -> bool:
    """Whether an estimator, or any step of it, is one of this package's."""
    parts = [model, *model.get_params().values()]
    return any(type(part).__module__.startswith(__name__) for part in parts)
