"""Running many calls so that one which fails, or kills its process, fails alone."""

import gc
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from joblib import Parallel, delayed, effective_n_jobs
from joblib.externals.loky import process_executor

from arabsent.errors import ArabsentError, MissingExtraError, Remark, first_line

_MOST_GROWTH_BYTES = 8 * 2**30

# The arguments of each call, and then each call's result, under a key of the caller's.
Calls = Mapping[str, tuple[Any, ...]]
Results = Iterator[tuple[str, Any]]


class Failure(NamedTuple):
    """Why a call has no result."""

    reason: str


class Pool:
    """Processes on this machine, one for each core with -1. A pool of one is this process.

    With `raises`, an error in a call ends the work instead of becoming its `Failure`.
    """

    def __init__(self, n_jobs: int = 1, *, raises: bool = False) -> None:
        self.size, self.raises = effective_n_jobs(n_jobs), raises

    def call_each(self, function: Callable[..., Any], calls: Calls) -> Results:
        """Yield each call's key with its result or its `Failure`, in the order that they finish."""
        if not calls:
            return
        waiting = dict(calls)
        for key, result in self._attempt(partial(_call, function, self.raises), calls):
            del waiting[key]
            yield key, result
        suspects = list(waiting)
        if len(calls) == 1:
            for key in suspects:
                yield key, Failure("Its process died, probably for lack of memory.")
            return
        # A process that dies takes innocent calls with it, so halve them until one is left.
        for half in (suspects[::2], suspects[1::2]):
            yield from self.call_each(function, {key: calls[key] for key in half})

    def one_for_each_machine(self) -> "Pool":
        """The pool for calls that each fill every core, or the GPU."""
        return Pool(1, raises=self.raises)

    def _attempt(self, call: Callable[..., Any], calls: Calls) -> Results:
        """What `call(key, arguments)` gives, but for the calls that were lost with a process."""
        # Workers share large matrices as memory maps; some fits need those to be writable.
        parallel = Parallel(
            self.size,
            return_as="generator_unordered",
            batch_size=1,
            mmap_mode="c",
            initializer=_keep_worker,
        )
        with suppress(BrokenProcessPool):
            yield from parallel(delayed(call)(*each) for each in calls.items())


def _keep_worker() -> None:
    """Let a worker grow without being taken for one that leaks.

    joblib replaces, with a warning, a worker that holds 300 MB more than after its first call. Ours
    do as soon as they load the shipped knowledge, which each new one would have to load again.
    """
    process_executor._MAX_MEMORY_LEAK_SIZE = _MOST_GROWTH_BYTES
    # Each search for garbage walks over all that scikit-learn and Numba hold. By default that is a
    # sixth of a worker's start and, without psutil, a tenth of every second after it.
    process_executor._MEMORY_LEAK_CHECK_DELAY = 20
    gc.set_threshold(100_000)


def _call(
    function: Callable[..., Any], raises: bool, key: str, arguments: tuple[Any, ...]
) -> tuple[str, Any]:
    try:
        return key, function(*arguments)
    except Exception as error:
        if raises:
            raise
        if isinstance(error, ArabsentError):
            return key, Failure(Remark(error))
        kind = "" if isinstance(error, MissingExtraError | OSError) else f"{type(error).__name__}: "
        return key, Failure(kind + first_line(error))
