"""How the process behaves while a command runs: its streams, notes, signals and memory."""

import atexit
import gc
import io
import logging
import os
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import partial
from typing import Any

import click

from arabsent.cli.signals import unwinding_on_signals
from arabsent.errors import Notice, Remark, Setting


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

        undo.enter_context(unwinding_on_signals())
        yield


@contextmanager
def printed_notes(word: Callable[[object], str]) -> Iterator[None]:
    """Print the library's notes and warnings, as `word` puts them."""
    logger, notes = logging.getLogger("arabsent"), _Notes(word)
    with ExitStack() as undo, warnings.catch_warnings():
        undo.callback(logger.setLevel, logger.level)
        undo.callback(logger.removeHandler, notes)
        logger.setLevel(logging.INFO)
        logger.addHandler(notes)
        warnings.showwarning = notes.warn
        yield


def in_flags(message: object, command: click.Command) -> str:
    """A message with each setting that it names as the command's flag."""
    if not isinstance(message, Notice | Remark):
        return str(message)
    commands = [command, *getattr(command, "commands", {}).values()]
    flags = {
        option.name: max(option.opts, key=len)
        for each in commands
        for option in each.params
        if isinstance(option, click.Option)
    }
    opposites = {o.name: o.secondary_opts[0] for o in command.params if o.secondary_opts}

    def flag(setting: Setting) -> str:
        if setting.name not in flags:
            return str(setting)
        name, value = flags[setting.name], setting.value
        if value is False and setting.name in opposites:
            return opposites[setting.name]
        if isinstance(value, dict):
            value = ",".join(f"{old}={new}" for old, new in value.items())
        return name if value is None or value is True else f"{name} {value}"

    return message.worded(flag)


class _Notes(logging.Handler):
    """Prints log records and warnings as plain lines on standard error, each of them once."""

    def __init__(self, word: Callable[[object], str]) -> None:
        super().__init__()
        self._word = word
        self._said: set[str] = set()

    def emit(self, record: logging.LogRecord) -> None:
        message = record.getMessage() if record.args else record.msg
        if record.levelno >= logging.WARNING:
            self.warn(message)
        else:
            self._say(self._word(message))

    def warn(self, message: object, *_: Any, **__: Any) -> None:
        self._say(f"Warning: {' '.join(self._word(message).split())}")

    def _say(self, line: str) -> None:
        if line not in self._said:  # Each fold, or each of many files, would repeat it.
            self._said.add(line)
            wipe_progress_bar = "\r\x1b[K" if sys.stderr.isatty() else ""
            click.echo(wipe_progress_bar + line, err=True)


def results_in_flags(results: list[Any]) -> list[Any]:
    """Results whose notes and errors name the flags of the running command."""
    word = partial(in_flags, command=click.get_current_context().command)
    return [replace(r, notes=tuple(map(word, r.notes)), error=word(r.error)) for r in results]
