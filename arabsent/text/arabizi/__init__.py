"""Arabizi: Arabic in Latin letters and digits."""

from importlib import import_module
from typing import Any

# They load on first use, so that the sound key needs neither Numba nor scikit-learn.
_HOMES = {
    "ArabiziTransliterator": "transliterator",
    "DIALECTS": "alphabet",
    "count_arabizi": "converting",
    "romanise": "romanising",
    "sound_key": "sound",
    "spellings": "romanising",
}

__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
