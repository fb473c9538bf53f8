import gc
import logging
import os
import signal
import sys
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings
from lexicon_helpers import anna, ben, built  # noqa: F401
from web_helpers import browser, client, page, sample_app  # noqa: F401  These are fixtures.

from asc.commands import main
from asc.progress import log
from asc.semantics.resources import Resources

# Tests do without the default model, unless they ask for the fixture `model`.
os.environ["ASC_VECTORS"] = "corpus"
# Two workers that each start a thread for every core wait on each other. The workers inherit this when they start.
os.environ.setdefault("OMP_NUM_THREADS", "1")

settings.register_profile(
    "quick", max_examples=40, deadline=None, derandomize=True, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")


def pytest_configure():
    """Keep each worker on a core of its own. Handing tiny tables to another core takes a third of a test's time."""
    worker = os.environ.get("PYTEST_XDIST_WORKER")
    if not worker or not hasattr(os, "sched_setaffinity"):
        return
    cores = sorted(os.sched_getaffinity(0))
    number = int(worker.removeprefix("gw"))
    os.sched_setaffinity(0, {cores[number % len(cores)]})
    os.sched_getaffinity = lambda _: set(cores)  # asc still reads shards on several threads.


def pytest_collection_finish():
    """Keep the garbage collector off the imported modules, whose million objects it would search again and again."""
    gc.freeze()
    gc.set_threshold(50_000)


class Run(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    """Every test works in a folder of its own, with a cache of its own."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ASC_CACHE", str(tmp_path / ".cache"))


@pytest.fixture
def model(scratch_folder, monkeypatch, tmp_path_factory):
    """The real default model, with one cache for all tests. They are skipped where it cannot be had."""
    monkeypatch.delenv("ASC_VECTORS")
    monkeypatch.setenv("ASC_CACHE", str(tmp_path_factory.getbasetemp() / "model-cache"))
    return Resources().default_encoder or pytest.skip("the default model is not installed, or cannot be fetched")


@pytest.fixture
def cli(monkeypatch, capfd):
    """Run the asc command in this process. An exception that would be a traceback fails the test."""

    def run(*words):
        monkeypatch.setattr(sys, "argv", ["asc", *map(str, words)])
        handlers = {stop: signal.getsignal(stop) for stop in (signal.SIGTERM, signal.SIGHUP)}
        with pytest.raises(SystemExit) as ended:
            main()
        for stop, handler in handlers.items():
            signal.signal(stop, handler)
        log.handlers, log.propagate = [], True
        log.setLevel(logging.NOTSET)
        return Run(ended.value.code or 0, *capfd.readouterr())

    return run
