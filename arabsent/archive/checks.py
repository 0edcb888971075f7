"""Checks on stored arrays. Compiled code trusts its input, so they run before it does."""

from typing import Any

import numpy as np
from numpy.typing import DTypeLike


def checked_array(value: Any, dtype: DTypeLike, shape: tuple[int | None, ...]) -> np.ndarray:
    """Return `value` if it is a finite array of that type and shape (`None` is any length)."""
    if not isinstance(value, np.ndarray) or value.dtype != dtype or value.ndim != len(shape):
        raise ValueError(f"expected a {len(shape)}-dimensional array of {np.dtype(dtype)}")
    if any(due not in (None, size) for due, size in zip(shape, value.shape, strict=True)):
        raise ValueError(f"an array has shape {value.shape} where {shape} is due")
    if value.dtype.kind == "f" and not np.isfinite(value).all():
        raise ValueError("an array holds numbers that are not finite")
    return value
