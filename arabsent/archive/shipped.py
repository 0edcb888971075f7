"""Where the shipped models and word lists lie."""

import os
from pathlib import Path

SHIPPED_MODELS = ("sentiment", "hate", "dialect")


def data_folder(name: str) -> Path:
    """Find `lexicons` or `pretrained`: inside the installed package, or beside it in a clone."""
    package = Path(__file__).resolve().parent.parent
    return package / name if (package / name).is_dir() else package.parent / name


def model_path(model: str | os.PathLike[str]) -> Path:
    """The file of a shipped model's name. Anything else is a path already."""
    if model in SHIPPED_MODELS:
        return data_folder("pretrained") / f"{model}.arabsent"
    return Path(model)
