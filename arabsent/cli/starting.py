"""Starting Numba and Arrow without the large libraries that they would load for nothing.

Each looks once for an optional library, and works the same if it finds none. A command's process
is our own, so this is done here and never to a Python caller.
"""

import sys
from importlib import import_module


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
        sys.meta_path.insert(0, self)

    def __exit__(self, *_: object) -> None:
        sys.meta_path.remove(self)

    def find_spec(self, name: str, path: object, target: object = None) -> None:
        if name == self._package:
            raise ModuleNotFoundError(name=name)
