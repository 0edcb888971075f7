"""How our Numba kernels are compiled, and how they share the cores."""

import gc
import logging
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import Context, ContextVar, copy_context
from functools import cache
from typing import Any, TypeVar

import numba
from numba.core import event
from numba.extending import overload, register_jitable

from arabsent import __version__

Item = TypeVar("Item")
Result = TypeVar("Result")

_n_jobs: ContextVar[int | None] = ContextVar("n_jobs", default=None)


class _FirstRunNotice(event.Listener):
    """Numba reports only real compiling, not loading from its cache."""

    def on_start(self, compiling: Any) -> None:
        if compiling.data["dispatcher"].py_func.__module__.startswith("arabsent"):
            logging.getLogger("arabsent").info("First run: compiling, which takes a few seconds.")

    def on_end(self, compiling: Any) -> None:
        """Nothing to say."""


event.register("numba:compile", _FirstRunNotice())


def kernel(function: Callable[..., Any]) -> Any:
    """Compile a function on first use, without the GIL, and keep the result on disk."""
    # Numba names the cache's files after the function, and fails on one that an earlier release
    # left behind if that mentions a class which has since been renamed.
    function.__qualname__ += "_" + __version__.replace(".", "_")
    options: dict[str, Any] = {"nogil": True, "error_model": "numpy"}
    try:
        return numba.njit(cache=True, **options)(function)
    except RuntimeError:  # Neither the install nor the home folder can be written to.
        return numba.njit(**options)(function)


def helper(function: Callable[..., Any]) -> Any:
    """Compile a function that only kernels call, and that makes no array.

    Without reference counting, passing it an array costs nothing, and scoring is about a tenth
    faster. Numba has no public name for that switch, so setup.cfg bounds its version.
    """
    return register_jitable(_nrt=False, error_model="numpy")(function)


def allocating(function: Callable[..., Any]) -> Any:
    """A `helper` that may make arrays. It compiles sooner than a `kernel`."""
    return register_jitable(error_model="numpy")(function)


def inlined(function: Callable[..., Any]) -> Any:
    """A `helper` that is called so often that the call would cost more than its work."""
    return register_jitable(_nrt=False, error_model="numpy", forceinline=True)(function)


def constant(make: Callable[[], Result]) -> Callable[[], Result]:
    """Let kernels call `make`. It runs when they are compiled, and its arrays are kept with them.

    That spares each process making them and each call passing them. Each must be under 1 MB.
    """

    def compile_in() -> Callable[[], Result]:
        value = make()
        return lambda: value

    overload(make, strict=False)(compile_in)
    return make


@contextmanager
def thread_limit(n_jobs: int | None) -> Iterator[None]:
    """Give `n_jobs` to whatever in this block has none of its own, NumPy's threads included."""
    if n_jobs is None:
        yield
        return
    token = _n_jobs.set(n_jobs)
    try:
        with _libraries().limit(limits=thread_count(n_jobs)):
            yield
    finally:
        _n_jobs.reset(token)


def one_blas_thread() -> Any:
    """A block in which NumPy multiplies on one thread, as its rounding changes with their count."""
    return _libraries().limit(limits=1, user_api="blas")


@contextmanager
def garbage_left_alone() -> Iterator[None]:
    """For making many small objects that all stay: Python would search them again and again."""
    if not gc.isenabled():  # Whoever switched it off, in any thread, switches it on again.
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


@cache  # Finding them takes milliseconds.
def _libraries() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


def thread_count(n_jobs: int | None) -> int:
    """Every core for `None` or -1, as far as a surrounding joblib worker allows."""
    n_jobs = n_jobs or _n_jobs.get()
    if n_jobs is not None and n_jobs > 0:
        return n_jobs
    # It follows the CPU affinity, and joblib sets it in its workers.
    cores = numba.config.NUMBA_NUM_THREADS  # type: ignore[attr-defined]
    return max(1, min(cores, os.cpu_count() or 1) + 1 + (n_jobs or -1))


def in_threads(
    work: Callable[[Item], Result], items: Sequence[Item], n_jobs: int | None = None
) -> Iterator[Result]:
    """Map `work` over `items`, in order.

    Numba's own thread pools are not both fork-safe and thread-safe. A pool for each call is.
    """
    cores = thread_count(n_jobs) if len(items) > 1 else 1
    threads = min(len(items), cores)
    if threads <= 1:
        yield from map(work, items)
        return
    # Work that shares itself out again gets only its thread's part of the cores.
    with ThreadPoolExecutor(threads, initializer=_n_jobs.set, initargs=(cores // threads,)) as pool:
        yield from pool.map(work, items)


def shared_context(threads: int) -> Context:
    """A copy of this context for one of some threads, which gets only its part of the cores."""
    context = copy_context()
    context.run(_n_jobs.set, max(1, thread_count(None) // threads))
    return context


def side_by_side(*jobs: Callable[[], Any], n_jobs: int | None = None) -> list[Any]:
    """The results of some unlike jobs, which share the cores."""
    return list(in_threads(lambda job: job(), jobs, n_jobs))
