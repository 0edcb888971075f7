"""Where downloads and unfinished work are kept."""

import os
from pathlib import Path

from platformdirs import user_cache_path


def cache_folder(name: str) -> Path:
    """A folder in `ARABSENT_CACHE`, or else in the user's cache. It may not exist yet."""
    root = os.environ.get("ARABSENT_CACHE") or user_cache_path("arabsent", appauthor=False)
    return Path(root) / name
