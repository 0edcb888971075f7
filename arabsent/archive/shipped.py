"""Where the ready models and word lists lie, and where downloads and unfinished work go."""

import os
from pathlib import Path

SHIPPED_MODELS = ("sentiment", "hate", "dialect")
READY_FILE = "ready.tables"  # All three, since they share their reader.
KNOWLEDGE_FILE, VECTORS_FILE = "knowledge.tables", "vectors.tables"


def data_folder(name: str) -> Path:
    """Find `lexicons` or `pretrained`: inside the installed package, or beside it in a clone."""
    package = Path(__file__).resolve().parent.parent
    return package / name if (package / name).is_dir() else package.parent / name


def model_path(model: str | os.PathLike[str]) -> Path:
    """The file of a ready model's name. Anything else is a path already."""
    if model in SHIPPED_MODELS:
        return data_folder("pretrained") / READY_FILE
    return Path(model)


def cache_folder(name: str) -> Path:
    """A folder in `ARABSENT_CACHE`, or else in the user's cache. It may not exist yet."""
    from platformdirs import user_cache_path

    root = os.environ.get("ARABSENT_CACHE") or user_cache_path("arabsent", appauthor=False)
    return Path(root) / name
