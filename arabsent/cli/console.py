"""How the process behaves while a command runs: its streams, notes, signals and memory."""

import atexit
import gc
import io
import logging
import os
import signal
import sys
import threading
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import click


@contextmanager
def console() -> Iterator[None]:
    """Set the process up for a command, and put it back afterwards."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # Most code pages cannot hold Arabic and emoji.
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    # Arrow's own allocator holds on to a heap for each thread, which adds about 40 MB.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    with ExitStack() as undo:
        # Importing scikit-learn and Numba makes many objects and no garbage. Looking for it among
        # them, on the way in and again on the way out, would be much of a short run's time.
        undo.callback(gc.set_threshold, *gc.get_threshold())
        gc.set_threshold(100_000)
        atexit.register(gc.freeze)

        logger, notes = logging.getLogger("arabsent"), _Notes()
        undo.callback(logger.setLevel, logger.level)
        undo.callback(logger.removeHandler, notes)
        logger.setLevel(logging.INFO)
        logger.addHandler(notes)

        undo.enter_context(warnings.catch_warnings())
        warnings.showwarning = notes.warn

        if threading.current_thread() is threading.main_thread():
            for name in ("SIGTERM", "SIGHUP"):
                number = getattr(signal, name, None)  # Windows has no SIGHUP.
                if number and signal.getsignal(number) == signal.SIG_DFL:  # nohup ignores it.
                    undo.callback(signal.signal, number, signal.signal(number, _unwind))
        yield


class _Notes(logging.Handler):
    """Prints log records and warnings as plain lines on standard error, each of them once."""

    def __init__(self) -> None:
        super().__init__()
        self._said: set[str] = set()

    def emit(self, record: logging.LogRecord) -> None:
        if record.levelno >= logging.WARNING:
            self.warn(record.getMessage())
        else:
            self._say(record.getMessage())

    def warn(self, message: Warning | str, *_: Any, **__: Any) -> None:
        self._say(f"Warning: {' '.join(str(message).split())}")

    def _say(self, line: str) -> None:
        if line not in self._said:  # Each fold, or each of many files, would repeat it.
            self._said.add(line)
            wipe_progress_bar = "\r\x1b[K" if sys.stderr.isatty() else ""
            click.echo(wipe_progress_bar + line, err=True)


def _unwind(number: int, _: Any) -> None:
    """Leave through every `finally`, so that unfinished files are removed."""
    sys.exit(128 + number)
