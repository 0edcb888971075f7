"""Running calls through joblib so that one which fails, or kills its process, fails alone."""

from collections.abc import Callable, Iterator, Mapping
from concurrent.futures.process import BrokenProcessPool
from functools import partial
from typing import Any, NamedTuple

from joblib import Parallel, delayed

from arabsent.errors import ArabsentError, MissingExtraError


class Failure(NamedTuple):
    """Why a call has no result."""

    reason: str


def call_each(
    function: Callable[..., Any], calls: Mapping[str, tuple[Any, ...]], n_jobs: int
) -> Iterator[tuple[str, Any]]:
    """Yield each call's key with its result or its `Failure`, in the order that they finish."""
    waiting = dict(calls)
    # Workers share large matrices as memory maps; some fits need those to be writable.
    parallel = Parallel(n_jobs, return_as="generator_unordered", batch_size=1, mmap_mode="c")
    # The Dask backend would scatter bare arguments, which then die with the worker they are on.
    tasks = (delayed(_call)(key, partial(function, *calls[key])) for key in calls)
    try:
        for key, result in parallel(tasks):
            del waiting[key]
            yield key, result
    except Exception as error:
        if not isinstance(error, BrokenProcessPool) and type(error).__name__ != "KilledWorker":
            raise
        # Neither joblib nor Dask says which call did it, so halve the suspects until one is left.
        keys = list(waiting)
        if len(calls) == 1:
            yield keys[0], Failure("Its process died, probably for lack of memory.")
            return
        for half in filter(None, (keys[::2], keys[1::2])):
            yield from call_each(function, {key: calls[key] for key in half}, n_jobs)


def _call(key: str, call: Callable[[], Any]) -> tuple[str, Any]:
    try:
        return key, call()
    except Exception as error:
        is_explained = isinstance(error, ArabsentError | MissingExtraError)
        kind = "" if is_explained else f"{type(error).__name__}: "
        return key, Failure(kind + first_line(error))


def first_line(message: object) -> str:
    """As much of an error or a warning as a table has room for."""
    return str(message).strip().partition("\n")[0]
