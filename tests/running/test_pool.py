"""Local processes and a cluster behave alike."""

import logging
import os

import pytest

from arabsent.errors import ArabsentError, Notice, Setting
from arabsent.running.cluster import open_pool
from arabsent.running.pool import Pool


@pytest.fixture(params=["processes", "cluster"])
def pool(request):
    address = request.getfixturevalue("scheduler") if request.param == "cluster" else None
    with open_pool(address, n_jobs=2) as pool:
        yield pool


def test_a_call_that_fails_or_kills_its_worker_fails_alone(pool):
    parent = os.getpid()

    def double(number):
        assert os.getpid() != parent
        if number == 2:
            os._exit(1)
        if number == 3:
            raise ArabsentError("Give {setting}.", setting=Setting("sheet"))
        return 2 * int(number)

    results = dict(pool.call_each(double, {str(n): (n,) for n in (1, 2, 3, 4, "x")}))
    assert "process died" in results.pop("2").reason
    assert results.pop("3").reason.worded(lambda setting: setting.name.upper()) == "Give SHEET."
    assert results.pop("x").reason.startswith("ValueError: invalid literal")
    assert results == {"1": 2, "4": 8}


def test_a_pool_that_raises_stops_at_the_first_error():
    with pytest.raises(ZeroDivisionError):
        list(Pool(raises=True).call_each(divmod, {"a": (1, 0)}))


def test_a_workers_note_arrives_once_with_its_data(scheduler, caplog):
    def note(number):
        logging.getLogger("arabsent.tables").warning(Notice("Row {row}.", row=number))

    with open_pool(scheduler) as pool:
        list(pool.call_each(note, {"a": (1,), "b": (2,), "c": (3,)}))
    notes = [record.msg for record in caplog.records if record.name == "arabsent"]
    assert sorted(note.facts["row"] for note in notes) == [1, 2, 3]


def hold(megabytes, seconds):
    import sys
    import time

    from joblib.externals.loky import process_executor

    process_executor._MEMORY_LEAK_CHECK_DELAY = 0  # Its memory is looked at after each call.
    vars(sys).setdefault("held", []).append(b"x" * (megabytes << 20))
    time.sleep(seconds)
    return os.getpid()


@pytest.mark.filterwarnings("error")
def test_a_worker_that_loads_large_tables_is_kept():
    pool, workers = Pool(2), set()
    for size, seconds in ((0, 0.3), (320, 0.3), (0, 0.3)):
        calls = dict.fromkeys("ab", (size, seconds))
        workers |= {worker for _, worker in pool.call_each(hold, calls)}
    assert len(workers) <= 2
