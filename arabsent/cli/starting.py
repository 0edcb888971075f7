"""Shortening the wait before a command's work begins.

Numba and Arrow each look once for a large optional library, and work the same if they find none.
A command's process is our own, so we hide those here, and never from a Python caller.
"""

import sys
from importlib import import_module

import click


def start_reading(models: tuple[str, ...]) -> None:
    """Unpack the models' files while the libraries load, which takes only one core."""
    from arabsent.archive.container import reading_ahead
    from arabsent.archive.shipped import model_path

    click.get_current_context().with_resource(reading_ahead(map(model_path, models)))


def start_reading_knowledge() -> None:
    """The same, for what the default classifier starts from."""
    from arabsent.archive.shipped import KNOWLEDGE_FILE, VECTORS_FILE, data_folder

    if "arabsent.model.knowledge" not in sys.modules:  # Or else this process may hold it already.
        folder = data_folder("pretrained")
        start_reading((str(folder / KNOWLEDGE_FILE), str(folder / VECTORS_FILE)))


def start_numba() -> None:
    """It would load SciPy's BLAS for `np.correlate`, which no kernel calls."""
    with _Hidden("scipy.linalg"):
        import_module("numba.np.arraymath")


def start_numba_and_arrow() -> None:
    """Arrow would load pandas, to see whether each list that it is given is a Series."""
    start_numba()
    import pyarrow as pa

    with _Hidden("pandas"):
        pa.array([""], from_pandas=True)


class _Hidden:
    """Within this block, a package that is not loaded yet seems not to be installed."""

    def __init__(self, package: str) -> None:
        self._package = package

    def __enter__(self) -> None:
        sys.meta_path = [self, *sys.meta_path]  # Another thread may be going through the list.

    def __exit__(self, *_: object) -> None:
        sys.meta_path = [finder for finder in sys.meta_path if finder is not self]

    def find_spec(self, name: str, path: object, target: object = None) -> None:
        if name == self._package:
            raise ModuleNotFoundError(name=name)
