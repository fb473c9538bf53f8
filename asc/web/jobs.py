"""Work that runs beside the pages: it tells its progress, can be stopped, and keeps its result for a while.

A job's work yields ever fuller results, such as a first page of hits and then all of them.
"""

import logging
import secrets
import threading
import time
from collections.abc import Callable, Hashable, Iterator
from typing import Any, Generic, TypeVar

from asc.errors import AscError, QueryError, setting_names
from asc.memory import give_back
from asc.progress import log, watcher

Result = TypeVar("Result")

RUNNING_AT_ONCE = 6
# A search holds its hits, and other jobs a small table.
KEPT_PASSING, KEPT = 3, 30
# A sound query takes well under a second on a shard.
RUNAWAY_SECONDS = 20.0
UNWATCHED_SECONDS = 2.0
UNEXPECTED = "Something went wrong in asc. The terminal has the details. Your saved work is safe."
# What the pages call the settings that the library's messages name.
SETTING_NAMES = {
    "max_length": "“Most units”",
    "min_count": "“Least count”",
    "top": "“Per group”",
    "over": "“Made of”",
    "bounds": "“Bounded by”",
    "measure": "“Ranked by”",
    "where": "a side",
    "where_a": "“Side A”",
    "where_b": "“Side B”",
    "pos": "choose that part of speech",
    "sample": "“Sample”",
    "replace": "“Replace one of this name”",
    "lists": "the option “list” of `asc serve`, when you start the workbench",
}


class Stopped(Exception):
    """Ends a job's work. It is no AscError, so that nothing takes it for a fault to work around."""


class Job(Generic[Result]):
    """`results` grows as the work goes on, and `notes` has the warnings that came before each result.

    A `sequel` improves on a job's results after its end. It is shown on that job's page alone, and ends with it.
    """

    def __init__(self, title: str, url: str, passing: bool) -> None:
        self.name = secrets.token_hex(6)
        self.title = title
        self.url = url
        self.passing = passing
        self.results: list[Result] = []
        self.notes: list[list[str]] = [[]]
        self.label = "Starting"
        self.share = 0.0
        self.error = ""
        self.running = True
        self.stopped = False
        self.seen = False  # Until its end has been seen or dismissed, every page lists it.
        self.listed = not passing
        self.sequel: Job[Any] | None = None
        self.asked = self._advanced = time.monotonic()
        self.started = time.strftime("%H:%M:%S")
        self._changed = threading.Condition()

    def advance(self, label: str, share: float) -> None:
        self.label = label
        self.share = share
        self._advanced = time.monotonic()
        self.check()

    def check(self) -> None:
        if self.stopped:
            raise Stopped
        if self.passing and time.monotonic() - self._advanced > RUNAWAY_SECONDS:
            raise QueryError(
                f"The query was stopped after {RUNAWAY_SECONDS:g} seconds on one part of the corpus. Tie its nodes "
                "together with edges or order, and give each a test."
            )

    def note(self, record: logging.LogRecord) -> None:
        if record.levelno >= logging.WARNING:
            self.notes[-1].append(record.getMessage())

    def stop(self) -> None:
        self.stopped = self.running or self.stopped
        if self.sequel:
            self.sequel.stop()

    @property
    def is_unfinished(self) -> bool:
        """Whether it failed or was told to stop."""
        return self.stopped or bool(self.error)

    @property
    def is_at_work(self) -> bool:
        """Whether it or its sequel is running."""
        return self.running or bool(self.sequel and self.sequel.running)

    def start(self, work: Callable[[], Iterator[Result]]) -> None:
        threading.Thread(target=self.run, args=[work], daemon=True).start()

    def follow_with(self, title: str, work: Callable[[], Iterator[Any]]) -> None:
        """Start a sequel, unless the last one is still running, or is unfinished and has not been retired."""
        with self._changed:
            if self.sequel and (self.sequel.running or self.sequel.is_unfinished):
                return
            self.sequel = Job(title, self.url, passing=False)
            self.sequel.listed = False
            self.sequel.start(work)

    def wait(self, seconds: float, results: int | None = None) -> None:
        """Wait until it has so many results or has ended, but no longer than this."""
        self.asked = time.monotonic() + seconds
        with self._changed:
            self._changed.wait_for(lambda: not self.running or len(self.results) >= (results or float("inf")), seconds)
        self.asked = time.monotonic()
        self.seen = not self.running

    def run(self, work: Callable[[], Iterator[Result]]) -> None:
        watcher.set(self)
        setting_names.set(SETTING_NAMES)
        try:
            for result in work():
                with self._changed:
                    self.notes.append([])
                    self.results.append(result)
                    self._changed.notify_all()
                self.advance(self.label, self.share)
            self.stopped = False
        except (Stopped, KeyboardInterrupt):  # Polars raises Ctrl-C in every thread that it is working for.
            self.stopped = True
        except (AscError, OSError) as error:
            self.error = str(error)
        except BaseException:  # A panic in Polars is no Exception.
            watcher.set(None)
            log.exception("%s failed.", self.title)
            self.error = UNEXPECTED
        with self._changed:
            self.running = False
            self._changed.notify_all()
        give_back()


class Jobs:
    """The jobs by what they were asked to do, the one that was last asked for last."""

    def __init__(self) -> None:
        self._jobs: dict[Hashable, Job[Any]] = {}
        self._lock = threading.Lock()

    def __iter__(self) -> Iterator[Job[Any]]:
        with self._lock:
            jobs = list(self._jobs.values())
        return iter(jobs + [job.sequel for job in jobs if job.sequel])

    def get(
        self, key: Hashable, title: str, url: str, work: Callable[[], Iterator[Result]], passing: bool = False
    ) -> Job[Result]:
        """Return the job with this key, having started it if it is new.

        A `passing` job, such as a search, gives way to a newer one once no page is waiting for it.
        """
        with self._lock:
            if key not in self._jobs:
                self._make_room(passing)
                self._jobs[key] = Job(title, url, passing)
                self._jobs[key].start(work)
            job = self._jobs[key] = self._jobs.pop(key)
            return job

    def retire_unfinished(self) -> None:
        """Let the jobs that failed or were told to stop be started anew, even while they are still stopping."""
        with self._lock:
            self._jobs = {job.name if job.is_unfinished else key: job for key, job in self._jobs.items()}
            for job in self._jobs.values():
                if job.sequel and job.sequel.is_unfinished:
                    job.sequel = None

    def drop_passing(self) -> None:
        """Forget the searches that have ended. A page that still shows one starts it again."""
        with self._lock:
            self._jobs = {key: job for key, job in self._jobs.items() if job.is_at_work or not job.passing}

    def close(self) -> None:
        """Stop all, and give them time to clear away their temporary files."""
        for job in self:
            job.stop()
        for job in self:
            job.wait(RUNAWAY_SECONDS)

    def _make_room(self, passing: bool) -> None:
        running = [key for key, job in self._jobs.items() if job.running and job.passing == passing]
        for key in list(running) if passing else []:
            # Someone who opens one search after another has left the earlier ones, however lately.
            patience = UNWATCHED_SECONDS if len(running) < RUNNING_AT_ONCE else 0
            if time.monotonic() - self._jobs[key].asked > patience:
                self._jobs.pop(key).stop()
                running.remove(key)
        if len(running) >= RUNNING_AT_ONCE:
            raise AscError(f"{RUNNING_AT_ONCE} jobs are running. Wait for one to end, or stop one, and reload.")
        ended = [key for key, job in self._jobs.items() if job.passing == passing and not job.running]
        for key in ended[: -KEPT_PASSING if passing else -KEPT]:
            self._jobs.pop(key).stop()
