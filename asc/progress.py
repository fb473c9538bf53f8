"""What a run tells its user on standard error: notes through `log`, and the progress of long work.

Work that has a `Watcher`, as the workbench's jobs do, tells it instead, and can be stopped by it.
"""

import logging
import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from functools import cache, partial
from itertools import islice
from typing import Protocol, TextIO

log = logging.getLogger("asc")

QUIET_SECONDS = 1.0
LINE_SECONDS = 5.0


class Watcher(Protocol):
    """`advance` and `check` raise an exception to stop the work."""

    def advance(self, label: str, share: float) -> None: ...

    def check(self) -> None: ...

    def note(self, record: logging.LogRecord) -> None: ...


watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


def _unwatched(record: logging.LogRecord) -> bool:
    if own := watcher.get():
        own.note(record)
    return own is None


log.addFilter(_unwatched)


@contextmanager
def without_notes() -> Iterator[None]:
    """Give no notes meanwhile. Progress still shows."""
    level = log.level
    log.setLevel(logging.ERROR)
    try:
        yield
    finally:
        log.setLevel(level)


def checkpoint() -> None:
    """Let a watcher stop work that may take long within one shard."""
    if own := watcher.get():
        own.check()


def say(text: str) -> None:
    """Print a line on standard error. That nobody is reading it is no reason to stop."""
    try:
        print(text, file=sys.stderr, flush=True)
    except OSError:
        silence(sys.stderr)


def silence(stream: TextIO) -> None:
    """Discard what a broken stream has buffered, which would fail once more at exit."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def first_few(items: Iterable[object], most: int = 10) -> str:
    """Return "a, b, ..." for a message."""
    return ", ".join("..." if at == most else str(item) for at, item in enumerate(islice(items, most + 1)))


def counted(number: int, noun: str) -> str:
    """Return "1 verb" or "1,200 verbs"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


@contextmanager
def progress(label: str) -> Iterator[Callable[[float], None]]:
    """Yield a function that takes the share of the work that is done.

    Short work shows nothing. Then a terminal gets a bar, and a log file a line every few seconds.
    """
    if own := watcher.get():
        own.advance(label, 0)
        yield partial(own.advance, label)
        return
    terminal = sys.stderr.isatty()
    due = time.monotonic() + (QUIET_SECONDS if terminal else LINE_SECONDS)
    with ExitStack() as stack:

        @cache
        def bar() -> Callable[[float], None]:
            from rich.console import Console
            from rich.progress import Progress

            display = stack.enter_context(Progress(console=Console(stderr=True), transient=True, redirect_stdout=False))
            task = display.add_task(label, total=1)
            return lambda share: display.update(task, completed=share)

        def advance(share: float) -> None:
            nonlocal due
            if time.monotonic() < due:
                return
            if terminal:
                bar()(share)
            else:
                say(f"{label}: {share:.0%}")
                due = time.monotonic() + LINE_SECONDS

        yield advance
