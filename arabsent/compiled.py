"""How our Numba kernels are compiled, and how they share the cores."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

import numba

Item = TypeVar("Item")
Result = TypeVar("Result")


def kernel(function: Callable[..., Any] | None = None, **options: Any) -> Any:
    """Compile a function on first use, without the GIL, and keep the result on disk."""
    if function is None:
        return lambda function: kernel(function, **options)
    options |= {"nogil": True, "error_model": "numpy"}
    try:
        return numba.njit(cache=True, **options)(function)
    except RuntimeError:  # Neither the install nor the home folder can be written to.
        return numba.njit(**options)(function)


def helper(function: Callable[..., Any]) -> Any:
    """Compile a function that only kernels call, and that makes no array.

    Without reference counting, passing it an array costs nothing; without a Python entry point,
    it compiles in less time.
    """
    options = {"_nrt": False, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return numba.njit(error_model="numpy", **options)(function)


def thread_count(n_jobs: int | None) -> int:
    """Every core for `None` or -1, as far as a surrounding joblib worker allows."""
    if n_jobs is not None and n_jobs > 0:
        return n_jobs
    cores = numba.config.NUMBA_NUM_THREADS  # Follows CPU affinity; joblib sets it in its workers.
    return max(1, min(cores, os.cpu_count() or 1) + 1 + (n_jobs or -1))


def in_threads(
    work: Callable[[Item], Result], items: Sequence[Item], n_jobs: int | None = None
) -> Iterator[Result]:
    """Map `work` over `items`, in order.

    Numba's own thread pools are not both fork-safe and thread-safe. A pool for each call is.
    """
    threads = min(len(items), thread_count(n_jobs))
    if threads <= 1:
        yield from map(work, items)
        return
    with ThreadPoolExecutor(threads) as pool:
        yield from pool.map(work, items)
