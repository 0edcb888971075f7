"""Running work on a Dask cluster, or here when there is none."""

import logging
import uuid
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from typing import Any, TypeVar

import joblib

from arabsent.errors import ArabsentError, check_extra, import_extra

Item = TypeVar("Item")
Result = TypeVar("Result")

CONNECT_SECONDS = 10


def check_installed() -> None:
    """Say how to install the extra, unless it is there."""
    check_extra("distributed", "dask")


@contextmanager
def connect(scheduler: str) -> Iterator[Any]:
    """A Dask client for the scheduler at this address."""
    distributed = import_extra("distributed", "dask")
    try:
        client = distributed.Client(scheduler, timeout=CONNECT_SECONDS)
    except (OSError, ValueError) as error:
        raise ArabsentError(f"--scheduler: no Dask scheduler answers at {scheduler}.") from error
    with client:
        if not client.nthreads():
            logging.getLogger(__name__).info("Waiting for a worker to join the cluster.")
        try:
            yield client
        except distributed.KilledWorker as error:
            raise ArabsentError(
                "Workers died again and again on one task, most likely for lack of memory."
            ) from error
        except distributed.client.FutureCancelledError as error:
            raise ArabsentError(f"The connection to the scheduler {scheduler} was lost.") from error


@contextmanager
def joblib_on(scheduler: str | None) -> Iterator[None]:
    """Send the `joblib.Parallel` calls within the block to a cluster, if there is one."""
    with ExitStack() as stack:
        if scheduler:
            client = stack.enter_context(connect(scheduler))
            stack.enter_context(joblib.parallel_config(backend=_joblib_backend(client)))
            # Data travels inside each task on purpose, so that a lost worker loses none.
            stack.enter_context(warnings.catch_warnings())
            warnings.filterwarnings("ignore", "Sending large graph")
        yield


def _joblib_backend(client: Any) -> Any:
    from joblib._dask import DaskDistributedBackend

    class Backend(DaskDistributedBackend):
        def effective_n_jobs(self, n_jobs: int) -> int:
            # Told of one thread, as while a worker restarts, joblib would do the work here.
            return max(2, sum(client.nthreads().values()))

        def submit(self, func: Any, callback: Any = None) -> Any:
            # joblib's own never reports a task that kills its workers, and waits for it for ever.
            future = super().submit(func, callback)
            future.add_done_callback(lambda done: done.exception() and callback(done.exception()))
            return future

    return Backend(client=client)


@contextmanager
def mapped(
    work: Callable[[Item], Result], items: Sequence[Item], scheduler: str | None
) -> Iterator[Iterator[Result]]:
    """Give the results of `work` on each item, as they finish.

    On a cluster, `work` and all that it holds travel once to each worker, including any that
    joins or restarts later. The items of a worker that dies go to another.
    """
    if not scheduler or not items:
        yield map(work, items)
        return
    with connect(scheduler) as client, ExitStack() as undo:
        from distributed import as_completed

        name = f"arabsent-{uuid.uuid4().hex}"
        try:
            client.register_plugin(_plugin(work), name=name)
        except ImportError as error:
            raise ArabsentError(
                f"The cluster needs the same arabsent, with the same extras, installed ({error})."
            ) from error
        undo.callback(_unregister, client, name)
        client.forward_logging("arabsent")  # So that notes about the files reach the user.
        futures = client.map(_run, items, name=name, pure=False)
        yield (future.result() for future in as_completed(futures))


def _plugin(work: Callable[..., Any]) -> Any:
    from distributed import WorkerPlugin

    class Work(WorkerPlugin):
        def __init__(self, work: Callable[..., Any]) -> None:
            self.work = work

        def setup(self, worker: Any) -> None:
            logging.getLogger("arabsent").setLevel(logging.INFO)

    return Work(work)


def _run(item: Any, name: str) -> Any:
    from distributed import get_worker

    plugin: Any = get_worker().plugins[name]
    return plugin.work(item)


def _unregister(client: Any, name: str) -> None:
    # The scheduler, or a worker, may be gone by now, and the results stand all the same.
    with suppress(Exception):
        if client.status == "running":
            client.unregister_worker_plugin(name)
            client.unforward_logging("arabsent")
