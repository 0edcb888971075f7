import csv
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from arabsent.errors import MissingExtraError

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ARABSENT_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def example_rows():
    """The texts and labels of the example training file."""
    with (Path(__file__).parent.parent / "examples/labelled.csv").open(
        encoding="utf-8-sig"
    ) as file:
        rows = list(csv.DictReader(file))
    return [row["text"] for row in rows], [row["label"] for row in rows]


@pytest.fixture(scope="module")
def scheduler():
    """The address of a Dask cluster on this machine."""
    distributed = pytest.importorskip("distributed")
    with distributed.LocalCluster(
        host="127.0.0.1",
        n_workers=2,
        threads_per_worker=1,
        dashboard_address=None,
        worker_dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0", "allowed_failures": 1},
    ) as local:
        yield local.scheduler_address


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call():
    """gensim has no wheel for the newest Python, so the tests that need it are skipped there."""
    try:
        return (yield)
    except MissingExtraError as error:
        if "gensim" not in str(error):
            raise
        pytest.skip(str(error))
