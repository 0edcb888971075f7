"""What the estimators that are built on a BERT encoder have in common."""

import os
from typing import TYPE_CHECKING, Any

from sklearn.utils.validation import check_is_fitted

from arabsent.neural import check_transformers
from arabsent.text.base import TextEstimator

if TYPE_CHECKING:
    from arabsent.neural.network import TextNetwork

POOLINGS = ("mean", "cls")


class BertEstimator(TextEstimator):
    """An estimator whose fitted state is a `network_`."""

    model: str | os.PathLike[str]
    network_: "TextNetwork"

    def export_state(self) -> dict[str, Any]:
        """The parameters, the tokenizer and the weights, so that loading needs no download."""
        check_is_fitted(self)
        # The device belongs to this computer, not to the model.
        params = self.get_params() | {"model": os.fspath(self.model), "device": None}
        return {"params": params, "files": self.network_.export_files()}


def network_type() -> "type[TextNetwork]":
    """Import torch, or say how to install it."""
    check_transformers()
    from arabsent.neural.network import TextNetwork

    return TextNetwork
