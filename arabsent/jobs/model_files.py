"""Where a model may be written."""

import os
from pathlib import Path

from arabsent.archive import SHIPPED_MODELS
from arabsent.errors import ArabsentError
from arabsent.tables import FilePath, check_output
from arabsent.tables.reading_options import FORMATS


def check_model_output(output: FilePath, *inputs: FilePath) -> None:
    """Refuse, before any work, a name that is an input's, a ready model's or a table's."""
    check_output(output, *inputs)
    if os.fspath(output) in SHIPPED_MODELS:
        raise ArabsentError(
            f"{output} always means the ready model. Write yours to {output}.arabsent."
        )
    if os.fspath(output) == "-" or Path(output).suffix.lower().lstrip(".") in FORMATS:
        name = Path(output).stem.strip("-") or "model"
        raise ArabsentError(f"A model is not a table. Give it a name such as {name}.arabsent.")
