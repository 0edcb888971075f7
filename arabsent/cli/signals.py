"""Ending a command in good order when it is told to.

Python runs a handler only between two steps of the main thread. A signal that lands on another
thread, or just before a read, therefore waits as long as that read does. And the handler's exit is
swallowed if it happens to run inside a finaliser or a callback from C. So a thread sends the signal
to the main thread again, until the command has ended.
"""

import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

_SECONDS_BETWEEN = 0.2


class _Ended(SystemExit):
    """Leaves through every `finally`, so that unfinished files are removed."""


@contextmanager
def unwinding_on_signals() -> Iterator[None]:
    """Turn SIGTERM and SIGHUP into an exit. Windows ends a process without telling it."""
    if sys.platform == "win32" or threading.current_thread() is not threading.main_thread():
        yield
        return
    with ExitStack() as undo:
        for number in (signal.SIGTERM, signal.SIGHUP):
            if signal.getsignal(number) == signal.SIG_DFL:  # nohup ignores SIGHUP.
                undo.callback(signal.signal, number, signal.signal(number, _unwind))
        undo.callback(setattr, sys, "unraisablehook", sys.unraisablehook)
        sys.unraisablehook = _unless_ended

        (heard, told), ended = os.pipe(), threading.Event()
        repeater = threading.Thread(target=_repeat, args=(heard, ended), daemon=True)
        repeater.start()
        undo.callback(repeater.join)
        undo.callback(os.write, told, b"\0")  # A forked child may hold the pipe open.
        undo.callback(ended.set)
        os.set_blocking(told, False)
        undo.callback(signal.set_wakeup_fd, signal.set_wakeup_fd(told, warn_on_full_buffer=False))
        try:
            yield
        finally:
            undo.close()
            os.close(told)
            os.close(heard)


def _unwind(number: int, _: Any) -> None:
    error = sys.exception()
    while error is not None and not isinstance(error, _Ended):
        error = error.__context__
    if error is None:  # Otherwise the cleaning up is under way, and must not be cut short.
        raise _Ended(128 + number)


def _repeat(heard: int, ended: threading.Event) -> None:
    while number := os.read(heard, 1)[0]:
        while signal.getsignal(number) is _unwind and not ended.wait(_SECONDS_BETWEEN):
            signal.pthread_kill(threading.main_thread().ident or 0, number)


def _unless_ended(unraisable: Any) -> None:
    if not isinstance(unraisable.exc_value, _Ended):
        sys.__unraisablehook__(unraisable)


if sys.platform != "win32":  # Or a signal to a forked worker would end its parent.
    os.register_at_fork(after_in_child=lambda: signal.set_wakeup_fd(-1))
