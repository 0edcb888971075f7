"""A versioned file of JSON and arrays, and where the shipped ones lie."""

from arabsent.archive.container import FORMAT_VERSION, read, write
from arabsent.archive.shipped import SHIPPED_MODELS, data_folder, model_path

__all__ = ["FORMAT_VERSION", "SHIPPED_MODELS", "data_folder", "model_path", "read", "write"]
