"""The workers of a Dask cluster as a pool (extra `dask`)."""

import logging
import sys
import uuid
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from logging.handlers import BufferingHandler
from typing import Any

from arabsent.errors import ArabsentError, Setting, check_extra
from arabsent.running.pool import Calls, Pool, Results

CONNECT_SECONDS = 10

logger = logging.getLogger("arabsent")


def check_scheduler(scheduler: str | None) -> None:
    """Say how to install the extra, if a cluster is asked for without it."""
    if scheduler:
        check_extra("distributed", "dask")


@contextmanager
def open_pool(scheduler: str | None, n_jobs: int = 1) -> Iterator[Pool]:
    """The cluster whose scheduler is at this address, or else `n_jobs` processes here."""
    if not scheduler:
        yield Pool(n_jobs)
        return
    check_scheduler(scheduler)
    import distributed

    try:
        client = distributed.Client(scheduler, timeout=CONNECT_SECONDS)
    except (OSError, ValueError) as error:
        raise ArabsentError(
            "{setting}: no Dask scheduler answers at {address}.",
            "no_scheduler",
            setting=Setting("scheduler"),
            address=scheduler,
        ) from error
    with client, warnings.catch_warnings():
        # Data travels inside each task on purpose, so that a lost worker loses none.
        warnings.filterwarnings("ignore", "Sending large graph")
        try:
            yield _Cluster(client)
        except distributed.client.FutureCancelledError as error:
            wording = "The connection to the scheduler {address} was lost."
            raise ArabsentError(wording, "scheduler_lost", address=scheduler) from error


class _Cluster(Pool):
    """The function and all that it holds, such as models, travel once to each worker.

    That includes any worker that joins or restarts later. The calls of one that dies go to another.
    """

    def __init__(self, client: Any) -> None:
        self.client, threads = client, sum(client.nthreads().values())
        if not threads:
            logger.info("Waiting for a worker to join the cluster.")
        super().__init__(max(threads, 2))

    def one_for_each_machine(self) -> Pool:
        return self  # Whoever started the workers chose how many a machine has.

    def _attempt(self, call: Callable[..., Any], calls: Calls) -> Results:
        from distributed import KilledWorker, as_completed

        name = f"arabsent-{uuid.uuid4().hex}"
        try:
            self.client.register_plugin(_plugin(call), name=name)
        except ImportError as error:
            raise ArabsentError(
                "The cluster needs the same arabsent, with the same extras, installed ({reason}).",
                "cluster_differs",
                reason=str(error),
            ) from error
        try:
            # Bound beforehand, since Dask would search bare arguments for the keys of its tasks.
            tasks = (partial(_on_worker, name, *each) for each in calls.items())
            for future in as_completed([self.client.submit(task, pure=False) for task in tasks]):
                with suppress(KilledWorker):
                    result, notes = future.result()
                    for level, note in notes:
                        logger.log(level, note)
                    yield result
        finally:
            with suppress(Exception):  # The scheduler may be gone, and the results still stand.
                if self.client.status == "running":
                    self.client.unregister_worker_plugin(name)


def _plugin(call: Callable[..., Any]) -> Any:
    from distributed import WorkerPlugin

    class Work(WorkerPlugin):
        def __init__(self, call: Callable[..., Any]) -> None:
            self.call = call

        def setup(self, worker: Any) -> None:
            self.notes = BufferingHandler(sys.maxsize)
            logging.getLogger("arabsent").setLevel(logging.INFO)
            logging.getLogger("arabsent").addHandler(self.notes)

        def teardown(self, worker: Any) -> None:
            logging.getLogger("arabsent").removeHandler(self.notes)

    return Work(call)


def _on_worker(name: str, key: str, arguments: tuple[Any, ...]) -> tuple[Any, list[Any]]:
    """A call's result, and the notes for the user. Dask's own forwarding would drop their data."""
    from distributed import get_worker

    work: Any = get_worker().plugins[name]
    result = work.call(key, arguments)
    records, work.notes.buffer = work.notes.buffer, []
    return result, [
        (note.levelno, note.getMessage() if note.args else note.msg) for note in records
    ]
