"""The progress bar of every long task."""

import sys
from typing import TypeAlias

from tqdm import tqdm

Bar: TypeAlias = tqdm


def progress_bar(
    title: str, unit: str, total: int | None = None, *, done: int = 0, shown: bool | None = None
) -> Bar:
    """A bar on standard error.

    By default it appears only on a terminal, once the work has lasted a moment, and is wiped at
    the end. A bar that is asked for with `shown` stays, and reaches a log file too, twice a minute.
    """
    pause = 30 if shown and not sys.stderr.isatty() else 0.5
    return tqdm(
        desc=title,
        unit=f" {unit}",
        unit_scale=total is None,
        total=total,
        initial=done,
        disable=None if shown is None else not shown,
        leave=bool(shown),
        delay=0 if shown else pause,
        mininterval=pause,
        maxinterval=2 * pause,
    )
