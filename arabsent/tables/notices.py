"""What the user should know about a file, on its way to whoever asked for the file."""

import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from arabsent.errors import ArabsentWarning, Notice

log = logging.getLogger("arabsent.tables")

_collected: ContextVar[list[Notice] | None] = ContextVar("collected", default=None)


def tell(notice: Notice) -> None:
    """Issue a warning, or log any other notice, unless the caller collects them."""
    if (kept := _collected.get()) is not None:
        kept.append(notice)
    elif isinstance(notice, ArabsentWarning):
        warnings.warn(notice, stacklevel=2)
    else:
        log.info(notice)


@contextmanager
def collected_notices() -> Iterator[list[Notice]]:
    """Keep this block's notes and warnings about files in a list, and out of every log.

    Unlike `warnings.catch_warnings`, it is safe when several threads read files at once.
    """
    kept: list[Notice] = []
    token = _collected.set(kept)
    try:
        yield kept
    finally:
        _collected.reset(token)
