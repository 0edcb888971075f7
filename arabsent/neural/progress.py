"""A progress bar on stderr that does not flood a log file."""

import sys

from tqdm import tqdm


def progress_bar(title: str, unit: str, total: int, shown: bool, done: int = 0) -> tqdm:
    """A bar that is redrawn twice a second on a terminal, and twice a minute elsewhere."""
    pause = 0.5 if sys.stderr.isatty() else 30
    return tqdm(
        desc=title,
        unit=f" {unit}",
        total=total,
        initial=done,
        disable=not shown,
        mininterval=pause,
        maxinterval=2 * pause,
    )
